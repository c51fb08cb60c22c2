use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};
use serde_json::json;

use super::super::{MOST_TEXT_BYTES, png::SIGNATURE, read};
use super::{persona, refusal, section};

pub fn encoded(name: &str) -> Vec<u8> {
    STANDARD
        .encode(json!({ "data": { "name": name, "description": "A pilot." } }).to_string())
        .into()
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// One grey pixel, with these chunks (type, header, text) after it.
pub fn png(extra: &[(&str, &str, &[u8])]) -> Vec<u8> {
    let pixel = deflated(&[0, 128]);
    let image = [("IHDR", "", &[0, 0, 0, 1, 0, 0, 0, 1, 8, 0, 0, 0, 0][..]), ("IDAT", "", &pixel)];
    let mut png = SIGNATURE.to_vec();
    for (kind, header, text) in image.iter().chain(extra).chain(&[("IEND", "", &[][..])]) {
        let checked = [kind.as_bytes(), header.as_bytes(), text].concat();
        let mut crc = Crc::new();
        crc.update(&checked);
        png.extend((checked.len() as u32 - 4).to_be_bytes());
        png.extend(checked);
        png.extend(crc.sum().to_be_bytes());
    }
    png
}

#[test]
fn every_version_gives_the_same_persona() {
    let fields = json!({ "name": "Ione", "description": "{{Char}} guides {{user}}.", "first_mes": "<BOT> greets <USER>." });
    let first = persona(fields.to_string());
    assert_eq!(first.card, "You are Ione. Ione guides the user.");
    assert_eq!(section(&first, "Greetings"), "Ione greets the user.");
    for spec in ["chara_card_v2", "chara_card_v3"] {
        assert_eq!(
            persona(json!({ "spec": spec, "name": "Outdated", "data": fields }).to_string()),
            first
        );
    }
}

#[test]
fn nicknames_tags_and_lore_are_kept() {
    let entries = json!([
        { "keys": ["reef"], "content": "{{char}} knows it." },
        { "content": "Switched off.", "enabled": false },
        { "content": "long ".repeat(50_000) },
    ]);
    let data = json!({ "name": "Ione", "nickname": "Io", "personality": "Dry", "tags": "sea, boats", "character_book": { "entries": entries } });
    let persona = persona(json!({ "data": data }).to_string());
    assert_eq!(
        (persona.short_name(), persona.card.as_str()),
        ("Io", "You are Ione. Your character: Dry.")
    );
    assert_eq!(persona.profile.themes, ["sea", "boats"]);
    assert_eq!(
        section(&persona, "Lore"),
        "- **reef**: Io knows it.\n\nEntries left out for length: 1."
    );
}

#[test]
fn a_fence_or_a_comment_left_open_takes_in_no_other_section() {
    for open in ["```", "<!--"] {
        let card = json!({ "name": "Ione", "description": format!("A pilot.\n{open}"), "personality": "Dry." });
        assert_eq!(section(&persona(card.to_string()), "Voice"), "Dry.");
    }
}

#[test]
fn text_that_looks_like_yaml_stays_text() {
    for name in ["null", "No", "12", "~", "---", "a: b #c", "[x]", "'", &"long name ".repeat(11)] {
        let profile =
            persona(json!({ "name": name, "description": "A.", "tags": name }).to_string()).profile;
        assert_eq!([&profile.name, &profile.themes[0]], [name.trim(); 2]);
    }
}

#[test]
fn a_long_description_leaves_room_for_the_personality() {
    for sentence in ["She steers by the stars. ", "她靠星星掌舵。", "x"] {
        let fields =
            json!({ "name": "Ione", "description": sentence.repeat(5_000), "personality": "Dry." });
        let card = persona(fields.to_string()).card;
        assert!(card.ends_with("Your character: Dry.") && card.len() < 2_200, "{card}");
    }
}

#[test]
fn refusals_name_the_line_or_the_field() {
    assert!(refusal("{\n\"name\": \"Ione\"\n\"tags\": []}").contains("line 3"));
    assert_eq!(
        refusal(r#"{"data": {"description": "A pilot."}}"#),
        "the field `data.name` is missing or empty"
    );
    assert_eq!(
        refusal(r#"{"name": "Ione", "scenario": "Sea.", "tags": [{}]}"#),
        "the field `tags[0]` has to be text"
    );
    assert!(refusal(r#"{"name": "Ione"}"#).contains("`description`"));
    assert!(refusal(json!({ "name": "é".repeat(121) }).to_string()).ends_with("120 characters"));
    let long = json!({ "name": "Ione", "scenario": "a".repeat(150_001) });
    assert_eq!(
        refusal(long.to_string()),
        "the field `scenario` is longer than the limit of 150 KB"
    );
    assert!(refusal("[".repeat(129)).contains("recursion limit"));
}

#[test]
fn every_kind_of_text_chunk_is_read_and_left_out_of_the_portrait() {
    let (card, packed) = (encoded("Ione"), deflated(&encoded("Ione")));
    let comment = ("tEXt", "Comment\0", &b"kept"[..]);
    for chunk in [
        ("tEXt", "chara\0", &card[..]),
        ("zTXt", "Chara\0\0", &packed),
        ("iTXt", "ccv3\0\0\0en\0\0", &card),
        ("iTXt", "ccv3\0\x01\0\0\0", &packed),
    ] {
        let file = png(&[comment, chunk]);
        assert_eq!(persona(&file).short_name(), "Ione");
        assert_eq!(read(&file).unwrap().portrait, Some(png(&[comment])));
    }
}

#[test]
fn the_newer_card_wins_unless_it_is_broken() {
    let older = encoded("Older");
    let both = |newer: &[u8]| png(&[("tEXt", "chara\0", &older), ("tEXt", "ccv3\0", newer)]);
    assert_eq!(persona(both(&encoded("Newer"))).short_name(), "Newer");
    assert_eq!(persona(both(b"?")).short_name(), "Older");
    assert_eq!(read(&both(b"?")).unwrap().portrait, Some(png(&[])));
}

#[test]
fn bad_pictures_are_refused() {
    assert!(refusal(png(&[])).contains("no character card"));
    assert!(refusal(&png(&[])[..40]).contains("cut short"));
    assert!(refusal(png(&[("tEXt", "chara\0", b"?")])).contains("`chara` chunk"));
    let oversized = deflated(&vec![b'A'; MOST_TEXT_BYTES + 1]);
    assert!(refusal(png(&[("zTXt", "chara\0\0", &oversized)])).contains("larger than 20 MB"));
}

#[test]
fn yaml_gives_the_same_persona_as_json() {
    let yaml = "greeting: Yes\nname: Ione\ncontext: |\n  {{char}} is a pilot.\n  ## Card\n";
    let json =
        json!({ "name": "Ione", "first_mes": "Yes", "description": "Ione is a pilot.\n## Card" });
    for start in ["", "---\n", "# From the harbour\n"] {
        assert_eq!(persona(format!("{start}{yaml}")), persona(json.to_string()));
    }
    let broken = refusal("name: Ione\ncontext: a: pilot");
    assert!(broken.starts_with("it is not valid YAML") && broken.contains("line 2"), "{broken}");
    assert_eq!(refusal("context: A pilot."), "the field `name` is missing or empty");
}

#[test]
fn yaml_cannot_multiply_itself_without_end() {
    let [a, b] = ["*a, ", "*b, "].map(|alias| alias.repeat(40));
    let yaml = format!("name: Ione\na: &a {}\nb: &b [{a}]\nc: [{b}]", "x".repeat(100_000));
    assert!(refusal(yaml).starts_with("it is not valid YAML"));
}
