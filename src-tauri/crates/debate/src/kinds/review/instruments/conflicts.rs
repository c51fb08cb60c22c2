//! Finds two passages that cannot both be true: in the work, or in the work and a source. Likeness
//! proposes pairs, the checker sifts them, and a model rates those that are left, in both orders.

use std::collections::BTreeMap;

use conclave_record::{Finding, FindingKind, Hit, Severity, Span};
use conclave_text as text;
use minijinja::context;

use super::{GROUP, Made, Piece, Reading, Review, arithmetic::amounts, sort};
use crate::{
    checker::Pair,
    prompt::Scope,
    script::{Script, each},
};

const CONFLICT: &str = "conflict";
/// Two pairs of known sorts, the first of which conflicts.
const CONTROLS: [[&str; 2]; 2] = [
    ["The museum is closed every Monday.", "The museum is open on all seven days of the week."],
    ["The museum is closed every Monday.", "The café sells tea and cake."],
];
/// For each ten sentences, how many pairs the checker sifts, and how many the model rates.
const SIFTED: usize = 50;
const RATED: usize = 7;
/// Below this, the checker sees a contradiction in neither direction.
const POSSIBLE: f32 = 0.25;
/// From this, it sees one in both.
const MUTUAL: f32 = 0.9;
/// A model leans to "conflict" for any two figures, so it has to be very sure. These are log odds: for
/// one order to be worth a second look, and for the mean of both to stand.
const SUSPECT: f32 = 4.5;
const SURE: f32 = 5.8;
/// What it gives the median pair of a plain work.
const USUAL: f32 = 3.0;
const FEWEST_FOR_MEDIAN: usize = 8;
const CLAUSE_WORDS: usize = 4;

/// A sentence of the work, and what it may conflict with.
struct Candidate {
    piece: Piece,
    other: Other,
    likeness: f32,
    /// The checker's, if it could read them.
    contradiction: Option<f32>,
}

impl Candidate {
    /// What its likeness and the checker add to the model's log odds. A middling pair gets nothing.
    fn support(&self) -> f32 {
        4.0 * (self.likeness - 0.45)
            + self.contradiction.map_or(0.0, |chance| 2.0 * (chance - 0.75))
    }
}

enum Other {
    Work(Piece),
    Source(Span),
}

/// The sentence, and its clauses if it has several. Two long sentences may meet in only one.
fn clauses(sentence: &str) -> Vec<String> {
    let mut clauses: Vec<String> = Vec::new();
    let is_short = |clause: &str| clause.split_whitespace().count() < CLAUSE_WORDS;
    for word in sentence.split_inclusive(' ') {
        match clauses.last_mut() {
            Some(last) if is_short(last) || !last.trim_end().ends_with([',', ';', ':']) => {
                last.push_str(word)
            }
            _ => clauses.push(word.into()),
        }
    }
    if let [.., before, last] = &mut clauses[..]
        && is_short(last)
    {
        before.push_str(last);
        clauses.pop();
    }
    if clauses.len() > 1 {
        clauses.push(sentence.into());
    }
    clauses
}

/// Which of some sentences shares most words with a claim, and how many.
fn nearest<'a, T>(claim: &str, among: impl Iterator<Item = (T, &'a str)>) -> Option<(T, f32)> {
    let stems = text::stems(claim);
    let shared = among.map(|(which, words)| (which, text::overlap(&stems, &text::stems(words))));
    shared.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|best| best.1 > 0.0)
}

/// A sentence of a source, of which only the place of the passage is known.
fn in_source(hit: &Hit, sentence: &str) -> Span {
    let (file, quote) = (hit.title.clone(), sentence.trim().to_owned());
    let place = format!("in the passage at {}", hit.place);
    Span { file, place, start: hit.range.start as u32, end: hit.range.end as u32, quote }
}

/// How much surer than usual a model has to be, given what it made of all the pairs. In close argument it
/// rates every pair highly, so a pair has to stand out from the rest.
fn raised(mut odds: Vec<f32>) -> f32 {
    odds.sort_by(f32::total_cmp);
    if odds.len() < FEWEST_FOR_MEDIAN { 0.0 } else { (odds[odds.len() / 2] - USUAL).max(0.0) }
}

/// The log odds that the model gives a conflict.
async fn rate(script: &mut Script<'_>, voice: usize, [first, second]: [&str; 2]) -> Option<f32> {
    let values = context! { first => text::one_line(first), second => text::one_line(second) };
    let said = sort(script, Some(voice), ("conflict", values), &["fine", CONFLICT]).await?;
    let chance = said.chance_of(CONFLICT).clamp(1e-5, 1.0 - 1e-5);
    Some((chance / (1.0 - chance)).ln())
}

impl Review<'_> {
    pub(super) async fn compare_passages(
        &self,
        script: &mut Script<'_>,
        voice: usize,
        group: &[Piece],
    ) -> Reading {
        let work = &self.panel.work;
        let prose: Vec<_> =
            group.iter().filter(|piece| work.files[piece.file].is_prose()).collect();
        let fresh: Vec<_> = prose.iter().copied().filter(|piece| self.is_fresh(piece)).collect();
        if fresh.is_empty() {
            return Reading::default();
        }
        let known =
            each(script, CONTROLS, 1, async |script, pair| rate(script, voice, pair).await).await;
        if !matches!(known[..], [Some(conflict), Some(fine)] if conflict >= SUSPECT && fine < SUSPECT)
        {
            let gap = format!(
                "{}'s model cannot tell a contradiction, so it did not look for any.",
                self.name(voice)
            );
            return Reading { gaps: vec![gap], ..Reading::default() };
        }
        let share = |in_ten: usize| (in_ten * fresh.len().max(10)).div_ceil(10);
        let mut pools = vec![self.alike_pairs(script, &prose).await];
        if self.sentences.len() > GROUP {
            pools.push(self.found_pairs(script, Scope::Work, &fresh, group).await);
        }
        if !self.panel.sources.is_empty() {
            pools.push(self.found_pairs(script, Scope::Sources, &fresh, &[]).await);
        }
        let (mut candidates, mut count) = (Vec::new(), 0);
        for mut pool in pools {
            pool.sort_by(|a, b| b.likeness.total_cmp(&a.likeness));
            pool.truncate(share(SIFTED));
            count += pool.len();
            let mut pool = each(script, pool, 1, async |script, candidate| {
                let pair = Pair::Passages(
                    work.line(&candidate.piece),
                    self.words_of(&candidate.other).into(),
                );
                let contradiction =
                    script.compare(pair).await.ok().map(|found| found.contradiction);
                Candidate { contradiction, ..candidate }
            })
            .await;
            pool.retain(|candidate| candidate.contradiction.is_none_or(|chance| chance > POSSIBLE));
            let worth =
                |candidate: &Candidate| candidate.likeness + candidate.contradiction.unwrap_or(0.0);
            pool.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
            candidates.extend(pool.into_iter().take(share(RATED)));
        }
        let (found, is_whole) = self.weigh_pairs(script, voice, candidates).await;
        let failed = format!("{} could not compare every pair of passages.", self.name(voice));
        Reading {
            found,
            count,
            gaps: Vec::from_iter((!is_whole).then_some(failed)),
            answered: Some(true),
        }
    }

    fn words_of<'a>(&'a self, other: &'a Other) -> &'a str {
        match other {
            Other::Work(piece) => self.panel.work.text(piece),
            Other::Source(span) => &span.quote,
        }
    }

    /// The findings, and whether the model rated every pair.
    async fn weigh_pairs(
        &self,
        script: &mut Script<'_>,
        voice: usize,
        candidates: Vec<Candidate>,
    ) -> (Vec<Made>, bool) {
        let both = |it: &Candidate| {
            [self.words_of(&it.other), self.panel.work.text(&it.piece)].map(str::to_owned)
        };
        let first = each(script, &candidates, 1, async |script, candidate| {
            let [other, own] = both(candidate);
            rate(script, voice, [&other, &own]).await
        })
        .await;
        let (mut is_whole, raised) =
            (!first.contains(&None), raised(first.iter().flatten().copied().collect()));
        let suspects = candidates.into_iter().zip(first);
        let suspects = suspects
            .filter_map(|(it, odds)| Some((it, odds.filter(|&odds| odds >= SUSPECT + raised)?)));
        let rated = each(script, suspects, 1, async |script, (candidate, odds)| {
            let [other, own] = both(&candidate);
            let odds =
                (odds + rate(script, voice, [&own, &other]).await?) / 2.0 + candidate.support();
            Some((candidate, odds))
        })
        .await;
        is_whole &= rated.iter().all(Option::is_some);
        let mut rated: Vec<_> = rated.into_iter().flatten().collect();
        rated.sort_by(|a, b| b.1.total_cmp(&a.1));
        // One wrong sentence jars with several others, and is reported with the worst.
        let (mut found, mut taken) = (Vec::new(), Vec::new());
        for (candidate, odds) in rated {
            let mut pieces = vec![candidate.piece.clone()];
            if let Other::Work(other) = &candidate.other {
                pieces.push(other.clone());
            }
            if pieces.iter().all(|piece| !taken.contains(piece)) {
                taken.extend(pieces);
                let doubt =
                    (odds < SURE + raised).then(|| "On a second look, both can be true.".into());
                found.push(self.conflict_finding(voice, candidate).setting_aside(doubt));
            }
        }
        (found, is_whole)
    }

    /// Each sentence with each earlier one, by their most alike clauses.
    async fn alike_pairs(&self, script: &mut Script<'_>, pieces: &[&Piece]) -> Vec<Candidate> {
        let work = &self.panel.work;
        let parts = pieces.iter().enumerate().flat_map(|(at, piece)| {
            clauses(&work.line(piece))
                .into_iter()
                .map(move |clause| (at, clause.trim_end().to_owned()))
        });
        let (owners, parts): (Vec<_>, Vec<_>) = parts.unzip();
        let mut best = BTreeMap::new();
        for (row, &later) in script.rank(parts.clone(), parts).await.into_iter().zip(&owners) {
            for (column, likeness) in row.into_iter().filter(|near| owners[near.0] < later) {
                let known: &mut f32 = best.entry([later, owners[column]]).or_default();
                *known = known.max(likeness);
            }
        }
        let facts: Vec<_> = pieces
            .iter()
            .map(|piece| (work.paragraph(piece), amounts(work.text(piece)).len()))
            .collect();
        // Three or more figures in one paragraph are the steps of a sum, which is checked as that.
        best.retain(|&[a, b], _| {
            !(facts[a].1 * facts[b].1 > 1 && facts[a].0.overlaps(pieces[b]))
                && (self.is_fresh(pieces[a]) || self.is_fresh(pieces[b]))
        });
        let candidate = |([later, earlier], likeness): ([usize; 2], f32)| Candidate {
            piece: pieces[later].clone(),
            other: Other::Work(pieces[earlier].clone()),
            likeness,
            contradiction: None,
        };
        best.into_iter().map(candidate).collect()
    }

    /// Each sentence with the nearest that a search finds outside `except`.
    async fn found_pairs(
        &self,
        script: &mut Script<'_>,
        scope: Scope,
        pieces: &[&Piece],
        except: &[Piece],
    ) -> Vec<Candidate> {
        let work = &self.panel.work;
        let found = each(script, pieces, 1, async |script, &piece| {
            let hits = self.search(script, scope, &work.line(piece), except).await;
            let (other, likeness) = if scope == Scope::Work {
                let found =
                    self.sentences.iter().filter(|it| hits.iter().any(|hit| self.is_in(it, hit)));
                let (other, likeness) =
                    nearest(work.text(piece), found.map(|it| (it, work.text(it))))?;
                (Other::Work(other.clone()), likeness)
            } else {
                let found = hits.iter().flat_map(|hit| {
                    text::sentences(&hit.text).into_iter().map(move |it| ((hit, it), it))
                });
                let ((hit, sentence), likeness) = nearest(work.text(piece), found)?;
                (Other::Source(in_source(hit, sentence)), likeness)
            };
            Some(Candidate { piece: piece.clone(), other, likeness, contradiction: None })
        });
        found.await.into_iter().flatten().collect()
    }

    fn conflict_finding(&self, voice: usize, candidate: Candidate) -> Made {
        let Candidate { piece, other, contradiction, .. } = candidate;
        let (kind, problem, other, why, fix) = match other {
            Other::Work(other) => (
                FindingKind::Contradiction,
                "This seems to contradict another passage of the work.".into(),
                self.panel.work.span(&other),
                "A reader cannot tell which of the two to believe.",
                "Decide which is true, and change the other.",
            ),
            Other::Source(other) => (
                FindingKind::Source,
                format!("This seems to contradict your source {}.", other.file),
                other,
                "A reader who checks the source will find otherwise.",
                "Bring it into line with the source, or say why they differ.",
            ),
        };
        let is_mutual = contradiction.is_none_or(|chance| chance >= MUTUAL);
        // More than half of what a small model finds here is no contradiction.
        let severity =
            if is_mutual && self.is_large(voice) { Severity::Major } else { Severity::Minor };
        let (against, why, fix) = (Some(other), why.into(), fix.into());
        self.made(
            voice,
            Some(&piece),
            Finding { kind, severity, against, problem, why, fix, ..Finding::default() },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bar_rises_only_where_most_pairs_are_rated_highly() {
        assert_eq!(raised(vec![2.0, 9.0, 1.0, 2.5, 3.0, 2.0, 0.5, 2.0]), 0.0);
        assert_eq!(raised(vec![5.0, 7.0, 4.0, 5.0, 6.0, 5.0, 2.0, 5.5]), 2.0);
        assert_eq!(raised(vec![9.0]), 0.0);
    }

    #[test]
    fn a_clause_has_at_least_four_words() {
        let sentence = "At first, it has 1,200 places, and families pay nothing, we hope.";
        assert_eq!(
            clauses(sentence),
            ["At first, it has 1,200 places, ", "and families pay nothing, we hope.", sentence]
        );
        assert_eq!(clauses("It is free."), ["It is free."]);
    }
}
