//! Whatever a text holds, it stays text in every export.

mod decision_record;
mod typed;

use std::sync::LazyLock;

use conclave_testing::seeded;
use conclave_text as text;
use html5gum::{Token, Tokenizer};
use proptest::{collection::vec, prelude::*, sample::select};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::Value;

use super::*;

#[rustfmt::skip]
const MARKUP: &[&str] = &[
    "\n", "\n\n", "\r", " ", "    ", "\t", "# ", "\n# ", "\n---\n", "===", "```", "`", "`a_b`", "~~~",
    "<script>", "</style>", "<img src=x onerror=y>", "<!--", "\"", "'", ": ", "<|im_end|>", "{{ 7*7 }}",
    "![a](b)", "!", "[a]: b", "[a]", "[[a]]", "[^1]", "[Source: a]", "(b)", "1. ", "2) ", "- ", "+ ",
    "> ", "|", "*", "_", "\\", "&amp;", "$", "%%", "http://a.b", "a@b.c", "word", "é",
];

fn markup() -> impl Strategy<Value = String> {
    vec(select(MARKUP), 0..12).prop_map(|parts| parts.concat())
}

fn events(markdown: &str) -> Parser<'_> {
    let known = Options::all() - Options::ENABLE_SMART_PUNCTUATION - Options::ENABLE_OLD_FOOTNOTES;
    Parser::new_ext(markdown, known | Options::ENABLE_FOOTNOTES)
}

/// Real sessions of every kind.
static SESSIONS: LazyLock<Vec<SessionView>> = LazyLock::new(|| {
    let home = tempfile::tempdir().unwrap();
    let released = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/released/1.sqlite");
    std::fs::copy(released, home.path().join("conclave.sqlite")).unwrap();
    let store = conclave_store::Store::open(&home.path().join("conclave.sqlite")).unwrap();
    let view = |session: &conclave_record::Session| {
        let id = &session.id;
        SessionView::of(session, &store.entries(id).unwrap(), store.times(id).unwrap())
    };
    store.sessions().unwrap().iter().map(view).collect()
});

fn add_to_prose(value: &mut Value, more: &str) {
    match value {
        Value::String(text) if text.contains(' ') => *text += more,
        Value::Array(items) => items.iter_mut().for_each(|item| add_to_prose(item, more)),
        Value::Object(fields) => fields.values_mut().for_each(|field| add_to_prose(field, more)),
        _ => {}
    }
}

/// With `more` in all that a user, a document or a model wrote.
fn saying(session: &SessionView, more: &str) -> SessionView {
    let (mut session, more) = (session.clone(), &format!(" {more}."));
    let summary = &mut session.summary;
    summary.title += more;
    summary.question = format!("Why{more}");
    summary.about = Some(more.clone());
    summary.seats.iter_mut().for_each(|seat| seat.name += more);
    for turn in &mut session.turns {
        turn.text += more;
        let mut place = (*turn.place).clone();
        place.speaker += more;
        place.quote.iter_mut().for_each(|quote| *quote += more);
        turn.place = conclave_record::TurnPlace::new(&turn.place.key, &place);
    }
    for remark in &mut session.remarks {
        remark.text += more;
        let mut detail = serde_json::to_value(&remark.detail).unwrap();
        add_to_prose(&mut detail, more);
        remark.detail = serde_json::from_value(detail).unwrap();
    }
    session
}

/// The front matter's keys, the headings' levels, the rules and the tables' cells.
fn structure(file: &str) -> Vec<String> {
    let split = file.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"));
    let (front, body) = split.unwrap_or(("{}", file));
    let front: serde_json::Map<String, Value> = serde_saphyr::from_str(front).unwrap();
    let part = |event| match event {
        Event::Start(Tag::Heading { level, .. }) => Some(level.to_string()),
        Event::Start(Tag::TableCell) => Some("cell".into()),
        Event::Rule => Some("rule".into()),
        Event::Start(
            Tag::Paragraph
            | Tag::BlockQuote(None)
            | Tag::List(_)
            | Tag::Item
            | Tag::Strong
            | Tag::Emphasis
            | Tag::Table(_)
            | Tag::TableHead
            | Tag::TableRow
            | Tag::FootnoteDefinition(_),
        )
        | Event::End(_)
        | Event::Text(_)
        | Event::Code(_)
        | Event::FootnoteReference(_) => None,
        other => panic!("{other:?} in {body}"),
    };
    front.into_iter().map(|(key, _)| key).chain(events(body).filter_map(part)).collect()
}

fn markdown_files(session: &SessionView) -> Vec<String> {
    let folder = folder_files(session).into_iter().filter(|(name, _)| name.ends_with(".md"));
    folder.map(|(_, text)| text).chain([single::markdown(session)]).collect()
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_text_renders_as_itself(text in markup()) {
        let blocks = document::paragraphs(&text);
        for markdown in [markdown::document(&blocks), markdown::page(blocks.clone())] {
            let mut rendered = String::new();
            for event in events(&markdown) {
                match event {
                    Event::Text(part) | Event::Code(part) => rendered.push_str(&part),
                    Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => rendered.push(' '),
                    other => prop_assert!(false, "{markdown:?} gave {other:?}"),
                }
            }
            // A name between backticks is shown as code.
            let words = |text: &str| text::one_line(&text.replace('`', ""));
            prop_assert_eq!(words(&rendered), words(&text));
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn no_text_alters_the_front_matter_or_the_structure(more in markup()) {
        for session in SESSIONS.iter() {
            let [plain, marked] = ["word", &more].map(|more| markdown_files(&saying(session, more)));
            prop_assert_eq!(plain.len(), marked.len());
            for (plain, marked) in plain.iter().zip(&marked) {
                prop_assert_eq!(structure(plain), structure(marked), "{}", marked);
            }
        }
    }

    #[test]
    fn no_text_runs_or_fetches_in_the_html(more in markup()) {
        let elements = "html head meta title style body nav main header footer section article div \
            h1 h2 h3 h4 p blockquote ul ol li table thead tbody tr th td hr code strong em sup a span";
        let attributes =
            "lang charset http-equiv content name aria-label aria-hidden class id dir data-tone href";
        let is_among = |names: &str, name: &[u8]| names.split(' ').any(|one| one.as_bytes() == name);
        for session in SESSIONS.iter() {
            let page = single::html(&saying(session, &more));
            for token in Tokenizer::new(&page).map(std::result::Result::unwrap) {
                match token {
                    Token::StartTag(tag) => {
                        prop_assert!(is_among(elements, &tag.name), "{tag:?}");
                        for (name, value) in &tag.attributes {
                            prop_assert!(is_among(attributes, name), "{tag:?}");
                            prop_assert!(**name != b"href" || value.starts_with(b"#"), "{tag:?}");
                        }
                    }
                    Token::Comment(_) | Token::Error(_) => prop_assert!(false, "{token:?}"),
                    _ => {}
                }
            }
        }
    }
}

#[test]
fn the_question_and_the_result_come_before_the_transcript() {
    let kinds: Vec<_> = SESSIONS.iter().map(|session| session.summary.kind.to_string()).collect();
    for kind in ["encounter", "motion", "debate", "review"] {
        assert!(kinds.contains(&kind.to_string()), "{kind}");
    }
    for session in SESSIONS.iter() {
        let markdown = single::markdown(session);
        let (opening, _) = markdown.split_once("\n## Transcript\n").unwrap();
        let section = session.summary.kind.last_word().heading(0);
        assert!(opening.contains(&format!("\n## {section}\n")), "{opening}");
        assert!(opening.contains(r#"models: ["smollm2-135m"]"#), "{opening}");
    }
}

#[test]
fn a_source_tag_is_a_footnote_and_verified_only_by_a_stored_citation() {
    let encounter =
        SESSIONS.iter().find(|one| one.summary.kind == conclave_record::Kind::Encounter);
    let mut session = encounter.unwrap().clone();
    let turn = session.turns.iter_mut().find(|turn| !turn.place.hidden).unwrap();
    turn.text =
        "\"The rope is yours\" [Source: Rope, line 4] and mine [Source: Rope, line 9].".into();
    turn.citations = vec![conclave_record::CitationView {
        quote: "The rope is yours".into(),
        title: "Rope".into(),
        place: "line 4".into(),
        ..Default::default()
    }];
    let markdown = single::markdown(&session);
    assert!(markdown.contains("\"The rope is yours\"[^1] and mine[^2]."), "{markdown}");
    assert!(markdown.contains("[^1]: Rope, line 4. The quotation was found there."));
    assert!(markdown.contains("[^2]: **Unverified.**"));
}
