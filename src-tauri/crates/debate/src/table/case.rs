//! What the table knows of the user's case, and where each seat stands on it.

use conclave_record::without_tags;
use conclave_text as text;

use super::{Table, prompt};
use crate::{
    guard::said_back,
    prompt::{Stance, Thread},
};

/// The user's sentences that ask nothing.
pub fn particulars(words: &str) -> Vec<String> {
    text::typed_sentences(words).into_iter().filter(|told| !asks(told)).collect()
}

/// A further line of a brief.
pub(super) fn also_said(words: &str) -> String {
    format!("\nThe person also said: \"{words}\"")
}

fn asks(sentence: &str) -> bool {
    sentence.ends_with(['?', '？'])
}

impl Table<'_> {
    /// Adds the user's answer to the case. It comes before any seat has spoken.
    pub fn take_answer(&mut self, question: &str, answer: String) {
        self.brief.extend(["\n", &prompt::answered(question, &answer)]);
        self.told.extend([" (", question, " ", &answer, ")"]);
        // By itself an answer may be a bare "No".
        self.case.particulars.push(text::one_line(&format!("{question} {answer}")));
        self.briefed_with(answer);
    }

    /// Puts the user's corrected particulars in place of all that they said before, in every prompt.
    pub fn restate(&mut self, particulars: Vec<String>) {
        let asked =
            text::typed_sentences(&self.script.setup.question).into_iter().filter(|it| asks(it));
        let told = particulars.iter().cloned().chain(asked).collect::<Vec<_>>().join(" ");
        self.brief = prompt::restated(&told);
        self.told.clone_from(&told);
        self.case.particulars = particulars;
        self.script.user.topic = Some(told.clone());
        self.briefed_with(told);
    }

    fn briefed_with(&mut self, words: String) {
        self.script.user.words.push(words);
        self.briefed = self.script.user.words.len();
        self.passed_on = self.briefed;
    }

    /// What the user has said since the case was settled.
    pub fn later_words(&self) -> Vec<String> {
        self.script.user.words[self.briefed..].to_vec()
    }

    /// The brief, and what the user has said since.
    pub fn brief_so_far(&self) -> String {
        self.brief.clone() + &self.later_words().iter().map(|it| also_said(it)).collect::<String>()
    }

    /// Begins each seat's conversation from the case as it now stands.
    pub fn brief_seats(&mut self) {
        for (seat, own) in self.script.setup.seats.iter().enumerate() {
            let mut thread = prompt::thread(self.script.setup, own, &self.brief);
            self.show_options(&mut thread);
            self.chairs[seat].thread = thread;
        }
    }

    /// Lets a thread's prompts hold the options and the questions that were asked, with their figures.
    pub fn show_options(&self, thread: &mut Thread) {
        thread.sees.extend_from_slice(&self.case_keys);
        for option in &self.case.options {
            thread.vetted.extend([&without_tags(option), "\n"]);
        }
    }

    /// Where the option that the user did not name stands, unless they have taken it out.
    pub fn middle_option(&self) -> Option<usize> {
        self.case.options.iter().position(|option| Some(option) == self.middle.as_ref())
    }

    /// The conversation of a thinker with no teaching.
    pub fn plain_thinker(&self) -> Thread {
        let mut thread = prompt::plain_thinker(self.script.setup, &self.brief);
        self.show_options(&mut thread);
        thread
    }

    /// An option as a seat would urge it. The user may have written "Stay with my father".
    pub fn urged(&self, option: usize) -> String {
        let option = without_tags(&self.case.options[option]);
        let is_english = self.script.setup.language().is_none();
        if is_english { text::capitalised(&said_back(&option)) } else { option }
    }

    /// Whether the seats argue sides that they were given, and not their choices.
    pub fn has_sides(&self) -> bool {
        self.chairs.iter().any(|chair| chair.side.is_some())
    }

    /// What a seat argues for: its side, or the option that it chose. A judge argues for nothing.
    pub fn stand_of(&self, seat: usize) -> Option<String> {
        let chair = &self.chairs[seat];
        match self.has_sides() {
            true => chair.side.as_ref().map(|side| format!("{}.", side.stance)),
            false => chair.stand.map(|option| self.urged(option)),
        }
    }

    /// The same, for reading a turn back. A side may say no more than "The motion is wrong".
    pub fn stance_of(&self, seat: usize) -> Option<Stance> {
        let words = self.stand_of(seat)?;
        Some(match self.chairs[seat].side {
            Some(_) => {
                Stance { words, matter: self.proposition.clone(), is_for: seat == self.bench[0] }
            }
            None => Stance { matter: words.clone(), words, is_for: true },
        })
    }

    /// Whether two seats are known to stand apart.
    pub fn differ(&self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|seat| &self.chairs[seat]);
        match (&a.side, &b.side) {
            (None, None) => a.stand != b.stand,
            (a, b) => a.is_some() && b.is_some(),
        }
    }

    /// Whether two seats have freely chosen the same option.
    pub fn are_allies(&self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|seat| &self.chairs[seat]);
        a.stand.is_some() && a.stand == b.stand && a.side.is_none() && b.side.is_none()
    }
}
