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
const SURE: f32 = 6.0;
const CLAUSE_WORDS: usize = 4;

/// A sentence of the work, and what it may conflict with.
struct Candidate {
    piece: Piece,
    other: Span,
    /// The same, if it is in the work.
    other_piece: Option<Piece>,
    likeness: f32,
    /// The checker's, if it could read them.
    contradiction: Option<f32>,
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

/// The sentence of some hits that shares most words with a claim, and how many.
fn nearest<'a>(hits: &'a [Hit], claim: &str) -> Option<(&'a Hit, Span, f32)> {
    let stems = text::stems(claim);
    let sentences = hits.iter().flat_map(|hit| {
        let (stems, mut at) = (&stems, hit.range.start);
        let paragraphs = hit.text.split_inclusive("\n\n");
        paragraphs.flat_map(text::sentences).map(move |sentence| {
            let (start, quote) = (at as u32, sentence.trim_end().to_owned());
            at += sentence.len();
            let (file, place, end) =
                (hit.title.clone(), hit.place.clone(), start + quote.len() as u32);
            (
                hit,
                Span { file, place, start, end, quote },
                text::overlap(stems, &text::stems(sentence)),
            )
        })
    });
    sentences.max_by(|a, b| a.2.total_cmp(&b.2)).filter(|best| best.2 > 0.0)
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
                let pair =
                    Pair::Passages(work.line(&candidate.piece), candidate.other.quote.clone());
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
        let rated = each(script, candidates, 2, async |script, candidate| {
            let (own, other) = (work.text(&candidate.piece), &*candidate.other.quote);
            let odds = rate(script, voice, [other, own]).await?;
            let again =
                if odds >= SUSPECT { Some(rate(script, voice, [own, other]).await?) } else { None };
            Some(again.map(|again| (candidate, (odds + again) / 2.0)))
        })
        .await;
        let failed = format!("{} could not compare every pair of passages.", self.name(voice));
        let gaps = rated.iter().any(Option::is_none).then_some(failed).into_iter().collect();
        let mut rated: Vec<_> = rated.into_iter().flatten().flatten().collect();
        rated.sort_by(|a, b| b.1.total_cmp(&a.1));
        // One wrong sentence jars with several others, and is reported with the worst.
        let (mut found, mut taken) = (Vec::new(), Vec::new());
        for (candidate, odds) in rated {
            let pieces = [Some(candidate.piece.clone()), candidate.other_piece.clone()];
            if pieces.iter().flatten().all(|piece| !taken.contains(piece)) {
                taken.extend(pieces.into_iter().flatten().filter(|_| odds >= SURE));
                let doubt = (odds < SURE).then(|| "On a second look, both can be true.".into());
                found.push(self.conflict_finding(voice, candidate).setting_aside(doubt));
            }
        }
        Reading { found, count, gaps, answered: Some(true) }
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
            .map(|piece| (work.paragraph(piece), !amounts(work.text(piece)).is_empty()))
            .collect();
        // Figures in one paragraph are the steps of a sum, which is checked as that.
        best.retain(|&[a, b], _| {
            !(facts[a].1 && facts[b].1 && facts[a].0.overlaps(pieces[b]))
                && (self.is_fresh(pieces[a]) || self.is_fresh(pieces[b]))
        });
        let candidate = |([later, earlier], likeness): ([usize; 2], f32)| Candidate {
            piece: pieces[later].clone(),
            other: work.span(pieces[earlier]),
            other_piece: Some(pieces[earlier].clone()),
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
            let (hit, mut other, likeness) = nearest(&hits, work.text(piece))?;
            let mut other_piece = None;
            if scope == Scope::Work {
                let found = Hit { range: other.start as usize..other.end as usize, ..hit.clone() };
                let own = self.sentences.iter().rfind(|sentence| self.is_in(sentence, &found))?;
                // The pair is met from both sides, and is taken from the later one unless that is old.
                if (own.file, own.range.start) > (piece.file, piece.range.start)
                    && self.is_fresh(own)
                {
                    return None;
                }
                (other, other_piece) = (work.span(own), Some(own.clone()));
            }
            Some(Candidate {
                piece: piece.clone(),
                other,
                other_piece,
                likeness,
                contradiction: None,
            })
        });
        found.await.into_iter().flatten().collect()
    }

    fn conflict_finding(&self, voice: usize, candidate: Candidate) -> Made {
        let Candidate { piece, other, other_piece, contradiction, .. } = candidate;
        let (kind, problem, why, fix) = match other_piece {
            Some(_) => (
                FindingKind::Contradiction,
                format!("This contradicts what the work says at {}.", other.cited()),
                "A reader cannot tell which of the two to believe.",
                "Decide which is true, and change the other.",
            ),
            None => (
                FindingKind::Source,
                format!("This contradicts your source at {}.", other.cited()),
                "A reader who checks the source will find otherwise.",
                "Bring it into line with the source, or say why they differ.",
            ),
        };
        let is_mutual = contradiction.is_none_or(|chance| chance >= MUTUAL);
        let severity = if is_mutual { Severity::Major } else { Severity::Minor };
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
    fn a_clause_has_at_least_four_words() {
        let sentence = "At first, it has 1,200 places, and families pay nothing, we hope.";
        assert_eq!(
            clauses(sentence),
            ["At first, it has 1,200 places, ", "and families pay nothing, we hope.", sentence]
        );
        assert_eq!(clauses("It is free."), ["It is free."]);
    }
}
