//! A new session that goes on otherwise from a turn of another, or from its start. The original is
//! kept as it is.

use conclave_debate::{Setup, Version, care, is_past_hearing, kinds, shared};
use conclave_models::Watch;
use conclave_record::{
    Body, Entry, Failure, Kind, Origin, Result, Session, SessionSummary, SessionView, Settings,
    Word, Written, shown_in_order,
};
use serde::Deserialize;
use ts_rs::TS;

use super::{Changes, Sessions, check_replayable, create::new_session, words};

const MARKS: [&str; 2] = ["branch", "again"];

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct BranchRequest {
    /// A turn's key, or its number among the turns that people read, from 1.
    pub at: String,
    /// Whether that turn is spoken again. Otherwise the branch goes on after it.
    pub redo: Option<bool>,
    /// Words from the user, which the seats hear next.
    pub say: Option<String>,
    #[serde(flatten)]
    pub changes: Changes,
}

impl Sessions<'_> {
    /// Stores the branch, ready to run.
    pub fn branch(&self, id: &str, request: &BranchRequest, watch: Watch) -> Result<SessionView> {
        let original = self.find(id)?;
        let said = request.say.as_deref().filter(|words| !words.trim().is_empty());
        self.minding(&original, said.unwrap_or_default(), || {
            check_replayable(&original)?;
            let entries = self.data.store(|store| store.entries(&original.id))?;
            let key = key_of(&entries, request.at.trim())?;
            let shared = shared(&entries, key, !request.redo.unwrap_or(false))
                .ok_or_else(|| Failure::bad_input(format!("{key} is not a turn")))?;
            let word = said.map(words::checked).transpose()?.map(|text| Word::Say { text });
            let mut places = shared.iter().filter_map(|entry| entry.body.shown());
            if word.is_some() && places.any(|(place, _)| is_past_hearing(original.header.kind, place)) {
                return Err(Failure::bad_input(
                    "the debate is closing by that turn, so nobody would hear your words. Branch earlier, or ask a seat a follow-up",
                ));
            }
            let branch = self.store_branch(&original, key, &shared, &request.changes, watch)?;
            let answers = original.header.kind == Kind::Dialogue;
            word.map_or(Ok(()), |word| self.data.store(|store| store.tell(&branch, &word, answers)))?;
            self.view(&branch)
        })
    }

    /// Stores a session with the same setup and no turns, ready to run under this version.
    pub fn rerun(&self, id: &str, changes: &Changes, watch: Watch) -> Result<SessionView> {
        let original = self.find(id)?;
        if Version(original.header.version) > Version::CURRENT {
            check_replayable(&original)?;
        }
        self.view(&self.store_branch(&original, "", &[], changes, watch)?)
    }

    /// Every session that descends from this one, and so holds its question and some of its turns.
    pub fn branches(&self, id: &str) -> Result<Vec<SessionSummary>> {
        let (mut family, mut found) = (vec![self.find(id)?.id], Vec::new());
        for branch in self.data.store(|store| store.branches())? {
            let Settings { branched_from, ancestors, .. } = &branch.settings;
            let mut before = branched_from.iter().map(|from| &from.session).chain(ancestors);
            if before.any(|ancestor| family.contains(ancestor)) {
                found.push(self.summary(&branch));
                family.push(branch.id);
            }
        }
        Ok(found)
    }

    /// "Title (branch)", then "Title (branch 2)", or the same with "again" for a new run.
    fn title_after(&self, original: &Session, key: &str) -> Result<String> {
        let others = self.data.store(|store| store.branches())?;
        let marked = original.title.rsplit_once(" (").filter(|(_, mark)| {
            original.settings.branched_from.is_some()
                && MARKS.iter().any(|own| mark.starts_with(own))
        });
        let (stem, mark) =
            (marked.map_or(&*original.title, |parts| parts.0), MARKS[usize::from(key.is_empty())]);
        let mut titles = (1..).map(|number| match number {
            1 => format!("{stem} ({mark})"),
            _ => format!("{stem} ({mark} {number})"),
        });
        let is_free = |title: &String| others.iter().all(|other| other.title != *title);
        Ok(titles.find(is_free).expect("the numbers do not end"))
    }

    /// Returns its id.
    fn store_branch(
        &self,
        original: &Session,
        key: &str,
        shared: &[Entry],
        changes: &Changes,
        watch: Watch,
    ) -> Result<String> {
        let setup = Setup { version: Version::CURRENT, ..self.setup(original)? };
        if key.is_empty() {
            kinds::check(&setup)?;
        }
        let mut settings = self.changed(original, changes, watch)?;
        settings.ancestors.push(original.id.clone());
        let settings = Settings {
            out: None,
            written: Written::default(),
            folder_problem: None,
            notes_go_to: if changes.share_memory == Some(true) {
                settings.notes_go_to
            } else {
                Vec::new()
            },
            branched_from: Some(Origin { session: original.id.clone(), key: key.to_owned() }),
            variation: rand::random(),
            // With an empty log, any note on how it began has to be given again.
            screened: settings.screened && !shared.is_empty(),
            ..settings
        };
        let branch =
            Session { title: self.title_after(original, key)?, ..new_session(&setup, settings) };
        self.data.store(|store| {
            // Going back to before the words does not make their writer safe.
            let log = store.log(&original.id, 0)?;
            let is_at_risk = care::before_alarm(&log).is_some()
                || care::has_note(&log) && setup.kind.is_conversation()
                || store.is_at_risk(&original.id)?;
            let alarm =
                (is_at_risk && care::before_alarm(shared).is_none()).then(|| care::alarm(shared));
            store.create_branch(&branch, &setup, &original.id, &[shared, alarm.as_slice()].concat())
        })?;
        Ok(branch.id)
    }
}

/// `at` is a key, or a number among the turns that people read.
fn key_of<'a>(entries: &'a [Entry], at: &str) -> Result<&'a str> {
    let mut turns = shown_in_order(entries);
    turns.retain(|(entry, ..)| matches!(entry.body, Body::Turn(_)));
    let found = match at.parse::<usize>() {
        Ok(number) => number.checked_sub(1).and_then(|index| Some(turns.get(index)?.0)),
        Err(_) => entries.iter().find(|entry| entry.key == at),
    };
    found.map(|entry| entry.key.as_str()).ok_or_else(|| {
        let count = conclave_text::counted(turns.len(), "turn");
        Failure::bad_input(format!(
            "there is no turn {at:?}. The session has {count}: give a number from 1, or a key"
        ))
    })
}
