//! Gives each model's turns to where it runs: this process, or a server.

use conclave_debate::{Message, ModelCheck, Speech};
use conclave_engine::{Flow, Progress};
use conclave_library::server::{Model, Request};

use crate::{
    App, ModelStage, Result, Watch, assess,
    local::{self, Local},
    models::Meter,
    servers,
    voices::{Prompt, Trouble, Voices},
};

pub struct Router<'a> {
    app: &'a App,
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
    Ok(Prompt {
        pieces,
        ids: vec![0; tokens],
        context: context_of(served, context),
        thinking: None,
    })
}

impl<'a> Router<'a> {
    pub fn new(app: &'a App, context: Option<u32>, watch: Watch<'a>) -> Self {
        Self { app, local: Local::new(app, context, watch), context, watch }
    }

    /// For short work, which should be refused rather than wait for a whole debate.
    pub fn when_free(app: &'a App, watch: Watch<'a>) -> Result<Self> {
        Ok(Self { app, local: Local::when_free(app, watch)?, context: None, watch })
    }

    /// A server's model is checked every time, since its name does not tell when it has changed.
    pub fn check(&mut self, model: &str, afresh: bool) -> Result<ModelCheck> {
        if self.app.served(model, self.watch)?.is_none() {
            return self.local.check(model, afresh);
        }
        let mut meter = Meter::new(model, self.watch);
        meter.report(ModelStage::Checking, 0, 0);
        let check = assess::try_as_judge(self, model)?;
        meter.report(ModelStage::Checking, 1, 1);
        self.app.remember_served(&check).map(|()| check)
    }

    pub fn unload(&mut self) {
        self.local.unload();
        self.app.forget_served();
    }
}

impl Voices for Router<'_> {
    fn prompt(&mut self, model: &str, messages: &[Message], opening: &str) -> Result<Prompt> {
        match servers::split(model) {
            None => self.local.prompt(model, messages, opening),
            // No server can be asked to read ahead, so nothing fits.
            Some(_) => {
                Ok(Prompt { pieces: Vec::new(), ids: Vec::new(), context: 0, thinking: None })
            }
        }
    }

    fn prompt_for(&mut self, model: &str, speech: &Speech) -> Result<Prompt> {
        match self.app.served(model, self.watch)? {
            None => self.local.prompt_for(model, speech),
            Some(served) => prompt(&served, speech, self.context),
        }
    }

    fn thinking_prompt(&mut self, model: &str, speech: &Speech) -> Result<Option<Prompt>> {
        match servers::split(model) {
            None => self.local.thinking_prompt(model, speech),
            Some(_) => Ok(None),
        }
    }

    fn is_ready(&self, model: &str) -> bool {
        servers::split(model).is_some() || self.local.is_ready(model)
    }

    fn judge_check(&mut self, model: &str) -> Result<ModelCheck> {
        self.check(model, false)
    }

    fn speak(
        &mut self,
        model: &str,
        turns: &[(&Speech, &Prompt)],
        ahead: &[Vec<u32>],
        listen: &mut dyn FnMut(usize, Progress) -> Flow,
    ) -> std::result::Result<(), Trouble> {
        let Some(served) = self.app.served(model, self.watch).map_err(Trouble::Session)? else {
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
