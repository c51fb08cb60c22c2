use super::{Cast, parse};

fn tensions(text: &str) -> Result<String, String> {
    let roster = "- Ada: Auditor\n- Dr. Ben-Ami (ben.md)\n- Cy";
    let voices = parse(&[("characters.md", roster)])?.voices;
    let tensions = Cast::parse_tensions(text, &voices).map_err(|error| error.to_string())?;
    let each = tensions.iter().map(|tension| {
        let a = tension.a.map_or("all", |a| &voices[a].id);
        format!("{a}/{}: {}", voices[tension.b].id, tension.why)
    });
    Ok(each.collect::<Vec<_>>().join(" | "))
}

#[test]
fn tensions_are_read_in_every_usual_layout() {
    for text in [
        "# Map\n\n> Cost vs care, mostly.\n\n- **Ada vs Ben** — Cost\n  vs speed.\n- **All vs Cy** — Why?\n\nGood luck.",
        "Ada vs. Dr. Ben-Ami: Cost vs speed.\nEveryone VS Cy - Why?",
        "1. **Ada** versus **Ben**–Cost vs speed.\n2) Cy vs the panel -- Why?",
        "**Ada vs Ben** Cost vs speed.\n**All\u{a0}vs Cy:** Why?",
        "Tension 1: The Auditor v. ben-ami (builder) — Cost vs speed.\nAll vs Cy. Why?",
        "## Ada vs Ben\n\nCost vs speed.\n\n## All vs Cy\n- Why?\n## Notes\nNone.",
        "| Pair | Why |\n|-|-|\n| Ada vs Ben | Cost vs speed. |\n| All vs Cy | Why? |",
        "| A | B | Why |\n|-|-|-|\n| Ada | Ben | Cost vs speed. |\n| All | Cy | Why? |",
    ] {
        assert_eq!(
            tensions(text).as_deref(),
            Ok("all/cy: Why? | ada/ben: Cost vs speed."),
            "{text}"
        );
    }
}

#[test]
fn several_names_make_several_tensions_and_a_repeated_pair_one() {
    let text = "- Ada vs Ben and Cy — Cost.\n- Cy vs Ada — Tone.";
    assert_eq!(tensions(text).unwrap(), "ada/ben: Cost. | ada/cy: Cost. Tone.");
}

#[test]
fn a_tension_that_cannot_be_placed_is_refused_by_line() {
    for (text, expected) in [
        (
            "Ada vs Cy: a\nDee vs Eve: b",
            "line 2: \"Dee\" is nobody in this cast, which has Ada, Dr. Ben-Ami and Cy",
        ),
        ("- Ada vs Cy, Dee — a", "line 1: \"Dee\" is nobody"),
        ("- Ada vs Cy-Dee — a", "line 1: \"Cy-Dee\" is nobody"),
        ("\nAda vs Auditor: a", "line 2: Ada vs Auditor has the same name on both sides"),
        ("- Ada and Cy — a", "line 1: this names no two sides"),
    ] {
        let error = tensions(text).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}
