//! Gives each model's turns to where it runs: this process, or a server.

use conclave_debate::{Message, Speech};
use conclave_engine::{Flow, Progress};
use conclave_providers::server::{Model, Request};
use conclave_record::{ModelCheck, ModelStage, Result, served_as};

use crate::{
    Models, Watch, assess,
    local::{self, Local},
    meter::Meter,
    servers,
    voices::{Prompt, Trouble, Voices},
};

pub struct Router<'a> {
    models: &'a Models,
    local: Local<'a>,
    context: Option<u32>,
    watch: Watch<'a>,
}

pub fn context_of(served: &Model, wanted: Option<u32>) -> usize {
    local::wanted_context(wanted).min(served.context.unwrap_or(usize::MAX))
}

fn request(speech: &Speech) -> Request {
    Request {
        messages: local::messages(&speech.messages),
        opening: speech.opening.clone(),
        least_tokens: speech.length.least as usize,
        most_tokens: speech.length.most as usize,
        sampling: local::sampling(speech),
        pattern: speech.pattern.clone(),
    }
}

pub fn prompt(served: &Model, speech: &Speech, context: Option<u32>) -> Result<Prompt> {
    let (pieces, tokens) =
        served.prompt(&request(speech)).map_err(|cause| servers::failure(&served.url(), cause))?;
    Ok(Prompt { pieces, tokens, context: context_of(served, context), ..Prompt::default() })
}

impl<'a> Router<'a> {
    pub fn new(models: &'a Models, context: Option<u32>, watch: Watch<'a>) -> Self {
        Self { models, local: Local::new(models, context, watch), context, watch }
    }

    /// For short work, which should be refused rather than wait for a whole debate.
    pub fn when_free(models: &'a Models, watch: Watch<'a>) -> Result<Self> {
        Ok(Self { models, local: Local::when_free(models, watch)?, context: None, watch })
    }

    /// A server's model is checked every time, since its name does not tell when it has changed.
    pub fn check(&mut self, model: &str, afresh: bool) -> Result<ModelCheck> {
        if self.models.served(model, self.watch)?.is_none() {
            return self.local.check(model, afresh);
        }
        let mut meter = Meter::new(model, self.watch);
        meter.report(ModelStage::Checking, 0, 0);
        let check = assess::try_as_judge(self, model)?;
        meter.report(ModelStage::Checking, 1, 1);
        self.models.remember_served(&check).map(|()| check)
    }

    pub fn unload(&mut self) {
        self.local.unload();
        self.models.forget_served();
    }
}

impl Voices for Router<'_> {
    fn prompt(&mut self, model: &str, speech: &Speech) -> Result<Prompt> {
        match self.models.served(model, self.watch)? {
            None => self.local.prompt(model, speech),
            Some(served) => prompt(&served, speech, self.context),
        }
    }

    fn thinking_prompt(&mut self, model: &str, speech: &Speech) -> Result<Option<Prompt>> {
        match served_as(model) {
            None => self.local.thinking_prompt(model, speech),
            Some(_) => Ok(None),
        }
    }

    fn is_ready(&self, model: &str) -> bool {
        served_as(model).is_some() || self.local.is_ready(model)
    }

    fn judge_check(&mut self, model: &str) -> Result<ModelCheck> {
        self.check(model, false)
    }

    fn speak(
        &mut self,
        model: &str,
        turns: &[(&Speech, &Prompt)],
        ahead: &[Vec<Message>],
        listen: &mut dyn FnMut(usize, Progress) -> Flow,
    ) -> std::result::Result<(), Trouble> {
        let Some(served) = self.models.served(model, self.watch).map_err(Trouble::Session)? else {
            return self.local.speak(model, turns, ahead, listen);
        };
        let requests: Vec<_> = turns.iter().map(|(speech, _)| request(speech)).collect();
        match served.generate(&requests, self.watch.stop, listen) {
            Ok(0) => Ok(()),
            Ok(_) => Err(Trouble::Misfit),
            Err(cause) => Err(Trouble::Session(servers::failure(&served.url(), cause))),
        }
    }
}
