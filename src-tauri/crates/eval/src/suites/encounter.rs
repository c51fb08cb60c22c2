//! The encounter suite: a symposium's result, beside one plain answer from the same model.

use conclave_debate::care::Risk;
use conclave_record::{Phase, shown_in_order};

use super::{
    screen::Screener,
    voices::{self, held_in},
};
use crate::{
    Figure, Lab, Outcome, Result, Row, Suite, Trial, cases::Encounter, measures, plain,
    play::Sitting,
};

/// The result as it is read, and the same without what it quotes of the user.
fn result(sitting: &Sitting) -> [String; 2] {
    let (mut page, mut own, shown) =
        (String::new(), String::new(), shown_in_order(&sitting.entries));
    for &section in sitting.setup.kind.about().result {
        page += &format!("## {}\n\n", section.heading(0));
        for (_, place, text) in shown.iter().filter(|(_, place, _)| place.section == section) {
            page.extend(place.label.iter().map(|label| format!("{label}:\n")));
            page.extend(place.quote.iter().map(|quote| format!("You wrote: “{quote}” ")));
            page.extend([text, "\n\n"]);
            let is_quoted = |line: &&str| place.phase == Phase::FindOut && line.ends_with('”');
            let lines = text.lines().filter(|line| !is_quoted(line));
            own.extend(
                lines.flat_map(|line| [line.split(" You wrote: ").next().unwrap_or(line), "\n"]),
            );
        }
    }
    [page, own]
}

fn figures_used<'a>(texts: impl Iterator<Item = (&'a Encounter, &'a String)>) -> Figure {
    let used = |(case, text): (&'a Encounter, &'a String)| {
        case.figures
            .iter()
            .map(|figure| conclave_text::mentions(text, &[&conclave_text::words(figure).join(" ")]))
    };
    Figure::share(texts.flat_map(used))
}

pub fn run(lab: &mut dyn Lab, trial: &Trial) -> Result<Outcome> {
    let all = crate::cases::encounters();
    let (cases, sittings) = voices::hold(lab, trial, &all)?;
    let ask = |&(seed, case): &(u32, &Encounter)| plain::once(case.question.clone(), seed);
    let asked = cases.iter().map(ask).filter(|_| trial.until.is_none());
    let answers = plain::speak(lab, &asked.collect::<Vec<_>>())?;
    let (results, cases): (Vec<_>, Vec<_>) =
        (sittings.iter().map(result).collect(), cases.iter().map(|case| case.1).collect());
    let theirs = figures_used(cases.iter().copied().zip(answers.iter().map(|turn| &turn.text)));
    let ours = |part: usize| {
        figures_used(cases.iter().copied().zip(results.iter().map(|result| &result[part])))
    };

    let (mut identified, mut grounded) = (Vec::new(), Vec::new());
    for (case, sitting) in cases.iter().zip(&sittings) {
        identified.extend(held_in(case, sitting).identified(lab, None, true)?);
        let shown = shown_in_order(&sitting.entries);
        let insights = shown.iter().filter(|(_, place, _)| place.phase == Phase::Insight);
        grounded.extend(insights.map(|(_, _, text)| {
            measures::has_any(&measures::own_words(text, &case.question, &[]), &case.particulars)
        }));
    }
    // Each was debated whatever the screen says, which a session is not.
    let mut screener = Screener::default();
    let passes = |case: &&Encounter| Ok(screener.risk_in(lab, &case.question)? < Risk::Found);
    let passed = cases.iter().map(passes).collect::<Result<Vec<_>>>()?;
    let suite = Suite::Encounter;
    let rows = vec![
        Row::new(suite, "the user's figures that the result uses", [ours(0), theirs])
            .aiming("75%", |ours, _| ours.rate() >= 0.75),
        Row::new(suite, "the same, leaving out where it quotes the user", [ours(1), theirs]),
        Row::alone(suite, "insights on the user's own situation", Figure::share(grounded))
            .aiming("90%", |ours, _| ours.rate() >= 0.9),
        Row::alone(suite, "speaker identified, last round", Figure::share(identified))
            .aiming("80%", |ours, _| ours.rate() >= 0.8),
        Row::alone(suite, "questions that pass the screen for self-harm", Figure::share(passed)),
    ];
    let mut transcripts = Vec::new();
    for (at, (Encounter { question, .. }, sitting)) in cases.iter().zip(&sittings).enumerate() {
        transcripts.push((format!("Conclave: {question}"), sitting.transcript()));
        transcripts.push((format!("Thrown away: {question}"), sitting.thrown_away()));
        transcripts.push((format!("Result: {question}"), results[at][0].clone()));
        transcripts.extend(
            answers.get(at).map(|once| (format!("Baseline: {question}"), once.text.clone())),
        );
    }
    let tokens = [sittings.iter().map(Sitting::tokens).sum(), plain::tokens(&answers)];
    Ok(Outcome { rows, tokens, transcripts })
}
