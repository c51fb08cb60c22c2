//! Fetching from a mock hub.

use std::{fs, process::Command, time::Duration};

use conclave_tests::{
    Home,
    hub::{Fault, Hub, TOKEN},
    tiny::{self, Checkpoint, GGUF},
};

use super::*;

const NAME: &str = "a/b/Q8/Tiny.gguf";

fn hub(fault: Fault) -> Hub {
    Hub::new([("Q8/Tiny.gguf".into(), GGUF.clone())].into(), fault)
}

/// With none of the real hub's settings.
pub fn online(home: &Home, hub: &Hub, args: &[&str]) -> Command {
    let mut command = home.program(binary("conclave"));
    for (name, _) in std::env::vars() {
        if name.to_lowercase().ends_with("_proxy") || name.starts_with("HF_") {
            command.env_remove(name);
        }
    }
    command.args(args).args(["--threads", "1"]).env("HF_ENDPOINT", &hub.url);
    command
}

fn get_named(home: &Home, hub: &Hub, name: &str) -> Command {
    online(home, hub, &["models", "get", name])
}

fn get(home: &Home, hub: &Hub) -> Command {
    get_named(home, hub, NAME)
}

/// The one file of a download under way.
fn part(home: &Home) -> Option<std::path::PathBuf> {
    let paths = fs::read_dir(home.data().join("models")).ok()?.flatten().map(|is| is.path());
    paths.map(|work| work.join("Tiny.gguf")).find(|part| part.exists())
}

/// Kills a download that has stalled at 60%, and gives how much it had.
fn interrupt(home: &Home, hub: &Hub) -> usize {
    let mut child = get(home, hub).stderr(Stdio::null()).spawn().unwrap();
    let at_60 = GGUF.len() * 6 / 10;
    let size = || Some(fs::metadata(part(home)?).ok()?.len());
    while size().is_none_or(|size| size < at_60 as u64) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    child.kill().and_then(|()| child.wait()).map(|_| at_60).unwrap()
}

#[test]
fn a_file_on_the_hub_is_fetched_where_it_is_named_and_can_be_removed() {
    let (home, hub) = (Home::empty(), hub(Fault::None));
    home.write("text", "aaa");
    let mut tokens = online(&home, &hub, &["inspect", "tokens", NAME, "text"]);
    assert_says(&mut tokens, 0, "1 MB to download. It fits in memory");
    assert_eq!(home.stdout(&["inspect", "tokens", NAME, "text"]).trim(), "[2,1]");
    let model = listed(&home, NAME);
    assert!(model["origin"] == "added" && model["installed"] == true && model["default"] == true);
    let asks_for_a_file =
        |path: &String| path.contains("/resolve/") || path.starts_with("/storage/");
    assert!(hub.paths().iter().all(asks_for_a_file), "{:?}", hub.paths());
    home.stdout(&["models", "remove", NAME]);
    assert!(listed(&home, NAME).is_null());
}

#[test]
fn split_files_and_sharded_checkpoints_compute_what_the_whole_does() {
    let mut files = tiny::split("Q8/Tiny");
    files.extend(Checkpoint { shards: 3, ..Checkpoint::default() }.files());
    let (home, hub) = (Home::empty(), Hub::new(files, Fault::Cut));
    home.write("whole.gguf", &*GGUF);
    for (given, name) in
        [("a/b/Q8/Tiny-00002-of-00002.gguf", "Tiny-00001-of-00002.gguf"), ("a/b", "a/b")]
    {
        assert_says(&mut get_named(&home, &hub, given), 0, &format!("{name} is installed"));
        assert_eq!(logits(&home, given), logits(&home, "whole.gguf"));
    }
}

#[test]
fn a_checkpoint_is_refused_before_its_weights_are_fetched() {
    let mut checkpoint = Checkpoint::default();
    checkpoint.json["config.json"]["model_type"] = "qwen3".into();
    let (home, hub) = (Home::empty(), Hub::new(checkpoint.files(), Fault::None));
    assert_says(&mut get_named(&home, &hub, "a/b"), 2, "the architecture \"qwen3\"");
    assert_says(&mut get_named(&home, &hub, "a/gguf"), 2, "a/gguf/FILE.gguf");
    assert_says(&mut get_named(&home, &hub, "a/b/../../c.gguf"), 2, "does not exist");
    assert!(hub.transfers().is_empty() && !home.data().exists());
}

#[test]
fn a_download_that_is_cut_or_stalls_without_closing_resumes() {
    for (fault, patience) in [(Fault::Cut, "60"), (Fault::Stall, "3")] {
        let (home, hub) = (Home::empty(), hub(fault));
        assert_says(get(&home, &hub).env("HF_HUB_DOWNLOAD_TIMEOUT", patience), 0, "is installed");
        assert_eq!(hub.transfers().last(), Some(&(GGUF.len() * 6 / 10)));
    }
}

#[test]
fn a_download_resumes_after_a_restart_or_can_be_discarded() {
    let (home, hub) = (Home::empty(), hub(Fault::Stall));
    let at_60 = interrupt(&home, &hub);
    let model = listed(&home, NAME);
    assert!(model["partial_bytes"] == at_60 && model["download_bytes"] == GGUF.len(), "{model}");
    assert_eq!(model["installed"], false);
    home.stdout(&["models", "remove", NAME]);
    assert_eq!(part(&home), None);
    interrupt(&home, &hub);
    assert_says(&mut get(&home, &hub), 0, "is installed");
    assert_eq!(hub.transfers(), [0, 0, at_60]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_disk_that_fills_up_is_named() {
    let home = Home::empty();
    interrupt(&home, &hub(Fault::Stall));
    let part = part(&home).unwrap();
    fs::remove_file(&part).and_then(|()| std::os::unix::fs::symlink("/dev/full", &part)).unwrap();
    assert_says(&mut get(&home, &hub(Fault::None)), 1, "the disk is full");
    assert_ne!(listed(&home, NAME)["installed"], true);
}

#[test]
fn two_processes_make_one_download() {
    let (home, hub) = (Home::empty(), hub(Fault::None));
    let both = [(); 2].map(|()| get(&home, &hub).stderr(Stdio::null()).spawn().unwrap());
    assert_eq!(both.map(|mut child| child.wait().unwrap().success()), [true; 2]);
    assert_eq!(hub.transfers(), [0]);
}

#[test]
fn each_fault_gets_its_own_advice_and_installed_models_keep_working() {
    let home = Home::empty();
    Checkpoint::default().write(&home, "mine");
    home.stdout(&["models", "add", "mine", "--threads", "1"]);
    for (fault, status, expected) in [
        (Fault::Status(401), 1, "set HF_TOKEN"),
        (Fault::Status(403), 1, "the model's terms"),
        (Fault::Status(404), 2, "does not have it"),
        (Fault::Status(429), 1, "Wait a few minutes"),
        (Fault::Silence, 1, "cannot be reached"),
        (Fault::FlippedByte, 1, "SHA-256 is wrong"),
        (Fault::NoHash, 1, "gives no SHA-256"),
        (Fault::Huge, 1, "MB free in"),
    ] {
        let hub = hub(fault);
        assert_says(&mut get(&home, &hub), status, expected);
        assert_eq!(hub.transfers().is_empty(), fault != Fault::FlippedByte);
        assert!(listed(&home, NAME).is_null(), "{expected}");
        let asked = hub.paths().len();
        let mut tokens = online(&home, &hub, &["inspect", "tokens", "mine", "mine/config.json"]);
        assert_says(&mut tokens, 0, "");
        assert_eq!(hub.paths().len(), asked);
    }
    let page = Hub::new([("Q8/Tiny.gguf".into(), b"<html>".into())].into(), Fault::None);
    assert_says(&mut get(&home, &page), 2, "is not a GGUF file");
    assert!(listed(&home, NAME).is_null());
}

#[test]
fn a_truncated_or_altered_model_is_not_usable_until_it_is_fetched_again() {
    let (home, hub) = (Home::empty(), hub(Fault::None));
    let mut flipped = GGUF.clone();
    flipped[100_000] ^= 1;
    for (bytes, cause) in [(&GGUF[..100_000], "is truncated"), (&flipped[..], "SHA-256 is wrong")] {
        assert_says(&mut get(&home, &hub), 0, "is installed");
        let mut paths =
            fs::read_dir(home.data().join("models")).unwrap().map(|is| is.unwrap().path());
        let path = paths.find(|path| path.extension().is_some_and(|is| is == "gguf")).unwrap();
        assert!(fs::read(&path).unwrap() == *GGUF);
        fs::write(path, bytes).unwrap();
        assert_unusable(&home, NAME, cause);
    }
    assert_says(&mut get(&home, &hub), 0, "is installed");
    assert_eq!((&listed(&home, NAME)["installed"], hub.transfers()), (&true.into(), vec![0; 3]));
}

#[test]
fn the_token_comes_from_its_variable_or_its_file() {
    let (home, hub) = (Home::empty(), hub(Fault::Gated));
    home.write("hf/token", format!("{TOKEN}\n"));
    assert_says(&mut get(&home, &hub), 1, "(401)");
    assert_says(get(&home, &hub).env("HF_TOKEN", "a\nb"), 1, "holds more than a token");
    for (variable, value) in [("HF_TOKEN", TOKEN.into()), ("HF_HOME", home.path("hf"))] {
        assert_says(get(&home, &hub).env(variable, value), 0, "is installed");
        home.stdout(&["models", "remove", NAME]);
    }
}

#[test]
fn a_file_in_xet_storage_comes_by_plain_http_and_the_token_stays_with_the_hub() {
    let (home, storage) = (Home::empty(), hub(Fault::Cut));
    let front = hub(Fault::StoredAt(storage.url.rsplit(':').next().unwrap().parse().unwrap()));
    assert_says(get(&home, &front).env("HF_TOKEN", TOKEN), 0, "is installed");
    assert!(front.paths().iter().all(|path| path.contains("/resolve/")), "{:?}", front.paths());
    assert_eq!(storage.transfers(), [0, GGUF.len() * 6 / 10]);
    assert!(front.had_token() && !storage.had_token());
}

#[test]
fn a_mirror_that_ignores_ranges_works_and_one_that_is_no_address_is_named() {
    let (home, hub) = (Home::empty(), hub(Fault::NoRanges));
    assert_says(get(&home, &hub).env("HF_ENDPOINT", "mirror"), 1, "HF_ENDPOINT \"mirror\" is not");
    assert_says(&mut get(&home, &hub), 0, "is installed");
    assert_eq!(hub.transfers(), [0, 0]);
}

#[test]
fn offline_nothing_is_asked_and_the_cache_is_used_in_place() {
    let (home, hub) = (Home::empty(), hub(Fault::None));
    assert_says(get(&home, &hub).env("HF_HUB_OFFLINE", "1"), 1, "HF_HUB_OFFLINE is set");
    home.write("hf/hub/models--a--b/snapshots/1f/Q8/Tiny.gguf", &*GGUF);
    let mut cached = get(&home, &hub);
    cached.env("HF_HUB_OFFLINE", "1").env("HF_HOME", home.path("hf"));
    assert_says(&mut cached, 0, "is installed");
    assert!(hub.paths().is_empty() && listed(&home, NAME).is_null());
}

#[test]
fn a_proxy_is_used() {
    let (home, proxy, barred) = (Home::empty(), hub(Fault::None), hub(Fault::Silence));
    assert_says(get(&home, &barred).env("HTTP_PROXY", &proxy.url), 0, "is installed");
    assert!(barred.paths().is_empty() && proxy.transfers() == [0]);
}
