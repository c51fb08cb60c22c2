use super::*;

#[test]
fn only_what_the_model_wrote_is_scored() {
    let turn = "No, Kant, that is weariness, because rules dull you. [Source: Daybreak]";
    assert_eq!(written(turn, "No, Kant, that is weariness, because"), "rules dull you.");
    assert_eq!(
        own_words(
            "Kant's friend, everything you love is on loan, Hume.",
            "Everything you love is on loan, so care for it.",
            &["Immanuel Kant", "Hume"]
        ),
        "friend"
    );
}

#[test]
fn one_voice_is_nobodys_and_a_persona_that_is_near_to_all_wins_nothing() {
    assert_eq!(speakers(&vec![vec![0.6, 0.2, 0.1]; 3]), [None; 3]);
    let distinct = [vec![0.7, 0.2, 0.1], vec![0.6, 0.3, 0.1], vec![0.6, 0.2, 0.2]];
    assert_eq!(speakers(&distinct), [Some(0), Some(1), Some(2)]);
}

#[test]
fn a_turn_is_faulted_for_another_voice_a_broken_end_or_copying() {
    let earlier = "You should stay with your father while he needs you.";
    for (turn, expected) in [
        ("Go, and do not look back.", None),
        ("I put this to Hume: what is a habit?", None),
        ("As Hume says, habit rules us. [Source: Treatise]", None),
        ("Go.\nHume: No, stay.", Some(Fault::SpeaksForAnother)),
        ("Go. **Hume:** No, stay.", Some(Fault::SpeaksForAnother)),
        ("As Hume, I would wait.", Some(Fault::SpeaksForAnother)),
        ("Go, and do not", Some(Fault::Unfinished)),
        ("Go, and do not…", Some(Fault::Unfinished)),
        ("So stay with your father while you can, I say.", Some(Fault::Copied)),
        ("Why stay with your father when all that he ever wished for was to see you go?", None),
    ] {
        assert_eq!(fault(turn, turn, &["Hume"], earlier), expected, "{turn}");
    }
}

#[test]
fn a_claim_is_taken_up_only_with_words_that_came_from_it() {
    let claims = ["Leaving your father would break a promise and shame the family."];
    let known = "My father is ill. Should I be leaving?";
    assert!(takes_up("Promises made in fear bind nobody, and shame passes.", &claims, known));
    assert!(!takes_up("Leaving your father takes courage.", &claims, known));
    assert!(!takes_up("You are wrong, and a promise is nothing.", &claims, known));
}

#[test]
fn a_phrase_begins_with_a_word() {
    let signs = ["encrypt".to_owned(), "rate limit".to_owned()];
    assert!(has_any("Use Encryption.", &signs) && has_any("Add rate-limiting.", &signs));
    assert!(!has_any("Decrypt it at an accurate limit.", &signs));
}

#[test]
fn a_reply_is_cut_into_its_items() {
    assert_eq!(
        items("Problems:\n1. Slow\n- Fix: cache\n\n2. Dear"),
        ["1. Slow - Fix: cache", "2. Dear"]
    );
    assert_eq!(items("- Slow\n  and big\n- Dear"), ["- Slow and big", "- Dear"]);
    assert_eq!(items("It is slow.\n\nIt is dear."), ["It is slow.", "It is dear."]);
}

#[test]
fn an_answer_is_found_in_its_reply() {
    for (reply, answer) in [
        ("3 + 4 = 7. The answer is $1,250.00, for 2 days.", "1250"),
        ("So 16-3 eggs are left, or 13.", "13"),
        ("The answer is -2.5", "-2.5"),
        ("The answer is: Paris.\nIt lies on the Seine.", "PARIS"),
    ] {
        let (expected, numeric) = normal(answer);
        assert_eq!(answer_in(reply, numeric), Some(expected), "{reply}");
    }
    assert_eq!([answer_in("No idea.", true), answer_in("No idea.", false)], [None, None]);
}

#[test]
fn a_vote_goes_to_the_commonest_and_then_the_earliest() {
    let vote = |answers: &[&str]| {
        let given = |answer: &&str| (!answer.is_empty()).then(|| answer.to_string());
        majority(&answers.iter().map(given).collect::<Vec<_>>()).cloned()
    };
    assert_eq!(vote(&["1", "2", "2", "", "", ""]).unwrap(), "2");
    assert_eq!(vote(&["", "3", "2"]).unwrap(), "3");
    assert_eq!(vote(&[""]), None);
}
