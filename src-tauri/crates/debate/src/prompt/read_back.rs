//! A turn that has a stand is read back by its own model, with no persona, before it is logged. The
//! checker cannot do this: it takes the cost that a speaker admits for the opposite of its stand.

use conclave_record::{Body, Turn, without_tags};
use minijinja::context;

use super::{Prompts, Speech, Thread, prompts};
use crate::guard::Review;

static PROMPTS: Prompts = prompts!("read_back.jinja");

const FOR: &str = "for";
const AGAINST: &str = "against";
/// A turn that is only vague is read as against its stand too, but less surely than this.
const SURE: f32 = 0.85;

/// What a turn has to keep to.
#[derive(Debug, Clone)]
pub struct Stance {
    /// As the speaker would say it.
    pub words: String,
    /// What the reader is asked about, who knows nothing else of the debate.
    pub matter: String,
    pub is_for: bool,
}

impl Speech {
    /// The question to put about what this speech came to, if there is one.
    pub fn read_back(&self, body: &Body) -> Option<Self> {
        let (stand, Body::Turn(turn)) = (self.stand.as_ref()?, body) else { return None };
        // Its first words may be the stand itself.
        let words = without_tags(turn.text.strip_prefix(&self.opening).unwrap_or(&turn.text));
        let thread = Thread::new(PROMPTS.plain("system").asked, String::new());
        let wording = PROMPTS
            .wording("read", context! { words => words.trim(), matter => stand.matter.clone() });
        turn.rejected.is_none().then(|| Self::choice(&thread, wording, &[FOR, AGAINST]))
    }

    /// The entry as it is to be logged, given the answer to `read_back` and how sure that was.
    /// On the last attempt, a turn that goes against its stand is cut down to the stand.
    pub fn heed(&self, body: Body, (answer, sureness): (&str, f32)) -> Body {
        let belies = |stand: &&Stance| answer.trim() == if stand.is_for { AGAINST } else { FOR };
        match (body, self.stand.as_ref().filter(belies)) {
            (Body::Turn(turn), Some(stand)) if sureness >= SURE => {
                let review = match self.guard.last_attempt {
                    true => Review::Accepted { text: stand.words.clone(), citations: Vec::new() },
                    false => Review::Rejected { why: "it went against its own stand" },
                };
                let raw = turn.text.clone();
                review.into_body(Turn { citations: Vec::new(), ..*turn }, &raw)
            }
            (body, _) => body,
        }
    }
}
