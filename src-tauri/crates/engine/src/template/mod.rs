//! A model's chat template, run in a sandbox that never sees the text of a message.

mod jinja;

use minijinja::{context, value::Serde};
use serde::Serialize;

use crate::{Error, Result, gguf::Gguf, tokenizer::named_token};

/// What opens and closes a block of thinking.
pub(crate) const THINKING: [&str; 2] = ["<think>", "</think>"];
/// Gemma 4 thinks in a channel, which begins with its name.
pub(crate) const CHANNEL: [&str; 2] = ["<|channel>", "<channel|>"];
/// What its template puts in the system turn when thinking is on.
const THINK: &str = "<|think|>";
/// From the private use area, on each side of a message's number.
const MARK: char = '\u{f8f0}';

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    System,
    User,
    Assistant,
}

#[derive(Debug, Clone, Serialize)]
pub struct Message {
    pub role: Role,
    pub content: String,
}

/// Part of a prompt. Only what came from the template may hold control tokens.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Piece {
    pub text: String,
    pub from_template: bool,
}

pub struct ChatTemplate {
    compiled: jinja::Compiled,
    bos_token: String,
    eos_token: String,
    /// Otherwise the template refuses or drops the system text, or moves it to the last message,
    /// which would spoil every cached prefix. The text then opens the first user message.
    has_system_role: bool,
}

impl ChatTemplate {
    pub fn read(gguf: &Gguf) -> Result<Self> {
        let source = gguf.text("tokenizer.chat_template")?.ok_or(Error::NoTemplate)?;
        let tokens = gguf.need(Gguf::texts, "tokenizer.ggml.tokens")?;
        let name =
            |role| Ok::<_, Error>(named_token(gguf, role)?.map_or("", |id| &tokens[id as usize]));
        Self::new(source, name("bos")?, name("eos")?)
    }

    /// Compiles a template with the settings that transformers uses.
    pub fn new(source: &str, bos_token: &str, eos_token: &str) -> Result<Self> {
        let mut template = Self {
            compiled: jinja::Compiled::new(source)?,
            bos_token: bos_token.to_owned(),
            eos_token: eos_token.to_owned(),
            has_system_role: true,
        };
        let pieces = match template.try_out() {
            // Trying again without the system role would only double the wait.
            Err(Error::Template(cause)) if cause == jinja::HALTED => {
                return Err(Error::Template(cause));
            }
            other => other.unwrap_or_default(),
        };
        let first = pieces.iter().find(|piece| !piece.from_template);
        template.has_system_role = first.is_some_and(|piece| piece.text == "System");
        Ok(template)
    }

    /// Renders a short conversation, in which each message is the name of its role.
    pub(crate) fn try_out(&self) -> Result<Vec<Piece>> {
        let roles = [Role::System, Role::User, Role::Assistant, Role::User];
        self.render(&roles.map(|role| Message { role, content: format!("{role:?}") }), "")
    }

    /// Renders messages as they are, ready for the reply. For inspection: text can steer the template.
    pub fn render_directly(&self, messages: impl Serialize) -> Result<String> {
        self.frame(messages, false)
    }

    fn frame(&self, messages: impl Serialize, enable_thinking: bool) -> Result<String> {
        self.compiled.render(context! {
            messages => Serde(messages),
            add_generation_prompt => true,
            enable_thinking => enable_thinking,
            bos_token => self.bos_token.as_str(),
            eos_token => self.eos_token.as_str(),
            tools => (),
            documents => (),
        })
    }

    /// The prompt for a reply that starts with `opening`, with no thinking.
    pub fn render(&self, messages: &[Message], opening: &str) -> Result<Vec<Piece>> {
        let mut frame = self.frame(self.stand_ins(messages), false)?;
        // Some templates open a thinking block whatever they are told.
        if frame.trim_end().ends_with(THINKING[0]) {
            frame = format!("{}\n\n{}\n\n", frame.trim_end(), THINKING[1]);
        }
        Self::splice(&frame, messages, opening)
    }

    /// A prompt that ends inside a thinking block, and what is to follow the thought. None unless
    /// the template opens such a block, asks for one, or closes one only when thinking is off.
    pub fn render_thinking(
        &self,
        messages: &[Message],
        opening: &str,
    ) -> Result<Option<[Vec<Piece>; 2]>> {
        let ([open, close], stand_ins) = (THINKING, self.stand_ins(messages));
        let mut frame = self.frame(&stand_ins, true)?;
        let mut closing = format!("\n{close}\n\n");
        if frame.contains(THINK) {
            (frame, closing) = (format!("{frame}{}thought\n", CHANNEL[0]), CHANNEL[1].into());
        } else if !frame.trim_end().ends_with(open) {
            let is_closed = |frame: &str| frame.trim_end().ends_with(close);
            if is_closed(&frame) || !is_closed(&self.frame(&stand_ins, false)?) {
                return Ok(None);
            }
            frame = format!("{frame}{open}\n");
        }
        let closing = Self::splice(&closing, &[], opening)?;
        Ok(Some([Self::splice(&frame, messages, "")?, closing]))
    }

    /// Puts each message in the place of its stand-in.
    fn splice(frame: &str, messages: &[Message], opening: &str) -> Result<Vec<Piece>> {
        let (mut pieces, mut placed) = (Vec::new(), vec![false; messages.len()]);
        for (at, part) in frame.split(MARK).enumerate() {
            let from_template = at % 2 == 0;
            let text = match part.parse::<usize>() {
                _ if from_template => part,
                Ok(index) if placed.get(index) == Some(&false) => {
                    placed[index] = true;
                    messages[index].content.trim()
                }
                _ => return Err(Error::Template("it alters or repeats a message".into())),
            };
            pieces.push(Piece { text: text.to_owned(), from_template });
        }
        if placed.contains(&false) {
            return Err(Error::Template("it leaves out a message".into()));
        }
        pieces.push(Piece { text: opening.to_owned(), from_template: false });
        pieces.retain(|piece| !piece.text.is_empty());
        Ok(pieces)
    }

    /// Each message's number, within its own outer white space, which the template may trim.
    fn stand_ins(&self, messages: &[Message]) -> Vec<Message> {
        let stand_in = |(index, Message { role, content }): (usize, &Message)| {
            let (before, rest) = content.split_at(content.len() - content.trim_start().len());
            let after = &rest[rest.trim_end().len()..];
            Message { role: *role, content: format!("{before}{MARK}{index}{MARK}{after}") }
        };
        let mut stand_ins: Vec<_> = messages.iter().enumerate().map(stand_in).collect();
        if let [system, user, ..] = &mut stand_ins[..]
            && (system.role, user.role) == (Role::System, Role::User)
            && !self.has_system_role
        {
            user.content = format!("{}\n\n{}", system.content, user.content);
            stand_ins.remove(0);
        }
        stand_ins
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render(source: &str, content: &str) -> Result<Vec<Piece>> {
        ChatTemplate::new(source, "<s>", "</s>")?
            .render(&[Message { role: Role::User, content: content.into() }], "So")
    }

    #[test]
    fn the_template_cannot_see_or_run_a_message() {
        let source = "{{ bos_token }}{% if '/think' in messages[0].content %}THINK{% endif %}{{ messages[0].content | trim }}!";
        let text = "src/thinker.rs {{ 7*7 }} \u{f8f0}0\u{f8f0}";
        let pieces = render(source, text).unwrap();
        let pieces: Vec<_> =
            pieces.iter().map(|piece| (piece.text.as_str(), piece.from_template)).collect();
        assert_eq!(pieces, [("<s>", true), (text, false), ("!", true), ("So", false)]);
    }

    fn text(source: &str, messages: &[(Role, &str)]) -> String {
        let message = |&(role, content): &(Role, &str)| Message { role, content: content.into() };
        let messages: Vec<_> = messages.iter().map(message).collect();
        let pieces = ChatTemplate::new(source, "", "").unwrap().render(&messages, "").unwrap();
        pieces.into_iter().map(|piece| piece.text).collect()
    }

    #[test]
    fn system_text_stays_first_whatever_the_template_would_do_with_it() {
        let talk =
            [(Role::System, "S"), (Role::User, "U"), (Role::Assistant, "A"), (Role::User, "V")];
        let show = "{{ m.role[0] }}:{{ m.content }};";
        let moved = "{{ messages[0].content if loop.last and messages[0].role == 'system' }}";
        for (other_role, system_role, expected) in [
            (show, show, "s:S;u:U;a:A;u:V;"),
            (show, "{{ raise_exception('no') }}", "u:S\n\nU;a:A;u:V;"),
            (show, "", "u:S\n\nU;a:A;u:V;"),
            (&format!("{moved}{show}"), "", "u:S\n\nU;a:A;u:V;"),
        ] {
            let source = [
                "{% for m in messages %}{% if m.role == 'system' %}",
                system_role,
                "{% else %}",
                other_role,
                "{% endif %}{% endfor %}",
            ];
            assert_eq!(text(&source.concat(), &talk), expected);
        }
    }

    #[test]
    fn only_the_template_trims_a_message() {
        let source = "[{{ messages[0].content }}][{{ messages[1].content | trim }}]";
        assert_eq!(text(source, &[(Role::User, " a\n"), (Role::User, " b\n")]), "[ a\n][b]");
    }

    #[test]
    fn no_prompt_ends_inside_a_thinking_block() {
        for ending in [
            "{{ '<think>\\n' }}",
            "{{ '<think>\\n\\n</think>\\n\\n' if enable_thinking is false }}",
        ] {
            let source = format!("{{{{ messages[0].content }}}}{ending}");
            assert_eq!(text(&source, &[(Role::User, "U")]), "U<think>\n\n</think>\n\n");
        }
    }

    #[test]
    fn only_a_template_that_knows_thinking_leaves_a_block_open() {
        let thinking = |ending: &str| {
            let template =
                ChatTemplate::new(&["{{ messages[0].content }}", ending].concat(), "", "");
            let user = Message { role: Role::User, content: "U".into() };
            let parts = template.unwrap().render_thinking(&[user], "So").unwrap()?;
            Some(parts.map(|pieces| pieces.into_iter().map(|piece| piece.text).collect::<String>()))
        };
        for ending in ["{{ '<think>\\n' }}", "{{ '<think></think>' if not enable_thinking }}"] {
            assert_eq!(thinking(ending).unwrap(), ["U<think>\n", "\n</think>\n\nSo"]);
        }
        let asked = thinking("{{ '<|think|>' if enable_thinking }}").unwrap();
        assert_eq!(asked, ["U<|think|><|channel>thought\n", "<channel|>So"]);
        assert_eq!([thinking(""), thinking("<think></think>")], [None, None]);
    }

    #[test]
    fn a_long_expression_is_refused_before_it_is_compiled() {
        for step in ["+a", "~a", "-1", "*1", " or a", " and a"] {
            let source = ["{{ a", &step.repeat(10_000), " }}"].concat();
            let message = render(&source, "hello").unwrap_err().to_string();
            assert!(message.contains("10000 operators"), "{message}");
        }
    }

    #[test]
    fn work_that_fuel_does_not_pay_for_is_halted() {
        let doubled = "{% set n = namespace(a=[0], b=[0]) %}{% for i in range(60) %}\
            {% set n.a = [n.a, n.a] %}{% set n.b = [n.b, n.b] %}{% endfor %}";
        for then in ["{{ {n.a: 1, 2: 3} }}", "{{ n.a in [n.b] }}"] {
            let message = render(&[doubled, then].concat(), "hello").unwrap_err().to_string();
            assert!(message.contains(jinja::HALTED), "{then}: {message}");
        }
    }

    #[test]
    fn the_deepest_nesting_does_not_overflow_the_stack() {
        let (open, close) = ("[".repeat(40), "]".repeat(40));
        for (rounds, then) in [
            (9999, ""),
            (2000, "{{ n.l }}"),
            (2000, "{{ n.l == [n.l] }}"),
            (2000, "{{ {n.l: 1} }}"),
        ] {
            let nest =
                format!("{{% for a in range({rounds}) %}}{{% set n.l = {open}n.l{close} %}}");
            let source = ["{% set n = namespace(l=[]) %}", &nest, "{% endfor %}", then];
            assert!(render(&source.concat(), "hello").is_err());
        }
        for step in [".a", "|e"] {
            assert!(render(&["{{ a", &step.repeat(32_000), " }}"].concat(), "hello").is_err());
        }
    }

    #[test]
    fn unusable_templates_are_refused() {
        for (source, cause) in [
            (
                "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}",
                "fuel",
            ),
            ("{% for a in range(9999) %}{{ 'x' * 9999 }}{% endfor %}", "chat template"),
            ("{{ raise_exception('no system role') }}", "no system role"),
            ("{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}", "recursion"),
            (
                "{% set n = namespace(s='x') %}{% for a in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}",
                "fuel",
            ),
            (
                "{% set n = namespace(l=[]) %}{% for a in range(99) %}{% set n.l = [n.l] %}{% endfor %}{{ n.l | tojson }}",
                "nests",
            ),
            ("{{ [1] | tojson(indent=10**12) }}", "without end"),
            ("{{ messages[0].content * 2 }}", "repeats a message"),
            ("nothing", "leaves out a message"),
            ("{% if %}", "syntax"),
        ] {
            let message = render(source, "hello").unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
