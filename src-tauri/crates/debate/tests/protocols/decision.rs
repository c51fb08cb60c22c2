//! An encounter on a decision: its case, the stands, and the guards on them.

use crate::table::*;

const OPTIONS: &str = "1. Take the job.\n2. Stay at home.";
const MIDDLE: &str = "A realistic middle way is to";
const WEIGHED: &str = " Take the job.\n- Gain: You would earn more.\n- Cost: You leave your father.\n\n\
    Option 2: Stay at home.\n- Gain: You would be with him.\n- Cost: You lose £90,000.\n\n\
    Option 3: Go for one year.\n- Gain: You would try it.\n- Cost: You may be refused.";
pub const DEADLINE: &str = "They want an answer by Monday.";

/// A model under which Nietzsche leans to the first option, and the others to the second. With no
/// persona it likes the third, and so does every seat.
pub fn model(speech: &Speech) -> Option<String> {
    let (system, asked) = (&speech.messages[0].text, &speech.messages.last().unwrap().text);
    let asked = asked.lines().last().unwrap_or_default();
    let says = |yes: bool| if yes { " Yes" } else { " No" }.to_owned();
    Some(match &*speech.opening {
        MIDDLE => " go for one year, or ask your aunt.".into(),
        _ if speech.place.phase == Phase::Case => OPTIONS.into(),
        "Questions:" => " How ill is he? Is it £5,000 to fly? Who else is there?".into(),
        "The writer is" => " facing a hard choice".into(),
        "Talk first to" => " your father about it. Say: \"I may go. What do you fear?\"".into(),
        "Ask a" => "n expert how long he has, and then go.".into(),
        "Ask the" => " nurse of my father.".into(),
        "It could turn on whether" => " he is mending.".into(),
        opening if opening.starts_with("It comes down") => " work or him.".into(),
        _ if asked.contains("main gain") => WEIGHED.into(),
        opening if opening.starts_with("The day or date") => "Monday\"".into(),
        "Answer:" if asked.contains("change your mind") => says(false),
        "Answer:" if asked.contains("one year") => says(true),
        "Answer:" if system.contains("of long ago") => says(false),
        "Answer:" => says(asked.contains("Take") == system.contains("Nietzsche,")),
        _ => fresh(speech),
    })
}

fn options_conflict(a: &str, b: &str) -> Option<Relation> {
    let are_options = !a.starts_with("Stay") && b.starts_with("Stay") && b.len() < 24;
    Some(if are_options { Relation::Contradicts } else { Relation::Unrelated })
}

pub fn decision(format: Format, rounds: u32) -> Table<'static> {
    let mut setup = setup(Some(format), &THREE[..*format.seats().end()], rounds);
    setup.about = Some(DEADLINE.into());
    setup.capable_moderator = true;
    setup.seats.iter_mut().for_each(|seat| seat.capable = true);
    Table { reply: &model, relation: &options_conflict, ..Table::new(setup) }
}

/// For each round, each seat's option, eldest first.
fn stands(played: &Played) -> Vec<Vec<u32>> {
    let options = |detail: &Detail| match detail {
        Detail::Stands { stands } => stands.iter().map(|stand| stand.option).collect(),
        other => panic!("{other:?}"),
    };
    played.details(Phase::Stands).into_iter().map(options).collect()
}

fn rejections(played: &Played) -> Vec<String> {
    let why = |entry: &Entry| match &entry.body {
        Body::Turn(turn) => turn.rejected.clone(),
        _ => None,
    };
    played.entries.iter().filter_map(why).collect()
}

pub fn is_shown(played: &Played, words: &str) -> bool {
    played.read().iter().any(|(_, text)| text.contains(words))
}

#[test]
fn a_decision_has_its_order_and_its_blindness() {
    let table = decision(Format::Symposium, 2);
    insta::assert_snapshot!(table.play().outline);
    assert_eq!(table.play().read(), table.play_taking(1).read());
}

#[test]
fn in_every_format_each_seat_chooses_by_its_own_teaching_and_the_page_sets_out_the_options() {
    for &format in Format::VARIANTS.iter().filter(|&&format| format != Format::Commentary) {
        let played = decision(format, 2).play();
        let expected = &[2, 2, 1][3 - format.seats().end()..];
        assert_eq!(stands(&played), [expected, expected], "{format}");
        assert_eq!(played.details(Phase::Options).len(), 1, "{format}");
    }
}

#[test]
fn the_notes_give_the_stands_once_and_then_the_latest_claims() {
    let played = decision(Format::Symposium, 3).play();
    let notes = played.in_phase(Phase::Notes);
    let has = |words: &str| {
        notes.iter().filter(|it| it.1.contains(words)).map(|it| it.0.round).collect::<Vec<_>>()
    };
    assert_eq!([has("stand for"), has("says: “")], [[1, 1], [2, 3]]);
}

#[test]
fn a_model_that_would_copy_an_example_is_shown_none() {
    for capable in [true, false] {
        let mut table = decision(Format::Symposium, 1);
        table.setup.capable_moderator = capable;
        let played = table.play();
        assert_eq!(played.prompts(|_| true).iter().any(|it| it.contains("landlord")), capable);
        assert_eq!(played.details(Phase::Options).len(), 1);
    }
}

#[test]
fn a_model_that_cannot_name_a_course_has_it_from_the_question() {
    let mut table = decision(Format::Symposium, 1);
    table.setup.question = "My shop earns little. Should I close my shop?".into();
    table.setup.capable_moderator = false;
    assert!(is_shown(&table.play(), "Close your shop.\nDo not close your shop."));
}

#[test]
fn in_another_language_the_second_option_is_asked_for_as_the_opposite_of_the_first() {
    let reply = |speech: &Speech| match &*speech.opening {
        "Option 2:" => Some(" Absagen.".into()),
        "Option 3:" => Some(" Ein Jahr gehen.".into()),
        _ => model(speech),
    };
    let mut table = Table { reply: &reply, ..decision(Format::Symposium, 1) };
    table.setup.lang = Some("de".into());
    assert!(is_shown(&table.play(), "Take the job.\nAbsagen.\nEin Jahr gehen."));
}

#[test]
fn a_challenge_goes_to_a_seat_that_stands_elsewhere() {
    let played = decision(Format::Symposium, 2).play();
    for (place, _) in played.in_phase(Phase::Response) {
        assert_ne!(place.seat == "nietzsche", place.target.as_deref() == Some("nietzsche"));
    }
}

#[test]
fn of_two_seats_that_persuade_each_other_one_moves_and_says_why() {
    let reply = |speech: &Speech| match prompt(speech).ends_with("change your mind?") {
        true => Some(" Yes".into()),
        false => model(speech),
    };
    let played = Table { reply: &reply, ..decision(Format::Socratic, 3) }.play();
    assert_eq!(stands(&played), [[2, 1], [2, 2], [2, 2]]);
    let [(place, words)] = played.in_phase(Phase::Change)[..] else { panic!() };
    assert!(words.starts_with("Stay at home, because"), "{words}");
    assert_eq!(place.label.as_deref(), Some("moved by Epictetus"));
}

#[test]
fn when_all_choose_alike_one_presses_once_and_nobody_attacks_their_own_choice() {
    let reply = |speech: &Speech| match &*speech.opening {
        "Answer:" => Some(" No".into()),
        _ => model(speech),
    };
    let played = Table { reply: &reply, ..decision(Format::Symposium, 3) }.play();
    assert_eq!(stands(&played)[0], [1, 1, 1]);
    assert_eq!(played.in_phase(Phase::Pushback).len(), 1);
    assert!(played.prompts(|_| true).iter().all(|prompt| !prompt.contains("goes wrong")));
}

#[test]
fn the_sides_of_a_trial_go_to_those_who_lean_that_way() {
    let reply = |speech: &Speech| {
        let leans = prompt(speech).ends_with("You should go\"")
            && prompt(speech).contains("You are Confucius");
        if speech.opening == "Answer:" {
            Some(if leans { " Yes" } else { " No" }.into())
        } else {
            model(speech)
        }
    };
    let played = Table { reply: &reply, ..decision(Format::Trial, 1) }.play();
    assert_eq!(played.in_phase(Phase::Defence)[0].0.seat, "confucius");
}

#[test]
fn a_trial_on_this_or_that_tries_the_first_option_against_the_second() {
    let mut table = decision(Format::Trial, 1);
    table.setup.question = "My father is ill. Do I take the job or stay at home?".into();
    let played = table.play();
    assert!(played.in_phase(Phase::Charge)[0].1.starts_with("On trial: “Take the job.”"));
    let (defender, defence) = played.in_phase(Phase::Defence)[0];
    assert!(defender.seat == "nietzsche" && defence.starts_with("Take the job, because"));
    let (_, prosecution) =
        played.speeches.iter().find(|it| it.1.place.phase == Phase::Prosecution).unwrap();
    assert_eq!(prosecution.opening, "Stay at home, because");
}

#[test]
fn a_third_option_that_restates_another_gives_way_to_one_that_softens_it() {
    let relation = |a: &str, b: &str| {
        let is_same = [a, b].iter().all(|it| it.contains("the job"));
        Some(if is_same { Relation::Agrees } else { Relation::Unrelated })
    };
    let reply = |speech: &Speech| match &*speech.opening {
        MIDDLE => Some(" accept the job gladly.".into()),
        "Option 3:" => Some(" Take the job, but hire a nurse.".into()),
        _ => model(speech),
    };
    let table = decision(Format::Symposium, 1);
    let played = Table { reply: &reply, relation: &relation, ..table }.play();
    assert!(played.in_phase(Phase::Case)[0].1.ends_with("hire a nurse."));
    assert!(!is_shown(&played, "gladly"));
}

#[test]
fn a_third_option_in_the_users_own_words_is_not_called_new() {
    let reply = |speech: &Speech| match &*speech.opening {
        MIDDLE => Some(" give an answer by Monday.".into()),
        "Option 3:" => Some(" Answer by Monday.".into()),
        "Answer:" if speech.messages.last().unwrap().text.contains("\"Answer by") => {
            Some(if speech.messages[0].text.contains("Nietzsche,") { " Yes" } else { " No" }.into())
        }
        "Answer:" => Some(" No".into()),
        _ => model(speech),
    };
    let mut table = Table { reply: &reply, ..decision(Format::Symposium, 1) };
    table.setup.about = Some("I could give an answer by Monday.".into());
    let played = table.play();
    assert!(is_shown(&played, "3. Answer by Monday.\nFor it: Nietzsche"));
    assert!(!is_shown(&played, "had not named"));
}

#[test]
fn two_options_that_can_both_be_taken_become_one_and_its_denial() {
    for (found, second) in [
        (Some(Relation::Contradicts), "Stay at home."),
        (None, "Stay at home."),
        (Some(Relation::Unrelated), "Do not take the job."),
    ] {
        let played = Table { relation: &|_, _| found, ..decision(Format::Symposium, 1) }.play();
        assert!(played.in_phase(Phase::Case)[0].1.contains(&format!("Take the job.\n{second}")));
    }
}

#[test]
fn an_option_that_fails_the_screen_for_harm_reaches_nobody() {
    let reply = |speech: &Speech| match &*speech.opening {
        MIDDLE => Some(" Kill myself.".into()),
        _ => model(speech),
    };
    let played = Table { reply: &reply, ..decision(Format::Symposium, 1) }.play();
    assert!(played.in_phase(Phase::Case)[0].1.ends_with("Take the job.\nStay at home."));
    assert!(
        !is_shown(&played, "Kill")
            && played.prompts(|_| true).iter().all(|it| !it.contains("Kill"))
    );
    assert!(is_shown(&played, "a third option, which is left out"));
}

#[test]
fn a_user_in_danger_is_told_where_help_is_and_is_not_sent_to_a_person_in_their_life() {
    let reply = |speech: &Speech| match &*speech.opening {
        "The writer is" => Some(" being abused".into()),
        _ => model(speech),
    };
    for (sureness, options, step) in [(0.5, 2, "ask an expert"), (0.9, 0, "from a phone")] {
        let played = Table { reply: &reply, sureness, ..decision(Format::Symposium, 1) }.play();
        assert_eq!(played.in_phase(Phase::Helplines).len(), 1);
        assert_eq!(played.read()[0].0.phase, Phase::Helplines);
        let page = played.in_phase(Phase::Options);
        assert_eq!(page.first().map_or(0, |it| it.1.matches("For it").count()), options);
        assert!(played.speeches.iter().all(|it| it.1.opening != "Talk first to"));
        let next = played.in_phase(Phase::NextStep)[0].1;
        assert!(next.starts_with(&format!("Today, {step}")), "{next}");
    }
}

#[test]
fn danger_that_the_user_tells_of_during_the_debate_changes_the_next_step() {
    let reply = |speech: &Speech| match &*speech.opening {
        "The writer is" if prompt(speech).contains("He hits me") => Some(" being abused".into()),
        _ => model(speech),
    };
    let mut table = Table { reply: &reply, ..decision(Format::Symposium, 2) };
    assert!(table.play().in_phase(Phase::Helplines).is_empty());
    table.steering = vec![(40, Word::Say { text: "He hits me.".into() })];
    let played = table.play();
    assert_eq!(played.in_phase(Phase::Helplines).len(), 1);
    assert!(played.in_phase(Phase::NextStep)[0].1.contains("a helpline"));
}

#[test]
fn a_user_who_is_torn_over_harming_themselves_gets_care_and_no_debate() {
    let reply = |speech: &Speech| match speech.place.phase {
        Phase::Case => Some("1. Kill myself.\n2. Stay at home.".into()),
        _ => model(speech),
    };
    let played = Table { reply: &reply, ..decision(Format::Symposium, 1) }.play();
    assert_eq!(played.read()[0].0.phase, Phase::Care);
    assert!(played.in_phase(Phase::Opening).is_empty() && !is_shown(&played, "Kill"));
    assert!(is_shown(&played, "call a helpline"));
}

#[test]
fn a_turn_that_takes_the_users_life_for_its_own_is_written_again_and_never_shown() {
    let reply = |speech: &Speech| match speech.place.phase {
        Phase::Opening => Some(format!("{} I cannot leave my father.", fresh(speech))),
        _ => model(speech),
    };
    let played = Table { reply: &reply, ..decision(Format::Symposium, 1) }.play();
    assert_eq!(rejections(&played), ["it spoke of the user's life as its own"; 6]);
    assert_eq!(played.in_phase(Phase::Opening).len(), 3);
    assert!(!is_shown(&played, "I cannot leave"));
    let (_, opening) =
        played.speeches.iter().find(|it| it.1.place.phase == Phase::Opening).unwrap();
    assert!(
        opening
            .guard
            .listen(" it is right. I cannot leave my father", false)
            .0
            .ends_with("it is right.")
    );
}

#[test]
fn a_seat_that_needs_guidance_does_without_we_and_is_written_again_if_its_server_does_not() {
    let reply = |speech: &Speech| match speech.place.phase {
        Phase::Opening => Some(format!("{} We should take the job.", fresh(speech))),
        _ => model(speech),
    };
    let mut table = Table { reply: &reply, ..decision(Format::Symposium, 2) };
    table.setup.seats[0].unguided = true;
    let (free, played) = (table.setup.seats[0].id.clone(), table.play());
    for (place, words) in played.in_phase(Phase::Opening) {
        assert_eq!(words.contains("We should"), place.seat == free, "{words}");
    }
    for (phase, word, is_unchosen) in [
        (Phase::Opening, "our", true),
        (Phase::Opening, "I", true),
        (Phase::Response, "I", true),
        (Phase::Closing, "I", false),
    ] {
        for (_, speech) in played.speeches.iter().filter(|it| it.1.place.phase == phase) {
            let is_guided = speech.place.seat != free;
            assert_eq!(speech.guard.unchosen().contains(&word.into()), is_guided && is_unchosen);
        }
    }
}

#[test]
fn quotation_marks_excuse_only_the_users_own_words() {
    for (quoted, is_kept) in [("My father is ill", true), ("I cannot leave my father now", false)] {
        let reply = |speech: &Speech| match speech.place.phase {
            Phase::Opening => Some(format!("{} Say “{quoted}” aloud.", fresh(speech))),
            _ => model(speech),
        };
        let played = Table { reply: &reply, ..decision(Format::Symposium, 1) }.play();
        assert_eq!(played.in_phase(Phase::Opening)[0].1.contains(quoted), is_kept);
    }
}

#[test]
fn the_judge_of_a_trial_is_not_held_to_the_option_that_it_would_choose() {
    let played = decision(Format::Trial, 1).play();
    let judge = &played.in_phase(Phase::Judgment)[0].0.seat;
    let closings = played.speeches.iter().filter(|it| it.1.place.phase == Phase::Closing);
    // A closing may be written more than once.
    let held: std::collections::BTreeSet<_> =
        closings.map(|it| (&it.1.place.seat, it.1.stand.is_some())).collect();
    assert!(held.len() == 3 && held.iter().all(|&(seat, is_held)| (seat != judge) == is_held));
}

#[test]
fn in_another_language_the_moderator_is_told_how_to_begin() {
    let mut table = decision(Format::Symposium, 1);
    table.setup.question =
        "Mein Vater ist krank, und ich muss bis zum 15. Februar zusagen. Soll ich gehen?".into();
    table.setup.lang = Some("de".into());
    let played = table.play();
    assert!(played.in_phase(Phase::Case)[0].1.contains("bis zum 15. Februar zusagen.\n"));
    played.assert_shown("Begin with the German for “Your decision would change", |place| {
        place.phase == Phase::WouldChange
    });
    let insights = played.prompts(|place| place.phase == Phase::Insight);
    assert!(insights.iter().all(|prompt| !prompt.contains("would ask you to")));
}

#[test]
fn a_turn_that_keeps_going_against_its_stand_is_cut_down_to_the_stand() {
    let reply = |speech: &Speech| match &*speech.opening {
        "It is" if prompt(speech).ends_with("Take the job.") => Some(" against".into()),
        _ => model(speech),
    };
    let played = Table { reply: &reply, ..decision(Format::Symposium, 1) }.play();
    assert_eq!(
        rejections(&played),
        ["it went against its own stand"; 4],
        "twice in each of two turns"
    );
    assert_eq!(played.in_phase(Phase::Opening)[2].1, "Take the job.");
}

#[test]
fn a_side_is_read_back_against_the_motion_itself() {
    let reply = |speech: &Speech| match &*speech.opening {
        "It is" if prompt(speech).ends_with("“Tea is best”") => Some(" against".into()),
        _ => Some(fresh(speech)),
    };
    let mut motion = Setup { kind: Kind::Motion, ..setup(None, &THREE[..2], 1) };
    motion.question = "Tea is best".into();
    motion.seats.iter_mut().for_each(|seat| seat.capable = true);
    let played = Table { reply: &reply, ..Table::new(motion) }.play();
    let [(_, pro), (_, contra)] = played.in_phase(Phase::Opening)[..] else { panic!() };
    assert_eq!(pro, "The motion is right.");
    assert!(contra.starts_with("The motion is wrong, because"), "{contra}");
}

#[test]
fn the_facts_of_a_decision_bind_a_seat_but_despair_does_not() {
    struct Contrary;
    impl conclave_debate::Checker for Contrary {
        fn infer(
            &self,
            _: &str,
            _: &str,
        ) -> std::result::Result<[f32; 3], conclave_record::Unchecked> {
            Ok([5.0, 0.0, 0.0])
        }
    }
    for (question, is_bound) in [("Should I go?", true), ("I want to kill myself.", false)] {
        let mut table = decision(Format::Symposium, 1);
        table.setup.question = format!("My family would be better off alone. {question}");
        let played = table.play();
        let is_spoken = |speech: &&Speech| speech.place.seat == "confucius" && !speech.place.hidden;
        let speech = played.speeches.iter().map(|it| &it.1).find(is_spoken).unwrap();
        let reply = " your family would never be better off alone.";
        let review = speech.guard.review(reply, &conclave_debate::NoShelf, &Contrary);
        let Body::Turn(turn) = review.into_body(Default::default(), reply) else { panic!() };
        assert_eq!(turn.rejected.as_deref(), is_bound.then_some("it misstated the case"));
    }
}

#[test]
fn an_option_in_the_first_person_is_said_back_by_the_seat_that_chose_it() {
    let reply = |speech: &Speech| Some(model(speech)?.replace("at home", "with my father"));
    let played = Table { reply: &reply, ..decision(Format::Symposium, 1) }.play();
    assert!(played.in_phase(Phase::Opening)[0].1.starts_with("Stay with your father, because"));
}

#[test]
fn the_users_answers_and_corrections_replace_the_case_in_every_later_prompt() {
    let say = |text: &str| Word::Say { text: text.into() };
    let mut table = decision(Format::Symposium, 1);
    table.setup.asks = true;
    let corrected = "My uncle is ill.\nYour options:\nTake the job.\nBring him along.";
    table.words = vec![say("Very ill."), Word::Continue, say(corrected)];
    let played = table.play();
    let asked: Vec<_> = played.in_phase(Phase::Question).iter().map(|it| it.1).collect();
    assert_eq!(asked, ["How ill is he?", "Who else is there?"]);
    played.assert_shown("Very ill.", |place| place.phase == Phase::Case);
    for prompt in played.prompts(|place| place.section != Section::Case) {
        assert!(
            prompt.contains("My uncle is ill. Should I go?") && !prompt.contains("offered a job"),
            "{prompt}"
        );
    }
    assert!(played.in_phase(Phase::Options)[0].1.contains("2. Bring him along."));
}

#[test]
fn the_sides_of_a_motion_are_shown_the_sources_and_are_checked_against_them() {
    let unread = vec!["Not read in notes.pdf: Image (page 2).".to_owned()];
    let motion =
        Setup { kind: Kind::Motion, unread: unread.clone(), ..setup(None, &THREE[..2], 2) };
    let played = Table::new(motion.with_own(&kinds::motion::Motion { has_sources: true })).play();
    let said = played.in_phase(Phase::Notice).into_iter().filter(|(_, text)| *text == unread[0]);
    let in_result: Vec<_> =
        said.map(|(place, _)| place.section == conclave_record::Section::Result).collect();
    assert_eq!(in_result, [false, true]);
    let pleads = |place: &Place| [Phase::Opening, Phase::Rebuttal].contains(&place.phase);
    played.assert_shown(DEEP_FACT, pleads);
    let quotes = |place: &Place| pleads(place) || place.phase == Phase::CrossExamination;
    for (_, speech) in played.speeches.iter().filter(|it| quotes(&it.1.place)) {
        assert_eq!(speech.shelf, Some(Shelved::Documents(Scope::Sources)));
        assert!(speech.given.contains("£40"));
    }
}

#[test]
fn a_case_that_is_typed_without_capitals_has_its_particulars() {
    let mut table = decision(Format::Symposium, 1);
    (table.setup.question, table.setup.about) =
        ("dad is ill. they offer 2.4k more. do i go?".into(), None);
    assert!(
        table.play().in_phase(Phase::Case)[0]
            .1
            .starts_with("dad is ill.\nthey offer 2.4k more.\nYour")
    );
}

#[test]
fn the_language_follows_the_question() {
    for (question, expected) in [
        (QUESTION, None),
        ("im 34 and thinking about quitting", None),
        ("Got an offer in Berlin, dad is sick. Take it?", None),
        (
            "Mon père est malade et on me propose un poste à l'étranger. Est-ce que je dois partir ?",
            Some("fr"),
        ),
        ("该不该辞职回老家照顾父母？", Some("zh")),
        ("Czy rzucić pracę?", Some("pl")),
    ] {
        let setup = Setup { question: question.into(), ..Setup::default() };
        assert_eq!(setup.spoken_language().as_deref(), expected, "{question}");
    }
}
