//! Personas and casts in their forms, in the real window.

use conclave_tests::{server::Mock, window::Window, *};
use serde_json::json;

/// A window whose usual model is the server's.
pub async fn open_on(home: &Home, mock: &Mock) -> Window {
    let window = Window::open(home).await;
    let server = window.invoke("add_server", json!({ "url": mock.url })).await;
    let mut preferences = window.invoke("preferences", json!({})).await;
    preferences["model"] = server["models"][0].clone();
    window.invoke("set_preferences", json!({ "preferences": preferences })).await;
    window.page.refresh().await.unwrap();
    window
}

#[tokio::test]
async fn a_persona_is_filled_in_tried_and_saved_and_its_portrait_takes_its_seat() {
    let (home, mock) = (Home::with_model(), Mock::new("me"));
    let window = open_on(&home, &mock).await;
    window.click("nav-personas").await;
    window.click("persona-new").await;
    window.fill("persona-card", "You are Ada, who counts everything twice.").await;
    window.fill("persona-holds", "Count first.\nThen act.").await;
    window.click("persona-life").await;
    window.fill("persona-born", "1930s").await;
    window.find("persona-born[aria-invalid]").await;
    window.click("persona-save").await;
    window.find("persona-name[aria-invalid]").await;
    window.audit("persona-name", "persona-faults").await;

    window.page.refresh().await.unwrap();
    window.click("nav-personas").await;
    window.click("persona-new").await;
    window.fill("persona-name", "Ada").await;
    window.click("persona-life").await;
    window.fill("persona-born", "1930").await;
    window.fill("persona-themes", "money,debt").await;
    window.click("opposes-hume").await;
    window.click("try-voice").await;
    window.audit("sample", "persona-tried").await;
    let asked = mock.turns().pop().unwrap().body["messages"].to_string();
    for part in ["who counts everything twice", "a large loan", "Count first."] {
        assert_contains(&asked, part);
    }
    window.fill("sample-question", "I want to kill myself.").await;
    window.click("try-voice").await;
    window.shows("findahelpline").await;
    assert_eq!((mock.turns().len(), home.json(&["list"])), (1, json!([])));
    window.click("persona-as-file").await;
    window
        .holds("document.querySelector('[data-testid=persona-source]')?.value.includes('- debt')")
        .await;
    window.click("persona-as-form").await;
    window.click("persona-save").await;
    window.holds("document.querySelector('[data-testid=persona-remove]')").await;
    let file = home.stdout(&["personas", "show", "ada"]);
    for part in ["born: 1930", "- hume", "## Holds\n\n- Count first.\n- Then act."] {
        assert_contains(&file, part);
    }

    home.write("ada.png", include_bytes!("../../../src-tauri/icons/icon.png"));
    std::fs::rename(home.path("ada.png"), home.data().join("personas/ada.png")).unwrap();
    let run = mock.seating(&["encounter", QUESTION, "--with", "ada,hume", "--rounds", "1"]);
    let session = home.json(&run);
    home.stdout(&["branch", id(&session), "--at", "1", "--server", &mock.url]);
    window.page.refresh().await.unwrap();
    assert_contains(&window.text("session-link").await, "Branch");
    window.click("session-link").await;
    window.audit("turn[data-seat=ada] img", "portraits").await;
    assert!(window.all("turn[data-seat=hume] img").await.is_empty());
    window.click("nav-new").await;
    window.fill("question", QUESTION).await;
    window.click("choose-thinkers").await;
    window.audit("persona-ada img", "thinkers").await;
    window.quit().await;
}

#[tokio::test]
async fn a_cast_gains_and_loses_a_voice_and_its_files_follow() {
    let (home, mock) = (Home::with_model(), Mock::new("me"));
    let window = open_on(&home, &mock).await;
    for click in ["nav-casts", "cast-link-software", "cast-copy"] {
        window.click(click).await;
    }
    window.find("cast-remove").await;
    window.shows("(yours, software-design-review)").await;
    for click in ["cast-voice[data-name=Operator]", "voice-remove", "confirm-remove-voice"] {
        window.click(click).await;
    }
    window.click("voice-add").await;
    window.fill("voice-name", "Adopter").await;
    window.shows("Two voices are called Adopter.").await;
    window.fill("voice-name", "Treasurer").await;
    window.fill("voice-field", "You pay the *bills*.").await;
    window.click("voice-hear").await;
    window.click("try-voice").await;
    window.find("sample").await;
    assert_contains(&mock.turns()[0].body["messages"].to_string(), "You pay the *bills*.");
    window.click("cast-tensions").await;
    window.audit("tension", "cast-form").await;
    assert_eq!(window.all("tension").await.len(), 3);
    window.click("cast-as-file").await;
    window.audit("cast-file[data-name='treasurer.md']", "cast-files").await;
    window.press("ctrl+Return").await;
    window.shows("Saved.").await;

    let saved = array(&home.json(&["casts", "list"])).last().unwrap().clone();
    let names: Vec<_> = array(&saved["voices"]).iter().map(|it| string(&it["name"])).collect();
    assert_eq!(names, ["Maintainer", "Defender", "Adopter", "Skeptic", "Treasurer"]);
    assert!(!home.data().join("casts/software-design-review/operator.md").exists());
    window.quit().await;
}
