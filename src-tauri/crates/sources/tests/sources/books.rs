use conclave_sources::{Document, Shelf, decode, title_of};

fn books() -> Shelf {
    let names = ["epictetus-enchiridion-45109.txt", "nietzsche-beyond-good-and-evil-4363.txt"];
    let documents = names.map(|name| {
        let text = decode(&std::fs::read(crate::sample("texts").join(name)).unwrap()).unwrap();
        Document { title: title_of(&text).unwrap(), text, ..Document::default() }
    });
    Shelf::new(documents.into())
}

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn real_books_are_searched_without_their_furniture() {
    let shelf = books();
    let best = &shelf.search("is death terrible or disturbing", 1)[0];
    assert_eq!((best.title.as_str(), best.line), ("The Enchiridion", 491));
    assert!(shelf.search("gazing into the abyss, fighting monsters", 1)[0].text.contains("abyss"));
    for query in ["gutenberg", "proofreading", "LLA", "typos", "Zimmern", "Piest"] {
        assert_eq!(shelf.search(query, 1), [], "{query}");
    }
}

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn real_quotations_are_found_and_altered_ones_are_not() {
    let shelf = books();
    assert_eq!(shelf.find("men are disturbed not by things").unwrap().line, 491);
    assert_eq!(shelf.find("Eventually, the memory yields.").unwrap().title, "Beyond Good and Evil");
    assert_eq!(shelf.find("men are troubled not by things"), None);
    for passage in shelf.search("life man good truth will", usize::MAX).iter().step_by(10) {
        let line = shelf.find(&passage.text).map(|found| found.line);
        assert_eq!(line, Some(passage.line), "{}", passage.text);
    }
}
