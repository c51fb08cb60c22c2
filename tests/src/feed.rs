//! Made-up turns, sent down the real window's event channel, for what a model cannot be made to say
//! on cue: a given text, at a given moment, or 500 turns.

use serde_json::{Value, json};

use crate::{MODEL, QUESTION, window::Window};

/// A page that has just loaded has heard no event, and its only lasting callback is the channel's.
const TAP: &str = "const [channel] = __TAURI_INTERNALS__.callbacks.values();
    let index = 0;
    window.feed = (message) => channel({ index: index++, message });";

const SEATS: [(&str, &str); 2] = [("epictetus", "Epictetus"), ("confucius", "Confucius")];

pub struct Feed<'a> {
    window: &'a Window,
    pub session: Value,
}

impl<'a> Feed<'a> {
    /// Opens a new encounter, which seems to be running.
    pub async fn open(window: &'a Window) -> Self {
        let seats = SEATS.map(|(id, _)| json!({ "persona": id }));
        let request = json!({ "question": QUESTION, "seats": seats, "model": MODEL });
        let session = window.invoke("create_session", json!({ "request": request })).await;
        window.page.refresh().await.unwrap();
        window.click("session-link").await;
        window.find("transcript").await;
        let tap = format!("if (__TAURI_INTERNALS__.callbacks.size > 1) return; {TAP} return true");
        window.holds(&format!("(() => {{ {tap} }})()")).await;
        Self { window, session: session["id"].clone() }
    }

    /// The `number`th turn. Two turns make a round.
    pub fn turn(number: usize, text: &str) -> Value {
        let ((seat, speaker), round) = (SEATS[number % 2], number / 2 + 1);
        json!({
            "key": format!("fed{number}"), "order": number, "seat": seat, "speaker": speaker,
            "round": round, "phase": "response", "target": null, "section": format!("Round {round}"),
            "section_type": "round", "refers_to": null, "label": null, "quote": null, "rests_on": [], "hidden": false, "text": text,
            "model": MODEL, "server": null, "key_line": text.split_inclusive(". ").next(),
            "thinking": null, "prompt": "", "prompt_tokens": 0, "cached_tokens": 0,
            "output_tokens": 0, "citations": [],
        })
    }

    async fn send(&self, events: impl IntoIterator<Item = Value>) {
        let own = |mut event: Value| {
            event["session"] = self.session.clone();
            event
        };
        let events = events.into_iter().map(own).collect();
        self.window.page.execute("arguments[0].forEach(feed)", vec![events]).await.unwrap();
        self.window.painted().await;
    }

    pub async fn start(&self, turn: &Value) {
        self.send([json!({ "type": "turn_started", "place": turn })]).await;
    }

    pub async fn say(&self, turn: &Value, text: &str) {
        self.send([json!({ "type": "turn_text", "key": turn["key"], "text": text })]).await;
    }

    pub async fn finish(&self, turns: impl IntoIterator<Item = Value>) {
        self.send(turns.into_iter().map(|turn| json!({ "type": "turn_finished", "turn": turn })))
            .await;
    }
}
