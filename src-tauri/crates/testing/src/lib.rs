//! What the crates' property tests share.

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};

/// What means something to one of our formats, and what trips up code that counts bytes.
const MARKS: &str = r#"[-#*|()\[\]{}<>=:,&!'"“\\/–`?\n\r\t 09é灯İ\x00\x1b\u{a0}\u{feff}]{0,4}"#;

/// The same cases in every run, so that a failure is never luck.
pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(4);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

/// One of the samples, with a few stretches removed, added or replaced.
pub fn edited(samples: &'static [&'static str]) -> impl Strategy<Value = String> {
    let edits = vec((any::<Index>(), prop_oneof![0..2_usize, 0..40_usize], MARKS), 1..5);
    (select(samples), edits).prop_map(|(sample, edits)| {
        let mut text: Vec<_> = sample.chars().collect();
        for (at, removed, added) in edits {
            let at = at.index(text.len() + 1);
            text.splice(at..text.len().min(at + removed), added.chars());
        }
        text.into_iter().collect()
    })
}

/// The file with a few of its first `reach` bytes changed.
pub fn damaged(file: Vec<u8>, reach: usize) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), select(&b"\x00\x01\xff9 -"[..])];
    vec((0..reach.min(file.len()), byte), 1..5).prop_map(move |changes| {
        let mut file = file.clone();
        changes.into_iter().for_each(|(at, byte)| file[at] = byte);
        file
    })
}
