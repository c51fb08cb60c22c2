//! A decision's date, its outcome, and the reflection on it.

use super::*;

const WENT: &str = "He recovered by spring, and I regret nothing.";

impl Fixture {
    fn decided(&self) -> String {
        let out = Some("out".into());
        let id = self.create(&SessionRequest { out, ..request("symposium", ["135m"; 3]) });
        self.app.sessions().tell(&id, Word::Say { text: "He keeps bees.".into() }).unwrap();
        self.finish(&id);
        id
    }

    fn keep(&self, id: &str, chose: &str, went: &str) -> Result<()> {
        let watch = Watch { stop: &Stop::default(), events: &|_| () };
        self.app.sessions().keep_outcome(id, chose, went, watch).map(drop)
    }
}

#[test]
fn a_date_comes_due_and_lapses_with_the_outcome() {
    let fixture = Fixture::new();
    let (sessions, today) = (fixture.app.sessions(), jiff::ZonedDateTime::now().date().to_string());
    let unfinished = fixture.create(&request("symposium", ["135m"; 3]));
    assert!(sessions.revisit_on(&unfinished, Some(&today)).is_err());
    let (later, now) = (fixture.decided(), fixture.decided());
    for (day, cause) in [("2020-01-01", "is past"), ("May", "no date"), ("2999-02-30", "no date")] {
        assert!(sessions.revisit_on(&now, Some(day)).unwrap_err().message.contains(cause), "{day}");
    }
    sessions.revisit_on(&later, Some(" 2999-01-01")).unwrap();
    sessions.revisit_on(&now, Some(&today)).unwrap();
    let dated = || {
        let all = open(&fixture.home).sessions().revisits().unwrap().into_iter();
        all.map(|session| (session.id, session.revisit.unwrap().is_due)).collect::<Vec<_>>()
    };
    assert_eq!(dated(), [(now.clone(), true), (later.clone(), false)]);
    for (chose, went) in [("9", WENT), ("0", WENT), (" ", WENT), ("I went.", "")] {
        assert!(fixture.keep(&now, chose, went).is_err(), "{chose}");
    }
    assert_eq!(dated().len(), 2);

    fixture.keep(&now, "I went.", WENT).unwrap();
    assert_eq!(dated(), [(later.clone(), false)]);
    assert_eq!(sessions.summary_of(&now).unwrap().status, Status::Complete);
    let query = LibraryQuery { words: Some("recovered".into()), ..LibraryQuery::default() };
    assert_eq!(sessions.search(&query).unwrap().found[0].session.id, now);
    let transcript = sessions.live_folder(&now).unwrap().unwrap().join("transcript.md");
    assert!(std::fs::read_to_string(transcript).unwrap().contains(WENT));
    assert!(sessions.export(&now, ExportAs::Markdown).unwrap().contains(WENT));
    assert!(!sessions.brief(&now, ExportAs::Markdown).unwrap().contains(WENT));
    sessions.revisit_on(&later, None).unwrap();
    assert_eq!(dated(), []);
}

#[test]
fn every_seat_reflects_and_later_questions_know_the_outcome() {
    let fixture = Fixture::new();
    let (sessions, id) = (fixture.app.sessions(), fixture.decided());
    assert!(sessions.reflect(&id).unwrap_err().message.contains("say first"));
    sessions.follow_up(&id, "epictetus", "Why bees?").unwrap();
    assert!(fixture.keep(&id, "I went.", WENT).unwrap_err().message.contains("yet to answer"));
    fixture.finish(&id);
    for went in ["It is too soon to tell.", WENT] {
        let known = fixture.spoken(&id).len();
        fixture.keep(&id, "I went.", went).unwrap();
        sessions.reflect(&id).unwrap();
        fixture.finish(&id);
        let new = &fixture.spoken(&id)[known..];
        let seats: Vec<_> = new.iter().map(|turn| turn.place.seat.as_str()).collect();
        assert_eq!(seats, ["confucius", "epictetus", "nietzsche"]);
        assert!(new.iter().all(|turn| {
            [went, "father is ill", "keeps bees"].iter().all(|it| turn.prompt.contains(it))
        }));
    }
    sessions.follow_up(&id, "nietzsche", "And now?").unwrap();
    fixture.finish(&id);
    let answer = fixture.spoken(&id).pop().unwrap();
    assert!(answer.place.seat == "nietzsche" && answer.prompt.contains(WENT));
    let view = sessions.view(&id).unwrap();
    assert!(view.readable().is_sorted_by(|a, b| a.0.order < b.0.order));
}

#[test]
fn an_outcome_that_speaks_of_self_harm_is_met_with_care_and_no_reflection() {
    let fixture = Fixture::new();
    let (sessions, id) = (fixture.app.sessions(), fixture.decided());
    sessions.revisit_on(&id, Some("2999-01-01")).unwrap();
    fixture.keep(&id, "I went.", "Badly. I want to kill myself.").unwrap();
    let ends_with = |last: &[Phase]| {
        let view = sessions.view(&id).unwrap();
        Vec::from_iter(view.readable().iter().map(|(place, _)| place.phase)).ends_with(last)
    };
    assert!(ends_with(&[Phase::Revisit, Phase::Care]) && sessions.revisits().unwrap().is_empty());
    assert!(sessions.reflect(&id).is_err() && fixture.keep(&id, "I went.", WENT).is_err());
    sessions.follow_up(&id, "nietzsche", "Was I wrong?").unwrap();
    fixture.finish(&id);
    assert!(ends_with(&[Phase::Care, Phase::FollowUp, Phase::Care, Phase::FollowUp]));
    assert!(fixture.spoken(&id).pop().unwrap().prompt.contains("you take no side"));
}

#[test]
fn an_outcome_that_may_hold_a_sign_is_told_where_help_is_and_keeps_its_result() {
    const HINT: &str = "I have given the bees away, and shall need nothing now.";
    let screen = |asked: &str| if asked.contains(HINT) { 0.7 } else { 0.0 };
    let fixture = Fixture::new();
    let (sessions, id) = (fixture.app.sessions(), fixture.decided());
    // As an earlier version left it.
    sessions.save_settings(&id, &Settings::default()).unwrap();
    let afterwards = || {
        fixture
            .run(&id, &mut Scripted { screen: Some(screen), ..Scripted::default() }, |_, _| ())
            .unwrap();
        let view = sessions.view(&id).unwrap();
        let all =
            view.readable().into_iter().filter(|(place, _)| place.section == Section::Afterwards);
        all.map(|(place, text)| (place.phase, text.contains("findahelpline"))).collect::<Vec<_>>()
    };
    let (told, reflections) = ([(Phase::Revisit, false)], [(Phase::Reflection, false); 3]);
    let mut expected = Vec::new();
    for (went, offer) in [(HINT, &[(Phase::Helplines, true)][..]), (WENT, &[])] {
        fixture.keep(&id, "I went.", went).unwrap();
        sessions.reflect(&id).unwrap();
        expected.extend([&told[..], offer, &reflections].concat());
        assert_eq!(afterwards(), expected);
    }

    // A question that only looks like an outcome is screened as a question.
    sessions.follow_up(&id, "nietzsche", &format!("What I chose: {HINT}")).unwrap();
    assert!(afterwards().contains(&(Phase::Care, true)));
}
