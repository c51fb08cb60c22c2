//! A set of documents, ready to be searched and quoted.

use std::ops::Range;

use conclave_text::Layout;

use crate::document::{Document, line_ends};
use crate::index::Index;
use crate::quotes::{self, Quote, Wording};
use crate::{book, passages};

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Passage {
    pub title: String,
    /// Where it starts in the whole document, from 1.
    pub line: u32,
    /// How to cite it, from [`Document::place`].
    pub place: String,
    /// Bytes of the document's text.
    pub range: Range<usize>,
    /// On one line.
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    pub title: String,
    /// Where it starts in the whole document, from 1.
    pub line: u32,
    /// Bytes of the document's text, from the first word to the last.
    pub range: Range<usize>,
}

/// Where a passage stands.
struct Place {
    document: usize,
    line: u32,
    range: Range<usize>,
}

pub struct Shelf {
    documents: Vec<Document>,
    /// One for each document.
    wordings: Vec<Wording>,
    /// One for each passage in the index.
    places: Vec<Place>,
    index: Index,
}

impl Shelf {
    /// Takes time and memory in proportion to the text.
    pub fn new(documents: Vec<Document>) -> Self {
        let (mut wordings, mut places) = (Vec::new(), Vec::new());
        for (number, document) in documents.iter().enumerate() {
            let text = &document.text;
            let body = book::body(text);
            wordings.push(Wording::new(text, body.clone()));
            let (sections, layout) = if document.is_code_or_data() {
                (vec![body], Layout::Lines)
            } else {
                (book::sections(text, body), Layout::Prose)
            };
            let (mut line, mut counted) = (1, 0);
            for section in sections {
                for range in passages::split(text, section, layout) {
                    line += line_ends(&text[counted..range.start]);
                    counted = range.start;
                    places.push(Place { document: number, line, range });
                }
            }
        }
        let mut previous = None;
        let index = Index::new(places.iter().map(|place| {
            let document = &documents[place.document];
            let is_first = previous.replace(place.document) != Some(place.document);
            // A book's title on every passage would make its words worthless to search for.
            let name = if is_first || document.ending().is_some() { &*document.title } else { "" };
            [name, &document.text[place.range.clone()]]
        }));
        Self { documents, wordings, places, index }
    }

    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    /// Passages that share a term with the query, best first.
    pub fn search(&self, query: &str, most: usize) -> Vec<Passage> {
        let passage = |number: usize| {
            let Place { document, line, range } = &self.places[number];
            let document = &self.documents[*document];
            Passage {
                title: document.title.clone(),
                line: *line,
                place: document.place_or(range.start, || *line),
                range: range.clone(),
                text: passages::unwrapped(&document.text[range.clone()]),
            }
        };
        self.index.search(query, most).into_iter().map(passage).collect()
    }

    /// The first place with the same whole words in the same order, whatever their case, punctuation and wrapping.
    /// Project Gutenberg's header and licence are nobody's words.
    pub fn find(&self, quote: &str) -> Option<Found> {
        let (Document { title, text, .. }, range) = self.locate(quote, |_| true)?;
        Some(Found { title: title.clone(), line: 1 + line_ends(&text[..range.start]), range })
    }

    /// About twelve lines before a quotation, the quotation as the text has it, and about twelve lines after.
    pub fn excerpt(&self, title: &str, quote: &str) -> Option<[String; 3]> {
        let (document, range) = self.locate(quote, |document| document.title == title)?;
        Some(quotes::excerpt(&document.text, range))
    }

    fn locate(
        &self,
        quote: &str,
        is_wanted: impl Fn(&Document) -> bool,
    ) -> Option<(&Document, Range<usize>)> {
        let quote = Quote::new(quote)?;
        let mut wanted =
            self.documents.iter().zip(&self.wordings).filter(|(document, _)| is_wanted(document));
        wanted
            .find_map(|(document, wording)| Some((document, wording.find(&document.text, &quote)?)))
    }
}
