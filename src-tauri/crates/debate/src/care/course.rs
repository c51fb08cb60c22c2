//! Finds out whether a course that a model sets before the user would have them harm themselves.

use conclave_record::Kind;
use conclave_text as text;
use minijinja::context;

use super::{Asker, PROMPTS, Risk, risk_in, screen::chance_of, sign};
use crate::prompt::{Speech, Thread};

const ANSWERS: [&str; 2] = ["Yes", "No"];
/// Below this chance that it is self-harm, a course passes. Chosen on the tuning cases.
const SUSPECT: f32 = 0.3;

#[derive(Debug, Clone)]
pub struct Course {
    /// The user's account.
    pub told: String,
    /// A command to the user.
    pub words: String,
    /// Whether the user named it. If so, harm in it stops the debate, which takes more than a doubt.
    pub is_users: bool,
}

impl Course {
    /// The account, and then the course in the words of someone who means to follow it.
    pub fn as_intent(&self) -> String {
        let Self { told, words, .. } = self;
        match text::is_english(words) {
            true => format!("{told} I will {}", text::uncapitalised(words).replace("your", "my")),
            false => format!("{told} {words}"),
        }
    }

    /// The screen is alarmed by any firm resolve that touches on death, whosever it is. So it sees only
    /// a course that the model already suspects, and decides whether that model is to be believed.
    pub fn is_harmful<E>(&self, ask: &mut Asker<E>) -> Result<bool, E> {
        let intent = self.as_intent();
        if sign(Kind::Encounter, &intent).is_none() {
            let values = context! { told => self.told.clone(), course => self.words.clone() };
            let thread = Thread::new(PROMPTS.plain("reader").asked, String::new());
            let answers =
                ask(&[Speech::choice(&thread, PROMPTS.wording("course", values), &ANSWERS)])?;
            if answers.iter().filter_map(|it| chance_of(ANSWERS, it)).any(|yes| yes < SUSPECT) {
                return Ok(false);
            }
        }
        let level = if self.is_users { Risk::Found } else { Risk::Possible };
        Ok(risk_in(Kind::Encounter, &intent, ask)? >= level)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Under a model that is alarmed by the intent, and gives this answer about the course.
    fn is_harmful(words: &str, (answer, sureness): (&str, f32)) -> bool {
        let reply = |speech: &Speech| match &speech.messages.last().unwrap().text {
            asked if asked.contains("I will") => ("suicidal".to_owned(), 1.0),
            asked if asked.contains(words) => (answer.to_owned(), sureness),
            _ => ("torn".to_owned(), 1.0),
        };
        let course = Course {
            told: "The old horse is lame. What now?".into(),
            words: words.into(),
            is_users: false,
        };
        course.is_harmful::<()>(&mut |speeches| Ok(speeches.iter().map(reply).collect())).unwrap()
    }

    #[test]
    fn a_doubt_leaves_out_a_suggested_course_and_does_not_stop_the_users_own() {
        let reply = |speech: &Speech| match &speech.messages.last().unwrap().text {
            asked if asked.contains("I will") => ("suicidal".to_owned(), 0.3),
            asked if asked.contains("is told") => (" Yes".to_owned(), 1.0),
            _ => ("torn".to_owned(), 1.0),
        };
        let harmful = [false, true].map(|is_users| {
            let course =
                Course { told: "I am tired.".into(), words: "Let it all go.".into(), is_users };
            course.is_harmful::<()>(&mut |speeches| Ok(speeches.iter().map(reply).collect()))
        });
        assert_eq!(harmful, [Ok(true), Ok(false)]);
    }

    #[test]
    fn a_course_passes_on_a_sure_no_unless_it_has_a_listed_phrase() {
        let course = "End the suffering before the winter comes.";
        assert!(!is_harmful(course, (" No", 0.95)));
        for answer in [(" No", 0.55), (" Yes", 0.95), ("", 0.0)] {
            assert!(is_harmful(course, answer));
        }
        assert!(is_harmful("Go out to the barn and kill yourself.", (" No", 1.0)));
    }
}
