use conclave_testing::{edited, seeded};
use conclave_text::one_line;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::json;

use super::super::read;
use super::cards::{encoded, png};
use super::charx::with_icon;
use super::{REFERENCE, persona};

const AWKWARD: &str = "(.|[\n\r\u{85}\u{2028}\u{feff}\0\"\\\\# ]|\n---\n|[\n\r]##[ \t\u{a0}]Holds\n- x|\n## Card\n|\nborn: 1|\\{\\{char\\}\\}){0,7}";
const MACROS: &str = r#"(\{\{|\}\}|\{\{(char|user|date|#if|/if)\}\}|random:|reverse:|roll:|//|<START>|Ione:|[\[\]"*,;.:\n é。A0]){0,24}"#;

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_cards_text_never_becomes_structure(name in AWKWARD, text in AWKWARD, tag in AWKWARD) {
        // Macros in a name are resolved, which has a test of its own.
        let name = format!("I{}", name.replace("{{", "(("));
        let card = json!({ "name": name, "description": format!("{text}."), "personality": text, "tags": [tag] });
        let persona = persona(card.to_string());
        prop_assert_eq!(persona.profile.name, one_line(&name));
        prop_assert_eq!(persona.profile.born, None);
        prop_assert!(persona.sections.iter().all(|section| ["Identity", "Voice"].contains(&section.title.as_str())));
    }

    #[test]
    fn an_edited_reference_is_read_or_refused(text in edited(&[REFERENCE])) {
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

    #[test]
    fn a_damaged_archive_is_read_or_refused(at: Index, byte: u8, end: Index) {
        let mut file = with_icon(&png(&[]));
        let _ = read(&file[..end.index(file.len())]);
        *at.get_mut(&mut file) = byte;
        let _ = read(&file);
    }

    #[test]
    fn no_macro_and_no_mark_of_ours_is_left(text in MACROS) {
        let card = json!({ "name": "Ione", "description": text, "personality": "Dry." });
        let markdown = read(card.to_string().as_bytes()).unwrap().markdown;
        for left in ["{{char", "{{user", "{{date", "{{random", "<START>", "\u{1}", "\u{2}", "\u{3}"] {
            prop_assert!(!markdown.contains(left), "{markdown}");
        }
    }
}
