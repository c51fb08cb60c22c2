//! A client for the user's own OpenAI-compatible server.
//!
//! An [`Address`] can be stored and shown. [`Secrets`] go to that address and nowhere else.

mod address;
mod dialect;
mod error;
mod generate;
mod grammar;
mod http;
mod model;
mod pattern;
mod stream;
mod text;

pub use address::{Address, Secrets};
pub use dialect::Request;
pub use error::{Error, KEY_VARIABLE, Result};
pub use http::Server;
pub use model::Model;
pub use text::estimate_tokens;
