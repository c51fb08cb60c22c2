//! Words, sentences, chunks and Markdown, as every other crate reads them.

mod chunks;
pub mod markdown;
mod names;
mod plain;
mod sentences;
mod words;

pub use chunks::{Layout, chunks};
pub use markdown::bullet;
pub use names::{capitalised, counted, listed, numbered, replace_name};
pub use plain::{one_line, plain, reorders, uncoloured};
pub use sentences::{ends_sentence, leading, may_run_on, sentences, unclosed};
pub use words::{count_mentions, mentions, overlap, stem, stems, words};
