//! Runs a GGUF model in this process.
//!
//! [`Engine`] holds a model's weights, its [`Tokenizer`], its [`ChatTemplate`] and a cache of what
//! it has read. It knows nothing of debates, of where models come from, or of what is stored.

mod backend;
mod bench;
mod cache;
mod checker;
mod constraint;
mod decoder;
mod device;
mod embedder;
mod error;
mod facts;
mod generate;
pub mod gguf;
mod guess;
mod model;
mod passes;
mod processor;
mod sampling;
mod schedule;
mod shape;
mod spec;
mod stop;
mod template;
mod tokenizer;
mod utf8;
mod voice;

pub use bench::{Pace, Speeds};
pub use checker::{Checker, Logits};
pub use conclave_kernels::{default_threads, prepare_process};
pub use device::{Device, DeviceKind};
pub use embedder::Embedder;
pub use error::{Error, Result};
pub use generate::{Finish, Flow, Progress, Reply, Request, Thinking};
pub use model::{Engine, ModelFile};
pub use processor::Processor;
pub use sampling::Sampling;
pub use shape::{Rates, Shape};
pub use stop::Stop;
pub use template::{ChatTemplate, Message, Piece, Role};
pub use tokenizer::Tokenizer;
