//! The texts that a running session can search and quote: personas' shelves, the work and the sources.

use std::{
    collections::{HashMap, hash_map},
    ops::Range,
    path::PathBuf,
};

use conclave_debate::{Consult, Quotable, Scope, Setup, Shelved, kinds};
use conclave_models::Watch;
use conclave_record::{self as record, Body, Citation, Hit, Result};
use conclave_sources::{Passage, Shelf};

use crate::{data::documents, personas::Personas};

/// For each query, BM25's best are embedded and reranked, and the best of those go on to be fused.
const CANDIDATES: usize = 6;
/// More passages than fit in any prompt.
const BEFORE_EXCEPTING: usize = 500;
const PER_QUERY: usize = 3;
const KEPT: usize = 2;
/// On a shelf more are reranked, and only those are kept that are near enough.
const SHELF_CANDIDATES: usize = 8;
const NEAR_ENOUGH: f32 = 0.25;
/// A file up to this size is read whole.
const SHORT_BYTES: usize = 2_000;

pub struct Indexed<'a>(pub &'a Shelf);

impl Quotable for Indexed<'_> {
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
    pub(super) personas: Personas<'a>,
    /// The files and folders that can be searched.
    sources: Vec<PathBuf>,
    indexed: HashMap<Shelved, Shelf>,
    watch: Watch<'a>,
}

impl<'a> Shelves<'a> {
    pub fn new(personas: Personas<'a>, sources: Vec<PathBuf>, watch: Watch<'a>) -> Self {
        Self { personas, sources, indexed: HashMap::new(), watch }
    }

    /// Indexed when it is first needed.
    pub fn shelf(&mut self, setup: &Setup, which: &Shelved) -> Result<&Shelf> {
        let new = match self.indexed.entry(which.clone()) {
            hash_map::Entry::Occupied(known) => return Ok(known.into_mut()),
            hash_map::Entry::Vacant(new) => new,
        };
        let held = match which {
            Shelved::Persona(persona) => return Ok(new.insert(self.personas.index_shelf(persona)?)),
            Shelved::Documents(scope) => (kinds::protocol(setup.kind).documents)(setup, *scope),
        };
        Ok(new.insert(match held {
            Some(files) => Shelf::new(files.into_iter().map(documents::document).collect()),
            None => {
                let (there, gone): (Vec<_>, Vec<_>) =
                    self.sources.iter().cloned().partition(|path| path.exists());
                for path in gone {
                    let path = path.display();
                    self.watch
                        .notify(format!("{path} is no longer there, and cannot be searched."));
                }
                Shelf::new(documents::gather(&there)?.documents)
            }
        }))
    }

    /// The passages on a persona's shelf that bear on a query.
    pub fn look_up(
        &mut self,
        setup: &Setup,
        persona: &str,
        query: &str,
    ) -> Result<Vec<record::Passage>> {
        let mut found =
            self.shelf(setup, &Shelved::Persona(persona.into()))?.search(query, SHELF_CANDIDATES);
        if let Some(embedder) = self.personas.models.embedder()? {
            let ranked = conclave_sources::rerank(query, found, embedder).into_iter();
            found = ranked.filter(|near| near.1 >= NEAR_ENOUGH).map(|near| near.0).collect();
        }
        let passage = |Passage { title, line, text, .. }| record::Passage { title, line, text };
        Ok(found.into_iter().take(PER_QUERY).map(passage).collect())
    }

    pub fn consult(&mut self, setup: &Setup, consult: Consult) -> Result<Body> {
        let embedder = self.personas.models.embedder()?;
        let search = |shelf: &Shelf, query: &str, except: &[(String, Range<usize>)]| {
            let excepted = |Passage { title, range, .. }: &Passage| {
                except.iter().any(|(file, known)| {
                    file == title && known.start < range.end && range.start < known.end
                })
            };
            let most = if except.is_empty() { CANDIDATES } else { BEFORE_EXCEPTING };
            let mut found = shelf.search(query, most);
            found.retain(|passage| !excepted(passage));
            found.truncate(CANDIDATES);
            if let Some(embedder) = embedder {
                let ranked = conclave_sources::rerank(query, found, embedder);
                found = ranked.into_iter().map(|near| near.0).collect();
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
                let mut hits = Vec::new();
                if let Some(document) = documents.iter().find(|document| document.title == file) {
                    let end = document.text.floor_char_boundary(SHORT_BYTES);
                    if end < document.text.len() {
                        let found = search(&Shelf::new(vec![document.clone()]), &about, &[]);
                        hits.extend(found.into_iter().take(KEPT).map(hit));
                    }
                    if hits.is_empty() {
                        let (place, text) = (document.place(0), document.text[..end].into());
                        hits.push(Hit { title: file, place, range: 0..end, text });
                    }
                }
                Body::Consulted { hits, each: Vec::new() }
            }
        })
    }
}
