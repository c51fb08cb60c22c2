use super::{REFERENCE, persona, refusal, section};

#[test]
fn a_reference_becomes_a_persona() {
    let persona = persona(REFERENCE);
    let profile = &persona.profile;
    assert_eq!(
        [&profile.name, &profile.short_name, &profile.dates],
        ["Ione Marlow", "Marlow", "c. 40 BCE–22 CE"]
    );
    assert_eq!(profile.line, "Steadies — she asks what the tide allows.");
    assert_eq!(profile.works, ["Soundings", "Rope, Knot and Sail", "Last Letters"]);
    let periods: Vec<_> =
        profile.periods.iter().map(|period| [&period.tag, &period.years, &period.view]).collect();
    assert_eq!(
        periods,
        [["Early", "c. 20 BCE–1 CE", "Skill is attention"], ["Late", "1–22 CE", "Kept a light"]]
    );
    assert_eq!(persona.holds(), ["Timing — the hour decides", "Cunning before force"]);
    assert_eq!(section(&persona, "Voice"), "Dry and brief. Talks of ropes and weather.");
    assert!(section(&persona, "Personality").contains("Quiet grief"));
    assert!(section(&persona, "Opening Lines").starts_with("### spirit"));
}

#[test]
fn stated_positions_become_plain_bullets() {
    let positions = "## Positions\n### Held\n1. **Wait** for\n   the tide.\n2. Sound first.\n### Rejected\n* Haste\n";
    let persona = persona(format!("{REFERENCE}{positions}"));
    assert_eq!(persona.holds(), ["Wait for the tide.", "Sound first."]);
    assert_eq!(section(&persona, "Rejects"), "- Haste");
    assert!(persona.card.contains("You reject: Haste."));
}

#[test]
fn years_are_read_from_dates() {
    for (dates, years) in [
        ("c. 40 BCE–22 CE", (Some(-40), Some(22))),
        ("551-479 B.C.", (Some(-551), Some(-479))),
        ("May 7, 1711 – August 25, 1776", (Some(1711), Some(1776))),
        ("428/427–348/347 BC", (Some(-428), Some(-348))),
        ("5th–4th century BCE", (None, None)),
    ] {
        let profile = persona(format!("# Ione\n## Identity\n**Ione** ({dates})")).profile;
        assert_eq!((profile.born, profile.died), years, "{dates}");
    }
}

#[test]
fn front_matter_from_a_notes_app_does_not_hide_a_reference() {
    assert_eq!(
        persona(format!("---\ntags: [sea]\n---\n{REFERENCE}")).profile,
        persona(REFERENCE).profile
    );
}

#[test]
fn a_missing_name_is_refused_by_line() {
    assert!(refusal("\n## Identity\nA pilot.").starts_with("line 2: Identity"));
}
