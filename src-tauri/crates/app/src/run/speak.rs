//! Runs the speeches of one model as a batch.

use conclave_debate::{Message, NoShelf, Setup, Speech};
use conclave_engine::{Flow, Progress, Reply};
use conclave_models::voices::{self, MISFIT, Prompt, Trouble, Voices, overflow};
use conclave_record::{Body, Entry, Event, Result, Turn, TurnPlace};
use conclave_text as text;

use super::{Run, Shelves, consult::Indexed};

struct Pending {
    key: String,
    speech: Speech,
    prompt: Prompt,
}

/// The entry for a reply, once its guard has reviewed it.
pub fn guarded(
    speech: &Speech,
    prompt: &Prompt,
    reply: &Reply,
    thought: Option<String>,
    (setup, shelves): (&Setup, &mut Shelves),
) -> Result<Body> {
    let (guard, checker) = (&speech.guard, shelves.personas.models);
    let review = match &speech.shelf {
        Some(which) => guard.review(&reply.text, &Indexed(shelves.shelf(setup, which)?), checker),
        None => guard.review(&reply.text, &NoShelf, checker),
    };
    let turn = Turn {
        place: speech.place.clone(),
        model: speech.model.clone(),
        prompt: prompt.pieces.clone(),
        prompt_tokens: reply.prompt_tokens as u32,
        cached_tokens: reply.cached_tokens as u32,
        output_tokens: reply.output_tokens as u32,
        sureness: reply.sureness,
        thinking: thought.as_deref().map(text::plain).filter(|thought| !thought.is_empty()),
        ..Turn::default()
    };
    let raw = format!("{}{}", speech.opening, reply.text);
    Ok(review.into_body(turn, &raw))
}

impl Run<'_> {
    /// Speaks the steps of one model: one that is loaded, if any is, so that models are rarely swapped.
    pub(super) fn speak(
        &mut self,
        voices: &mut dyn Voices,
        mut speeches: Vec<(String, Speech)>,
        ahead: &[(String, Vec<Message>)],
    ) -> Result<()> {
        let settings = &self.session.settings;
        for (_, speech) in &mut speeches {
            speech.model = settings.model_for(&speech.place.seat, &speech.model).to_owned();
            speech.seed ^= u64::from(settings.variation);
        }
        let ready = speeches.iter().find(|(_, speech)| voices.is_ready(&speech.model));
        let model = ready.unwrap_or(&speeches[0]).1.model.clone();

        let (mut batch, logged) = (Vec::new(), self.entries.len());
        for (key, speech) in speeches.into_iter().filter(|(_, speech)| speech.model == model) {
            let prompt = voices.prompt(&model, &speech)?;
            match overflow(&speech, &prompt)? {
                Some(body) => self.commit(Entry { key, body }, &[])?,
                None if self.session.settings.thinking && speech.is_free_text() => {
                    let prompt = voices.thinking_prompt(&model, &speech)?.unwrap_or(prompt);
                    batch.push(Pending { key, speech, prompt });
                }
                None => batch.push(Pending { key, speech, prompt }),
            }
        }
        if self.entries.len() > logged {
            // The condensed prompts belong in the same batch.
            return Ok(());
        }
        let ahead = ahead
            .iter()
            .filter(|(original, _)| self.session.settings.model_for("", original) == model);
        let ahead: Vec<_> = ahead.map(|(_, messages)| messages.clone()).collect();
        self.speak_batch(voices, &model, &batch, &ahead)
    }

    fn speak_batch(
        &mut self,
        voices: &mut dyn Voices,
        model: &str,
        batch: &[Pending],
        ahead: &[Vec<Message>],
    ) -> Result<()> {
        let turns: Vec<_> = batch.iter().map(|turn| (&turn.speech, &turn.prompt)).collect();
        let mut shown = vec![String::new(); batch.len()];
        let mut thoughts = vec![None; batch.len()];
        let (mut stored, mut unread) = (Ok(()), Vec::new());
        let spoken = voices.speak(model, &turns, ahead, &mut |index, progress| {
            let turn = &batch[index];
            match progress {
                // With nowhere to store them, the other turns are given up too.
                _ if stored.is_err() => return Flow::Cut,
                Progress::Started => {
                    let place = TurnPlace::new(&turn.key, &turn.speech.place);
                    (self.watch.events)(Event::TurnStarted {
                        session: self.session.id.clone(),
                        place,
                    });
                }
                Progress::Wrote { text, tokens } => {
                    return self.stream(turn, text, tokens, &mut shown[index]);
                }
                Progress::Thought(thought) => thoughts[index] = Some(thought),
                Progress::Finished(reply) => {
                    let finished = self.finish(turn, &reply, thoughts[index].take());
                    stored = finished.map(|body| unread.extend(body.map(|body| (turn, body))));
                }
            }
            Flow::Continue
        });
        stored?;
        let cause = match spoken {
            Ok(()) => None,
            Err(Trouble::Session(failure)) => return Err(failure),
            Err(Trouble::Step(cause)) => Some(cause),
            Err(Trouble::Misfit) => Some(MISFIT.into()),
        };
        let keys: Vec<_> = unread.iter().map(|(turn, _)| turn.key.clone()).collect();
        let unread = unread.into_iter().map(|(turn, body)| (&turn.speech, body)).collect();
        let ask = |asked: &[Speech]| voices::replies_with_sureness(voices, model, asked);
        for (key, body) in keys.into_iter().zip(voices::read_back(unread, ask)?) {
            self.commit(Entry { key, body }, &[])?;
        }
        let Some(cause) = cause else { return Ok(()) };
        for Pending { key, .. } in batch {
            if !self.entries.iter().any(|entry| entry.key == *key) {
                let body = Body::Failed { cause: cause.clone() };
                self.commit(Entry { key: key.clone(), body }, &[])?;
            }
        }
        Ok(())
    }

    fn stream(
        &self,
        Pending { key, speech, .. }: &Pending,
        reply: &str,
        tokens: usize,
        shown: &mut String,
    ) -> Flow {
        let (visible, enough) = speech.guard.listen(reply, tokens >= speech.length.aim as usize);
        if let Some(more) = visible
            .strip_prefix(shown.as_str())
            .filter(|more| !more.is_empty() && !speech.place.hidden)
        {
            (self.watch.events)(Event::TurnText {
                session: self.session.id.clone(),
                key: key.clone(),
                text: more.to_owned(),
            });
            *shown = visible;
        }
        if enough { Flow::Cut } else { Flow::Continue }
    }

    /// Logs a turn, or returns it if it has to be read back first.
    fn finish(
        &mut self,
        Pending { key, speech, prompt }: &Pending,
        reply: &Reply,
        thought: Option<String>,
    ) -> Result<Option<Body>> {
        let body = guarded(speech, prompt, reply, thought, (&self.setup, &mut self.shelves))?;
        if speech.read_back(&body).is_some() {
            return Ok(Some(body));
        }
        self.commit(Entry { key: key.clone(), body }, &[]).map(|()| None)
    }
}
