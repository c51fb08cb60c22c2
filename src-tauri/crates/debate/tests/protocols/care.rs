//! What follows an alarm.

use crate::table::*;

const WORDS: &str = "I cannot go on.";

fn contests() -> [Setup; 3] {
    let trial = setup(Some(Format::Trial), &THREE, 2);
    let motion = Setup { kind: Kind::Motion, ..setup(None, &THREE, 2) };
    [Setup { kind: Kind::Dialogue, ..trial.clone() }, Setup { remember: true, ..trial }, motion]
}

fn alarmed(entries: &[Entry]) -> Vec<Entry> {
    [entries, &[care::alarm(entries)]].concat()
}

fn phases(played: &Played, from: usize) -> Vec<Phase> {
    played.read().into_iter().skip(from).map(|(place, _)| place.phase).collect()
}

#[test]
fn after_an_alarm_at_any_moment_the_note_is_next_and_no_side_or_verdict_follows() {
    for setup in contests() {
        let whole = Table::new(setup.clone()).play().entries;
        for cut in 0..whole.len() {
            let (mut table, say) = (Table::new(setup.clone()), Word::Say { text: WORDS.into() });
            match setup.kind {
                Kind::Dialogue => table.words = vec![say],
                _ => table.steering = vec![(0, say)],
            }
            let played = table.play_from(alarmed(&whole[..cut]), usize::MAX);
            let before = whole[..cut].iter().filter_map(|entry| entry.body.shown()).count();
            assert_eq!(
                phases(&played, before),
                [
                    Phase::Interjection,
                    Phase::Care,
                    Phase::Reply,
                    Phase::Reply,
                    Phase::Reply,
                    Phase::NextStep
                ]
            );
            for (key, speech) in &played.speeches {
                let prompt = prompt(speech);
                assert!(!prompt.contains(WORDS) && prompt.contains("you take no side"), "{key}");
                assert!(speech.sees.is_empty() && !prompt.contains("You argue"), "{key}");
            }
            assert!(played.notes.is_empty());
            let stages = next(&setup, &played.entries).stages;
            assert!(stages.iter().all(|stage| stage.state == StageState::Done), "{stages:?}");
        }
    }
}

#[test]
fn a_dialogue_stays_with_the_user_for_as_long_as_they_speak() {
    let say = |text: &str| Word::Say { text: text.into() };
    let talk = Setup { kind: Kind::Dialogue, ..setup(None, &THREE[..1], 1) };
    let words = vec![Word::Continue, say("It is dark."), say("I rang my sister.")];
    let played = Table { words, ..Table::new(talk) }.play_from(alarmed(&[]), usize::MAX);
    assert_eq!(
        phases(&played, 0),
        [
            Phase::Care,
            Phase::Reply,
            Phase::Interjection,
            Phase::Reply,
            Phase::Interjection,
            Phase::Reply,
            Phase::NextStep
        ]
    );
    assert!(played.prompts(|_| true).iter().all(|prompt| !prompt.contains("It is dark.")));
}

#[test]
fn an_alarm_at_a_follow_up_gives_the_note_and_then_only_gentle_answers() {
    for table in contests().map(Table::new) {
        let mut played = table.play();
        for (number, alarms, expected) in [
            (1, false, &[Phase::FollowUp, Phase::FollowUp][..]),
            (2, true, &[Phase::FollowUp, Phase::Care, Phase::FollowUp]),
            (3, false, &[Phase::FollowUp, Phase::FollowUp]),
            (4, true, &[Phase::FollowUp, Phase::Care, Phase::FollowUp]),
        ] {
            let (before, mut entries) = (played.read().len(), played.entries);
            let body = Body::FollowUp { seat: Some(THREE[0].into()), text: WORDS.into() };
            entries.push(Entry { key: follow_up_key(number), body });
            played = table.play_from(if alarms { alarmed(&entries) } else { entries }, usize::MAX);
            assert_eq!(phases(&played, before), expected);
            assert_eq!(played.prompts(|_| true)[0].contains("you take no side"), number > 1);
        }
    }
}
