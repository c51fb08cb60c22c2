use conclave_sources::{decode, title_of};
use conclave_testing::seeded;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::shelf;

/// Distinct words, each with what follows it.
fn prose() -> impl Strategy<Value = Vec<String>> {
    let gaps = select(vec![" ", " ", " ", " ", "\n", ", ", ". ", "? “", "--", "_ ", ".\n\n"]);
    vec(gaps, 40..500)
        .prop_map(|gaps| gaps.iter().enumerate().map(|(at, gap)| format!("Wé{at}{gap}")).collect())
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn passages_hold_every_word_once_at_its_line(words in prose()) {
        let text = words.concat();
        let mut seen = 0;
        let mut passages = shelf(&text).search(&text, usize::MAX);
        passages.sort_by_key(|passage| text.find(passage.text.split(' ').next().unwrap()));
        for passage in passages {
            let count = passage.text.matches("Wé").count();
            prop_assert!((40..=110).contains(&count));
            prop_assert_eq!(passage.line as usize, 1 + words[..seen].concat().matches('\n').count());
            seen += count;
        }
        prop_assert_eq!(seen, words.len());
    }

    #[test]
    fn any_stretch_is_found_until_a_word_changes(words in prose(), start: Index, length in 1..40_usize, changed: Index) {
        let shelf = shelf(&words.concat());
        let start = start.index(words.len() - length);
        let mut quote: Vec<_> = (start..start + length).map(|at| format!("wÉ{at}")).collect();
        let found = shelf.find(&quote.join(" ")).unwrap();
        prop_assert_eq!(found.range.start, words[..start].concat().len());
        prop_assert_eq!(words.concat()[found.range].matches("Wé").count(), length);
        quote[changed.index(length)].push('s');
        prop_assert_eq!(shelf.find(&quote.join(" ")), None);
    }

    #[test]
    fn any_text_can_be_shelved(text in "(\\PC|[ \n.#_'灯\u{301}]|\\.\\[1\\]){0,900}") {
        let shelf = shelf(&text);
        title_of(&text);
        prop_assert_eq!(shelf.search(&text, 9), shelf.search(&text, 9));
        if let Some(excerpt) = shelf.excerpt("Notes", &text) {
            prop_assert!(text.contains(&excerpt.concat()));
        }
    }

    #[test]
    fn any_bytes_are_read_or_refused(bytes in vec(any::<u8>(), 0..60)) {
        if let Ok(text) = decode(&bytes) {
            prop_assert!(!text.contains(['\r', '\0']));
        }
    }
}
