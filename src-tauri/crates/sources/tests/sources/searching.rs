use conclave_sources::{Embedder, Passage, Shelf, rerank};

use crate::{BOOK, shelf};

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
    assert!(
        passages
            .iter()
            .all(|passage| passage.text.starts_with("“The") && passage.text.ends_with("wall.”"))
    );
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
