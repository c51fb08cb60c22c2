//! The one interpreter of steps. The app, the evaluation and the tests each supply a host.

use conclave_record::{
    Body, Compared, Entry, Kind, Likeness, Method, ModelCheck, Passage, Phase, Section, Word,
};

use super::Player;
use crate::{
    care::Course,
    checker::Pair,
    prompt::Speech,
    script::{Action, Consult, Question, Step},
    setup::Setup,
};

/// Keeps a session's log, and can do what its steps ask for.
pub trait Host {
    type Error;

    /// Those to run now, from its player's plan. With none, `advance` returns.
    fn steps(&mut self) -> Result<Vec<Step>, Self::Error>;

    /// `notes` are what each persona, by id, is to remember.
    fn log(&mut self, entry: Entry, notes: &[(String, String)]) -> Result<(), Self::Error>;

    fn measure(&mut self, rows: &[String], columns: &[String]) -> Result<Likeness, Self::Error>;

    fn compare(&mut self, pair: &Pair) -> Result<Compared, Self::Error>;

    /// Whether it would have the user harm themselves.
    fn screen(&mut self, course: &Course) -> Result<bool, Self::Error>;

    fn look_up(&mut self, persona: &str, query: &str) -> Result<Vec<Passage>, Self::Error>;

    /// Gives a `Body::Consulted`.
    fn consult(&mut self, consult: Consult) -> Result<Body, Self::Error>;

    fn check(&mut self, seat: &str, model: &str) -> Result<ModelCheck, Self::Error>;

    /// None if the host has logged the answer itself, or waits for it.
    fn answer(&mut self, _key: &str, _: Question) -> Result<Option<Word>, Self::Error> {
        Ok(Some(Word::Continue))
    }

    /// The result of a speech that needs no model, if this is one.
    fn scripted(&mut self, _key: &str, _: &Speech) -> Option<Body> {
        None
    }
}

/// Runs steps until only speeches are left, and returns those with their keys. Other steps are quick
/// and may let more speeches join the batch, so they go first.
pub fn advance<H: Host>(host: &mut H) -> Result<Vec<(String, Speech)>, H::Error> {
    loop {
        let (steps, mut speeches) = (host.steps()?, Vec::new());
        let count = steps.len();
        for Step { key, action } in steps {
            let mut remembered = Vec::new();
            let body = match action {
                Action::Speak(speech) => {
                    let body = host.scripted(&key, &speech);
                    speeches.extend(body.is_none().then(|| (key.clone(), *speech)));
                    body
                }
                Action::Measure { rows, columns } => {
                    Some(Body::Measured(host.measure(&rows, &columns)?))
                }
                Action::Compare(pair) => Some(Body::Compared { found: host.compare(&pair)? }),
                Action::Screen(course) => Some(match host.screen(&course)? {
                    true if course.is_users => Body::Alarm,
                    is_harmful => Body::Screened { is_harmful },
                }),
                Action::LookUp { persona, query } => {
                    Some(Body::Found { passages: host.look_up(&persona, &query)? })
                }
                Action::Consult(consult) => Some(host.consult(consult)?),
                Action::Check { seat, model } => Some(Body::Checked(host.check(&seat, &model)?)),
                Action::Ask(question) => host.answer(&key, question)?.map(Body::Answered),
                Action::Remark { place, text, detail } => {
                    Some(Body::Remark { place, text, detail })
                }
                Action::Finish { because, failed, notes } => {
                    remembered = notes;
                    Some(Body::Finished { because, failed })
                }
            };
            if let Some(body) = body {
                host.log(Entry { key, body }, &remembered)?;
            }
        }
        if speeches.len() == count {
            return Ok(speeches);
        }
    }
}

/// The first turns that a setup would lead to, had nothing been found, measured or said before them.
/// The work on an encounter's case and the seats' choices are among them, and are taken to fail.
pub fn first_speeches(setup: &Setup) -> Vec<Speech> {
    let mut host =
        Rehearsal { setup, player: Player::default(), entries: Vec::new(), passed: Vec::new() };
    let first = advance(&mut host).into_iter().flatten().map(|(_, speech)| speech);
    first.chain(host.passed).collect()
}

struct Rehearsal<'a> {
    setup: &'a Setup,
    player: Player,
    entries: Vec<Entry>,
    passed: Vec<Speech>,
}

/// What follows depends on a step that a rehearsal cannot take.
struct Unknowable;

impl Host for Rehearsal<'_> {
    type Error = Unknowable;

    fn steps(&mut self) -> Result<Vec<Step>, Unknowable> {
        Ok(self.player.plan(self.setup, &self.entries).steps)
    }

    fn log(&mut self, entry: Entry, _: &[(String, String)]) -> Result<(), Unknowable> {
        self.entries.push(entry);
        Ok(())
    }

    fn measure(&mut self, _: &[String], _: &[String]) -> Result<Likeness, Unknowable> {
        Ok(Likeness { method: Method::Overlap, rows: Vec::new() })
    }

    fn compare(&mut self, _: &Pair) -> Result<Compared, Unknowable> {
        Err(Unknowable)
    }

    fn screen(&mut self, _: &Course) -> Result<bool, Unknowable> {
        Ok(false)
    }

    fn look_up(&mut self, _: &str, _: &str) -> Result<Vec<Passage>, Unknowable> {
        Ok(Vec::new())
    }

    fn consult(&mut self, _: Consult) -> Result<Body, Unknowable> {
        Err(Unknowable)
    }

    fn check(&mut self, _: &str, _: &str) -> Result<ModelCheck, Unknowable> {
        Err(Unknowable)
    }

    fn scripted(&mut self, _: &str, speech: &Speech) -> Option<Body> {
        (speech.place.section == Section::Case || speech.place.phase == Phase::Decision).then(
            || {
                self.passed.push(speech.clone());
                Body::Failed { cause: String::new() }
            },
        )
    }

    fn answer(&mut self, _: &str, _: Question) -> Result<Option<Word>, Unknowable> {
        if self.setup.kind == Kind::Dialogue { Err(Unknowable) } else { Ok(Some(Word::Continue)) }
    }
}
