//! What each option gains and costs. Asked about one option at a time, a small model gives it the cost of
//! another, so all are weighed in one reply.

use conclave_record::without_tags;
use conclave_text as text;
use minijinja::context;

use super::{
    case::advised,
    lines::{SAME, SENTENCE, sound_part},
};
use crate::{
    prompt::{Form, Thread, Wording},
    table::Table,
};

/// For an option's gain and cost.
const LINES_TOKENS: u32 = 130;
/// A cost comes from a sentence that is this like it.
const SOURCE: f32 = 0.45;

/// What speaks for and against an option. Each is empty if the model could not give it.
pub struct Weight {
    pub gain: String,
    pub cost: String,
}

pub fn task(table: &Table) -> (Thread, Wording, Form) {
    let options: Vec<_> = table.case.options.iter().map(|option| without_tags(option)).collect();
    // A server that cannot be held to the pattern may translate the labels.
    let [gain, cost] = match table.script.setup.language() {
        None => ["Gain: You ", "Cost: You "],
        Some(_) => [r"[^\n:]{1,24}: "; 2],
    };
    let weighed = format!(r" [^\n]+\n- {gain}{SENTENCE}\n- {cost}{SENTENCE}");
    let later = (2..=options.len()).map(|number| format!(r"\n\nOption {number}:{weighed}"));
    let pattern = weighed.clone() + &later.collect::<String>();
    let tokens = options.iter().map(|option| LINES_TOKENS + option.len() as u32 / 2).sum();
    let (thread, wording) = advised(table, "weigh", context! { options });
    (thread, wording, Form::Likeliest(pattern, tokens))
}

/// One for each option, from the reply to the task.
pub async fn weights(table: &mut Table<'_>, reply: &str) -> Vec<Weight> {
    let weight = |at: usize| {
        let [gain, cost] = [1, 2].map(|line| {
            let (_, words) = reply.split("\n\n").nth(at)?.lines().nth(line)?.split_once(": ")?;
            sound_part(table, words).map(|words| text::capitalised(&words))
        });
        Weight { gain: gain.unwrap_or_default(), cost: cost.unwrap_or_default() }
    };
    let mut weights: Vec<_> = (0..table.case.options.len()).map(weight).collect();
    if let [first, second, ..] = &mut weights[..] {
        drop_if_same(table, [&mut first.gain, &mut second.gain]).await;
        drop_if_same(table, [&mut first.cost, &mut second.cost]).await;
    }
    add_quotes(table, &mut weights[..2]).await;
    weights
}

/// One line for two opposites is false of one of them, and nothing tells which.
async fn drop_if_same(table: &mut Table<'_>, lines: [&mut String; 2]) {
    let [first, second] = [0, 1].map(|at| vec![lines[at].clone()]);
    if table.script.rank(first, second).await[0][0].1 > SAME {
        lines.into_iter().for_each(String::clear);
    }
}

/// A model names one cost, where the user may have named several. So the cost of each of the two opposite
/// options is followed by the sentence of theirs that it comes from, if that is plain.
async fn add_quotes(table: &mut Table<'_>, opposites: &mut [Weight]) {
    let mut told = table.case.particulars.clone();
    // An answer stands with its question, which the user did not write.
    told.retain(|told| !told.contains(['?', '？']));
    let costs = opposites.iter().map(|weight| weight.cost.clone()).collect();
    let ranked = table.script.rank(costs, told.clone()).await;
    let source = |cost: usize| ranked[cost].first().filter(|near| near.1 >= SOURCE).map(|it| it.0);
    for (at, weight) in opposites.iter_mut().enumerate().filter(|it| !it.1.cost.is_empty()) {
        if let Some(source) = source(at).filter(|_| source(0) != source(1)) {
            weight.cost += &format!(" You wrote: “{}”", told[source]);
        }
    }
}
