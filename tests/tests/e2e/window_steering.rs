//! Stepping into a debate in the real window: while it runs, and after its close.

use conclave_tests::{
    window::{Window, until},
    *,
};
use serde_json::{Value, json};

const MOTION: &str = "Cities should ban cars from their centres";

async fn open(window: &Window, title: &str) {
    let links = "[...document.querySelectorAll('[data-testid=session-link]')]";
    let link = format!("{links}.find((a) => a.textContent.includes('{title}'))");
    // The list hears of a new title a moment after the session does.
    window.holds(&format!("((link) => link && (link.click(), true))({link})")).await;
    until(title, async || window.text("session-title").await.contains(title).then_some(())).await;
}

fn first_shown(session: &Value) -> &Value {
    turns(session).iter().find(|turn| turn["hidden"] == false).unwrap()
}

#[tokio::test]
async fn debates_queue_are_steered_and_can_be_asked_and_branched_afterwards() {
    let home = Home::with_model();
    let window = Window::open(&home).await;
    let seats = |ids: [&str; 2]| ids.map(|id| json!({ "persona": id }));
    // The motion is long enough to go on until it is stopped.
    for request in [
        json!({ "kind": "motion", "question": MOTION, "seats": seats(["advocate"; 2]), "rounds": 12 }),
        json!({
            "question": QUESTION, "seats": seats(["epictetus", "confucius"]), "format": "symposium",
            "rounds": 1, "turn_tokens": 24, "remember": false,
        }),
    ] {
        window.invoke("create_session", json!({ "request": request })).await;
    }
    window.page.refresh().await.unwrap();

    open(&window, MOTION).await;
    window.click("resume").await;
    window.find("turn").await;
    open(&window, "My father").await;
    window.click("resume").await;
    window.find("status[data-status=queued]").await;
    window.click("interject").await;
    window.fill("composer", "My sister lives next door to him.").await;
    window.click("say").await;
    window.find("pending[data-type=say]").await;
    window.click("extend").await;
    window.find("pending[data-type=extend]").await;

    open(&window, MOTION).await;
    assert!(window.text("stage[data-state=running]").await.contains("Round"));
    window.find("stage[data-state=pending]").await;
    window.find("time-left").await;
    window.click("stop").await;
    window.click("stop-and-close").await;
    window.find("pending[data-type=close]").await;
    window.find("status[data-status=complete]").await;
    assert!(window.text("closed-because").await.contains("you closed it"));

    assert!(window.text("session-notice").await.contains("Finished: My father"));
    window.click("open-noticed").await;
    assert!(window.text("remark[data-seat=user]").await.contains("My sister"));
    // A tiny model may find no options.
    let first = window.text("transcript h2").await;
    assert!(first == "Options" || first.starts_with("Insights"), "the result comes first");
    let original = home.latest();
    let spoken = first_shown(&original);
    assert!(string(&spoken["prompt"]).contains("My sister lives next door"));
    assert!(turns(&original).iter().any(|turn| turn["section"] == "Round 2"));
    window.axe().await;

    window.click("picture-answers [data-mark]").await;
    assert_eq!(spoken["text"], window.text("turn[data-marked=true] [data-testid=turn-text]").await);
    let menu = "turn[data-marked=true] [data-testid=turn-menu]";
    window.click(menu).await;
    window.axe().await;
    window.click("turn-prompt").await;
    assert_eq!(spoken["prompt"], window.text("prompt span").await);
    window.axe().await;
    window.click("close-prompt").await;

    window.find("follow-up-seat").await.select_by_value("confucius").await.unwrap();
    window.fill("follow-up", "What would you tell my sister?").await;
    window.click("ask").await;
    window.find("turn[data-phase=follow_up][data-seat=confucius][data-state=done]").await;
    window.find("status[data-status=complete]").await;
    let original = home.latest();

    // The last turn before the closings, so that the branch has little left to say.
    let last = turns(&original).iter().rfind(|turn| turn["phase"] == "closing").unwrap();
    let last = format!("turn[id=\"turn-{}\"]", string(&last["key"]));
    window.click(&format!("{last} [data-testid=turn-menu]")).await;
    window.click("turn-redo").await;
    window.axe().await;
    window.click("confirm-branch").await;
    window.find("origin").await;
    window.find("status[data-status=complete]").await;
    let branch = home.latest();
    assert_eq!(branch["branched_from"]["session"], original["id"]);
    assert_eq!(home.json(&["show", id(&original)]), original);

    window.click("session-menu").await;
    window.click("rename").await;
    window.fill("new-title", "Second thoughts").await;
    window.click("confirm-rename").await;
    open(&window, "Second thoughts").await;
    window.export("json", &home.path("branch.json")).await;
    let exported: Value = serde_json::from_str(&home.read("branch.json")).unwrap();
    assert_eq!((&exported["id"], &exported["title"]), (&branch["id"], &json!("Second thoughts")));

    window.click("origin").await;
    window.find(&format!("{last}[data-marked=true]")).await;
    window.click("session-menu").await;
    window.click("delete").await;
    window.click("confirm-delete").await;
    window.find("kind-motion").await;
    open(&window, "Second thoughts").await;
    window.click("origin").await;
    window.shows("a session that has been deleted").await;
    window.quit().await;
}

/// Presses Tab until the control with this test id has the focus. Each on the way must have a name.
async fn tab_to(window: &Window, id: &str) {
    let focused = "(({ dataset, labels, ariaLabel, textContent }) => [dataset.testid,
        (ariaLabel ?? labels?.[0]?.textContent ?? textContent).trim()])(document.activeElement)";
    window.find(id).await;
    for _ in 0..200 {
        let now = window.value(&format!("(window.left = document.activeElement, {focused})")).await;
        assert_ne!(now[1], "", "the control {} has no name", now[0]);
        if now[0] == id {
            return;
        }
        window.value("addEventListener('keyup', () => (window.left = null), { once: true })").await;
        window.press("Tab").await;
        window.holds("window.left === null").await;
    }
    panic!("the keyboard cannot reach {id}");
}

async fn enter(window: &Window, id: &str) {
    tab_to(window, id).await;
    window.press("Return").await;
}

#[tokio::test]
async fn a_motion_from_start_to_export_by_keyboard_alone() {
    let home = Home::with_model();
    let window = Window::open(&home).await;
    enter(&window, "kind-motion").await;
    window.find("side-for").await;
    tab_to(&window, "question").await;
    window.type_text(MOTION).await;
    enter(&window, "more-options").await;
    for (field, value) in [("rounds", "12"), ("run-turnTokens", "40")] {
        tab_to(&window, field).await;
        window.type_text(value).await;
    }
    enter(&window, "begin").await;

    window.find("turn[data-state=done]").await;
    window.press("ctrl+period").await;
    window.find("status[data-status=paused]").await;
    window.axe().await;
    enter(&window, "close-session").await;
    enter(&window, "confirm-close").await;
    window.find("status[data-status=complete]").await;
    let session = home.latest();
    assert_eq!(session["question"], MOTION);
    assert_eq!(session["closed_because"], "you closed it");

    enter(&window, "turn-menu").await;
    window.find("turn-copy").await;
    window.press("Down Return").await;
    assert_eq!(first_shown(&session)["prompt"], window.text("prompt span").await);
    window.press("Escape").await;
    window.holds("document.activeElement.dataset.testid === 'turn-menu'").await;

    window.press("ctrl+shift+c").await;
    assert_eq!(window.text("message").await, "The result is copied.");
    tab_to(&window, "follow-up").await;
    window.press("ctrl+v").await;
    window.holds("document.activeElement.value.includes('Strongest point for')").await;

    window.press("ctrl+e").await;
    tab_to(&window, "export-html").await;
    window.axe().await;
    window.press("Return").await;
    window.save_as(&home.path("motion.html")).await;
    assert!(home.read("motion.html").contains(MOTION));
    window.quit().await;
}
