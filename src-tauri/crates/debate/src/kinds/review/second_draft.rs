//! The review of a revised work: what became of each earlier finding, and which sentences are new.

use std::collections::HashSet;

use conclave_record::{Finding, FindingKind, Phase, Result, Span};
use conclave_text as text;
use minijinja::context;
use serde::{Deserialize, Serialize};

use super::{Made, PROMPTS, Panel, Piece, ROOM, Review, instruments::amounts};
use crate::{
    script::{Script, each},
    setup::refuse,
};

/// A new sentence stands in place of an old one if it shares this much of its words.
const REWORDED: f32 = 0.4;
/// In bytes.
const OPERANDS_WITHIN: usize = 400;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Earlier {
    /// The last report's recommendations that the author has not dismissed.
    pub open: Vec<Finding>,
    /// In this draft or any before it.
    pub dismissed: Vec<Finding>,
    /// New findings are numbered after it.
    pub last_number: u32,
    /// The sentences that are to be read, in order: chiefly those that the last draft did not have.
    pub changed: Vec<Piece>,
}

impl Panel {
    /// Makes this the review of a later draft than `before`, whose report gave `reported`. Unless that
    /// review `was_whole`, all of the work is read again, and so it is if the sources are others.
    pub fn follow(
        &mut self,
        before: Self,
        (reported, was_whole): (&[Finding], bool),
        dismiss: &[u32],
    ) -> Result<()> {
        let Earlier { mut dismissed, last_number, .. } = before.earlier.unwrap_or_default();
        let numbers = reported.iter().flat_map(|is| is.merged.iter().chain([&is.number]));
        let last_number = numbers.fold(last_number, |last, &number| last.max(number));
        let mut open: Vec<_> =
            reported.iter().filter(|is| is.set_aside.is_none()).cloned().collect();
        let is_known = |number: u32| open.iter().chain(&dismissed).any(|is| is.number == number);
        if let Some(number) = dismiss.iter().find(|&&number| !is_known(number)) {
            return refuse(format!(
                "the earlier review recommends no F{number}, so it cannot be dismissed"
            ));
        }
        dismissed.extend(open.extract_if(.., |finding| dismiss.contains(&finding.number)));
        let old: HashSet<_> =
            before.work.sentences().iter().map(|is| before.work.line(is)).collect();
        let (mut changed, work) = (self.work.sentences(), &self.work);
        let all = changed.len();
        if was_whole && before.sources == self.sources {
            let is_new = |piece: &Piece| !old.contains(&work.line(piece));
            let new: Vec<_> = changed.iter().filter(|piece| is_new(piece)).cloned().collect();
            // A sentence that was added beside a finding's own may answer it.
            let quoted: HashSet<_> =
                open.iter().flat_map(|is| &is.span).map(|is| text::one_line(&is.quote)).collect();
            changed.retain(|piece| {
                is_new(piece)
                    || (quoted.contains(&work.line(piece))
                        && new.iter().any(|new| new.overlaps(&work.paragraph(piece))))
            });
        }
        self.tokens.work = self.tokens.work * changed.len() / all.max(1);
        self.earlier = Some(Earlier { open, dismissed, last_number, changed });
        Ok(())
    }
}

/// What a finding complains of, wherever that stands.
fn complaint(finding: &Finding) -> impl PartialEq {
    let quotes = [&finding.span, &finding.against].map(|span| span.as_ref().map(Span::quoted));
    (finding.kind, quotes, finding.working.clone())
}

impl Review<'_> {
    /// Whether a sentence has yet to be read by any review.
    pub(super) fn is_fresh(&self, piece: &Piece) -> bool {
        let place = |piece: &Piece| (piece.file, piece.range.start);
        let earlier = self.panel.earlier.as_ref();
        earlier.is_none_or(|is| is.changed.binary_search_by_key(&place(piece), place).is_ok())
    }

    /// Whether anything in its paragraph has.
    pub(super) fn is_touched(&self, piece: &Piece) -> bool {
        let paragraph = self.panel.work.paragraph(piece);
        let earlier = self.panel.earlier.as_ref();
        earlier.is_none_or(|is| is.changed.iter().any(|changed| changed.overlaps(&paragraph)))
    }

    /// Whether it is one that an earlier review made.
    pub(super) fn is_carried(&self, finding: &Finding) -> bool {
        self.panel.earlier.as_ref().is_some_and(|earlier| finding.number <= earlier.last_number)
    }

    /// Whether the author has dismissed the same complaint about the same words.
    pub(super) fn is_dismissed(&self, finding: &Finding) -> bool {
        let mut dismissed = self.panel.earlier.iter().flat_map(|earlier| &earlier.dismissed);
        finding.number == 0
            && finding.span.is_some()
            && dismissed.any(|is| complaint(is) == complaint(finding))
    }

    /// Whether the figures of a wrong sum all still stand at a sentence and just before it.
    fn keeps_the_figures(&self, old: &Finding, piece: &Piece) -> bool {
        let (work, end) = (&self.panel.work, piece.range.end);
        let start = work.files[piece.file]
            .text
            .floor_char_boundary(piece.range.start.saturating_sub(OPERANDS_WITHIN));
        let written =
            |words: &str| amounts(words).into_iter().map(|it| it.written).collect::<HashSet<_>>();
        let operands =
            old.working.iter().flat_map(|working| working.split(" = ").take(1).flat_map(written));
        let near = written(work.text(&Piece { file: piece.file, range: start..end }));
        old.span.iter().all(|span| written(&span.quote) == written(work.text(piece))) && {
            operands
        }
        .all(|it| near.contains(&it))
    }

    fn unchanged(&self, span: &Span) -> Option<&Piece> {
        let quote = text::one_line(&span.quote);
        self.sentences.iter().find(|piece| self.panel.work.line(piece) == quote)
    }

    /// The same sentence, or the new one that stands in its place.
    fn successor(&self, span: &Span) -> Option<&Piece> {
        let (work, stems) = (&self.panel.work, text::stems(&span.quote));
        let shared = |piece| (piece, text::overlap(&stems, &text::stems(work.text(piece))));
        let changed = self.panel.earlier.iter().flat_map(|earlier| &earlier.changed).map(shared);
        let nearest = || changed.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|is| is.1 >= REWORDED);
        self.unchanged(span).or_else(|| Some(nearest()?.0))
    }

    /// What the instruments `found`, and the earlier findings that are still open. Those keep their numbers.
    pub(super) async fn follow_up(
        &self,
        script: &mut Script<'_>,
        mut found: Vec<Made>,
    ) -> Vec<Made> {
        let mut unmatched = Vec::new();
        for old in self.panel.earlier.iter().flat_map(|earlier| &earlier.open) {
            let now = old.span.iter().chain(&old.against).filter_map(|span| self.successor(span));
            let now: Vec<_> = now.collect();
            let again = found.iter_mut().find(|Made { finding, piece, .. }| {
                (finding.kind, finding.number, &finding.set_aside) == (old.kind, 0, &None)
                    && piece.as_ref().is_some_and(|piece| now.contains(&piece))
            });
            match again {
                Some(again) => again.finding.number = old.number,
                None => unmatched.push(old),
            }
        }
        let open = each(script, unmatched, ROOM, async |script, old| self.carry(script, old).await);
        open.await.into_iter().flatten().chain(found).collect()
    }

    /// An earlier finding that no instrument made again, as it stands in this draft. None if it is fixed.
    async fn carry(&self, script: &mut Script<'_>, old: &Finding) -> Option<Made> {
        let finder =
            self.voices().find(|&voice| old.voices.iter().any(|name| name == self.name(voice)));
        let voice = finder.unwrap_or(self.adversary());
        let carried = |piece, finding| {
            let made = self.made(voice, piece, finding);
            Made {
                finding: Finding { voices: old.voices.clone(), merged: Vec::new(), ..made.finding },
                ..made
            }
        };
        let Some(span) = &old.span else {
            let changed = &self.panel.earlier.as_ref()?.changed;
            let opening = PROMPTS.plain("missing").opening;
            let lack = old.problem.strip_prefix(&opening).unwrap_or(&old.problem);
            let made = self.vet_absence(script, carried(None, old.clone()), lack, changed).await;
            return made.finding.set_aside.is_none().then_some(made);
        };
        let piece = self.successor(span)?;
        let mut finding = old.clone();
        let is_same = self.unchanged(span).is_some();
        let other = old.against.as_ref().filter(|_| old.kind == FindingKind::Contradiction);
        if let Some(other) = other {
            finding.against = Some(self.panel.work.span(self.successor(other)?));
        }
        finding.replacement = finding.replacement.filter(|_| is_same);
        let is_open = match old.kind {
            FindingKind::Arithmetic if script.user.closed => true,
            FindingKind::Arithmetic => {
                !self.is_touched(piece) || self.keeps_the_figures(old, piece)
            }
            // What may not have been checked again cannot be called fixed.
            _ if !self.gaps.is_empty() => true,
            FindingKind::Contradiction => {
                is_same && other.is_some_and(|other| self.unchanged(other).is_some())
            }
            FindingKind::Judgment if self.is_fresh(piece) => {
                let made = carried(Some(piece), old.clone());
                let work = &self.panel.work;
                let thread = self.second_reader(&made, work.line(&work.paragraph(piece)));
                let values = context! { quote => span.quoted(), problem => old.problem.clone() };
                let place = script.work_place(voice, Phase::Review);
                !script.affirms(place, &thread, PROMPTS.wording("mended", values)).await
            }
            _ => !self.is_fresh(piece),
        };
        is_open.then(|| carried(Some(piece), finding))
    }

    /// A line for each earlier finding, and one for the new ones. None for a first draft.
    pub(super) fn since_the_last_draft(&self, table: &[Made]) -> Option<Vec<String>> {
        let earlier = self.panel.earlier.as_ref()?;
        let is_open =
            |old: &Finding| self.findings.iter().any(|made| made.finding.number == old.number);
        let open =
            earlier.open.iter().map(|old| (old, if is_open(old) { "still open" } else { "fixed" }));
        let mut all: Vec<_> =
            open.chain(earlier.dismissed.iter().map(|old| (old, "dismissed by you"))).collect();
        all.sort_by_key(|(old, _)| old.number);
        let lines =
            all.into_iter().map(|(old, state)| format!("F{}, {state}: {}", old.number, old.gist()));
        let new = table.iter().map(|made| &made.finding).filter(|is| !self.is_carried(is));
        let mut new: Vec<_> = new.map(|is| format!("F{}, new: {}", is.number, is.gist())).collect();
        if new.is_empty() {
            new.push("Nothing new was found.".into());
        }
        Some(lines.chain(new).collect())
    }
}
