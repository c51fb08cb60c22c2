//! Models that run in this process, all within one memory budget.

use std::{
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{MutexGuard, TryLockError},
};

use conclave_debate::{Message, Role, Speech};
use conclave_engine::{
    self as engine, DeviceKind, Engine, Flow, ModelFile, Pace, Progress, Request, Sampling,
    Thinking,
};
use conclave_record::{Failure, ModelCheck, ModelStage, Result};

use crate::{
    Models, Watch, assess, locked,
    meter::Meter,
    model_failure,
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
    let ids = file.tokenizer.encode_prompt(&pieces)?;
    Ok(Prompt {
        tokens: ids.len(),
        ids,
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
        tokens: ids.len(),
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
    models: &'a Models,
    loaded: MutexGuard<'a, Loaded>,
    watch: Watch<'a>,
    context: Option<u32>,
}

impl Models {
    pub(crate) fn is_busy(&self) -> bool {
        matches!(self.loaded.try_lock(), Err(TryLockError::WouldBlock))
    }
}

impl<'a> Local<'a> {
    pub fn new(models: &'a Models, context: Option<u32>, watch: Watch<'a>) -> Self {
        Self { models, loaded: locked(&models.loaded), watch, context }
    }

    /// For short work, which should be refused rather than wait for a whole debate.
    pub fn when_free(models: &'a Models, watch: Watch<'a>) -> Result<Self> {
        if models.is_busy() {
            return Err(Failure::bad_input(
                "a debate is using the model. Stop it or let it finish, then try again",
            ));
        }
        Ok(Self::new(models, None, watch))
    }

    pub fn pace(&mut self, model: &str) -> Result<Pace> {
        let stop = self.watch.stop;
        self.engine(model, std::iter::empty())?
            .pace(stop)
            .map_err(|cause| model_failure(model, cause))
    }

    pub fn check(&mut self, model: &str, afresh: bool) -> Result<ModelCheck> {
        let (models, watch, what) = (self.models, self.watch, assess::checking());
        models.measured(model, &what, ModelStage::Checking, afresh, watch, || {
            assess::try_as_judge(self, model)
        })
    }

    pub fn unload(&mut self) {
        *self.loaded = Loaded::default();
    }

    fn file(&mut self, model: &str) -> Result<&ModelFile> {
        if !self.loaded.files.contains_key(model) {
            let file = self.models.open_model(model, self.watch)?;
            self.loaded.files.insert(model.to_owned(), file);
        }
        Ok(&self.loaded.files[model])
    }

    /// Those of the beginnings of later prompts that fit.
    fn encode_ahead(&mut self, model: &str, ahead: &[Vec<Message>]) -> Result<Vec<Vec<u32>>> {
        let (context, mut fitting) = (self.context, Vec::new());
        for messages in ahead {
            let prompt = prompt(self.file(model)?, messages, "", context)
                .map_err(|cause| model_failure(model, cause))?;
            fitting.extend((prompt.tokens < prompt.context).then_some(prompt.ids));
        }
        Ok(fitting)
    }

    /// Makes room for a model and for the cache that `lengths` need, by unloading the others that
    /// were used longest ago, and gives its cache all that is left.
    fn engine(&mut self, model: &str, lengths: impl Iterator<Item = usize>) -> Result<&mut Engine> {
        let file = self.file(model)?;
        let (weights, cache) =
            (file.bytes(), lengths.map(|tokens| file.cache_bytes(tokens)).sum::<u64>());
        let budget = self.models.memory_for_engines();
        let Loaded { files, engines } = &mut *self.loaded;
        let own = engines.iter().position(|(name, _)| name == model).map(|at| engines.remove(at).1);
        let held = |engines: &[(String, Engine)]| {
            engines.iter().map(|(_, engine)| engine.held_bytes()).sum::<u64>()
        };
        let make_room = |engines: &mut Vec<_>, bytes: u64| {
            while !engines.is_empty() && held(engines) + bytes > budget {
                engines.remove(0);
            }
        };
        make_room(engines, weights + cache);
        let mut engine = match own {
            Some(engine) => engine,
            None => {
                let (file, processor) = (&files[model], &self.models.placement().processor);
                let context = context_of(file, self.context);
                while let Some(at) =
                    engines.iter().position(|(_, other)| other.device() != DeviceKind::Cpu)
                    && !processor.has_room(file, context)
                {
                    engines.remove(at);
                }
                let mut meter = Meter::new(model, self.watch);
                let progress = &mut |done| meter.report(ModelStage::Loading, done, weights);
                let engine =
                    self.models.load_engine(model, (file, context), self.watch, progress)?;
                progress(weights);
                engine
            }
        };
        make_room(engines, engine.set_aside_bytes());
        engine.set_cache_budget(budget.saturating_sub(held(engines) + weights));
        Ok(&mut engines.push_mut((model.to_owned(), engine)).1)
    }
}

impl Voices for Local<'_> {
    fn prompt(&mut self, model: &str, speech: &Speech) -> Result<Prompt> {
        let context = self.context;
        prompt(self.file(model)?, &speech.messages, &speech.opening, context)
            .map_err(|cause| model_failure(model, cause))
    }

    fn thinking_prompt(&mut self, model: &str, speech: &Speech) -> Result<Option<Prompt>> {
        let context = self.context;
        thinking_prompt(self.file(model)?, speech, context)
            .map_err(|cause| model_failure(model, cause))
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
        ahead: &[Vec<Message>],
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
            avoided: speech.guard.unchosen(),
        };
        let requests: Vec<_> = turns.iter().map(request).collect();
        let (stop, ahead) =
            (self.watch.stop, self.encode_ahead(model, ahead).map_err(Trouble::Session)?);
        let lengths = requests.iter().map(|request| request.prompt.len() + request.reach());
        let engine = self.engine(model, lengths).map_err(Trouble::Session)?;
        match catch_unwind(AssertUnwindSafe(|| engine.generate(&requests, &ahead, stop, listen))) {
            Ok(Ok(())) => Ok(()),
            Ok(Err(cause @ engine::Error::Compute(_))) => {
                Err(Trouble::Step(format!("the model {cause}")))
            }
            Ok(Err(cause)) => Err(Trouble::Session(model_failure(model, cause))),
            Err(_panic) => {
                self.loaded.engines.pop();
                Err(Trouble::Step("the engine crashed".into()))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use conclave_debate::kinds::design::judge_check;

    use super::*;
    use crate::{Allowance, DeviceChoice, Stop};

    fn models_on_one_thread() -> (tempfile::TempDir, Models) {
        let home = tempfile::tempdir().unwrap();
        let allowance =
            Allowance { threads: Some(1), memory_bytes: None, device: DeviceChoice::Auto };
        let data = conclave_home::Home::find(Some(home.path().into())).unwrap();
        let models = Models::new(data, allowance, || None);
        (home, models)
    }

    /// This model writes one digit a token, and a penalty that is strong enough to matter grows with each.
    #[test]
    fn a_model_under_the_penalty_repeats_the_users_figures_and_names_exactly() {
        const GIVEN: &str =
            "Ngozi Okonkwo-Vance pays $1,184,750 on 14 January 2027 into account GB29NWBK6016.";
        let ((_home, models), file) = (models_on_one_thread(), conclave_tests::model_file());
        let (model, stop) = (file.to_str().unwrap(), Stop::default());
        let mut local = Local::new(&models, None, Watch { stop: &stop, events: &|_| {} });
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
        let ((_home, models), file) = (models_on_one_thread(), conclave_tests::model_file());
        let (model, stop) = (file.to_str().unwrap(), Stop::default());
        let mut local = Local::new(&models, None, Watch { stop: &stop, events: &|_| {} });
        let speech = judge_check::speeches(model).remove(0);
        let prompt = local.prompt(model, &speech).unwrap();
        let turns = [(&speech, &prompt)];

        let crashed = local.speak(model, &turns, &[], &mut |_, progress| match progress {
            Progress::Started => Flow::Continue,
            _ => panic!("in the middle of a batch"),
        });
        assert!(matches!(crashed, Err(Trouble::Step(_))) && !local.is_ready(model));
        assert_eq!(crate::voices::replies(&mut local, model, &[speech]).unwrap().len(), 1);
    }
}
