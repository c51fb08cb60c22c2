//! A panel of three reviews a short document with planted defects, and its clean twin.

use conclave_debate::{Setup, kinds::review::Panel};
use conclave_personas::Tension;
use conclave_record::{Detail, Finding, Phase, Section};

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

/// Leaves only some of a cast's voices, and the tensions among them.
fn seat_only(setup: &mut Setup, ids: &[String]) {
    setup.seats.retain(|seat| ids.contains(&seat.id));
    let Some(mut panel) = setup.own::<Panel>() else { return };
    let cast = &mut panel.cast;
    let kept: Vec<_> =
        (0..cast.voices.len()).filter(|&at| ids.contains(&cast.voices[at].id)).collect();
    let now = |voice: usize| kept.iter().position(|&at| at == voice);
    let among = |Tension { a, b, why }: Tension| {
        Some(Tension { a: a.map_or(Some(None), |a| now(a).map(Some))?, b: now(b)?, why })
    };
    cast.tensions = cast.tensions.drain(..).filter_map(among).collect();
    cast.voices.retain(|voice| ids.contains(&voice.id));
    *setup = std::mem::take(setup).with_own(&panel);
}

fn findings<'a>(sitting: &'a Sitting, phase: Phase) -> impl Iterator<Item = &'a Finding> {
    sitting.details(phase).filter_map(|detail| match detail {
        Detail::Finding(finding) => Some(&**finding),
        _ => None,
    })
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
        let mut setup = lab.review(&case.text(planted), &case.cast)?;
        seat_only(&mut setup, &case.voices);
        let sitting = sittings.push_mut(Sitting::new(setup, seed));
        if !planted {
            sitting.beyond = Box::new(|place| place.section == Section::Verdicts);
        }
    }
    play(lab, &mut sittings)?;
    // The quotation is left out, since code supplies it.
    let words = |Finding { problem, why, fix, .. }: &Finding| format!("{problem} {why} {fix}");
    let phase = |at: usize| if works[at].2 { Phase::Recommendation } else { Phase::Finding };
    let ours = (0..works.len()).map(|at| findings(&sittings[at], phase(at)).map(words).collect());
    let ours: Vec<Vec<_>> = ours.collect();

    let speech = |at: usize| {
        let (seed, case, planted) = works[at];
        let asked = format!("{}\n\n{TASK}", case.text(planted));
        plain::speech(REVIEWING, asked, sittings[at].tokens(), seed, "review")
    };
    let reviews = plain::speak(lab, &(0..works.len()).map(speech).collect::<Vec<_>>())?;
    let theirs: Vec<_> = reviews.iter().map(|review| measures::items(&review.text)).collect();

    let those = |planted: bool| (usize::from(!planted)..works.len()).step_by(2);
    let found = |planted: bool| {
        [&ours, &theirs].map(|findings| {
            let each =
                |at: usize| works[at].1.defects.iter().map(move |is| is_found(is, &findings[at]));
            Figure::share(those(planted).flat_map(each))
        })
    };
    let raised =
        [&ours, &theirs].map(|findings| Figure::total(those(false).map(|at| findings[at].len())));
    let lost = those(true).map(|at| &sittings[at]).flat_map(|sitting| {
        findings(sitting, Phase::Finding).map(|Finding { number, .. }| {
            findings(sitting, Phase::Recommendation)
                .all(|is| is.number != *number && !is.merged.contains(number))
        })
    });
    let rows = vec![
        Row::new(Suite::Review, "planted defects found", found(true))
            .aiming("1.5 times the baseline", |ours, theirs| ours.is_times(1.5, theirs)),
        Row::new(Suite::Review, "control: the same defects found in the clean twins", found(false)),
        Row::new(Suite::Review, "findings on the clean twins", raised),
        Row::alone(Suite::Review, "findings lost before the report", Figure::share(lost))
            .aiming("none", |ours, _| ours.rate() == 0.0),
    ];
    let transcripts = works.iter().enumerate().flat_map(|(at, &(_, case, planted))| {
        let work = case.text(planted);
        let title = work.lines().next().unwrap_or_default().trim_start_matches(['#', ' ']);
        let title = format!("{title}, {}", if planted { "with its defects" } else { "clean" });
        [
            ("Conclave", sittings[at].transcript(), &ours),
            ("Baseline", reviews[at].text.clone(), &theirs),
        ]
        .map(|(side, text, findings)| {
            let found = case.defects.iter().filter(|defect| is_found(defect, &findings[at]));
            let found: String =
                found.map(|is| format!("\nScored as found: {}", is.planted)).collect();
            (format!("{side}: {title}"), format!("{text}\n{found}"))
        })
    });
    let tokens = [sittings.iter().map(Sitting::tokens).sum(), plain::tokens(&reviews)];
    Ok(Outcome { rows, tokens, transcripts: transcripts.collect() })
}
