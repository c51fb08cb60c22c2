//! The texts that a running session can search and quote: personas' shelves, the work and the sources.

use std::{
    collections::{HashMap, hash_map},
    ops::Range,
    path::PathBuf,
};

use conclave_debate::{Body, Citation, Consult, Hit, Library, Scope, Setup, Shelved};
use conclave_sources::{Passage, Shelf};

use crate::{App, Event, Result, Watch, documents};

/// For each query, BM25's best are embedded and reranked, and the best of those go on to be fused.
const CANDIDATES: usize = 6;
/// More passages than fit in any prompt.
const BEFORE_EXCEPTING: usize = 500;
const PER_QUERY: usize = 3;
const KEPT: usize = 2;
/// A file up to this size is read whole.
const SHORT_BYTES: usize = 2_000;

pub struct Quotable<'a>(pub &'a Shelf);

impl Library for Quotable<'_> {
    fn find(&self, quote: &str) -> Option<Citation> {
        let found = self.0.find(quote)?;
        let document = self.0.documents().iter().find(|document| document.title == found.title)?;
        let place = document.place(found.range.start);
        Some(Citation { quote: quote.to_owned(), title: found.title, line: found.line, place })
    }
}

fn hit(Passage { title, place, range, text, .. }: Passage) -> Hit {
    Hit { title, place, range, text }
}

pub struct Shelves<'a> {
    app: &'a App,
    /// The files and folders that can be searched.
    sources: Vec<PathBuf>,
    indexed: HashMap<Shelved, Shelf>,
    watch: Watch<'a>,
}

impl<'a> Shelves<'a> {
    pub fn new(app: &'a App, sources: Vec<PathBuf>, watch: Watch<'a>) -> Self {
        Self { app, sources, indexed: HashMap::new(), watch }
    }

    /// Indexed when it is first needed.
    pub fn shelf(&mut self, setup: &Setup, which: &Shelved) -> Result<&Shelf> {
        let new = match self.indexed.entry(which.clone()) {
            hash_map::Entry::Occupied(known) => return Ok(known.into_mut()),
            hash_map::Entry::Vacant(new) => new,
        };
        let kept = |files: &[_]| Shelf::new(files.iter().map(documents::document).collect());
        Ok(new.insert(match (which, &setup.design, &setup.panel) {
            (Shelved::Persona(persona), ..) => self.app.index_shelf(persona)?,
            (Shelved::Documents(Scope::Work), _, Some(panel)) => kept(&panel.work.files),
            (_, Some(design), _) if design.read.len() == design.files.len() => kept(&design.read),
            _ => {
                let (there, gone): (Vec<_>, Vec<_>) =
                    self.sources.iter().cloned().partition(|path| path.exists());
                for path in gone {
                    (self.watch.events)(Event::Notice {
                        text: format!(
                            "{} is no longer there, and cannot be searched.",
                            path.display()
                        ),
                    });
                }
                Shelf::new(documents::gather(&there)?.documents)
            }
        }))
    }

    pub fn consult(&mut self, setup: &Setup, consult: Consult) -> Result<Body> {
        let app = self.app;
        let search = |shelf: &Shelf, query: &str, except: &[(String, Range<usize>)]| {
            let excepted = |Passage { title, range, .. }: &Passage| {
                except.iter().any(|(file, known)| {
                    file == title && known.start < range.end && range.start < known.end
                })
            };
            let found = shelf
                .search(query, if except.is_empty() { CANDIDATES } else { BEFORE_EXCEPTING })
                .into_iter();
            let mut found: Vec<_> =
                found.filter(|passage| !excepted(passage)).take(CANDIDATES).collect();
            if let Some(embedder) = app.embedder() {
                found = conclave_sources::rerank(query, found, embedder)
                    .into_iter()
                    .map(|near| near.0)
                    .collect();
            }
            found.truncate(PER_QUERY);
            found
        };
        Ok(match consult {
            Consult::Search { scope, queries, except } => {
                let shelf = self.shelf(setup, &Shelved::Documents(scope))?;
                let lists: Vec<_> =
                    queries.iter().map(|query| search(shelf, query, &except)).collect();
                let places = |list: &Vec<Passage>| {
                    list.iter().map(|found| hit(found.clone()).cited()).collect()
                };
                let hits = conclave_sources::fuse(&lists).into_iter().take(KEPT).map(hit).collect();
                Body::Consulted { hits, each: lists.iter().map(places).collect() }
            }
            Consult::Read { file, about } => {
                let documents = self.shelf(setup, &Shelved::Documents(Scope::Sources))?.documents();
                let hits =
                    documents.iter().find(|document| document.title == file).map(|document| {
                        let end = document.text.floor_char_boundary(SHORT_BYTES);
                        let long = end < document.text.len();
                        let found = if long {
                            search(&Shelf::new(vec![document.clone()]), &about, &[])
                        } else {
                            Vec::new()
                        };
                        match found.is_empty() {
                            true => vec![Hit {
                                title: file.clone(),
                                place: document.place(0),
                                range: 0..end,
                                text: document.text[..end].into(),
                            }],
                            false => found.into_iter().take(KEPT).map(hit).collect(),
                        }
                    });
                Body::Consulted { hits: hits.unwrap_or_default(), each: Vec::new() }
            }
        })
    }
}
