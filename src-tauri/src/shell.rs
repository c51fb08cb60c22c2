//! What the commands share: the app, the one event channel, and the work that can be stopped.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use conclave_app::{App, Event, Failure, Result, Stop, Watch};
use tauri::ipc::Channel;

pub type Shared<'a> = tauri::State<'a, Arc<Shell>>;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Job {
    Download(String),
    Session(String),
    Draft,
}

pub struct Shell {
    pub app: App,
    channel: Mutex<Option<Channel<Event>>>,
    jobs: Mutex<HashMap<Job, Stop>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[tauri::command]
pub fn subscribe(shell: Shared, channel: Channel<Event>) {
    *locked(&shell.channel) = Some(channel);
}

/// Runs `body` off the window's thread.
pub async fn call<T: Send + 'static>(
    shell: &Arc<Shell>,
    body: impl FnOnce(&App) -> Result<T> + Send + 'static,
) -> Result<T> {
    follow(shell, None, |app, _| body(app)).await
}

/// Like `call`, and sends its events to the page. As a `job`, it can be stopped.
pub async fn follow<T: Send + 'static>(
    shell: &Arc<Shell>,
    job: Option<Job>,
    body: impl FnOnce(&App, Watch) -> Result<T> + Send + 'static,
) -> Result<T> {
    let stop = job.as_ref().map(|job| shell.begin(job)).transpose()?.unwrap_or_default();
    let worker = Arc::clone(shell);
    let outcome = tauri::async_runtime::spawn_blocking(move || {
        body(&worker.app, Watch { stop: &stop, events: &|event| worker.send(event) })
    })
    .await;
    if let Some(job) = job {
        locked(&shell.jobs).remove(&job);
    }
    outcome.map_err(|cause| {
        Failure::failed(format!(
            "Conclave hit a fault of its own ({cause}). Every finished turn is saved"
        ))
    })?
}

impl Shell {
    pub fn new(app: App) -> Self {
        Self { app, channel: Mutex::default(), jobs: Mutex::default() }
    }

    pub fn stop(&self, job: &Job) {
        locked(&self.jobs).get(job).inspect(|stop| stop.request());
    }

    fn begin(&self, job: &Job) -> Result<Stop> {
        let mut jobs = locked(&self.jobs);
        let uses_models = |job: &Job| !matches!(job, Job::Download(_));
        if jobs.keys().any(|running| running == job || (uses_models(running) && uses_models(job))) {
            return Err(Failure::bad_input("something else is running. Stop it, or let it finish"));
        }
        Ok(jobs.entry(job.clone()).or_default().clone())
    }

    pub fn send(&self, event: Event) {
        // A page that is gone reads what it missed from the store when it is back.
        let _page_may_be_gone = locked(&self.channel).as_ref().map(|channel| channel.send(event));
    }
}
