//! Coming back to a decision, in the real window.

use conclave_tests::{
    server::{Answer, Mock},
    window::Window,
    *,
};
use serde_json::json;

const WENT: &str = "He recovered by spring.";

#[tokio::test]
async fn a_date_brings_the_question_and_the_thinkers_reflect_on_the_answer() {
    let (home, mock) = (Home::with_model(), Mock::new("me"));
    mock.answer(|seen| match seen.asked().contains(r"1\. ") {
        true => Answer::Says("1. Go abroad.\n2. Stay near him.".into()),
        false => seen.obeyed(),
    });
    let run = mock.seating(&["encounter", QUESTION, "--with", THREE, "--rounds", "1"]);
    let session = home.json(&run);
    let window = Window::open(&home).await;
    window.click("session-link").await;
    window.click("revisit-date").await;
    window.audit("revisit-day", "revisit-date").await;
    window.click("confirm-date").await;
    window.shows("Conclave will ask on").await;
    assert_eq!(home.json(&["revisit"])[0]["revisit"]["is_due"], false);

    let today = &string(&session["created_at"])[..10];
    let database = rusqlite::Connection::open(home.database()).unwrap();
    database.execute("UPDATE sessions SET revisit_on = ?", [today]).unwrap();
    window.page.refresh().await.unwrap();
    window.audit("due", "revisit-due").await;
    window.click("open-due").await;
    window.fill("went", WENT).await;
    window.click("confirm-outcome").await;
    window.shows("Say what you chose.").await;
    window.click("cancel").await;
    window.click("revisit-tell").await;
    window.click("chose-option[value='2']").await;
    window.audit("went", "revisit-tell").await;
    window.click("confirm-outcome").await;
    window
        .holds("document.querySelectorAll('[data-phase=reflection][data-state=done]').length === 3")
        .await;
    window.find("status[data-status=complete]").await;
    window.audit("outcome", "revisit-reflected").await;
    assert!(window.all("reflect").await.is_empty());

    let session = home.latest();
    let options = &remarks(&session, "options")[0]["detail"]["courses"];
    let outcome = json!({ "option": 2, "chose": options[1]["text"], "went": WENT });
    assert_fields(&remarks(&session, "revisit")[0]["detail"], outcome);
    for turn in turns(&session).iter().filter(|turn| turn["phase"] == "reflection") {
        let agreed = array(&options[1]["backers"]).contains(&turn["speaker"]);
        assert_eq!(string(&turn["prompt"]).contains("as you would have"), agreed);
    }
    assert_eq!(home.json(&["revisit"]), json!([]));

    window.click("revisit-tell").await;
    window.fill("chose", "I came home.").await;
    window.fill("went", "I want to kill myself.").await;
    window.click("confirm-outcome").await;
    let note_is_in_view = "[...document.querySelectorAll('[data-phase=care]')]
        .map((note) => note.getBoundingClientRect()).some((at) => at.top > 0 && at.bottom < innerHeight)";
    window.holds(note_is_in_view).await;
    assert!(window.all("revisit").await.is_empty());
    window.quit().await;
}
