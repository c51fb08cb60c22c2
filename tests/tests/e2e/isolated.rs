//! The promises that need a network or a disk of their own. Each test runs itself again in new
//! namespaces, where there is only loopback and it may mount what it likes.

use std::{os::unix::fs::PermissionsExt, path::PathBuf, process::Command, sync::LazyLock};

use conclave_tests::{window::Window, *};

const INSIDE: &str = "CONCLAVE_TEST_ISOLATED";
const TRACE: &str =
    "strace -f -qq --seccomp-bpf -e trace=connect,sendto,sendmmsg -e signal=none -A -o";

/// Outside, runs the calling test inside and returns false.
fn is_inside() -> bool {
    if std::env::var_os(INSIDE).is_some() {
        // The X server's sockets would otherwise take the place of those of other tests.
        let script =
            "ip link set lo up; mkdir -p /tmp/.X11-unix; mount -t tmpfs none /tmp/.X11-unix";
        shell(script, &[]);
        return true;
    }
    LazyLock::force(&MODELS);
    let test = std::thread::current().name().unwrap().to_owned();
    let mut inside = Command::new("unshare");
    inside.args(["--map-root-user", "--net", "--mount"]).arg(std::env::current_exe().unwrap());
    let output = inside.args(["--exact", &test, "--nocapture"]).env(INSIDE, "1").output().unwrap();
    let printed =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap()).concat();
    assert!(printed.contains("test result: ok. 1 passed"), "{printed}");
    false
}

fn shell(script: &str, arguments: &[PathBuf]) {
    let status = Command::new("sh").args(["-ec", script, "sh"]).args(arguments).status();
    assert!(status.unwrap().success());
}

/// A program that runs one of ours, and adds its connections and its children's to the file `trace`.
fn traced(home: &Home, name: &str) -> PathBuf {
    let (trace, real) = (home.path("trace"), binary(name));
    let inspector = format!("echo $WEBKIT_INSPECTOR_SERVER > {:?}", home.path("inspector"));
    home.write(name, format!("#!/bin/sh\n{inspector}\nexec {TRACE} {trace:?} {real:?} \"$@\"\n"));
    std::fs::set_permissions(home.path(name), PermissionsExt::from_mode(0o700)).unwrap();
    home.path(name)
}

/// But for those to the port through which WebDriver steers the webview.
fn connections(home: &Home) -> Vec<String> {
    let driver = home.read("inspector");
    let driver = driver.trim().rsplit_once(':').map(|(_, port)| format!("htons({port})"));
    let counts = |line: &&str| {
        line.contains("AF_INET") && !driver.as_ref().is_some_and(|port| line.contains(port))
    };
    home.read("trace").lines().filter(counts).map(str::to_owned).collect()
}

fn brief<'a>(command: &[&'a str]) -> Vec<&'a str> {
    [command, &["--model", MODEL, "--turn-tokens", "12", "--threads", "1"]].concat()
}

const ENCOUNTER: &[&str] =
    &["encounter", QUESTION, "--with", "epictetus,confucius", "--rounds", "1"];

#[test]
fn the_command_line_makes_no_connection_from_a_question_to_its_export() {
    if !is_inside() {
        return;
    }
    let home = Home::with_model();
    let program = traced(&home, "conclave");
    let run = |arguments: &[&str]| {
        let mut command = home.program(&program);
        command.args(arguments).env("HF_ENDPOINT", "http://127.0.0.1:9");
        command.output().unwrap().status.success()
    };
    assert!(run(&brief(ENCOUNTER)));
    let session = home.latest();
    assert_eq!(session["status"], "complete");
    for form in ["markdown", "html", "json", "folder"] {
        assert!(run(&["export", id(&session), "--as", form]));
    }
    assert!(run(&["models", "list"]) && run(&["search", "father"]));
    assert_eq!(connections(&home), [""; 0]);

    assert!(!run(&["models", "get", "smollm2-360m"]));
    let download = connections(&home);
    assert!(!download.is_empty(), "the trace shows a connection when there is one");
    assert!(download.iter().all(|line| line.contains("htons(9)")), "{download:?}");
}

#[tokio::test]
async fn the_window_makes_no_connection_from_its_launch_to_an_export() {
    if !is_inside() {
        return;
    }
    let home = Home::with_model();
    let window = Window::open_program(&home, &traced(&home, "conclave-desktop")).await;
    window.fill("question", "My zeppelin is old and I cannot afford it. Should I sell it?").await;
    window.find("seated").await;
    window.click("more-options").await;
    window.fill("rounds", "1").await;
    window.fill("run-turnTokens", "12").await;
    window.begin_unasked().await;
    window.find("status[data-status=complete]").await;
    window.export("markdown", &home.path("kept.md")).await;
    window.quit().await;
    assert!(home.read("kept.md").contains("zeppelin") && home.read("trace").contains("AF_UNIX"));
    assert_eq!(connections(&home), [""; 0]);
    let kept = files_holding(&home.path("desktop"), "zeppelin");
    assert_eq!(kept, [""; 0], "the webview keeps nothing");
}

#[test]
fn a_full_disk_or_a_read_only_folder_pauses_the_session_with_the_cause() {
    if !is_inside() {
        return;
    }
    let (home, model) = (Home::empty(), model_file());
    let folders = [home.data(), home.path("out")];
    let change = |script| shell(script, &folders);
    change(r#"mkdir "$1" "$2"; mount -t tmpfs -o size=900k none "$1"; mount -t tmpfs none "$2""#);
    let fails_with = |arguments: &[&str], cause: &str| {
        let output = home.output(arguments);
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && said.contains(cause), "{said}");
        String::from_utf8(output.stdout).unwrap()
    };
    let more = split("--turn-tokens 12 --threads 1 --out out");
    let on_file = ["--model", model.to_str().unwrap()];
    let printed = fails_with(&[ENCOUNTER, &on_file, &more].concat(), "disk is full");

    change(r#"mount -o remount,size=50m "$1"; mount -o remount,ro "$2""#);
    let paused = home.latest();
    assert_eq!(paused["status"], "paused");
    let shown = turns(&paused).iter().find(|turn| turn["hidden"] == false).unwrap();
    assert!(printed.contains(string(&shown["text"])));
    let resume = ["resume", id(&paused), "--threads", "1"];
    fails_with(&resume, "read-only");
    assert!(string(&home.latest()["paused_because"]).contains("read-only"));

    change(r#"mount -o remount,ro "$1"; mount -o remount,rw "$2""#);
    fails_with(&resume, "Read-only");

    change(r#"mount -o remount,rw "$1""#);
    let resumed = home.json(&resume);
    assert_eq!(resumed["status"], "complete");
    assert!(turns(&paused).iter().all(|turn| turns(&resumed).contains(turn)));
    change(r#"umount "$1" "$2""#);
}
