mod books;
mod formats;
mod gathering;
mod properties;
mod quoting;
mod reading;
mod searching;

use std::fs;
use std::path::PathBuf;

use conclave_sources::{Document, FileError, Shelf, read_file};
use tempfile::TempDir;

const BOOK: &str = include_str!("lighthouse.txt");

fn sample(path: &str) -> PathBuf {
    PathBuf::from(std::env::var("CONCLAVE_TEST_DATA").expect("CONCLAVE_TEST_DATA")).join(path)
}

fn shelf(text: &str) -> Shelf {
    Shelf::new(vec![Document { title: "Notes".into(), text: text.into(), ..Document::default() }])
}

fn folder<T: AsRef<[u8]>>(files: &[(&str, T)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Document, FileError> {
    read_file(&folder(&[(name, content)]).path().join(name))
}

fn place_of(document: &Document, words: &str) -> String {
    document.place(document.text.find(words).unwrap())
}
