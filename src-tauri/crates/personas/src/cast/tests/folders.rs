use super::{Cast, parse};

fn roster(text: &str) -> Result<Vec<String>, String> {
    let voices = parse(&[("characters.md", text)])?.voices;
    Ok(voices.iter().map(|voice| format!("{}/{}/{}", voice.id, voice.name, voice.role)).collect())
}

#[test]
fn a_roster_is_read_in_every_usual_layout() {
    for text in [
        "| Voice | Role | Profile |\n|---|---|---|\n| Ada | Auditor | `ada.md` |\n| Ben | Builder | `ben.md` |",
        "| File | # | Role | Name |\n|:-:|---|---|---|\n| ada.md | 1 | Auditor | **Ada** |\n| ./BEN.MD | 2 | Builder | Ben |",
        "Who | What\n--- | ---\n[Ada](ada.md) | Auditor\n[Ben](voices/ben.md) | Builder",
        "| 1 | Ada | Auditor |\n| 2 | Ben | Builder |",
        "1. **Ada** — Auditor (`ada.md`)\n2. **Ben** – Builder, [ben.md](ben.md)",
        "* [Ada](ada.md): Auditor\n* Ben (Builder) - ben.md",
        "•\u{a0}Ada, Auditor\r\n•\u{a0}Ben -- Builder\r\n• Each of them reads the work alone",
        "- ada.md — Auditor\n- `ben.md`: Ben, Builder",
        "- Ada\n  - Role: Auditor\n  - Profile: ada.md\n- Ben\n  - Role: Builder\n  - File: ben.md",
        "Panel\n=====\nAda: Auditor\nBen: Builder\n",
        "# Panel\n## Ada (Auditor)\nProfile: ada.md\n## Ben (Builder)\nProfile: ben.md",
        "## For\n- Ada: Auditor\n## Against\n- Ben: Builder\n## Order\n- Ben: last\n- Ada: first",
        "See `cy.md`.\n\n- `tensions.md`: shared\n\nVoices:\n\n- Ada: Auditor\n<!-- - Cy: off -->\n- Ben: Builder",
    ] {
        assert_eq!(
            roster(text),
            Ok(vec!["ada/Ada/Auditor".into(), "ben/Ben/Builder".into()]),
            "{text}"
        );
    }
}

#[test]
fn a_voice_names_itself_where_the_roster_does_not() {
    let cast = parse(&[
        ("Characters.MD", "# The **panel**\n\n- a.md\n- ben.md"),
        ("A.md", "# Panel voice — Jean-Luc (Chef)\n\nYou taste."),
    ])
    .unwrap();
    let names: Vec<_> = cast.voices.iter().map(|voice| [&*voice.name, &*voice.role]).collect();
    assert_eq!((&*cast.title, names), ("The panel", vec![["Jean-Luc", "Chef"], ["Ben", ""]]));
    assert_eq!((cast.tensions, cast.claims), (Vec::new(), None));
}

#[test]
fn ids_are_safe_and_unique() {
    let roster = "- A (`Dr. Who?.md`)\n- B (dr-who.md)\n- C (User.md)\n- D (+.md)";
    let mut files = vec![("characters.md", roster)];
    files.extend(["Dr. Who?.md", "dr-who.md", "User.md", "+.md"].map(|name| (name, "You read.")));
    let ids: Vec<_> = parse(&files).unwrap().voices.into_iter().map(|voice| voice.id).collect();
    assert_eq!(ids, ["dr-who", "dr-who-2", "user-2", "voice"]);
}

#[test]
fn each_fault_names_its_file_and_line() {
    let nine: String = (1..=9).map(|n| format!("- V{n} (v{n}.md)\n")).collect();
    let long = "word ".repeat(30_000);
    let check = |file, text, expected: &str| {
        let error = parse(&[(file, text)]).unwrap_err();
        assert!(error.starts_with(&format!("{file}{expected}")), "{error}");
    };
    for (roster, expected) in [
        ("- Ada\n- Dee (dee.md)", ", line 2: the voice file dee.md is missing"),
        ("- Ada\n- Ben\n- Dee", ", line 3: the voice file dee.md is missing"),
        ("- Ada\n- ADA (ben.md)", ", line 2: the name ADA is already used on line 1"),
        ("- Ada", ": a cast has 2 to 8 voices, and this one lists 1"),
        (&nine, ", line 9: a cast has 2 to 8 voices, and this one lists more"),
    ] {
        check("characters.md", roster, expected);
    }
    check("ben.md", "# Ben\n\n- **Identity:**\n", ": the profile is empty");
    check("ben.md", &long, ": it is longer than");
    let nobody = ", line 3: \"Cy\" is nobody in this cast, which has Ada and Ben";
    check("tensions.md", "# Map\n\n- **Ada vs Cy** — why", nobody);
    assert!(Cast::parse(&[]).unwrap_err().to_string().starts_with("characters.md: there is no"));
}

#[test]
fn claims_lose_only_their_title_and_loading_note() {
    let claims = |text| parse(&[("project-under-review.md", text)]).unwrap().claims;
    let body = "> The load-bearing claim is in `plan.md`.\n\n- It is **fast**.";
    let file = format!("# Project\n\n> Every voice\n> loads this.\n\n{body}\n");
    assert_eq!(claims(&file).as_deref(), Some(body));
    assert_eq!(claims("# Project\n"), None);
}

#[test]
fn an_added_adversary_takes_a_free_name_and_faces_all() {
    let mut cast = parse(&[
        ("characters.md", "- Ada\n- Challenger"),
        ("challenger.md", "You cheer."),
        ("tensions.md", "Ada vs Challenger: mood"),
    ])
    .unwrap();
    assert!(!cast.has_adversary());
    cast.add_adversary();
    let added = &cast.voices[2];
    assert!(cast.has_adversary() && !added.questions.is_empty());
    assert_eq!(
        [&*added.id, &*added.name, &*added.role],
        ["challenger-2", "Challenger 2", "Adversary"]
    );
    let pairs: Vec<_> = cast.tensions.iter().map(|tension| (tension.a, tension.b)).collect();
    assert_eq!(pairs, [(None, 2), (Some(0), 1)]);
}

#[test]
fn a_file_cut_short_anywhere_is_read_or_refused_by_name() {
    let text = "---\nx: é\n---\n# Voice—É (ü)\n> load é.md\n| [É](é.md) | “ü”：’ |\n|-|\n- **Asks**：‘é？’ _ü_\n\
        1. **Ada — é vs Bén**—ü\n__Research__ 'é' research:é <!-- é -->";
    for (at, _) in text.char_indices() {
        for part in [&text[..at], &text[at..]] {
            for file in ["characters.md", "ada.md", "tensions.md", "project-under-review.md"] {
                if let Err(error) = parse(&[(file, part)]) {
                    assert!(error.starts_with(file), "{error}");
                }
            }
        }
    }
}
