//! Keeps an idle computer from sleeping while a session runs. The screen may still go dark.

const WHO: &str = "Conclave";
/// Never the session's words: any program can read this.
const WHY: &str = "A debate is running";

/// Until the result is dropped on this thread, or the process ends. None if the system refuses.
#[cfg(any(windows, target_os = "macos"))]
pub fn stay_awake() -> Option<impl Sized> {
    keepawake::Builder::default().idle(true).app_name(WHO).reason(WHY).create().ok()
}

/// Until the result is dropped, or the process ends. None without systemd.
#[cfg(not(any(windows, target_os = "macos")))]
pub fn stay_awake() -> Option<impl Sized> {
    use std::process::{Child, Command, Stdio};

    struct Inhibitor(Child);

    impl Drop for Inhibitor {
        fn drop(&mut self) {
            // This closes its input, at which `cat` ends.
            let _ended = self.0.wait();
        }
    }

    // Desktops keep their own idle clock, and heed only the lock on sleep.
    let mut command = Command::new("systemd-inhibit");
    command.args(["--what=idle:sleep", "--who", WHO, "--why", WHY, "cat"]);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    command.spawn().ok().map(Inhibitor)
}
