//! How grave findings are beside each other, and the verdicts that follow from the gravest.

use conclave_record::{Finding, FindingKind, Phase, Severity};
use conclave_text as text;

use super::{Made, PROMPTS, Review};
use crate::script::{Script, each};

pub const VERDICTS: [&str; 3] = ["accept this work", "ask for changes", "reject this work"];
/// Of the findings that voices call major on their own word, so many can stay major.
const MOST_MAJOR: usize = 3;
/// Each of so many is weighed against each other.
const WEIGHED: usize = 8;
/// A verdict names so many findings.
const GROUNDS: usize = 3;

/// The gravest first, and of those the best founded. Sorting is stable, so any order among equals stays.
pub fn gravity(finding: &Finding) -> (Severity, FindingKind) {
    (finding.severity, finding.kind)
}

/// That of someone whose gravest finding is this.
pub fn verdict(gravest: Option<Severity>) -> &'static str {
    match gravest {
        Some(Severity::Blocker) => VERDICTS[2],
        Some(Severity::Major | Severity::Minor) => VERDICTS[1],
        Some(Severity::Note) | None => VERDICTS[0],
    }
}

impl Review<'_> {
    /// The gravest first.
    pub(super) fn own_findings(&self, voice: usize) -> Vec<&Made> {
        let mut own: Vec<_> = self.findings.iter().filter(|made| made.voices[0] == voice).collect();
        own.sort_by_key(|made| gravity(&made.finding));
        own
    }

    /// Each voice's, on what it has found alone.
    pub(super) async fn give_verdicts(&self, script: &mut Script<'_>) {
        each(script, self.voices(), 1, async |script, voice| {
            let mut own = self.own_findings(voice);
            own.retain(|made| made.finding.severity < Severity::Note);
            let grounds: Vec<_> =
                own.iter().take(GROUNDS).map(|made| format!("F{}", made.finding.number)).collect();
            let words = match own.first() {
                None if script.user.closed => "I was stopped before I had found anything.".into(),
                None => "I found nothing that has to change.".into(),
                Some(gravest) => format!(
                    "I {}, because of {}.",
                    verdict(Some(gravest.finding.severity)),
                    text::listed(&Vec::from_iter(grounds.iter().map(String::as_str)))
                ),
            };
            let place = script.seat_place(voice, Phase::Review, Some("verdict"));
            script.remark(place, &words).await
        })
        .await;
    }

    /// Puts the findings in order. A voice that judges alone calls most things major, so those that rest
    /// on no instrument are weighed in pairs, in both orders, and only the winners stay major.
    pub(super) async fn rank(&self, script: &mut Script<'_>, mut table: Vec<Made>) -> Vec<Made> {
        let claims_much =
            |made: &mut Made| made.is_own_view() && made.finding.severity <= Severity::Major;
        let mut rivals: Vec<_> = table.extract_if(.., claims_much).collect();
        rivals.sort_by_key(|made| (made.finding.severity, std::cmp::Reverse(made.voices.len())));
        let count = if script.user.closed { 0 } else { rivals.len().min(WEIGHED) };
        let pairs =
            (0..count).flat_map(|a| (0..count).filter(move |&b| a != b).map(move |b| [a, b]));
        let winners = each(script, pairs, 1, async |script, pair| {
            let (mut thread, letters) =
                (self.thread(None, String::new()), ["A", "B"].map(String::from));
            for (letter, at) in letters.iter().zip(pair) {
                thread.exhibit(&format!("Finding {letter}"), &rivals[at].summary());
            }
            let place = script.work_place(None, Phase::Discussion);
            let wording = PROMPTS.plain("graver");
            script.pick(place, &thread, wording, &letters).await.map(|picked| pair[picked])
        })
        .await;
        let mut rivals: Vec<_> = rivals.into_iter().enumerate().collect();
        rivals.sort_by_key(|(at, _)| winners.iter().filter(|won| **won != Some(*at)).count());
        for (place, (_, mut made)) in rivals.into_iter().enumerate() {
            if place >= MOST_MAJOR {
                made.finding.severity = Severity::Minor;
            }
            table.push(made);
        }
        table.sort_by_key(|made| gravity(&made.finding));
        table
    }
}
