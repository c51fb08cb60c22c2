//! Reading a debate while it is spoken. The turns are made up, so that they come on cue.

use std::{io::ErrorKind, net::TcpListener, os::unix::fs::PermissionsExt};

use conclave_tests::{
    feed::Feed,
    window::{Window, until},
    *,
};
use serde_json::json;

const VIEW: &str = "document.querySelector('[data-testid=transcript]')";

fn speech(sentences: usize) -> String {
    "Some things are up to you. ".repeat(sentences)
}

async fn follows(window: &Window) {
    let at_the_end = format!("{VIEW}.scrollHeight - {VIEW}.clientHeight - {VIEW}.scrollTop < 3");
    window.holds(&at_the_end).await;
    assert!(window.all("jump-to-latest").await.is_empty(), "the view follows the debate");
}

/// How far down the window a turn stands, once a scroll has come to rest.
async fn height_of(window: &Window, turn: usize) -> i64 {
    let top = format!("document.getElementById('turn-fed{turn}').getBoundingClientRect().top");
    let mut seen = Vec::new();
    until("the scroll to end", async || {
        window.painted().await;
        seen.push(window.value(&format!("Math.round({top})")).await.as_i64().unwrap());
        seen.last_chunk::<4>().filter(|last| **last == [last[0]; 4]).map(|last| last[0])
    })
    .await
}

#[tokio::test]
async fn only_the_reader_stops_the_view_from_following() {
    let home = Home::with_model();
    let window = Window::open(&home).await;
    window.resize(900, 600).await;
    let feed = Feed::open(&window).await;
    feed.finish((0..6).map(|number| Feed::turn(number, &speech(30)))).await;
    follows(&window).await;
    assert_eq!(window.text("turn[data-folded=true] p").await.matches("Some things").count(), 1);

    let [first, second] = [6, 7].map(|number| Feed::turn(number, ""));
    feed.start(&first).await;
    feed.start(&second).await;
    feed.say(&first, &speech(40)).await;
    assert_eq!(height_of(&window, 6).await, height_of(&window, 7).await, "side by side");
    window.axe().await;

    // The text shrinks and grows again before any scroll event.
    let shift = format!(
        "const [session] = arguments, view = {VIEW};
        feed({{ type: 'turn_started', session, place: arguments[1] }});
        Promise.resolve().then(() => null).then(() => {{
            view.scrollTop;
            feed({{ type: 'turn_text', session, key: 'fed6', text: arguments[2] }});
        }})"
    );
    let arguments = vec![feed.session.clone(), first.clone(), json!(speech(50))];
    window.page.execute(&shift, arguments).await.unwrap();
    window.painted().await;
    follows(&window).await;

    let wheel = ["mousemove", "550", "300", "click", "--repeat", "3", "4"];
    let scrollbar = ["mousemove", "896", "150", "sleep", "0.5", "mousedown", "1"];
    for input in ["wheel", "keys", "scrollbar", "jump"] {
        match input {
            "wheel" => window.pointer(&wheel),
            "keys" => window.press("Page_Up").await,
            "scrollbar" => window.pointer(&scrollbar),
            _ => window.click("stage button").await,
        }
        window.find("jump-to-latest").await;
        window.pointer(&["mouseup", "1"]);
        let before = height_of(&window, 4).await;
        feed.say(&first, &speech(5)).await;
        assert_eq!(height_of(&window, 4).await, before, "the view stays put after the {input}");
        window.click("jump-to-latest").await;
        follows(&window).await;
    }

    // Nor does a turn that comes in above the reader move the page.
    window.press("Page_Up").await;
    window.find("jump-to-latest").await;
    let before = height_of(&window, 6).await;
    let mut late = Feed::turn(8, &speech(20));
    (late["order"], late["section"]) = (json!(0), json!("Round 1"));
    feed.finish([late]).await;
    assert!(height_of(&window, 6).await.abs_diff(before) <= 1);
    window.press("End").await;
    follows(&window).await;
    window.quit().await;
}

#[tokio::test]
async fn a_turn_fetches_and_runs_nothing_and_its_link_opens_on_a_click() {
    let home = Home::with_model();
    let opened = home.path("opened");
    home.write("bin/xdg-open", format!("#!/bin/sh\necho \"$1\" >> '{}'\n", opened.display()));
    std::fs::set_permissions(home.path("bin/xdg-open"), PermissionsExt::from_mode(0o755)).unwrap();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let site = format!("http://{}", server.local_addr().unwrap());

    let window = Window::open(&home).await;
    let feed = Feed::open(&window).await;
    let text = format!(
        "See {site}/page. ![a]({site}/a.png) <img src=\"{site}/b.png\" onerror=\"window.ran = 1\"> \
        <script>window.ran = 1</script> [here](javascript:window.ran=1)"
    );
    let mut turn = Feed::turn(0, &text);
    (turn["thinking"], turn["server"]) = (json!("<script>window.ran = 1</script>"), json!(site));
    feed.start(&turn).await;
    feed.say(&turn, &text).await;
    feed.finish([turn]).await;
    assert_eq!(window.text("turn-text").await, text);
    assert!(window.text("turn [data-testid=on-server]").await.contains(&site));
    assert!(window.text("thinking:not([open])").await.contains("<script>"));
    assert!(window.all("transcript :is(img, script, a, iframe)").await.is_empty());
    assert!(!opened.exists());

    let page = window.page.current_url().await.unwrap();
    window.click("turn-link").await;
    let expected = format!("{site}/page\n");
    let was_opened = async || std::fs::read_to_string(&opened).ok().filter(|all| *all == expected);
    until("the browser", was_opened).await;
    assert_eq!(window.page.current_url().await.unwrap(), page);
    assert_eq!(window.value("'ran' in window").await, false);
    assert_eq!(server.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    window.axe().await;
    window.quit().await;
}
