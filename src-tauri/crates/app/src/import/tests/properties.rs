use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::super::{prose::one_line, read};
use super::cards::{encoded, png};
use super::{REFERENCE, persona};

const AWKWARD: &str = "(.|[\n\r\u{85}\u{2028}\u{feff}\0\"\\\\# ]|\n---\n|[\n\r]##[ \t\u{a0}]Holds\n- x|\n## Card\n|\nborn: 1|\\{\\{char\\}\\}){0,7}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_cards_text_never_becomes_structure(name in AWKWARD, text in AWKWARD, tag in AWKWARD) {
        let name = format!("I{name}");
        let card = json!({ "name": name, "description": format!("{text}."), "personality": text, "tags": [tag] });
        let persona = persona(card.to_string());
        prop_assert_eq!(persona.profile.name, one_line(&name));
        prop_assert_eq!(persona.profile.born, None);
        prop_assert!(persona.sections.iter().all(|section| ["Identity", "Voice"].contains(&section.title.as_str())));
    }

    #[test]
    fn an_edited_reference_is_read_or_refused(edits in vec((any::<Index>(), 0..40_usize, "[-#*|()\\[\\]=:–\n 9é]{0,5}"), 1..8)) {
        let mut text: Vec<_> = REFERENCE.chars().collect();
        for (at, removed, added) in edits {
            let at = at.index(text.len() - removed);
            text.splice(at..at + removed, added.chars());
        }
        let text = String::from_iter(text);
        if read(text.as_bytes()).is_ok() {
            persona(text);
        }
    }

    #[test]
    fn a_damaged_picture_is_read_or_refused(at: Index, byte: u8, end: Index) {
        let mut file = png(&[("iTXt", "chara\0\0\0\0\0", &encoded("Ione"))]);
        let _ = read(&file[..end.index(file.len())]);
        *at.get_mut(&mut file) = byte;
        let _ = read(&file);
    }
}
