//! WebKitGTK shows a blank window where it cannot share buffers with the graphics driver, as on
//! NVIDIA's and under some Wayland compositors. It reads its remedies from the environment.

use std::{env, os::unix::process::CommandExt, path::Path, process::Command};

/// The variables to set to 1. One that the user has set, to anything, is left alone.
fn remedies(nvidia: bool, wayland: bool, is_set: impl Fn(&str) -> bool) -> Vec<&'static str> {
    let all = [
        ("WEBKIT_DISABLE_DMABUF_RENDERER", nvidia || wayland),
        ("__NV_DISABLE_EXPLICIT_SYNC", nvidia && wayland),
    ];
    all.into_iter()
        .filter(|&(name, needed)| needed && !is_set(name))
        .map(|(name, _)| name)
        .collect()
}

/// Starts this program afresh with the remedies that it lacks, if there are any.
pub fn avoid_a_blank_window() {
    let is_set = |name: &str| env::var_os(name).is_some();
    let names =
        remedies(Path::new("/sys/module/nvidia").exists(), is_set("WAYLAND_DISPLAY"), is_set);
    if let (false, Ok(program)) = (names.is_empty(), env::current_exe()) {
        let values = names.into_iter().map(|name| (name, "1"));
        let _goes_on_without_them =
            Command::new(program).args(env::args_os().skip(1)).envs(values).exec();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remedy_is_applied_where_it_is_needed_and_the_users_own_setting_wins() {
        let [buffers, sync] = ["WEBKIT_DISABLE_DMABUF_RENDERER", "__NV_DISABLE_EXPLICIT_SYNC"];
        assert!(remedies(false, false, |_| false).is_empty());
        assert_eq!(remedies(true, false, |_| false), [buffers]);
        assert_eq!(remedies(false, true, |_| false), [buffers]);
        assert_eq!(remedies(true, true, |_| false), [buffers, sync]);
        assert_eq!(remedies(true, true, |name| name == buffers), [sync]);
    }
}
