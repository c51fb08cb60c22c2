use crate::table::*;

#[test]
fn each_refusal_says_what_would_work() {
    let asked = |question: &str| Setup { question: question.into(), ..setup(None, &THREE, 3) };
    for (setup, expected) in [
        (setup(None, &THREE[..1], 3), "hold a live dialogue"),
        (setup(None, &["kant", "hume", "weil", "arendt"], 3), "two or three personas, not 4"),
        (setup(None, &["kant", "kant"], 3), "Kant is named twice"),
        (setup(None, &THREE, 13), "from 1 to 12"),
        (asked(""), "the question is empty"),
        (asked("What is justice?"), "describe your situation"),
        (asked(&"I ".repeat(MOST_TEXT_CHARS)), "the limit is 8000"),
        (
            setup(Some(Format::Socratic), &THREE, 3),
            "Those that do: symposium, dialectic, bohm, trial, peripatetic, commentary",
        ),
        (setup(Some(Format::Commentary), &THREE, 3), "needs a passage"),
        (Setup { persona_mode: PersonaMode::Historical, ..setup(None, &THREE, 3) }, "spirit"),
        (
            Setup {
                kind: Kind::Dialogue,
                period: Some("Paris".into()),
                ..setup(None, &["epictetus"], 3)
            },
            "Rome, Nicopolis",
        ),
    ] {
        let message = kinds::check(&setup).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_format_follows_from_the_question_and_the_seats() {
    for (question, seats, passage, expected) in [
        (QUESTION, &THREE[..], true, Format::Commentary),
        (QUESTION, &THREE, false, Format::Symposium),
        ("Should I tell her tonight?", &THREE, false, Format::Symposium),
        ("Yesterday my boss shouted at me. What now?", &THREE, false, Format::Peripatetic),
        (QUESTION, &THREE[..2], false, Format::Dialectic),
        ("Am I wrong to lie to him?", &THREE[..2], false, Format::Socratic),
        ("How do I live with my envy?", &THREE, false, Format::Bohm),
        ("My ambition and my family", &THREE, false, Format::Symposium),
        ("Should I stay or go?", &THREE, false, Format::Symposium),
    ] {
        let setup = Setup {
            question: question.into(),
            passage: passage.then(|| "Walk.".into()),
            ..setup(None, seats, 3)
        };
        assert_eq!(choose_format(&setup).0, expected, "{question}");
    }
}

#[test]
fn suggested_thinkers_differ() {
    let personas =
        ["epictetus", "marcus-aurelius", "hadot", "nietzsche", "hume"].map(|id| seat(id).persona);
    assert_eq!(suggest(&personas, &[0.9, 0.8, 0.7, 0.2, 0.1])[..2], [0, 3]);
}

#[test]
fn a_persona_file_that_cannot_be_read_names_the_line_or_field() {
    for (source, expected) in [
        ("# Ada", "line 1"),
        ("---\nname: Ada\n", "no closing line"),
        ("---\nname: Ada\nborn: long ago\n---\nShe counts.", "line 3"),
        ("---\nname: Ada\nwroks: []\n---\nShe counts.", "wroks"),
        ("---\nline: x\n---\nShe counts.", "`name`"),
        ("---\nname: Ada\n---\n", "## Card"),
    ] {
        let message = Persona::parse("ada", source).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    let saved = "\u{feff}---\r\nname: Ada\r\n---\r\n## Holds\r\n* Count\r\n  twice.\r\n";
    let windows = Persona::parse("ada", saved).unwrap();
    assert_eq!(windows.holds(), ["Count twice."]);
}

#[test]
fn a_draft_parses_whatever_the_model_wrote() {
    let draft = Draft { name: "O'Hara: #1", description: "A sailor.\n---" };
    let parts = vec!["## Card\n---".to_owned(); draft.speeches("m", 0).len()];
    assert_eq!(Persona::parse("", &draft.file(&parts)).unwrap().profile.name, draft.name);
}
