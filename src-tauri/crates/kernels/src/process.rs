//! Settings that libraries read from the environment.

/// Physical cores, or fewer where the process is confined to fewer.
pub fn default_threads() -> usize {
    num_cpus::get_physical().min(num_cpus::get()).max(1)
}

/// Sizes candle's thread pools.
///
/// They can only be set through the environment, which is sound only while the process has one
/// thread. Call this first in `main`; later it does nothing.
pub fn prepare_process(threads: Option<usize>) {
    if !cfg!(windows) && num_threads::is_single_threaded() != Some(true) {
        return;
    }
    let threads = threads.unwrap_or_else(default_threads).to_string();
    for name in ["RAYON_NUM_THREADS", "CANDLE_NUM_THREADS"] {
        // SAFETY: no other thread exists that could read the environment, or this is Windows,
        // where the system locks it.
        unsafe { std::env::set_var(name, &threads) };
    }
}
