//! What the commands share: the app, the one event channel, and the work that can be stopped.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, atomic::AtomicBool};

use conclave_app::{App, Event, Failure, Result, Watch};
use tauri::ipc::Channel;

use crate::jobs::{Job, Jobs};

pub type Shared<'a> = tauri::State<'a, Arc<Shell>>;

pub struct Shell {
    pub app: App,
    /// Whether the page holds typed words. They are private, so no copy of them is stored.
    pub has_unsent: AtomicBool,
    channel: Mutex<Option<Channel<Event>>>,
    jobs: Jobs,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `body` off the window's thread, and sends its events to the page. As a `job`, it can be stopped.
pub async fn follow<T: Send + 'static>(
    shell: &Arc<Shell>,
    job: Option<Job>,
    body: impl FnOnce(&App, Watch) -> Result<T> + Send + 'static,
) -> Result<T> {
    let stop = job.as_ref().map(|job| shell.jobs.begin(job)).transpose()?.unwrap_or_default();
    let (worker, own) = (Arc::clone(shell), job.clone());
    let outcome = tauri::async_runtime::spawn_blocking(move || {
        if let Some(job) = &own {
            worker.tell_queue();
            worker.jobs.wait(job, &stop)?;
        }
        body(&worker.app, Watch { stop: &stop, events: &|event| worker.send(event) })
    })
    .await;
    if let Some(job) = job {
        shell.jobs.end(&job);
        shell.tell_queue();
    }
    outcome.map_err(|cause| {
        Failure::failed(format!(
            "Conclave hit a fault of its own ({cause}). Every finished turn is saved"
        ))
    })?
}

impl Shell {
    pub fn new(app: App) -> Self {
        Self {
            app,
            has_unsent: AtomicBool::default(),
            channel: Mutex::default(),
            jobs: Jobs::default(),
        }
    }

    pub fn subscribe(&self, channel: Channel<Event>) {
        *locked(&self.channel) = Some(channel);
    }

    pub fn stop(&self, job: &Job) {
        self.jobs.stop(job);
    }

    pub fn under_way(&self) -> Vec<Job> {
        self.jobs.under_way()
    }

    fn tell_queue(&self) {
        self.jobs.queue(|sessions| self.send(Event::Queue { sessions }));
    }

    pub fn send(&self, event: Event) {
        // A page that is gone reads what it missed from the store when it is back.
        let _page_may_be_gone = locked(&self.channel).as_ref().map(|channel| channel.send(event));
    }
}
