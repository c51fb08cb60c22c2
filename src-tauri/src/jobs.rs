//! Work that can be stopped. Downloads run side by side; whatever uses the models waits its turn.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use conclave_app::{Failure, Result, Stop};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Job {
    Download(String),
    Session(String),
    /// A draft of a persona, or a sample of a voice.
    Aside,
}

impl Job {
    fn uses_models(&self) -> bool {
        !matches!(self, Self::Download(_))
    }
}

#[derive(Default)]
pub struct Jobs {
    /// In the order of their beginning.
    all: Mutex<Vec<(Job, Stop)>>,
    changed: Condvar,
}

impl Jobs {
    fn all(&self) -> MutexGuard<'_, Vec<(Job, Stop)>> {
        self.all.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn begin(&self, job: &Job) -> Result<Stop> {
        let mut all = self.all();
        if all.iter().any(|(other, _)| other == job) {
            return Err(Failure::bad_input("that is already under way"));
        }
        if *job == Job::Aside && all.iter().any(|(other, _)| other.uses_models()) {
            return Err(Failure::bad_input(
                "a debate is using the model. Pause it, or let it finish",
            ));
        }
        Ok(all.push_mut((job.clone(), Stop::default())).1.clone())
    }

    /// Blocks until the job may run, or is stopped.
    pub fn wait(&self, job: &Job, stop: &Stop) -> Result<()> {
        let is_behind = |all: &mut Vec<(Job, Stop)>| {
            let mut ahead = all.iter().take_while(|(other, _)| other != job);
            !stop.is_requested() && job.uses_models() && ahead.any(|(other, _)| other.uses_models())
        };
        drop(self.changed.wait_while(self.all(), is_behind));
        if stop.is_requested() { Err(Failure::stopped()) } else { Ok(()) }
    }

    pub fn stop(&self, job: &Job) {
        self.all().iter().filter(|(other, _)| other == job).for_each(|(_, stop)| stop.request());
        self.changed.notify_all();
    }

    pub fn end(&self, job: &Job) {
        self.all().retain(|(other, _)| other != job);
        self.changed.notify_all();
    }

    pub fn under_way(&self) -> Vec<Job> {
        self.all().iter().map(|(job, _)| job.clone()).collect()
    }

    /// Passes `tell` the sessions that wait. No job begins or ends meanwhile, so the last told holds.
    pub fn queue(&self, tell: impl FnOnce(Vec<String>)) {
        let all = self.all();
        let waiting = all.iter().filter(|(job, _)| job.uses_models()).skip(1);
        let id = |(job, _): &(Job, Stop)| match job {
            Job::Session(id) => Some(id.clone()),
            _ => None,
        };
        tell(waiting.filter_map(id).collect());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sessions_take_turns_and_one_that_is_stopped_leaves_the_queue() {
        let jobs = Jobs::default();
        let [a, b, c] = ["a", "b", "c"].map(|id| Job::Session(id.into()));
        let download = Job::Download("m".into());
        let stops = [&a, &b, &c, &download].map(|job| jobs.begin(job).unwrap());
        assert!(jobs.begin(&a).is_err() && jobs.begin(&Job::Aside).is_err());
        jobs.queue(|waiting| assert_eq!(waiting, ["b", "c"]));
        assert!(jobs.wait(&a, &stops[0]).and(jobs.wait(&download, &stops[3])).is_ok());
        std::thread::scope(|scope| {
            let second = scope.spawn(|| jobs.wait(&b, &stops[1]));
            let third = scope.spawn(|| jobs.wait(&c, &stops[2]).map(|()| jobs.all().len()));
            jobs.stop(&b);
            assert!(second.join().unwrap().is_err());
            jobs.end(&b);
            jobs.end(&a);
            assert_eq!(third.join().unwrap().unwrap(), 2);
        });
    }
}
