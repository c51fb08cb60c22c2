use super::super::Voice;
use super::parse;

fn ada(profile: &str) -> Voice {
    parse(&[("ada.md", profile)]).unwrap().voices.remove(0)
}

#[test]
fn fields_are_read_in_every_usual_layout() {
    for text in [
        "# Ada\n\n> Load this with `tensions.md`.\n\n- **Lens:** You check\n  *every* sum.\n- **Research:** \"net\n  cost\",\n  research:public, `research:codebase`\n- **Asks:** \"Who pays? Why?\"",
        "## Ada\n### Lens\nYou check\nevery sum.\n### Research:\n“net cost”, research:public,\nresearch:codebase\n### Asks\n“Who pays?\u{a0}Why?”",
        "Lens: You check [every](x.md) sum.\r\nResearch — \"net cost\",\r\nresearch:public, research:codebase\r\nAsks: \"Who pays? Why?\"",
        "__Lens__ - You check _every_ sum.\n\n**Research**\n\n\"net cost\", research:public, research:codebase\n\n**Asks**:\n* \"Who pays?\n* Why?\"",
        "| Field | Text |\n|-|-|\n| Lens | You check every sum. |\n| Research | \"net cost\", research:public, research:codebase |\n| Asks | \"Who pays? Why?\" |",
    ] {
        let voice = ada(text);
        let profile = "Lens: You check every sum.\n\n\
            Research: \"net cost\", research:public, research:codebase\n\nAsks: \"Who pays? Why?\"";
        assert_eq!(voice.profile, profile, "{text}");
        assert_eq!(voice.lens, "You check every sum.");
        assert_eq!(voice.questions, ["Who pays?", "Why?"]);
        assert_eq!(
            (voice.queries, voice.online),
            (vec!["net cost".into()], vec!["research:public".into()])
        );
    }
}

#[test]
fn quotation_marks_are_told_from_apostrophes() {
    let voice = ada(
        "Queries: the firm's ‘owner’s draw’ and 'tax'\nAsks: \"Who?\", \"Why?\" \"Net\" of what? Is it \"fair\"?",
    );
    assert_eq!(voice.queries, ["owner's draw", "tax"]);
    assert_eq!(voice.questions, ["Who?", "Why?", "\"Net\" of what?", "Is it \"fair\"?"]);
}

#[test]
fn free_prose_and_unusual_fields_are_kept_whole() {
    let voice = ada(
        "# Ada\n\nYou load `*_x*` and max_rows, at 2 * 3.\nNote: twice.\n\n- **Pet hate:** Rounding.",
    );
    assert_eq!(
        voice.profile,
        "You load *_x* and max_rows, at 2 * 3. Note: twice.\n\nPet hate: Rounding."
    );
    assert!(voice.lens.starts_with("You load"));
    assert_eq!(ada("## Lens\n- **Sums:** all\n- Dates").lens, "Sums: all; Dates");
}

#[test]
fn only_what_is_said_of_the_voice_itself_makes_it_the_adversary() {
    for (text, expected) in [
        ("- **Stance:** Adversarial - unlike Ben.", true),
        ("Role: The panel’s devil’s advocate", true),
        ("# Ada (Auditor — The Adversary)\nYou count.", true),
        ("> You are **adversarial** by charter.\n\nYou count.", true),
        ("You count. Your job is to attack the premise.", true),
        ("Adversary: yes", true),
        ("Adversary: no", false),
        ("Stance: Complementary, not adversarial.", false),
        ("Stance: Non-adversarial.", false),
        ("Stance: Friendly; the adversary is too harsh.", false),
        ("Identity: A foil to Ben (the adversary).", false),
        ("Identity: Adversarial testing specialist.", false),
        ("Lens: You answer the adversary. Ben is the adversary.", false),
        ("Expertise: Threat models, adversary, attacker.", false),
    ] {
        assert_eq!(ada(text).adversary, expected, "{text}");
    }
    for roster in [
        "- Ada: Answers the adversary\n- Ben: Cynic (Adversary)",
        "Ada is kind; Ben is adversarial.\n\n- Ada\n- Ben",
    ] {
        let voices = parse(&[("characters.md", roster)]).unwrap().voices;
        assert_eq!([voices[0].adversary, voices[1].adversary], [false, true], "{roster}");
    }
}
