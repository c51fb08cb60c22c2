//! Persona files and casts, as a slip of the hand or a stranger may leave them.

use std::collections::HashSet;

use conclave_personas::{Cast, Persona};
use conclave_testing::{edited, seeded};
use conclave_text as text;
use proptest::prelude::*;

const PERSONAS: &[&str] = &[
    include_str!("../../../../../fuzz/seeds/persona/whole.md"),
    include_str!("../../../../../fuzz/seeds/persona/no-card.md"),
];
/// Each holds a folder's files, under lines of `=== NAME`.
const CASTS: &[&str] = &[
    include_str!("../../../../../fuzz/seeds/cast/table.txt"),
    include_str!("../../../../../fuzz/seeds/cast/list.txt"),
];

fn files(folder: &str) -> Vec<(String, String)> {
    let files = folder.split("=== ").filter_map(|file| file.split_once('\n'));
    files.map(|(name, text)| (name.to_owned(), text.to_owned())).collect()
}

#[test]
fn the_samples_are_sound_before_they_are_edited() {
    for source in PERSONAS {
        assert_eq!(Persona::parse("", source).unwrap().short_name(), "Ione");
    }
    for folder in CASTS {
        assert_eq!(Cast::parse(&files(folder)).unwrap().voices[1].name, "Ben");
    }
}

#[test]
fn front_matter_can_neither_nest_nor_multiply_without_end() {
    let nested = format!("themes: {}", "[".repeat(90_000));
    let repeated = format!("themes: [&a {}{}]", "x".repeat(90_000), ", *a".repeat(20_000));
    for field in [nested, repeated] {
        assert!(Persona::parse("", &format!("---\nname: Ada\n{field}\n---\nShe counts.")).is_err());
    }
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn an_edited_persona_can_be_seated_or_is_refused(source in edited(PERSONAS)) {
        if let Ok(persona) = Persona::parse("", &source) {
            for name in [&persona.profile.name, &persona.profile.short_name] {
                prop_assert!(!name.is_empty() && text::one_line(name) == *name);
            }
            prop_assert!(!persona.card.is_empty() && text::plain(&persona.card) == persona.card);
        }
    }

    #[test]
    fn an_edited_cast_can_be_seated_or_is_refused(folder in edited(CASTS)) {
        if let Ok(Cast { voices, tensions, .. }) = Cast::parse(&files(&folder)) {
            let ids: HashSet<_> = voices.iter().map(|voice| &voice.id).collect();
            prop_assert_eq!(ids.len(), voices.len());
            prop_assert!(voices.iter().all(|voice| !voice.name.is_empty() && !voice.profile.is_empty()));
            for tension in tensions {
                prop_assert!(tension.a != Some(tension.b));
                prop_assert!(tension.a.max(Some(tension.b)) < Some(voices.len()));
            }
        }
    }
}
