//! How long a typical debate of each kind takes on a model.

use conclave_debate::kinds::{
    design::{self, Depth},
    review,
};
use conclave_models::typical_conversation;
use conclave_record::Kind;
use strum::VariantArray;

use super::Planner;

pub type KindTimes = Vec<(Kind, u32)>;

impl Planner<'_> {
    /// In seconds. None for a model of which too little is known.
    pub fn kind_times(&self, model: &str) -> Option<KindTimes> {
        let (seat, seconds) = self.models.timer(model)?;
        let conversation =
            |kind, seats| seconds(&typical_conversation(kind, vec![seat.clone(); seats]));
        let debate = |depth| seconds(&design::typical(&seat, depth));
        let typical = |kind| match kind {
            Kind::Debate => debate(Depth::deepest_in_time(debate)),
            Kind::Review => seconds(&review::typical(&seat)),
            Kind::Motion => conversation(kind, 2),
            _ => conversation(kind, 3),
        };
        Some(Kind::VARIANTS.iter().map(|&kind| (kind, typical(kind))).collect())
    }
}
