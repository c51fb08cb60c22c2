//! The questions that are put to the checker, a small model that says whether a hypothesis follows
//! from a premise. Their wording and thresholds come from the tuning half of `conclave eval checker`.

use conclave_record::{Compared, Comparison, Relation, Unchecked, without_tags};
use conclave_text as text;

/// The checker sometimes finds that one statement follows from another on quite a different matter.
/// Those are less alike than this.
const SAME_MATTER: f32 = 0.25;
/// Each hypothesis on a figure, and whether it speaks for or against that figure's being offered.
const ON_A_FIGURE: [(&str, f32); 3] =
    [("I suggest {}.", 1.0), ("It might be {}.", 1.0), ("It is {} already.", -1.0)];
/// What their leanings have to add up to.
const PLAINLY_OFFERED: f32 = 10.0;

pub trait Checker {
    /// The logits for contradiction, entailment and neither.
    fn infer(&self, premise: &str, hypothesis: &str) -> Result<[f32; 3], Unchecked>;

    /// By the sentence embedder, if it is there.
    fn likeness(&self, _: &str, _: &str) -> Option<f32> {
        None
    }
}

pub struct NoChecker;

impl Checker for NoChecker {
    fn infer(&self, _: &str, _: &str) -> Result<[f32; 3], Unchecked> {
        Err(Unchecked::NotInstalled)
    }
}

#[derive(Debug, Clone)]
pub enum Pair {
    /// In either order.
    Statements(String, String),
    /// A line agrees with a requirement if it says what that asks.
    /// If a model has already `doubted` it, a contradiction needs no other confirmation.
    Requirement { requirement: String, line: String, doubted: bool },
    /// Two sentences of a document, as a sieve: it gives their contradiction in both directions,
    /// unconfirmed, and so passes many pairs that are only different.
    Passages(String, String),
    /// They agree if the claim follows from the evidence.
    Support { claim: String, evidence: String },
}

impl Pair {
    pub fn compare(&self, checker: &dyn Checker) -> Compared {
        match self {
            Self::Statements(a, b) => statements(checker, [&readable(a)?, &readable(b)?]),
            Self::Requirement { requirement, line, doubted } => {
                fulfilment(checker, &readable(line)?, &readable(requirement)?, *doubted)
            }
            Self::Passages(a, b) => {
                let (a, b) = (readable(a)?, readable(b)?);
                Ok(decided(
                    (chances(checker, &a, &b)?[0] + chances(checker, &b, &a)?[0]) / 2.0,
                    0.0,
                ))
            }
            Self::Support { claim, evidence } => {
                Ok(decided(0.0, chances(checker, &readable(evidence)?, &readable(claim)?)?[1]))
            }
        }
    }
}

fn readable(statement: &str) -> Result<String, Unchecked> {
    let statement = text::one_line(&without_tags(statement));
    if text::is_english(&statement) { Ok(statement) } else { Err(Unchecked::Language) }
}

/// Of contradiction and of entailment.
fn chances(checker: &dyn Checker, premise: &str, hypothesis: &str) -> Result<[f32; 2], Unchecked> {
    let odds = checker.infer(premise, hypothesis)?.map(f32::exp);
    Ok([0, 1].map(|label| odds[label] / odds.iter().sum::<f32>()))
}

/// The checker was trained on pairs that describe one scene, and so takes two figures for two things
/// to be two figures for one. A contradiction therefore counts only if it is still there when the
/// hypothesis is put as a further fact.
fn confirmed(
    checker: &dyn Checker,
    [premise, hypothesis]: [&str; 2],
    contradiction: f32,
) -> Result<f32, Unchecked> {
    if contradiction <= 0.5 {
        return Ok(contradiction);
    }
    let further = format!("Also, {}", text::uncapitalised(hypothesis));
    Ok(chances(checker, premise, &further)?[0].min(contradiction))
}

fn decided(contradiction: f32, agreement: f32) -> Comparison {
    let relation = match () {
        () if contradiction > 0.5 => Relation::Contradicts,
        () if agreement > 0.5 => Relation::Agrees,
        () => Relation::Unrelated,
    };
    // Three places keep the log short.
    let [contradiction, agreement] =
        [contradiction, agreement].map(|chance| (chance * 1000.0).round() / 1000.0);
    Comparison { relation, contradiction, agreement }
}

fn statements(checker: &dyn Checker, mut both: [&str; 2]) -> Compared {
    both.sort_unstable();
    let ([a, b], mut contradiction, mut agreement) = (both, 0.0f32, 0.0f32);
    for [premise, hypothesis] in [[a, b], [b, a]] {
        if contradiction <= 0.5 {
            let [against, follows] = chances(checker, premise, hypothesis)?;
            contradiction = contradiction.max(confirmed(checker, [premise, hypothesis], against)?);
            agreement = agreement.max(follows);
        }
    }
    if agreement > 0.5 && checker.likeness(a, b).is_some_and(|alike| alike < SAME_MATTER) {
        agreement = 0.0;
    }
    Ok(decided(contradiction, agreement))
}

/// A mechanism seldom entails its purpose outright, so it is enough that it leans that way.
fn fulfilment(checker: &dyn Checker, line: &str, requirement: &str, doubted: bool) -> Compared {
    let [against, follows] = chances(checker, line, requirement)?;
    let contradiction =
        if doubted { against } else { confirmed(checker, [line, requirement], against)? };
    Ok(decided(contradiction, follows / (follows + against)))
}

/// Whether a sentence goes against a fact. The other way round, the checker takes whatever a sentence
/// adds to the fact for a contradiction.
pub fn denies(checker: &dyn Checker, sentence: &str, fact: &str) -> Result<bool, Unchecked> {
    let (sentence, fact) = (readable(sentence)?, readable(fact)?);
    Ok(confirmed(checker, [&fact, &sentence], chances(checker, &fact, &sentence)?[0])? > 0.5)
}

/// Whether a sentence plainly gives one of its figures as a proposal or an estimate, and not as a fact.
pub fn offers(checker: &dyn Checker, sentence: &str, figure: &str) -> Result<bool, Unchecked> {
    let (sentence, mut leaning) = (readable(sentence)?, 0.0);
    for (hypothesis, sign) in ON_A_FIGURE {
        let [against, follows, _] = checker.infer(&sentence, &hypothesis.replace("{}", figure))?;
        leaning += sign * (follows - against);
    }
    Ok(leaning > PLAINLY_OFFERED)
}
