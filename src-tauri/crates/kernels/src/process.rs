//! How many cores the process uses, and which.

/// The physical cores that the process may use. A Mac's efficiency cores are left out: they are several
/// times slower, and the system runs its own work on them.
pub fn default_threads() -> usize {
    let most = if cfg!(target_os = "macos") { fast_cores() } else { usize::MAX };
    num_cpus::get_physical().min(num_cpus::get()).min(most).max(1)
}

/// All of them, where the system does not tell the kinds apart.
fn fast_cores() -> usize {
    candle_core::utils::get_num_threads()
}

/// Sizes candle's thread pools, and asks for the fast cores.
///
/// The pools can only be set through the environment, which is sound only while the process has one
/// thread. Call this first in `main`; later it does nothing.
pub fn prepare_process(threads: Option<usize>) {
    #[cfg(windows)]
    refuse_throttling();
    if !cfg!(windows) && num_threads::is_single_threaded() != Some(true) {
        return;
    }
    // Unlike ours, candle's pool gives each thread an equal share and waits for the slowest.
    let threads = threads.unwrap_or_else(|| default_threads().min(fast_cores())).to_string();
    for name in ["RAYON_NUM_THREADS", "CANDLE_NUM_THREADS"] {
        // SAFETY: no other thread exists that could read the environment, or this is Windows,
        // where the system locks it.
        unsafe { std::env::set_var(name, &threads) };
    }
}

/// Windows moves a program whose window is out of sight to the efficiency cores.
#[cfg(windows)]
fn refuse_throttling() {
    use windows_sys::Win32::System::Threading::*;
    let state = PROCESS_POWER_THROTTLING_STATE {
        Version: PROCESS_POWER_THROTTLING_CURRENT_VERSION,
        ControlMask: PROCESS_POWER_THROTTLING_EXECUTION_SPEED,
        StateMask: 0,
    };
    let (from, bytes) = ((&raw const state).cast(), size_of_val(&state) as u32);
    // SAFETY: the call reads `bytes` from `state`, which is the type that this class names.
    let _only_advice =
        unsafe { SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, from, bytes) };
}
