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

const OPTION_TOKENS: u32 = 130;
/// A cost comes from a sentence that is this like it.
const SOURCE: f32 = 0.45;

/// What speaks for and against an option. Each is empty if the model could not give it.
pub struct Weight {
    pub gain: String,
    pub cost: String,
}

pub fn task(table: &Table) -> (Thread, Wording, Form) {
    let options: Vec<_> = table.case.options.iter().map(|option| without_tags(option)).collect();
    let you = if table.script.setup.language().is_none() { "You " } else { "" };
    let weighed = |(option, number): (&String, u32)| {
        let option = regex::escape(option);
        format!(r"Option {number}: {option}\n- Gain: {you}{SENTENCE}\n- Cost: {you}{SENTENCE}")
    };
    let pattern = options.iter().zip(1..).map(weighed).collect::<Vec<_>>().join(r"\n\n");
    let form = Form::Likeliest(pattern, OPTION_TOKENS * options.len() as u32);
    let (thread, wording) = advised(table, "weigh", context! { options });
    (thread, wording, form)
}

/// One for each option, from the reply to the task.
pub async fn weights(table: &mut Table<'_>, reply: &str) -> Vec<Weight> {
    let weight = |number: usize| {
        let heading = format!("Option {number}:");
        let own = reply.lines().skip_while(|line| !line.starts_with(&heading)).skip(1);
        let own = own.take_while(|line| !line.starts_with("Option "));
        let [gain, cost] = ["- Gain: ", "- Cost: "].map(|label| {
            let line = own.clone().find_map(|line| line.strip_prefix(label));
            line.and_then(|line| sound_part(table, line)).map(|line| text::capitalised(&line))
        });
        Weight { gain: gain.unwrap_or_default(), cost: cost.unwrap_or_default() }
    };
    let mut weights: Vec<_> = (1..=table.case.options.len()).map(weight).collect();
    // One gain for two opposites is false of one of them, and nothing tells which.
    let [first, second] = [0, 1].map(|at| vec![weights[at].gain.clone()]);
    if table.script.rank(first, second).await[0][0].1 > SAME {
        weights[..2].iter_mut().for_each(|weight| weight.gain.clear());
    }
    add_quotes(table, &mut weights[..2]).await;
    weights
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
