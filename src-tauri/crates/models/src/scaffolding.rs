//! How much a seat is propped up. That follows its model's check, and its size where there is none.

use std::path::PathBuf;

use conclave_debate::{Seat, Setup};
use conclave_engine::Shape;
use conclave_record::{Code, ModelCheck, Result, served_as};

use crate::{
    Models, Opened, Watch,
    local::{self, Local},
};

/// Smaller models follow a persona's card better than its whole file.
const LARGE_PARAMETERS: u64 = 3_000_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scaffolding {
    /// The card alone, one claim at a time, an idea to argue from and the first words.
    Full,
    /// No first words, and more room in designs and reviews.
    Some,
    /// Besides that, the whole persona and every other seat's claim.
    Light,
    /// Besides that, whole turns to answer, twice the length, and no idea to argue from.
    None,
}

impl Scaffolding {
    /// `parameters` is unknown for some models on servers, which are taken to be large.
    pub fn of(check: Option<&ModelCheck>, parameters: Option<u64>) -> Self {
        match check {
            Some(check) if check.passed => Self::None,
            // The requirements are the easy half. This takes two thirds of the contradictions too.
            Some(check) if 6 * check.right >= 5 * check.of => Self::Some,
            None if parameters.is_none_or(|count| count >= LARGE_PARAMETERS) => Self::Light,
            _ => Self::Full,
        }
    }

    pub fn give(self, seat: &mut Seat) {
        (seat.capable, seat.unguided) = (self != Self::Full, self == Self::None);
        seat.whole = matches!(self, Self::Light | Self::None);
    }

    /// For a seat whose persona is in every prompt. At about four bytes a token, it is given whole
    /// only if it takes under a quarter of the context.
    pub fn give_within(self, seat: &mut Seat, context: usize) {
        self.give(seat);
        let sections = seat.persona.sections.iter();
        seat.whole &= sections.map(|section| section.text.len()).sum::<usize>() < context;
    }
}

impl Models {
    /// Gives each seat the help that its model needs.
    pub fn support(&self, setup: &mut Setup, opened: &Opened, watch: Watch) -> Result<()> {
        for seat in &mut setup.seats {
            let scaffolding = self.scaffolding(&seat.model, opened, watch)?;
            match setup.kind.is_conversation() {
                true => scaffolding.give_within(seat, opened.context_of(&seat.model)),
                false => scaffolding.give(seat),
            }
        }
        if setup.kind.is_conversation() {
            let scaffolding = self.scaffolding(&setup.moderator_model, opened, watch)?;
            setup.capable_moderator = scaffolding != Scaffolding::Full;
        }
        Ok(())
    }

    /// The same for a conversation, as far as that shows with nothing fetched or loaded. Returns the
    /// models on this computer of which too little is known.
    pub fn expect_support(&self, setup: &mut Setup, context: Option<u32>) -> Vec<String> {
        let mut unknown = Vec::new();
        for seat in &mut setup.seats {
            match self.shape_of(&seat.model) {
                Some((shape, file)) => {
                    let scaffolding = self.expected_scaffolding(&seat.model, &shape, file);
                    scaffolding.give_within(seat, local::context_in(&shape, context));
                }
                None if served_as(&seat.model).is_some() || unknown.contains(&seat.model) => {}
                None => unknown.push(seat.model.clone()),
            }
        }
        unknown
    }

    /// By what is on record. Nothing is loaded, and a model that is yet to be fetched has no file.
    fn expected_scaffolding(
        &self,
        model: &str,
        shape: &Shape,
        file: Option<PathBuf>,
    ) -> Scaffolding {
        let check = file.and_then(|file| self.last_check(model, &file));
        Scaffolding::of(check.as_ref(), Some(shape.parameters))
    }

    /// A large model on this computer is checked first, once, unless a debate is using the engine.
    fn scaffolding(&self, model: &str, opened: &Opened, watch: Watch) -> Result<Scaffolding> {
        let Some(shape) = opened.files.get(model).map(|file| file.shape()) else {
            let parameters = opened.served[model].parameters.map(|count| count as u64);
            return Ok(Scaffolding::of(self.last_served_check(model).as_ref(), parameters));
        };
        if shape.parameters >= LARGE_PARAMETERS
            && let Ok(mut local) = Local::when_free(self, watch)
            && let Err(failure) = local.check(model, false)
            // Any other fault shows again in the session, which can be paused.
            && failure.code == Code::Stopped
        {
            return Err(failure);
        }
        let file = self.shape_of(model).and_then(|(_, file)| file);
        Ok(self.expected_scaffolding(model, &shape, file))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_check_counts_for_more_than_size() {
        let (small, large) = (Some(1_700_000_000), Some(8_000_000_000));
        for (checked, parameters, expected) in [
            (None, small, Scaffolding::Full),
            (None, large, Scaffolding::Light),
            (None, None, Scaffolding::Light),
            (Some((false, 18)), large, Scaffolding::Full),
            (Some((false, 20)), small, Scaffolding::Some),
            (Some((true, 23)), small, Scaffolding::None),
        ] {
            let check = checked.map(|(passed, right)| ModelCheck {
                model: "m".into(),
                passed,
                reads_requirements: true,
                right,
                of: 24,
            });
            assert_eq!(Scaffolding::of(check.as_ref(), parameters), expected, "{check:?}");
        }
    }
}
