//! What the real window removes, deletes and restores, and what it says first.

use conclave_tests::{window::Window, *};
use serde_json::{Value, json};

const LINKS: &str = "document.querySelectorAll('[data-testid=session-link]')";

/// The open dialog's words, once it has been audited and pictured.
async fn dialog(window: &Window, confirm: &str, screenshot: &str) -> String {
    window.audit(confirm, screenshot).await;
    let words = "document.querySelector('dialog[open]').textContent.replace(/\\s+/g, ' ')";
    window.value(words).await.as_str().unwrap().to_owned()
}

async fn lists(window: &Window, sessions: usize) {
    window.holds(&format!("{LINKS}.length === {sessions}")).await;
}

/// The window reads its data again when it gets the focus.
async fn refresh(window: &Window) {
    window.value("dispatchEvent(new Event('focus'))").await;
}

async fn open(window: &Window, title: &str) {
    let link = format!("[...{LINKS}].find((link) => link.textContent.includes('{title}'))");
    window.holds(&link).await;
    window.value(&format!("{link}.click()")).await;
    window.find("transcript").await;
}

fn stored(home: &Home) -> Vec<Value> {
    array(&home.json(&["list"])).to_vec()
}

fn motion(sessions: &[Value]) -> &Value {
    sessions.iter().find(|session| session["kind"] == "motion").unwrap()
}

#[tokio::test]
async fn removing_a_persona_says_that_its_notes_and_its_shelf_go_too() {
    let home = Home::with_model();
    let window = Window::open(&home).await;
    for control in ["nav-personas", "persona-link-kant", "persona-copy", "persona-remove"] {
        window.click(control).await;
    }
    let words = dialog(&window, "confirm-remove", "remove-persona").await;
    for said in ["Its file is deleted", "its notes on you", "its shelf", "cannot be undone"] {
        assert!(words.contains(said), "{words}");
    }
    window.click("confirm-remove").await;
    window.find("persona-link-kant").await;
    let left = window.invoke("personas", json!({})).await;
    assert!(array(&left).iter().all(|persona| persona["built_in"] == true), "{left}");
    window.quit().await;
}

#[tokio::test]
async fn deleting_a_session_names_its_branches_and_can_take_them_along() {
    let home = Home::with_released_sessions();
    let before = stored(&home);
    let window = Window::open(&home).await;
    lists(&window, before.len()).await;
    let (original, mut id) = (motion(&before), motion(&before)["id"].clone());
    for title in ["Second thoughts", "Third thoughts"] {
        id = window.invoke("rerun_session", json!({ "id": id })).await["id"].clone();
        window.invoke("rename_session", json!({ "id": id, "title": title })).await;
    }
    refresh(&window).await;
    lists(&window, before.len() + 2).await;

    open(&window, string(&original["title"])).await;
    window.click("turn-menu").await;
    window.find("turn-rerun").await;
    assert!(window.all("turn-redo").await.is_empty(), "an earlier version began it");
    window.click("session-menu").await;
    window.click("delete").await;
    let words = dialog(&window, "confirm-delete", "delete-with-branches").await;
    for said in ["Second thoughts", "Third thoughts", "hold its question"] {
        assert!(words.contains(said), "{words}");
    }
    assert_eq!(window.all("branch time").await.len(), 2);
    assert!(window.all("delete-branches:checked").await.is_empty());
    window.click("delete-branches").await;
    window.click("confirm-delete").await;
    window.find("kind-motion").await;
    lists(&window, before.len() - 1).await;
    let after = stored(&home);
    assert_eq!(after.len(), before.len() - 1);
    assert!(after.iter().all(|session| session["kind"] != "motion"));
    window.quit().await;
}

#[tokio::test]
async fn an_unfinished_session_of_an_earlier_version_says_so_and_is_run_again() {
    let home = Home::with_released_sessions();
    home.unfinish_released_sessions();
    let (before, window) = (stored(&home), Window::open(&home).await);
    lists(&window, before.len()).await;
    open(&window, string(&motion(&before)["title"])).await;
    window.shows("earlier version").await;
    window.screenshot("earlier-version").await;
    window.click("rerun").await;
    window.find("status[data-status=complete]").await;
    window.screenshot("run-again").await;
    assert_eq!(stored(&home)[0]["branched_from"]["session"], motion(&before)["id"]);
    window.quit().await;
}

#[tokio::test]
async fn a_backup_from_settings_is_restored_there_and_what_it_replaces_is_kept() {
    let home = Home::with_released_sessions();
    let (before, backups) = (stored(&home), home.path("backups"));
    std::fs::create_dir(&backups).unwrap();
    let window = Window::open(&home).await;
    window.click("nav-settings").await;
    window.click("back-up").await;
    window.answer_dialog("Choose a folder", &backups).await;
    window.shows("Backed up to").await;
    let backup = first_in(&backups);
    let name = backup.file_name().unwrap().to_str().unwrap();
    assert!(window.text("backup-status").await.contains(name));

    // Since the backup: a session is gone, another has a new title, and the theme is dark.
    let (renamed, title) = (&motion(&before)["id"], string(&motion(&before)["title"]));
    let gone = &before.iter().find(|session| &session["id"] != renamed).unwrap()["id"];
    window.invoke("delete_session", json!({ "id": gone, "branches": false })).await;
    window.invoke("rename_session", json!({ "id": renamed, "title": "Later words" })).await;
    refresh(&window).await;
    lists(&window, before.len() - 1).await;
    open(&window, "Later words").await;
    window.click("nav-settings").await;
    window.click("theme-dark").await;
    window.find("theme-dark[aria-pressed=true]").await;

    window.click("restore").await;
    window.answer_dialog("Choose a folder", &backup).await;
    let words = dialog(&window, "confirm-restore", "restore").await;
    for said in [name, "casts and settings are replaced", "Models and servers stay", "is kept"] {
        assert!(words.contains(said), "{words}");
    }
    window.click("confirm-restore").await;
    window.shows("The backup is restored").await;
    window.find("theme-system[aria-pressed=true]").await;
    lists(&window, before.len()).await;
    window.screenshot("restored").await;
    let page = window.value("document.body.textContent").await;
    let (page, replaced) = (string(&page), home.data().join("replaced"));
    assert!(page.contains(replaced.to_str().unwrap()) && !page.contains("Later words"), "{page}");
    assert!(replaced.join("conclave.sqlite").exists());
    open(&window, title).await;
    assert_eq!(window.text("session-title").await, title);
    window.quit().await;
}
