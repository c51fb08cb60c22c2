use conclave_sources::{Embedder, Passage, Shelf, fuse, rerank};

use crate::{BOOK, read, shelf};

fn lines(text: &str, query: &str) -> Vec<u32> {
    shelf(text).search(query, 10).iter().map(|passage| passage.line).collect()
}

#[test]
fn stems_match_and_the_best_comes_first() {
    assert_eq!(lines(BOOK, "trimming lamps"), [17]);
    assert_eq!(lines(BOOK, "a ship in a storm"), [23, 17]);
    assert_eq!(shelf(BOOK).search("a ship in a storm", 1).len(), 1);
    assert!(shelf(BOOK).search("lamp", 1)[0].text.contains("He can’t know who"));
    assert_eq!(lines("Set max_retry_count here.", "retries"), [1]);
}

#[test]
fn furniture_and_stop_words_match_nothing() {
    for query in ["gutenberg", "volunteers", "royalties", "contents", "the and of", "", "zebra"] {
        assert_eq!(lines(BOOK, query), [0; 0], "{query}");
    }
    assert_eq!(lines(BOOK, "harbour"), [23]);
    assert!(Shelf::new(Vec::new()).search("lamp", 3).is_empty());
}

#[test]
fn the_users_own_headings_capitals_and_tables_are_content() {
    let notes = "## Contents\n- Limits\n- Rules\n## Limits\nworkers    40\nqueues    7\n\nNEVER DEPLOY ON FRIDAY\n";
    assert_eq!(lines(notes, "limits"), [4]);
    assert_eq!(lines(notes, "workers"), [4]);
    assert_eq!(lines(notes, "friday"), [8]);
}

#[test]
fn a_long_paragraph_is_cut_between_sentences() {
    let text = "“The tide came in, and Mr. Gray\nwatched it from the wall.” ".repeat(40);
    let passages = shelf(&text).search("tide", 99);
    assert!(passages.len() > 4);
    let is_whole = |text: &str| text.starts_with("“The") && text.ends_with("wall.”");
    assert!(passages.iter().all(|passage| is_whole(&passage.text)));
}

#[test]
fn chinese_is_searched_and_unwrapped() {
    let found = shelf("# 一\n塔下有灯。\n# 二\n海边的灯\n塔很高。").search("灯塔", 2);
    assert_eq!(found[0].text, "# 二海边的灯塔很高。");
}

#[test]
fn reranking_orders_by_cosine_and_survives_a_failed_embedder() {
    struct Fixed(Vec<Vec<f32>>);
    impl Embedder for Fixed {
        fn embed(&self, _: &[&str]) -> Vec<Vec<f32>> {
            self.0.clone()
        }
    }
    let ranked = |vectors| {
        let passages = [1, 2].map(|line| Passage { line, ..Passage::default() });
        let ranked = rerank("query", passages.into(), &Fixed(vectors));
        ranked.into_iter().map(|(passage, cosine)| (passage.line, cosine)).collect::<Vec<_>>()
    };
    assert_eq!(ranked(vec![vec![1.0, 0.0], vec![0.6, 0.8], vec![0.8, 0.6]]), [(2, 0.8), (1, 0.6)]);
    assert_eq!(ranked(Vec::new()), [(1, 0.0), (2, 0.0)]);
}

#[test]
fn a_shelf_can_be_shared_between_threads() {
    fn shared(_: impl Send + Sync) {}
    shared(shelf(BOOK));
}

fn search(name: &str, text: &str, query: &str) -> Vec<Passage> {
    Shelf::new(vec![read(name, text).unwrap()]).search(query, usize::MAX)
}

#[test]
fn names_of_files_and_parts_of_identifiers_match() {
    let code = "index\nlet wait = maxRetryDelay(HTTPServer, PostgreSQL, read_timeout);";
    for query in ["retry", "maxretrydelay", "http", "servers", "postgresql", "timeout", "backoff"] {
        assert_eq!(search("BackoffPolicy.ts", code, query).len(), 1, "{query}");
    }
    assert_eq!(search("Makefile", "all: build", "makefile").len(), 1);
    assert_eq!(search("a.md", "Two APIs.", "ap"), []);
}

#[test]
fn passages_are_bounded_and_lose_nothing_whatever_the_layout() {
    let rows: String = (0..400).map(|row| format!("{row},pier,\"north, outer\",7\n")).collect();
    let files = [
        ("sample.csv", rows.clone()),
        ("sample.txt", rows),
        ("sample.json", r#"{"berth":[1,2,3],"é":null},"#.repeat(400)),
        ("sample.md", "QUJD".repeat(3_000)),
        ("sample.rst", "incomprehensibilities\n".repeat(900)),
        ("sample.py", "                if tide:\n                    sail()\n".repeat(300)),
    ];
    for (name, text) in files {
        let mut passages = search(name, &text, "sample");
        passages.sort_by_key(|passage| passage.range.start);
        for Passage { text: shown, range, place, line, .. } in &passages {
            assert!(range.len() <= 900 && shown.split(' ').count() <= 120, "{name}");
            assert_eq!(*line as usize, 1 + text[..range.start].matches('\n').count());
            assert_eq!(*place, format!("line {line}"));
            assert!(!name.ends_with("csv") || shown.ends_with(",7"), "{shown}");
        }
        let kept: String = passages.iter().map(|passage| &text[passage.range.clone()]).collect();
        assert_eq!(kept.replace([' ', '\n'], ""), text.replace([' ', '\n'], ""), "{name}");
    }
}

#[test]
fn a_passage_is_cited_by_its_heading() {
    let page = "<h1>Tides</h1><p>They turn twice.<h1>Fees</h1><p>Mooring costs nine.";
    assert_eq!(search("a.html", page, "mooring")[0].place, "under “Fees”");
}

#[test]
fn fusion_favours_agreement_and_keeps_the_order_of_equals() {
    let list = |lines: &[u32]| -> Vec<_> {
        lines.iter().map(|&line| Passage { line, ..Passage::default() }).collect()
    };
    assert_eq!(fuse(&[list(&[1, 2, 3]), list(&[4, 5, 3]), list(&[])]), list(&[3, 1, 4, 2, 5]));
    assert_eq!(fuse(&[]), []);
}
