use serde_json::{Value, json};

use super::{persona, section};

/// What the card says after the name.
fn told(mut fields: Value) -> String {
    fields["name"] = "Ione Marsh".into();
    persona(fields.to_string()).card["You are Ione Marsh.".len()..].trim().to_owned()
}

#[test]
fn dialogue_in_a_description_goes_to_the_examples() {
    let description =
        "{{user}}: Can we sail?\n{{char}}: *sniffs* No.\n[{{char}}'s traits: pilot, wary]";
    let persona = persona(json!({ "name": "Ione", "description": description }).to_string());
    assert_eq!(persona.card, "You are Ione. Ione's traits: pilot, wary.");
    assert_eq!(persona.profile.line, "Ione's traits: pilot, wary.");
    assert_eq!(section(&persona, "Identity"), "[Ione's traits: pilot, wary]");
    assert_eq!(section(&persona, "Example dialogue"), "The user: Can we sail?\nIone: *sniffs* No.");
}

#[test]
fn dialogue_is_known_by_its_shape() {
    for dialogue in [
        "<START>\nFog lies on the quay.\n<user>: Well?\n<bot>: No.",
        "<start> {{char}}: No.",
        "Reporter: Tell me more.\nIone: No.\nReporter: Do.\nIone: Never.",
        "**Skipper:** Now?\n**Ione:** No,\nnot in this wind.",
        "{{user}}: Now?\n\n{{char}}: No.\n\n*She spits.*\n\nShe turns. \"Later,\" she says.",
        "{{user}}：走吗\n{{char}}：不走\nEND_OF_DIALOG",
        "{{char}}: \"No.\"",
    ] {
        for description in [format!("{dialogue}\n\nA pilot."), format!("A pilot.\n{dialogue}")] {
            assert_eq!(told(json!({ "description": description })), "A pilot.", "{description}");
        }
    }
    let unspaced = "{{user}}: Now?\n{{char}}: No.\n{{char}} is a pilot.";
    assert_eq!(told(json!({ "description": unspaced })), "Ione Marsh is a pilot.");
}

#[test]
fn labels_are_not_speakers() {
    for (description, expected) in [
        ("{{char}}: a pilot", "Ione Marsh: a pilot."),
        ("Age: 40\nIone: a pilot\nLikes: fog", "Age: 40. Ione: a pilot. Likes: fog."),
        ("She has one rule: wait for\nthe tide.", "She has one rule: wait for the tide."),
    ] {
        assert_eq!(told(json!({ "description": description })), expected);
    }
}

#[test]
fn a_long_list_is_cut_between_its_parts() {
    let card = told(json!({ "description": "likes: fog, tar and old rope; ".repeat(40) }));
    assert!(card.ends_with("old rope."), "{card}");
}

#[test]
fn without_a_description_the_lorebook_or_the_note_says_who_it_is() {
    let with = |entries: Value| {
        told(json!({ "first_mes": "Ahoy.", "character_book": { "entries": entries } }))
    };
    let world = json!({ "constant": true, "content": "The port is poor." });
    let own = json!({ "constant": true, "content": "{{char}} is a pilot." });
    let off = json!({ "constant": true, "content": "@@dont_activate\n{{char}} drowned." });
    let keyed = json!({ "keys": ["reef"], "content": "{{char}} knows it." });
    assert_eq!(with(json!([world, off, keyed, own])), "Ione Marsh is a pilot.");
    assert_eq!(with(json!([{ "keys": ["{{char}}"], "content": "A pilot." }])), "A pilot.");
    assert_eq!(with(json!([keyed, { "constant": true, "content": "A pilot." }])), "A pilot.");
    let note = json!({ "depth_prompt": { "prompt": "[Trade: pilot]" } });
    let dialogue = "{{user}}: Now?\n{{char}}: No.";
    assert_eq!(told(json!({ "description": dialogue, "extensions": note })), "Trade: pilot.");
}

#[test]
fn speech_is_a_last_resort_and_is_called_a_sample() {
    for fields in [
        json!({ "description": "{{user}}: Hello.\n{{char}}: Ahoy." }),
        json!({ "first_mes": "Ahoy." }),
    ] {
        assert_eq!(told(fields), "A sample of your manner: Ahoy.");
    }
}
