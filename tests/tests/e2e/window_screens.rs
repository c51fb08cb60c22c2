//! The screens around a debate, in the real window.

use std::time::Duration;

use conclave_tests::{server::Mock, window::Window, *};

#[tokio::test]
async fn every_screen_is_accessible_in_both_themes() {
    let home = Home::with_model();
    let window = Window::open(&home).await;
    window.audit("kind-time", "start").await;
    for (clicks, ready, name) in [
        ("more-options", "rounds", "options"),
        ("kind-motion", "side-for", "motion"),
        ("kind-dialogue", "question", "dialogue"),
        ("kind-debate", "problem", "design"),
        ("kind-review", "work-add-files", "review"),
        ("nav-library", "empty", "empty-library"),
        ("nav-personas", "persona-link-kant", "personas"),
        ("persona-link-kant", "persona-card", "persona"),
        ("nav-personas persona-new", "persona-card", "new-persona"),
        ("nav-casts", "cast-link-prose", "casts"),
        ("cast-link-prose", "voice-name", "cast"),
        ("nav-models models-catalogue", "model-card", "models"),
        ("models-local", "add-model-folder", "local-models"),
        ("models-servers", "server-url", "servers"),
        ("nav-settings", "device", "settings"),
        ("show-shortcuts", "shortcuts", "shortcuts"),
    ] {
        for click in clicks.split(' ') {
            window.click(click).await;
        }
        window.audit(ready, name).await;
    }
    window.quit().await;
}

#[tokio::test]
async fn the_library_finds_renames_and_deletes() {
    let home = Home::with_released_sessions();
    let window = Window::open(&home).await;
    for (at, session) in array(&home.json(&["list"])).iter().enumerate() {
        window.find("session-link").await;
        window.all("session-link").await[at].click().await.unwrap();
        window.audit("transcript h2", &format!("result-{}", string(&session["kind"]))).await;
    }

    window.press("ctrl+f").await;
    window.fill("library-search", "fathers").await;
    window.audit("snippet mark", "library").await;
    assert_eq!(window.text("snippet mark").await.to_lowercase(), "father");
    window.click("found-rename").await;
    window.fill("new-title", "Going or staying").await;
    window.click("confirm-rename").await;
    window.holds("document.querySelector('main').textContent.includes('Going or staying')").await;
    let id = home.json(&["search", "staying"])[0]["session"]["id"].clone();
    window.click("found-delete").await;
    window.find("confirm-delete").await;
    window.axe().await;
    window.click("confirm-delete").await;
    window.holds("!document.body.textContent.includes('Going or staying')").await;
    assert!(home.refusal(&["show", string(&id)]).contains("no session"));
    window.quit().await;
}

#[tokio::test]
async fn settings_the_size_and_a_server_outlast_the_window() {
    let (home, mock) = (Home::with_model(), Mock::new("me"));
    let window = Window::open(&home).await;
    window.resize(1100, 700).await;
    window.click("nav-models").await;
    window.click("models-servers").await;
    window.fill("server-url", &mock.url).await;
    window.click("add-server").await;
    window.find("server").await;
    window.press("ctrl+comma").await;
    window.shows("In use: CPU").await;
    window.click("theme-dark").await;
    window.holds("document.documentElement.dataset.theme === 'dark'").await;
    window.press("ctrl+equal").await;
    window.holds("document.querySelector('[data-testid=zoom]').textContent.includes('110')").await;
    window.press("ctrl+q").await;
    window.ended().await;

    let window = Window::open(&home).await;
    window.holds("document.documentElement.dataset.theme === 'dark' && innerWidth === 1100").await;
    window.fill("question", QUESTION).await;
    window.find("seated").await;
    window.find("model").await.select_by_value(&format!("big@{}", mock.address())).await.unwrap();
    assert!(window.text("leaves").await.contains(&mock.url[7..]));
    window.begin_unasked().await;
    window.find("status[data-status=complete]").await;
    assert!(window.text("on-server").await.contains(&mock.url[7..]));

    // Nothing is left ticking: no animation, and no change to the page.
    let watch = "(window.changes = 0, new MutationObserver(() => changes++)
        .observe(document, { subtree: true, childList: true, attributes: true, characterData: true }))";
    window.holds("document.getAnimations().length === 0").await;
    window.painted().await;
    window.value(watch).await;
    tokio::time::sleep(Duration::from_secs(2)).await;
    assert_eq!(window.value("changes").await, 0);
    window.quit().await;
}
