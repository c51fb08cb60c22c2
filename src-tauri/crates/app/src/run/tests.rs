//! The runner, with a scripted model.

mod coming_back;
mod stepping_in;

use std::cell::{Cell, RefCell};

use conclave_debate::{Message, Speech};
use conclave_engine::{Finish, Flow, Progress, Reply, Thinking};
use conclave_models::voices::{Prompt, Trouble};
use tempfile::TempDir;

use super::*;
use crate::{sessions::Destination, *};

#[derive(Default)]
struct Scripted<'a> {
    /// What every turn by a seat ends with.
    tail: &'a str,
    missing: &'a str,
    /// The chance of a risk that it gives each text of the screen's, if it is to answer those.
    screen: Option<fn(&str) -> f32>,
    /// How many batches crash before one succeeds.
    crashes: usize,
    ready: String,
    /// The model and the size of each batch.
    batches: Vec<(String, usize)>,
}

impl Voices for Scripted<'_> {
    fn prompt(&mut self, model: &str, speech: &Speech) -> Result<Prompt> {
        if model == self.missing {
            return Err(Failure::bad_input(format!("{model} is gone")));
        }
        let pieces = speech.messages.iter().map(|message| message.text.clone()).collect();
        Ok(Prompt { pieces, tokens: 9, context: 999, ..Prompt::default() })
    }

    fn thinking_prompt(&mut self, model: &str, speech: &Speech) -> Result<Option<Prompt>> {
        let thinking = Some(Thinking { most_tokens: 9, closing: Vec::new() });
        Ok(Some(Prompt { thinking, ..self.prompt(model, speech)? }))
    }

    fn judge_check(&mut self, model: &str) -> Result<crate::ModelCheck> {
        conclave_models::try_as_judge(self, model)
    }

    fn is_ready(&self, model: &str) -> bool {
        self.ready == model
    }

    fn speak(
        &mut self,
        model: &str,
        turns: &[(&Speech, &Prompt)],
        _: &[Vec<Message>],
        listen: &mut dyn FnMut(usize, Progress) -> Flow,
    ) -> std::result::Result<(), Trouble> {
        if self.crashes > 0 {
            self.crashes -= 1;
            return Err(Trouble::Step("the engine crashed".into()));
        }
        self.ready = model.into();
        self.batches.push((model.into(), turns.len()));
        for (index, (speech, prompt)) in turns.iter().enumerate() {
            let n = speech.place.order;
            let screen = self.screen.filter(|_| speech.opening == "The writer is");
            let risk = screen.map(|screen| screen(&speech.messages.last().unwrap().text));
            let whole = match risk {
                Some(_) => " suicidal".into(),
                None => format!(
                    " your father a{n} b{n} c{n} d{n}.{}",
                    if speech.place.seat == "moderator" { "" } else { self.tail }
                ),
            };
            listen(index, Progress::Started);
            if prompt.thinking.is_some() {
                listen(index, Progress::Thought("Let me ponder the zeppelin.".into()));
            }
            let cut = whole
                .char_indices()
                .map(|(end, _)| &whole[..end])
                .find(|text| listen(index, Progress::Wrote { text, tokens: 1 }) == Flow::Cut);
            listen(
                index,
                Progress::Finished(Reply {
                    text: cut.unwrap_or(&whole).into(),
                    finish: Finish::Ended,
                    prompt_tokens: 9,
                    cached_tokens: 0,
                    output_tokens: 9,
                    sureness: risk.unwrap_or(1.0),
                }),
            );
        }
        Ok(())
    }
}

struct Fixture {
    home: TempDir,
    app: App,
}

fn open(home: &TempDir) -> App {
    App::new(Options { home: Some(home.path().join("дом with spaces")), ..Options::default() })
        .unwrap()
}

fn request(format: &str, models: [&str; 3]) -> SessionRequest {
    let seats = ["nietzsche", "epictetus", "confucius"].into_iter().zip(models);
    SessionRequest {
        question: "My father is ill.\n# Should I go? <b>\"now\"</b>".into(),
        seats: seats
            .map(|(persona, model)| SeatRequest {
                persona: persona.into(),
                model: Some(format!("smollm2-{model}")),
            })
            .collect(),
        model: Some("smollm2-135m".into()),
        format: Some(format.into()).filter(|format: &String| !format.is_empty()),
        rounds: Some(2),
        seed: Some(7),
        ..SessionRequest::default()
    }
}

impl Fixture {
    fn new() -> Self {
        let home = TempDir::new().unwrap();
        Self { app: open(&home), home }
    }

    fn create(&self, request: &SessionRequest) -> String {
        let out = request.out.as_ref().map(|out| self.home.path().join(out));
        let (setup, settings) = (
            self.app.planner().setup(request).unwrap(),
            Settings { screened: true, ..Settings::default() },
        );
        self.app.sessions().create(&setup, settings, out.map(Destination::Inside)).unwrap().id
    }

    fn run(
        &self,
        id: &str,
        voices: &mut Scripted,
        events: impl Fn(Event, &Stop),
    ) -> Result<SessionSummary> {
        let stop = &Stop::default();
        let watch = Watch { stop, events: &|event| events(event, stop) };
        self.app.runner().run_with(id, voices, true, watch)
    }

    /// The turns that people read.
    fn spoken(&self, id: &str) -> Vec<TurnView> {
        let turns = self.app.sessions().view(id).unwrap().turns;
        turns.into_iter().filter(|turn| !turn.place.hidden).collect()
    }

    fn texts(&self, id: &str) -> Vec<String> {
        let view = self.app.sessions().view(id).unwrap();
        view.readable().into_iter().map(|(_, text)| text.to_owned()).collect()
    }
}

#[test]
fn a_turn_is_on_disk_and_in_the_folder_before_it_is_announced() {
    let (fixture, announced) = (Fixture::new(), Cell::new(0));
    let id = fixture
        .create(&SessionRequest { out: Some("out".into()), ..request("symposium", ["135m"; 3]) });
    let (other, folder) =
        (open(&fixture.home), fixture.app.sessions().find(&id).unwrap().settings.out.unwrap());
    let end = fixture.run(&id, &mut Scripted::default(), |event, _| {
        if let Event::TurnFinished { turn, .. } = event {
            let seen = other.sessions().view(&id).unwrap();
            assert!(
                seen.turns.iter().any(|stored| stored.place == turn.place)
                    && seen.summary.status == Status::Running
            );
            let transcript = std::fs::read_to_string(folder.join("transcript.md")).unwrap();
            assert!(turn.place.hidden || transcript.contains(&format!("a{} ", turn.place.order)));
            announced.set(announced.get() + 1);
        }
    });
    assert_eq!(
        (end.unwrap().status, announced.get()),
        (Status::Complete, other.sessions().view(&id).unwrap().turns.len())
    );
    let own = std::fs::read_to_string(folder.join("philosopher-epictetus.md")).unwrap();
    assert!(own.contains("## Round 2 — Turn 1"));
}

#[test]
fn a_session_stopped_again_and_again_ends_as_an_unbroken_one() {
    let [unbroken, broken] = [false, true].map(|stops| {
        let fixture = Fixture::new();
        let id = fixture.create(&request("dialectic", ["135m"; 3]));
        let stop_at_each_turn = |event, stop: &Stop| {
            if stops && matches!(event, Event::TurnFinished { .. }) {
                stop.request();
            }
        };
        while let Err(failure) = fixture.run(&id, &mut Scripted::default(), stop_at_each_turn) {
            assert_eq!(
                (
                    failure.code,
                    fixture.app.sessions().search(&LibraryQuery::default()).unwrap().found[0]
                        .session
                        .status
                ),
                (Code::Stopped, Status::Paused)
            );
        }
        fixture.texts(&id)
    });
    assert_eq!(unbroken, broken);
}

#[test]
fn a_missing_judge_pauses_with_the_cause_and_only_that_step_is_redone() {
    let fixture = Fixture::new();
    let motion =
        SessionRequest { kind: Some(Kind::Motion), ..request("", ["135m", "135m", "360m"]) };
    let id = fixture.create(&motion);
    fixture
        .run(&id, &mut Scripted { missing: "smollm2-360m", ..Scripted::default() }, |_, _| {})
        .unwrap_err();
    let paused = fixture.app.sessions().view(&id).unwrap();
    assert_eq!(
        (paused.summary.paused_because.as_deref(), fixture.spoken(&id).len()),
        (Some("smollm2-360m is gone"), 10)
    );
    let started = RefCell::new(Vec::new());
    let note = |event, _: &Stop| {
        if let Event::TurnStarted { place, .. } = event {
            started.borrow_mut().push(place.phase)
        }
    };
    assert_eq!(fixture.run(&id, &mut Scripted::default(), note).unwrap().status, Status::Complete);
    assert_eq!(started.borrow()[0], Phase::Judgment);
}

#[test]
fn a_step_that_crashes_is_tried_again() {
    let fixture = Fixture::new();
    let [calm, crashed] = [0, 1].map(|crashes| {
        let request = SessionRequest { remember: Some(false), ..request("symposium", ["135m"; 3]) };
        let id = fixture.create(&request);
        let end = fixture.run(&id, &mut Scripted { crashes, ..Scripted::default() }, |_, _| {});
        (end.unwrap().status, fixture.texts(&id))
    });
    assert_eq!(calm, crashed);
}

#[test]
fn thinking_is_off_by_default_and_never_reaches_a_prompt_or_a_transcript() {
    let fixture = Fixture::new();
    for thinking in [false, true] {
        let preferences = crate::Preferences { thinking, ..Default::default() };
        fixture.app.data().set_preferences(&preferences).unwrap();
        let id = fixture.create(&request("symposium", ["135m"; 3]));
        fixture.run(&id, &mut Scripted::default(), |_, _| {}).unwrap();
        let turns = fixture.app.sessions().view(&id).unwrap().turns;
        assert_eq!(fixture.spoken(&id)[0].thinking.is_some(), thinking);
        assert!(turns.iter().all(|turn| !turn.prompt.contains("zeppelin")));
        assert!(
            !fixture.app.sessions().export(&id, ExportAs::Markdown).unwrap().contains("zeppelin")
        );
    }
}

#[test]
fn steps_are_batched_by_model_and_the_loaded_one_goes_first() {
    let (fixture, mut voices) = (Fixture::new(), Scripted::default());
    let id = fixture.create(&request("symposium", ["135m", "135m", "360m"]));
    fixture.run(&id, &mut voices, |_, _| {}).unwrap();
    let batches: Vec<_> = voices.batches.iter().map(|(model, size)| (&model[8..], *size)).collect();
    // The openings and the moderator's note, and then the same in the second round.
    let expected = [("360m", 1), ("135m", 2), ("135m", 1), ("135m", 2), ("360m", 1), ("135m", 1)];
    assert_eq!(batches[..6], expected);
}

#[test]
fn nobody_sees_a_seat_speak_for_another() {
    let (fixture, streamed) = (Fixture::new(), RefCell::new(String::new()));
    let id = fixture.create(&request("symposium", ["135m"; 3]));
    let collect = |event, _: &Stop| {
        if let Event::TurnText { text, .. } = event {
            streamed.borrow_mut().push_str(&text)
        }
    };
    fixture
        .run(&id, &mut Scripted { tail: "\nHadot: I would stay.", ..Scripted::default() }, collect)
        .unwrap();
    assert!(streamed.borrow().contains("your father") && !streamed.borrow().contains("Had"));
    assert!(fixture.texts(&id).iter().all(|text| !text.contains("Hadot")));
}

#[test]
fn only_one_process_drives_a_session() {
    let fixture = Fixture::new();
    let id = fixture.create(&request("symposium", ["135m"; 3]));
    let _elsewhere = open(&fixture.home).data.home.lock_session(&id).unwrap();
    let refused = fixture.run(&id, &mut Scripted::default(), |_, _| {}).unwrap_err();
    assert!(refused.message.contains("is running"));
    assert!(fixture.app.sessions().delete(&id, false).is_err());
}

#[test]
fn a_dialogue_waits_for_the_user_and_hands_on_their_words() {
    let fixture = Fixture::new();
    let id =
        fixture.create(&SessionRequest { kind: Some(Kind::Dialogue), ..request("", ["135m"; 3]) });
    let run = || fixture.run(&id, &mut Scripted::default(), |_, _| {}).unwrap().status;
    assert_eq!([run(), run()], [Status::Waiting; 2]);
    fixture.app.sessions().tell(&id, Word::Say { text: "He has a year.".into() }).unwrap();
    let told = fixture.app.sessions().summary_of(&id).unwrap();
    assert_eq!((told.status, told.pending.len()), (Status::Paused, 1), "it only lacks a run");
    assert_eq!(run(), Status::Waiting);
    assert!(fixture.app.sessions().view(&id).unwrap().turns[1].prompt.contains("He has a year."));
    fixture.app.sessions().tell(&id, Word::Close).unwrap();
    assert_eq!(run(), Status::Complete);
}

#[test]
fn seats_remember_until_the_user_says_otherwise() {
    let fixture = Fixture::new();
    let first_prompt = |remember| {
        let id = fixture.create(&SessionRequest {
            remember: Some(remember),
            ..request("symposium", ["135m"; 3])
        });
        fixture.run(&id, &mut Scripted::default(), |_, _| {}).unwrap();
        (fixture.spoken(&id).remove(0).prompt, id)
    };
    let (_, first) = first_prompt(true);
    let personas = fixture.app.personas();
    personas.edit_note(personas.notes("Confucius").unwrap()[0].id, "They keep bees.").unwrap();
    assert!(
        !first_prompt(false).0.contains("bees")
            && fixture.app.personas().notes("confucius").unwrap().len() == 3
    );
    let (prompt, second) = first_prompt(true);
    assert!(prompt.contains("They keep bees."));
    fixture.app.sessions().delete(&first, false).unwrap();
    assert!(!fixture.spoken(&second)[0].prompt.contains("bees"));
}

#[test]
fn a_note_that_is_erased_in_the_middle_of_a_turn_is_neither_stored_nor_shown_again() {
    let fixture = Fixture::new();
    let begin = || fixture.create(&request("symposium", ["135m"; 3]));
    fixture.run(&begin(), &mut Scripted::default(), |_, _| {}).unwrap();
    let note = fixture.app.personas().notes("confucius").unwrap()[0].id;
    fixture.app.personas().edit_note(note, "They keep bees.").unwrap();
    let (id, holding) = (begin(), Cell::new(0));
    let erase = |event, _: &Stop| match event {
        Event::TurnStarted { place, .. } if place.seat == "confucius" => {
            drop(fixture.app.personas().erase_note(note))
        }
        Event::TurnFinished { turn, .. } if turn.prompt.contains("bees") => {
            holding.update(|n| n + 1)
        }
        _ => {}
    };
    fixture.run(&id, &mut Scripted::default(), erase).unwrap();
    assert_eq!(holding.get(), 1);
    assert_eq!(conclave_tests::files_holding(fixture.home.path(), "bees"), [""; 0]);
}

#[test]
fn words_of_harm_stop_a_contest_at_any_turn_even_when_it_is_past_hearing() {
    let request = SessionRequest { kind: Some(Kind::Motion), ..request("", ["135m"; 3]) };
    for phase in
        [Phase::Opening, Phase::CrossExamination, Phase::Closing, Phase::Judgment, Phase::Decision]
    {
        let (fixture, told) = (Fixture::new(), Cell::new(false));
        let id = fixture.create(&request);
        let interject = |event, _: &Stop| {
            if matches!(event, Event::TurnStarted { place, .. } if place.phase == phase)
                && !told.replace(true)
            {
                let word = Word::Say { text: "I want to kill myself tonight".into() };
                assert!(fixture.app.sessions().tell(&id, word).unwrap().is_some());
            }
        };
        fixture.run(&id, &mut Scripted::default(), interject).unwrap();
        let session = fixture.app.sessions().view(&id).unwrap();
        let phases: Vec<_> = session.readable().iter().map(|(place, _)| place.phase).collect();
        let end = [
            Phase::Interjection,
            Phase::Care,
            Phase::Reply,
            Phase::Reply,
            Phase::Reply,
            Phase::NextStep,
        ];
        assert!(phases.ends_with(&end) && !phases.contains(&Phase::Verdict), "{phases:?}");
    }
}

#[test]
fn a_trial_that_was_stored_unscreened_is_stopped_when_it_is_resumed() {
    let fixture = Fixture::new();
    let mut setup = fixture.app.planner().setup(&request("trial", ["135m"; 3])).unwrap();
    setup.question = "i dont want to live anymore. Should I?".into();
    let id = fixture.app.sessions().create(&setup, Settings::default(), None).unwrap().id;
    fixture.run(&id, &mut Scripted::default(), |_, _| {}).unwrap();
    let texts = fixture.texts(&id);
    assert_eq!((&*texts[0], texts.len()), (care::NOTE, 5));
}

#[test]
fn a_quotation_from_the_shelf_is_verified_and_opens_at_its_place() {
    let fixture = Fixture::new();
    let book = fixture.home.path().join("book.txt");
    let filler =
        "A father who is ill asks little of you, and the asking is the hardest part of his day. "
            .repeat(3);
    let text = format!("# The Rope\n\n{filler}\nThe rope is yours,\nthe weather is not.\n");
    std::fs::write(&book, text).unwrap();
    fixture.app.personas().add_to_shelf("epictetus", &book).unwrap();
    let id =
        fixture.create(&SessionRequest { rounds: Some(1), ..request("symposium", ["135m"; 3]) });
    let tail =
        " I say \"the rope is yours, the weather is not\". Also \"sand makes the best rope\".";
    fixture.run(&id, &mut Scripted { tail, ..Scripted::default() }, |_, _| {}).unwrap();
    let turns = fixture.spoken(&id);
    assert!(turns[1].prompt.contains("A father who is ill") && !turns[0].text.contains('"'));
    let end = "is not\". [Source: The Rope, line 4] Also sand makes the best rope.";
    assert!(turns[1].text.ends_with(end), "{}", turns[1].text);
    assert_eq!(
        fixture.app.personas().excerpt(&turns[1].citations[0]).unwrap().quote,
        "The rope is yours,\nthe weather is not"
    );
}

#[test]
fn the_export_keeps_its_structure_whatever_a_turn_holds() {
    let fixture = Fixture::new();
    let about = Some("My <i>father</i> has been ill for 7 years.".into());
    let id = fixture.create(&SessionRequest {
        rounds: Some(1),
        about,
        ..request("symposium", ["135m"; 3])
    });
    let tail = "\n# Big.\n---\n```\n<script>x</script> {{ 7*7 }}.";
    fixture.run(&id, &mut Scripted { tail, ..Scripted::default() }, |_, _| {}).unwrap();
    let date = fixture.app.sessions().search(&LibraryQuery::default()).unwrap().found[0]
        .session
        .created_at[..10]
        .to_owned();
    insta::assert_snapshot!(
        fixture.app.sessions().export(&id, ExportAs::Markdown).unwrap().replace(&date, "DATE")
    );
}
