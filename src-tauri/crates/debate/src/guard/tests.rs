use super::*;
use crate::checker::NoChecker;

fn guard() -> Guard {
    Guard {
        own_names: vec!["Nietzsche".into(), "Friedrich Nietzsche".into()],
        other_names: vec!["Marcus Aurelius".into()],
        earlier: vec!["The harbour is safe, but ships are built for the open sea.".into()],
        sources: Some(Sources::default()),
        ..Guard::default()
    }
}

fn reviewed(guard: &Guard, reply: &str) -> String {
    match guard.review(reply, &NoShelf, &NoChecker) {
        Review::Accepted { text, .. } => text,
        Review::Rejected { why } => format!("rejected: {why}"),
        Review::Stray { figure, .. } => format!("stray: {figure}"),
        Review::Failed { cause } => format!("failed: {cause}"),
    }
}

#[test]
fn nobody_sees_a_label_however_it_is_split() {
    for reply in [
        "Go now, and gladly.\nHadot: I would stay.",
        "Go now, and gladly. Marcus Aurelius: I would stay.",
        "Go now, and gladly.\n\n**Marcus Aurelius (smiling):** I would stay.",
        "Friedrich Nietzsche: Go now, and gladly.",
        "**Nietzsche:** Go now, and gladly.\nUser: Thanks.",
    ] {
        for (end, _) in reply.char_indices() {
            let (shown, _) = guard().listen(&reply[..end], false);
            assert!("Go now, and gladly.".starts_with(&shown), "{shown:?} of {reply:?}");
        }
        assert_eq!(reviewed(&guard(), reply), "Go now, and gladly.");
    }
    assert!(guard().listen("Go now.\nHadot:", false).1);
}

#[test]
fn a_turn_is_its_own_whole_and_new() {
    for (reply, expected) in [
        ("Hear this: go. Tell Marcus Aurelius: no.", "Hear this: go. Tell Marcus Aurelius: no."),
        ("As Nietzsche, I say go.", "I say go."),
        ("\"Go now. Do not look back.\"", "Go now. Do not look back."),
        ("Go now. And when you", "Go now."),
        ("And when you", "rejected: it did not finish a sentence"),
        ("  \n", "failed: it said nothing"),
        (
            "The harbour is safe, but ships are built for the open sea.",
            "rejected: it copied an earlier turn",
        ),
        ("You owe him your own life. You owe him your own life.", "You owe him your own life."),
    ] {
        assert_eq!(reviewed(&guard(), reply), expected);
    }
}

#[test]
fn the_last_attempt_is_mended() {
    let guard = Guard { last_attempt: true, ..guard() };
    assert_eq!(
        reviewed(&guard, "The harbour is safe, but ships are built for the open sea. So go."),
        "So go."
    );
    assert_eq!(reviewed(&guard, "And when you,"), "And when you…");
}

#[test]
fn a_long_turn_stops_only_at_the_end_of_a_sentence() {
    assert!(!guard().listen("Go now", true).1);
    assert!(!guard().listen("Go now.", false).1);
    assert!(guard().listen("Go now.", true).1);
}

#[test]
fn a_full_stop_inside_a_word_ends_nothing() {
    let sources = Some(Sources { documents: true, ..Sources::default() });
    let technical = Guard { sources, most_sentences: Some(1), ..guard() };
    let reply = "Use Node.js 2.1 (e.g. Deno) for all of it. Then";
    assert_eq!(
        (0..reply.len()).find(|&end| technical.listen(&reply[..end], true).1),
        Some(reply.len() - 3)
    );
    assert_eq!(reviewed(&technical, reply), "Use Node.js 2.1 (e.g. Deno) for all of it.");
    assert!(!guard().listen("Take a virtue (e.", true).1 && !guard().listen("It is 99.", true).1);
}

#[test]
fn a_terse_sentence_does_not_run_on() {
    let guard = Guard { terse: Some("."), most_sentences: Some(1), ..guard() };
    let reply = "They differ, as ever, on whether a son may leave, with one saying";
    assert!(guard.listen(reply, false).1);
    assert_eq!(reviewed(&guard, reply), "They differ, as ever, on whether a son may leave.");
}

#[test]
fn a_scene_adds_no_fact() {
    let guard = Guard { facts: Some("My father is ill in Lyon.".into()), ..guard() };
    assert_eq!(
        reviewed(&guard, "You sit by your father's bed in Lyon."),
        "You sit by your father's bed in Lyon."
    );
    for scene in ["You call your sister.", "You fly to Tokyo."] {
        assert_eq!(reviewed(&guard, scene), "rejected: it invented a fact about the user");
    }
    let guard = Guard { figures: Some(Figures::new("", false)), ..guard };
    assert!(matches!(
        guard.review("You are 34.", &NoShelf, &crate::NoChecker),
        Review::Stray { .. }
    ));
}

#[test]
fn nobody_sees_a_stray_figure_while_it_is_written_or_after() {
    let figures = Some(Figures::new("I earn £71,000.", false));
    let (guard, reply) =
        (Guard { figures, ..guard() }, "You earn £71,000 now. He is 82 today. Go.");
    for (end, _) in reply.char_indices() {
        assert!(!guard.listen(&reply[..end], false).0.contains('8'));
    }
    assert_eq!(reviewed(&guard, reply), "stray: 82");
    assert_eq!(
        reviewed(&Guard { drops_figures: true, ..guard }, reply),
        "You earn £71,000 now. Go."
    );
}
