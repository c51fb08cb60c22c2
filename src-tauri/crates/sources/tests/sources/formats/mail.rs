use super::STRUCK;
use crate::{place_of, read};

const MESSAGE: &str = "From: =?utf-8?q?Capit=C3=A1n?= <c@example.org>
Subject: Fees
Content-Type: multipart/mixed; boundary=out

--out
Content-Type: multipart/alternative; boundary=in

--in
Content-Type: text/plain

Pay 9 4 euros.
--in
Content-Type: text/html; charset=windows-1252
Content-Transfer-Encoding: quoted-printable

<p>Pay <s>9</s> 4 =80.</p>
--in--
--out
Content-Type: application/pdf
Content-Disposition: attachment; filename=lease.pdf
Content-Transfer-Encoding: base64

JVBERi0=
--out--
";

#[test]
fn a_message_gives_its_words_and_names_its_attachments() {
    let ends = ["\n", "\r\n", "\r"].map(|end| MESSAGE.replace('\n', end));
    for file in ends.into_iter().chain([format!("\u{feff}{MESSAGE}")]) {
        let document = read("a.eml", file).unwrap();
        assert_eq!(document.text, "From: Capitán <c@example.org>\nSubject: Fees\n\nPay 4 €.\n");
        let unread = [STRUCK, "Attachment: lease.pdf"].map(|name| format!("{name} (paragraph 3)"));
        assert_eq!(document.unread, unread);
    }
}

#[test]
fn a_mailbox_is_cited_by_message() {
    let message =
        |text| format!("From a Mon Jan  4 10:00:00 2027\nFrom: a@example.org\n\n{text}\n\n");
    let document = read("a.mbox", message("Moor.") + &message("> Moor.\0\nWhere?")).unwrap();
    assert!(document.text.ends_with("> Moor.\nWhere?\n"));
    assert_eq!(place_of(&document, "Where"), "message 2");
}

#[test]
fn what_is_no_readable_message_is_refused_with_the_cause() {
    let cause = |file: &[u8]| read("a.eml", file).unwrap_err().to_string();
    assert!(cause(b"Dear all,\n\nhello").contains("headers"));
    assert!(cause(b"Subject: x\n\n\xa35 a day").contains("encoding"));
}
