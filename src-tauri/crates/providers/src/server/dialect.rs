//! How a request is put to a server, given what that server can do.

use conclave_engine::{Message, Role, Sampling};
use serde_json::{Value, json};

use super::{
    grammar,
    pattern::{ANSWER, Pattern},
    text::{defuse, estimate_tokens},
};

/// What a chat template adds to each message, and to the whole.
const TEMPLATE_TOKENS: [usize; 2] = [6, 30];
/// For the marks or the JSON around an answer.
const SPARE_TOKENS: usize = 16;
const THINKING_TOKENS: usize = 4096;
const RIVALS: usize = 10;

pub struct Request {
    pub messages: Vec<Message>,
    /// The first words of the reply, which are not part of what is returned.
    pub opening: String,
    /// Only vLLM can be held to this.
    pub least_tokens: usize,
    pub most_tokens: usize,
    pub sampling: Sampling,
    /// A regular expression that the reply has to match.
    pub pattern: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fields {
    /// These two go on from an opening, and hold a reply to any pattern.
    Llama,
    Vllm,
    /// These two take the standard ones, and the one that turns thinking off.
    Ollama,
    LmStudio,
    Standard,
    /// Only those that no server lacks.
    Least,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Dialect {
    pub fields: Fields,
    pub system_role: bool,
    pub logprobs: bool,
    /// Whether a choice can be held to a JSON schema.
    pub schema: bool,
    /// The model thinks before it answers, though it is asked not to.
    pub thinks: bool,
    pub begins_in_thought: bool,
    /// A pattern holds only after an opening. Without one, it would be forced on the thought.
    pub pattern_needs_opening: bool,
}

pub(super) fn prompt_tokens(messages: &[Message]) -> usize {
    let each = messages.iter().map(|message| estimate_tokens(&message.content));
    each.map(|tokens| tokens + TEMPLATE_TOKENS[0]).sum::<usize>() + TEMPLATE_TOKENS[1]
}

pub(super) fn role_name(role: Role) -> &'static str {
    match role {
        Role::System => "system",
        Role::User => "user",
        Role::Assistant => "assistant",
    }
}

/// Asks in words for what the server cannot enforce.
fn instruction(opening: &str, pattern: Option<&Pattern>) -> Option<String> {
    let starts = pattern.map_or(&[][..], |pattern| &pattern.starts);
    let lines = starts.iter().map(|start| format!("{opening}{start}").trim().to_owned());
    let mut lines: Vec<_> = lines.collect();
    lines.extend(lines.is_empty().then(|| opening.to_owned()));
    let (several, lines) = (lines.len() > 1, lines.join("\n"));
    let begin = match pattern {
        Some(Pattern { is_choice: true, .. }) => {
            return Some(format!(
                "Reply with exactly one of these lines, and nothing else:\n{lines}"
            ));
        }
        _ if lines.is_empty() => None,
        _ if several => Some(format!("Begin your reply with one of these, and go on:\n{lines}")),
        _ => Some(format!("Begin your reply with these very words, and go on from them:\n{lines}")),
    };
    let form = pattern.map(|Pattern { source, .. }| {
        let what = if opening.is_empty() { "It".into() } else { format!("What follows `{opening}`") };
        format!("Write plain text, with no Markdown. {what} has to fit the regular expression `{source}`.")
    });
    [form, begin].into_iter().flatten().reduce(|form, begin| format!("{form}\n{begin}"))
}

impl Dialect {
    pub fn new(fields: Fields) -> Self {
        Self {
            fields,
            system_role: true,
            logprobs: false,
            schema: false,
            thinks: false,
            begins_in_thought: false,
            pattern_needs_opening: false,
        }
    }

    pub fn continues(&self) -> bool {
        matches!(self.fields, Fields::Llama | Fields::Vllm)
    }

    /// Whether the server holds the reply to its pattern.
    fn enforces(&self, request: &Request) -> bool {
        let is_barred = self.pattern_needs_opening && request.opening.is_empty();
        self.continues() && request.pattern.is_some() && !is_barred
    }

    /// An opening leaves no room for a thought.
    fn prefills(&self, request: &Request) -> bool {
        self.continues() && !request.opening.is_empty()
    }

    /// Whether this reply begins inside a thought that the template has opened.
    pub fn opens_thought(&self, request: &Request) -> bool {
        self.begins_in_thought && !self.prefills(request) && !self.enforces(request)
    }

    pub fn thinking_tokens(&self, request: &Request) -> usize {
        if self.thinks && !self.prefills(request) { THINKING_TOKENS } else { 0 }
    }

    pub fn messages(&self, request: &Request, pattern: Option<&Pattern>) -> Vec<Message> {
        let mut messages = request.messages.clone();
        if let [first, second, ..] = &mut messages[..]
            && first.role == Role::System
            && !self.system_role
        {
            second.content = format!("{}\n\n{}", first.content, second.content);
            messages.remove(0);
        }
        if self.prefills(request) {
            messages.push(Message { role: Role::Assistant, content: request.opening.clone() });
        } else if !self.enforces(request)
            && let Some((last, asked)) =
                messages.last_mut().zip(instruction(&request.opening, pattern))
        {
            last.content = format!("{}\n\n{asked}", last.content);
        }
        messages
    }

    /// The tokens that a reply may take, thinking aside.
    pub fn reply_tokens(&self, request: &Request) -> usize {
        let own = estimate_tokens(&request.opening) + SPARE_TOKENS;
        request.most_tokens + if self.continues() { 0 } else { own }
    }

    pub fn body(
        &self,
        model: &str,
        context: usize,
        request: &Request,
        pattern: Option<&Pattern>,
    ) -> Value {
        let Sampling { seed, temperature, top_p, min_p, .. } = request.sampling;
        // An f32 would go out with a tail of digits that nobody chose.
        let round = |number: f32| (f64::from(number) * 1e4).round() / 1e4;
        let messages = self.messages(request, pattern);
        let reply = self.reply_tokens(request);
        let room = context.saturating_sub(prompt_tokens(&messages) + reply);
        let said = |message: &Message| json!({"role": role_name(message.role), "content": defuse(&message.content)});
        let mut body = json!({
            "model": model,
            "messages": messages.iter().map(said).collect::<Vec<_>>(),
            "stream": true,
            "max_tokens": reply + room.min(self.thinking_tokens(request)),
            "temperature": round(temperature),
        });
        let mut add = |more: Value| {
            more.as_object().into_iter().flatten().for_each(|(name, to)| body[name] = to.clone());
        };
        if self.fields != Fields::Least {
            add(json!({
                // The range that every server takes, and none reads as "random".
                "seed": seed & 0x7fff_ffff,
                "top_p": round(top_p),
                "stream_options": {"include_usage": true},
            }));
        }
        if self.continues() {
            add(json!({"min_p": round(min_p), "chat_template_kwargs": {"enable_thinking": false}}));
            if !request.opening.is_empty() {
                add(json!({"continue_final_message": true, "add_generation_prompt": false}));
            }
        }
        match self.fields {
            // No server's penalty can be told to spare the user's figures and names, so it is off.
            Fields::Llama => add(json!({
                "top_k": 0,
                "dry_multiplier": 0,
                "dry_penalty_last_n": 0,
                "repeat_penalty": 1,
                "timings_per_token": true,
            })),
            Fields::Vllm => add(json!({
                "repetition_penalty": 1,
                "min_tokens": if pattern.is_some() { 0 } else { request.least_tokens },
                "stream_options": {"include_usage": true, "continuous_usage_stats": true},
            })),
            Fields::Ollama | Fields::LmStudio => add(json!({"reasoning_effort": "none"})),
            Fields::Standard | Fields::Least => {}
        }
        let Some(pattern) = pattern else { return body };
        match self.fields {
            Fields::Llama if self.enforces(request) => {
                add(json!({"grammar": grammar::gbnf(&pattern.tree)}))
            }
            // Under its present name, and its older one.
            Fields::Vllm if self.enforces(request) => add(json!({
                "structured_outputs": {"regex": pattern.source},
                "guided_regex": pattern.source,
            })),
            _ if pattern.is_choice && self.schema => {
                let options: Vec<_> = pattern.starts.iter().map(|option| option.trim()).collect();
                let schema = json!({
                    "type": "object",
                    "properties": {ANSWER: {"type": "string", "enum": options}},
                    "required": [ANSWER],
                    "additionalProperties": false,
                });
                add(json!({"response_format": {
                    "type": "json_schema",
                    "json_schema": {"name": "choice", "strict": true, "schema": schema},
                }}));
            }
            _ => {}
        }
        if pattern.is_choice && self.logprobs {
            add(json!({"logprobs": true, "top_logprobs": RIVALS}));
        }
        body
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_is_told_to_put_no_penalty_on_repeats() {
        let request = Request {
            messages: Vec::new(),
            opening: String::new(),
            least_tokens: 0,
            most_tokens: 9,
            sampling: Sampling { repeat_penalty: 0.8, ..Sampling::GREEDY },
            pattern: None,
        };
        let [llama, vllm] =
            [Fields::Llama, Fields::Vllm].map(|is| Dialect::new(is).body("m", 99, &request, None));
        let sent =
            [&llama["dry_multiplier"], &llama["repeat_penalty"], &vllm["repetition_penalty"]];
        assert_eq!(sent, [0, 1, 1]);
        assert_eq!(llama["dry_penalty_last_n"], 0);
    }
}
