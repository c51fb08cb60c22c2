//! What a streamed token costs the real window, in a long transcript and in a short one, and what
//! the window uses while it is idle.
//!
//!     cargo build --release --workspace --bins --example streaming && target/release/examples/streaming

use std::{process::Command, time::Duration};

use conclave_tests::{Home, feed::Feed, window::Window};
use serde_json::{Value, json};

const LENGTHS: [usize; 2] = [10, 500];
const REPEATS: usize = 5;
const TOKENS: usize = 300;
const SETTLING: Duration = Duration::from_secs(10);
const IDLE: Duration = Duration::from_secs(30);

/// Each token is drawn and laid out before the next, which is the worst case: the window does that
/// once a frame. Painting is left out, since it covers only what is in view.
const STREAM: &str = "const [session, key, tokens, done] = arguments;
    const view = document.querySelector('[data-testid=transcript]');
    const live = view.querySelector('[data-state=live]');
    const changes = { live: 0, elsewhere: 0 };
    const count = (records) => records.forEach(({ target }) =>
        changes[live.contains(target) ? 'live' : 'elsewhere']++);
    const observer = new MutationObserver(count);
    observer.observe(view, { subtree: true, childList: true, attributes: true, characterData: true });
    (async () => {
        const began = performance.now();
        for (let token = 0; token < tokens; token++) {
            feed({ type: 'turn_text', session, key, text: ' word' });
            for (let tick = 0; tick < 3; tick++) await null;
            view.scrollTop = view.scrollHeight;
        }
        const ms = (performance.now() - began) / tokens;
        count(observer.takeRecords());
        observer.disconnect();
        done({ ms, ...changes });
    })()";

async fn measure(window: &Window, length: usize) -> Value {
    let feed = Feed::open(window).await;
    // One sentence is its own key line, so no turn is folded away.
    let speech = "what is yours to do and what is not, ".repeat(14);
    feed.finish((0..length).map(|number| Feed::turn(number, &speech))).await;
    let turn = Feed::turn(length, "");
    feed.start(&turn).await;
    assert_eq!(window.all("turn[data-state=done][data-folded=false]").await.len(), length);
    let arguments = vec![feed.session.clone(), turn["key"].clone(), json!(TOKENS)];
    let measured = window.page.execute_async(STREAM, arguments).await.unwrap();
    assert!(measured["live"].as_u64().unwrap() >= TOKENS as u64, "not every token was drawn");
    measured
}

/// The processor time of a process's descendants, in hundredths of a second.
fn ticks_under(process: &str) -> u64 {
    let children = Command::new("pgrep").args(["-P", process]).output().unwrap().stdout;
    let ticks = |child: &str| {
        let stat = std::fs::read_to_string(format!("/proc/{child}/stat")).unwrap();
        let times = stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(2);
        times.map(|time| time.parse::<u64>().unwrap()).sum::<u64>() + ticks_under(child)
    };
    String::from_utf8(children).unwrap().lines().map(ticks).sum()
}

async fn idle_after_a_debate(window: &Window) {
    window.click("example").await;
    window.find("seated").await;
    window.begin_unasked().await;
    window.find("status[data-status=complete]").await;
    tokio::time::sleep(SETTLING).await;
    let driver = window.driver_id().to_string();
    let before = ticks_under(&driver);
    tokio::time::sleep(IDLE).await;
    println!("idle for {IDLE:?}: {} ms of processor time", 10 * (ticks_under(&driver) - before));
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let home = Home::with_model();
    let window = Window::open(&home).await;
    idle_after_a_debate(&window).await;
    let mut runs = [Vec::new(), Vec::new()];
    for _ in 0..REPEATS {
        for (runs, length) in runs.iter_mut().zip(LENGTHS) {
            runs.push(measure(&window, length).await);
        }
    }
    window.quit().await;

    println!("turns  ms a token (median, range)  DOM changes outside the live turn");
    let mut medians = Vec::new();
    for (runs, length) in runs.iter().zip(LENGTHS) {
        let mut times: Vec<_> = runs.iter().map(|run| run["ms"].as_f64().unwrap()).collect();
        times.sort_by(f64::total_cmp);
        let (least, median, most) = (times[0], times[REPEATS / 2], times[REPEATS - 1]);
        let elsewhere: u64 = runs.iter().map(|run| run["elsewhere"].as_u64().unwrap()).sum();
        let tokens = TOKENS * REPEATS;
        println!(
            "{length:5}  {median:.2} ({least:.2} to {most:.2})  {elsewhere} in {tokens} tokens"
        );
        medians.push(median);
    }
    println!("long / short: {:.2}", medians[1] / medians[0]);
}
