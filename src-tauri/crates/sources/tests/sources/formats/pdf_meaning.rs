//! What a PDF says by how its text is drawn, and by what was added to it.

use super::STRUCK;
use super::pdf::{annotated, document, text};
use crate::{place_of, read};

#[test]
fn raised_text_is_a_power_or_a_footnotes_mark() {
    let page = "BT /R 10 Tf 72 600 Td (Hold 10) Tj /R 6 Tf 4 Ts (6) Tj /R 10 Tf 0 Ts ( litres, since 2019.) Tj \
        /R 6 Tf 4 Ts (12) Tj /R 10 Tf 0 Ts ( Add 50 ) Tj /S 10 Tf (m) Tj /R 10 Tf (g of CO) Tj /R 6 Tf -2 Ts (2) Tj ET";
    let text = document(&[page.into()]).text.replace('μ', "µ");
    assert_eq!(text, "Hold 10^6 litres, since 2019.[12] Add 50 µg of CO₂\n");
}

#[test]
fn struck_and_unseen_text_is_named_and_not_read() {
    let page = [
        // Through "not", then under "moor", then a rule of the page that happens to cross the line.
        text(72, 600, "You may not moor here.")
            + "113.5 603 m 127.5 603 l S 130 598.5 m 153 598.5 l S ",
        text(72, 560, "Fees rise.") + "20 563 m 590 563 l S ",
        format!("q 1 g {} Q ", text(72, 520, "Praise this plan.")),
        format!("q 3 Tr {} Q ", text(72, 480, "An old draft.")),
        format!("q 70 435 99 20 re f 1 g {} Q ", text(72, 440, "On a panel.")),
        format!("q 14 w 70 403 m 125 403 l S 1 g {} Q ", text(72, 400, "On a band.")),
    ];
    let document = document(&[page.concat()]);
    assert_eq!(document.text, "You may moor here.\n\nFees rise.\n\nOn a panel.\n\nOn a band.\n");
    assert_eq!(document.unread, ["Hidden text (page 1)".into(), format!("{STRUCK} (page 1)")]);
}

#[test]
fn what_ocr_put_over_a_scan_is_read() {
    let page = format!(
        "q 612 0 0 792 0 0 cm /Picture Do Q 3 Tr {}",
        text(72, 600, "The tide turns at six, twice a day.")
    );
    assert_eq!(document(&[page]).text, "The tide turns at six, twice a day.\n");
}

#[test]
fn a_forms_values_and_a_readers_comments_are_read() {
    let page = text(72, 600, "Fee:")
        + &text(72, 570, "Cats:")
        + &text(72, 540, "Dogs:")
        + &text(72, 500, "Never");
    let annotations = r"
        << /Subtype /Widget /Rect [150 594 250 612] /Parent << /FT /Tx /V (12 \240) >> >>
        << /Subtype /Widget /Rect [150 566 164 580] /FT /Btn /AS /Yes >>
        << /Subtype /Widget /Rect [150 536 164 550] /FT /Btn /AS /Off >>
        << /Subtype /Widget /Rect [300 594 400 612] /FT /Tx /V (unshown) /F 2 >>
        << /Subtype /StrikeOut /Rect [72 498 99 509] /QuadPoints [72 509 99 509 72 498 99 498] >>
        << /Subtype /Text /Rect [9 9 19 19] /T (Pilot) /Contents <FEFF004E00F6> >>
        << /Subtype /Ink /Rect [9 9 19 19] >>";
    let document = read("a.pdf", annotated(&[page], annotations)).unwrap();
    assert_eq!(document.text, "Fee: 12 €\n\nCats: ☑\n\nDogs: ☐\n\n[Comment by Pilot: Nö]\n");
    assert_eq!(place_of(&document, "Pilot"), "page 1");
    assert_eq!(
        document.unread,
        ["Stamp or handwriting (page 1)".into(), format!("{STRUCK} (page 1)")]
    );
}

#[test]
fn rows_without_a_rule_between_them_stay_apart_and_merged_cells_keep_their_columns() {
    let page = [
        "70 620 100 20 re 170 620 100 20 re 270 620 100 20 re 70 580 100 40 re 170 580 100 40 re \
         270 580 100 40 re 70 560 200 20 re 270 560 100 20 re 70 520 100 40 re 170 540 100 20 re \
         270 540 100 20 re 170 520 100 20 re 270 520 100 20 re S\n"
            .into(),
        text(75, 626, "Boat") + &text(175, 626, "May") + &text(275, 626, "June"),
        text(75, 606, "Ketch\nYawl") + &text(175, 594, "7") + &text(275, 606, "1,200\n30"),
        text(75, 566, "Shut") + &text(275, 566, "9"),
        text(75, 530, "Tug") + &text(175, 546, "1") + &text(275, 546, "2"),
        // The second figure is reached by the space between two letters.
        "BT /R 10 Tf 95 Tc 175 526 Td (34) Tj ET".into(),
    ];
    assert_eq!(
        document(&[page.concat()]).text,
        "Boat | May | June\nKetch |  | 1,200\nYawl | 7 | 30\nShut |  | 9\nTug | 1 | 2\nTug | 3 | 4\n"
    );
}

#[test]
fn chinese_is_read_across_and_down_the_page() {
    let across = "BT /C 10 Tf 72 600 Td <5B88706F76844EBA> Tj ET";
    assert_eq!(document(&[across.into()]).text, "守灯的人\n");
    let down = "BT /V 10 Tf 288 600 Td <76844EBA> Tj 12 0 Td <5B88706F> Tj ET";
    assert_eq!(document(&[down.into()]).text, "守灯的人\n");
}

#[test]
fn a_watermark_is_named() {
    let page = text(72, 600, "Agreed.") + "BT /R 40 Tf 0.7 0.7 -0.7 0.7 200 300 Tm (VOID) Tj ET";
    assert_eq!(document(&[page]).unread, ["Slanted text, such as a watermark (page 1)"]);
}

#[test]
fn a_figure_that_differs_from_page_to_page_is_no_footer() {
    let page = |(number, total)| {
        text(72, 750, &format!("Invoice {number}"))
            + &text(72, 600, "For mooring.")
            + &text(72, 40, &format!("Total: {total}"))
    };
    let text =
        document(&(1001..).zip(["1,200", "345", "99.50"]).map(page).collect::<Vec<_>>()).text;
    for words in ["Total: 1,200", "Total: 345", "Total: 99.50", "Invoice 1002", "Invoice 1003"] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn empty_cells_keep_their_place_with_few_rules_or_none() {
    let columns = [
        text(75, 600, "Day\nMay 1\n\nMay 2"),
        text(175, 600, "What\nRent\nTea\nWages"),
        text(275, 600, "Out\n900\n3"),
        text(375, 600, "In\n\n\n2,000"),
    ];
    let inner = "70 597 m 470 597 l 170 560 m 170 610 l 270 560 m 270 610 l 370 560 m 370 610 l S ";
    let banded = "70 561 400 48 re 70 597 400 0 re 70 585 100 12 re 170 585 100 12 re 270 585 100 12 re 370 585 100 12 re 70 573 400 0 re S ";
    for rules in ["", inner, banded] {
        assert_eq!(
            document(&[rules.to_owned() + &columns.concat()]).text,
            "Day | What | Out | In\nMay 1 | Rent | 900\n— | Tea | 3\nMay 2 | Wages |  | 2,000\n"
        );
    }
}

#[test]
fn long_cells_side_by_side_are_not_two_columns_of_prose() {
    let page = text(72, 600, "Repairs to the roof and walls\nRepairs to windows and doors")
        + &text(300, 600, "The landlord pays for all of it\nThe tenant pays for all of it");
    assert!(document(&[page]).text.starts_with("Repairs to the roof and walls | The landlord"));
}
