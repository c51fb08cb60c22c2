use std::io::Write;

use conclave_sources::{Document, FileError};
use conclave_testing::{damaged, edited, seeded};
use flate2::Compression;
use flate2::write::ZlibEncoder;

use crate::{place_of, read};

const PAGE: &str = "q 9 0 0 9 72 500 cm /Picture Do Q 72 650 200 1 re f BT /B 18 Tf 72 700 Td (Tides) Tj \
    /R 10 Tf 12 TL T* [(The wa) -20 (ter re-)] TJ T* (turns.) Tj 0 1 -1 0 300 300 Tm (Aside) Tj ET";

/// Letter-sized pages from their instructions. `/Again` is a form that draws itself four times.
pub fn pdf(pages: &[String]) -> Vec<u8> {
    annotated(pages, "")
}

pub fn annotated(pages: &[String], annotations: &str) -> Vec<u8> {
    let stream = |about: &str, data: &str| {
        format!("<< {about} /Length {} >>\nstream\n{data}\nendstream", data.len())
    };
    let font = |name| format!("<< /Type /Font /Subtype /Type1 /BaseFont /{name} >>");
    let chinese = |direction| {
        format!(
            "<< /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-{direction} \
             /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light \
             /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> >>] >>"
        )
    };
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 5 + 2 * page)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", pages.len()),
        stream(
            "/Subtype /Image /Width 1 /Height 1 /BitsPerComponent 8 /ColorSpace /DeviceGray",
            "x",
        ),
        stream("/Subtype /Form /BBox [0 0 1 1]", &("/Again Do ".repeat(4) + &" ".repeat(9_000))),
    ];
    for page in pages {
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Annots [{annotations}] /Contents {} 0 R /Resources \
             << /Font << /R {} /B {} /S {} /C {} /V {} >> /XObject << /Picture 3 0 R /Again 4 0 R >> >> >>",
            objects.len() + 2,
            font("Helvetica"),
            font("Helvetica-Bold"),
            font("Symbol"),
            chinese("H"),
            chinese("V"),
        ));
        objects.push(stream("", page));
    }
    let size = objects.len() + 1;
    let mut file = String::from("%PDF-1.4\n");
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let start = file.len();
    format!("{file}{table}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF")
        .into()
}

fn set(font: &str, x: usize, y: usize, lines: &str) -> String {
    let lines: String = lines.lines().map(|line| format!("({line}) Tj T* ")).collect();
    format!("BT {font} Tf 12 TL {x} {y} Td {lines} ET\n")
}

pub fn text(x: usize, y: usize, lines: &str) -> String {
    set("/R 10", x, y, lines)
}

pub fn document(pages: &[String]) -> Document {
    read("a.pdf", pdf(pages)).unwrap()
}

#[test]
fn two_columns_are_read_in_order_however_they_are_drawn() {
    let rows = [
        ["The keeper climbs the stair at dusk and", "the oil is measured and written in the"],
        ["lights the lamp, which burns until the", "book that the inspector reads in spring."],
        ["sun is well up. In the morning all of", "Nobody else has ever asked to see it."],
    ];
    let mut page =
        set("/R 18", 200, 700, "The Duties of a Keeper") + &set("/B 10", 72, 670, "1 Nights");
    for (row, [left, right]) in rows.into_iter().enumerate() {
        page += &(text(320, 650 - 12 * row, right) + &text(72, 650 - 12 * row, left));
    }
    let remark = "A closing remark runs across the whole of the page, under both of the columns.";
    page += &text(72, 560, remark);
    page += "BT /R 20 Tf 0 1 -1 0 30 300 Tm (A stamp in the margin) Tj ET";
    let column = |side: usize| rows.map(|row| row[side]).join(" ");
    assert_eq!(
        document(&[page]).text,
        format!(
            "# The Duties of a Keeper\n\n## 1 Nights\n\n{} {}\n\n{remark}\n",
            column(0),
            column(1)
        )
    );
}

#[test]
fn a_sidebar_is_read_apart_from_the_prose_beside_it() {
    let prose = "The ferry runs on every day of\nthe year but one, and carries\ncarts when the sea is calm.";
    let page = text(72, 597, "Ferries\nFares\nCarts") + &text(200, 600, prose);
    assert!(document(&[page]).text.contains(&prose.replace('\n', " ")));
}

#[test]
fn running_headers_go_and_a_paragraph_crosses_the_page() {
    let bodies = [
        "The pilot boards at the outer buoy and re-",
        "mains until the ship is fast.",
        "Then he leaves.",
    ];
    let page = |(number, body)| {
        text(72, 750, &format!("Harbour Rules, sheet {number}"))
            + &text(72, 700, body)
            + &text(300, 40, &format!("- {number} -"))
    };
    let document = document(&(1..).zip(bodies).map(page).collect::<Vec<_>>());
    assert_eq!(
        document.text,
        "The pilot boards at the outer buoy and remains until the ship is fast.\n\nThen he leaves.\n\n\
         [Header or footer: Harbour Rules, sheet 1]\n"
    );
    let places = ["pilot", "until", "leaves"].map(|word| place_of(&document, word));
    assert_eq!(places, ["page 1", "page 2", "page 3"]);
}

#[test]
fn broken_words_are_mended_and_compounds_are_not() {
    let lines = "A deep-sea pilot is a navi-\ngator who takes deep-\nsea ships past self-\n\
                 righting boats and Anglo-\nDutch tugs on short-\nand long-haul \\256shing runs.";
    assert_eq!(
        document(&[text(72, 600, lines)]).text,
        "A deep-sea pilot is a navigator who takes deep-sea ships past self-righting boats and \
         Anglo-Dutch tugs on short- and long-haul fishing runs.\n"
    );
}

#[test]
fn tables_come_out_row_by_row_with_rules_or_without() {
    let ruled = [
        "70 580 150 20 re 220 580 200 20 re 70 540 150 40 re 220 540 200 40 re S\n".into(),
        text(75, 586, "Boat") + &text(225, 586, "Berth"),
        text(75, 566, "Any ketch or yawl that\nstays over the winter"),
        text(225, 566, "The inner basin, behind\nthe old ice house,\nby the slip"),
    ];
    let plain =
        text(72, 600, "Day\nMonday\nFriday") + &text(200, 600, "Tide\nHigh at noon\nLow at six");
    assert_eq!(
        document(&[ruled.concat(), plain]).text,
        "Boat | Berth\nAny ketch or yawl that stays over the winter | The inner basin, behind the old \
         ice house, by the slip\nDay | Tide\nMonday | High at noon\nFriday | Low at six\n"
    );
}

#[test]
fn figures_equations_and_scanned_pages_are_named() {
    let scan = "q 612 0 0 792 0 0 cm /Picture Do Q ".to_owned();
    let page = [
        "q 200 0 0 100 72 560 cm /Picture Do Q ".into(),
        text(72, 540, "Figure 1: The quay"),
        text(72, 500, "Figure 1 shows where to land."),
        text(200, 460, "h = a + b") + &text(500, 460, "\\(4\\)"),
        text(72, 300, "Fig. 2. Drawn with lines"),
    ];
    let unread = [
        "Equation 4 (page 2)",
        "Scanned page or full-page picture (pages 1, 3–4)",
        "Figure 1: The quay (page 2)",
        "Fig. 2. Drawn with lines (page 2)",
    ];
    assert_eq!(document(&[scan.clone(), page.concat(), scan.clone(), scan.clone()]).unread, unread);
    let numbered = scan.clone() + &text(300, 40, "2");
    assert_eq!(read("a.pdf", pdf(&[scan, numbered])), Err(FileError::Scanned));
    assert_eq!(read("a.pdf", pdf(&[String::new()])), Err(FileError::NoText));
}

#[test]
fn a_damaged_file_gives_its_text_or_a_reason() {
    let file = pdf(&[text(72, 600, "Still here.")]);
    assert!(read("a.pdf", &file[..20]).unwrap_err().to_string().starts_with("it is a damaged PDF"));
    for at in (0..file.len()).filter(|&at| file[at] != b' ').step_by(3) {
        let mut changed = file.clone();
        changed[at] = b'9';
        match read("a.pdf", changed) {
            Ok(document) => assert_eq!(document.place(0), "page 1"),
            Err(error) => assert!(error.to_string().starts_with("it"), "{error}"),
        }
    }
}

#[test]
fn expansion_is_bounded() {
    assert_eq!(read("a.pdf", pdf(&["/Again Do".into()])), Err(FileError::Expands));
    // A flushed block of zeros that follows zeros can be repeated without compressing it again.
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    let [start, all] = [(); 2].map(|()| {
        encoder.write_all(&vec![0; 1_000_000]).and_then(|()| encoder.flush()).unwrap();
        encoder.get_ref().clone()
    });
    let file = [b"%PDF-1.4\nstream\n", &*start, &all[start.len()..].repeat(210)].concat();
    assert_eq!(read("a.pdf", file), Err(FileError::Expands));
}

proptest::proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_damaged_pdf_is_read_or_refused(file in damaged(pdf(&[text(72, 700, "Tides\nturn.")]), usize::MAX)) {
        super::read_or_refuse("a.pdf", file);
    }

    #[test]
    fn a_page_of_any_instructions_is_read_or_refused(page in edited(&[PAGE])) {
        super::read_or_refuse("a.pdf", pdf(&[page]));
    }
}
