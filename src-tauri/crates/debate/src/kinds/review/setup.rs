//! Cuts a work into sections that fit the context beside all else that a voice is shown.

use conclave_personas::Cast;
use conclave_record::Result;

use super::{Panel, Tokens, Work};
use crate::setup::{WorkFile, refuse};

/// Tokens for a voice's notes, its finding so far, the question and the reply.
const WORKING_ROOM: usize = 1000;
/// Tokens for the claims that are drawn out of the work.
const CLAIMS_ROOM: usize = 250;
const LEAST_SECTION: usize = 200;

impl Panel {
    /// With no sources.
    pub fn new(
        cast: Cast,
        files: Vec<WorkFile>,
        ask: Option<String>,
        context: usize,
        tokens: &dyn Fn(&str) -> usize,
    ) -> Result<Self> {
        let tensions = cast.tensions.iter().map(|tension| tokens(&tension.why) + 10).sum::<usize>();
        let shared = tokens(&Work::outline(&files))
            + cast.claims.as_deref().map_or(CLAIMS_ROOM, tokens)
            + tensions
            + tokens(ask.as_deref().unwrap_or_default());
        let profile = cast.voices.iter().map(|voice| tokens(&voice.profile)).max().unwrap_or(0);
        let needed = shared + profile + WORKING_ROOM;
        let section = (context / 2).min(context.saturating_sub(needed));
        if section < LEAST_SECTION {
            return refuse(format!(
                "this cast needs a context of at least {} tokens, and it is {context}. Use a larger context, or shorter profiles",
                needed + LEAST_SECTION
            ));
        }
        let length = files.iter().map(|file| tokens(&file.text)).sum();
        Ok(Self {
            tokens: Tokens { shared, work: length, profile },
            work: Work::new(files, section, tokens),
            sources: Vec::new(),
            earlier: None,
            cast,
            ask,
        })
    }
}
