//! A record of how full each pass was, for `scripts/compare sessions`. It holds no text.

use std::{fs::File, io::Write, sync::LazyLock, time::Duration};

use crate::decoder::Batch;

static RECORD: LazyLock<Option<File>> =
    LazyLock::new(|| File::create(std::env::var_os("CONCLAVE_PASSES")?).ok());

pub fn note(batch: &Batch, written: usize, took: Duration) {
    if let Some(mut record) = RECORD.as_ref() {
        let (rows, with_logits, seconds) =
            (batch.tokens.len(), batch.wanted.len(), took.as_secs_f64());
        let _a_session_goes_on_without_it =
            writeln!(record, "{rows} {with_logits} {written} {seconds}");
    }
}
