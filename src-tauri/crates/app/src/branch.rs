//! A new session that goes on otherwise from a turn of another, which is kept as it is.

use conclave_debate::{self as debate, Body, Entry, Kind, care};
use conclave_store::Session;

use crate::{
    App, BranchRequest, Changes, Failure, Origin, Result, SessionSummary, SessionView, Watch,
    create,
    run::{Settings, check_version},
    telling,
};

impl App {
    /// Stores the branch, ready to run.
    pub fn branch_session(
        &self,
        id: &str,
        request: &BranchRequest,
        watch: Watch,
    ) -> Result<SessionView> {
        let changes = Changes {
            model: request.model.clone(),
            seat_models: request.seat_models.clone().into_iter().flatten().collect(),
            ..Changes::default()
        };
        self.branch_with(id, request, &changes, watch)
    }

    /// With `changes` in place of the request's models.
    pub fn branch_with(
        &self,
        id: &str,
        request: &BranchRequest,
        changes: &Changes,
        watch: Watch,
    ) -> Result<SessionView> {
        let original = self.find_session(id)?;
        let care = self.mind_session(&original, request.say.as_deref().unwrap_or_default())?;
        self.branch(original, request, changes, watch)
            .map_err(|failure| Failure { care, ..failure })
    }

    /// Every session that descends from this one, and so holds its question and some of its turns.
    pub fn branches(&self, id: &str) -> Result<Vec<SessionSummary>> {
        let (mut family, mut found) = (vec![self.find_session(id)?.id], Vec::new());
        for branch in self.store(|store| store.branches())? {
            let Settings { branched_from, ancestors, .. } = Settings::of(&branch);
            let mut before = branched_from.map(|from| from.session).into_iter().chain(ancestors);
            if before.any(|ancestor| family.contains(&ancestor)) {
                found.push(self.summary(&branch));
                family.push(branch.id);
            }
        }
        Ok(found)
    }

    fn branch(
        &self,
        original: Session,
        request: &BranchRequest,
        changes: &Changes,
        watch: Watch,
    ) -> Result<SessionView> {
        check_version(&original)?;
        let entries = self.store(|store| store.entries(&original.id))?;
        let key = key_of(&entries, request.at.trim())?;
        let shared = debate::shared(&entries, key, !request.redo.unwrap_or(false))
            .ok_or_else(|| Failure::bad_input(format!("{key} is not a turn")))?;
        let word = request.say.as_deref().filter(|words| !words.trim().is_empty());
        let word = word.map(telling::checked).transpose()?.map(|text| debate::Word::Say { text });
        let is_heard = |entry: &Entry| {
            entry
                .body
                .shown()
                .is_none_or(|(place, _)| !debate::is_past_hearing(original.setup.kind, place))
        };
        if word.is_some() && !shared.iter().all(is_heard) {
            return Err(Failure::bad_input(
                "the debate is closing by that turn, so nobody would hear your words. Branch earlier, or ask a seat a follow-up",
            ));
        }
        let mut settings = self.changed(&original, changes, watch)?;
        settings.ancestors.push(original.id.clone());
        let settings = Settings {
            out: None,
            written: Default::default(),
            folder_problem: None,
            notes_go_to: if changes.share_memory { settings.notes_go_to } else { Vec::new() },
            branched_from: Some(Origin { session: original.id.clone(), key: key.to_owned() }),
            variation: rand::random(),
            ..settings
        };
        let branch =
            Session { title: original.title, ..create::new_session(original.setup, &settings)? };
        self.store(|store| {
            store.create_branch(&branch, &original.id, &shared)?;
            // Going back to before the words does not make their writer safe.
            let is_at_risk =
                care::before_alarm(&entries).is_some() || store.is_at_risk(&original.id)?;
            if is_at_risk && care::before_alarm(&shared).is_none() {
                store.append(&branch, &care::alarm(&shared), &[])?;
            }
            word.map_or(Ok(()), |word| {
                store.tell(&branch.id, &word, branch.setup.kind == Kind::Dialogue)
            })
        })?;
        self.session(&branch.id)
    }
}

/// `at` is a key, or a number among the turns that people read.
fn key_of<'a>(entries: &'a [Entry], at: &str) -> Result<&'a str> {
    let mut turns: Vec<_> = entries
        .iter()
        .filter(|entry| matches!(entry.body, Body::Turn(_)))
        .filter_map(|entry| Some((entry.body.shown()?.0.order, entry)))
        .collect();
    turns.sort_by_key(|turn| turn.0);
    let found = match at.parse::<usize>() {
        Ok(number) => number.checked_sub(1).and_then(|index| Some(turns.get(index)?.1)),
        Err(_) => entries.iter().find(|entry| entry.key == at),
    };
    found.map(|entry| entry.key.as_str()).ok_or_else(|| {
        let count = debate::text::counted(turns.len(), "turn");
        Failure::bad_input(format!(
            "there is no turn {at:?}. The session has {count}: give a number from 1, or a key"
        ))
    })
}
