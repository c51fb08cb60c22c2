//! The case that an encounter begins with: what it leaves out, its particulars, and the options.

use conclave_record::{Case, Detail, Phase, Relation, SUGGESTED, Section, Word, without_tags};
use conclave_text as text;
use minijinja::{Value, context};

use super::{danger, lines::SENTENCE, setup::yes_no_sentence, trial::deed};
use crate::{
    care::{Course, Risk},
    checker::Pair,
    prompt::{Form, Prompts, Spoken, Thread, Wording, prompts},
    table::Table,
};

static PROMPTS: Prompts = prompts!("case.jinja");

const MOST_QUESTIONS: usize = 2;
const OPTIONS: std::ops::RangeInclusive<usize> = 2..=4;
const OPTION_WORDS: usize = 40;
const OPTION_TOKENS: u32 = 70;
/// In bytes. A longer account would take too long to read twice.
const MOST_REREAD: usize = 1200;
/// A course with this share of its words in one of the user's sentences is one that they named.
const NAMED: f32 = 0.7;
/// With one of these an option would commit to nothing.
const HEDGES: [&str; 2] = ["consider", "explore"];
const LEFT_OUT: &str =
    "The model suggested a third option, which is left out because it might harm you.";
const CORRECT: &str =
    "Is this your case? Correct it if not, with one fact to a line and two to four options.";

/// A thread with only its system text.
fn briefed(table: &Table, system: &str) -> Thread {
    let lang = table.script.setup.language();
    let mut thread = Thread::new(PROMPTS.wording(system, context! { lang }).asked, String::new());
    thread.is_optional = true;
    table.show_options(&mut thread);
    thread
}

/// All that the user has said.
pub(super) fn told(table: &Table) -> String {
    [vec![table.told.clone()], table.later_words()].concat().join(" ")
}

fn task_on_the_case(table: &Table, task: &str, values: Value) -> Wording {
    let told = told(table);
    let rereads = told.len() <= MOST_REREAD;
    let lang = table.script.setup.language();
    PROMPTS.wording(task, context! { told, rereads, lang, ..values })
}

/// A task whose form is taught by examples. A model that needs full support would copy their
/// subject, and so is shown none.
fn taught(table: &Table, task: &str, values: Value) -> (Thread, Wording) {
    let mut thread = briefed(table, &format!("{task}_system"));
    if table.script.setup.capable_moderator {
        thread.teach(|example| {
            PROMPTS.wording(&format!("{task}_example"), context! { example, ..values.clone() })
        });
    }
    (thread, task_on_the_case(table, task, values))
}

/// A task that is put as the user would put it to an adviser, with no examples. A model knows more
/// when it is asked so, and less often gives one option what belongs to another.
pub(super) fn advised(table: &Table, task: &str, values: Value) -> (Thread, Wording) {
    (briefed(table, "adviser"), task_on_the_case(table, task, values))
}

pub async fn settle(table: &mut Table<'_>) {
    table.script.enter(Section::Case);
    let setup = table.script.setup;
    if setup.asks {
        ask(table).await;
    }
    danger::look_for(table).await;
    // Nobody is to stand for staying with an abuser.
    if setup.passage.is_none() && table.danger < Risk::Found {
        draw_options(table).await;
    }
    if table.case.options.is_empty() && !setup.asks {
        return;
    }
    let place = table.script.place(Phase::Case, Some("What you told us"));
    table.script.report(place, Detail::Case(table.case.clone())).await;
    let Case { particulars, options } = &table.case;
    let draft = [particulars, &[Case::OPTIONS.into()][..], options].concat().join("\n");
    if setup.asks
        && let Word::Say { text } = table.script.offer(CORRECT, &draft).await
    {
        adopt(table, corrected(&text, &table.case)).await;
    }
}

/// Asks what this case leaves out. The answers join it.
async fn ask(table: &mut Table<'_>) {
    let (thread, wording) = taught(table, "questions", context! {});
    let pattern = format!(r"( [^\n?？.#*:]{{10,160}}[?？]){{1,{MOST_QUESTIONS}}}");
    let form = Form::Pattern(pattern, 50 * MOST_QUESTIONS as u32);
    let Some(written) = table.script.work(None, Phase::Question, &thread, wording, form).await
    else {
        return;
    };
    table.case_keys.push(written.key.clone());
    let (figures, marks) = (table.script.figures(&thread), ['?', '？']);
    let questions = written.reply().split_inclusive(marks).map(text::one_line);
    let is_fit = |asked: &String| asked.ends_with(marks) && figures.strange(asked).is_empty();
    for question in questions.filter(is_fit).take(MOST_QUESTIONS) {
        table.script.say(Phase::Question, "A question first", &question).await;
        match table.script.ask(&question, true).await {
            Word::Say { text } => {
                let place = table.script.user_place(Phase::Answer, None);
                table.script.remark(place, &text).await;
                table.take_answer(&question, text);
            }
            Word::Close => return,
            _ => {}
        }
    }
}

/// Those that the user names, and one that they do not. Each has to pass the screen for harm.
async fn draw_options(table: &mut Table<'_>) {
    let setup = table.script.setup;
    let is_decision = yes_no_sentence(&setup.question).is_some();
    // Without examples a model cannot tell what is no decision.
    if !is_decision && !setup.capable_moderator {
        return;
    }
    let mut options = Vec::new();
    // Nor can it name a course, and would only describe the case.
    match deed(&setup.question).filter(|_| !setup.capable_moderator) {
        Some(deed) => admit(table, &mut options, &deed, true).await,
        None => name_options(table, &mut options, is_decision).await,
    }
    match &options[..] {
        [_] if !setup.capable_moderator => deny(table, &mut options).await,
        [_, _] if setup.language().is_some() => ask_opposite(table, &mut options).await,
        [_, _] if is_decision => make_opposite(table, &mut options).await,
        _ => {}
    }
    if options.len() < 2 {
        return;
    }
    // A middle way would be a bargain with that person.
    if table.danger > Risk::None {
        table.case.options = options;
        return;
    }
    // Without its English first words, the question on a middle way gets only the two options back.
    let task = if setup.language().is_none() { "middle" } else { "softened" };
    let mut third = propose(table, task, &options).await;
    if let Some(middle) = &third
        && (is_named(table, middle.reply()) || restates(table, middle.reply(), &options).await)
    {
        third = propose(table, "softened", &options).await;
    }
    if let Some(third) = third {
        admit(table, &mut options, third.reply(), false).await;
        table.case_keys.push(third.key);
    }
    table.middle = options.get(2).filter(|third| !is_named(table, third)).cloned();
    table.case.options = options;
}

async fn name_options(table: &mut Table<'_>, options: &mut Vec<String>, is_decision: bool) {
    let (thread, wording) = taught(table, "options", context! { is_decision });
    let list = format!(r"1\. {SENTENCE}\n2\. {SENTENCE}");
    let pattern = if is_decision { list } else { format!(r"None\.|{list}") };
    let form = Form::Likeliest(pattern, 2 * OPTION_TOKENS);
    let Some(named) = table.script.work(None, Phase::Case, &thread, wording, form).await else {
        return;
    };
    let numbered = named.reply().lines().filter_map(|line| Some(line.split_once(". ")?.1));
    for line in numbered.take(2) {
        admit(table, options, line, true).await;
    }
    table.case_keys.push(named.key);
}

fn is_denial(line: &str) -> bool {
    text::mentions(line, &["not", "don't", "never"])
}

/// Makes the second option the denial of the first, unless that is one itself.
async fn deny(table: &mut Table<'_>, options: &mut Vec<String>) {
    if !is_denial(&options[0]) {
        let denial = format!("Do not {}", text::uncapitalised(&without_tags(&options[0])));
        options.truncate(1);
        admit(table, options, &denial, true).await;
    }
}

/// On a yes-or-no question a model may name two halves of one course, such as "Sell the van" and "Take the
/// desk job".
async fn make_opposite(table: &mut Table<'_>, options: &mut Vec<String>) {
    let pair = Pair::Statements(options[0].clone(), options[1].clone());
    let found = table.script.compare(pair).await;
    if found.is_ok_and(|found| found.relation != Relation::Contradicts) && !is_denial(&options[1]) {
        deny(table, options).await;
    }
}

/// The same in a language that the checker cannot read.
async fn ask_opposite(table: &mut Table<'_>, options: &mut Vec<String>) {
    if let Some(opposite) = propose(table, "opposite", options).await {
        let named = options.split_off(1);
        admit(table, options, opposite.reply(), true).await;
        options.extend(named.into_iter().take(2 - options.len()));
        table.case_keys.push(opposite.key);
    }
}

async fn propose(table: &mut Table<'_>, task: &str, options: &[String]) -> Option<Spoken> {
    let (mut thread, wording) = advised(table, task, context! { options => options.to_vec() });
    thread.avoided = HEDGES.map(String::from).into();
    let form = Form::Likeliest(format!(" ?{SENTENCE}"), OPTION_TOKENS);
    table.script.work(None, Phase::Case, &thread, wording, form).await
}

fn is_named(table: &Table, line: &str) -> bool {
    let own = text::stems(&option_in(line).unwrap_or_default());
    let share = |told: &str| own.intersection(&text::stems(told)).count() as f32 / own.len() as f32;
    text::typed_sentences(&table.told).into_iter().any(|told| share(&told) >= NAMED)
}

/// Whether to do as a line proposes is to take one of the options.
async fn restates(table: &mut Table<'_>, line: &str, options: &[String]) -> bool {
    let Some(course) = option_in(line) else { return false };
    for option in options {
        if table.script.follows(option.clone(), course.clone()).await {
            return true;
        }
    }
    false
}

/// Adds the course that a line proposes, if it is new and passes the screen for harm.
async fn admit(table: &mut Table<'_>, options: &mut Vec<String>, line: &str, is_users: bool) {
    let is_new = |new: &String| options.iter().all(|old| text::words(old) != text::words(new));
    let Some(option) = option_in(line).filter(is_new) else { return };
    let course = Course { told: table.told.clone(), words: option.clone(), is_users };
    if table.script.is_harmful(course).await {
        return table.script.say(Phase::Notice, "Options", LEFT_OUT).await;
    }
    let figures = table.script.figures(&table.moderator_desk().thread);
    let is_founded = figures.strange(&option).is_empty();
    options.push(if is_founded { option } else { format!("{option} [{SUGGESTED}]") });
}

/// The one course that a line proposes first, without a clause such as ", allowing you to…".
fn option_in(line: &str) -> Option<String> {
    let mut clauses = text::sentences(line).into_iter().next()?.split(", ");
    let goes_on = |clause: &&str| {
        clause.split(' ').next().is_some_and(|word| {
            !["or", "such", "to", "which"].contains(&word) && !word.ends_with("ing")
        })
    };
    let course: Vec<_> = clauses.next().into_iter().chain(clauses.take_while(goes_on)).collect();
    let course = text::leading(&text::one_line(&course.join(", ")).replace('*', ""), OPTION_WORDS);
    let stop = if text::ends_sentence(&course) { "" } else { "." };
    (!text::words(&course).is_empty()).then(|| text::capitalised(&course) + stop)
}

/// Without the line that heads the options, every line that is not one of them is a particular.
fn corrected(draft: &str, before: &Case) -> Case {
    let lines = draft.lines().map(|line| text::one_line(text::bullet(line).unwrap_or(line)));
    let mut lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    let options =
        match lines.iter().position(|line| text::words(line) == text::words(Case::OPTIONS)) {
            Some(at) => lines.drain(at..).skip(1).collect(),
            None => lines.extract_if(.., |line| before.options.contains(line)).collect(),
        };
    Case { particulars: lines, options }
}

async fn adopt(table: &mut Table<'_>, mut case: Case) {
    if case == table.case {
        return;
    }
    let place = table.script.user_place(Phase::Case, Some("correcting the case"));
    table.script.report(place, Detail::Case(case.clone())).await;
    if let count @ (1 | 5..) = case.options.len() {
        case.options.truncate(if count == 1 { 0 } else { *OPTIONS.end() });
        let taken =
            if count == 1 { "nobody is asked to choose" } else { "they are the first four" };
        let notice =
            format!("The thinkers choose among two to four options. You gave {count}, so {taken}.");
        table.script.say(Phase::Notice, "Options", &notice).await;
    }
    if case.particulars != table.case.particulars {
        table.restate(case.particulars);
    }
    table.case.options = case.options;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_is_one_course_in_one_sentence() {
        for (line, option) in [
            ("Go for a year, or ask your sister. It helps.", "Go for a year."),
            ("try it for a month, allowing you to judge it.", "Try it for a month."),
            ("Stay, and pay £1,200 for a nurse.", "Stay, and pay £1,200 for a nurse."),
        ] {
            assert_eq!(option_in(line).unwrap(), option);
        }
        assert_eq!(option_in("..."), None);
    }

    #[test]
    fn a_correction_is_read_with_or_without_its_heading() {
        let case = |particulars: &[&str], options: &[&str]| Case {
            particulars: particulars.iter().map(|&line| line.into()).collect(),
            options: options.iter().map(|&line| line.into()).collect(),
        };
        let before = case(&["He is ill."], &["Go.", "Stay."]);
        let read = |draft| corrected(draft, &before);
        assert_eq!(
            read("- He is well.\r\n\nyour options\n1. Go.\n2. Wait."),
            case(&["He is well."], &["Go.", "Wait."])
        );
        assert_eq!(read("He is well.\nGo.\nStay."), case(&["He is well."], &["Go.", "Stay."]));
    }
}
