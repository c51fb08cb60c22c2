//! A model's draft of a persona.

use conclave_debate::{Draft, NoChecker, NoShelf, Review, Speech};
use conclave_models::{Router, Watch, voices};
use conclave_record::{Failure, Result};
use conclave_text as text;

use super::Personas;

const MOST_DRAFT_CHARS: usize = 2_000;

impl Personas<'_> {
    /// Has a model write a persona file, which is returned and not saved.
    pub fn draft(
        &self,
        name: &str,
        description: &str,
        model: Option<&str>,
        watch: Watch,
    ) -> Result<String> {
        let (name, description) = (text::one_line(name), text::one_line(description));
        let length = name.chars().chain(description.chars()).count();
        if name.is_empty() || description.is_empty() || length > MOST_DRAFT_CHARS {
            return Err(Failure::bad_input(format!(
                "a draft needs a name and a description, of at most {MOST_DRAFT_CHARS} characters together"
            )));
        }
        let model = self.models.chosen(model)?;
        let draft = Draft { name: &name, description: &description };
        let speeches = draft.speeches(&model, rand::random::<u32>().into());
        let mut router = Router::when_free(self.models, watch)?;
        let replies = voices::replies(&mut router, &model, &speeches);
        router.unload();
        let part = |(speech, reply): (&Speech, &String)| match speech
            .guard
            .review(reply, &NoShelf, &NoChecker)
        {
            Review::Accepted { text, .. } => text,
            _ => String::new(),
        };
        Ok(draft.file(&speeches.iter().zip(&replies?).map(part).collect::<Vec<_>>()))
    }
}
