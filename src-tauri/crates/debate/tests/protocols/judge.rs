//! Who is asked what in a design debate's verdict, and what comes of the answers.

use std::cell::Cell;

use crate::{design::*, table::*};

const CONVERGED: &str = "the designs converged";
const READS: [bool; 2] = [false, true];
const FAILED: [bool; 2] = [false; 2];

fn table(agents: usize, rounds: u32) -> Table<'static> {
    Table::new(debate(agents, rounds, |_| {}))
}

/// Each new line of a refinement is one of them.
fn questions_to_the_model(played: &Played) -> usize {
    played.speeches.iter().filter(|(_, speech)| speech.place.phase == Phase::Verdict).count()
}

/// A checker that finds each requirement met, and no contradiction.
fn content(a: &str, _: &str) -> Option<Relation> {
    Some(if a.starts_with("It ") { Relation::Agrees } else { Relation::Unrelated })
}

#[test]
fn agreement_before_a_trusted_judge_converges() {
    let played = table(2, 6).play();
    assert_eq!(played.closed_because(), CONVERGED);
    let [verdict] = verdicts(&played)[..] else { panic!() };
    assert_eq!(
        (verdict.headline(), verdict.open_issues.len()),
        ("Settled, confidence 0.90".into(), 0)
    );
    assert!(verdict.reasoning.starts_with("The designs have converged. They meet R1, R2 and R3."));
    insta::assert_snapshot!(played.outline);
}

#[test]
fn a_model_is_asked_only_what_it_got_right_and_the_checker_does_the_rest() {
    for (trusted, questions) in [([true; 2], 2 + 6 + 6), (READS, 2 + 6), (FAILED, 0)] {
        let played = Table { trusted, relation: &content, ..table(2, 6) }.play();
        assert_eq!(
            (played.closed_because(), questions_to_the_model(&played)),
            (CONVERGED, questions)
        );
    }
}

#[test]
fn with_no_instrument_nothing_is_asked_and_the_result_says_so() {
    for (trusted, questions) in [(FAILED, 0), (READS, 2 + 6)] {
        let played = Table { trusted, relation: &|_, _| None, ..table(2, 1) }.play();
        let [verdict] = verdicts(&played)[..] else { panic!() };
        assert_eq!(
            (verdict.verdict, verdict.confidence, verdict.reliable),
            (Ruling::Continue, None, false)
        );
        assert_eq!((questions_to_the_model(&played), verdict.open_issues.len()), (questions, 0));
        let outcome = played.in_phase(Phase::Synthesis)[0].1;
        assert!(outcome.contains("contradict each other was not checked, because"), "{outcome}");
    }
}

#[test]
fn convergence_takes_the_threshold_and_fixed_rounds_are_all_held() {
    let strict = Table::new(debate(2, 2, |design| design.threshold = 0.95)).play();
    assert_eq!(verdicts(&strict)[1].headline(), "Not settled, confidence 0.90");
    assert!(
        verdicts(&strict)[1]
            .reasoning
            .starts_with("No issue is open, but confidence is under 0.95.")
    );
    assert_eq!(strict.closed_because(), "the round limit was reached without convergence");
    assert_eq!(verdicts(&Table::new(debate(2, 3, |design| design.fixed = true)).play()).len(), 3);
}

#[test]
fn an_unmet_major_requirement_holds_confidence_down_and_reaches_the_debaters() {
    let doubting = |requirement: &'static str| {
        move |speech: &Speech| match asked(speech)
            .starts_with(&format!("Requirement: {requirement}"))
        {
            true => Some(" No".into()),
            false => Some(fresh(speech)),
        }
    };
    let played = play(debate(2, 2, |_| {}), &doubting("It must keep"));
    let issue = "R1 is not met: “It must keep orders”";
    let first = verdicts(&played)[0];
    assert!(matches!(&first.open_issues[..], [only] if only.starts_with(issue)));
    assert_eq!(first.confidence, Some(0.4));
    assert!(first.reasoning.starts_with(
        "The designs have not converged. They meet R2 and R3. At least one fails R1."
    ));
    for agent in ["architect", "security"] {
        let refining =
            |at: &Place| (at.phase, at.round, &*at.seat) == (Phase::Refinement, 2, agent);
        assert!(played.prompts(refining)[0].contains(issue));
    }
    let [(_, unresolved)] = played.in_phase(Phase::Issue)[..] else { panic!() };
    for part in [issue, "System Architect: ", "Recommendation: "] {
        assert!(unresolved.contains(part), "{part}");
    }
    let is_coverage = |text: &str| text.starts_with("R1, unmet.") && text.contains("R2, met.");
    assert!(played.in_phase(Phase::Synthesis).iter().any(|(_, text)| is_coverage(text)));

    let minor = play(debate(2, 1, |_| {}), &doubting("It should be quick"));
    assert!(
        verdicts(&minor)[0].confidence > Some(0.8)
            && verdicts(&minor)[0].verdict == Ruling::Continue
    );
}

#[test]
fn a_small_models_no_stands_only_if_the_checker_finds_a_contradiction_too() {
    let doubting = |speech: &Speech| {
        Some(if asked(speech).contains("Yes or No") { " No".into() } else { fresh(speech) })
    };
    for (found, coverage) in [
        (Relation::Agrees, "R1, met."),
        (Relation::Unrelated, "R1, undecided."),
        (Relation::Contradicts, "R1, unmet."),
    ] {
        let played = Table {
            trusted: READS,
            reply: &doubting,
            relation: &|_, _| Some(found),
            ..table(2, 1)
        }
        .play();
        assert!(
            played.in_phase(Phase::Synthesis).iter().any(|(_, text)| text.starts_with(coverage))
        );
    }
}

#[test]
fn a_major_requirement_that_no_design_speaks_to_stays_open() {
    let played = Table { trusted: FAILED, ..table(2, 1) }.play();
    assert_eq!(
        verdicts(&played)[0].open_issues,
        ["No design says clearly how it meets R1: “It must keep orders”"]
    );
}

#[test]
fn a_contradiction_between_any_two_designs_is_found_by_the_checker_or_else_by_a_trusted_model() {
    let lines = table(3, 1).play().speeches.into_iter().map(|(_, speech)| speech.place);
    let marks: Vec<_> =
        lines.filter(|at| at.phase == Phase::Coverage).map(|at| mark(&at)).collect();
    // The last lines of the second and the third agent.
    let are_the_two =
        |text: &str| [4, 1].iter().all(|back| text.contains(&marks[marks.len() - back]));
    let relation = |a: &str, b: &str| {
        Some(if are_the_two(&format!("{a} {b}")) {
            Relation::Contradicts
        } else {
            Relation::Unrelated
        })
    };
    let reply = |speech: &Speech| match asked(speech).contains("contradict each other, so") {
        true => Some(if are_the_two(asked(speech)) { " Yes" } else { " No" }.into()),
        false => Some(fresh(speech)),
    };
    for table in [
        Table { relation: &relation, ..table(3, 1) },
        Table { relation: &|_, _| None, reply: &reply, ..table(3, 1) },
    ] {
        let played = table.play();
        let issues = &verdicts(&played)[0].open_issues;
        assert!(
            matches!(&issues[..], [issue] if issue.starts_with("On R3, two designs contradict"))
        );
    }
}

#[test]
fn an_answer_that_depends_on_the_order_is_undecided() {
    let turn = Cell::new(0);
    let wavering = |speech: &Speech| match asked(speech).contains("The designs are aligned") {
        true => Some([" Yes", " No"][turn.replace(turn.get() + 1) % 2].into()),
        false => Some(fresh(speech)),
    };
    let played = play(debate(2, 1, |_| {}), &wavering);
    assert_eq!(verdicts(&played)[0].open_issues, ["In doubt: The designs are aligned."]);
}

#[test]
fn where_criteria_cannot_be_weighed_a_rejected_critique_stays_open_and_the_users_own_are_named() {
    let rejecting = |speech: &Speech| Some(fresh(speech).replace("accept this", "reject this"));
    let played = Table { trusted: READS, reply: &rejecting, ..table(2, 1) }.play();
    let issues = &verdicts(&played)[0].open_issues;
    assert!(issues.len() == 2 && issues[0].starts_with("An objection was not accepted"));

    let own = debate(2, 1, |design| design.criteria = "There is a plan for rollback.".into());
    let played = Table { trusted: READS, ..Table::new(own) }.play();
    assert!(played.in_phase(Phase::Synthesis)[0].1.contains("Your own criteria were not put"));
}
