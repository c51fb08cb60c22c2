//! Keeps a protocol suspended between its steps, so that a step costs the same however long the log is.

use std::{
    cell::RefCell,
    collections::HashSet,
    rc::Rc,
    sync::{Arc, mpsc},
    thread,
};

use conclave_record::{Body, Entry, Stage};
use futures_executor::LocalPool;
use futures_util::task::LocalSpawnExt;

use super::stages::stages;
use crate::{
    kinds,
    prompt::Message,
    script::{Ledger, Script, Standing, Step},
    setup::Setup,
};

#[derive(Debug, Default)]
pub struct Plan {
    /// Independent of each other: they can run in any order, or together. None are left once the
    /// session has finished.
    pub steps: Vec<Step>,
    /// The beginnings of prompts that will follow, each with its model.
    pub ahead: Vec<(String, Vec<Message>)>,
    /// If the user can step in before these steps: the key under which to log their word.
    pub hearing: Option<String>,
    pub stages: Vec<Stage>,
    /// With those that the user has added. None once they have closed it.
    pub rounds: Option<u32>,
}

/// Plays one session.
#[derive(Default)]
pub struct Player(Option<Suspended>);

/// A protocol's future cannot move between threads, and a session that waits for the user has to.
/// So the protocol has a thread to itself, which runs only while a plan is awaited.
struct Suspended {
    setup: Arc<Setup>,
    /// How many of the log's entries it has been given.
    given: usize,
    /// The keys of the steps that it waits for.
    waiting: HashSet<String>,
    results: mpsc::Sender<Vec<Entry>>,
    plans: mpsc::Receiver<(Vec<Step>, Standing)>,
}

impl Player {
    /// What can run now. That follows from `setup` and `entries` alone, which may only have grown since
    /// the last call. The log is replayed from its start if it has gained anything but the results of
    /// the last plan, if it has gained an alarm, or if the setup has changed.
    pub fn plan(&mut self, setup: &Setup, entries: &[Entry]) -> Plan {
        let suspended = self.0.take().and_then(|suspended| suspended.go_on(setup, entries));
        let running = self.0.insert(suspended.unwrap_or_else(|| Suspended::replay(setup, entries)));
        let (steps, standing) = running.plans.recv().expect("the protocol has panicked");
        running.waiting = steps.iter().map(|step| step.key.clone()).collect();
        Plan {
            steps,
            stages: stages(setup, entries, &standing),
            ahead: standing.ahead,
            hearing: standing.hearing,
            rounds: (!standing.closed).then_some(standing.rounds),
        }
    }
}

impl Suspended {
    fn go_on(self, setup: &Setup, entries: &[Entry]) -> Option<Self> {
        let new = entries.get(self.given..)?;
        let is_awaited =
            |entry: &Entry| self.waiting.contains(&entry.key) && !matches!(entry.body, Body::Alarm);
        if *self.setup != *setup || !new.iter().all(is_awaited) {
            return None;
        }
        self.results.send(new.into()).ok()?;
        Some(Self { given: entries.len(), ..self })
    }

    fn replay(setup: &Setup, entries: &[Entry]) -> Self {
        let ((results, given), (planned, plans)) = (mpsc::channel::<Vec<_>>(), mpsc::channel());
        let setup = Arc::new(setup.clone());
        let (own_setup, log) = (Arc::clone(&setup), entries.to_vec());
        thread::spawn(move || {
            let (ledger, mut pool) = (Rc::new(RefCell::new(Ledger::new(&log))), LocalPool::new());
            let own_ledger = Rc::clone(&ledger);
            let protocol = async move {
                kinds::play(Script::new(&own_setup, &own_ledger), &log).await;
                own_ledger.borrow_mut().standing.stage = None;
            };
            pool.spawner().spawn_local(protocol).expect("the pool is running");
            // It ends when the player is dropped.
            for new in [Vec::new()].into_iter().chain(given) {
                new.into_iter().for_each(|entry| ledger.borrow_mut().deliver(entry));
                pool.run_until_stalled();
                let ledger = ledger.borrow();
                let _unless_dropped = planned.send((ledger.steps(), ledger.standing.clone()));
            }
        });
        Self { setup, given: entries.len(), waiting: HashSet::new(), results, plans }
    }
}
