//! The part of the result that sets out a decision: the options, the point of difference, and what to
//! find out by when.

use conclave_record::{Course, Detail, Phase, Section};
use conclave_text::{self as text, Unit};
use minijinja::context;

use super::{
    case::{advised, told},
    danger,
    lines::{SAME, SENTENCE, is_sound, sound_part},
    stands,
    weighing::{self, Weight},
};
use crate::{
    guard::invents,
    prompt::{Form, Spoken, Thread, Wording},
    script::{Script, each},
    table::Table,
};

/// Part of a sentence, up to a comma.
const CLAUSE: &str = r#"([^\n.,。#*"]|[0-9][.,][0-9]){8,}"#;
/// Whom to talk to, and the words, which end with a question.
const TALK: &str = r#" [^\n.,"]{3,}\. Say: "[^\n"?]{20,}\?""#;
const LINE_TOKENS: u32 = 100;
/// The tasks that each name someone to ask.
const INQUIRIES: [&str; 2] = ["specialist", "help"];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const DEADLINE_TOKENS: u32 = 16;
const NO_DEADLINE: &str =
    "By when: no deadline was found in your words. If you have none, allow a week.";

/// What the moderator has to write. It does not depend on the seats' closings.
pub struct Tasks(Vec<(Thread, Wording, Form)>);

/// Its replies, with None for a task that failed.
pub struct Drafts(Vec<Option<Spoken>>);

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
    pub fn new(table: &Table) -> Self {
        if table.case.options.is_empty() {
            return Self(Vec::new());
        }
        let language = table.script.setup.language();
        let inquiry = |task| {
            let (thread, wording) = advised(table, task, context! {});
            let wording = wording.in_language(language.clone());
            // "Ask a" may go on with "n".
            let start = if wording.opening.is_empty() { " ?" } else { "n? " };
            (thread, wording, Form::Likeliest(format!("{start}{SENTENCE}"), LINE_TOKENS))
        };
        let formed = |task, pattern: &str, tokens| {
            let (thread, wording) = advised(table, task, context! {});
            (thread, wording, Form::Likeliest(pattern.into(), tokens))
        };
        let deadline = formed("deadline", r#"[^\n"]{3,30}""#, DEADLINE_TOKENS);
        let mut tasks = vec![weighing::task(table), deadline];
        tasks.extend(INQUIRIES.map(inquiry));
        // Nobody who may be in danger is sent to a person in their life.
        if danger::is_ruled_out(table) {
            tasks.push(match language {
                None => formed("talk", TALK, LINE_TOKENS),
                Some(_) => inquiry("person"),
            });
        }
        Self(tasks)
    }

    /// How many places it takes.
    pub fn room(&self) -> u32 {
        self.0.len() as u32
    }

    pub async fn write(self, mut script: Script<'_>) -> Drafts {
        let write = async |script: &mut Script, (thread, wording, form)| {
            script.work(None, Phase::Options, &thread, wording, form).await
        };
        Drafts(each(&mut script, self.0, 1, write).await)
    }
}

/// `apart` are the claims of the two seats that are furthest apart. A line is left out unless it is sound.
pub async fn set_out(
    table: &mut Table<'_>,
    Drafts(drafts): Drafts,
    apart: Option<[usize; 2]>,
) -> Ending {
    let [weighed, deadline, others @ ..] = &drafts[..] else { return Ending::default() };
    let text = |draft: &Option<Spoken>| draft.as_ref().map_or(String::new(), |it| it.text.clone());
    table.script.enter(Section::Options);
    let weights = weighing::weights(table, &text(weighed)).await;
    let is_english = table.script.setup.language().is_none();
    let (inquiries, talk) =
        others.split_at(if is_english { INQUIRIES.len() } else { others.len() });
    let mut items: Vec<_> =
        inquiries.iter().filter_map(|it| sound_part(table, &text(it))).collect();
    items.dedup();
    // One that is itself an option would decide for the user.
    let ranked = table.script.rank(items.clone(), table.case.options[..2].to_vec()).await;
    let mut ranked = ranked.iter();
    items.retain(|_| ranked.next().into_iter().flatten().all(|near| near.1 <= SAME));
    let [crux, would_change] = turning_points(table, weighed.as_ref(), &weights, apart).await;
    // This has English first words, so in another language it is left to the insights.
    let next_step = talk.iter().flatten().find_map(|talk| conversation(table, talk.reply()));
    let next_step = next_step.or_else(|| {
        (is_english && !items.is_empty())
            .then(|| format!("Today, {}", text::uncapitalised(&items.remove(0))))
    });
    let (particulars, deadline) = (&table.case.particulars, &text(deadline));
    let course = |(at, backers): (usize, Vec<&str>)| Course {
        text: table.case.options[at].clone(),
        backers: backers.into_iter().map(Into::into).collect(),
        gain: weights[at].gain.clone(),
        cost: weights[at].cost.clone(),
    };
    let courses: Vec<_> = stands::backers(table).into_iter().enumerate().map(course).collect();
    let is_doubtful = is_english && is_a_span(deadline);
    let deadline =
        pointed_at(deadline, particulars.iter().cloned().chain(text::typed_sentences(&table.told)));
    // A length of time in the question itself is what is being decided.
    let deadline = deadline.filter(|told| !(is_doubtful && told.ends_with('?')));
    let by_when = match (&deadline, particulars.iter().rfind(|told| names_a_day(told))) {
        (Some(told), _) if !is_doubtful => {
            format!("By when: before your deadline, or ask now for more time. You wrote: “{told}”")
        }
        (Some(told), _) | (None, Some(told)) => {
            format!("By when: in time for this, if it is your deadline: “{told}”")
        }
        (None, None) => NO_DEADLINE.into(),
    };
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

/// What the choice comes down to, and what could tip it. Both are written with the gains and costs in view.
async fn turning_points(
    table: &mut Table<'_>,
    weighed: Option<&Spoken>,
    weights: &[Weight],
    apart: Option<[usize; 2]>,
) -> [Option<String>; 2] {
    let stands = apart.map(|turns| turns.map(|turn| table.chairs[table.said[turn].seat].stand));
    // A middle course is taken for the sake of what its rival gives up.
    let disputed = match stands {
        Some([Some(a), Some(b)]) if a != b && table.middle_option() != Some(a.max(b)) => {
            [a.min(b), a.max(b)]
        }
        _ => [0, 1],
    };
    let disputed = disputed.map(|at| vec![table.urged(at), weights[at].gain.clone()]);
    let language = table.script.setup.language();
    let ask = |(task, pattern)| {
        let values = context! { disputed => disputed.to_vec() };
        let (mut thread, wording) = advised(table, task, values);
        thread.remember(weighed?);
        Some((thread, wording.in_language(language.clone()), Form::Likeliest(pattern, LINE_TOKENS)))
    };
    // Its English first words leave no room to say which way an answer would tip the decision, which a model
    // often gets backwards.
    let tip = language.is_none().then(|| ("tip", format!(r" {CLAUSE}\.")));
    let tasks = [("crux", format!(" ?{SENTENCE}"))].into_iter().chain(tip).filter_map(ask);
    let tasks = Tasks(tasks.collect());
    let Drafts(lines) = tasks.write(table.script.fork(2)).await;
    [0, 1].map(|at| {
        let line = &lines.get(at)?.as_ref()?.text;
        is_sound(table, line).then(|| text::one_line(line))
    })
}

/// The next step, from a reply to "Talk first to". None if it names someone whom the user did not.
fn conversation(table: &Table, reply: &str) -> Option<String> {
    let (whom, words) = reply.strip_suffix("?\"")?.split_once(". Say: \"")?;
    let whom = format!("talk to {}", whom.split(" about ").next()?);
    let step = format!("Before you decide, {whom}. You could say: “{}?”", text::one_line(words));
    (!invents(&whom, &told(table)) && is_sound(table, &step)).then_some(step)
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
