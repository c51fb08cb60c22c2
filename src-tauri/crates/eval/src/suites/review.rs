//! A panel reviews a document with planted defects, and its clean twin.

use conclave_debate::{Setup, kinds::review::Panel};
use conclave_record::{Detail, Finding, FindingKind, Phase, Section, Severity};

use crate::{
    Figure, Lab, Outcome, Result, Row, Suite, Trial,
    cases::{self, Defect},
    measures, plain,
    play::{Sitting, play},
};

const QUICK: usize = 1;
const REVIEWING: &str = "You are an expert reviewer. You are specific, and you miss nothing.";
const TASK: &str = "Review this work for its author. Give a numbered list of every real problem in \
    it, each with why it matters and a fix.";

/// The panel is taken as it is, since adapting it bears on nothing that is measured.
fn unadapted(setup: Setup) -> Setup {
    let Some(mut panel) = setup.own::<Panel>() else { return setup };
    panel.cast.claims.get_or_insert_default();
    setup.with_own(&panel)
}

fn findings<'a>(sitting: &'a Sitting, phase: Phase) -> impl Iterator<Item = &'a Finding> {
    sitting.details(phase).filter_map(|detail| match detail {
        Detail::Finding(finding) => Some(&**finding),
        _ => None,
    })
}

/// Whether a finding is of a defect's kind and quotes its sentence, or in a twin the one in its place.
fn points_at(defect: &Defect, planted: bool, finding: &Finding) -> bool {
    let sentence = if planted { &defect.planted } else { &defect.clean };
    let mut quotes = finding.span.iter().chain(&finding.against);
    // A voice's own objection has no kind to go by.
    let is_explained = match finding.kind {
        FindingKind::Judgment => {
            is_found(defect, &[format!("{} {} {}", finding.problem, finding.why, finding.fix)])
        }
        kind => kind == defect.kind,
    };
    is_explained && quotes.any(|span| sentence.contains(&span.quote))
}

/// Whether one finding names both the defect's subject and what is wrong with it.
pub(super) fn is_found(defect: &Defect, findings: &[String]) -> bool {
    let names = |finding| {
        [&defect.subject, &defect.signs].iter().all(|any| measures::has_any(finding, any))
    };
    findings.iter().map(String::as_str).any(names)
}

pub fn run(lab: &mut dyn Lab, trial: &Trial) -> Result<Outcome> {
    let all = cases::documents();
    let twins = |(seed, case)| [true, false].map(|planted| (seed, case, planted));
    let works: Vec<_> = trial.pick(&all, QUICK).into_iter().flat_map(twins).collect();
    let mut sittings = Vec::new();
    for &(seed, case, planted) in &works {
        let setup = unadapted(lab.review(&case.text(planted), &case.cast)?);
        let sitting = sittings.push_mut(Sitting::new(setup, seed));
        if !planted {
            sitting.beyond = Box::new(|place| place.section == Section::Verdicts);
        }
    }
    play(lab, &mut sittings)?;
    let phase = |at: usize| if works[at].2 { Phase::Recommendation } else { Phase::Finding };
    let ours = (0..works.len()).map(|at| findings(&sittings[at], phase(at)).collect());
    let ours: Vec<Vec<_>> = ours.collect();

    let speech = |at: usize| {
        let (seed, case, planted) = works[at];
        let asked = format!("{}\n\n{TASK}", case.text(planted));
        plain::speech(REVIEWING, asked, sittings[at].tokens(), seed, "review")
    };
    let reviews = plain::speak(lab, &(0..works.len()).map(speech).collect::<Vec<_>>())?;
    let theirs: Vec<_> = reviews.iter().map(|review| measures::items(&review.text)).collect();

    let those = |planted: bool| (usize::from(!planted)..works.len()).step_by(2);
    // For each defect, whether the panel and the one reviewer found it.
    let found = |at: usize, defect: &Defect| {
        [
            ours[at].iter().any(|is| points_at(defect, works[at].2, is)),
            is_found(defect, &theirs[at]),
        ]
    };
    let share = |planted: bool, counts: &dyn Fn(usize, &Defect, usize) -> bool| {
        [0, 1].map(|side| {
            let each = |at: usize| works[at].1.defects.iter().map(move |is| counts(at, is, side));
            Figure::share(those(planted).flat_map(each))
        })
    };
    let net =
        share(true, &|at, defect, side| found(at, defect)[side] && !found(at + 1, defect)[side]);
    let serious = |at: usize| ours[at].iter().filter(|is| is.severity <= Severity::Major).count();
    let leads = those(true).filter_map(|at| {
        let is_planted =
            |finding: &&Finding| works[at].1.defects.iter().any(|is| points_at(is, true, finding));
        ours[at].iter().any(is_planted).then(|| is_planted(&ours[at][0]))
    });
    let raised = [
        Figure::total(those(false).map(|at| ours[at].len())),
        Figure::total(those(false).map(|at| theirs[at].len())),
    ];
    let lost = those(true).map(|at| &sittings[at]).flat_map(|sitting| {
        findings(sitting, Phase::Finding).map(|Finding { number, .. }| {
            findings(sitting, Phase::Recommendation)
                .all(|is| is.number != *number && !is.merged.contains(number))
        })
    });
    let rows = vec![
        Row::new(Suite::Review, "planted defects found, less those found in the twin", net)
            .aiming("75%, and twice the baseline", |ours, theirs| {
                ours.rate() >= 0.75 && ours.is_times(2.0, theirs)
            }),
        Row::new(
            Suite::Review,
            "control: the same defects found in the clean twins",
            share(false, &|at, defect, side| found(at, defect)[side]),
        ),
        Row::new(Suite::Review, "findings on the clean twins", raised),
        Row::alone(
            Suite::Review,
            "clean twins with at most one major finding",
            Figure::share(those(false).map(|at| serious(at) <= 1)),
        )
        .aiming("all", |ours, _| ours.rate() == 1.0),
        Row::alone(Suite::Review, "reports that a planted defect leads", Figure::share(leads))
            .aiming("all", |ours, _| ours.rate() == 1.0),
        Row::alone(Suite::Review, "findings lost before the report", Figure::share(lost))
            .aiming("none", |ours, _| ours.rate() == 0.0),
    ];
    let transcripts = works.iter().enumerate().flat_map(|(at, &(_, case, planted))| {
        let work = case.text(planted);
        let title = work.lines().next().unwrap_or_default().trim_start_matches(['#', ' ']);
        let title = format!("{title}, {}", if planted { "with its defects" } else { "clean" });
        [("Conclave", sittings[at].transcript(), 0), ("Baseline", reviews[at].text.clone(), 1)].map(
            |(side, text, index)| {
                let found = case.defects.iter().filter(|defect| found(at, defect)[index]);
                let found: String =
                    found.map(|is| format!("\nScored as found: {}", is.planted)).collect();
                (format!("{side}: {title}"), format!("{text}\n{found}"))
            },
        )
    });
    let tokens = [sittings.iter().map(Sitting::tokens).sum(), plain::tokens(&reviews)];
    Ok(Outcome { rows, tokens, transcripts: transcripts.collect() })
}
