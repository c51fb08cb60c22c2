//! The user's texts: reading, passages, search and quote checking. No network I/O, and no file is written.

mod book;
mod decode;
mod document;
mod file;
mod formats;
mod fuse;
mod gather;
mod index;
mod limits;
mod listing;
mod passages;
mod quotes;
mod rerank;
mod secrets;
mod shelf;
mod terms;
mod words;

pub use book::title_of;
pub use decode::{ReadError, decode};
pub use document::Document;
pub use file::{FileError, read_file};
pub use fuse::fuse;
pub use gather::{GatherError, Gathered, gather};
pub use limits::{MOST_FILE_BYTES, MOST_FILES, MOST_TEXT_BYTES};
pub use rerank::{Embedder, rerank};
pub use shelf::{Found, Passage, Shelf};
