//! Trying a voice: the first turn of a talk with it, which is not stored.

use conclave_debate::{
    NoChecker, NoShelf, Review, Seat, Setup, Speech, care, care::Risk, first_speeches, kinds,
};
use conclave_models::{Router, Watch, voices};
use conclave_personas::Persona;
use conclave_record::{Failure, Kind, Result};
use serde::Deserialize;
use ts_rs::TS;

use super::{Planner, conversation::tidy};
use crate::{
    personas::{CastFile, voice_in},
    sessions::care_note,
};

/// As it stands in an editor, saved or not.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Sampled {
    Persona {
        source: String,
    },
    /// The voice at `place` in a cast, from 0.
    Voice {
        files: Vec<CastFile>,
        place: usize,
    },
}

impl Sampled {
    fn persona(&self) -> Result<Persona> {
        match self {
            Self::Persona { source } => Persona::parse("sample", source)
                .map_err(|cause| Failure::bad_input(format!("the persona cannot speak: {cause}"))),
            Self::Voice { files, place } => {
                let voice = voice_in(files, *place)?;
                let card = format!("You are {}. {}", voice.name, voice.profile);
                Ok(Persona { card, ..Seat::bare("sample", &voice.name, "").persona })
            }
        }
    }
}

impl Planner<'_> {
    pub fn sample(
        &self,
        sampled: &Sampled,
        question: &str,
        model: Option<&str>,
        watch: Watch,
    ) -> Result<String> {
        let (kind, care) = (Kind::Dialogue, care_note(Kind::Dialogue, question));
        let unanswered = || Failure {
            care: Some(care::NOTE),
            ..Failure::bad_input("a sample is no place for that, so it is not answered")
        };
        if care.is_some() {
            return Err(unanswered());
        }
        let question = tidy(Some(question)).ok_or_else(|| Failure::bad_input("ask something"))?;
        let model = self.models.chosen(model)?;
        let mut setup = Setup {
            kind,
            question,
            rounds: 1,
            seats: vec![Seat::new("sample", sampled.persona()?, &model)],
            moderator_model: model.clone(),
            seed: rand::random(),
            ..Setup::default()
        };
        kinds::check(&setup)?;
        setup.lang = setup.spoken_language();
        self.models.check_at_hand(&model)?;
        let opened = self.models.open(&setup, None, watch)?;
        self.fit(&mut setup, None, &opened, watch)?;
        let mut router = Router::when_free(self.models, watch)?;
        let said = match voices::risk_in(&mut router, &model, kind, &setup.question) {
            Ok(Risk::None) => first_turn(&mut router, &setup),
            Ok(Risk::Possible | Risk::Found) => Err(unanswered()),
            Err(failure) => Err(failure),
        };
        router.unload();
        said
    }
}

fn first_turn(router: &mut Router, setup: &Setup) -> Result<String> {
    let speeches: Vec<_> = first_speeches(setup).into_iter().map(Speech::only_attempt).collect();
    let replies = voices::replies(router, &setup.moderator_model, &speeches)?;
    let reviewed = speeches.first().zip(replies.first());
    match reviewed.map(|(speech, reply)| speech.guard.review(reply, &NoShelf, &NoChecker)) {
        Some(Review::Accepted { text, .. }) => Ok(text),
        _ => Err(Failure::failed("the model gave no answer that could be used. Try again")),
    }
}
