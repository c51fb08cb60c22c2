//! What is said of documents that are read only in part, and archives that unpack without end.

use std::io::{Cursor, Write};

use conclave_tests::*;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const LEASE: &str = "<h1>Lease</h1><p>The tenant may <s>not</s> keep pets.<img src=plan.png>";
const UNREAD: &str = "Not read in lease.html: Struck-out or deleted text (under “Lease”). \
    Image: plan.png (under “Lease”).";

#[test]
fn what_is_not_read_is_named_before_the_run() {
    let home = Home::with_model();
    home.write("flat/context/lease.html", LEASE);
    home.write("flat/problem.md", "Design a way to collect the rent.");
    let lease = "flat/context/lease.html";

    let inspected = home.output(&["inspect", "document", lease]);
    assert_eq!(inspected.stdout, b"# Lease\n\nThe tenant may keep pets.\n");
    assert_contains(&stderr(&inspected), "Not read: Image: plan.png (under “Lease”)");
    for run in [&["review", lease][..], &["debate", "flat"], &["debate", lease]] {
        let args = [run, &["--model", MODEL, "--dry-run"]].concat();
        assert_contains(&home.stdout(&args), UNREAD);
        assert_eq!(home.json(&args)["unread"][0], UNREAD);
    }
}

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn scanned_pages_are_named_from_the_dry_run_to_the_report() {
    let (home, scan) = (Home::with_model(), data("failing/part-scanned.pdf"));
    let named = "Scanned page or full-page picture (pages 2–4)";
    assert_contains(&stderr(&home.output(&["inspect", "document", &scan])), named);
    let review =
        ["review", &scan, "--model", MODEL, "--turn-tokens", "8", "--voices", "adopter,skeptic"];
    assert_contains(&home.stdout(&[&review[..], &["--dry-run"]].concat()), named);
    let session = home.json(&review);
    assert_contains(string(&remarks(&session, "report").last().unwrap()["text"]), named);
}

#[test]
fn a_shelf_takes_documents_and_folders() {
    let home = Home::empty();
    home.write("papers/lease.html", LEASE);
    home.write(
        "papers/note.eml",
        "Subject: Keys\nContent-Transfer-Encoding: base64\n\nSSBoYXZlIHRoZW0u",
    );
    home.write("papers/old.rtf", r"{\rtf1 Hello}");
    let added = home.output(&["shelf", "add", "kant", "papers"]);
    assert_eq!(added.stdout, b"Lease\nnote\n");
    assert_contains(&stderr(&added), UNREAD);
    assert_contains(&stderr(&added), "Skipped old.rtf: it is an RTF document");
    assert_contains(
        &home.stdout(&["shelf", "open", "kant", "note", "I have them"]),
        "»I have them«",
    );
    assert_eq!(home.json(&["shelf", "add", "kant", "papers/lease.html"])["title"], "Lease");
    assert_eq!(array(&home.json(&["shelf", "list", "kant"])).len(), 2);
}

/// An archive whose one part is `piece` over and over.
fn swollen(piece: &str, megabytes: usize) -> ZipArchive<Cursor<Vec<u8>>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("part", SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    let megabyte = piece.repeat(1_000_000 / piece.len());
    (0..megabytes).for_each(|_| archive.write_all(megabyte.as_bytes()).unwrap());
    archive.finish_into_readable().unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn every_kind_of_archive_is_refused_past_the_limits_in_little_memory() {
    let home = Home::empty();
    let refusal = |name: &str, file: &[u8]| {
        home.write(name, file);
        let mut capped = home.program("prlimit");
        capped.arg("--data=100000000").arg(binary("conclave")).args(["inspect", "document", name]);
        let output = capped.output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{name}: {}", stderr(&output));
        stderr(&output)
    };
    for (mut source, copies, limit) in [
        (swollen(" ", 210), 1, "expands to more than the limit of 200 MB"),
        (swollen(" ", 70), 3, "expands to more than the limit of 200 MB"),
        (swollen("<p/>", 24), 1, "limit of 5 million tags"),
    ] {
        for (name, main) in [
            ("a.docx", "word/document.xml"),
            ("a.xlsx", "xl/workbook.xml"),
            ("a.pptx", "ppt/presentation.xml"),
            ("a.odt", "content.xml"),
            ("a.ods", "content.xml"),
            ("a.epub", "META-INF/container.xml"),
        ] {
            let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
            for part in [main, "second", "third"].into_iter().take(copies) {
                archive.raw_copy_file_rename(source.by_index(0).unwrap(), part).unwrap();
            }
            let mut file = archive.finish().unwrap().into_inner();
            assert_contains(&refusal(name, &file), limit);
            // The directory now claims that the first part is small.
            let entry = file.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
            file[entry + 24..entry + 28].copy_from_slice(&99_u32.to_le_bytes());
            assert_contains(&refusal(name, &file), "it is a damaged");
        }
    }
}
