//! What is stored of a session, and what is shown of it. Nothing here knows a protocol or a persona's
//! file, so a session can be read however those change.
//!
//! These types are on disk, in the command line's JSON and in the window's TypeScript. A field or a
//! variant can be added. Renaming or removing one takes a migration, and breaks users' programs.

mod comparison;
mod decision;
mod design;
mod detail;
mod entry;
mod event;
mod failure;
mod finding;
mod format;
mod key_line;
mod kind;
mod place;
mod served;
mod session;
mod stage;
mod view;

pub use comparison::*;
pub use decision::*;
pub use design::*;
pub use detail::*;
pub use entry::*;
pub use event::*;
pub use failure::*;
pub use finding::*;
pub use format::*;
pub use key_line::*;
pub use kind::*;
pub use place::*;
pub use served::*;
pub use session::*;
pub use stage::*;
pub use view::*;
