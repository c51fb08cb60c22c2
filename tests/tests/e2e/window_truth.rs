//! The real window loses no edit, does nothing unasked, and says only what is so.

use conclave_tests::{
    hub::{Fault, Hub},
    server::{Answer, Mock, THOUGHT},
    window::{Window, until},
    *,
};
use serde_json::{Value, json};

use crate::window_forms::open_on;

const KEY: &str = "open-sesame";

/// Adds the server, and gives the name of its model.
async fn serve(window: &Window, mock: &Mock) -> Value {
    window.invoke("add_server", json!({ "url": mock.url })).await["models"][0].clone()
}

/// Opens a new session, which is paused.
async fn create(window: &Window, request: Value) {
    window.invoke("create_session", json!({ "request": request })).await;
    window.page.refresh().await.unwrap();
    window.click("session-link").await;
}

fn motion(model: &Value) -> Value {
    let seats = json!([{ "persona": "advocate" }, { "persona": "advocate" }]);
    json!({ "kind": "motion", "question": "Tea is best", "seats": seats, "model": model, "rounds": 3 })
}

fn stall(mock: &Mock) {
    mock.answer(|seen| if seen.is_turn() { Answer::Stalls } else { seen.obeyed() });
}

#[tokio::test]
async fn a_word_and_a_queue_outlast_the_window_and_closing_is_confirmed() {
    let (home, mock) = (Home::with_model(), Mock::new("me"));
    let window = Window::open(&home).await;
    create(&window, motion(&serve(&window, &mock).await)).await;
    assert_eq!(window.text("transcript .model , header .model").await, "big");
    let place = "JSON.stringify(document.querySelector('[data-testid=close-session]').getBoundingClientRect())";
    window.click("interject").await;
    window.fill("composer", "Coffee keeps me up.").await;
    let before = window.value(place).await;
    window.click("say").await;
    assert_contains(&window.text("pending[data-type=say]").await, "when you resume");
    assert_eq!((window.value(place).await, &home.latest()["status"]), (before, &json!("paused")));

    stall(&mock);
    window.click("resume").await;
    until("a turn", async || mock.turns().pop()).await;
    window.click("extend").await;
    window.find("pending[data-type=extend]").await;
    window.press("ctrl+q").await;
    window.answer_question("^Quit Conclave", "space").await;
    window.ended().await;

    let window = Window::open(&home).await;
    window.click("session-link").await;
    window.find("pending[data-type=extend]").await;
    window.audit("cut-short", "cut-short").await;
    window.click("go-on").await;
    window.find("status[data-status=running]").await;
    window.click("pause").await;
    window.find("status[data-status=paused]").await;
    mock.answer(|seen| seen.obeyed());
    window.click("close-session").await;
    window.audit("confirm-close", "confirm-close").await;
    assert_fields(&home.latest(), json!({ "status": "paused", "pending": [] }));
    window.click("confirm-close").await;
    window.find("status[data-status=complete]").await;

    let session = home.latest();
    let held = array(&session["stages"]).iter().filter(|it| !it["round"].is_null()).count();
    assert!(held < 3);
    assert_contains(&window.text("session-format").await, &format!("{held} round"));
    assert_contains(&home.stdout(&["export", id(&session)]), &format!("\nrounds: {held}\n"));
    window.quit().await;
}

#[tokio::test]
async fn a_missing_model_is_not_fetched_unasked_and_a_wrong_key_leads_to_its_field() {
    let (home, mock) = (Home::with_model(), Mock::new("me"));
    let window = Window::open(&home).await;
    let served = serve(&window, &mock).await;
    window.invoke("create_session", json!({ "request": motion(&json!(MODEL)) })).await;
    window.click("nav-settings").await;
    let mut preferences = window.invoke("preferences", json!({})).await;
    preferences["model"] = MODEL.into();
    window.invoke("set_preferences", json!({ "preferences": preferences })).await;
    window.invoke("remove_model", json!({ "name": MODEL })).await;
    window.page.refresh().await.unwrap();
    window.click("nav-settings").await;
    assert_eq!(window.find("default-model").await.prop("value").await.unwrap().unwrap(), "");

    window.click("session-link").await;
    window.click("resume").await;
    window.shows("is not on this computer").await;
    window.audit(&format!("get-model-{MODEL}"), "missing-model").await;
    mock.answer(|seen| match seen.is_turn() && !seen.head.contains(KEY) {
        true => Answer::Refuses(401, String::new(), "No.".into()),
        false => seen.obeyed(),
    });
    window.find("other-model").await.select_by_value(string(&served)).await.unwrap();
    window.click("go-on-with-model").await;
    window.shows("wants a key").await;
    assert!(!window.text("error").await.contains(['_', '-']));
    window.click("remedy button").await;
    window.fill("server-url", &mock.url).await;
    window.fill("server-key", KEY).await;
    window.click("add-server").await;
    window.shows("with a key").await;
    window.click("session-link").await;
    window.click("resume").await;
    window.holds("document.querySelector('[data-status=complete]')").await;
    assert!(!home.data().join(format!("models/{MODEL}.gguf")).exists());

    window.click("export").await;
    window.audit("export-brief-html", "export").await;
    assert_eq!(window.value("document.activeElement.dataset.testid").await, "export-brief-html");
    window.click("export-brief-html").await;
    window.save_as(&home.path("page.html")).await;
    let page = home.read("page.html");
    assert!(
        page.contains("Tea is best") && !page.contains(">Transcript<") && !page.contains("#turn-")
    );
    window.quit().await;
}

#[tokio::test]
async fn a_model_thinks_once_the_setting_is_on_and_its_thought_is_kept_apart() {
    let home = Home::with_model();
    let template = "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n\
        {% endfor %}<|im_start|>assistant\n{% if enable_thinking %}<think>{% endif %}";
    home.write("thinks.jinja", template);
    home.write("thinker.gguf", std::fs::read(model_file()).unwrap());
    let model = home.json(&["models", "add", "thinker.gguf", "--template", "thinks.jinja"]);
    let window = Window::open(&home).await;
    window.click("nav-settings").await;
    window.click("thinking").await;
    until("the setting", async || {
        (window.invoke("preferences", json!({})).await["thinking"] == true).then_some(())
    })
    .await;
    let mut request = motion(&model[0]);
    (request["rounds"], request["seed"]) = (1.into(), 1.into());
    create(&window, request).await;
    window.click("resume").await;
    let shown = window.text("thinking:not([open]) p").await;
    window.click("pause").await;
    window.find("status[data-status=paused]").await;
    let session = home.latest();
    let thought = |turn: &Value| turn["thinking"].as_str().is_some_and(|it| it.trim() == shown);
    let own = turns(&session).iter().find(|turn| thought(turn)).unwrap();
    assert!(!shown.is_empty() && !string(&own["text"]).contains("think>"));
    assert!(turns(&session).iter().all(|turn| !string(&turn["prompt"]).contains(&shown)));
    window.quit().await;
}

#[tokio::test]
async fn a_server_that_overflows_can_be_sent_less_and_its_thoughts_are_left_out() {
    let (home, mock) = (Home::with_model(), Mock::new("me"));
    let window = open_on(&home, &mock).await;
    create(&window, motion(&Value::Null)).await;
    mock.answer(|seen| match seen.is_turn() {
        true => Answer::Refuses(400, String::new(), "The maximum context length is 9".into()),
        false => seen.obeyed(),
    });
    window.click("resume").await;
    window.shows("cannot hold the prompt").await;
    window.page.refresh().await.unwrap();
    window.click("session-link").await;
    window.audit("send-less", "send-less").await;
    mock.answer(|seen| seen.obeyed());
    window.click("send-less").await;
    window.holds("document.querySelector('[data-status=complete]')").await;
    let session = home.latest();
    assert_eq!(session["context"], 4096);
    assert!(texts(&session).iter().all(|text| !text.contains(THOUGHT)));
    assert!(mock.seen().iter().all(|seen| !seen.body.to_string().contains(THOUGHT)));
    window.quit().await;
}

#[tokio::test]
async fn a_model_with_no_chat_template_is_offered_one() {
    let home = Home::with_model();
    home.write("bare.gguf", tiny::without_template());
    home.write("mine.jinja", "{% for m in messages %}[{{ m.content }}]{% endfor %}");
    let window = Window::open(&home).await;
    window.click("nav-models").await;
    window.click("add-model-file").await;
    window.answer_dialog("^Choose a GGUF", &home.path("bare.gguf")).await;
    window.shows("has no chat template").await;
    window.click("remedy button").await;
    window.answer_dialog("^Choose a chat", &home.path("mine.jinja")).await;
    window.shows("It has its template now").await;
    window.find("model-card[data-model='local:bare']").await;
    window.quit().await;
}

#[tokio::test]
async fn the_card_of_a_found_model_offers_a_chat_template() {
    let home = Home::with_model();
    home.write("user/.lmstudio/models/a/b/bare.gguf", tiny::without_template());
    home.write("mine.jinja", "{% for m in messages %}[{{ m.content }}]{% endfor %}");
    let window = Window::open(&home).await;
    window.click("nav-models").await;
    window.audit("remedy", "model-without-template").await;
    window.click("remedy button").await;
    window.answer_dialog("^Choose a chat", &home.path("mine.jinja")).await;
    window.find("model-card[data-model='lmstudio:bare'] .fits").await;
    window.quit().await;
}

#[tokio::test]
async fn a_refused_first_download_is_not_ticked_and_can_be_tried_again() {
    let (home, hub) = (Home::empty(), Hub::new(Default::default(), Fault::Status(403)));
    let window = Window::open_with(&home, &[("HF_ENDPOINT", &hub.url)]).await;
    window.click("model-card button").await;
    window.shows("refuses access").await;
    window.shows("Try again").await;
    assert!(!window.text("error").await.contains("HF_"));
    assert_eq!(window.text("step[data-step=Model] span").await.trim(), "1");
    window.screenshot("refused-download").await;
    window.quit().await;
}

#[tokio::test]
async fn a_note_is_saved_by_its_keys_and_a_change_on_disk_is_not_written_over_unasked() {
    let (home, mock) = (Home::with_model(), Mock::new("me"));
    home.stdout(&["personas", "copy", "kant"]);
    home.stdout(&mock.seating(&["encounter", QUESTION, "--with", "kant-2,hume", "--rounds", "1"]));
    let file = home.data().join("personas/kant-2.md");
    let window = Window::open(&home).await;
    window.click("nav-personas").await;
    assert_contains(&window.text("persona-link-kant-2").await, "yours, kant-2");
    window.click("persona-link-kant-2").await;
    window.click("note-edit").await;
    window.fill("note-text", "Prefers tea.").await;
    window.press("ctrl+Return").await;
    window.shows("Prefers tea.").await;
    until("the note", async || {
        home.stdout(&["memory", "list", "kant-2"]).contains("Prefers tea.").then_some(())
    })
    .await;
    assert_eq!(window.text("persona-state").await.trim(), "");

    let source =
        |born: &str| format!("---\nname: Mine\nborn: {born}\n---\n## Card\nYou are brief.");
    window.click("persona-as-file").await;
    window.fill("persona-source", &source("1930s")).await;
    std::fs::write(&file, source("1724")).unwrap();
    window.click("persona-save").await;
    window.click("confirm-overwrite").await;
    window.shows("take a year alone").await;
    window.click("cancel").await;
    assert_eq!(home.read(&file), source("1724"));
    window.fill("persona-source", &source("1930")).await;
    window.click("persona-save").await;
    window.click("confirm-overwrite").await;
    window.shows("Saved.").await;
    assert_eq!(home.read(&file), source("1930"));
    window.quit().await;
}

#[tokio::test]
async fn a_config_stays_with_its_workspace_and_the_form_holds_while_another_debate_runs() {
    let home = Home::with_model();
    let config = |role: &str| {
        let agents = [("Ada", role), ("Bea", "security")];
        json!({ "agents": agents.map(|(name, role)| json!({ "id": name, "name": name, "role": role })) })
    };
    for (workspace, role) in [("a", "architekt"), ("b", "architect")] {
        home.write(&format!("{workspace}/problem.md"), "A tea shop. It must keep orders.");
        home.write(&format!("{workspace}/debate-config.json"), config(role).to_string());
    }
    let window = Window::open(&home).await;
    let mut long = motion(&json!(MODEL));
    long["rounds"] = 12.into();
    create(&window, long).await;
    window.click("resume").await;
    window.find("turn").await;
    // Creating it timed the model. The form has to do without.
    let _if_it_did = std::fs::remove_file(home.data().join("measured.json"));

    window.press("ctrl+n").await;
    window.click("kind-debate").await;
    window.click("open-workspace").await;
    window.answer_dialog("Choose a folder", &home.path("a")).await;
    assert_contains(&window.text("offer").await, "Did you mean architect?");
    for step in ["offer-config", "config-next", "config-next", "config-next", "config-save"] {
        window.click(step).await;
    }
    window.find("depth-quick").await;
    window.click("close-workspace").await;
    window.click("open-workspace").await;
    window.answer_dialog("Choose a folder", &home.path("b")).await;
    window.click("more-options").await;
    window.holds("document.body.textContent.includes('Ada')").await;
    assert_eq!(
        window.text("config-path").await,
        home.path("b/debate-config.json").to_str().unwrap()
    );
    window.find("estimate").await;

    let draft = window.invoke("default_config", json!({})).await;
    window.invoke("save_config", json!({ "folder": null, "draft": draft })).await;
    window.click("depth-quick").await;
    window.click("drop-own-config").await;
    until("its going", async || (!home.data().join("debate-config.json").exists()).then_some(()))
        .await;
    window.invoke("stop_session", json!({ "id": id(&home.latest()) })).await;
    window.quit().await;
}
