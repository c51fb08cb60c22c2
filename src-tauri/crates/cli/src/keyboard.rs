//! Lines from the terminal. With no terminal on stdin, nothing waits for an answer.

use std::{
    cell::OnceCell,
    io::{self, IsTerminal, Write},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::Duration,
};

use conclave_app::{Failure, Result, Stop};

use crate::print;

pub struct Keyboard {
    /// Read by a thread of its own, so that a wait for a line can be interrupted.
    lines: OnceCell<Receiver<String>>,
    stop: Stop,
}

impl Keyboard {
    pub fn new(stop: &Stop) -> Self {
        Self { lines: OnceCell::new(), stop: stop.clone() }
    }

    pub fn is_there(&self) -> bool {
        io::stdin().is_terminal()
    }

    fn lines(&self) -> &Receiver<String> {
        self.lines.get_or_init(|| {
            let (sender, lines) = mpsc::channel();
            std::thread::spawn(move || {
                io::stdin().lines().map_while(io::Result::ok).try_for_each(|line| sender.send(line))
            });
            lines
        })
    }

    /// A line that has been typed already.
    pub fn typed(&self) -> Option<String> {
        self.is_there().then(|| self.lines().try_recv().ok()).flatten()
    }

    /// None when nobody is there, or the input has ended.
    pub fn ask(&self, question: &str) -> Result<Option<String>> {
        if !self.is_there() {
            return Ok(None);
        }
        let _only_a_prompt = write!(io::stderr(), "{}\n> ", print::harmless(question));
        while !self.stop.is_requested() {
            match self.lines().recv_timeout(Duration::from_millis(100)) {
                Ok(line) => return Ok(Some(line.trim().to_owned())),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Failure::stopped())
    }

    /// With no answer to be had, the command stops.
    pub fn require(&self, question: &str) -> Result<String> {
        self.ask(question)?.ok_or_else(Failure::stopped)
    }

    /// No, unless someone says yes.
    pub fn agrees(&self, question: &str) -> Result<bool> {
        let answer = self.ask(&format!("{question} [y/N]"))?;
        Ok(answer.is_some_and(|answer| ["y", "yes"].contains(&answer.to_lowercase().as_str())))
    }

    pub fn confirm(&self, question: &str, yes: bool) -> Result<()> {
        if yes || self.agrees(question)? {
            return Ok(());
        }
        Err(Failure::bad_input("nothing was deleted. Confirm it, or pass --yes"))
    }
}
