//! Recomputes the sums that a work states. Code passes every figure that follows from those near it. For
//! the rest, a model copies out the sum that the sentence claims, and code does that sum.

use conclave_record::{Finding, FindingKind, Phase, Severity};
use conclave_text as text;
use minijinja::context;

use super::{
    Made, PROMPTS, Piece, Reading, Review,
    arithmetic::{self, Amount, Slip, amounts},
    sort, taught,
};
use crate::{
    prompt::{Form, any_of},
    script::{Script, each},
};

/// A model is shown the whole sentences or lines within this many bytes before the one in question.
const BEFORE_BYTES: usize = 260;
/// A figure is held against this many of those before it, and a short one against few.
const MOST_OPERANDS: usize = 20;
const FEW_OPERANDS: usize = 4;
const SUM_TOKENS: u32 = 70;
const RESULT: &str = "result";
/// How sure a model has to be that a figure is worked out from others, and is no new fact. The second
/// is for a sum that stands whole in one sentence.
const IS_A_RESULT: [f32; 2] = [0.75, 0.5];
/// From this share of the right figure, an error is major.
const MAJOR: f64 = 0.1;

fn grammar(operands: &[&Amount], results: &[Amount]) -> String {
    let written = |is_date| {
        let those = operands.iter().filter(|amount| amount.is_date() == is_date);
        Vec::from_iter(those.map(|amount| &amount.written))
    };
    let (amount, dates) = (any_of(&written(false)), written(true));
    let span = if dates.len() < 2 { String::new() } else { format!("|{0} to {0}", any_of(&dates)) };
    let result = any_of(&Vec::from_iter(results.iter().map(|amount| &amount.written)));
    let rest = format!("( [-+] {amount}){{1,7}}|( [*/] {amount}){{1,2}}| to {amount}");
    format!(r"(None|({amount}({rest}){span}) = {result})\.")
}

/// The last sentences or lines of a text.
fn ending(text: &str) -> String {
    let parts: Vec<_> = text.split_inclusive('\n').flat_map(text::sentences).collect();
    let mut length = 0;
    let kept = parts.iter().rev().take_while(|part| {
        length += part.len();
        length <= BEFORE_BYTES || length == part.len()
    });
    let count = kept.count();
    text::one_line(&parts[parts.len() - count..].concat())
}

/// If the line at an offset ends a list or a table, the figures of each row above it, of which there are two
/// or more.
fn rows_above(source: &str, offset: usize) -> Option<Vec<Vec<Amount>>> {
    let is_row = |line: &&str| line.trim().starts_with('|') || text::bullet(line.trim()).is_some();
    let (above, rest) = source.split_at(source[..offset].rfind('\n')? + 1);
    if rest.lines().take(2).take_while(is_row).count() != 1 {
        return None;
    }
    let rows = above.lines().rev().take_while(is_row).map(amounts);
    let mut rows: Vec<_> = rows.take_while(|row| !row.is_empty()).collect();
    rows.reverse();
    (rows.len() > 1).then_some(rows)
}

impl Review<'_> {
    pub(super) async fn recompute(
        &self,
        script: &mut Script<'_>,
        voice: usize,
        group: &[Piece],
    ) -> Reading {
        let work = &self.panel.work;
        let due = group
            .iter()
            .filter(|piece| work.files[piece.file].is_prose() && self.is_touched(piece));
        let count = due.clone().map(|piece| amounts(work.text(piece)).len()).sum();
        let checked = each(script, due, 2, async |script, piece| {
            self.check_sentence(script, voice, piece).await
        })
        .await;
        let failed = format!("{} could not check every sum.", self.name(voice));
        let gaps = checked.iter().any(Option::is_none).then_some(failed).into_iter().collect();
        Reading {
            found: checked.into_iter().flatten().flatten().collect(),
            count,
            gaps,
            answered: None,
        }
    }

    /// None if the model failed.
    async fn check_sentence(
        &self,
        script: &mut Script<'_>,
        voice: usize,
        piece: &Piece,
    ) -> Option<Option<Made>> {
        let work = &self.panel.work;
        let sentence = work.line(piece);
        let lead =
            Piece { file: piece.file, range: work.paragraph(piece).range.start..piece.range.start };
        let before = ending(work.text(&lead));
        if arithmetic::is_ambiguous(&sentence) {
            return Some(None);
        }
        if let Some(slip) = arithmetic::written_out(&sentence) {
            return Some(Some(self.slip_finding(voice, piece, slip)));
        }
        let words = format!("{before} {sentence}").trim_start().to_owned();
        if arithmetic::is_ambiguous(work.text(&lead)) {
            return Some(None);
        }
        let rows = rows_above(&work.files[piece.file].text, piece.range.start);
        if let Some(slip) =
            rows.as_ref().and_then(|rows| arithmetic::column_total(rows, &amounts(&sentence)))
        {
            return self.look_again(script, voice, (piece, words), slip).await.map(Some);
        }
        let (own, near, far) = (amounts(&sentence), amounts(&before), amounts(work.text(&lead)));
        let is_open = |&(at, amount): &(usize, &Amount)| {
            let others = far.iter().chain(&own[..at]).chain(&own[at + 1..]);
            let most = if amount.is_short() { FEW_OPERANDS.max(own.len()) } else { MOST_OPERANDS };
            let others: Vec<_> = others.clone().skip(others.count().saturating_sub(most)).collect();
            let earlier: Vec<_> = near.iter().chain(&own[..at]).take(MOST_OPERANDS).collect();
            !amount.is_date()
                && earlier.len() > 1
                && !amount.follows_from(&others)
                && amount.may_miss(&earlier)
        };
        let open: Vec<_> =
            own.iter().enumerate().filter(is_open).map(|(_, amount)| amount.clone()).collect();
        if open.is_empty() {
            return Some(None);
        }
        let form =
            Form::Likeliest(grammar(&Vec::from_iter(near.iter().chain(&own)), &open), SUM_TOKENS);
        let wording = PROMPTS
            .wording("sum", context! { before => before.clone(), sentence => sentence.clone() });
        let named = script.work(voice, Phase::Calculation, &taught("sum"), wording, form).await?;
        // A product or a share is stated with one of its operands beside it, and a column has been summed.
        let is_the_authors = |slip: &Slip| {
            let is_beside = |it: &Amount| own.iter().any(|own| own.written == it.written);
            match slip.working.contains(['×', '÷']) {
                true => amounts(&slip.working).iter().any(is_beside),
                false => rows.is_none(),
            }
        };
        match arithmetic::copied(named.reply(), &[far, own.clone()].concat(), &open)
            .filter(is_the_authors)
        {
            Some(slip) => self.look_again(script, voice, (piece, words), slip).await.map(Some),
            None => Some(None),
        }
    }

    /// The figure has to be meant as a result, in the `words` that lead up to it. None if the model failed.
    async fn look_again(
        &self,
        script: &mut Script<'_>,
        voice: usize,
        (piece, words): (&Piece, String),
        slip: Slip,
    ) -> Option<Made> {
        let task = ("result", context! { words, figure => slip.stated.written.clone() });
        let said = sort(script, Some(voice), task, &["new", RESULT]).await?;
        let own = amounts(self.panel.work.text(piece));
        let is_whole =
            amounts(&slip.working).iter().all(|it| own.iter().any(|own| own.written == it.written));
        let doubt = (said.chance_of(RESULT) < IS_A_RESULT[usize::from(is_whole)])
            .then(|| "On a second look, the figure is not meant as the result of that sum.".into());
        Some(self.slip_finding(voice, piece, slip).setting_aside(doubt))
    }

    fn slip_finding(
        &self,
        voice: usize,
        piece: &Piece,
        Slip { stated, working, right, error }: Slip,
    ) -> Made {
        let mut replacement = self.panel.work.line(piece);
        replacement.replace_range(stated.figure.range, &right);
        let finding = Finding {
            kind: FindingKind::Arithmetic,
            severity: if error >= MAJOR { Severity::Major } else { Severity::Minor },
            problem: format!(
                "The figure {} is wrong: the work's own figures give {right}.",
                stated.written
            ),
            working: Some(format!("{working} = {right}")),
            why: "Whatever rests on this figure is out as well.".into(),
            fix: format!("Write {right}, or correct the figures that it comes from."),
            replacement: Some(replacement),
            ..Finding::default()
        };
        self.made(voice, Some(piece), finding)
    }
}
