//! A running debate keeps the computer awake, and the window asks before it closes on one or on typed words.

use std::{fs, os::unix::fs::PermissionsExt, process::Stdio};

use conclave_tests::{
    server::{Answer, Mock},
    window::{Window, until},
    *,
};

/// Notes its arguments, and whether the command that it was given has ended.
const INHIBITOR: &str = "#!/bin/sh
echo \"$*\" >\"$0.asked\"
for command; do :; done
\"$command\"
echo ended >\"$0.ended\"";

fn stalling() -> Mock {
    let mock = Mock::new("me");
    mock.answer(|seen| if seen.is_turn() { Answer::Stalls } else { seen.obeyed() });
    mock
}

#[tokio::test]
async fn the_computer_stays_awake_until_the_debate_ends_or_is_killed() {
    let (home, mock) = (Home::empty(), stalling());
    home.write("bin/systemd-inhibit", INHIBITOR);
    fs::set_permissions(home.path("bin/systemd-inhibit"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let path = format!("{}:{}", home.path("bin").display(), std::env::var("PATH").unwrap());
    let (asked, ended) = ("bin/systemd-inhibit.asked", home.path("bin/systemd-inhibit.ended"));

    let mut motion = home.command(&mock.seating(&["motion", "Tea is private"]));
    let mut child = motion.env("PATH", &path).stdout(Stdio::null()).spawn().unwrap();
    until("a turn", async || (home.path(asked).exists() && !mock.turns().is_empty()).then_some(()))
        .await;
    assert!(!ended.exists());
    child.kill().and_then(|()| child.wait()).unwrap();
    until("its end", async || fs::remove_file(&ended).ok()).await;
    assert_contains(&home.read(asked), "--what=idle:sleep");
    assert!(!home.read(asked).contains("Tea"));

    mock.answer(|seen| seen.obeyed());
    let resumed = home.command(&["resume", id(&home.latest())]).env("PATH", &path).output();
    assert!(resumed.unwrap().status.success() && ended.exists());
}

#[tokio::test]
async fn the_window_asks_before_it_closes_on_a_running_debate() {
    let (home, mock) = (Home::empty(), stalling());
    let mut motion = home.command(&mock.seating(&["motion", "Tea is private"]));
    let mut child = motion.stdout(Stdio::null()).spawn().unwrap();
    until("a turn", async || mock.turns().pop()).await;
    child.kill().and_then(|()| child.wait()).unwrap();

    let window = Window::open(&home).await;
    window.click("session-link").await;
    window.click("resume").await;
    window.find("status[data-status=running]").await;
    window.press("ctrl+q").await;
    window.answer_question("^Quit Conclave", "Escape").await;
    assert_eq!(home.latest()["status"], "running");

    window.press("ctrl+q").await;
    window.answer_question("^Quit Conclave", "space").await;
    window.ended().await;
    until("the pause", async || (home.latest()["status"] == "paused").then_some(())).await;
}

#[tokio::test]
async fn the_window_asks_before_it_closes_on_typed_words_and_not_once_they_are_gone() {
    let home = Home::with_model();
    let window = Window::open(&home).await;
    window.fill("question", "M").await;
    window.painted().await;
    window.press("ctrl+q").await;
    window.answer_question("^Quit Conclave", "Escape").await;

    window.click("question").await;
    window.press("ctrl+a").await;
    window.press("BackSpace").await;
    window.holds("document.querySelector('[data-testid=question]').value === ''").await;
    window.painted().await;
    window.press("ctrl+q").await;
    window.ended().await;
}
