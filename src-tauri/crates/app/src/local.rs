//! Models that run in this process, all within one memory budget.

use std::{
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{MutexGuard, TryLockError},
};

use conclave_debate::{Message, ModelCheck, Role, Speech};
use conclave_engine::{
    self as engine, DeviceKind, Engine, Flow, ModelFile, Pace, Progress, Request, Sampling,
    Thinking,
};

use crate::{
    App, Failure, ModelStage, Result, Watch, assess, locked,
    models::Meter,
    voices::{Prompt, Trouble, Voices},
};

const DEFAULT_CONTEXT: usize = 8192;
/// The most tokens of thinking before a turn that people read, and before one that they do not.
const THINKING_TOKENS: [usize; 2] = [512, 128];
/// With less room than this in the context, a turn goes without.
const LEAST_THINKING_TOKENS: usize = 32;
const TOP_P: f32 = 0.95;
const MIN_P: f32 = 0.08;
const REPEAT_PENALTY: f32 = 0.8;

pub fn default_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let total = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    if total == 0 { u64::MAX } else { total / 4 * 3 }
}

pub fn wanted_context(wanted: Option<u32>) -> usize {
    wanted.map_or(DEFAULT_CONTEXT, |context| context as usize)
}

pub fn context_in(shape: &engine::Shape, wanted: Option<u32>) -> usize {
    wanted_context(wanted).min(shape.context)
}

pub fn context_of(file: &ModelFile, wanted: Option<u32>) -> usize {
    context_in(&file.shape(), wanted)
}

pub fn sampling(speech: &Speech) -> Sampling {
    if speech.temperature <= 0.0 {
        return Sampling::GREEDY;
    }
    Sampling {
        seed: speech.seed,
        temperature: speech.temperature,
        top_p: TOP_P,
        min_p: MIN_P,
        repeat_penalty: if speech.may_repeat { 0.0 } else { REPEAT_PENALTY },
    }
}

pub fn messages(messages: &[Message]) -> Vec<engine::Message> {
    let message = |Message { role, text }: &Message| engine::Message {
        role: match role {
            Role::System => engine::Role::System,
            Role::User => engine::Role::User,
            Role::Assistant => engine::Role::Assistant,
        },
        content: text.clone(),
    };
    messages.iter().map(message).collect()
}

pub fn prompt(
    file: &ModelFile,
    messages: &[Message],
    opening: &str,
    context: Option<u32>,
) -> engine::Result<Prompt> {
    let pieces = file.template.render(&self::messages(messages), opening)?;
    Ok(Prompt {
        ids: file.tokenizer.encode_prompt(&pieces)?,
        pieces: pieces.into_iter().map(|piece| piece.text).collect(),
        context: context_of(file, context),
        thinking: None,
    })
}

/// Thinking takes only the room that the prompt and the longest reply leave.
fn thinking_prompt(
    file: &ModelFile,
    speech: &Speech,
    context: Option<u32>,
) -> engine::Result<Option<Prompt>> {
    let parts = file.template.render_thinking(&messages(&speech.messages), &speech.opening)?;
    let Some([before, after]) = parts else { return Ok(None) };
    let (ids, closing) =
        (file.tokenizer.encode_prompt(&before)?, file.tokenizer.encode_pieces(&after)?);
    let context = context_of(file, context);
    let room = context.saturating_sub(ids.len() + closing.len() + speech.length.most as usize);
    let most_tokens = room.min(THINKING_TOKENS[usize::from(speech.place.hidden)]);
    Ok((most_tokens >= LEAST_THINKING_TOKENS).then(|| Prompt {
        ids,
        pieces: before.into_iter().chain(after).map(|piece| piece.text).collect(),
        context,
        thinking: Some(Thinking { most_tokens, closing }),
    }))
}

/// Kept from one run to the next, so that a dialogue or a resumed session goes on at once.
#[derive(Default)]
pub struct Loaded {
    files: HashMap<String, ModelFile>,
    /// Least recently used first.
    engines: Vec<(String, Engine)>,
}

pub struct Local<'a> {
    app: &'a App,
    loaded: MutexGuard<'a, Loaded>,
    watch: Watch<'a>,
    context: Option<u32>,
}

impl<'a> Local<'a> {
    pub fn new(app: &'a App, context: Option<u32>, watch: Watch<'a>) -> Self {
        Self { app, loaded: locked(&app.loaded), watch, context }
    }

    /// For short work, which should be refused rather than wait for a whole debate.
    pub fn when_free(app: &'a App, watch: Watch<'a>) -> Result<Self> {
        if matches!(app.loaded.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Failure::bad_input(
                "a debate is using the model. Stop it or let it finish, then try again",
            ));
        }
        Ok(Self::new(app, None, watch))
    }

    pub fn pace(&mut self, model: &str) -> Result<Pace> {
        let stop = self.watch.stop;
        self.engine(model, std::iter::empty())?
            .pace(stop)
            .map_err(|cause| Failure::of_model(model, cause))
    }

    pub fn check(&mut self, model: &str, afresh: bool) -> Result<ModelCheck> {
        let (app, watch, what) = (self.app, self.watch, assess::checking());
        app.measured(model, &what, ModelStage::Checking, afresh, watch, || {
            assess::try_as_judge(self, model)
        })
    }

    pub fn unload(&mut self) {
        *self.loaded = Loaded::default();
    }

    fn file(&mut self, model: &str) -> Result<&ModelFile> {
        if !self.loaded.files.contains_key(model) {
            let file = self.app.open_model(model, self.watch)?;
            self.loaded.files.insert(model.to_owned(), file);
        }
        Ok(&self.loaded.files[model])
    }

    /// Makes room for a model and for the cache that `lengths` need, by unloading the others that
    /// were used longest ago, and gives its cache all that is left.
    fn engine(&mut self, model: &str, lengths: impl Iterator<Item = usize>) -> Result<&mut Engine> {
        let file = self.file(model)?;
        let (weights, cache) =
            (file.bytes(), lengths.map(|tokens| file.cache_bytes(tokens)).sum::<u64>());
        let Loaded { files, engines } = &mut *self.loaded;
        let own = engines.iter().position(|(name, _)| name == model).map(|at| engines.remove(at).1);
        let held = |engines: &[(String, Engine)]| {
            engines
                .iter()
                .map(|(name, engine)| files[name].bytes() + engine.cache_bytes())
                .sum::<u64>()
        };
        while !engines.is_empty() && held(engines) + weights + cache > self.app.memory_bytes {
            engines.remove(0);
        }
        let mut engine = match own {
            Some(engine) => engine,
            None => {
                let (file, processor) = (&files[model], &self.app.placement().processor);
                let context = context_of(file, self.context);
                while let Some(at) =
                    engines.iter().position(|(_, other)| other.device() != DeviceKind::Cpu)
                    && !processor.has_room(file, context)
                {
                    engines.remove(at);
                }
                let mut meter = Meter::new(model, self.watch);
                let progress = &mut |done| meter.report(ModelStage::Loading, done, weights);
                let engine = self.app.load_engine(model, (file, context), self.watch, progress)?;
                progress(weights);
                engine
            }
        };
        engine.set_cache_budget(self.app.memory_bytes.saturating_sub(held(engines) + weights));
        Ok(&mut engines.push_mut((model.to_owned(), engine)).1)
    }
}

impl Voices for Local<'_> {
    fn prompt(&mut self, model: &str, messages: &[Message], opening: &str) -> Result<Prompt> {
        let context = self.context;
        prompt(self.file(model)?, messages, opening, context)
            .map_err(|cause| Failure::of_model(model, cause))
    }

    fn thinking_prompt(&mut self, model: &str, speech: &Speech) -> Result<Option<Prompt>> {
        let context = self.context;
        thinking_prompt(self.file(model)?, speech, context)
            .map_err(|cause| Failure::of_model(model, cause))
    }

    fn judge_check(&mut self, model: &str) -> Result<ModelCheck> {
        self.check(model, false)
    }

    fn is_ready(&self, model: &str) -> bool {
        self.loaded.engines.iter().any(|(name, _)| name == model)
    }

    fn speak(
        &mut self,
        model: &str,
        turns: &[(&Speech, &Prompt)],
        ahead: &[Vec<u32>],
        listen: &mut dyn FnMut(usize, Progress) -> Flow,
    ) -> std::result::Result<(), Trouble> {
        let request = |(speech, prompt): &(&Speech, &Prompt)| Request {
            prompt: prompt.ids.clone(),
            least_tokens: speech.length.least as usize,
            most_tokens: speech.length.most as usize,
            pattern: speech.pattern.clone(),
            thinking: prompt.thinking.clone(),
            sampling: sampling(speech),
            given: speech.given.clone(),
        };
        let requests: Vec<_> = turns.iter().map(request).collect();
        let stop = self.watch.stop;
        let lengths = requests.iter().map(|request| request.prompt.len() + request.reach());
        let engine = self.engine(model, lengths).map_err(Trouble::Session)?;
        match catch_unwind(AssertUnwindSafe(|| engine.generate(&requests, ahead, stop, listen))) {
            Ok(Ok(())) => Ok(()),
            Ok(Err(cause @ engine::Error::Compute(_))) => {
                Err(Trouble::Step(format!("the model {cause}")))
            }
            Ok(Err(cause)) => Err(Trouble::Session(Failure::of_model(model, cause))),
            Err(_panic) => {
                self.loaded.engines.pop();
                Err(Trouble::Step("the engine crashed".into()))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use conclave_debate::judge_check;

    use super::*;
    use crate::{Options, Stop};

    fn app_on_one_thread() -> (tempfile::TempDir, App) {
        let home = tempfile::tempdir().unwrap();
        let options =
            Options { home: Some(home.path().into()), threads: Some(1), ..Options::default() };
        (home, App::new(options).unwrap())
    }

    /// This model writes one digit a token, and a penalty that is strong enough to matter grows with each.
    #[test]
    fn a_model_under_the_penalty_repeats_the_users_figures_and_names_exactly() {
        const GIVEN: &str =
            "Ngozi Okonkwo-Vance pays $1,184,750 on 14 January 2027 into account GB29NWBK6016.";
        let ((_home, app), file) = (app_on_one_thread(), conclave_tests::model_file());
        let (model, stop) = (file.to_str().unwrap(), Stop::default());
        let mut local = Local::new(&app, None, Watch { stop: &stop, events: &|_| {} });
        assert_eq!(local.file(model).unwrap().tokenizer.encode("1184750").unwrap().len(), 7);
        let said = |role, text: &str| Message { role, text: text.into() };
        let asked = said(Role::User, &format!("Repeat this exactly: {GIVEN}"));
        let speech = |given: &str| Speech {
            messages: vec![asked.clone(), said(Role::Assistant, GIVEN), asked.clone()],
            opening: "Ngozi".into(),
            temperature: 0.1,
            may_repeat: false,
            given: given.into(),
            length: conclave_debate::Length { least: 0, aim: 60, most: 60 },
            pattern: None,
            ..judge_check::speeches(model).remove(0)
        };
        let replies =
            crate::voices::replies(&mut local, model, &[speech(GIVEN), speech("")]).unwrap();
        assert_eq!(format!("Ngozi{}", replies[0]), GIVEN);
        assert_ne!(replies[1], replies[0], "words that are not the user's are still penalised");
    }

    #[test]
    fn a_panic_in_the_engine_fails_one_step_and_the_model_is_loaded_again() {
        let ((_home, app), file) = (app_on_one_thread(), conclave_tests::model_file());
        let (model, stop) = (file.to_str().unwrap(), Stop::default());
        let mut local = Local::new(&app, None, Watch { stop: &stop, events: &|_| {} });
        let speech = judge_check::speeches(model).remove(0);
        let prompt = local.prompt_for(model, &speech).unwrap();
        let turns = [(&speech, &prompt)];

        let crashed = local.speak(model, &turns, &[], &mut |_, progress| match progress {
            Progress::Started => Flow::Continue,
            _ => panic!("in the middle of a batch"),
        });
        assert!(matches!(crashed, Err(Trouble::Step(_))) && !local.is_ready(model));
        assert_eq!(crate::voices::replies(&mut local, model, &[speech]).unwrap().len(), 1);
    }
}
