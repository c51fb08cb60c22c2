//! Runs independent requests together, batch by batch, until each has its reply.

use std::time::Instant;

use conclave_kernels::{MOST_STATES, Memory};

use crate::{
    Engine, Result, Sampling, Stop,
    cache::Room,
    constraint::{Constraint, Constraints},
    decoder::Batch,
    guess::{self, Guess},
    passes,
    schedule::{self, Slot, State},
    voice::{Said, Voice},
};

pub struct Request {
    pub prompt: Vec<u32>,
    /// The model may not end its turn before this many tokens.
    pub least_tokens: usize,
    pub most_tokens: usize,
    pub sampling: Sampling,
    /// Text whose facts the reply may repeat without a penalty.
    pub given: String,
    /// Words that the reply does without, except in quotation marks. One that takes several tokens is not stopped.
    pub avoided: Vec<String>,
    /// A regular expression that the reply has to match. `least_tokens` then has no effect.
    pub pattern: Option<String>,
    /// For a prompt that ends inside a thinking block. All of the above applies after the block.
    pub thinking: Option<Thinking>,
}

#[derive(Debug, Clone)]
pub struct Thinking {
    /// After this many, the block is closed for the model.
    pub most_tokens: usize,
    /// What closes the block, and then the first words of the reply.
    pub closing: Vec<u32>,
}

impl Request {
    /// The most tokens that can follow the prompt.
    pub fn reach(&self) -> usize {
        let block = |thinking: &Thinking| thinking.most_tokens + thinking.closing.len();
        self.most_tokens + self.thinking.as_ref().map_or(0, block)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    /// The model ended its turn.
    Ended,
    /// It reached `most_tokens`.
    Capped,
    /// The listener had heard enough.
    Cut,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Reply {
    pub text: String,
    pub finish: Finish,
    pub prompt_tokens: usize,
    /// Tokens of the prompt that this request did not have to read.
    pub cached_tokens: usize,
    pub output_tokens: usize,
    /// Under a pattern: the probability of the first token, among those that the pattern allowed.
    pub sureness: f32,
}

pub enum Progress<'a> {
    Started,
    /// The whole of its thinking, once that is over. None of it is in the reply.
    Thought(String),
    /// The reply so far, in whole characters.
    Wrote {
        text: &'a str,
        tokens: usize,
    },
    Finished(Reply),
}

/// The listener's answer to [`Progress::Wrote`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Continue,
    Cut,
}

/// One call's state. A slot, its memory and its voice share an index; slots read ahead come last.
struct Call<'a> {
    slots: Vec<Slot>,
    memories: Vec<Memory>,
    voices: Vec<Voice<'a>>,
    listen: &'a mut dyn FnMut(usize, Progress) -> Flow,
}

impl Engine {
    /// Answers `requests`, as many at once as the cache budget admits, and tells `listen` how each is
    /// going. `ahead` are the beginnings of prompts that will follow, read as far as that is free.
    pub fn generate(
        &mut self,
        requests: &[Request],
        ahead: &[Vec<u32>],
        stop: &Stop,
        listen: &mut dyn FnMut(usize, Progress) -> Flow,
    ) -> Result<()> {
        for request in requests {
            self.check_ids(&request.prompt, request.reach())?;
            if let Some(thinking) = &request.thinking {
                self.check_ids(&thinking.closing, 0)?;
            }
        }
        ahead.iter().try_for_each(|tokens| self.check_ids(tokens, 0))?;
        let state_pages = MOST_STATES * self.decoder.spec.memory.state_pages();
        let slot = |state, tokens, reply| Slot { state_pages, ..Slot::new(state, tokens, reply) };
        let slots =
            requests.iter().map(|request| slot(State::Waiting, &request.prompt, request.reach()));
        let mut slots: Vec<_> = slots.collect();
        let mut spare = slots.iter().map(Slot::room).fold(self.budget, Room::less);
        for tokens in ahead.iter().filter_map(|tokens| self.worth_reading(tokens)) {
            let slot = slot(State::Ahead, tokens, 0);
            if spare.holds(slot.room()) {
                spare = spare.less(slot.room());
                slots.push(slot);
            }
        }
        let tokenizer = self.tokenizer.clone();
        let voices = requests.iter().map(|request| {
            let constraint = request.pattern.as_ref().map(|pattern| self.constraint(pattern));
            Ok(Voice::new(request, &tokenizer, constraint.transpose()?))
        });
        let mut call = Call {
            memories: vec![Memory::default(); slots.len()],
            slots,
            voices: voices.collect::<Result<_>>()?,
            listen,
        };
        let outcome = self.drive(&mut call, stop);
        // What was read before a stop is still good when the session resumes, as far as a recurrent
        // model has kept a state.
        for index in 0..call.slots.len() {
            self.retire(&mut call, index);
        }
        outcome
    }

    /// The real prompt goes on inside the last message, so a recurrent state is of use only before its end.
    fn worth_reading<'a>(&self, ahead: &'a [u32]) -> Option<&'a [u32]> {
        if !self.decoder.spec.is_recurrent() {
            return Some(ahead);
        }
        // The last token before that may yet join with those that follow.
        let end = ahead.iter().rposition(|id| self.tokenizer.ends().contains(id))?;
        (end > 1).then(|| &ahead[..end - 1])
    }

    fn constraint(&mut self, pattern: &str) -> Result<Constraint> {
        let constraints = match self.constraints.take() {
            Some(prepared) => prepared,
            None => Constraints::new(&self.tokenizer, self.decoder.spec.vocabulary)?,
        };
        self.constraints.insert(constraints).matching(pattern)
    }

    fn drive(&mut self, call: &mut Call, stop: &Stop) -> Result<()> {
        for index in call.voices.len()..call.slots.len() {
            self.take_up(call, index);
        }
        let mut batch = Batch::default();
        loop {
            let mut admitted = false;
            while let Some(index) = schedule::admit(&mut call.slots, self.budget) {
                self.take_up(call, index);
                (call.listen)(index, Progress::Started);
                admitted = true;
            }
            if !call.slots.iter().any(|slot| slot.state == State::Active) {
                return Ok(());
            }
            call.share();
            if admitted {
                let held = Room::held_by(self.decoder.spec.memory, &call.memories);
                let to_come = schedule::room_needed(&call.slots).less(held);
                self.cache.shrink_to(self.budget.less(to_come), &call.memories);
            }
            // A recurrent state cannot be taken back after a wrong guess.
            if !self.decoder.spec.is_recurrent() {
                call.guess();
            }
            schedule::plan(&call.slots, &mut batch);
            let began = Instant::now();
            let written = self.pass(call, &batch, stop)?;
            passes::note(&batch, written, began.elapsed());
        }
    }

    /// Returns how many tokens were written.
    fn pass(&mut self, call: &mut Call, batch: &Batch, stop: &Stop) -> Result<usize> {
        self.decoder.forward(batch, &mut call.memories, stop)?;
        let (mut speakers, mut row) = (Vec::new(), 0);
        for run in &batch.runs {
            let slot = &mut call.slots[run.sequence];
            let guessed = (slot.read + run.len).saturating_sub(slot.tokens.len());
            slot.read += run.len - guessed;
            if slot.places.contains(&slot.read) {
                call.memories[run.sequence].keep_place();
            }
            if slot.state == State::Active && slot.read == slot.tokens.len() {
                speakers.push((run.sequence, row, guessed));
                row += 1 + guessed;
            }
        }
        // Before any token is written, since a reply of one token takes its memory with it.
        call.share();
        let mut written = 0;
        for (index, row, guessed) in speakers {
            let mut guesses =
                std::mem::take(&mut call.slots[index].guesses).into_iter().take(guessed);
            for row in row.. {
                let read = call.slots[index].read;
                self.write_token(call, index, row)?;
                written += 1;
                let slot = &mut call.slots[index];
                let is_right =
                    |guess: Guess| slot.read == read && slot.tokens[read..] == [guess.token];
                if !guesses.next().is_some_and(is_right) || stop.is_requested() {
                    break;
                }
                slot.read += 1;
            }
        }
        Ok(written)
    }

    /// Gives a slot what the cache holds of its prompt.
    fn take_up(&mut self, call: &mut Call, index: usize) {
        let slot = &call.slots[index];
        let wanted = if slot.state == State::Ahead { &slot.tokens } else { slot.shareable() };
        let (known, recalled) = (self.cache.known(wanted), self.cache.recall(wanted));
        if self.decoder.spec.is_recurrent() {
            call.slots[index].places =
                schedule::places(&call.slots, index, known, self.tokenizer.ends());
        }
        call.adopt(index, recalled);
    }

    fn write_token(&mut self, call: &mut Call, index: usize, row: usize) -> Result<()> {
        let (slot, voice) = (&mut call.slots[index], &mut call.voices[index]);
        let token = self.decoder.logits(row, |logits| voice.choose(logits, &slot.tokens))??;
        let (read, said) = (slot.read, voice.say(token, slot)?);
        if slot.read < read {
            (slot.read, call.memories[index]) = call.memories[index].prefix(slot.read);
        }
        let finish = match said {
            Said::Nothing => return Ok(()),
            Said::Thought(thought) => {
                (call.listen)(index, Progress::Thought(thought));
                return Ok(());
            }
            Said::End => Finish::Ended,
            Said::Words { complete } => {
                let (text, tokens) = (voice.text(), voice.tokens());
                match (call.listen)(index, Progress::Wrote { text, tokens }) {
                    _ if complete => Finish::Ended,
                    Flow::Cut => Finish::Cut,
                    Flow::Continue if tokens >= voice.request.most_tokens => Finish::Capped,
                    Flow::Continue => return Ok(()),
                }
            }
        };
        let reply = voice.reply(finish);
        self.retire(call, index);
        (call.listen)(index, Progress::Finished(reply));
        Ok(())
    }

    fn retire(&mut self, call: &mut Call, index: usize) {
        let slot = &mut call.slots[index];
        let mut tokens = std::mem::take(&mut slot.tokens);
        tokens.truncate(slot.read);
        let asked = call.voices.get(index).map_or(slot.prompt, |voice| voice.request.prompt.len());
        let prompt = asked.min(slot.read);
        self.cache.keep(tokens, prompt, &std::mem::take(&mut call.memories[index]));
        *slot = Slot::new(State::Done, &[], 0);
    }
}

impl Call<'_> {
    fn guess(&mut self) {
        for (slot, voice) in
            self.slots.iter_mut().zip(&self.voices).filter(|(slot, _)| slot.is_speaking())
        {
            slot.guesses = guess::guesses(&slot.tokens, &voice.forced());
            slot.guesses.truncate(slot.reach.saturating_sub(slot.tokens.len() + 1));
        }
    }

    /// Gives each slot what another has already read of its prompt.
    fn share(&mut self) {
        for index in 0..self.slots.len() {
            let reach = |donor: usize, tokens| self.memories[donor].reach(tokens);
            if let Some((donor, length)) = schedule::donor(&self.slots, index, reach) {
                self.adopt(index, self.memories[donor].prefix(length));
            }
        }
    }

    fn adopt(&mut self, index: usize, (length, memory): (usize, Memory)) {
        if let Some(voice) = self.voices.get_mut(index) {
            voice.cached_tokens += length - self.slots[index].read;
        }
        self.slots[index].read = length;
        self.memories[index] = memory;
        if self.slots[index].places.contains(&length) {
            self.memories[index].keep_place();
        }
    }
}
