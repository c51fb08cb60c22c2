//! The part of the result that sets out a decision: the options, the point of difference, and what to
//! find out by when.

use conclave_record::{Course, Detail, Phase, Section};
use conclave_text::{self as text, Unit};
use minijinja::context;

use super::{
    case::advised,
    danger,
    lines::{SAME, SENTENCE, is_sound, sound_part},
    stands,
    weighing::Weight,
};
use crate::{
    prompt::{Form, Thread, Wording, Words},
    script::{Script, each},
    table::Table,
};

/// Part of a sentence, up to a comma.
const CLAUSE: &str = r#"([^\n.,。#*"]|[0-9][.,][0-9]){8,}"#;
const SENTENCE_TOKENS: u32 = 50;
/// A cost comes from a sentence that is this like it.
const SOURCE: f32 = 0.45;
/// The tasks that each name someone to ask. The first is a person in the user's life.
const INQUIRIES: [&str; 3] = ["person", "specialist", "help"];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const DEADLINE_TOKENS: u32 = 16;
const NO_DEADLINE: &str =
    "By when: no deadline was found in your words. If you have none, allow a week.";

/// What the moderator has to write. It depends on where the seats stand, and not on their closings.
pub struct Tasks(Vec<(Thread, Wording, Form)>);

/// Its replies, with an empty one for a task that failed.
pub struct Drafts(Vec<Words>);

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
    pub fn new(table: &Table, weights: &[Weight], apart: Option<[usize; 2]>) -> Self {
        if table.case.options.is_empty() {
            return Self(Vec::new());
        }
        let stands = apart.map(|turns| turns.map(|turn| table.chairs[table.said[turn].seat].stand));
        // A middle course is taken for the sake of what its rival gives up.
        let disputed = match stands {
            Some([Some(a), Some(b)]) if a != b && table.middle_option() != Some(a.max(b)) => {
                [a.min(b), a.max(b)]
            }
            _ => [0, 1],
        };
        let reasons = disputed.map(|at| weights[at].reason.clone());
        let sentence = |task| {
            let (thread, wording) = advised(table, task, context! { reasons => reasons.to_vec() });
            let wording = wording.in_language(table.script.setup.language());
            // "Ask a" may go on with "n".
            let start = if wording.opening.is_empty() { " ?" } else { "n? " };
            (thread, wording, Form::Likeliest(format!("{start}{SENTENCE}"), 2 * SENTENCE_TOKENS))
        };
        let (thread, wording) = advised(table, "deadline", context! {});
        let deadline =
            (thread, wording, Form::Likeliest(r#"[^\n"]{3,30}""#.into(), DEADLINE_TOKENS));
        let inquiries = INQUIRIES.into_iter().skip(usize::from(!danger::is_ruled_out(table)));
        Self([deadline, sentence("crux")].into_iter().chain(inquiries.map(sentence)).collect())
    }

    /// How many places it takes.
    pub fn room(&self) -> u32 {
        self.0.len() as u32
    }

    pub async fn write(self, mut script: Script<'_>) -> Drafts {
        let write = async |script: &mut Script, (thread, wording, form)| {
            let written = script.work(None, Phase::Options, &thread, wording, form).await;
            Words::of(written)
        };
        Drafts(each(&mut script, self.0, 1, write).await)
    }
}

/// `apart` are as for the tasks. A line is left out unless it is sound.
pub async fn set_out(
    table: &mut Table<'_>,
    weights: &[Weight],
    Drafts(drafts): Drafts,
    apart: Option<[usize; 2]>,
) -> Ending {
    let [deadline, crux, inquiries @ ..] = &drafts[..] else { return Ending::default() };
    table.script.enter(Section::Options);
    let costs = costs_with_quotes(table, weights).await;
    let mut items: Vec<_> = inquiries.iter().filter_map(|it| sound_part(table, &it.text)).collect();
    items.dedup();
    // One that is itself an option would decide for the user.
    let ranked = table.script.rank(items.clone(), table.case.options[..2].to_vec()).await;
    let mut ranked = ranked.iter();
    items.retain(|_| ranked.next().into_iter().flatten().all(|near| near.1 <= SAME));
    // These two have English first words, so in another language they are left to the insights.
    let is_english = table.script.setup.language().is_none();
    let would_change = if is_english { tipped_by(table, &items, inquiries).await } else { None };
    let next_step = (is_english && !items.is_empty())
        .then(|| format!("Today, {}", text::uncapitalised(&items.remove(0))));
    let (particulars, deadline) = (&table.case.particulars, &deadline.text);
    let course = |(at, backers): (usize, Vec<&str>)| Course {
        text: table.case.options[at].clone(),
        backers: backers.into_iter().map(Into::into).collect(),
        gain: weights[at].gain.clone(),
        cost: costs[at].clone(),
    };
    let courses: Vec<_> = stands::backers(table).into_iter().enumerate().map(course).collect();
    let is_doubtful = is_english && is_a_span(deadline);
    let deadline =
        pointed_at(deadline, particulars.iter().cloned().chain(text::typed_sentences(&table.told)));
    let by_when = match (&deadline, particulars.iter().rfind(|told| names_a_day(told))) {
        (Some(told), _) if !is_doubtful => {
            format!("By when: before your deadline, or ask now for more time. You wrote: “{told}”")
        }
        (Some(told), _) | (None, Some(told)) => {
            format!("By when: in time for this, if it is your deadline: “{told}”")
        }
        (None, None) => NO_DEADLINE.into(),
    };
    let crux = is_sound(table, &crux.text).then(|| text::one_line(&crux.text));
    let weighed = courses.iter().flat_map(|course| [&course.gain, &course.cost]);
    let shown = weighed.chain(&items).chain(&crux).chain(&would_change).chain(&next_step);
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

/// Its first words leave no room to say which way an answer would tip the decision, which a model often
/// gets backwards.
async fn tipped_by(table: &mut Table<'_>, items: &[String], drafts: &[Words]) -> Option<String> {
    let (mut thread, wording) = advised(table, "tip", context! { items => items.to_vec() });
    thread.sees.extend(drafts.iter().flat_map(|draft| draft.keys.clone()));
    let form = Form::Likeliest(format!(r" {CLAUSE}\."), SENTENCE_TOKENS);
    let line = table.script.work(None, Phase::Options, &thread, wording, form).await?.text;
    is_sound(table, &line).then(|| text::one_line(&line))
}

/// A model names one cost, where the user may have named several. So the cost of each of the two opposite
/// options is followed by the sentence of theirs that it comes from, if that is plain.
async fn costs_with_quotes(table: &mut Table<'_>, weights: &[Weight]) -> Vec<String> {
    let mut costs: Vec<_> = weights.iter().map(|weight| weight.cost.clone()).collect();
    let mut told = table.case.particulars.clone();
    // An answer stands with its question, which the user did not write.
    told.retain(|told| !told.contains(['?', '？']));
    let ranked = table.script.rank(costs[..2].to_vec(), told.clone()).await;
    let source = |cost: usize| ranked[cost].first().filter(|near| near.1 >= SOURCE).map(|it| it.0);
    for (at, cost) in costs.iter_mut().enumerate().take(2).filter(|it| !it.1.is_empty()) {
        if let Some(source) = source(at).filter(|_| source(0) != source(1)) {
            *cost += &format!(" You wrote: “{}”", told[source]);
        }
    }
    costs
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
