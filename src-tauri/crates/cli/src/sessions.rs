//! The commands that read, export and delete stored sessions.

use std::path::PathBuf;

use conclave_app::{ExportAs, Failure, Result, SessionSummary};

use crate::{Context, args::Form, print};

fn status(session: &SessionSummary) -> String {
    format!("{:?}", session.status).to_lowercase()
}

pub fn list(context: &Context) -> Result<()> {
    context.print_list(
        &context.app.sessions()?,
        "No sessions yet. Start one with: conclave encounter",
        |session| {
            let time = session.created_at.chars().take(16).collect::<String>().replace('T', " ");
            vec![
                session.id.clone(),
                time,
                status(session),
                session.format.clone(),
                session.title.clone(),
            ]
        },
    )
}

pub fn show(context: &Context, id: &str) -> Result<()> {
    let (session, mut transcript) = (context.app.session(id)?, print::Transcript::default());
    let summary = &session.summary;
    let mut parts = vec![print::heading(summary)];
    parts.extend(session.readable().into_iter().map(|(place, text)| transcript.turn(place, text)));
    let detail = [&summary.closed_because, &summary.paused_because, &summary.waiting_for]
        .into_iter()
        .flatten()
        .next();
    parts.push(format!(
        "\n({}{})",
        status(summary),
        detail.map(|detail| format!(": {detail}")).unwrap_or_default()
    ));
    context.print(&session, &parts.join("\n"))
}

pub fn export(
    context: &Context,
    id: &str,
    form: Form,
    output: Option<PathBuf>,
    force: bool,
) -> Result<()> {
    let text = match form {
        Form::Folder => {
            let folder = context.app.export_folder(id, &output.unwrap_or_else(|| ".".into()))?;
            return context.print(&folder, &folder.to_string_lossy());
        }
        Form::Markdown if !context.json => context.app.export(id, ExportAs::Markdown)?,
        Form::Markdown | Form::Json => context.app.export(id, ExportAs::Json)?,
    };
    match output {
        None => print::exactly(&text),
        Some(path) if path.is_dir() => Err(Failure::bad_input(format!(
            "{} is a folder. Name a file, or use --as folder",
            path.display()
        ))),
        Some(path) if path.is_file() && !force => Err(Failure::bad_input(format!(
            "{} exists. Pass --force to replace it",
            path.display()
        ))),
        Some(path) => conclave_app::write_file(&path, text.as_bytes()),
    }
}

pub fn delete(context: &Context, id: &str, yes: bool) -> Result<()> {
    let session = context.app.session(id)?.summary;
    context
        .keyboard
        .confirm(&format!("Delete \"{}\" and what was remembered from it?", session.title), yes)?;
    context.app.delete_session(&session.id)
}
