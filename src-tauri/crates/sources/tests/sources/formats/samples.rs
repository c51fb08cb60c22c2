use conclave_sources::{Document, gather, read_file};

use crate::{place_of, sample};

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn real_documents_read_as_clean_text() {
    let files = ["cncf-platforms-whitepaper-v1.0.pdf", "nasa-cfe-requirements.docx"];
    let gathered = gather(&files.map(|name| sample("documents").join(name))).unwrap();
    assert_eq!(gathered.skipped, []);
    let [pdf, docx] = &gathered.documents[..] else { panic!("too few documents") };
    let count =
        |text: &str, is_wanted: fn(&str) -> bool| text.lines().filter(|l| is_wanted(l)).count();
    for document in [pdf, docx] {
        assert!(count(&document.text, |line| line.starts_with('#')) >= 14);
        assert!(!document.text.contains(['\u{fffd}', '\t', '\u{fb01}']));
        assert!(!document.text.contains("PAGEREF") && !document.text.contains("\n\n\n"));
    }
    assert_eq!(count(&pdf.text, |line| line.matches(" | ").count() == 2), 15);
    assert_eq!(pdf.place(pdf.text.len()), "page 13");
    assert_eq!(pdf.unread, ["Scanned page or full-page picture (page 1)", "Image (page 9)"]);
    assert!(count(&docx.text, |line| line.contains(" | ")) > 150);
    assert_eq!(docx.unread.len(), 17);
}

fn real(name: &str) -> Document {
    let path = ["failing", "documents"].map(|folder| sample(folder).join(name));
    read_file(path.iter().find(|path| path.exists()).unwrap()).unwrap()
}

/// Each file with what its text holds, and what it does not.
const MEANINGS: &[(&str, &[&str], &[&str])] = &[
    ("strike.docx", &["may keep pets", "is 4,000 euros"], &["9,000"]),
    ("strike.html", &["is 4,000 euros", "10^6"], &["9,000", "repairs", "draft"]),
    ("symbols.docx", &["50 µg", "☐ Yes ☑ No"], &[]),
    ("superscript.docx", &["10^6", "10^-3"], &[]),
    ("superscript.pdf", &["10^6 records"], &[]),
    ("merged.docx", &["Plan | 2025 | 2026\nPremium (new) |  | 900"], &[]),
    (
        "merged-cells.docx",
        &["1.1 1.2 |  | Cell 1.3", "Cell 2.0 |  | Cell 2.2", "— | Cell 1.1"],
        &[],
    ),
    ("ruled-table.pdf", &["\nAlabama | 18,870 | 23,022 |"], &[]),
    ("filled-form.pdf", &["rent: 1450 euros", "allowed: ☑"], &[]),
    ("comment.docx", &["[Header: DRAFT", "[Comment by A: Wrong"], &[]),
    ("comments.docx", &["Author: This is a test comment", "Author: Yet another"], &[]),
    ("hebrew.pdf", &["השוכר ישלם את", "מערכת החימום"], &[]),
    ("chinese-cid.pdf", &["承租人应于每月", "屋顶和暖气。"], &[]),
    ("korean-font.pdf", &["미래 유망 보안기술", "오탐율을 줄이고"], &[]),
    ("sjis-sales.csv", &["東京"], &[]),
    ("cp1250-polish.txt", &["500 zł"], &[]),
    ("gbk.html", &["计划"], &[]),
    ("mail-base64.eml", &["Subject: Kündigung", "4.000 €"], &["base64"]),
    ("notebook.ipynb", &["### Load the PDF", "Output:\n```\n0.10.0"], &["iVBOR"]),
    (
        "three-columns.pdf",
        &[
            "proposes to supersede Airworthiness",
            "action.[6]",
            "\nAOA sensor system test | 40 work-hours",
        ],
        &["VerDate"],
    ),
    ("two-column-paper.pdf", &["efficient passage retrieval", "benchmarks.[1]"], &[]),
    ("chinese-tables.pdf", &["高速公路 | 六 | 2.1333 |", "一级公路 | 四 | 0.6667 |"], &[]),
    ("text-boxes.docx", &["Student falls ill", "Case closed."], &[]),
];

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn real_documents_keep_their_meaning() {
    for (name, held, absent) in MEANINGS {
        let text = real(name).text;
        for words in *held {
            assert!(text.contains(words), "{name} lacks {words}:\n{text}");
        }
        for words in *absent {
            assert!(!text.contains(words), "{name} has {words}");
        }
    }
    let unread = real("part-scanned.pdf").unread;
    assert_eq!(unread, ["Scanned page or full-page picture (pages 2–4)"]);
}

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn real_documents_are_cited_by_their_own_places() {
    for (name, words, place) in [
        ("plan.odt", "shall pay the rent", "paragraph 1"),
        ("pitch.pptx", "We sell tea.", "slide 1"),
        ("slides.pptx", "ColA | ColB", "slide 3"),
        ("budget.xlsx", "Rent | 900", "sheet “Sheet”, row 2"),
        ("sheets.xlsx", "76 | 89 | 33", "sheet “Sheet1”, row 3"),
        ("book.epub", "a second chapter", "chapter “Chapter 2”"),
        ("notebook.ipynb", "# Demonstration", "cell 1"),
    ] {
        assert_eq!(place_of(&real(name), words), place, "{name}");
    }
}

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn every_row_of_a_real_ruled_table_adds_up_to_its_total() {
    let text = real("ruled-table.pdf").text;
    let rows: Vec<_> = text.lines().filter(|line| line.contains(" | ")).skip(1).collect();
    assert_eq!(rows.len(), 56);
    for row in rows {
        let figure = |cell: &str| cell.replace([',', ' '], "").parse().unwrap_or(0);
        let figures: Vec<u32> = row.split('|').skip(1).map(figure).collect();
        let (total, parts) = figures.split_last().unwrap();
        assert_eq!((parts.len(), parts.iter().sum::<u32>()), (23, *total), "{row}");
    }
}
