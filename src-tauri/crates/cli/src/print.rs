//! Writing to the terminal. Text never reaches it as a control sequence.

use std::{
    collections::BTreeMap,
    io::{self, IsTerminal, Write},
    sync::atomic::{AtomicBool, Ordering},
};

use conclave_app::{
    Failure, Remedy, Result, SERVER_KEY_VARIABLE, SessionSummary, TurnPlace, reorders,
};
use serde::Serialize;

use crate::Context;

pub fn harmless(text: &str) -> String {
    text.replace(|c: char| (c.is_control() && c != '\n' && c != '\t') || reorders(c), "")
}

/// Whether the note on where to find help has been given ahead of the transcript that holds it.
static CARED: AtomicBool = AtomicBool::new(false);

pub fn care(text: &str) {
    if !CARED.swap(true, Ordering::Relaxed) {
        note(&format!("{text}\n"));
    }
}

pub fn has_cared() -> bool {
    CARED.load(Ordering::Relaxed)
}

/// Whether the transcript's note would only repeat one that is already on the screen.
pub fn has_just_cared() -> bool {
    CARED.swap(false, Ordering::Relaxed) && io::stdout().is_terminal() && io::stderr().is_terminal()
}

pub fn failure(failure: &Failure, lead: &str) {
    failure.care.into_iter().for_each(care);
    note(&format!("{lead}{}", advised(failure)));
}

/// A failure's message, and how its remedy is had at a terminal.
pub fn advised(failure: &Failure) -> String {
    with_remedy(&failure.to_string(), failure.remedy.as_ref())
}

pub fn with_remedy(problem: &str, remedy: Option<&Remedy>) -> String {
    let how = match remedy {
        None => return problem.into(),
        Some(Remedy::GetModel { name } | Remedy::GetHelper { name }) => {
            format!("conclave models get {name}")
        }
        Some(Remedy::GiveServerKey) => {
            format!("or set {SERVER_KEY_VARIABLE} and name it with --server")
        }
        Some(Remedy::GiveHubToken) => "or set HF_TOKEN to a valid token".into(),
        Some(Remedy::NameTemplate { .. }) => {
            "or name its template: conclave models add MODEL --template FILE.jinja".into()
        }
        Some(Remedy::LowerContext) => "with a smaller --context".into(),
        Some(Remedy::DescribeSituation) => "with --about".into(),
        Some(Remedy::Talk) => "conclave talk".into(),
        Some(Remedy::Rerun { session }) => format!("conclave rerun {session}"),
    };
    format!("{problem} ({how})")
}

/// Exactly these bytes. A reader that has gone away, as `head` does, is no error.
pub fn exactly(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::failed(format!("cannot write the output: {cause}")))
        }
        _ => Ok(()),
    }
}

pub fn line(text: &str) -> Result<()> {
    exactly(&(harmless(text) + "\n"))
}

pub fn note(text: &str) {
    let _nowhere_to_report_it = writeln!(io::stderr(), "{}", harmless(text));
}

pub fn json(value: &impl Serialize) -> Result<()> {
    exact_json(&(serde_json::to_string_pretty(value).map_err(Failure::failed)? + "\n"))
}

/// The same values, with what a terminal would act on spelled as an escape.
pub fn exact_json(json: &str) -> Result<()> {
    let spelled = |c: char| match reorders(c) || (c.is_control() && c != '\n') {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.into(),
    };
    exactly(&json.chars().map(spelled).collect::<String>())
}

impl Context<'_> {
    /// The value as JSON if that was asked for, else the text.
    pub fn print(&self, value: &impl Serialize, text: &str) -> Result<()> {
        if self.json { json(value) } else { line(text) }
    }

    /// The items as JSON, or as a table, or the words for there being none.
    pub fn print_list<T: Serialize>(
        &self,
        items: &[T],
        none: &str,
        row: impl Fn(&T) -> Vec<String>,
    ) -> Result<()> {
        let rows: Vec<_> = items.iter().map(row).collect();
        let width =
            |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
        let padded = |row: &Vec<String>| {
            let cells = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
            cells.collect::<String>().trim_end().to_owned()
        };
        let table = rows.iter().map(padded).collect::<Vec<_>>().join("\n");
        self.print(&items, if rows.is_empty() { none } else { &table })
    }
}

pub fn heading(session: &SessionSummary) -> String {
    let names: Vec<_> = session.seats.iter().map(|seat| seat.name.as_str()).collect();
    let because = session.format_because.as_ref().map(|because| format!(", because {because}"));
    let because = because.unwrap_or_default();
    let mut served = BTreeMap::<_, Vec<_>>::new();
    for seat in &session.seats {
        seat.server.iter().for_each(|url| served.entry(url).or_default().push(&*seat.name));
    }
    let served =
        served.iter().map(|(url, names)| format!("\nOn the server {url}: {}.", names.join(", ")));
    let (served, names) = (served.collect::<String>(), names.join(", "));
    format!("{}\nWith {names}. Format: {}{because}.{served}", session.title, session.format)
}

/// Lays out turns as plain text, with a heading wherever the section changes.
#[derive(Default)]
pub struct Transcript {
    section: String,
}

impl Transcript {
    pub fn turn(&mut self, place: &TurnPlace, text: &str) -> String {
        let mut lines = Vec::new();
        if place.heading != self.section {
            self.section.clone_from(&place.heading);
            lines.push(format!("\n── {} ──", place.heading));
        }
        match (place.seat.as_str(), &place.label) {
            ("moderator", label) if text.contains('\n') => {
                let label = label.as_ref().map(|label| format!("{label}:\n")).unwrap_or_default();
                lines.push(format!("\n{label}{text}"));
            }
            ("moderator", Some(label)) => lines.push(format!("\n{label}: {text}")),
            ("moderator", None) => match &place.quote {
                Some(quote) => lines.push(format!("\n  > {quote}\n{text}")),
                None => lines.push(format!("\n• {text}")),
            },
            (_, label) => {
                let label = label.as_ref().map(|label| format!(", {label}")).unwrap_or_default();
                lines.push(format!("\n{}{label}", place.speaker));
                lines.extend(place.quote.as_ref().map(|quote| format!("  > {quote}")));
                lines.push(text.to_owned());
            }
        }
        lines.join("\n")
    }
}
