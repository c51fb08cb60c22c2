use std::cell::Cell;

use crate::table::*;

const PROBLEM: &str = "A shop.\n- It must keep orders\n- It should be quick\n- It should be cheap";

pub fn debate(agents: usize, rounds: u32, change: impl FnOnce(&mut Design)) -> Setup {
    let role = |id: &&str| {
        let path = format!("{}/../../../personas/roles/{id}.md", env!("CARGO_MANIFEST_DIR"));
        let persona = Persona::parse(id, &std::fs::read_to_string(path).unwrap()).unwrap();
        Seat::new(id, persona, "script")
    };
    let mut design = Design {
        criteria: CRITERIA.into(),
        threshold: 0.8,
        batch_questions: 3,
        ..Design::default()
    };
    change(&mut design);
    Setup {
        kind: Kind::Debate,
        question: PROBLEM.into(),
        rounds,
        seats: ["architect", "security", "kiss"][..agents]
            .iter()
            .chain(&["generalist"])
            .map(role)
            .collect(),
        ..Setup::default()
    }
    .with_own(&design)
}

pub fn asked(speech: &Speech) -> &str {
    &speech.messages.last().unwrap().text
}

/// The prompts of the rounds and the result, but for the narrow questions that show only some lines.
fn with_the_problem(played: &Played) -> Vec<String> {
    let mut prompts = played.prompts(|place| place.round > 0 && place.phase != Phase::Verdict);
    prompts.retain(|prompt| !prompt.contains("List the flows of data."));
    prompts
}

pub fn verdicts(played: &Played) -> Vec<&Verdict> {
    let details = played.details(Phase::Verdict).into_iter();
    details.map(|is| if let Detail::Verdict(verdict) = is { verdict } else { panic!() }).collect()
}

pub fn play(setup: Setup, reply: &dyn Fn(&Speech) -> Option<String>) -> Played {
    Table { reply, ..Table::new(setup) }.play()
}

#[test]
fn critics_and_the_judge_see_no_names_and_the_judge_its_instructions() {
    let signed = |speech: &Speech| match speech.place.phase {
        Phase::Proposal | Phase::Refinement | Phase::Critique => {
            Some(format!("{} So says {}.", fresh(speech), speech.place.speaker))
        }
        _ => Some(fresh(speech)),
    };
    let mind = |design: &mut Design| {
        (design.extra_instructions, design.fixed) = ("Mind the budget.".into(), true)
    };
    let played = play(debate(3, 2, mind), &signed);
    for prompt in
        played.prompts(|place| place.phase == Phase::Critique || place.seat == "generalist")
    {
        let names = ["System Architect", "Security Engineer", "Simplicity Advocate"];
        assert!(names.iter().all(|name| !prompt.contains(name)), "{prompt}");
    }
    let weighs = [Phase::Draft, Phase::Verdict, Phase::Synthesis];
    played.assert_shown("Mind the budget.", |place| weighs.contains(&place.phase));
    assert_eq!(
        [Phase::Proposal, Phase::Critique, Phase::Response, Phase::Refinement]
            .map(|phase| played.in_phase(phase).len()),
        [3, 12, 12, 6]
    );
}

#[test]
fn a_failing_agent_is_retried_once_then_skipped_and_the_judge_is_told() {
    let failing = |speech: &Speech| {
        (speech.place.seat != "kiss" || speech.place.phase != Phase::Proposal)
            .then(|| fresh(speech))
    };
    let played = play(debate(3, 1, |_| {}), &failing);
    assert_eq!(
        played.prompts(|place| place.seat == "kiss" && place.phase == Phase::Proposal).len(),
        2
    );
    assert_eq!(
        played.in_phase(Phase::Notice)[0].1,
        "Simplicity Advocate, proposal: it failed twice and is skipped."
    );
    let criteria = played.prompts(|at| at.phase == Phase::Verdict);
    assert!(criteria.last().unwrap().contains("A proposal failed and was skipped."));
    assert!(verdicts(&played)[0].reasoning.contains("A proposal failed and was skipped."));
    assert_eq!(
        play(debate(2, 1, |_| {}), &|_| None).closed_because(),
        "no agent could make a proposal"
    );
}

#[test]
fn a_round_that_changes_nothing_is_stalled() {
    let stubborn = |speech: &Speech| match speech.place.phase {
        Phase::Refinement if speech.place.round > 1 => {
            Some(" one server and nothing else at all.".into())
        }
        _ => Some(fresh(speech)),
    };
    let relation = &|_: &str, _: &str| Some(Relation::Contradicts);
    let played = Table { reply: &stubborn, relation, ..Table::new(debate(2, 6, |_| {})) }.play();
    assert_eq!(
        (played.closed_because(), verdicts(&played).len()),
        ("the debate stalled: a round changed nothing", 3)
    );
}

#[test]
fn corrections_and_answers_bind_every_agent_and_no_question_comes_twice() {
    let say = |text: &str| Word::Say { text: text.into() };
    let reply = |speech: &Speech| match speech.place.phase {
        Phase::Clarification => Some(" How many shops are there? Who runs it at night?".into()),
        _ => Some(fresh(speech)),
    };
    let table = Table {
        reply: &reply,
        likeness: &|a, b| f32::from(a == b),
        words: vec![say("It must run offline"), say("Forty,\n*all* rural"), Word::Continue],
        ..Table::new(Setup { asks: true, ..debate(2, 1, |design| design.batches = 3) })
    };
    let played = table.play();
    assert_eq!(played.in_phase(Phase::Question).len(), 2);
    for prompt in with_the_problem(&played) {
        assert!(
            prompt.contains("R1 (major): It must run offline\n")
                && prompt.contains("How many shops are there? Forty,\n*all* rural")
        );
    }
    let capped =
        play(debate(3, 1, |design| (design.batches, design.most_questions) = (3, Some(2))), &reply);
    assert_eq!(capped.in_phase(Phase::Question).len(), 2);
}

#[test]
fn tools_reach_the_files_that_do_not_fit() {
    let setup = debate(2, 1, |design| design.files = vec!["a/b/deep.md".into(), "top.md".into()]);
    let turn = Cell::new(0);
    let curious = |speech: &Speech| match asked(speech).contains("Name the tool") {
        true => Some([" list_files", " file_read"][turn.replace(turn.get() + 1) / 2 % 2].into()),
        false => Some(fresh(speech)),
    };
    let played = play(setup, &curious);
    played.assert_shown(DEEP_FACT, |at| [Phase::Proposal, Phase::Critique].contains(&at.phase));
    let calls = played.in_phase(Phase::Tool);
    assert_eq!(
        calls[..3].iter().map(|call| call.0.label.as_deref().unwrap()).collect::<Vec<_>>(),
        ["context_search", "list_files", "file_read"]
    );
    assert_eq!((calls.len(), calls[1].1), (12, "./ holds a/, top.md"));
}

#[test]
fn a_resume_from_any_step_ends_the_same() {
    let setup = Setup {
        question: "A cache".into(),
        ..debate(2, 2, |design| (design.batches, design.files) = (1, vec!["a/b/deep.md".into()]))
    };
    let table = Table { relation: &|_, _| Some(Relation::Contradicts), ..Table::new(setup) };
    assert_eq!(table.play_taking(1).read(), table.play().read());
}

#[test]
fn long_designs_are_condensed_and_the_problem_stays_whole() {
    let wordy = |speech: &Speech| match speech.place.phase {
        Phase::Draft => Some(
            (0..90).map(|n| format!(" Part{n} of{} is{n} here{n}.", speech.place.order)).collect(),
        ),
        _ => Some(fresh(speech)),
    };
    let played = Table { reply: &wordy, context: 2500, ..Table::new(debate(3, 1, |_| {})) }.play();
    assert_eq!(played.closed_because(), "the designs converged");
    assert_eq!(played.in_phase(Phase::Notice).len(), 1);
    assert!(with_the_problem(&played).iter().all(|prompt| prompt.contains(PROBLEM)));
}
