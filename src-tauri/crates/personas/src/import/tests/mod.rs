mod cards;
mod charx;
mod macros;
mod properties;
mod references;
mod samples;
mod short_cards;

use crate::Persona;

use super::read;

const REFERENCE: &str = include_str!("marlow.md");

/// Imports, and checks what holds for every converted persona.
fn persona(bytes: impl AsRef<[u8]>) -> Persona {
    let persona = Persona::parse("test", &read(bytes.as_ref()).unwrap().markdown).unwrap();
    let card = &persona.card;
    assert!(card.starts_with(&format!("You are {}", persona.profile.name)), "{card}");
    assert!(card.split_whitespace().count() <= 110, "{card}");
    assert!(!persona.profile.line.is_empty());
    persona
}

fn section<'a>(persona: &'a Persona, title: &str) -> &'a str {
    let found = persona.sections.iter().find(|section| section.title == title);
    found.map_or("", |section| &section.text)
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read(bytes.as_ref()).unwrap_err().to_string()
}

#[test]
fn our_own_files_pass_through() {
    let imported =
        read(b"\xef\xbb\xbf---\r\nname: Ione\r\n---\r\n## Identity\r\nA pilot.\r\n").unwrap();
    assert_eq!(imported.markdown, "---\nname: Ione\n---\n## Identity\nA pilot.\n");
    assert_eq!(imported.portrait, None);
}

#[test]
fn refusals_say_what_is_wrong() {
    assert!(refusal("---\nname: Ione\nborn: long ago\n---\n## Card\nA pilot.").contains("line 3"));
    assert!(
        refusal("name: Ione\n---\n## Card\nA pilot.\n## Identity\n**Ione**").starts_with("line 1")
    );
    assert!(refusal("# Shopping\n- rope").contains("not a persona file"));
    assert_eq!(refusal("---\n---\nA pilot."), "the field `name` is missing or empty");
    assert_eq!(refusal(""), "it is empty");
    assert_eq!(refusal(b"\xff\xd8\xff\xe0"), "it is a JPEG image, not a text file");
}

#[test]
fn pasted_text_gives_the_same_persona() {
    let card = r#"{"name": "Ione", "description": "A pilot."}"#;
    assert_eq!(persona(format!("```json\n{card}\n```\n")), persona(card));
    assert_eq!(persona(REFERENCE.replace(' ', "\u{a0}")), persona(REFERENCE));
    assert_eq!(
        persona(REFERENCE.replace("## Identity", "\u{1b}[1;32m## Identity\u{1b}[0m")),
        persona(REFERENCE)
    );
}
