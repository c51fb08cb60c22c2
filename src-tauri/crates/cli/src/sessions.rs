//! The commands that read, export and delete stored sessions.

use std::path::{Path, PathBuf};

use conclave_app::{
    Existing, ExportAs, Failure, Found, LibraryQuery, Result, SessionSummary, named,
};

use crate::{
    Context,
    args::{Filters, Form},
    print,
};

fn row(session: &SessionSummary) -> Vec<String> {
    let time = session.created_at.chars().take(16).collect::<String>().replace('T', " ");
    let status = session.status.to_string();
    vec![session.id.clone(), time, status, session.format.clone(), session.title.clone()]
}

fn query(Filters { kind, status, limit }: Filters) -> Result<LibraryQuery> {
    let kind = kind.filter(|kind| !kind.is_empty());
    let kind = kind.map(|kind| named("kind of debate", &kind)).transpose()?;
    let status = status.and_then(|name| serde_json::from_value(name.into()).ok());
    Ok(LibraryQuery { words: None, kind, status, limit })
}

pub fn list(context: &Context, filters: Filters) -> Result<()> {
    let none = match filters.kind.is_some() || filters.status.is_some() {
        true => "No session is of that kind and status.",
        false => "No sessions yet. Start one with: conclave encounter",
    };
    let query = LibraryQuery { limit: filters.limit.or(Some(u32::MAX)), ..query(filters)? };
    let found = context.app.sessions().search(&query)?.found;
    context.print_list(&found.into_iter().map(|found| found.session).collect::<Vec<_>>(), none, row)
}

pub fn search(context: &Context, words: &[String], filters: Filters) -> Result<()> {
    let words = words.join(" ");
    if words.trim().is_empty() {
        return Err(Failure::bad_input("give the words to search for"));
    }
    let page =
        context.app.sessions().search(&LibraryQuery { words: Some(words), ..query(filters)? })?;
    let mut lines = Vec::new();
    for Found { session, snippets } in &page.found {
        lines.push(row(session).join("  "));
        lines.extend(snippets.iter().map(|snippet| {
            let speaker = if snippet.key.is_empty() { "Question" } else { &snippet.speaker };
            format!("    {speaker}: {}", snippet.parts.join("*").replace('\n', " "))
        }));
    }
    if page.more {
        print::note("There are more. Raise --limit, or add a word.");
    }
    match lines.is_empty() && !context.json {
        true => print::note("No turn holds all of those words."),
        false => context.print(&page.found, &lines.join("\n"))?,
    }
    Ok(())
}

pub fn rename(context: &Context, id: &str, title: &str) -> Result<()> {
    let session = context.app.sessions().rename(id, title)?;
    context.print(&session, &row(&session).join("  "))
}

pub fn show(context: &Context, id: &str) -> Result<()> {
    let (session, mut transcript) =
        (context.app.sessions().view(id)?, print::Transcript::default());
    let summary = &session.summary;
    let mut parts = vec![print::heading(summary)];
    let turns: Vec<_> = session.turns.iter().filter(|turn| !turn.place.hidden).collect();
    parts.extend(session.readable().into_iter().map(|(place, text)| {
        let shown = transcript.turn(place, text);
        match turns.iter().position(|turn| turn.place.key == place.key) {
            Some(index) => format!("{shown} [{}]", index + 1),
            None => shown,
        }
    }));
    let details = [&summary.closed_because, &summary.paused_because, &summary.waiting_for];
    let detail = details.into_iter().flatten().next().map(|detail| format!(": {detail}"));
    parts.push(format!("\n({}{})", summary.status, detail.unwrap_or_default()));
    context.print(&session, &parts.join("\n"))
}

pub fn export(
    context: &Context,
    id: &str,
    form: Option<Form>,
    brief: bool,
    output: Option<PathBuf>,
    force: bool,
) -> Result<()> {
    let form = match form {
        Some(Form::Folder) if brief => {
            return Err(Failure::bad_input("a brief is one page, and not a folder"));
        }
        Some(Form::Folder) => {
            let folder =
                context.app.sessions().export_folder(id, &output.unwrap_or_else(|| ".".into()))?;
            return context.print(&folder, &folder.to_string_lossy());
        }
        Some(Form::Markdown) => ExportAs::Markdown,
        Some(Form::Html) => ExportAs::Html,
        Some(Form::Json) => ExportAs::Json,
        None => output.as_deref().map_or(Ok(ExportAs::Markdown), guess_form)?,
    };
    let form = if context.json && form == ExportAs::Markdown { ExportAs::Json } else { form };
    let sessions = context.app.sessions();
    let text = if brief { sessions.brief(id, form) } else { sessions.export(id, form) }?;
    match output {
        None if form == ExportAs::Json => print::exact_json(&text),
        None => print::exactly(&text),
        Some(path)
            if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) =>
        {
            let path = path.display();
            Err(Failure::bad_input(format!("{path} is a folder. Name a file, or use --as folder")))
        }
        Some(path) => {
            let existing = if force { Existing::Replace } else { Existing::Keep };
            conclave_app::write_export(&path, text.as_bytes(), existing)
        }
    }
}

fn guess_form(path: &Path) -> Result<ExportAs> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if ["pdf", "docx", "doc", "odt", "epub"].contains(&extension.as_str()) {
        return Err(Failure::bad_input(format!(
            "Conclave does not write .{extension} files. Export to .html, and print or convert that"
        )));
    }
    Ok(ExportAs::of_file(path).unwrap_or(ExportAs::Markdown))
}

pub fn delete(context: &Context, id: &str, with_branches: bool, yes: bool) -> Result<()> {
    let Context { app, keyboard, .. } = context;
    let (session, branches) = (app.sessions().summary_of(id)?, app.sessions().branches(id)?);
    if !branches.is_empty() {
        print::note("These branches or later drafts of it hold some of its words:");
        branches.iter().for_each(|branch| print::note(&format!("  {}", row(branch).join("  "))));
    }
    let what = if with_branches && !branches.is_empty() { ", its branches" } else { "" };
    let question = format!("Delete \"{}\"{what} and what was remembered from it?", session.title);
    keyboard.confirm(&question, yes)?;
    let with_branches = with_branches
        || (!branches.is_empty() && !yes && keyboard.agrees("Delete its branches too?")?);
    app.sessions().delete(&session.id, with_branches)?;
    if !with_branches && !branches.is_empty() {
        print::note("The branches are kept. To delete one: conclave delete ID --branches");
    }
    Ok(())
}

pub fn restore(context: &Context, folder: &Path) -> Result<()> {
    let replaced = context.app.data().restore(folder)?;
    let kept = replaced.iter().map(|kept| format!(" What it replaced is in {}", kept.display()));
    let said = format!("The backup is restored.{}", kept.collect::<String>());
    context.print(&serde_json::json!({ "replaced": replaced }), &said)
}
