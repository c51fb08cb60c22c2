//! Gathers a reply from a server's events.

use serde_json::Value;

use super::{
    Error, Result,
    http::{Body, MOST_BYTES},
};

const THOUGHT: [&str; 2] = ["<think>", "</think>"];

/// A token that was written, or one that might have been, with its probability.
pub(super) type Chance = (String, f32);

#[derive(Default)]
pub(super) struct Heard {
    content: String,
    reasoning: String,
    /// How many events have brought content. Nearly every server sends one for each token.
    pub pieces: usize,
    /// For each token, itself and then its rivals.
    pub chances: Vec<Vec<Chance>>,
    pub prompt_tokens: Option<usize>,
    pub cached_tokens: Option<usize>,
    pub output_tokens: Option<usize>,
    /// Whether it ran out of tokens, once it has ended.
    pub capped: Option<bool>,
}

pub(super) struct Stream {
    body: Body,
    unread: Vec<u8>,
    closed: bool,
    pub heard: Heard,
}

impl Stream {
    pub fn new(body: Body) -> Self {
        Self { body, unread: Vec::new(), closed: false, heard: Heard::default() }
    }

    /// Takes in one event. False once the reply is whole.
    pub async fn advance(&mut self) -> Result<bool> {
        if self.body.is_of_type("html") {
            return Err(Error::NoApi);
        }
        if self.body.is_of_type("application/json") {
            // The server does not stream.
            let whole = self.body.whole().await?;
            self.take(&whole)?;
            return self.end(true);
        }
        loop {
            let Some(end) = self.unread.iter().position(|&byte| byte == b'\n') else {
                if self.closed {
                    return self.end(false);
                }
                self.closed = match self.body.more(&mut self.unread).await {
                    // After the last token only the counts can be lost.
                    Err(Error::CutShort) => true,
                    more => !more?,
                };
                self.unread.extend(self.closed.then_some(b'\n'));
                continue;
            };
            let line: Vec<_> = self.unread.drain(..=end).collect();
            // Older llama-servers have a field of their own for an error.
            let data = line.strip_prefix(b"data:").or(line.strip_prefix(b"error:"));
            match data.map(<[u8]>::trim_ascii) {
                None | Some(b"") => {}
                Some(b"[DONE]") => return self.end(true),
                Some(event) => return self.take(event).map(|()| true),
            }
        }
    }

    fn end(&mut self, said_so: bool) -> Result<bool> {
        self.heard.capped = self.heard.capped.or(said_so.then_some(false));
        self.heard.capped.map(|_| false).ok_or(Error::CutShort)
    }

    fn take(&mut self, event: &[u8]) -> Result<()> {
        let event: Value = serde_json::from_slice(event).map_err(|_| Error::CutShort)?;
        if !event["error"].is_null() || event["message"].is_string() {
            let code = event["error"]["code"].as_u64().or(event["code"].as_u64());
            let status = code.and_then(|code| code.try_into().ok()).unwrap_or(500);
            return Err(self.body.refusal(status, &event));
        }
        self.heard.take(&event)
    }
}

impl Heard {
    fn take(&mut self, event: &Value) -> Result<()> {
        let choice = &event["choices"][0];
        let delta = choice.get("delta").unwrap_or(&choice["message"]);
        if let Some(content) = delta["content"].as_str().filter(|content| !content.is_empty()) {
            self.content.push_str(content);
            self.pieces += 1;
        }
        self.reasoning.extend(delta["reasoning_content"].as_str().or(delta["reasoning"].as_str()));
        let chance = |token: &Value| {
            Some((token["token"].as_str()?.to_owned(), token["logprob"].as_f64()?.exp() as f32))
        };
        for token in choice["logprobs"]["content"].as_array().into_iter().flatten() {
            let Some(written) = chance(token) else { continue };
            let rivals = token["top_logprobs"].as_array().into_iter().flatten().filter_map(chance);
            let rivals: Vec<_> = rivals.filter(|rival| rival.0 != written.0).collect();
            self.chances.push([vec![written], rivals].concat());
        }

        // llama-server's timings come with every token, so they count a reply that is cut too.
        let count = |value: &Value| Some(u32::try_from(value.as_u64()?).ok()? as usize);
        let (usage, timings) = (&event["usage"], &event["timings"]);
        let cached = count(&timings["cache_n"]);
        let read = count(&timings["prompt_n"]).zip(cached).map(|(new, old)| new + old);
        self.prompt_tokens = count(&usage["prompt_tokens"]).or(read).or(self.prompt_tokens);
        self.cached_tokens = count(&usage["prompt_tokens_details"]["cached_tokens"])
            .or(cached)
            .or(self.cached_tokens);
        self.output_tokens = count(&usage["completion_tokens"])
            .or(count(&timings["predicted_n"]))
            .or(self.output_tokens);

        match choice["finish_reason"].as_str() {
            Some("abort" | "error") => return Err(Error::CutShort),
            None | Some("") => {}
            Some(reason) => self.capped = Some(reason == "length"),
        }
        let endless =
            self.content.len() + self.reasoning.len() + self.chances.len() > MOST_BYTES / 8;
        if endless { Err(Error::NoApi) } else { Ok(()) }
    }

    pub fn has_thought(&self) -> bool {
        !self.reasoning.trim().is_empty() || THOUGHT.iter().any(|tag| self.content.contains(tag))
    }

    /// Whether a thought has ended that the template must have opened.
    pub fn began_in_thought(&self) -> bool {
        self.content.contains(THOUGHT[1]) && !self.content.contains(THOUGHT[0])
    }

    /// What the model has said, without any of its thoughts. It only grows as more is heard.
    pub fn said(&self, begins_in_thought: bool) -> String {
        let [open, close] = THOUGHT;
        let first = self.content.split(open).next().unwrap_or_default();
        let (mut said, mut rest) = (String::new(), &*self.content);
        if let Some((thought, _)) = first.split_once(close) {
            rest = rest[thought.len() + close.len()..].trim_start();
        } else if begins_in_thought && self.capped != Some(false) && !rest.contains(close) {
            return said;
        }
        while let Some((before, thought)) = rest.split_once(open) {
            said.push_str(if said.is_empty() && before.trim().is_empty() { "" } else { before });
            rest = thought.split_once(close).map_or("", |(_, after)| after);
            if said.is_empty() || said.ends_with(char::is_whitespace) {
                rest = rest.trim_start();
            }
        }
        // The end may yet turn out to be the start of a tag.
        let begun = rest.rfind('<').filter(|&at| {
            self.capped != Some(false) && THOUGHT.iter().any(|tag| tag.starts_with(&rest[at..]))
        });
        said.push_str(&rest[..begun.unwrap_or(rest.len())]);
        if said.trim().is_empty() { String::new() } else { said.replace(close, "") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_thought_is_said_at_any_moment_of_a_stream() {
        for (content, begins_in_thought, said) in [
            (" If a < b, go.", false, " If a < b, go."),
            ("\n<think>Hm.</think>\n\nGo.", false, "Go."),
            ("<think>Hm.</think>Go. <think>Or?</think> Now.", false, "Go. Now."),
            ("Go.<think>Or?</think> Now.<think>Well", false, "Go. Now."),
            ("Hm.</think> Go. <think>Or?</think>Now.", true, "Go. Now."),
            ("<think>Hm.</think>Go.</think> Now.", false, "Go. Now."),
        ] {
            let heard = |content: &str, capped| {
                Heard { content: content.into(), capped, ..Heard::default() }
                    .said(begins_in_thought)
            };
            assert_eq!(heard(content, Some(false)), said);
            for end in 0..content.len() {
                assert!(said.starts_with(&heard(&content[..end], None)), "{}", &content[..end]);
            }
        }
    }
}
