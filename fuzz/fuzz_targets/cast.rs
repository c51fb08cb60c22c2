//! A cast's folder is refused, or gives voices that can be told apart and tensions among them.
//! The input holds the files one after another, each under a line `=== NAME`.

#![no_main]

use std::collections::HashSet;

use conclave_personas::Cast;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = String::from_utf8_lossy(bytes);
    let files = folder.split("=== ").filter_map(|file| file.split_once('\n'));
    let files: Vec<_> = files.map(|(name, text)| (name.to_owned(), text.to_owned())).collect();
    let Ok(mut cast) = Cast::parse(&files) else { return };
    cast.add_adversary();
    let mut ids = HashSet::new();
    for voice in &cast.voices {
        assert!(ids.insert(&voice.id) && !voice.id.contains(['/', '\\', '.']));
        assert!(!voice.name.is_empty() && !voice.name.contains(char::is_control));
    }
    for tension in &cast.tensions {
        assert!(tension.a != Some(tension.b) && tension.a.max(Some(tension.b)) < Some(ids.len()));
    }
});
