//! The checker's logits, speed and memory, for `scripts/checker.py`.
//!
//! usage: checker FOLDER PAIRS.json

use std::{error::Error, fs, time::Instant};

use conclave_debate::Pair;
use conclave_record::Unchecked;
use serde_json::json;

struct Alone(conclave_engine::Checker);

impl conclave_debate::Checker for Alone {
    fn infer(&self, premise: &str, hypothesis: &str) -> Result<[f32; 3], Unchecked> {
        let logits = self.0.infer(premise, hypothesis);
        logits.map_err(|cause| Unchecked::Broken(cause.to_string()))?.ok_or(Unchecked::TooLong)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    conclave_engine::prepare_process(None);
    let [_, folder, pairs] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: checker FOLDER PAIRS.json".into());
    };
    let pairs: Vec<[String; 2]> = serde_json::from_slice(&fs::read(pairs)?)?;
    let checker =
        Alone(conclave_engine::Checker::load(folder.as_ref(), conclave_engine::default_threads())?);
    let (mut logits, mut passes, mut decisions) = (Vec::new(), Vec::new(), Vec::new());
    for [a, b] in pairs {
        let began = Instant::now();
        logits.push(checker.0.infer(&a, &b)?);
        passes.push(began.elapsed().as_secs_f64());
        let began = Instant::now();
        Pair::Statements(a, b).compare(&checker).map_err(|why| why.to_string())?;
        decisions.push(began.elapsed().as_secs_f64());
    }
    println!(
        "{}",
        json!({"logits": logits, "passes": passes, "decisions": decisions, "peak_mib": conclave_models::peak_mib()})
    );
    Ok(())
}
