//! How much is read.

/// As file managers count it.
pub(crate) const MB: u64 = 1_000_000;

pub const MOST_FILE_BYTES: u64 = 50 * MB;
pub const MOST_FILES: usize = 5_000;
/// Of all the files together, and of what any one compressed file unpacks to.
pub const MOST_TEXT_BYTES: u64 = 200 * MB;

/// In one archive. A library that builds a tree needs far more memory for a tag than the tag has bytes.
pub(crate) const MOST_PARTS: usize = 20_000;
pub(crate) const MOST_TAGS: usize = 5_000_000;
/// In the tables of one document, with the empty ones between values.
pub(crate) const MOST_CELLS: usize = 5_000_000;
