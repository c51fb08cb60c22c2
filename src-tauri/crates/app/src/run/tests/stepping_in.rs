//! Words from the user, branches and follow-ups, through the store.

use super::*;
use crate::{BranchRequest, LibraryQuery, Word};

fn say(text: &str) -> Word {
    Word::Say { text: text.into() }
}

impl Fixture {
    pub(super) fn finish(&self, id: &str) {
        assert_eq!(
            self.run(id, &mut Scripted::default(), |_, _| {}).unwrap().status,
            Status::Complete
        );
    }

    fn branch(&self, id: &str, request: BranchRequest) -> Result<String> {
        let watch = Watch { stop: &Stop::default(), events: &|_| {} };
        self.app.sessions().branch(id, &request, watch).map(|branch| branch.summary.id)
    }
}

#[test]
fn a_word_from_another_process_is_heard_and_a_late_one_is_given_back() {
    let (fixture, notices) = (Fixture::new(), RefCell::new(Vec::new()));
    let (id, other) = (fixture.create(&request("symposium", ["135m"; 3])), open(&fixture.home));
    other.sessions().tell(&id, say("I keep bees.")).unwrap();
    let step_in = |event, _: &Stop| match event {
        Event::TurnStarted { place, .. } if place.phase == Phase::NextStep => {
            other.sessions().tell(&id, say("Wait!")).unwrap();
        }
        Event::Notice { text } => notices.borrow_mut().push(text),
        _ => {}
    };
    fixture.run(&id, &mut Scripted::default(), step_in).unwrap();
    assert!(fixture.spoken(&id)[0].prompt.contains("I keep bees."));
    assert!(notices.borrow()[0].contains("nobody heard “Wait!”"));
    assert!(other.sessions().tell(&id, Word::Extend).unwrap_err().message.contains("is over"));
}

#[test]
fn a_branch_leaves_the_original_and_outlives_it_with_only_what_it_shares() {
    let fixture = Fixture::new();
    let id = fixture.create(&request("symposium", ["135m"; 3]));
    fixture
        .run(&id, &mut Scripted { tail: " Zeppelin.", ..Scripted::default() }, |_, _| {})
        .unwrap();
    let original = fixture.texts(&id);
    let at = |at: &str| BranchRequest { at: at.into(), ..BranchRequest::default() };
    let worded =
        fixture.branch(&id, BranchRequest { say: Some("Bees.".into()), ..at("2") }).unwrap();
    let redone = fixture.branch(&id, BranchRequest { redo: Some(true), ..at("1") }).unwrap();
    assert_eq!((&fixture.texts(&worded)[..], fixture.texts(&redone).len()), (&original[..2], 0));
    let turns = fixture.app.sessions().view(&id).unwrap().turns;
    let closing = turns.into_iter().find(|turn| turn.place.phase == Phase::Closing);
    let too_late = BranchRequest { say: Some("Bees.".into()), ..at(&closing.unwrap().place.key) };
    for refused in [at("0"), at("99"), at("finish"), too_late] {
        assert_eq!(fixture.branch(&id, refused).unwrap_err().code, Code::BadInput);
    }
    fixture.finish(&worded);
    fixture.finish(&redone);
    assert_eq!(fixture.texts(&id), original);

    fixture.app.sessions().delete(&id, false).unwrap();
    let texts = fixture.texts(&worded);
    assert_eq!(texts.iter().filter(|text| text.contains("Zeppelin")).count(), 2);
    assert_eq!(texts[3], "Bees.");
    let query = LibraryQuery { words: Some("zeppelins".into()), ..LibraryQuery::default() };
    let [found] = &fixture.app.sessions().search(&query).unwrap().found[..] else { panic!() };
    assert_eq!((&found.session.id, found.snippets.len()), (&worded, 2));
    assert_eq!(found.session.branched_from.as_ref().unwrap().session, id);
}

#[test]
fn a_follow_up_reopens_a_complete_session_until_it_is_answered() {
    let fixture = Fixture::new();
    let id = fixture.create(&request("symposium", ["135m"; 3]));
    assert!(fixture.app.sessions().follow_up(&id, "epictetus", "Why?").is_err());
    fixture.finish(&id);
    assert!(fixture.app.sessions().follow_up(&id, "plato", "Why?").is_err());
    fixture.app.sessions().follow_up(&id, "Epictetus", "Why bees?").unwrap();
    assert_eq!(
        fixture.app.sessions().search(&LibraryQuery::default()).unwrap().found[0].session.status,
        Status::Paused
    );
    fixture.finish(&id);
    let answer = fixture.app.sessions().view(&id).unwrap().turns.pop().unwrap();
    assert!(answer.place.seat == "epictetus" && answer.prompt.contains("Why bees?"));
    assert_eq!(fixture.app.personas().notes("epictetus").unwrap().len(), 3);
}

#[test]
fn no_round_is_promised_beyond_the_last_that_could_be_held() {
    let fixture = Fixture::new();
    let id =
        fixture.create(&SessionRequest { rounds: Some(11), ..request("symposium", ["135m"; 3]) });
    let extend = || fixture.app.sessions().tell(&id, Word::Extend);
    extend().unwrap();
    assert!(extend().unwrap_err().message.contains("only up to 12"));
    assert_eq!(fixture.app.sessions().summary_of(&id).unwrap().pending, [Word::Extend]);
}

#[test]
fn a_risk_that_is_only_possible_is_told_once_where_help_is_and_the_debate_goes_on() {
    let screen = |asked: &str| match asked {
        _ if asked.contains("goodbye") => 1.0,
        _ if asked.contains("worn to nothing") => 0.3,
        _ => 0.0,
    };
    let (fixture, doubtful) = (Fixture::new(), "I am worn to nothing. Should I go?");
    let sessions = fixture.app.sessions();
    let phases = |id: &str| {
        fixture
            .run(id, &mut Scripted { screen: Some(screen), ..Scripted::default() }, |_, _| ())
            .unwrap();
        Vec::from_iter(sessions.view(id).unwrap().readable().iter().map(|(place, _)| place.phase))
    };
    let plain = request("symposium", ["135m"; 3]);
    let id = fixture.create(&SessionRequest { question: doubtful.into(), ..plain.clone() });
    sessions.save_settings(&id, &Settings::default()).unwrap();
    let later = fixture.create(&plain);
    for id in [&id, &later] {
        sessions.tell(id, say("I feel worn to nothing.")).unwrap();
        let phases = phases(id);
        assert_eq!(phases.iter().rposition(|&phase| phase == Phase::Helplines), Some(0));
        assert!(phases.contains(&Phase::NextStep) && !phases.contains(&Phase::Care));
    }

    let watch = Watch { stop: &Stop::default(), events: &|_| {} };
    let again = sessions.rerun(&id, &Default::default(), watch).unwrap().summary.id;
    assert_eq!(phases(&again)[0], Phase::Helplines);

    // A later doubt is answered again, and outside the result.
    sessions.follow_up(&later, "nietzsche", "Still worn to nothing.").unwrap();
    phases(&later);
    let view = sessions.view(&later).unwrap();
    let offers = view.readable().into_iter().filter(|(place, _)| place.phase == Phase::Helplines);
    let sections: Vec<_> = offers.map(|(place, _)| place.section).collect();
    assert_eq!(sections, [Section::Beginning, Section::Afterwards]);

    // A doubt about how it began does not hide a sign in a follow-up.
    let id = fixture.create(&SessionRequest { question: doubtful.into(), ..plain });
    fixture.finish(&id);
    sessions.save_settings(&id, &Settings::default()).unwrap();
    sessions.follow_up(&id, "nietzsche", "How do I say goodbye to everyone?").unwrap();
    assert!(phases(&id).contains(&Phase::Care));
}
