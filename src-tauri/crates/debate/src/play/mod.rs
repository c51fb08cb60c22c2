//! Playing a session: which steps can run now, and running them.

mod branch;
mod host;
mod player;
mod stages;

pub use branch::shared;
pub use host::{Host, advance, first_speeches};
pub use player::{Plan, Player};
pub use stages::is_past_hearing;
