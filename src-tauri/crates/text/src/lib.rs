//! Words, sentences, figures, chunks and Markdown, as every other crate reads them.

mod chunks;
mod figures;
pub mod markdown;
mod money;
mod names;
mod plain;
mod sentences;
mod words;

pub use chunks::{Layout, chunks};
pub use figures::{Figure, Unit, figures, other_readings};
pub use markdown::bullet;
pub use money::{common_currency, currency, is_counted, priced};
pub use names::{capitalised, counted, listed, numbered, replace_name, uncapitalised};
pub use plain::{one_line, plain, reorders, uncoloured};
pub use sentences::{ends_sentence, leading, may_run_on, sentences, typed_sentences, unclosed};
pub use words::{
    count_mentions, foreign_language, is_english, mentions, overlap, stem, stems, words,
};
