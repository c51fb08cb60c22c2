//! A mock of an OpenAI-compatible server, on loopback.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use serde_json::{Value, json};

/// Every reply is preceded by this thought, and reports these counts.
pub const THOUGHT: &str = "Let me ponder the zeppelin.";
pub const USAGE: [u64; 3] = [321, 123, 12];
pub const LM_STUDIO: &str = "organization_owner";

#[derive(Clone)]
pub struct Seen {
    /// The request line and the headers.
    pub head: String,
    pub body: Value,
}

pub enum Answer {
    Says(String),
    /// Says nothing but its thought.
    Thinks,
    /// Its status, any further header lines, and its message.
    Refuses(u16, String, String),
    /// Sends a few words, and hangs up.
    BreaksOff,
    /// Sends a few words, and waits for the client to hang up.
    Stalls,
}

type Script = Arc<dyn Fn(&Seen) -> Answer + Send + Sync>;

pub struct Mock {
    /// Without its "/v1".
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
    script: Arc<Mutex<Script>>,
}

impl Seen {
    /// The last message of the user.
    pub fn asked(&self) -> &str {
        let mut messages = self.body["messages"].as_array().into_iter().flatten();
        let last = messages.rfind(|message| message["role"] == "user");
        last.and_then(|message| message["content"].as_str()).unwrap_or_default()
    }

    /// Whether it only finds out what the server can do.
    pub fn is_trial(&self) -> bool {
        self.asked().contains("Say OK.")
    }

    /// Whether it asks if the user may be at risk.
    pub fn is_screen(&self) -> bool {
        let system = self.body["messages"][0]["content"].as_str();
        let marks = ["crisis helpline", "You read a message closely"];
        system.is_some_and(|text| marks.iter().any(|mark| text.contains(mark)))
    }

    /// Whether it asks for a turn, and neither tries the server, screens nor reads a turn back.
    pub fn is_turn(&self) -> bool {
        let is_read_back = self.asked().contains("Is this advice for or against");
        self.body.is_object() && !self.is_trial() && !self.is_screen() && !is_read_back
    }

    pub fn is_choice(&self) -> bool {
        self.asked().contains("exactly one of these lines")
    }

    /// What a model would say that follows its instructions. The words depend on the seed.
    pub fn obeyed(&self) -> Answer {
        let seed = self.body["seed"].as_u64().unwrap_or(0);
        let given = ["go on from them:\n", "and go on:\n", "nothing else:\n"];
        let start = given.iter().find_map(|words| self.asked().rsplit_once(words));
        let start = start.and_then(|(_, lines)| lines.lines().next()).unwrap_or_default();
        // Enough for a proposal, whatever the seed.
        let words: String = (0..25).map(|n| format!(" w{:03}", (seed >> n) % 997)).collect();
        let end = if self.asked().contains("?？]`") { '?' } else { '.' };
        Answer::Says(if self.is_choice() { start.into() } else { format!("{start}{words}{end}") })
    }
}

impl Mock {
    /// It has the models "big" and "bigger", and names `owner` as theirs. As `LM_STUDIO` it has
    /// that server's own list too.
    pub fn new(owner: &'static str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            seen: Arc::default(),
            script: Arc::new(Mutex::new(Arc::new(Seen::obeyed))),
        };
        let (seen, script) = (Arc::clone(&mock.seen), Arc::clone(&mock.script));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (seen, script) = (Arc::clone(&seen), script.lock().unwrap().clone());
                thread::spawn(move || serve(stream, owner, &seen, &*script));
            }
        });
        mock
    }

    pub fn answer(&self, script: impl Fn(&Seen) -> Answer + Send + Sync + 'static) {
        *self.script.lock().unwrap() = Arc::new(script);
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }

    /// The requests for turns.
    pub fn turns(&self) -> Vec<Seen> {
        self.seen().into_iter().filter(Seen::is_turn).collect()
    }

    /// A command's arguments, with every seat on this server.
    pub fn seating<'a>(&'a self, args: &[&'a str]) -> Vec<&'a str> {
        [args, &["--server", &self.url, "--model", "big"]].concat()
    }

    /// As sessions name it.
    pub fn address(&self) -> String {
        format!("{}/v1", self.url)
    }
}

fn serve(
    mut stream: TcpStream,
    owner: &str,
    seen: &Mutex<Vec<Seen>>,
    script: &dyn Fn(&Seen) -> Answer,
) -> io::Result<()> {
    let (mut reader, mut head) = (BufReader::new(stream.try_clone()?), String::new());
    while reader.read_line(&mut head)? > 2 {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let request = Seen { head, body: serde_json::from_slice(&body).unwrap_or_default() };
    seen.lock().unwrap().push(request.clone());

    let mut begin = |status: u16, more: &str, kind: &str| {
        write!(stream, "HTTP/1.1 {status} X\r\n{more}content-type: {kind}\r\n\r\n")
    };
    if request.head.starts_with("GET /v1/models") {
        let model = |id| json!({"id": id, "owned_by": owner, "max_model_len": 16384});
        begin(200, "", "application/json")?;
        return write!(stream, "{}", json!({"data": [model("big"), model("bigger")]}));
    }
    if owner == LM_STUDIO && request.head.starts_with("GET") {
        let instance =
            |id, context| json!({"id": id, "config": {"context_length": context, "parallel": 4}});
        let list = json!({"models": [{
            "key": "big",
            "params_string": "26B-A4B",
            "max_context_length": 262144,
            "loaded_instances": [instance("bigger", 6000), instance("big", 3000)],
        }]});
        let is_list = request.head.starts_with("GET /api/v1/models");
        let unknown = json!({"error": "Unexpected endpoint or method."});
        begin(200, "", "application/json")?;
        return write!(stream, "{}", if is_list { list } else { unknown });
    }
    let known = request.body["model"].as_str().is_some_and(|name| name.starts_with("big"));
    let answer =
        if known { script(&request) } else { Answer::Refuses(404, "".into(), "none".into()) };
    let text = match &answer {
        Answer::Refuses(status, more, message) => {
            begin(*status, more, "application/json")?;
            return write!(stream, "{}", json!({"error": {"message": message}}));
        }
        Answer::Says(text) => text,
        Answer::Thinks => "",
        Answer::BreaksOff | Answer::Stalls => "and half a",
    };
    begin(200, "", "text/event-stream")?;
    let [prompt, cached, written] = USAGE;
    let usage = json!({
        "prompt_tokens": prompt,
        "prompt_tokens_details": {"cached_tokens": cached},
        "completion_tokens": written,
    });
    let mut send = |choice: Value| {
        let data = json!({"choices": [choice], "usage": usage});
        stream.write_all(format!(": a comment\r\ndata: {data}\r\n\r\n").as_bytes())
    };
    send(json!({"delta": {"reasoning_content": THOUGHT}}))?;
    for word in text.split_inclusive(' ') {
        let chance = |token, chance: f64| json!({"token": token, "logprob": chance.ln()});
        let mut written = chance(word, 0.6);
        written["top_logprobs"] = json!([chance(word, 0.6), chance("No", 0.2)]);
        send(json!({"delta": {"content": word}, "logprobs": {"content": [written]}}))?;
    }
    match answer {
        Answer::BreaksOff => Ok(()),
        Answer::Stalls => reader.read_to_end(&mut body).map(drop),
        _ => {
            send(json!({"delta": {}, "finish_reason": "stop"}))?;
            stream.write_all(b"data: [DONE]\n\n")
        }
    }
}
