//! The user's texts: reading, passages, search and quote checking. No file or network I/O.

mod book;
mod decode;
mod index;
mod passages;
mod quotes;
mod rerank;
mod shelf;
mod terms;
mod words;

pub use book::title_of;
pub use decode::{ReadError, decode};
pub use rerank::{Embedder, rerank};
pub use shelf::{Document, Found, Passage, Shelf};
