//! A pool for loops that last microseconds: its workers spin between the ops of a token and sleep
//! once the ops stop coming.

use std::{
    any::Any,
    io,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    ptr,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{
            AtomicBool, AtomicPtr, AtomicUsize,
            Ordering::{Relaxed, SeqCst},
        },
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

/// Longer than the gap between two tokens, in which one thread samples.
const STAY_AWAKE: Duration = Duration::from_millis(2);
const SPINS_BEFORE_YIELD: u32 = 256;

#[derive(Default)]
#[repr(align(128))]
struct OwnLine(AtomicUsize);

struct Job<'a> {
    tasks: usize,
    body: &'a (dyn Fn(usize) + Sync),
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

struct Shared {
    /// The job in progress, or null. It lives on the stack of `Pool::run`.
    job: AtomicPtr<()>,
    epoch: OwnLine,
    /// Workers that may be looking at `job`.
    inside: OwnLine,
    /// The next task in each thread's share.
    cursors: Vec<OwnLine>,
    closed: AtomicBool,
}

pub struct Pool {
    shared: Arc<Shared>,
    workers: Vec<JoinHandle<()>>,
    one_job: Mutex<()>,
}

impl Pool {
    pub fn new(threads: usize) -> io::Result<Self> {
        let shared = Arc::new(Shared {
            job: AtomicPtr::default(),
            epoch: OwnLine::default(),
            inside: OwnLine::default(),
            cursors: (0..threads.max(1)).map(|_| OwnLine::default()).collect(),
            closed: AtomicBool::new(false),
        });
        let mut pool = Self { shared, workers: Vec::new(), one_job: Mutex::new(()) };
        for id in 1..threads {
            let shared = pool.shared.clone();
            let worker = thread::Builder::new().name(format!("kernel-{id}"));
            pool.workers.push(worker.spawn(move || shared.serve(id))?);
        }
        Ok(pool)
    }

    pub fn threads(&self) -> usize {
        self.shared.cursors.len()
    }

    /// Calls `body` once for each of `0..tasks`. A panic in a task reaches the caller and leaves the
    /// pool usable. `body` must not use the pool.
    pub fn run(&self, tasks: usize, body: &(dyn Fn(usize) + Sync)) {
        if tasks <= 1 || self.workers.is_empty() {
            return (0..tasks).for_each(body);
        }
        let _one_job = self.one_job.lock().unwrap_or_else(PoisonError::into_inner);
        let shared = &*self.shared;
        for (id, cursor) in shared.cursors.iter().enumerate() {
            cursor.0.store(tasks * id / self.threads(), Relaxed);
        }
        let job = Job { tasks, body, panic: Mutex::new(None) };
        shared.job.store(ptr::from_ref(&job).cast_mut().cast(), SeqCst);
        self.wake();
        shared.work(&job, 0);
        shared.job.store(ptr::null_mut(), SeqCst);
        while !spin(|| shared.inside.0.load(SeqCst) == 0) {}
        if let Some(panic) = job.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(panic);
        }
    }

    fn wake(&self) {
        self.shared.epoch.0.fetch_add(1, SeqCst);
        for worker in &self.workers {
            worker.thread().unpark();
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shared.closed.store(true, SeqCst);
        self.wake();
        for worker in self.workers.drain(..) {
            let _tasks_catch_their_panics = worker.join();
        }
    }
}

/// Waits briefly for `done`, then offers the core to whoever else needs it.
fn spin(done: impl Fn() -> bool) -> bool {
    for _ in 0..SPINS_BEFORE_YIELD {
        if done() {
            return true;
        }
        std::hint::spin_loop();
    }
    thread::yield_now();
    false
}

impl Shared {
    fn serve(&self, id: usize) {
        let mut seen = 0;
        loop {
            let idle_since = Instant::now();
            while !spin(|| self.epoch.0.load(SeqCst) != seen) {
                if idle_since.elapsed() > STAY_AWAKE {
                    thread::park();
                }
            }
            seen = self.epoch.0.load(SeqCst);
            if self.closed.load(SeqCst) {
                return;
            }
            self.inside.0.fetch_add(1, SeqCst);
            // SAFETY: `run` clears the pointer and then waits for `inside` to reach zero before its
            // job goes away, and this worker was counted before it read the pointer.
            if let Some(job) = unsafe { self.job.load(SeqCst).cast::<Job>().as_ref() } {
                self.work(job, id);
            }
            self.inside.0.fetch_sub(1, SeqCst);
        }
    }

    /// A thread takes its own contiguous share first, so that it reads memory as one stream, and
    /// then helps with the others'.
    fn work(&self, job: &Job, id: usize) {
        let threads = self.cursors.len();
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            for owner in (id..threads).chain(0..id) {
                let end = job.tasks * (owner + 1) / threads;
                loop {
                    let task = self.cursors[owner].0.fetch_add(1, Relaxed);
                    if task >= end {
                        break;
                    }
                    (job.body)(task);
                }
            }
        }));
        if let Err(panic) = outcome {
            *job.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_runs_each_task_once(pool: &Pool, tasks: usize) {
        let counts: Vec<_> = (0..tasks).map(|_| AtomicUsize::new(0)).collect();
        pool.run(tasks, &|task| _ = counts[task].fetch_add(1, Relaxed));
        assert!(counts.iter().all(|count| count.load(Relaxed) == 1));
    }

    #[test]
    fn every_task_runs_once() {
        for threads in [1, 2, 5] {
            let pool = Pool::new(threads).unwrap();
            (0..300).for_each(|tasks| assert_runs_each_task_once(&pool, tasks));
        }
    }

    #[test]
    fn a_slow_core_holds_up_only_the_task_that_it_has() {
        let (pool, caller, begun) =
            (Pool::new(3).unwrap(), thread::current().id(), AtomicUsize::new(0));
        let left_to_slow_cores = AtomicUsize::new(0);
        pool.run(90, &|_| {
            begun.fetch_add(1, SeqCst);
            if thread::current().id() != caller {
                left_to_slow_cores.fetch_add(1, SeqCst);
                while !spin(|| begun.load(SeqCst) == 90) {}
            }
        });
        assert!(left_to_slow_cores.into_inner() <= 2);
    }

    #[test]
    fn the_pool_outlives_a_panic() {
        let pool = Pool::new(3).unwrap();
        let failed = catch_unwind(AssertUnwindSafe(|| pool.run(40, &|task| assert_ne!(task, 33))));
        assert!(failed.is_err());
        assert_runs_each_task_once(&pool, 40);
    }

    #[test]
    fn sleeping_workers_wake_for_a_job() {
        let pool = Pool::new(3).unwrap();
        thread::sleep(STAY_AWAKE * 10);
        let all_three = std::sync::Barrier::new(3);
        let leaders = AtomicUsize::new(0);
        pool.run(3, &|_| _ = leaders.fetch_add(all_three.wait().is_leader().into(), Relaxed));
        assert_eq!(leaders.into_inner(), 1);
    }
}
