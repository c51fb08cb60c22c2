//! Sessions that an earlier version played.

use crate::{steering::every_kind, table::*};

#[test]
fn a_complete_one_of_any_kind_takes_follow_ups_from_its_transcript() {
    for table in every_kind() {
        let mut entries = table.play().entries;
        // Its steps are not those of today.
        entries.retain(|entry| {
            !matches!(
                entry.body,
                Body::Measured(_) | Body::Compared { .. } | Body::Consulted { .. }
            )
        });
        let earlier = Table::new(Setup { version: Version(1), ..table.setup });
        let seat = earlier.setup.seats[0].id.clone();
        let own = entries.iter().filter_map(|entry| entry.body.shown());
        let own = own.filter(|(place, _)| place.seat == seat).max_by_key(|(place, _)| place.order);
        let mut said_last = own.unwrap().1.to_owned();
        for number in 1..=2 {
            let body = Body::FollowUp { seat: Some(seat.clone()), text: "Why bees?".into() };
            entries.push(Entry { key: follow_up_key(number), body });
            let played = earlier.play_from(entries, usize::MAX);
            let [prompt] = &played.prompts(|_| true)[..] else { panic!("one call answers it") };
            for part in ["Why bees?", &said_last, "From the result"] {
                assert!(prompt.contains(part), "{part}");
            }
            let (place, answer) = *played.read().last().unwrap();
            assert_eq!((&place.seat, place.section), (&seat, Section::Afterwards));
            said_last = answer.to_owned();
            entries = played.entries;
        }
    }
}

#[test]
fn an_unfinished_one_leads_to_no_step() {
    for Table { setup, .. } in every_kind() {
        assert!(next(&Setup { version: Version(1), ..setup }, &[]).steps.is_empty());
    }
}

/// The log of a session that an earlier version ended, with a follow-up to its first seat.
fn asked(table: Table<'_>) -> (Table<'_>, Vec<Entry>) {
    let mut entries = table.play().entries;
    let body = Body::FollowUp { seat: Some(table.setup.seats[0].id.clone()), text: "Why?".into() };
    entries.push(Entry { key: follow_up_key(1), body });
    (Table::new(Setup { version: Version(1), ..table.setup }), entries)
}

#[test]
fn a_reviewer_still_has_its_profile_and_the_work() {
    let review = every_kind().into_iter().find(|table| table.setup.kind == Kind::Review);
    let (earlier, entries) = asked(review.unwrap());
    let panel: conclave_debate::kinds::review::Panel = earlier.setup.own().unwrap();
    let played = earlier.play_from(entries, usize::MAX);
    played.assert_shown(panel.cast.voices[0].profile.trim(), |_| true);
    played.assert_shown(panel.work.files[0].text.trim(), |_| true);
}

#[test]
fn a_question_that_the_earlier_version_had_shown_is_not_shown_again() {
    let (earlier, mut entries) = asked(every_kind().into_iter().next().unwrap());
    let (order, phase) = (conclave_record::order_after(&entries), Phase::FollowUp);
    let place = Place { order, phase, seat: "user".into(), ..Place::default() }.into();
    let body = Body::Remark { place, text: "Why?".into(), detail: None };
    entries.push(Entry { key: format!("{order}.follow_up.user"), body });
    assert_eq!(earlier.play_from(entries, usize::MAX).in_phase(phase).len(), 2);
}

#[test]
fn one_that_ended_in_gentle_turns_answers_gently_without_replaying_them() {
    let (earlier, mut entries) = asked(every_kind().into_iter().next().unwrap());
    entries.insert(0, conclave_debate::care::alarm(&[]));
    let played = earlier.play_from(entries, usize::MAX);
    assert_eq!((played.speeches.len(), played.in_phase(Phase::Care).len()), (1, 1));
}
