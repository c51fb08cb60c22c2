use std::collections::HashSet;

use serde_json::json;

use super::{persona, refusal, section};

fn resolved_for(name: &str, text: &str) -> String {
    let card = json!({ "name": name, "personality": "Dry.", "scenario": text });
    section(&persona(card.to_string()), "Scenario").to_owned()
}

fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(resolved_for("Ione", text), *expected, "{text}");
    }
}

#[test]
fn the_specifications_macros_are_resolved() {
    check(&[
        ("{{// ask {{user}}\nfirst}}<char> steers.", "Ione steers."),
        ("A{{Comment: b}}{{hidden_key:c}}.", "A."),
        (
            "{{user}} rows. <user> waves to {{ USER }}.",
            "The user rows. The user waves to the user.",
        ),
        ("{{reverse:drow}} {{reverse:{{char}}}}", "word enoI"),
        ("{{random:slow\\, sure}} {{PICK::a,a}} {{roll:1}} {{roll:D1}}", "slow, sure a 1 1"),
        ("{{random::a, b::a, b}}", "a, b"),
    ]);
    assert_eq!(resolved_for("Ione, pilot", "{{pick:{{char}}}}"), "Ione, pilot");
}

#[test]
fn chance_reaches_every_value_and_is_the_same_for_the_same_card() {
    let drawn = |text: &str| -> HashSet<_> {
        let draw = |number| resolved_for(&format!("Ione {number}"), text);
        (0..40).map(draw).inspect(|_| assert_eq!(draw(0), draw(0))).collect()
    };
    let set = |values: [&str; 3]| HashSet::from(values.map(String::from));
    assert_eq!(drawn("{{random:a, b,c}}{{pick:a, b,c}}"), set(["aa", "bb", "cc"]));
    assert_eq!(drawn("{{roll:d3}}"), set(["1", "2", "3"]));
}

#[test]
fn a_macro_without_a_value_takes_its_sentence_with_it() {
    check(&[
        ("She is 40. Dr. Hale came on {{date}}. {{trim}}She rows.", "She is 40. She rows."),
        ("She rows.\nTime: {{time}}\nShe sings.", "She rows.\nShe sings."),
        ("[Age: {{getvar::age}}; trade: pilot; mood: {{mood}}]", "[trade: pilot.]"),
        ("\"It is {{weekday}}. Come in. I have {{roll:0}}.\" She nods.", "\"Come in.\" She nods."),
        ("她掌舵。今天是{{date}}。她唱歌。", "她掌舵。她唱歌。"),
        ("{{unheard_of}}{{char}} rows{{setvar::a::1}}. {{group}} follow.", "Ione rows."),
        (
            "She rows. {{#if {{getvar::a}}}}She died. It rains.{{/if}}she sings.",
            "She rows. she sings.",
        ),
        ("She is {{#if a}}not {{/if}}kind. She rows.", "She rows."),
        ("She rows. It is {{date. She sings.", "She rows. She sings."),
    ]);
}

#[test]
fn braces_that_are_no_macro_stay_and_a_missing_one_is_forgiven() {
    check(&[
        (r#"{"a": {"b": 1}} <b>"#, r#"{"a": {"b": 1}} <b>"#),
        ("{{char} and {user} {{{char}}}", "Ione and the user {Ione}"),
    ]);
}

#[test]
fn names_tags_and_keys_hold_no_macro() {
    let book =
        json!({ "entries": [{ "keys": ["{{user}}", "oar"], "content": "@@depth 4\nRows." }] });
    let card = json!({ "name": "{{user}}'s pilot {{version}}", "description": "Dry.", "tags": ["{{// x}}sea"], "character_book": book });
    let persona = persona(card.to_string());
    assert_eq!(persona.profile.name, "The user's pilot");
    assert_eq!(persona.profile.themes, ["sea"]);
    assert_eq!(section(&persona, "Lore"), "- **The user, oar**: Rows.");
}

#[test]
fn macros_cannot_make_endless_work() {
    check(&[(&format!("{}a{}", "{{reverse:".repeat(10_000), "}}".repeat(10_000)), "")]);
    let card = json!({ "name": "n".repeat(120), "description": "<bot>".repeat(20_000) });
    assert!(refusal(card.to_string()).starts_with("the field `description` is longer"));
}
