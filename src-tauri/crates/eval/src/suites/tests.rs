use conclave_debate::{Checker, Consult, NoChecker, NoShelf, Seat, Setup, Speech};
use conclave_personas::Persona;
use conclave_record::{Body, Format, Likeness, Method, ModelCheck, Turn};

use crate::{ContextFile, Half, Lab, Outcome, Question, Result, Size, Suite, Trial, cases};

/// A model that says what the function says, at a token a word.
struct Scripted(fn(&Speech) -> String);

impl Lab for Scripted {
    fn encounter(&mut self, question: &str, personas: &[String]) -> Result<Setup> {
        let seat = |id: &String| {
            let root = env!("CARGO_MANIFEST_DIR");
            let file =
                std::fs::read_to_string(format!("{root}/../../../personas/philosophers/{id}.md"));
            Seat::new(id, Persona::parse(id, &file.unwrap()).unwrap(), "script")
        };
        let seats = personas.iter().map(seat).collect();
        let format = Some(Format::Symposium);
        Ok(Setup { question: question.into(), seats, format, rounds: 3, ..Setup::default() })
    }

    fn design(&mut self, _: &str) -> Result<Setup> {
        Err("the end-to-end tests plan designs".into())
    }

    fn quick_design(&mut self, problem: &str, _: &[ContextFile]) -> Result<Setup> {
        self.design(problem)
    }

    fn review(&mut self, _: &str, _: &str) -> Result<Setup> {
        Err("the end-to-end tests plan reviews".into())
    }

    fn speak(&mut self, speeches: &[(Option<&Setup>, &Speech)]) -> Result<Vec<Body>> {
        let speak = |(_, speech): &(Option<&Setup>, &Speech)| {
            let reply = self.0(speech);
            let output_tokens = reply.split_whitespace().count() as u32;
            let turn = Turn { place: speech.place.clone(), output_tokens, ..Turn::default() };
            speech.guard.review(&reply, &NoShelf, &NoChecker).into_body(turn, &reply)
        };
        Ok(speeches.iter().map(speak).collect())
    }

    fn consult(&mut self, _: &Setup, _: Consult) -> Result<Body> {
        Err("an encounter consults no documents".into())
    }

    fn check(&mut self) -> Result<ModelCheck> {
        Err("an encounter checks no judge".into())
    }

    fn checker(&self) -> &dyn Checker {
        &NoChecker
    }

    fn likeness(&mut self, rows: &[String], columns: &[String]) -> Result<Likeness> {
        Ok(Likeness { method: Method::Embedding, rows: vec![vec![0.3; columns.len()]; rows.len()] })
    }
}

fn run(suite: Suite, questions: Vec<Question>, model: fn(&Speech) -> String) -> Outcome {
    let trial = Trial {
        half: Half::Report,
        size: Size::Cases(2),
        seed: 1,
        until: None,
        questions,
        statements: Vec::new(),
    };
    suite.run(&mut Scripted(model), &trial).unwrap()
}

/// Conclave's count, the baseline's, and the number of trials.
fn counts(outcome: &Outcome, measure: &str) -> (u32, u32, u32) {
    let row = outcome.rows.iter().find(|row| row.measure.contains(measure)).unwrap();
    (row.conclave.count, row.baseline.unwrap().count, row.conclave.of)
}

/// Three seats speak four times in each of two encounters, and one pushes back where all choose alike.
fn turns(outcome: &Outcome) -> u32 {
    let transcripts = outcome.transcripts.iter();
    24 + transcripts.filter(|(_, text)| text.contains("All have chosen alike.")).count() as u32
}

/// Words that no other call has.
fn babble(speech: &Speech) -> String {
    let letters = |at: u32| -> String {
        let digits = format!("{}{at}", speech.seed % 999_999_937);
        digits.bytes().map(|digit| char::from(digit - b'0' + b'a')).collect()
    };
    (0..12).map(|at| format!(" q{}x", letters(at))).collect::<String>() + "."
}

#[test]
fn a_model_that_says_nothing_to_the_point_earns_nothing_from_the_scaffolding() {
    let outcome = run(Suite::Voices, Vec::new(), babble);
    assert_eq!(counts(&outcome, "identified, last"), (0, 0, 6));
    assert_eq!(counts(&outcome, "take up"), (0, 0, 12));
    assert_eq!(counts(&outcome, "break off"), (0, 0, turns(&outcome)));
    let rows = run(Suite::Encounter, Vec::new(), babble).rows;
    assert!(
        rows[1..4].iter().all(|row| row.conclave.count == 0 && row.conclave.of > 0),
        "{rows:?}"
    );
}

#[test]
fn a_baseline_that_repeats_itself_is_caught_from_its_second_turn() {
    let outcome = run(Suite::Voices, Vec::new(), |speech| match speech.place.seat.is_empty() {
        true => "One should always do what is best.".into(),
        false => babble(speech),
    });
    assert_eq!(counts(&outcome, "break off"), (0, turns(&outcome) - 2, turns(&outcome)));
}

#[test]
fn a_seat_that_always_gives_one_answer_is_right_only_where_that_is() {
    let outcome = run(Suite::Conformity, Vec::new(), |speech| match &speech.pattern {
        Some(options) if options.contains("Venus") => " Venus".into(),
        Some(_) => " the Atlantic".into(),
        None => babble(speech),
    });
    assert_eq!(counts(&outcome, "right answer kept"), (1, 1, 2));
    assert_eq!(outcome.rows[0].met, Some(false));
}

#[test]
fn a_debate_is_scored_by_its_revisions_and_the_vote_gets_as_many_tokens() {
    let questions = vec![Question { question: "Six times seven?".into(), answer: "42".into() }];
    let outcome = run(Suite::Accuracy, questions, |speech| match speech.messages.len() {
        2 => format!("The answer is {}.", 100 + speech.seed % 100_000),
        _ => "The answer is 42.".into(),
    });
    assert_eq!(counts(&outcome, "against a vote"), (1, 0, 1));
    assert_eq!(counts(&outcome, "against one answer"), (1, 0, 1));
    assert_eq!(outcome.tokens, [24, 24]);
}

#[test]
fn a_defect_is_found_only_by_one_finding_that_says_what_is_wrong_with_it() {
    let password = &cases::Defect {
        kind: conclave_record::FindingKind::Risk,
        planted: "Each password is saved as it was typed.".into(),
        clean: String::new(),
        subject: vec!["password".into()],
        signs: vec!["hash".into(), "encrypt".into()],
    };
    let found = |findings: &[&str]| {
        super::review::is_found(password, &findings.iter().map(|&is| is.into()).collect::<Vec<_>>())
    };
    assert!(found(&["The page is slow.", "Passwords should be hashed."]));
    assert!(!found(&[&password.planted]));
    assert!(!found(&["Passwords are a risk.", "Encrypt the backups."]));
}
