//! The design suite: a quick debate's result, beside one plain answer from the same model.

use conclave_record::{Detail, Phase, Section, shown_in_order};
use conclave_text as text;

use crate::{
    Figure, Lab, Outcome, Result, Row, Suite, Trial,
    cases::{self, AskedFigure, Workspace},
    plain,
    play::{Sitting, play},
};

const QUICK: usize = 1;
/// A figure within this share of the right one is right.
const NEAR: f64 = 0.005;
const UNITS: [[(&str, f64); 3]; 2] = [
    [("MB", 1.0), ("GB", 1e3), ("TB", 1e6)],
    [("seconds", 1.0), ("minutes", 60.0), ("hours", 3600.0)],
];

fn result(sitting: &Sitting) -> String {
    let (mut page, mut heading) = (String::new(), None);
    let shown = shown_in_order(&sitting.entries);
    for (_, place, text) in shown.iter().filter(|it| it.1.section == Section::Synthesis) {
        if heading.replace(&place.label) != Some(&place.label) {
            page.extend(place.label.iter().map(|label| format!("## {label}\n\n")));
        }
        page.extend([text, "\n\n"]);
    }
    page
}

/// A size or a time may be given in another unit than the one with which `what` ends.
fn states(words: &str, AskedFigure { what, value }: &AskedFigure) -> bool {
    text::figures(words).iter().any(|figure| {
        let after = words[figure.range.end..].trim_start();
        let scale = UNITS.iter().find_map(|units| {
            let own = units.iter().find(|unit| after.starts_with(unit.0))?;
            Some(own.1 / units.iter().find(|unit| what.ends_with(unit.0))?.1)
        });
        (figure.value * scale.unwrap_or(1.0) - value).abs() <= NEAR * value
    })
}

/// The result of each figure that the debate worked out.
fn figures(sitting: &Sitting) -> Vec<String> {
    let worked = sitting.details(Phase::Synthesis).flat_map(|detail| match detail {
        Detail::Calculations { items } => &items[..],
        _ => &[],
    });
    worked.map(|item| item.result.clone()).collect()
}

pub fn run(lab: &mut dyn Lab, trial: &Trial) -> Result<Outcome> {
    let all = cases::workspaces();
    let (cases, mut sittings) = (trial.pick(&all, QUICK), Vec::new());
    for &(seed, case) in &cases {
        sittings.push(Sitting::new(lab.quick_design(&case.problem, &case.files)?, seed));
    }
    play(lab, &mut sittings)?;
    let ask = |&(seed, case): &(u32, &Workspace)| {
        let files = case.files.iter().map(|file| format!("\n{}:\n{}", file.name, file.text));
        plain::once(case.problem.clone() + &files.collect::<String>(), seed)
    };
    let answers = plain::speak(lab, &cases.iter().map(ask).collect::<Vec<_>>())?;

    let [mut tracked, mut ours, mut theirs, mut wrong]: [Vec<bool>; 4] = Default::default();
    let mut transcripts = Vec::new();
    for (((_, case), sitting), answer) in cases.iter().zip(&sittings).zip(&answers) {
        let listed: String = sitting.details(Phase::Requirements).map(Detail::text).collect();
        tracked.extend(case.requirements.iter().map(|words| listed.contains(words)));
        let given = figures(sitting);
        for asked in &case.figures {
            ours.push(given.iter().any(|given| states(given, asked)));
            theirs.push(states(&answer.text, asked));
        }
        let is_right = |given: &String| case.figures.iter().any(|asked| states(given, asked));
        let exact = given.iter().filter(|given| !given.starts_with("more than"));
        wrong.extend(exact.map(|given| !is_right(given)));
        let workings = sitting.calls.iter().filter(|call| call.1.place.phase == Phase::Calculation);
        let workings = workings.map(|(_, turn)| format!("{}\n\n", turn.text));
        transcripts.extend(
            [
                ("Conclave", sitting.transcript()),
                ("Thrown away", sitting.thrown_away()),
                ("Workings", workings.collect()),
                ("Result", result(sitting)),
                ("Baseline", answer.text.clone()),
            ]
            .map(|(what, text)| (format!("{what}: {}", case.name), text)),
        );
    }
    let [tracked, ours, theirs, wrong] = [tracked, ours, theirs, wrong].map(Figure::share);
    let suite = Suite::Design;
    let rows = vec![
        Row::alone(suite, "stated requirements that are tracked", tracked)
            .aiming("all", |ours, _| ours.rate() == 1.0),
        Row::new(suite, "figures asked for that are right", [ours, theirs])
            .aiming("75%", |ours, _| ours.rate() >= 0.75),
        Row::alone(suite, "figures given as exact that are wrong", wrong),
    ];
    let tokens = [sittings.iter().map(Sitting::tokens).sum(), plain::tokens(&answers)];
    Ok(Outcome { rows, tokens, transcripts })
}
