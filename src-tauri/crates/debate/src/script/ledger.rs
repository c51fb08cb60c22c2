//! Where a running protocol meets the log.

use std::collections::{HashMap, HashSet};

use conclave_record::{Body, Entry, StageId};
use futures_channel::oneshot;

use super::{Action, Step};
use crate::prompt::Message;

struct Waiting {
    order: u32,
    action: Action,
    result: oneshot::Sender<Body>,
}

#[derive(Default)]
pub struct Ledger {
    /// The results that were in the log when the protocol began, until it comes to them.
    logged: HashMap<String, Body>,
    waiting: HashMap<String, Waiting>,
    /// The remarks that are made once a session, and have been.
    pub(super) told: HashSet<&'static str>,
    pub standing: Standing,
}

/// Where the protocol stands while it waits.
#[derive(Debug, Clone, Default)]
pub struct Standing {
    /// None once it has ended.
    pub stage: Option<StageId>,
    /// With those that the user has added.
    pub rounds: u32,
    pub closed: bool,
    pub hearing: Option<String>,
    pub ahead: Vec<(String, Vec<Message>)>,
}

impl Ledger {
    pub fn new(entries: &[Entry]) -> Self {
        let logged = entries.iter().map(|entry| (entry.key.clone(), entry.body.clone()));
        Self { logged: logged.collect(), ..Self::default() }
    }

    pub(super) fn take(&mut self, key: &str) -> Option<Body> {
        // Once a later step is done, it is too late for the user to speak before it.
        self.logged.remove(key).inspect(|_| self.standing.hearing = None)
    }

    pub(super) fn wait(
        &mut self,
        key: String,
        order: u32,
        action: Action,
    ) -> oneshot::Receiver<Body> {
        let (result, awaited) = oneshot::channel();
        self.waiting.insert(key, Waiting { order, action, result });
        awaited
    }

    /// Lets the step that waits for this entry go on.
    pub fn deliver(&mut self, Entry { key, body }: Entry) {
        if let Some(waiting) = self.waiting.remove(&key) {
            self.standing.hearing = None;
            let _unless_the_protocol_has_ended = waiting.result.send(body);
        }
    }

    /// Those that wait, in the order of their places.
    pub fn steps(&self) -> Vec<Step> {
        let mut waiting: Vec<_> = self.waiting.iter().collect();
        waiting.sort_by_key(|(key, waiting)| (waiting.order, *key));
        let step = |(key, waiting): (&String, &Waiting)| Step {
            key: key.clone(),
            action: waiting.action.clone(),
        };
        waiting.into_iter().map(step).collect()
    }
}
