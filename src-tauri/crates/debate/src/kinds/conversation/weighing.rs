//! What each option gains and costs. A small model can say why to take a course, but gives one option the
//! cost of another. So a cost is drawn from the reason for the opposite course, and is held to it.

use conclave_record::{Phase, without_tags};
use conclave_text as text;
use minijinja::{Value, context};

use super::{
    case::advised,
    lines::{SAME, SENTENCE, sound_part},
};
use crate::{prompt::Form, script::each, table::Table};

const SENTENCE_TOKENS: u32 = 60;

/// What speaks for and against an option. Each is empty if the model could not give it.
pub struct Weight {
    /// The gain, in a sentence that names its option.
    pub reason: String,
    pub gain: String,
    pub cost: String,
}

/// A sound line: as the model began it, and from where it took over.
#[derive(Clone, Default)]
struct Line {
    whole: String,
    own: String,
}

/// One for each option.
pub async fn weigh(table: &mut Table<'_>) -> Vec<Weight> {
    let options: Vec<_> = (0..table.case.options.len()).collect();
    if options.is_empty() {
        return Vec::new();
    }
    let mut reasons = ask(table, "reason", &options, &[]).await;
    // One gain for both is wrong for one of them, and nothing tells which. So each is asked for another.
    if are_same(table, &reasons).await {
        let others = ask(table, "reason", &[0, 1], &reasons).await;
        let is_sound = !are_same(table, &others).await;
        for (reason, other) in reasons.iter_mut().zip(others) {
            *reason = if is_sound { other } else { Line::default() };
        }
    }
    let costs = ask(table, "cost", &options, &reasons).await;

    let pairs = [&costs[0].own, &costs[1].own, &reasons[0].own, &reasons[1].own];
    let alike = likeness(table, &pairs[..2], &pairs).await;
    let is_english = table.script.setup.language().is_none();
    let weight = |at: usize| {
        let (reason, cost) = (&reasons[at], &costs[at]);
        let is_muddled = |other: usize| {
            cost.own.is_empty()
                || alike[at][other] > SAME
                || alike[at][2 + at] > alike[at][2 + other]
        };
        let cost = match opposite(at).filter(|&other| is_english && is_muddled(other)) {
            Some(other) => forgone(&reasons[other].own),
            None => text::capitalised(&cost.own),
        };
        let gain = if is_english { gained(&reason.own) } else { reason.own.clone() };
        Weight { reason: reason.whole.clone(), gain, cost }
    };
    options.into_iter().map(weight).collect()
}

/// The first two options are opposites. Any other stands alone.
fn opposite(option: usize) -> Option<usize> {
    (option < 2).then(|| 1 - option)
}

async fn are_same(table: &mut Table<'_>, lines: &[Line]) -> bool {
    likeness(table, &[&lines[0].own], &[&lines[1].own]).await[0][0] > SAME
}

/// A reason follows the word "to". It may go on with "and to", or tell what the option does for "you".
fn gained(reason: &str) -> String {
    let first = match reason.split(' ').nth(1) {
        Some("you") => "It would",
        _ if reason.contains(" and to ") => "You would be able to",
        _ => "You would",
    };
    after(first, reason)
}

/// The cost of giving up a reason, which is as true as the reason is.
fn forgone(reason: &str) -> String {
    match reason.strip_prefix("avoid ") {
        Some(avoided) => after("You would risk", avoided),
        None => after("It would be hard or impossible to", reason),
    }
}

/// A line on each of `options`, which is empty unless it is sound.
async fn ask(table: &mut Table<'_>, task: &str, options: &[usize], reasons: &[Line]) -> Vec<Line> {
    let listed: Vec<_> = table.case.options.iter().map(|option| without_tags(option)).collect();
    let asked = options.iter().map(|&at| {
        let course = text::uncapitalised(table.urged(at).trim_end_matches(['.', '。']));
        let against = opposite(at).and_then(|other| reasons.get(other)).map(|it| it.whole.clone());
        let values: Value =
            context! { options => listed[..2.max(at + 1)].to_vec(), course, against };
        advised(table, task, values)
    });
    let asked: Vec<_> = asked.collect();
    let written = each(&mut table.script, asked, 1, async |script, (thread, wording)| {
        let wording = wording.in_language(script.setup.language());
        let form = Form::Likeliest(format!(" ?{SENTENCE}"), SENTENCE_TOKENS);
        script.work(None, Phase::Options, &thread, wording, form).await
    })
    .await;
    table.case_keys.extend(written.iter().flatten().map(|spoken| spoken.key.clone()));
    let lines = written.into_iter().map(|spoken| {
        let spoken = spoken?;
        let own = sound_part(table, spoken.reply())?;
        Some(Line { whole: after(&spoken.opening, &own), own })
    });
    lines.map(Option::unwrap_or_default).collect()
}

/// For each of `rows`, its likeness to each of `columns`. An empty line is like nothing.
async fn likeness(table: &mut Table<'_>, rows: &[&String], columns: &[&String]) -> Vec<Vec<f32>> {
    let owned = |lines: &[&String]| lines.iter().map(|&line| line.clone()).collect();
    let measured = table.script.measure(owned(rows), owned(columns)).await.rows;
    let at = |row: usize, column: usize| {
        let found = measured.get(row).and_then(|row| row.get(column)).copied();
        found.filter(|_| !rows[row].is_empty() && !columns[column].is_empty()).unwrap_or(0.0)
    };
    (0..rows.len()).map(|row| (0..columns.len()).map(|column| at(row, column)).collect()).collect()
}

/// Nothing, if there is nothing to follow the first words.
fn after(first: &str, rest: &str) -> String {
    if rest.is_empty() { String::new() } else { format!("{first} {rest}").trim().into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gain_is_a_whole_sentence_however_its_reason_begins() {
        for (reason, gain) in [
            ("keep your home.", "You would keep your home."),
            ("rest and to heal.", "You would be able to rest and to heal."),
            ("give you time to adjust.", "It would give you time to adjust."),
        ] {
            assert_eq!(gained(reason), gain);
        }
    }
}
