//! Reviews, with the real binary on a real model.

use conclave_tests::*;
use serde_json::Value;

const WORK: &str = "# Plan\n\nOrders are kept in memory (for speed) and\nnever written to disk. One café runs the “only” server.\n\n\
    Sales are £900 × 300 = £320,000 a year.\n\n\
    - Backups are made once a year\n- Nobody is on call at night\n\n![The floor plan](floor.png)\n";

fn review<'a>(more: &[&'a str]) -> Vec<&'a str> {
    [&["review", "plan.md", "--model", MODEL, "--seed", "1", "--turn-tokens", "20"][..], more]
        .concat()
}

fn write_cast(home: &Home, critic: &str) {
    home.write("cast/characters.md", "| Voice | Role | Profile |\n|---|---|---|\n| Clerk | Records | clerk.md |\n| Critic | Adversary | critic.md |\n");
    home.write("cast/clerk.md", "- **Review lens:** Whether records are kept.\n");
    let profile = format!("- **Review lens:** {critic}\n- **Stance:** Adversarial\n");
    home.write("cast/critic.md", profile);
    home.write("cast/tensions.md", "- **Clerk vs Critic** — Order against doubt.\n");
    home.write("cast/project-under-review.md", "It is fast.\n");
}

#[test]
fn every_quotation_is_in_the_work_and_voices_in_one_batch_leak_nothing() {
    let home = Home::with_model();
    home.write("plan.md", WORK);
    let lenses =
        ["Whether it survives a fire.", "Zebras, and how many of them would be harmed by it."];
    let [first, second] = lenses.map(|lens| {
        write_cast(&home, lens);
        home.json(&review(&["--cast", "cast", "--out", "live"]))
    });
    let blind = |session: &Value, seat: &str| {
        let own = turns(session)
            .iter()
            .filter(|turn| turn["seat"] == seat && turn["phase"] != "discussion");
        own.map(|turn| (turn["prompt"].clone(), turn["text"].clone())).collect::<Vec<_>>()
    };
    assert!(blind(&first, "clerk").iter().any(|turn| string(&turn.0).contains("records are kept")));
    assert_eq!(blind(&first, "clerk"), blind(&second, "clerk"));
    assert_ne!(blind(&first, "critic"), blind(&second, "critic"));

    let spans = remarks(&first, "finding").into_iter().map(|finding| &finding["detail"]["span"]);
    let spans: Vec<_> = spans.filter(|span| span.is_object()).collect();
    assert!(!spans.is_empty());
    for span in spans {
        let [start, end] = ["start", "end"].map(|end| span[end].as_u64().unwrap() as usize);
        assert_eq!(span["quote"], WORK[start..end]);
    }
    let folder = home.stdout(&["export", id(&first), "--as", "folder"]);
    for (name, part) in [
        ("notes/clerk.md", "screened for risky practice"),
        ("reviews/critic.md", "Verdict"),
        ("report.md", "**Replace with:** Sales are £900 × 300 = £270,000 a year."),
        ("report.md", "The floor plan"),
    ] {
        let text = home.read(format!("{}/{name}", folder.trim()));
        assert!(text.contains(part), "{name}: {text}");
        assert_eq!(text, home.read(format!("live/{}/{name}", folder.trim())));
    }
}

#[test]
fn a_second_draft_has_the_same_voices_and_says_what_became_of_each_finding() {
    let home = Home::with_model();
    let sums = |sales: &str| {
        format!("Sales are £900 × 300 = {sales} a year.\n\nRent is £50 × 52 = £2,000 a year.\n")
    };
    home.write("plan.md", sums("£320,000"));
    let first = home.json(&review(&["--cast", "business", "--voices", "accountant, Contrarian"]));
    home.write("plan.md", sums("£270,000") + "\nPower is £30 × 12 = £400 a year.\n");
    let refusal = home.refusal(&review(&["--after", id(&first), "--dismiss", "F99"]));
    assert_contains(&refusal, "recommends no F99");

    let second = home.json(&review(&["--after", id(&first), "--dismiss", "F2"]));
    let seats: Vec<_> = array(&second["seats"]).iter().map(id).collect();
    assert_eq!(seats, ["accountant", "contrarian"]);
    let report = home.stdout(&["export", id(&second)]);
    for line in ["F1, fixed", "F2, dismissed by you", "new: The figure £400"] {
        assert_contains(&report, line);
    }
    // It quotes the first draft.
    assert_contains(&stderr(&home.output(&["delete", id(&first), "--yes"])), id(&second));
}

#[test]
fn an_empty_work_and_a_faulty_cast_each_get_a_clear_message() {
    let home = Home::empty();
    home.write("plan.md", "\n");
    assert!(home.refusal(&review(&[])).contains("the work is empty"));
    home.write("plan.md", WORK);
    assert!(home.refusal(&review(&["--cast", "sofware"])).contains("Did you mean software?"));
    for (args, expected) in [
        (["--voices", "operator,skeptik"], "Did you mean skeptic?"),
        (["--voices", "skeptic,Skeptic"], "at least two voices"),
        (["--voices", "operator,defender"], "that choice of voices has no adversary"),
        (["--after", "abc"], "there is no session"),
    ] {
        assert_contains(&home.refusal(&review(&args)), expected);
    }
    for (file, text, expected) in [
        ("tensions.md", "- **Clerk vs Ghost** — Boo.\n", "Ghost"),
        (
            "characters.md",
            "| Voice | Profile |\n|---|---|\n| Clerk | clerk.md |\n| Critic | gone.md |\n",
            "gone.md",
        ),
    ] {
        write_cast(&home, "Fire.");
        home.write(&format!("cast/{file}"), text);
        assert!(home.refusal(&review(&["--cast", "cast"])).contains(expected), "{file}");
    }
    write_cast(&home, "Fire.");
    let harmless = home.read("cast/characters.md").replace("Adversary", "Safety");
    home.write("cast/characters.md", harmless);
    home.write("cast/critic.md", "- **Review lens:** Fire.\n");
    assert!(home.refusal(&review(&["--cast", "cast"])).contains("has no adversary"));
    assert!(!home.data().exists());

    let model = model_file();
    let args = split("review plan.md --cast cast --add-adversary --dry-run");
    let added = home.json(&[args, vec!["--model", model.to_str().unwrap()]].concat());
    assert_eq!(array(&added["seats"]).len(), 3);
}

#[test]
fn casts_are_listed_copied_and_removed() {
    let home = Home::empty();
    let ids = || {
        let casts = home.json(&["casts", "list"]);
        array(&casts).iter().map(|cast| id(cast).to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(ids(), ["software", "business", "paper", "prose"]);
    let copy = home.stdout(&["casts", "copy", "paper"]);
    assert!(std::path::Path::new(copy.trim()).join("tensions.md").exists());
    assert_eq!(ids()[4], "paper-2");
    assert!(home.refusal(&["casts", "remove", "paper", "--yes"]).contains("built in"));
    home.stdout(&["casts", "remove", "paper-2", "--yes"]);
    assert_eq!(ids().len(), 4);
}
