//! Runs independent requests on a server together, and tells a listener of each as the engine does.

use std::{
    cell::RefCell,
    collections::VecDeque,
    time::{Instant, SystemTime},
};

use conclave_engine::{Finish, Flow, Message, Pace, Progress, Reply, Role, Sampling, Stop};
use futures_util::{StreamExt, stream::FuturesUnordered};

use super::{Error, Model, Request, Result, http::block_on, pattern::Pattern, stream::Heard, text};

/// Counts the tokens of a server that sends many at a time, and errs on the low side.
const CHARS_PER_TOKEN: usize = 6;

impl Model {
    /// Returns how many replies were not of their pattern. The listener never hears those finish.
    /// After a fault no more are begun, but those under way are heard out.
    pub fn generate(
        &self,
        requests: &[Request],
        stop: &Stop,
        listen: &mut dyn FnMut(usize, Progress) -> Flow,
    ) -> Result<usize> {
        let tokens = requests.iter().map(|request| Ok(self.prompt(request)?.1));
        let tokens = tokens.collect::<Result<Vec<_>>>()?;
        let needs = |index: usize| {
            let request = &requests[index];
            tokens[index] + request.most_tokens + self.dialect.thinking_tokens(request)
        };
        let shared = self.context.filter(|_| self.shares_context);
        let listen = &RefCell::new(listen);
        let answer = async |index: usize| {
            let tell = |progress: Progress| listen.borrow_mut()(index, progress);
            (index, self.answer(&requests[index], tokens[index], &tell).await)
        };
        block_on(stop, async {
            let mut waiting: VecDeque<_> = (0..requests.len()).collect();
            let mut running = FuturesUnordered::new();
            let (mut at_once, mut held, mut begun) = (self.at_once, 0, 0);
            let mut misfits = Ok(0);
            loop {
                while let Some(index) = waiting.pop_front_if(|index| {
                    let fits = shared.is_none_or(|room| held + needs(*index) <= room);
                    misfits.is_ok() && (running.is_empty() || (running.len() < at_once && fits))
                }) {
                    if index == begun {
                        listen.borrow_mut()(index, Progress::Started);
                        begun += 1;
                    }
                    held += needs(index);
                    running.push(answer(index));
                }
                let Some((index, outcome)) = running.next().await else { return misfits };
                held -= needs(index);
                match outcome {
                    Ok(Some(reply)) => drop(listen.borrow_mut()(index, Progress::Finished(reply))),
                    Ok(None) => misfits = misfits.map(|count| count + 1),
                    // It may only be that the server takes fewer at a time.
                    Err(Error::Busy(_)) if !running.is_empty() => {
                        at_once = running.len();
                        waiting.push_front(index);
                    }
                    Err(fault) => misfits = misfits.and(Err(fault)),
                }
            }
        })
    }

    /// None if the reply is not of its pattern. Dropping the stream is what stops the server.
    async fn answer(
        &self,
        request: &Request,
        estimate: usize,
        tell: &dyn Fn(Progress) -> Flow,
    ) -> Result<Option<Reply>> {
        let pattern = request.pattern.as_deref().map(Pattern::new).transpose()?;
        let (choice, form) = match &pattern {
            Some(choice) if choice.is_choice => (Some(choice), None),
            form => (None, form.as_ref()),
        };
        let mut matcher = form.map(Pattern::matcher).transpose()?;
        let mut stream = self.open(request).await?;
        let (mut text, mut before, mut tokens) = (String::new(), 0, 0);
        let finish = loop {
            let more = stream.advance().await?;
            let heard = &stream.heard;
            let mut now = self.own_words(request, heard);
            if now.is_empty() {
                before = heard.pieces;
            } else if let Some(matcher) = &mut matcher {
                now = matcher.tidy(now);
            }
            let changed = now != std::mem::replace(&mut text, now.clone());
            if changed && choice.is_none() {
                tokens = (heard.pieces - before).max(text.chars().count() / CHARS_PER_TOKEN);
                // A last star may be half of a pair.
                let so_far = text.trim_end_matches('*');
                if matcher.as_mut().is_some_and(|matcher| !matcher.allows(so_far)) {
                    break Finish::Ended;
                }
                if tell(Progress::Wrote { text: &text, tokens }) == Flow::Cut {
                    break Finish::Cut;
                }
                if tokens >= request.most_tokens {
                    break Finish::Capped;
                }
            }
            if !more {
                break if heard.capped == Some(true) { Finish::Capped } else { Finish::Ended };
            }
        };
        let heard = &stream.heard;
        let said = heard.said(self.dialect.opens_thought(request));
        let accepted = match (choice, &mut matcher) {
            (Some(choice), _) => choice.chosen(&text).or(choice.chosen(&text::restore(&said))),
            (None, Some(matcher)) => matcher.accepted(&text, finish),
            (None, None) => Some(&*text),
        };
        Ok(accepted.map(|text| Reply {
            text: text.to_owned(),
            finish,
            prompt_tokens: heard.prompt_tokens.unwrap_or(estimate),
            cached_tokens: heard.cached_tokens.unwrap_or(0),
            output_tokens: heard.output_tokens.unwrap_or(tokens.max(heard.pieces)),
            sureness: choice
                .and_then(|choice| choice.sureness(text, &heard.chances))
                .unwrap_or(1.0),
        }))
    }

    /// The reply so far, without the model's thoughts and without its opening.
    fn own_words(&self, request: &Request, heard: &Heard) -> String {
        let said = text::restore(&heard.said(self.dialect.opens_thought(request)));
        match self.dialect.continues() {
            true => text::after_prefill(&request.opening, &said).to_owned(),
            false => text::after_opening(&request.opening, &said, heard.capped.is_some()),
        }
    }

    /// Times one long prompt, one voice and four, on text that is not the user's.
    pub fn pace(&self, stop: &Stop) -> Result<Pace> {
        const WRITTEN: usize = 16;
        // Tokens of the prompts, and of the replies, each with the seconds taken for them.
        let time = |voices: usize, filler: usize| {
            let request = |voice| Request {
                messages: vec![Message {
                    role: Role::User,
                    // The time keeps it out of the server's cache.
                    content: format!(
                        "{voice} {:?}{}\nName every month, and say what its weather is like.",
                        SystemTime::now(),
                        " The year has twelve months.".repeat(filler)
                    ),
                }],
                opening: String::new(),
                least_tokens: WRITTEN,
                most_tokens: WRITTEN,
                sampling: Sampling::GREEDY,
                pattern: None,
            };
            let (began, mut first, mut counts) = (Instant::now(), None, [0, 0]);
            let requests: Vec<_> = (0..voices).map(request).collect();
            self.generate(&requests, stop, &mut |_, progress| {
                match progress {
                    Progress::Started | Progress::Thought(_) => {}
                    Progress::Wrote { .. } => first = first.or(Some(began.elapsed())),
                    Progress::Finished(reply) => {
                        counts = [counts[0] + reply.prompt_tokens, counts[1] + reply.output_tokens];
                    }
                }
                Flow::Continue
            })?;
            let reading = first.unwrap_or(began.elapsed());
            let rate = |tokens: usize, seconds: f64| tokens.max(1) as f64 / seconds.max(1e-3);
            let writing = (began.elapsed() - reading).as_secs_f64();
            Ok([rate(counts[0], reading.as_secs_f64()), rate(counts[1], writing)])
        };
        let [read, write] = time(1, 40)?;
        Ok(Pace { read, write, write_four: time(4, 0)?[1].max(write) })
    }
}

#[cfg(test)]
mod tests {
    use std::{sync::Mutex, time::Duration};

    use conclave_tests::server::{Answer, Mock};

    use super::*;
    use crate::server::{Address, Server, http::Patience};

    #[test]
    fn waiting_in_a_queue_is_no_stall_and_silence_is() {
        let (mock, stop) = (Mock::new("library"), Stop::default());
        let (address, secrets) = Address::parse(&mock.url).unwrap();
        let mut model =
            Model::connect(Server::new(address, secrets).unwrap(), "big", &stop).unwrap();
        model.server.patience = Patience::new(Duration::from_secs(2));
        let requests = [(); 8].map(|()| Request {
            messages: vec![Message { role: Role::User, content: "Well?".into() }],
            opening: String::new(),
            least_tokens: 0,
            most_tokens: 9,
            sampling: Sampling::GREEDY,
            pattern: None,
        });

        // As Ollama does, it sends nothing at all until a request's turn has come.
        let one_at_a_time = Mutex::new(());
        mock.answer(move |_| {
            let _turn = one_at_a_time.lock();
            std::thread::sleep(Duration::from_millis(500));
            Answer::Says("Yes.".into())
        });
        let mut finished = 0;
        let outcome = model.generate(&requests, &stop, &mut |_, progress| {
            finished += usize::from(matches!(progress, Progress::Finished(_)));
            Flow::Continue
        });
        assert_eq!((outcome.unwrap(), finished), (0, 8));

        mock.answer(|_| Answer::Stalls);
        let outcome = model.generate(&requests, &stop, &mut |_, _| Flow::Continue);
        assert!(matches!(outcome, Err(Error::Stalled(2))), "{outcome:?}");
    }
}
