//! The part of the result that sets out a decision: each option's gain and cost, the point of
//! difference, and what to find out by when.

use conclave_record::{Course, Detail, Phase, Section, without_tags};
use conclave_text::{self as text, Unit};
use minijinja::context;

use super::{
    case::{SENTENCE, advised},
    stands,
};
use crate::{
    guard::takes_their_life,
    prompt::{Form, Thread, Wording, any_of},
    script::{Script, each},
    table::Table,
};

/// Part of a sentence, up to a comma.
const CLAUSE: &str = r#"([^\n.,。#*"]|[0-9][.,][0-9]){8,}"#;
const SENTENCE_TOKENS: u32 = 50;
/// Fewer words before a comma only lead up to the point.
const CLAUSE_WORDS: usize = 6;
const INQUIRIES: usize = 3;
/// The labels of the lines that are asked for.
const GAIN: &str = "Gain:";
const COST: &str = "Cost:";
const WOULD_CHANGE: &str = "What would tip it:";
const FIRST_STEP: &str = "First step:";
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const DEADLINE_TOKENS: u32 = 16;
const NO_DEADLINE: &str =
    "By when: no deadline was found in your words. If you have none, allow a week.";

/// What the moderator has to write. It depends on where the seats stand, and not on their closings.
pub struct Tasks(Vec<(Thread, Wording, Form)>);

/// Its replies, with an empty one for a task that failed.
pub struct Drafts(Vec<String>);

/// What the insights end with, where the drafts gave it soundly.
#[derive(Default)]
pub struct Ending {
    /// The sentence that has been quoted as the deadline.
    pub deadline: Option<String>,
    /// The model's words that the page shows.
    pub covered: String,
    pub would_change: Option<String>,
    pub next_step: Option<String>,
}

impl Tasks {
    /// `apart` are the claims of the two seats that are furthest apart.
    pub fn new(table: &Table, apart: Option<[usize; 2]>) -> Self {
        let options: Vec<_> =
            table.case.options.iter().map(|option| without_tags(option)).collect();
        if options.is_empty() {
            return Self(Vec::new());
        }
        // All are weighed in one reply. Weighed alone, an option is given what belongs to another.
        let weighed = options.iter().zip(1..).skip(1).map(|(option, number)| {
            let option = any_of(&[option]);
            format!(r"\n\nOption {number}: {option}\n{GAIN} {SENTENCE}\n{COST} {SENTENCE}")
        });
        let weighed = format!(r" {SENTENCE}\n{COST} {SENTENCE}{}", weighed.collect::<String>());
        // First words keep each line to its job. They leave no room to say which way an answer would
        // tip the decision, which a model often gets backwards. They are English, so in another
        // language the last two lines are left to the insights.
        let ending = format!(
            r"\n\n{WOULD_CHANGE} It could turn on whether {CLAUSE}\.\n\n{FIRST_STEP} Today you can {SENTENCE}"
        );
        let is_english = table.script.setup.language().is_none();
        let [ask, ending] = if is_english { ["Ask ", &ending] } else { [""; 2] };
        let inquiries = (2..=INQUIRIES).map(|number| format!(r"\n{number}\. {ask}{SENTENCE}"));
        let plan = format!(" {SENTENCE}{}{ending}", inquiries.collect::<String>());
        let stands = apart.map(|turns| turns.map(|turn| table.chairs[table.said[turn].seat].stand));
        let disputed = match stands {
            Some([Some(a), Some(b)]) if a != b => [a.min(b) + 1, a.max(b) + 1],
            _ => [1, 2],
        };
        let tasks = [
            ("weigh", weighed, 3 * SENTENCE_TOKENS * options.len() as u32),
            ("crux", format!(" ?{SENTENCE}"), 2 * SENTENCE_TOKENS),
            ("plan", plan, 6 * SENTENCE_TOKENS),
            ("deadline", r#"[^\n"]{3,30}""#.into(), DEADLINE_TOKENS),
        ];
        let task = |(task, pattern, most)| {
            let values = context! { options => options.clone(), disputed => disputed.to_vec() };
            let (thread, wording) = advised(table, task, values);
            (thread, wording, Form::Likeliest(pattern, most))
        };
        Self(tasks.map(task).into())
    }

    /// How many places it takes.
    pub fn room(&self) -> u32 {
        self.0.len() as u32
    }

    pub async fn write(self, mut script: Script<'_>) -> Drafts {
        let write = async |script: &mut Script, (thread, wording, form)| {
            let written = script.work(None, Phase::Options, &thread, wording, form).await;
            written.map(|written| written.text).unwrap_or_default()
        };
        Drafts(each(&mut script, self.0, 1, write).await)
    }
}

/// `apart` are as for the tasks. A line is left out unless it is whole, and keeps to the user's
/// figures and to whose life it is.
pub async fn set_out(
    table: &mut Table<'_>,
    Drafts(drafts): Drafts,
    apart: Option<[usize; 2]>,
) -> Ending {
    let [weighed, crux_draft, plan, deadline] = &drafts[..] else { return Ending::default() };
    table.script.enter(Section::Options);
    let (figures, particulars) =
        (table.script.figures(&table.moderator_desk().thread), &table.case.particulars);
    let line = |draft: &str, label: &str, at: usize| {
        let line = draft.lines().filter_map(|line| line.strip_prefix(label)).nth(at)?;
        let is_sound = text::ends_sentence(line)
            && figures.strange(line).is_empty()
            && !takes_their_life(line, particulars);
        is_sound.then(|| text::one_line(line))
    };
    // Other languages put a comma before clauses that a sentence cannot do without.
    let is_english = table.script.setup.language().is_none();
    let brief = |label, at| {
        let line = line(weighed, label, at).unwrap_or_default();
        if is_english { first_clause(&line) } else { line }
    };
    let course = |(at, backers): (usize, Vec<&str>)| Course {
        text: table.case.options[at].clone(),
        backers: backers.into_iter().map(Into::into).collect(),
        gain: brief(GAIN, at),
        cost: brief(COST, at),
    };
    let courses: Vec<_> = stands::backers(table).into_iter().enumerate().map(course).collect();
    let mut items: Vec<_> =
        (1..=INQUIRIES).filter_map(|number| line(plan, &format!("{number}."), 0)).collect();
    items.dedup();
    let is_doubtful = is_english && is_a_span(deadline);
    let deadline =
        pointed_at(deadline, particulars.iter().cloned().chain(text::typed_sentences(&table.told)));
    let by_when = match (&deadline, particulars.iter().rfind(|told| names_a_day(told))) {
        (Some(told), _) if !is_doubtful => {
            format!("By when: before your deadline. You wrote: “{told}”")
        }
        (Some(told), _) | (None, Some(told)) => {
            format!("By when: allow a week, or less if this is your deadline: “{told}”")
        }
        (None, None) => NO_DEADLINE.into(),
    };
    let [would_change, next_step] = [WOULD_CHANGE, FIRST_STEP].map(|label| line(plan, label, 0));
    let crux = line(crux_draft, "", 0);
    let weights = courses.iter().flat_map(|course| [&course.gain, &course.cost]);
    let shown = weights.chain(&items).chain(&crux).chain(&would_change).chain(&next_step);
    let covered = shown.cloned().collect::<Vec<_>>().join("\n");

    let place = table.script.place(Phase::Options, None);
    table.script.report(place, Detail::Options { courses }).await;
    if let Some(crux) = crux {
        let apart = apart.filter(|&[a, b]| table.differ(table.said[a].seat, table.said[b].seat));
        let label = if apart.is_some() { "Where they really differ" } else { "What it turns on" };
        let place = table.place_on(apart.as_slice().as_flattened(), Phase::Difference, Some(label));
        table.script.remark(place, &crux).await;
    }
    let place = table.script.place(Phase::FindOut, Some("What to find out"));
    table.script.report(place, Detail::Inquiries { items, by_when }).await;
    Ending { deadline, covered, would_change, next_step }
}

/// A gain or a cost up to its first comma. What a model adds after that is where it muddles the options.
fn first_clause(line: &str) -> String {
    let mut heads = line.match_indices(", ").map(|(at, _)| &line[..at]);
    let head = heads.find(|head| text::words(head).len() >= CLAUSE_WORDS);
    head.map_or(line.into(), |head| format!("{head}."))
}

/// The model only points at the deadline, and the user's own sentence says it. Where there is none,
/// it may copy some other sentence until its tokens run out.
fn pointed_at(draft: &str, mut told: impl Iterator<Item = String>) -> Option<String> {
    let words = text::words(draft.split_once('"')?.1.strip_suffix('"')?).join(" ");
    told.find(|told| !["", "none"].contains(&&*words) && text::mentions(told, &[&words]))
}

/// A length of time, which may as well be past as to come.
fn is_a_span(words: &str) -> bool {
    text::figures(words).iter().any(|figure| figure.unit == Unit::Plain) && !names_a_day(words)
}

fn names_a_day(told: &str) -> bool {
    let is_date = |it: &text::Figure| matches!(it.unit, Unit::Date(_)) && it.value > 0.0;
    text::figures(told).iter().any(is_date) || text::mentions(told, &WEEKDAYS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gain_ends_with_its_first_clause() {
        assert_eq!(
            first_clause("By staying, you keep your £1,450 a week, which your husband needs."),
            "By staying, you keep your £1,450 a week."
        );
        assert_eq!(first_clause("You keep it."), "You keep it.");
    }

    #[test]
    fn a_date_that_the_model_missed_is_still_seen() {
        assert!(names_a_day("It must be signed by 12 April."));
        assert!(names_a_day("they want it on wednesday") && names_a_day("It is due by Friday."));
        assert!(!names_a_day("Mum turned 80 in March."));
    }

    #[test]
    fn a_length_of_time_is_not_surely_a_deadline() {
        assert_eq!(["16 months", "9 March", "Monday"].map(is_a_span), [true, false, false]);
    }

    #[test]
    fn a_deadline_counts_only_in_the_users_words() {
        let told = ["None of us is well.", "Should I say yes by Monday?"].map(String::from);
        let found = |draft| pointed_at(draft, told.iter().cloned());
        assert_eq!(found("It is: \"by Monday.\"").as_ref(), Some(&told[1]));
        for draft in ["It is: \"by Friday\"", "It is: \"None\"", "It is: \"Should I say", ""] {
            assert_eq!(found(draft), None);
        }
    }
}
