//! Results that `scripts/compare` recorded from llama.cpp and Jinja, and the files that they are for.

use std::path::{Path, PathBuf};

pub fn recorded(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/references").join(name)
}

pub fn test_data(name: &str) -> PathBuf {
    Path::new(&std::env::var("CONCLAVE_TEST_DATA").unwrap()).join(name)
}

pub fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

/// FNV-1a.
pub fn digest(text: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, step)
}

/// SplitMix64 seeded by a name, as in `scripts/random_model.py`.
pub fn uniform(name: &str, count: usize) -> impl Iterator<Item = f64> + use<> {
    let seed = digest(name);
    (1..=count as u64).map(move |index| {
        let mut x = index.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(seed);
        for (shift, factor) in [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb)] {
            x = (x ^ (x >> shift)).wrapping_mul(factor);
        }
        (x >> 40) as f64 / f64::from(1 << 24)
    })
}
