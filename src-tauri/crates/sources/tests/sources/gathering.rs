use std::fs::{self, File};
use std::path::Path;

use conclave_sources::{
    FileError, GatherError, Gathered, MOST_FILE_BYTES, MOST_FILES, gather, read_file,
};

use crate::folder;

fn gathered(root: &Path, names: &[&str]) -> Result<Gathered, GatherError> {
    gather(&names.iter().map(|name| root.join(name)).collect::<Vec<_>>())
}

fn titles(gathered: &Gathered) -> Vec<&str> {
    gathered.documents.iter().map(|document| &*document.title).collect()
}

fn skipped(gathered: &Gathered) -> Vec<String> {
    gathered.skipped.iter().map(|(name, reason)| format!("{name}: {reason}")).collect()
}

#[test]
fn a_folder_is_read_without_its_hidden_ignored_and_binary_files() {
    let root = folder(&[
        (".gitignore", "*.log\nbuild/\n!.env\n[z-a\n"),
        (".env", "KEY=1"),
        ("build/out.txt", "built"),
        ("run.log", "ran"),
        ("z.yaml", "depth: 3"),
        ("a/.gitignore", "!kept.log\ndraft.md"),
        ("a/kept.log", "kept"),
        ("a/draft.md", "draft"),
        ("a/b/c/d/fact.rst", "Deep."),
        ("a/tool", "\x7fELF\0\0"),
        ("empty.md", ""),
    ]);
    let found = gathered(root.path(), &[""]).unwrap();
    assert_eq!(titles(&found), ["a/b/c/d/fact.rst", "a/kept.log", "z.yaml"]);
    assert_eq!(found.paths[2], root.path().join("z.yaml"));
    let skipped = skipped(&found);
    assert!(skipped[0].starts_with("a/tool: it holds binary data"));
    assert_eq!(skipped[1..], ["empty.md: it is empty"]);
    assert_eq!(titles(&gathered(root.path(), &["run.log", ".env"]).unwrap()), [".env", "run.log"]);
}

#[test]
fn rules_above_the_folder_count_only_within_a_repository() {
    let root = folder(&[(".gitignore", "*.log"), ("docs/a.log", "a"), ("docs/b.md", "b")]);
    assert_eq!(titles(&gathered(root.path(), &["docs"]).unwrap()), ["a.log", "b.md"]);
    fs::create_dir(root.path().join(".git")).unwrap();
    assert_eq!(titles(&gathered(root.path(), &["docs"]).unwrap()), ["b.md"]);
}

#[test]
fn titles_are_unique_and_no_file_is_read_twice() {
    let root = folder(&[("x/docs/a.md", "1"), ("y/docs/a.md", "2"), ("y/docs/b.md", "3")]);
    let found = gathered(root.path(), &["y/docs", "x/docs/a.md", "x/../y/docs/b.md", "y"]).unwrap();
    assert_eq!(titles(&found), ["b.md", "x/docs/a.md", "y/docs/a.md"]);
}

#[test]
#[cfg(unix)]
fn links_do_not_lead_out_or_round() {
    let root = folder(&[("in/z.md", "in"), ("out/far.md", "out")]);
    let links =
        [("a.md", "z.md"), ("b.md", "../out/far.md"), ("c", "../out"), ("d", "."), ("e", "gone")];
    for (name, target) in links {
        std::os::unix::fs::symlink(target, root.path().join("in").join(name)).unwrap();
    }
    let found = gathered(root.path(), &["in"]).unwrap();
    assert_eq!(titles(&found), ["z.md"]);
    let expected = [
        "b.md: it is a link that leads out of the folder",
        "c: it is a link that leads out of the folder",
        "d: it is a link to a folder",
        "e: it is a link that leads nowhere",
    ];
    assert_eq!(skipped(&found), expected);
}

#[test]
fn an_input_is_read_once_and_only_from_the_given_folder() {
    let root = folder(&[
        ("in/paper/a.tex", "First \\input{parts/b}"),
        (
            "in/paper/main.tex",
            "\\input{a}\n\\input{../terms.tex}\n\\input{../../far}\n\\input gone ",
        ),
        ("in/paper/parts/b.tex", "second \\include{parts/b}"),
        ("in/terms.tex", "third"),
        ("in/x.tex", "one \\input{y}"),
        ("in/y.tex", "two \\input{x}"),
        ("far.tex", "outside"),
    ]);
    let found = gathered(root.path(), &["in"]).unwrap();
    assert_eq!((titles(&found), found.skipped.len()), (vec!["paper/main.tex", "x.tex"], 0));
    assert_eq!(found.documents[0].text, "First second third\n");
    assert_eq!(found.documents[1].text, "one two\n");
    let reasons = ["“parts/b”: it would take in itself", "outside the folder", "does not exist"];
    assert_eq!(found.documents[0].unread.len(), reasons.len());
    for (unread, reason) in found.documents[0].unread.iter().zip(reasons) {
        assert!(unread.contains(reason), "{unread}");
    }
    assert_eq!(read_file(&found.paths[0]).unwrap().text, "First second\n");
}

/// Text at the start, and a hole after it that takes no room on the disk.
fn large(path: &Path, bytes: u64) {
    fs::write(path, "word ".repeat(1_000)).unwrap();
    File::options().write(true).open(path).unwrap().set_len(bytes).unwrap();
}

#[test]
fn a_missing_path_and_each_limit_are_refused_by_name() {
    let root = folder(&[("big/a.md", "a"), ("much/a.md", "a"), ("many/a.md", "a")]);
    let root = root.path();
    let refusal = |name| gathered(root, &[name]).unwrap_err().to_string();
    assert!(refusal("gone").ends_with("gone: it does not exist."));

    large(&root.join("big/dump.sql"), MOST_FILE_BYTES + 1);
    assert!(refusal("big").contains("dump.sql is larger than the limit of 50 MB"));
    assert_eq!(read_file(&root.join("big/dump.sql")), Err(FileError::TooLarge));
    assert_eq!(read_file(root), Err(FileError::NotAFile));

    (1..=4).for_each(|part| large(&root.join(format!("much/part{part}.txt")), MOST_FILE_BYTES));
    assert!(refusal("much").contains("part4.txt takes the documents past the limit of 200 MB"));

    (1..MOST_FILES).for_each(|file| fs::write(root.join(format!("many/{file}")), "a").unwrap());
    assert_eq!(gathered(root, &["many"]).unwrap().documents.len(), MOST_FILES);
    fs::write(root.join("many/last"), "a").unwrap();
    assert!(refusal("many").contains("many takes the documents past the limit of 5,000 files"));
}

#[test]
fn keys_and_credentials_in_a_folder_are_skipped_with_the_reason_unless_named() {
    let key = format!("-----BEGIN RSA PRIVATE KEY-----\n{}\n", "MIIE".repeat(16));
    let root = folder(&[
        (".git/info/exclude", "diary.md\nmine/\n"),
        ("credentials.json", "{}"),
        ("deploy/id_rsa", "x"),
        ("deploy/notes.txt", &key),
        ("diary.md", "Dear diary"),
        ("mine/a/b.md", "Mine"),
        ("paper.tex", "Text \\input{prod.env}"),
        ("plan.md", "The plan"),
        ("prod.env", "DEBUG=1"),
        ("server.key", "x"),
    ]);
    let found = gathered(root.path(), &[""]).unwrap();
    assert_eq!(titles(&found), ["plan.md"]);
    let (by_name, by_git) = ("its name is that of a key", "git is told to ignore it");
    let expected = [
        ("credentials.json", by_name),
        ("deploy/id_rsa", by_name),
        ("deploy/notes.txt", "it holds a private key"),
        ("diary.md", by_git),
        ("mine", by_git),
        ("paper.tex", "it takes in a key"),
        ("prod.env", by_name),
        ("server.key", by_name),
    ];
    assert_eq!(found.skipped.len(), expected.len(), "{:?}", found.skipped);
    for (line, (name, why)) in skipped(&found).iter().zip(expected) {
        assert!(line.starts_with(&format!("{name}: {why}")), "{line}");
    }
    for given in [["", "deploy/notes.txt", "diary.md"], ["diary.md", "deploy/notes.txt", ""]] {
        let named = gathered(root.path(), &given).unwrap();
        assert!(
            named.documents.len() == 3 && named.documents.iter().any(|is| is.text.contains("MIIE"))
        );
    }
}
