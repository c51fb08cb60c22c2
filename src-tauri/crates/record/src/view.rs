//! A session as the front ends and the exports see it.

use std::{collections::HashMap, ops::Deref};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Body, Citation, Clarification, Detail, Entry, Header, Kind, Mode, Origin, Place, Remedy,
    Section, Session, Settings, Stage, StageId, StageState, Status, Turn, UserRole, Word, key_line,
    server_of,
};

/// A session without its turns.
#[derive(Debug, Clone, Serialize, TS)]
pub struct SessionSummary {
    pub id: String,
    pub kind: Kind,
    pub title: String,
    pub status: Status,
    pub closed_because: Option<String>,
    /// The cause, when a fault and not the user paused the session.
    pub paused_because: Option<String>,
    /// What mends that fault.
    pub remedy: Option<Remedy>,
    /// In tokens, if the user has set one.
    pub context: Option<u32>,
    /// RFC 3339, with the offset that the user's clock had.
    pub created_at: String,
    pub question: String,
    pub about: Option<String>,
    pub answers: Vec<Clarification>,
    pub passage: Option<String>,
    /// One of the seven, or else the kind.
    pub format: String,
    /// Why Conclave chose the format, if it did.
    pub format_because: Option<String>,
    pub rounds: u32,
    pub lang: String,
    /// "teams", or "subagent" when memory could not hold every seat's state.
    #[ts(inline)]
    pub mode: Mode,
    /// The user's role in a dialogue.
    pub role: Option<UserRole>,
    /// What a waiting session asks of the user.
    pub waiting_for: Option<String>,
    /// A text that it offers for the user to correct.
    pub waiting_draft: Option<String>,
    /// What the user has told it that it has yet to take, oldest first.
    pub pending: Vec<Word>,
    /// Whether an earlier version began it, so that it cannot be resumed or branched.
    pub earlier_version: bool,
    pub seed: u32,
    pub seats: Vec<SeatView>,
    /// The headings of the sections that hold the result, in the order in which to show them.
    pub result_sections: Vec<String>,
    pub result_section_types: Vec<Section>,
    /// The session and the turn that this is a branch of. That session may have been deleted.
    pub branched_from: Option<Origin>,
    /// Why its folder is no longer kept current, if it had one.
    pub folder_problem: Option<String>,
    /// When to ask the user what they chose.
    pub revisit: Option<Revisit>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Revisit {
    /// YYYY-MM-DD.
    pub on: String,
    /// Whether that is today or past.
    pub is_due: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct SeatView {
    pub id: String,
    pub name: String,
    pub model: String,
    /// The address of the server that speaks for it, if its model is not on this computer.
    pub server: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct SessionView {
    #[serde(flatten)]
    pub summary: SessionSummary,
    /// Its plan as it stands.
    pub stages: Vec<Stage>,
    /// In transcript order.
    pub turns: Vec<TurnView>,
    /// Ordered among the turns by their `order`.
    pub remarks: Vec<RemarkView>,
    /// When each was stored, by its key.
    #[serde(skip)]
    pub times: HashMap<String, String>,
}

/// Where a turn stands. It is known before the turn is spoken.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct TurnPlace {
    /// Unique in its session.
    pub key: String,
    #[serde(flatten)]
    at: Place,
}

impl TurnPlace {
    pub fn new(key: &str, place: &Place) -> Self {
        Self { key: key.to_owned(), at: place.clone() }
    }
}

impl Deref for TurnPlace {
    type Target = Place;

    fn deref(&self) -> &Place {
        &self.at
    }
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct TurnView {
    #[serde(flatten)]
    pub place: TurnPlace,
    pub text: String,
    pub model: String,
    /// The address of the server that spoke it.
    pub server: Option<String>,
    /// The one sentence that stands for the turn when it is folded.
    pub key_line: String,
    /// What the model thought first. No other seat saw it.
    pub thinking: Option<String>,
    /// Exactly what this seat was shown.
    pub prompt: String,
    pub prompt_tokens: u32,
    pub cached_tokens: u32,
    pub output_tokens: u32,
    /// The quotations in `text` that were verified.
    pub citations: Vec<CitationView>,
}

/// Words in the transcript that code or the user put there.
#[derive(Debug, Clone, Serialize, TS)]
pub struct RemarkView {
    #[serde(flatten)]
    pub place: TurnPlace,
    pub text: String,
    /// The same, with its structure.
    pub detail: Option<Detail>,
}

/// Where on a shelf a quotation was found.
#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct CitationView {
    /// Empty for a quotation from the user's documents.
    pub persona: String,
    /// As it stands in the turn's text, without its quotation marks.
    pub quote: String,
    pub title: String,
    pub line: u32,
    /// The line, page or heading, as the turn's source tag gives it.
    #[serde(skip)]
    pub place: String,
}

/// Something that a persona remembers from an encounter.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct NoteView {
    pub id: u32,
    pub persona: String,
    pub session: String,
    pub text: String,
}

impl SessionSummary {
    pub fn of(session: &Session) -> Self {
        let Session { header, settings, status, .. } = session;
        let detail = |applies: bool| session.detail.clone().filter(|_| applies);
        // Options came with version 5.
        let is_held = |section: &&Section| **section != Section::Options || header.version >= 5;
        let result: Vec<_> = header.kind.about().result.iter().filter(is_held).copied().collect();
        Self {
            id: session.id.clone(),
            kind: header.kind,
            title: session.title.clone(),
            status: *status,
            closed_because: detail(status.is_over()),
            paused_because: detail(*status == Status::Paused),
            remedy: detail(*status == Status::Paused).and(settings.remedy.clone()),
            context: settings.context,
            waiting_for: detail(*status == Status::Waiting),
            waiting_draft: session.draft.clone(),
            pending: Vec::new(),
            earlier_version: false,
            created_at: session.created_at.clone(),
            question: header.question.clone(),
            about: header.about.clone(),
            answers: header.clarifications.clone(),
            passage: header.passage.clone(),
            format: header.format.map_or(header.kind.to_string(), |format| format.to_string()),
            format_because: header.format_because.clone(),
            rounds: header.rounds,
            lang: header.lang.clone().unwrap_or_else(|| "en".into()),
            mode: header.mode,
            role: (header.kind == Kind::Dialogue).then_some(header.role),
            seed: header.seed,
            seats: SeatView::all(header, settings),
            result_sections: result.iter().map(|section| section.heading(0)).collect(),
            result_section_types: result,
            branched_from: settings.branched_from.clone(),
            folder_problem: settings.folder_problem.clone(),
            revisit: None,
        }
    }
}

impl SeatView {
    pub fn all(header: &Header, settings: &Settings) -> Vec<Self> {
        let view = |seat: &crate::SeatHeader| {
            let model = settings.model_for(&seat.id, &seat.model);
            let (id, name) = (seat.id.clone(), seat.name.clone());
            Self { id, name, model: model.into(), server: server_of(model) }
        };
        header.seats.iter().map(view).collect()
    }
}

impl TurnView {
    pub fn of(header: &Header, key: &str, turn: &Turn) -> Self {
        let seat = header.seats.iter().find(|seat| seat.id == turn.place.seat);
        let citation = |found: &Citation| CitationView {
            persona: seat.and_then(|seat| seat.shelf.clone()).unwrap_or_default(),
            quote: found.quote.clone(),
            title: found.title.clone(),
            line: found.line,
            place: found.place.clone(),
        };
        Self {
            place: TurnPlace::new(key, &turn.place),
            text: turn.text.clone(),
            key_line: if turn.place.hidden { String::new() } else { key_line(&turn.text, header) },
            model: turn.model.clone(),
            server: server_of(&turn.model),
            thinking: turn.thinking.clone(),
            prompt: turn.prompt.concat(),
            prompt_tokens: turn.prompt_tokens,
            cached_tokens: turn.cached_tokens,
            output_tokens: turn.output_tokens,
            citations: turn.citations.iter().map(citation).collect(),
        }
    }
}

impl RemarkView {
    pub fn of(key: &str, place: &Place, text: &str, detail: Option<&Detail>) -> Self {
        Self { place: TurnPlace::new(key, place), text: text.to_owned(), detail: detail.cloned() }
    }
}

impl SessionView {
    /// Its stages are those that it has been through.
    pub fn of(session: &Session, entries: &[Entry], times: HashMap<String, String>) -> Self {
        let (mut turns, mut remarks) = (Vec::new(), Vec::new());
        for Entry { key, body } in entries {
            match body {
                Body::Turn(turn) => turns.push(TurnView::of(&session.header, key, turn)),
                Body::Remark { place, text, detail } => {
                    remarks.push(RemarkView::of(key, place, text, detail.as_deref()))
                }
                _ => {}
            }
        }
        turns.sort_by_key(|turn| turn.place.order);
        remarks.sort_by_key(|remark| remark.place.order);
        let stages = StageId::held_in(entries).into_iter().map(|held| held.stage(StageState::Done));
        Self {
            summary: SessionSummary::of(session),
            stages: stages.collect(),
            turns,
            remarks,
            times,
        }
    }

    /// As many as were held, once it is over. Until then, at least as many as were planned.
    pub fn rounds(&self) -> u32 {
        let held = self.stages.iter().filter_map(|stage| stage.round).max().unwrap_or(0);
        match self.summary.status.is_over() && self.summary.kind != Kind::Review {
            true => held,
            false => held.max(self.summary.rounds),
        }
    }

    /// What people read, in order: the turns that are not hidden, and the remarks.
    pub fn readable(&self) -> Vec<(&TurnPlace, &str)> {
        let turns = self.turns.iter().map(|turn| (&turn.place, turn.text.as_str()));
        let remarks = self.remarks.iter().map(|remark| (&remark.place, remark.text.as_str()));
        let mut all: Vec<_> = turns.chain(remarks).filter(|(place, _)| !place.hidden).collect();
        all.sort_by_key(|(place, _)| place.order);
        all
    }
}
