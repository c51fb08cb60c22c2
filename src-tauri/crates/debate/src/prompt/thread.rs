//! One speaker's conversation. It only ever grows at its end, so the engine's cache holds all of
//! it, until it is condensed in one step.

use conclave_record::Hit;
use conclave_text as text;

use super::{Message, Role, Wording};

/// An exhibit is never cut to fewer words than this.
const LEAST_WORDS: usize = 12;

/// Some of a model's words, with the keys of the turns that they come from.
#[derive(Debug, Clone, Default)]
pub struct Words {
    pub text: String,
    pub keys: Vec<String>,
}

impl From<Spoken> for Words {
    fn from(spoken: Spoken) -> Self {
        Self { text: spoken.text, keys: vec![spoken.key] }
    }
}

impl Words {
    /// Empty for a task that failed.
    pub fn of(spoken: Option<Spoken>) -> Self {
        spoken.map(Self::from).unwrap_or_default()
    }

    /// The same without the first words that it was given.
    pub fn replied(spoken: Option<Spoken>) -> Self {
        let text = spoken.as_ref().map(|spoken| spoken.reply().to_owned());
        Self { text: text.unwrap_or_default(), ..Self::of(spoken) }
    }

    /// Words that come from no turn.
    pub fn plain(text: String) -> Self {
        Self { text, keys: Vec::new() }
    }

    /// Each on a line of its own.
    pub fn lines(all: &[Self]) -> Self {
        let lines: Vec<_> = all.iter().map(|words| &*words.text).collect();
        Self {
            text: lines.join("\n"),
            keys: all.iter().flat_map(|words| words.keys.clone()).collect(),
        }
    }

    pub fn found(hits: &[Hit]) -> Self {
        let hits = hits.iter().map(|hit| format!("({}) {}", hit.cited(), hit.text));
        Self::plain(hits.collect::<Vec<_>>().join("\n"))
    }
}

/// A turn that its guard accepted.
pub struct Spoken {
    pub key: String,
    pub text: String,
    pub asked: String,
    pub opening: String,
    /// Which of the wordings it answered.
    pub wording: usize,
    pub model: String,
    pub sureness: f32,
}

impl Spoken {
    /// What the model wrote, without the first words that it was given.
    pub fn reply(&self) -> &str {
        self.text.strip_prefix(&self.opening).unwrap_or(&self.text).trim()
    }

    /// How likely the model held one of two options to be, having chosen either.
    pub fn chance_of(&self, option: &str) -> f32 {
        if self.reply() == option { self.sureness } else { 1.0 - self.sureness }
    }
}

#[derive(Debug, Clone)]
struct Exchange {
    asked: String,
    said: String,
    gist: String,
}

#[derive(Debug, Clone, Default)]
pub struct Thread {
    pub system: String,
    /// The user's question. Like the system text, it is never condensed.
    brief: String,
    /// Texts put before the speaker, each with its title.
    exhibits: Vec<(String, String)>,
    /// A line for each thing that is no longer there in full, oldest first.
    digest: Vec<String>,
    exchanges: Vec<Exchange>,
    /// The keys of the turns that have been put into this thread.
    pub sees: Vec<String>,
    /// What it holds of the user's documents.
    pub given: String,
    /// The turns in it. Their figures have passed a guard, and may come from documents that it lacks.
    pub vetted: String,
    /// Texts in it that the reply to a task must not copy.
    pub not_to_copy: Vec<String>,
    /// Words that the reply to a task does without.
    pub avoided: Vec<String>,
    /// Whether a call that cannot be made to fit the context is given up, and does not stop the session.
    pub is_optional: bool,
}

/// What stands in curly quotation marks, which may be nested.
fn quoted(text: &str) -> String {
    let mut depth = 0;
    let is_inside = |&c: &char| {
        depth = (depth + i32::from(c == '“') - i32::from(c == '”')).max(0);
        depth > 0
    };
    text.chars().filter(is_inside).collect()
}

impl Thread {
    pub fn new(system: String, brief: String) -> Self {
        Self { system, brief, ..Self::default() }
    }

    pub fn note(&mut self, line: String) {
        self.digest.push(line);
    }

    /// Says that a text in this thread's prompts comes from the user's documents.
    pub fn give(&mut self, text: &str) {
        self.given.extend([text, "\n"]);
    }

    /// An empty one is left out.
    pub fn exhibit(&mut self, title: &str, words: &Words) {
        // Words that come from no turn are a document's, and so is what a turn quotes.
        match words.keys.is_empty() {
            true => self.give(&words.text),
            false => {
                self.give(&quoted(&words.text));
                self.vetted.extend([&words.text, "\n"]);
            }
        }
        if !words.text.trim().is_empty() {
            self.exhibits.push((title.to_owned(), words.text.trim().to_owned()));
            self.sees.extend_from_slice(&words.keys);
        }
    }

    /// Goes on from a turn that was spoken in this thread.
    pub fn remember(&mut self, spoken: &Spoken) {
        let gist = format!("You said: {}", text::leading(&spoken.text, 80));
        self.record(spoken.asked.clone(), spoken.text.clone(), gist);
        self.sees.push(spoken.key.clone());
    }

    /// `gist` is the line that will stand for the exchange once it is condensed.
    pub fn record(&mut self, asked: String, said: String, gist: String) {
        self.exchanges.push(Exchange { asked, said, gist });
    }

    /// Goes through the examples numbered from 0, up to the first that is empty. Each one's first words
    /// are its answer.
    pub fn teach(&mut self, example: impl Fn(u32) -> Wording) {
        for example in (0..).map(example).take_while(|example| !example.asked.is_empty()) {
            self.record(example.asked, example.opening, String::new());
        }
    }

    pub fn messages(&self, asked: &str) -> Vec<Message> {
        let message = |role, text: &str| Message { role, text: text.to_owned() };
        let mut messages = vec![message(Role::System, &self.system)];
        for exchange in &self.exchanges {
            messages.push(message(Role::User, &exchange.asked));
            messages.push(message(Role::Assistant, &exchange.said));
        }
        messages.push(message(Role::User, asked));
        let exhibits: Vec<_> =
            self.exhibits.iter().map(|(title, text)| format!("{title}:\n{text}")).collect();
        let first = std::mem::take(&mut messages[1].text);
        let parts = [self.brief.clone(), exhibits.join("\n\n"), self.digest.join("\n"), first];
        messages[1].text =
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n");
        messages
    }

    pub fn can_condense(&self) -> bool {
        !(self.exchanges.is_empty() && self.digest.is_empty() && self.exhibits.is_empty())
    }

    /// Shrinks a prompt of `tokens` to about half of `room`, so that it need not be done again soon.
    pub fn condense(&mut self, asked: &str, tokens: u32, room: u32) {
        let size = |thread: &Self| {
            thread.messages(asked).iter().map(|message| message.text.len()).sum::<usize>()
        };
        let goal = size(self) * room as usize / (2 * tokens.max(1) as usize);
        match (self.exhibits.is_empty(), self.digest.len()) {
            (true, _) => {}
            (false, 0) => return self.shorten_exhibits(),
            (false, notes) => return self.digest.truncate(notes / 2),
        }
        while size(self) > goal && !self.exchanges.is_empty() {
            self.digest.extend(Some(self.exchanges.remove(0).gist).filter(|gist| !gist.is_empty()));
        }
        // The gists are worth more than the halving: they go only as far as they have to.
        while size(self) > goal * 7 / 4 && !self.digest.is_empty() {
            self.digest.remove(0);
        }
    }

    /// Cuts the long exhibits by a third. The step does not depend on the question, so that questions
    /// about the same exhibits still share them. Once all are short, the later half goes.
    fn shorten_exhibits(&mut self) {
        let longest =
            self.exhibits.iter().map(|exhibit| text::words(&exhibit.1).len()).max().unwrap_or(0);
        if longest * 2 / 3 < LEAST_WORDS {
            return self.exhibits.truncate(self.exhibits.len() / 2);
        }
        for (_, exhibit) in &mut self.exhibits {
            *exhibit = text::leading(exhibit, longest * 2 / 3);
        }
    }

    /// Leaves only the gists of the last `keep` exchanges.
    pub fn rebuild(&mut self, keep: usize) {
        self.digest.extend(self.exchanges.drain(..).map(|exchange| exchange.gist));
        self.digest.drain(..self.digest.len().saturating_sub(keep));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_gives_all_that_it_quotes_and_none_of_its_own_words() {
        let (mut thread, text) = (Thread::default(), "On “We ask “no fees” of you”: it is vague.");
        thread.exhibit("A finding", &Words { text: text.into(), keys: vec!["10.finding".into()] });
        assert_eq!(thread.given, "“We ask “no fees” of you\n");
    }
}
