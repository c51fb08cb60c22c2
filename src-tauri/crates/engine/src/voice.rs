//! One reply as it is written: which token comes next, and what it adds to the thought or the text.

use crate::{
    Error, Finish, Reply, Request, Result, Thinking, Tokenizer, constraint::Constraint, facts,
    sampling::Sampler, schedule::Slot, template::THINKING, utf8::Characters,
};

pub struct Voice<'a> {
    pub request: &'a Request,
    pub cached_tokens: usize,
    tokenizer: &'a Tokenizer,
    sampler: Sampler,
    avoided: Vec<u32>,
    constraint: Option<Constraint>,
    /// Until the block is closed, `written` is the thought.
    thinking: Option<&'a Thinking>,
    written: Written,
    /// `written` as it last was when it could not have been the start of a thinking tag.
    settled: Written,
    /// How many tokens had been written where a tag was last taken back.
    detour: Option<usize>,
    sureness: f32,
}

#[derive(Clone, Default)]
struct Written {
    tokens: usize,
    characters: Characters,
    text: String,
}

/// What a token came to.
pub enum Said {
    Nothing,
    Thought(String),
    /// `complete` if it matches the pattern, and nothing could be added.
    Words {
        complete: bool,
    },
    End,
}

impl<'a> Voice<'a> {
    pub fn new(
        request: &'a Request,
        tokenizer: &'a Tokenizer,
        constraint: Option<Constraint>,
    ) -> Self {
        Self {
            request,
            cached_tokens: 0,
            tokenizer,
            sampler: Sampler::new(request.sampling),
            avoided: tokenizer.whole_words(&request.avoided, &request.prompt),
            constraint,
            thinking: request.thinking.as_ref(),
            written: Written::default(),
            settled: Written::default(),
            detour: None,
            sureness: 1.0,
        }
    }

    /// The part of the reply that will not be taken back.
    pub fn text(&self) -> &str {
        &self.settled.text
    }

    pub fn tokens(&self) -> usize {
        self.written.tokens
    }

    pub fn forced(&self) -> Vec<u32> {
        self.constraint
            .as_ref()
            .filter(|_| self.thinking.is_none())
            .map_or(Vec::new(), Constraint::forced)
    }

    pub fn choose(&mut self, logits: &mut [f32], history: &[u32]) -> Result<u32> {
        let constraint = self.constraint.as_mut().filter(|_| self.thinking.is_none());
        let is_constrained = constraint.is_some();
        match constraint {
            Some(constraint) => constraint.mask(logits)?,
            None => self.forbid_controls(logits),
        }
        if self.detour == Some(self.written.tokens) {
            self.forbid_tags(logits);
        }
        let is_quoting = self.written.text.matches(['"', '“', '”']).count() % 2 == 1;
        if self.thinking.is_none() && !is_quoting {
            self.avoided.iter().for_each(|&id| logits[id as usize] = f32::NEG_INFINITY);
        }
        if let Some(last) = history.last_chunk() {
            let before = last.map(|id| self.tokenizer.bytes(id));
            let given = &self.request.given;
            let is_spared = |token| facts::is_spared(given, before, self.tokenizer.bytes(token));
            self.sampler.penalize_repeats(logits, history, is_spared);
        }
        let token = self.sampler.sample(logits);
        let token =
            token.ok_or_else(|| Error::Damaged("its weights give no finite result".into()))?;
        if is_constrained && self.written.tokens == 0 {
            let odds = logits.iter().map(|logit| (logit - logits[token as usize]).exp());
            self.sureness = 1.0 / odds.sum::<f32>();
        }
        Ok(token)
    }

    fn forbid_controls(&self, logits: &mut [f32]) {
        let Written { tokens, text, .. } = &self.written;
        let owes_an_answer = self.request.thinking.is_some() && text.trim().is_empty();
        let may_end = *tokens >= self.request.least_tokens && !owes_an_answer;
        let allowed = |id: &u32| match self.thinking {
            Some(_) => self.tokenizer.ends_thought(*id),
            None => may_end && self.tokenizer.ends().contains(id),
        };
        for id in self.tokenizer.controls().iter().filter(|id| !allowed(id)) {
            logits[*id as usize] = f32::NEG_INFINITY;
        }
    }

    /// Unless a pattern leaves nothing else.
    fn forbid_tags(&self, logits: &mut [f32]) {
        let opens = |id: u32| self.tokenizer.bytes(id).contains(&b'<');
        if (0..).zip(&*logits).any(|(id, logit)| logit.is_finite() && !opens(id)) {
            for (_, logit) in (0..).zip(logits).filter(|(id, _)| opens(*id)) {
                *logit = f32::NEG_INFINITY;
            }
        }
    }

    /// Adds a token to the reply and to its slot, unless that would spell a thinking tag.
    pub fn say(&mut self, token: u32, slot: &mut Slot) -> Result<Said> {
        if let Some(thinking) = self.thinking.filter(|_| self.tokenizer.ends_thought(token)) {
            return Ok(self.close(thinking, slot));
        }
        slot.tokens.push(token);
        self.written.tokens += 1;
        if self.tokenizer.ends().contains(&token) {
            return Ok(Said::End);
        }
        let Written { characters, text, .. } = &mut self.written;
        characters.push(self.tokenizer.bytes(token), text);
        let complete = match self.constraint.as_mut().filter(|_| self.thinking.is_none()) {
            Some(constraint) => constraint.advance(token)?,
            None => false,
        };

        let new = &text[self.settled.text.len()..];
        let [opened, closed] = THINKING.map(|tag| new.contains(tag));
        let begins = |tag: &&str| (1..tag.len()).any(|len| new.ends_with(&tag[..len]));
        if let Some(thinking) = self.thinking.filter(|_| closed) {
            self.take_back(slot)?;
            return Ok(self.close(thinking, slot));
        } else if (opened || closed) && self.detour != Some(self.settled.tokens) {
            self.take_back(slot)?;
            self.detour = Some(self.settled.tokens);
            return Ok(Said::Nothing);
        } else if !THINKING.iter().any(begins) {
            self.settled.clone_from(&self.written);
        }
        match self.thinking {
            Some(thinking) if self.written.tokens >= thinking.most_tokens => {
                Ok(self.close(thinking, slot))
            }
            Some(_) => Ok(Said::Nothing),
            None => Ok(Said::Words { complete }),
        }
    }

    /// Returns to what was settled. The last token is then read again, for its logits.
    fn take_back(&mut self, slot: &mut Slot) -> Result<()> {
        if let Some(constraint) = self.constraint.as_mut().filter(|_| self.thinking.is_none()) {
            constraint.take_back(self.written.tokens - self.settled.tokens)?;
        }
        self.written.clone_from(&self.settled);
        slot.tokens.truncate(slot.prompt + self.settled.tokens);
        slot.read = slot.read.min(slot.tokens.len() - 1);
        Ok(())
    }

    /// The thought and its closing become part of the prompt, and the reply starts afresh.
    fn close(&mut self, thinking: &Thinking, slot: &mut Slot) -> Said {
        let thought = std::mem::take(&mut self.written).text;
        let closing = match thinking.closing.split_first() {
            Some((&first, rest))
                if thought.ends_with('\n') && self.tokenizer.bytes(first) == b"\n" =>
            {
                rest
            }
            _ => &thinking.closing,
        };
        slot.tokens.extend(closing);
        slot.prompt = slot.tokens.len();
        (self.thinking, self.settled, self.detour) = (None, Written::default(), None);
        Said::Thought(thought.trim().to_owned())
    }

    pub fn reply(&mut self, finish: Finish) -> Reply {
        Reply {
            text: std::mem::take(&mut self.written.text),
            finish,
            prompt_tokens: self.request.prompt.len(),
            cached_tokens: self.cached_tokens,
            output_tokens: self.written.tokens,
            sureness: self.sureness,
        }
    }
}
