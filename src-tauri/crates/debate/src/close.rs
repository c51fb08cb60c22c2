//! The close, which always happens: closings, the summary, the insights, and what seats remember.

use minijinja::context;

use crate::{
    MEMORY, Place, checks,
    moves::Move,
    script::{self, Flow, Script},
    speaking::Cue,
};

const FEWEST_OBSERVATIONS: usize = 3;
const MOST_OBSERVATIONS: usize = 5;
/// `{}` is a seat's name.
const LEADS: [&str; 3] = [
    "If {} is right, then for you this means",
    "What {} brings out in your situation is that",
    "Seen as {} sees it, you",
];

pub fn run(script: &mut Script, because: &str) -> Flow<()> {
    let debated = script.said.len();
    if debated == 0 {
        return script.finish(because, Vec::new());
    }
    script.section = "Closings".into();
    script.measure_turns()?;
    let chosen = observed_turns(script);
    let desk = script.moderator_desk(script.tension.iter().flat_map(|tension| tension.turns));
    let cues = script
        .present()
        .into_iter()
        .map(|seat| Cue::new(seat, Move::Close, "closing", None))
        .collect();
    script
        .speak(cues)
        .inspect_err(|_| script.expect(&script.setup.moderator_model, &desk.thread))?;

    summarize(script, debated)?;

    script.section = "Insights for the User".into();
    let mut tasks = Vec::new();
    for (index, &turn) in chosen.iter().enumerate() {
        let (name, claim) = (script.name(script.said[turn].seat), script.said[turn].point.clone());
        let lead = LEADS[index % LEADS.len()].replace("{}", name);
        tasks.push((
            "insight",
            "insight",
            None,
            vec![turn],
            context! { a => name, claim, lead },
            2,
        ));
    }
    if let Some(tension) = script.tension.clone().filter(|_| chosen.len() < MOST_OBSERVATIONS) {
        let [a, b] = tension.turns.map(|turn| script.name(script.said[turn].seat));
        tasks.push(("clash", "insight", None, tension.turns.into(), context! { a, b }, 2));
    }
    tasks.push((
        "would_change",
        "would_change",
        Some("What would change the decision"),
        Vec::new(),
        context! {},
        1,
    ));
    tasks.push(("next_step", "next_step", Some("One next step"), Vec::new(), context! {}, 1));
    let insights = tasks.into_iter().map(|(name, phase, label, turns, values, sentences)| {
        let place = Place { rests_on: script.keys(&turns), ..script.place(phase, label) };
        // Shown other turns than those it rests on, a small model mixes up who said what.
        let mut desk =
            script.moderator_desk(if name == "clash" { &turns[..] } else { &[] }.iter().copied());
        desk.thread.sees.extend(place.rests_on.clone());
        let task = script.task(&desk, name, values, sentences);
        script.write(&mut desk, place, task)
    });
    script::together(insights.collect())?;

    let notes = if script.setup.remember { remember(script)? } else { Vec::new() };
    script.finish(because, notes)
}

/// The turns that the observations rest on: each seat's closest to the user's situation, then
/// further ones until there are enough.
fn observed_turns(script: &Script) -> Vec<usize> {
    let said = &script.said;
    let mut ranked: Vec<_> = (0..said.len()).filter(|&turn| said[turn].kind != Move::Ask).collect();
    ranked.sort_by(|&a, &b| said[b].grounding.total_cmp(&said[a].grounding));
    let mut chosen: Vec<_> = (0..script.chairs.len())
        .filter_map(|seat| ranked.iter().copied().find(|&turn| said[turn].seat == seat))
        .collect();
    let wanted = FEWEST_OBSERVATIONS - usize::from(script.tension.is_some());
    // With too few turns, one is looked at again from another side.
    let further = ranked.iter().filter(|turn| !chosen.contains(turn)).chain(ranked.iter().cycle());
    let further: Vec<_> = further.take(wanted.saturating_sub(chosen.len())).collect();
    chosen.extend(further);
    chosen.sort_unstable();
    chosen
}

/// The key tension, and the turn that was least like anything before it. Both are quoted, not written.
fn summarize(script: &mut Script, debated: usize) -> Flow<()> {
    script.section = "Summary".into();
    if let Some((text, turns)) =
        script.tension.clone().and_then(|tension| Some((tension.text?, tension.turns)))
    {
        let place =
            Place { rests_on: script.keys(&turns), ..script.place("summary", Some("Key tension")) };
        script.remark(place, &text)?;
    }
    let said = &script.said;
    let expected = |turn: usize| {
        (0..turn).map(|earlier| checks::likeness(said, turn, earlier)).fold(0.0, f32::max)
            - said[turn].grounding
    };
    let later = (script.chairs.len()..debated).filter(|&turn| said[turn].kind != Move::Ask);
    if let Some(turn) = later.min_by(|&a, &b| expected(a).total_cmp(&expected(b))) {
        let text = format!(
            "{}, in round {}: “{}”",
            script.name(said[turn].seat),
            said[turn].round,
            said[turn].point
        );
        let place =
            Place { rests_on: script.keys(&[turn]), ..script.place("summary", Some("Surprise")) };
        script.remark(place, &text)?;
    }
    Ok(())
}

fn remember(script: &mut Script) -> Flow<Vec<(String, String)>> {
    let mut notes = Vec::new();
    for seat in script.present() {
        let (desk, persona) = (script.seat_desk(seat), &script.setup.seats[seat].persona.id);
        for name in ["pattern", "challenged", "habit"] {
            let (place, task) =
                (script.hidden_place(&desk, MEMORY), script.task(&desk, name, context! {}, 1));
            let note = script.write(&mut desk.clone(), place, task);
            notes.push(note.map(|note| note.map(|note| (persona.clone(), note.text))));
        }
    }
    Ok(script::together(notes)?.into_iter().flatten().collect())
}
