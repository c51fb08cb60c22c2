//! Bounds the time and memory of code that cannot be trusted to bound itself.
//!
//! A thread cannot be killed, and an allocator may not unwind. So the work gets a thread of its own,
//! which the allocator puts to sleep for good once it is over its ration. What it holds is lost.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    io, ptr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

/// Time is counted in waits of this length, so that a suspended process loses none of it.
const TICK: Duration = Duration::from_millis(20);
/// What an allocation takes besides its bytes.
const OVERHEAD: usize = 32;

#[derive(Debug, Clone, Copy)]
pub struct Ration {
    /// Of all allocations together, freed or not.
    pub bytes: usize,
    /// Work that allocates while it is over half of this is halted.
    pub stack_bytes: usize,
    pub time: Duration,
}

#[derive(Clone, Copy)]
struct Account {
    bytes: usize,
    lowest_address: usize,
    halted: *const AtomicBool,
}

thread_local! {
    static ACCOUNT: Cell<Option<Account>> = const { Cell::new(None) };
}

/// Closes the thread's account before the flag that it points to is dropped.
struct Open(Arc<AtomicBool>);

impl Drop for Open {
    fn drop(&mut self) {
        ACCOUNT.set(None);
    }
}

impl Ration {
    /// None if `work` went over the ration. It must take no lock that other threads need.
    pub fn run<T: Send + 'static>(
        self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> io::Result<Option<T>> {
        let (halted, (sender, receiver)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
        let flag = halted.clone();
        let worker = thread::Builder::new().stack_size(self.stack_bytes).spawn(move || {
            let open = Open(flag);
            ACCOUNT.set(Some(Account {
                bytes: self.bytes,
                lowest_address: stack_address().saturating_sub(self.stack_bytes / 2),
                halted: Arc::as_ptr(&open.0),
            }));
            let result = work();
            drop(open);
            let _nobody_waits_if_it_is_late = sender.send(result);
        })?;
        for _ in 0..self.time.as_millis() / TICK.as_millis() {
            match receiver.recv_timeout(TICK) {
                // Joined, so that its stack is free before the next one is made.
                Ok(result) => return Ok(worker.join().ok().map(|()| result)),
                Err(RecvTimeoutError::Disconnected) => return Err(io::Error::other("it crashed")),
                Err(RecvTimeoutError::Timeout) if halted.load(Relaxed) => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        halted.store(true, Relaxed);
        Ok(None)
    }
}

/// How much `work` allocates on this thread, counted as a ration is.
pub fn bytes_allocated(work: impl FnOnce()) -> usize {
    let open = Open(Arc::default());
    let halted = Arc::as_ptr(&open.0);
    ACCOUNT.set(Some(Account { bytes: usize::MAX, lowest_address: 0, halted }));
    work();
    ACCOUNT.get().map_or(0, |account| usize::MAX - account.bytes)
}

#[inline(always)]
fn stack_address() -> usize {
    let marker = 0u8;
    ptr::from_ref(std::hint::black_box(&marker)).addr()
}

#[inline(always)]
fn charge(bytes: usize) {
    if let Some(account) = ACCOUNT.get() {
        charge_to(account, bytes);
    }
}

#[cold]
fn charge_to(account: Account, bytes: usize) {
    // SAFETY: an account is open only while its thread holds the flag.
    let halted = unsafe { &*account.halted };
    match account.bytes.checked_sub(bytes.saturating_add(OVERHEAD)) {
        Some(bytes) if stack_address() > account.lowest_address && !halted.load(Relaxed) => {
            ACCOUNT.set(Some(Account { bytes, ..account }));
        }
        _ => loop {
            halted.store(true, Relaxed);
            thread::sleep(Duration::from_secs(1 << 20));
        },
    }
}

struct Rationed;

#[global_allocator]
static ALLOCATOR: Rationed = Rationed;

// SAFETY: every call goes to the system's allocator unchanged, and `charge` neither allocates nor unwinds.
unsafe impl GlobalAlloc for Rationed {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        charge(layout.size());
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        charge(layout.size());
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        charge(size.saturating_sub(layout.size()));
        // SAFETY: the caller's promises are the same.
        unsafe { System.realloc(start, layout, size) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(start, layout) }
    }
}
