//! Stored sessions, as the front ends see them.

use conclave_debate::{Body, Detail, Entry, Format, Kind, Place, Setup, Turn, text};
use conclave_store::{Session, State};
use serde::Serialize;

use crate::{
    Answer, App, CitationView, Failure, RemarkView, Result, SeatView, SessionSummary, SessionView,
    Status, TurnPlace, TurnView,
    run::{Settings, check_version},
};

const TITLE_WORDS: usize = 24;
const MOST_TITLE_CHARS: usize = 200;

impl App {
    /// Newest first.
    pub fn sessions(&self) -> Result<Vec<SessionSummary>> {
        Ok(self
            .stored(|store| store.sessions())?
            .iter()
            .map(|session| self.summary(session))
            .collect())
    }

    /// `id` can be the beginning of one, as long as it is that of no other.
    pub fn session(&self, id: &str) -> Result<SessionView> {
        let session = self.find_session(id)?;
        self.view(&session, &self.store(|store| store.entries(&session.id))?)
    }

    pub(crate) fn view(&self, session: &Session, entries: &[Entry]) -> Result<SessionView> {
        let stages = match check_version(session) {
            Ok(()) => conclave_debate::next(&session.setup, entries).stages,
            Err(_) => Vec::new(),
        };
        Ok(SessionView { stages, ..self.transcript(session, entries)? })
    }

    pub fn rename_session(&self, id: &str, title: &str) -> Result<SessionSummary> {
        let session = Session { title: text::one_line(title), ..self.find_session(id)? };
        if !(1..=MOST_TITLE_CHARS).contains(&session.title.chars().count()) {
            return Err(Failure::bad_input(format!(
                "a title has from 1 to {MOST_TITLE_CHARS} characters"
            )));
        }
        self.store(|store| store.rename(&session))?;
        Ok(self.summary(&session))
    }

    /// Also deletes what was remembered from it. If any of them is running, none is deleted.
    pub fn delete_session(&self, id: &str, with_branches: bool) -> Result<()> {
        let mut ids = vec![self.find_session(id)?.id];
        if with_branches {
            ids.extend(self.branches(id)?.into_iter().map(|branch| branch.id));
        }
        let locks = ids.iter().map(|id| self.home.lock_session(id));
        let _none_is_running = locks.collect::<Result<Vec<_>>>()?;
        self.store(|store| store.delete(&ids))
    }

    pub(crate) fn find_session(&self, id: &str) -> Result<Session> {
        let mut found =
            self.stored(|store| store.sessions_starting_with(&id.trim().to_lowercase()))?;
        match found.len() {
            1 if !id.trim().is_empty() => Ok(found.remove(0)),
            0 | 1 => Err(Failure::bad_input(format!("there is no session {id:?}"))),
            count => Err(Failure::bad_input(format!(
                "{count} sessions begin with {id:?}. Give more of the id"
            ))),
        }
    }

    /// A view without its stages, which take a replay of the protocol.
    pub(crate) fn transcript(&self, session: &Session, entries: &[Entry]) -> Result<SessionView> {
        let (mut turns, mut remarks) = (Vec::new(), Vec::new());
        for Entry { key, body } in entries {
            match body {
                Body::Turn(turn) => turns.push(turn_view(session, key, turn)),
                Body::Remark { place, text, detail } => {
                    remarks.push(remark_view(key, place, text, detail.as_deref()))
                }
                _ => {}
            }
        }
        turns.sort_by_key(|turn| turn.place.order);
        remarks.sort_by_key(|remark| remark.place.order);
        let times = self.store(|store| store.times(&session.id))?;
        let summary = self.summary(session);
        Ok(SessionView { summary, stages: Vec::new(), turns, remarks, times })
    }

    pub(crate) fn summary(&self, session: &Session) -> SessionSummary {
        let Session { id, setup, detail, .. } = session;
        let status = match session.state {
            State::Running if self.home.is_driven(id) => Status::Running,
            State::Running | State::Paused => Status::Paused,
            State::Waiting => Status::Waiting,
            State::Complete => Status::Complete,
            State::Failed => Status::Failed,
        };
        let detail = |states: &[State]| detail.clone().filter(|_| states.contains(&session.state));
        let settings = Settings::of(session);
        SessionSummary {
            id: id.clone(),
            kind: stored_name(setup.kind),
            title: session.title.clone(),
            status,
            closed_because: detail(&[State::Complete, State::Failed]),
            paused_because: detail(&[State::Paused]),
            waiting_for: detail(&[State::Waiting]),
            waiting_draft: session.draft.clone(),
            created_at: session.created_at.clone(),
            question: setup.question.clone(),
            about: setup.about.clone(),
            answers: setup
                .clarifications
                .iter()
                .map(|given| Answer {
                    question: given.question.clone(),
                    answer: given.answer.clone(),
                })
                .collect(),
            passage: setup.passage.clone(),
            format: setup
                .format
                .map(Format::name)
                .map_or_else(|| stored_name(setup.kind), str::to_owned),
            format_because: setup.format_because.clone(),
            rounds: setup.rounds,
            lang: setup.lang.clone().unwrap_or_else(|| "en".into()),
            mode: stored_name(setup.mode),
            role: (setup.kind == Kind::Dialogue).then(|| stored_name(setup.role)),
            seed: setup.seed,
            seats: seat_views(setup, &settings),
            result_sections: setup
                .kind
                .result_sections()
                .iter()
                .map(|&title| title.into())
                .collect(),
            branched_from: settings.branched_from,
            folder_problem: settings.folder_problem,
        }
    }
}

pub fn title(setup: &Setup) -> String {
    let names: Vec<_> = setup.seats.iter().map(|seat| seat.name()).collect();
    // A problem often has a heading, which says more than its first words would.
    let heading = setup
        .question
        .lines()
        .next()
        .filter(|line| setup.kind == Kind::Debate && line.starts_with('#'));
    let first = setup.question.split("\n\n").next().filter(|_| setup.kind == Kind::Debate);
    match text::one_line(
        heading.map(|line| line.trim_start_matches('#')).or(first).unwrap_or(&setup.question),
    ) {
        none if none.is_empty() => format!("A talk with {}", text::listed(&names)),
        short if text::words(&short).len() <= TITLE_WORDS => short,
        long => text::leading(&long, TITLE_WORDS),
    }
}

pub fn seat_views(setup: &Setup, settings: &Settings) -> Vec<SeatView> {
    let view = |seat: &conclave_debate::Seat| SeatView {
        id: seat.id.clone(),
        name: seat.name().into(),
        model: settings.model_for(&seat.id, &seat.model).into(),
        server: crate::servers::server_of(settings.model_for(&seat.id, &seat.model)),
    };
    setup.seats.iter().map(view).collect()
}

pub fn remark_view(key: &str, place: &Place, text: &str, detail: Option<&Detail>) -> RemarkView {
    RemarkView { place: TurnPlace::new(key, place), text: text.to_owned(), detail: detail.cloned() }
}

fn stored_name(variant: impl Serialize) -> String {
    serde_json::to_value(variant)
        .ok()
        .and_then(|name| Some(name.as_str()?.to_owned()))
        .unwrap_or_default()
}

pub fn turn_view(session: &Session, key: &str, turn: &Turn) -> TurnView {
    let persona = session
        .setup
        .seats
        .iter()
        .find(|seat| seat.id == turn.place.seat && seat.has_shelf)
        .map(|seat| seat.persona.id.clone());
    let citation = |found: &conclave_debate::Citation| CitationView {
        persona: persona.clone().unwrap_or_default(),
        quote: found.quote.clone(),
        title: found.title.clone(),
        line: found.line,
        place: found.place.clone(),
    };
    TurnView {
        place: TurnPlace::new(key, &turn.place),
        text: turn.text.clone(),
        key_line: if turn.place.hidden {
            String::new()
        } else {
            conclave_debate::key_line(&turn.text, &session.setup)
        },
        model: turn.model.clone(),
        server: crate::servers::server_of(&turn.model),
        thinking: turn.thinking.clone(),
        prompt: turn.prompt.concat(),
        prompt_tokens: turn.prompt_tokens,
        cached_tokens: turn.cached_tokens,
        output_tokens: turn.output_tokens,
        citations: turn.citations.iter().map(citation).collect(),
    }
}

impl SessionView {
    /// What people read, in order: the turns that are not hidden, and the remarks.
    pub fn readable(&self) -> Vec<(&TurnPlace, &str)> {
        let turns = self.turns.iter().map(|turn| (&turn.place, turn.text.as_str()));
        let remarks = self.remarks.iter().map(|remark| (&remark.place, remark.text.as_str()));
        let mut all: Vec<_> = turns.chain(remarks).filter(|(place, _)| !place.hidden).collect();
        all.sort_by_key(|(place, _)| place.order);
        all
    }
}
