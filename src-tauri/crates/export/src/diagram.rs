//! What a design's diagram shows, in whatever form it is drawn.

use conclave_record::{Blueprint, Flow};
use conclave_text::one_line;

#[derive(Debug, Clone)]
pub struct Diagram {
    /// Of the parts that are in a flow, from the top down.
    pub names: Vec<String>,
    /// Each between two different indices of `names`. The first has the number 1.
    pub flows: Vec<Flow>,
}

impl Diagram {
    /// None if nothing flows.
    pub fn of(Blueprint { parts, flows }: &Blueprint) -> Option<Self> {
        let is_sound = |flow: &&Flow| flow.from != flow.to && flow.from.max(flow.to) < parts.len();
        let flows: Vec<_> = flows.iter().filter(is_sound).collect();
        let is_drawn = |part: &usize| flows.iter().any(|flow| [flow.from, flow.to].contains(part));
        let drawn: Vec<_> = (0..parts.len()).filter(is_drawn).collect();
        let row = |part: usize| drawn.partition_point(|&other| other < part);
        let between_rows = |flow: &&Flow| Flow {
            from: row(flow.from),
            to: row(flow.to),
            what: one_line(&flow.what),
        };
        (!flows.is_empty()).then(|| Self {
            names: drawn.iter().map(|&part| one_line(&parts[part].name)).collect(),
            flows: flows.iter().map(between_rows).collect(),
        })
    }

    /// "Till → Importer: the day's sales"
    pub fn flow_lines(&self) -> impl Iterator<Item = String> {
        let line = |Flow { from, to, what }: &Flow| {
            format!("{} → {}: {what}", self.names[*from], self.names[*to])
        };
        self.flows.iter().map(line)
    }
}
