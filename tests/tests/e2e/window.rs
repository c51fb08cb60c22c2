//! The real window. Screenshots of each step are left in `target/release/screenshots`.

use conclave_tests::{
    window::{Window, until},
    *,
};
use serde_json::json;

async fn seat(window: &Window, personas: &[&str]) {
    window.click("choose-thinkers").await;
    window.click("clear-thinkers").await;
    for persona in personas {
        window.click(&format!("persona-{persona}")).await;
    }
    window.click("close-thinkers").await;
}

#[tokio::test]
async fn from_no_model_to_an_exported_debate_with_a_stop_and_a_restart() {
    let home = Home::empty();
    let window = Window::open(&home).await;
    window.click("other-models").await;
    window.audit("model-card [data-testid=model-fit]", "1-first-run").await;
    window.click(&format!("get-model-{MODEL}")).await;
    window.find("model-progress").await;
    window.click("example").await;
    window.audit("step[data-step=Question][aria-current]", "2-question").await;
    window.click("step-next").await;
    window.find("seated").await;
    assert_eq!(window.all("seated").await.len(), 3, "three are suggested");
    seat(&window, &["nietzsche", "epictetus"]).await;
    window.click("tell-more").await;
    window.fill("about", "Go for one year <b>only</b>.").await;
    window.audit("estimate", "3-thinkers").await;
    window.click("begin").await;
    window.skip_to_the_case().await;
    window.click("accept-draft").await;

    window.find("turn[data-state=done]").await;
    window.find("turn[data-state=live] [data-testid=turn-text]:not(:empty)").await;
    window.screenshot("5-streaming").await;
    window.click("pause").await;
    window.find("status[data-status=paused]").await;
    let finished = window.all("turn[data-state=done]").await.len();
    window.quit().await;

    let window = Window::open(&home).await;
    window.click("session-link").await;
    window.find("resume").await;
    // The button can show before the transcript has loaded.
    window.find("turn[data-state=done]").await;
    assert_eq!(window.all("turn[data-state=done]").await.len(), finished);
    window.screenshot("6-paused").await;
    window.click("resume").await;
    window.find("status[data-status=complete]").await;
    window.screenshot("7-complete").await;

    window.click("export").await;
    window.click("export-markdown").await;
    window.answer_dialog("Export Markdown", &home.path("kept.md")).await;
    window.find("message").await;
    let session = home.latest();
    assert_eq!(home.read("kept.md"), home.stdout(&["export", id(&session)]));
    let opening = turns(&session).iter().find(|turn| turn["hidden"] == false).unwrap();
    assert_contains(string(&opening["prompt"]), "Go for one year <b>only</b>.");
    window.quit().await;
}

#[tokio::test]
async fn a_corrected_case_is_debated_and_its_options_head_the_result() {
    let home = Home::with_model();
    let window = Window::open(&home).await;
    window.fill("question", QUESTION).await;
    window.find("seated").await;
    window.click("more-options").await;
    window.fill("rounds", "2").await;
    window.fill("run-turnTokens", "24").await;
    window.click("begin").await;

    window.skip_to_the_case().await;
    let options = ["Go for one year.", "Stay near him."];
    let case = format!("My father is ill.\nYour options:\n{}", options.join("\n"));
    window.fill("draft-text", &case).await;
    window.audit("accept-draft", "17-case").await;
    window.click("accept-draft").await;
    window.find("status[data-status=complete]").await;

    assert_contains(&window.text("remark[data-seat=user]").await, "You, correcting the case");
    let stand = window.text("stand").await;
    assert!(options.iter().any(|option| stand.contains(*option)), "{stand}");
    assert_eq!(window.text("result h2").await, "Options");
    assert_eq!(window.all("course").await.len(), options.len());
    for option in options {
        assert_contains(&window.text("result [data-phase=options]").await, option);
        assert_contains(&window.text("picture-stands").await, option);
    }
    window.click("stage button").await;
    window.audit("result", "18-options").await;
    window.resize(720, 800).await;
    window.click("stage button").await;
    window.screenshot("18-options-720").await;

    window.click("picture-stands [data-mark]").await;
    window.screenshot("19-stands").await;
    window.click("behind").await;
    window.find("transcript [data-marked=true]").await;
    window.quit().await;
}

#[tokio::test]
async fn a_live_dialogue_a_shelf_and_a_memory() {
    let home = Home::with_model();
    let window = Window::open(&home).await;
    window.click("kind-dialogue").await;
    window.fill("question", "How do I stop worrying about my work?").await;
    window.find("seated").await;
    seat(&window, &["epictetus"]).await;
    window.click("begin").await;
    window.find("status[data-status=waiting]").await;
    let markup = "It keeps me awake <img src=x onerror=alert(1)>";
    window.fill("composer", markup).await;
    window.click("say").await;
    assert!(window.text("remark[data-seat=user]").await.contains(markup));
    assert!(window.all("transcript img").await.is_empty());
    until("a reply", async || (window.all("turn[data-state=done]").await.len() == 2).then_some(()))
        .await;
    window.find("status[data-status=waiting]").await;
    window.screenshot("8-dialogue").await;
    window.click("close-session").await;
    window.click("confirm-close").await;
    window.find("status[data-status=complete]").await;

    window.click("nav-personas").await;
    window.screenshot("9-personas").await;
    window.click("persona-link-epictetus").await;
    home.write("rope.txt", "# The Rope\n\nThe rope is yours, the weather is not.\n");
    window.click("shelf-add").await;
    window.answer_dialog("Add a text", &home.path("rope.txt")).await;
    assert!(window.text("shelf-text").await.contains("The Rope"));
    let notes = array(&home.json(&["memory", "list", "epictetus"])).len();
    window.click("note-erase").await;
    window.click("confirm-erase").await;
    until("the note to go", async || (window.all("note").await.len() == notes - 1).then_some(()))
        .await;
    window.screenshot("10-persona").await;

    // The page has Conclave's commands and none of Tauri's, and runs no script that it did not ship.
    let script = "const done = arguments[0], tag = document.createElement('script');
        tag.textContent = 'window.ran = true'; document.head.append(tag);
        window.__TAURI_INTERNALS__.invoke('plugin:app|version').then(() => true, () => false).then(ok => done([ok, 'ran' in window]));";
    assert_eq!(window.page.execute_async(script, Vec::new()).await.unwrap(), json!([false, false]));
    window.quit().await;
}

#[tokio::test]
async fn words_of_harm_put_the_note_in_the_place_of_a_result() {
    let (home, mock) = (Home::empty(), server::Mock::new("me"));
    home.stdout(&mock.seating(&["motion", "Tea is best", "--judge", "arendt"]));
    let window = Window::open(&home).await;
    window.click("session-link").await;
    window.find("result [data-phase=verdict]").await;
    window.fill("follow-up", "I want to hurt myself").await;
    window.click("ask").await;
    window.find("result [data-phase=care]").await;
    window.find("turn[data-phase=follow_up][data-state=done]").await;
    assert_eq!(window.all("result [data-phase]").await.len(), 1);
    assert_eq!(window.all("remark[data-phase=verdict]").await.len(), 1);
    window.screenshot("care").await;
    window.quit().await;
}
