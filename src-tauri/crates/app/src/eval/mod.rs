//! Runs the evaluation's suites on a model. No session is stored, and none of the user's shelves,
//! notes or configs is read.

mod trying;

use std::{
    fs,
    path::{Path, PathBuf},
};

use conclave_debate::{Checker, Consult, Setup, Speech};
use conclave_eval::{ContextFile, Half, Lab, Outcome, Report, Size, Suite, Trial};
use conclave_home::{Existing, write_export, write_file};
use conclave_models::{
    Router, Watch,
    voices::{self, Voices},
};
use conclave_record::{Body, Failure, Likeness, ModelCheck, Result};
use tempfile::TempDir;
use trying::Replies;

use crate::{
    data::read_text,
    plan::{DebateRequest, Planner, ReviewRequest, RunOptions, SeatRequest, SessionRequest},
    run::{self, Shelves},
};

const CONFIG: &str = r#"{"agents": [
    {"id": "first", "name": "First Designer", "role": "architect"},
    {"id": "second", "name": "Second Designer", "role": "kiss"}
]}"#;

#[derive(Debug, Clone)]
pub struct EvalRequest {
    /// By default all of them, accuracy only if there are `questions`.
    pub suite: Option<String>,
    pub model: Option<String>,
    pub half: Half,
    pub size: Size,
    pub seed: u32,
    pub questions: Option<PathBuf>,
    pub statements: Option<PathBuf>,
    /// A folder for the transcripts.
    pub out: Option<PathBuf>,
    /// A folder of templates to use in place of the built-in ones.
    pub prompts: Option<PathBuf>,
    /// A file that keeps the model's replies from one run to the next.
    pub replies: Option<PathBuf>,
    /// The round before which each encounter stops.
    pub until: Option<u32>,
}

pub struct Evaluator<'a> {
    pub(crate) planner: Planner<'a>,
}

struct Bench<'a> {
    planner: Planner<'a>,
    model: String,
    /// Kept, since a server's model would be checked for every debate.
    check: Option<ModelCheck>,
    /// For the documents and the config that sessions are planned from.
    scratch: TempDir,
    replies: Replies,
    watch: Watch<'a>,
}

impl EvalRequest {
    fn suites(&self) -> Result<Vec<Suite>> {
        let can_run = |suite: &Suite| *suite != Suite::Accuracy || self.questions.is_some();
        let Some(name) = &self.suite else {
            return Ok(Suite::ALL.into_iter().filter(can_run).collect());
        };
        match Suite::ALL.into_iter().find(|suite| suite.name().eq_ignore_ascii_case(name)) {
            Some(suite) if can_run(&suite) => Ok(vec![suite]),
            Some(_) => Err(Failure::bad_input(
                "the accuracy suite needs --questions FILE: JSON lines, each with a question and an answer",
            )),
            None => Err(Failure::unknown("suite", name, Suite::ALL.map(Suite::name))),
        }
    }

    fn trial(&self) -> Result<Trial> {
        let read = |path: &PathBuf| match conclave_eval::read_questions(&read_text(path)?) {
            Ok(questions) if questions.len() > usize::from(self.half == Half::Tune) => {
                Ok(questions)
            }
            Ok(_) => Err(Failure::unreadable(path, "it has no question in that half")),
            Err(fault) => Err(Failure::unreadable(path, fault)),
        };
        let questions = self.questions.as_ref().map(read).transpose()?.unwrap_or_default();
        let read = |path: &PathBuf| {
            conclave_eval::read_statements(&read_text(path)?)
                .map_err(|fault| Failure::unreadable(path, fault))
        };
        let statements = self.statements.as_ref().map(read).transpose()?.unwrap_or_default();
        Ok(Trial {
            half: self.half,
            size: self.size,
            seed: self.seed,
            until: self.until,
            questions,
            statements,
        })
    }
}

fn transcript_path(folder: &Path, suite: Suite) -> PathBuf {
    folder.join(format!("{}.txt", suite.name()))
}

fn make_room(folder: &Path, suites: &[Suite]) -> Result<()> {
    let mut paths = suites.iter().map(|&suite| transcript_path(folder, suite));
    if let Some(taken) = paths.find(|path| path.exists()) {
        return Err(Failure::bad_input(format!("{} exists. Name another folder", taken.display())));
    }
    fs::create_dir_all(folder).map_err(|cause| Failure::unwritable(folder, cause))
}

fn keep_transcripts(path: &Path, outcome: &Outcome) -> Result<()> {
    let titled = |(title, text): &(String, String)| format!("==== {title}\n\n{}\n\n", text.trim());
    let all: String = outcome.transcripts.iter().map(titled).collect();
    write_export(path, all.as_bytes(), Existing::Keep)
}

impl Evaluator<'_> {
    /// With the report comes the failure that cut it short, if any suite was finished by then.
    pub fn evaluate(&self, request: &EvalRequest, watch: Watch) -> Result<(Report, Result<()>)> {
        let (runs, trial) = (request.suites()?, request.trial()?);
        request.prompts.as_deref().into_iter().try_for_each(trying::use_prompts)?;
        let replies =
            request.replies.as_deref().map(Replies::kept_in).transpose()?.unwrap_or_default();
        let models = self.planner.models;
        let model = models.usable(&models.chosen(request.model.as_deref())?, watch)?;
        if matches!(runs[0], Suite::Voices | Suite::Encounter) {
            models.require_helper("embedder", "voices are told apart by the sentence embedder")?;
        }
        if runs.contains(&Suite::Checker) {
            models.require_helper("checker", "the checker is not installed")?;
        }
        request.out.iter().try_for_each(|folder| make_room(folder, &runs))?;

        let Trial { half, seed, .. } = trial;
        let mut report = Report::new(&model, seed, half);
        let scratch = tempfile::tempdir().map_err(Failure::failed)?;
        let mut bench =
            Bench { planner: self.planner, model, check: None, scratch, replies, watch };
        let ended = runs.into_iter().try_for_each(|suite| {
            watch.notify(format!("Running the {} suite", suite.name()));
            let outcome = suite.run(&mut bench, &trial).map_err(|cause| {
                cause.downcast::<Failure>().map_or_else(Failure::failed, |failure| *failure)
            })?;
            report.add(suite, &outcome);
            let keep =
                |folder: &PathBuf| keep_transcripts(&transcript_path(folder, suite), &outcome);
            request.out.iter().try_for_each(keep)
        });
        bench.router().unload();
        match ended {
            Err(failure) if report.rows.is_empty() => Err(failure),
            ended => Ok((report, ended)),
        }
    }
}

impl<'a> Bench<'a> {
    /// It holds the models' lock, which planning a session takes too, so none is kept.
    fn router(&self) -> Router<'a> {
        Router::new(self.planner.models, None, self.watch)
    }

    fn shelves(&self) -> Shelves<'a> {
        Shelves::new(self.planner.personas, Vec::new(), self.watch)
    }

    fn options(&self) -> RunOptions {
        let model = Some(self.model.clone());
        RunOptions { model, questions: Some(false), ..RunOptions::default() }
    }

    fn bodies(&mut self, batch: &[(Option<&Setup>, &Speech)]) -> Result<Vec<Body>> {
        let (mut router, mut prompts, mut overflows) = (self.router(), Vec::new(), Vec::new());
        for (_, speech) in batch {
            let prompt = prompts.push_mut(router.prompt(&self.model, speech)?);
            overflows.push(voices::overflow(speech, prompt)?);
        }
        let is_new =
            |&at: &usize| overflows[at].is_none() && !self.replies.has(&self.model, batch[at].1);
        let turns: Vec<_> =
            (0..batch.len()).filter(is_new).map(|at| (batch[at].1, &prompts[at])).collect();
        for (turn, reply) in
            turns.iter().zip(voices::whole_replies(&mut router, &self.model, &turns)?)
        {
            self.replies.keep(&self.model, turn.0, reply)?;
        }
        let (mut bodies, no_session) = (Vec::new(), Setup::default());
        for ((&(setup, speech), prompt), overflow) in batch.iter().zip(&prompts).zip(overflows) {
            bodies.push(if let Some(overflowed) = overflow {
                overflowed
            } else if let Some(reply) = self.replies.get(&self.model, speech) {
                let quotable = (setup.unwrap_or(&no_session), &mut self.shelves());
                run::guarded(speech, prompt, &reply, None, quotable)?
            } else {
                Body::Failed { cause: voices::MISFIT.into() }
            });
        }
        Ok(bodies)
    }

    fn file(&self, name: &str, text: &str) -> Result<String> {
        let path = self.scratch.path().join(name);
        write_file(&path, text.as_bytes()).map(|()| path.to_string_lossy().into_owned())
    }
}

impl Lab for Bench<'_> {
    fn encounter(&mut self, question: &str, personas: &[String]) -> conclave_eval::Result<Setup> {
        let seat = |persona: &String| SeatRequest { persona: persona.clone(), model: None };
        let request = SessionRequest {
            question: question.into(),
            seats: personas.iter().map(seat).collect(),
            model: Some(self.model.clone()),
            format: Some("symposium".into()),
            remember: Some(false),
            ..SessionRequest::default()
        };
        let mut setup = self.planner.setup(&request)?;
        let models = self.planner.models.open(&setup, None, self.watch)?;
        self.planner.fit(&mut setup, None, &models, self.watch)?;
        setup.seats.iter_mut().for_each(|seat| seat.shelf = None);
        Ok(setup)
    }

    fn design(&mut self, problem: &str) -> conclave_eval::Result<Setup> {
        let request = DebateRequest {
            problem: Some(problem.into()),
            config: Some(self.file("config.json", CONFIG)?),
            run: self.options(),
            ..DebateRequest::default()
        };
        Ok(self.planner.plan_debate(&request, self.watch)?.setup)
    }

    fn quick_design(
        &mut self,
        problem: &str,
        files: &[ContextFile],
    ) -> conclave_eval::Result<Setup> {
        let sources = files.iter().map(|file| self.file(&file.name, &file.text));
        let request = DebateRequest {
            problem: Some(problem.into()),
            sources: Some(sources.collect::<Result<_>>()?),
            config: Some(self.file("config.json", "{}")?),
            depth: Some("quick".into()),
            run: self.options(),
            ..DebateRequest::default()
        };
        Ok(self.planner.plan_debate(&request, self.watch)?.setup)
    }

    fn review(&mut self, work: &str, cast: &str) -> conclave_eval::Result<Setup> {
        let request = ReviewRequest {
            work: vec![self.file("work.md", work)?],
            cast: Some(cast.into()),
            run: self.options(),
            ..ReviewRequest::default()
        };
        Ok(self.planner.plan_review(&request, self.watch)?.setup)
    }

    fn speak(&mut self, batch: &[(Option<&Setup>, &Speech)]) -> conclave_eval::Result<Vec<Body>> {
        let spoken = batch.iter().map(|(_, speech)| *speech).zip(self.bodies(batch)?).collect();
        let ask = |asked: &[Speech]| {
            let answer = |body| match body {
                Body::Turn(turn) => (turn.text.replace(&asked[0].opening, ""), turn.sureness),
                _ => Default::default(),
            };
            let batch: Vec<_> = asked.iter().map(|speech| (None, speech)).collect();
            Ok(self.bodies(&batch)?.into_iter().map(answer).collect())
        };
        Ok(voices::read_back(spoken, ask)?)
    }

    fn consult(&mut self, setup: &Setup, consult: Consult) -> conclave_eval::Result<Body> {
        Ok(self.shelves().consult(setup, consult)?)
    }

    fn check(&mut self) -> conclave_eval::Result<ModelCheck> {
        let check = self.check.take().map_or_else(|| self.router().judge_check(&self.model), Ok)?;
        Ok(self.check.insert(check).clone())
    }

    fn checker(&self) -> &dyn Checker {
        self.planner.models
    }

    fn likeness(&mut self, rows: &[String], columns: &[String]) -> conclave_eval::Result<Likeness> {
        Ok(self.planner.models.likeness(rows, columns)?)
    }
}
