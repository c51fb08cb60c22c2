//! The limits of docs/limits.md that the crates' own tests do not reach. No model is installed and
//! none can be fetched, so each refusal also shows that it came first.

use std::fs::File;

use conclave_tests::*;

/// A file that takes no room on the disk.
fn sparse(home: &Home, name: impl AsRef<std::path::Path>, bytes: u64) {
    let path = home.path("").join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    File::create(path).unwrap().set_len(bytes).unwrap();
}

#[test]
fn what_is_past_a_limit_is_refused_at_once_with_that_limit() {
    let (home, long) = (Home::empty(), "é".repeat(8_001));
    home.write("shop/problem.md", "Design a shop.");
    home.write("vast/problem.md", "a".repeat(100_001));
    home.write("long.txt", &long);
    home.write("many.txt", "Yes.\n".repeat(201));
    home.write("book.txt", "word ".repeat(200_001));
    home.write("prompted.json", r#"{"judge": {"systemPromptPath": "book.txt"}}"#);
    home.write("wordy.md", format!("---\nname: Ada\n---\n{}", "word ".repeat(40_000)));
    home.write("outline.md", format!("# Ada\n## Identity\n**Ada**\n{}", "## More\n".repeat(1_000)));
    (0..=100).for_each(|number| home.write(&format!("notes/{number}.md"), "A note."));
    sparse(&home, "dump.txt", 50_000_001);
    sparse(&home, "card.json", 20_000_001);

    let encounter =
        |more: &[&'static str]| [&["encounter", QUESTION, "--with", THREE], more].concat();
    let debate = |more: &[&'static str]| [&["debate", "shop"], more].concat();
    let situation = [&encounter(&["--about"])[..], &[&long]].concat();
    for (args, expected) in [
        (vec!["motion", &long], "has 8001 characters, and the limit is 8000"),
        (situation, "the situation has 8001 characters"),
        (encounter(&["--passage", "long.txt"]), "the passage has 8001 characters"),
        (encounter(&["--passage", "dump.txt"]), "larger than the limit of 50 MB"),
        (encounter(&["--rounds", "0"]), "from 1 to 12"),
        (encounter(&["--turn-tokens", "7"]), "at least 8 tokens"),
        (encounter(&["--context", "255"]), "at least 256 tokens"),
        (encounter(&["--threads", "513"]), "1..=512"),
        (vec!["motion", "Tea is best", "--lang", &long[..82]], "the language has to be"),
        (
            vec!["talk", QUESTION, "--with", "kant,hume,weil,hadot,sunzi,arendt"],
            "one to five personas, not 6",
        ),
        (vec!["debate", "vast"], "the problem has 100001 characters, and the limit is 100000"),
        (debate(&["--rounds", "31"]), "from 1 to 30"),
        (debate(&["--answers", "long.txt"]), "the answer has 8001 characters"),
        (debate(&["--answers", "many.txt"]), "201 answers, and the limit is 200"),
        (debate(&["--config", "prompted.json"]), "prompt file is longer than 200000 bytes"),
        (vec!["review", "book.txt"], "a review reads at most 1000000"),
        (vec!["review", "long.txt", "--ask", &long], "at most 8000 characters"),
        (vec!["review", "long.txt", "--cast", "notes"], "at most 100 text files"),
        (vec!["personas", "import", "wordy.md"], "longer than 200000 bytes"),
        (vec!["personas", "import", "outline.md"], "more than 1000 headings"),
        (vec!["personas", "import", "card.json"], "larger than 20 MB"),
        (vec!["personas", "draft", "A", &long[..4_000]], "at most 2000 characters"),
        (vec!["memory", "edit", "1", &long[..1_002]], "from 1 to 500 characters"),
        #[cfg(unix)]
        (encounter(&["--passage", "/dev/zero"]), "larger than the limit of 50 MB"),
    ] {
        let message = home.refusal(&args);
        assert!(message.contains(expected), "{expected}: {message}");
        assert!(!home.data().exists(), "{expected}");
    }
}

#[test]
fn a_full_shelf_takes_no_more() {
    let home = Home::empty();
    home.write("note.txt", "A note.");
    sparse(&home, home.data().join("shelves/kant/All.txt"), 200_000_000);
    let message = home.refusal(&["shelf", "add", "kant", "note.txt"]);
    assert!(message.contains("at most 5000 texts and 200 MB"), "{message}");
}
