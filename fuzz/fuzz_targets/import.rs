//! A reference or a character card is refused, or becomes a persona file that can be read again.

#![no_main]

use conclave_personas::{Persona, import};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(imported) = import::read(bytes) else { return };
    // The file is saved, and read again like any other.
    let saved = conclave_sources::decode(imported.markdown.as_bytes()).unwrap();
    Persona::parse("fuzzed", &saved).unwrap();
    if let Some(portrait) = imported.portrait {
        assert_eq!(import::read(&portrait), Err(import::ImportError::NoCard));
    }
});
