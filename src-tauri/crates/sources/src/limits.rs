//! How much is read.

/// As file managers count it.
pub(crate) const MB: u64 = 1_000_000;

pub const MOST_FILE_BYTES: u64 = 50 * MB;
pub const MOST_FILES: usize = 5_000;
/// Of all the files together, and of any one part of a compressed file.
pub const MOST_TEXT_BYTES: u64 = 200 * MB;
