//! Figures, their intervals, and the table that they stand in.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::{Half, Suite};

/// For an interval of 95%.
const Z: f64 = 1.96;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Figure {
    pub count: u32,
    pub of: u32,
    /// Wilson's, for a share. None for a count of things in `of` documents, or when `of` is zero.
    pub interval: Option<[f64; 2]>,
}

impl Figure {
    pub(crate) fn share(trials: impl IntoIterator<Item = bool>) -> Self {
        let tally = |(count, of), passed| (count + u32::from(passed), of + 1);
        let (count, of) = trials.into_iter().fold((0, 0), tally);
        let (n, share) = (f64::from(of), f64::from(count) / f64::from(of));
        let margin = Z * (share * (1.0 - share) / n + Z * Z / (4.0 * n * n)).sqrt();
        let bound = |margin: f64| (share + Z * Z / (2.0 * n) + margin) / (1.0 + Z * Z / n);
        let interval = (of > 0).then(|| [bound(-margin).max(0.0), bound(margin).min(1.0)]);
        Self { count, of, interval }
    }

    pub(crate) fn total(each: impl IntoIterator<Item = usize>) -> Self {
        let (count, of) = each.into_iter().fold((0, 0), |(count, of), more| (count + more, of + 1));
        Self { count: count as u32, of, interval: None }
    }

    /// Not a number when there was no trial, so that no target is then met.
    pub(crate) fn rate(self) -> f64 {
        f64::from(self.count) / f64::from(self.of)
    }

    /// Nothing is no multiple of nothing.
    pub(crate) fn is_times(self, factor: f64, other: Self) -> bool {
        self.count > 0
            && f64::from(self.count * other.of) >= factor * f64::from(other.count * self.of)
    }
}

impl Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { count, of, .. } = self;
        match self.interval.map(|bounds| bounds.map(|bound| 100.0 * bound)) {
            Some([low, high]) => {
                write!(out, "{count}/{of}, {:.0}% ({low:.0}–{high:.0})", 100.0 * self.rate())
            }
            None if *of == 0 => write!(out, "none to count"),
            None => write!(out, "{count} in {of}"),
        }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Row {
    pub suite: Suite,
    pub measure: String,
    pub conclave: Figure,
    pub baseline: Option<Figure>,
    pub target: Option<&'static str>,
    /// By the figure itself, not by its interval.
    pub met: Option<bool>,
}

impl Row {
    pub(crate) fn alone(suite: Suite, measure: &str, conclave: Figure) -> Self {
        Self { suite, measure: measure.into(), conclave, baseline: None, target: None, met: None }
    }

    pub(crate) fn new(suite: Suite, measure: &str, [ours, theirs]: [Figure; 2]) -> Self {
        Self { baseline: Some(theirs), ..Self::alone(suite, measure, ours) }
    }

    /// `test` is given Conclave's figure and the baseline's.
    pub(crate) fn aiming(self, target: &'static str, test: fn(Figure, Figure) -> bool) -> Self {
        let met = test(self.conclave, self.baseline.unwrap_or(Figure::share([])));
        Self { target: Some(target), met: Some(met), ..self }
    }
}

/// What one run of a suite came to.
#[derive(Debug, Clone)]
pub struct Outcome {
    pub rows: Vec<Row>,
    /// Written by Conclave, and by the baseline.
    pub tokens: [u32; 2],
    /// Each with its title.
    pub transcripts: Vec<(String, String)>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Written {
    pub suite: Suite,
    pub conclave: u32,
    pub baseline: u32,
}

#[derive(Debug, Clone, Serialize)]
pub struct Report {
    pub model: String,
    pub seed: u32,
    pub half: Half,
    pub rows: Vec<Row>,
    pub output_tokens: Vec<Written>,
}

impl Report {
    pub fn new(model: &str, seed: u32, half: Half) -> Self {
        Self { model: model.into(), seed, half, rows: Vec::new(), output_tokens: Vec::new() }
    }

    pub fn add(&mut self, suite: Suite, outcome: &Outcome) {
        let [conclave, baseline] = outcome.tokens;
        self.output_tokens.push(Written { suite, conclave, baseline });
        self.rows.extend_from_slice(&outcome.rows);
    }
}

/// A Markdown table.
impl Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let half = if self.half == Half::Tune { "tuning" } else { "reporting" };
        let Self { model, seed, .. } = self;
        writeln!(out, "{model}, seed {seed}, the {half} half, with 95% intervals.\n")?;
        writeln!(out, "| suite | measure | Conclave | baseline | target |\n|---|---|---|---|---|")?;
        for Row { suite, measure, conclave, baseline, target, met } in &self.rows {
            let baseline = baseline.map(|figure| figure.to_string()).unwrap_or_default();
            let verdict = if *met == Some(true) { "met" } else { "missed" };
            let target = target.map(|target| format!("{target}: {verdict}")).unwrap_or_default();
            writeln!(out, "| {} | {measure} | {conclave} | {baseline} | {target} |", suite.name())?;
        }
        let written = |Written { suite, conclave, baseline }: &Written| {
            format!("{} {conclave} and {baseline}", suite.name())
        };
        let written: Vec<_> = self.output_tokens.iter().map(written).collect();
        write!(out, "\nTokens written by Conclave and by the baseline: {}.", written.join("; "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share(count: u32, of: u32) -> Figure {
        Figure::share((0..of).map(|trial| trial < count))
    }

    #[test]
    fn an_interval_is_wilsons() {
        for (figure, shown) in [
            (share(8, 10), "8/10, 80% (49–94)"),
            (share(0, 20), "0/20, 0% (0–16)"),
            (share(20, 20), "20/20, 100% (84–100)"),
            (share(0, 0), "none to count"),
            (Figure::total([3, 4]), "7 in 2"),
        ] {
            assert_eq!(figure.to_string(), shown);
        }
    }

    #[test]
    fn no_target_is_met_by_nothing() {
        assert!(share(6, 16).is_times(1.5, share(4, 16)));
        assert!(!share(5, 16).is_times(1.5, share(4, 16)));
        assert!(!share(0, 16).is_times(1.5, share(0, 16)));
        let empty = Row::alone(Suite::Voices, "faults", share(0, 0));
        assert_eq!(empty.aiming("under 2%", |ours, _| ours.rate() < 0.02).met, Some(false));
    }
}
