//! The one trait for a model. The engine or a server serves it in the product, and a script in tests.

use conclave_debate::{Message, Speech, care};
use conclave_engine::{Flow, Progress, Reply, Thinking};
use conclave_record::{Body, Failure, Kind, ModelCheck, Result};

pub const MISFIT: &str = "its reply was not of the form that was asked for";

/// A prompt as its model will read it.
#[derive(Default)]
pub struct Prompt {
    pub pieces: Vec<String>,
    /// For a server's model, an estimate.
    pub tokens: usize,
    /// Only for a model on this computer.
    pub ids: Vec<u32>,
    /// The most that the model can hold, its reply included.
    pub context: usize,
    /// If `ids` end inside a thinking block: its budget, and the rest of `pieces`.
    pub thinking: Option<Thinking>,
}

/// The entry for a prompt that is too long, or an error if it cannot be made shorter.
pub fn overflow(speech: &Speech, prompt: &Prompt) -> Result<Option<Body>> {
    let (tokens, most) = (prompt.tokens, speech.length.most as usize);
    if tokens + most <= prompt.context {
        return Ok(None);
    }
    if speech.can_condense {
        return Ok(Some(Body::Overflowed {
            tokens: tokens as u32,
            room: prompt.context.saturating_sub(most) as u32,
        }));
    }
    Err(Failure::bad_input(format!(
        "the prompt and the reply of {} need {} tokens at their shortest, and the context holds {}. \
         Use a larger context, or a shorter question or problem",
        speech.place.speaker,
        tokens + most,
        prompt.context
    )))
}

pub enum Trouble {
    /// These steps failed, and may be tried again.
    Step(String),
    /// The unfinished steps got replies that were not of their pattern. Only a server gives those.
    Misfit,
    /// The session has to pause.
    Session(Failure),
}

pub trait Voices {
    fn prompt(&mut self, model: &str, speech: &Speech) -> Result<Prompt>;

    /// A prompt that has the model think first, if it can and the context has room for that.
    fn thinking_prompt(&mut self, _model: &str, _speech: &Speech) -> Result<Option<Prompt>> {
        Ok(None)
    }

    /// Whether the model can speak without being loaded first.
    fn is_ready(&self, model: &str) -> bool;

    /// Whether the model can be trusted as a judge.
    fn judge_check(&mut self, model: &str) -> Result<ModelCheck>;

    /// Speaks independent turns together. `ahead` are the beginnings of prompts that will follow.
    fn speak(
        &mut self,
        model: &str,
        turns: &[(&Speech, &Prompt)],
        ahead: &[Vec<Message>],
        listen: &mut dyn FnMut(usize, Progress) -> Flow,
    ) -> std::result::Result<(), Trouble>;
}

/// Screens the user's words, with the help of a model.
pub fn risk_in(
    voices: &mut dyn Voices,
    model: &str,
    kind: Kind,
    words: &str,
) -> Result<care::Risk> {
    let mut ask = |speeches: &[Speech]| replies_with_sureness(voices, model, speeches);
    care::risk_in(kind, words, &mut ask)
}

/// Screens what the user reports on coming back.
pub fn risk_in_outcome(
    voices: &mut dyn Voices,
    model: &str,
    kind: Kind,
    words: &str,
) -> Result<care::Risk> {
    care::risk_in_outcome(kind, words, &mut |speeches| {
        replies_with_sureness(voices, model, speeches)
    })
}

/// Screens a course that a model has set before the user.
pub fn is_harmful(voices: &mut dyn Voices, model: &str, course: &care::Course) -> Result<bool> {
    course.is_harmful(&mut |speeches| replies_with_sureness(voices, model, speeches))
}

/// The entries for some speeches, once those with a stand have been read back.
pub fn read_back(
    spoken: Vec<(&Speech, Body)>,
    ask: impl FnOnce(&[Speech]) -> Result<Vec<(String, f32)>>,
) -> Result<Vec<Body>> {
    let questions: Vec<_> = spoken.iter().map(|(speech, body)| speech.read_back(body)).collect();
    let asked: Vec<_> = questions.iter().flatten().cloned().collect();
    let mut answers = if asked.is_empty() { Vec::new() } else { ask(&asked)? }.into_iter();
    let heed = |((speech, body), question): ((&Speech, Body), Option<Speech>)| match question
        .and_then(|_| answers.next())
    {
        Some((answer, sureness)) => speech.heed(body, (&answer, sureness)),
        None => body,
    };
    Ok(spoken.into_iter().zip(questions).map(heed).collect())
}

/// The replies to speeches that belong to no session, each ended where its guard says. One that
/// is not of its pattern is empty.
pub fn replies(voices: &mut dyn Voices, model: &str, speeches: &[Speech]) -> Result<Vec<String>> {
    let replies = replies_with_sureness(voices, model, speeches)?;
    Ok(replies.into_iter().map(|(text, _)| text).collect())
}

/// The same, each with how sure the model was of it.
pub fn replies_with_sureness(
    voices: &mut dyn Voices,
    model: &str,
    speeches: &[Speech],
) -> Result<Vec<(String, f32)>> {
    let prompts = speeches.iter().map(|speech| voices.prompt(model, speech));
    let prompts = prompts.collect::<Result<Vec<_>>>()?;
    let turns: Vec<_> = speeches.iter().zip(&prompts).collect();
    let replies = whole_replies(voices, model, &turns)?.into_iter();
    Ok(replies.map(|reply| reply.map(|is| (is.text, is.sureness)).unwrap_or_default()).collect())
}

/// The same with their counts. One that is not of its pattern is None.
pub fn whole_replies(
    voices: &mut dyn Voices,
    model: &str,
    turns: &[(&Speech, &Prompt)],
) -> Result<Vec<Option<Reply>>> {
    let mut replies = vec![None; turns.len()];
    let spoken = voices.speak(model, turns, &[], &mut |index, progress| {
        let Speech { guard, length, .. } = turns[index].0;
        match progress {
            Progress::Wrote { text, tokens }
                if guard.listen(text, tokens >= length.aim as usize).1 =>
            {
                return Flow::Cut;
            }
            Progress::Finished(reply) => replies[index] = Some(reply),
            _ => {}
        }
        Flow::Continue
    });
    match spoken {
        Ok(()) | Err(Trouble::Misfit) => Ok(replies),
        Err(Trouble::Step(cause)) => Err(Failure::failed(cause)),
        Err(Trouble::Session(failure)) => Err(failure),
    }
}
