//! A LaTeX document's source: without comments, and with its inputs in their places.

use std::path::{Path, PathBuf};

use super::scanner::{Scanner, VERBATIM};
use crate::file::{bytes_of, folder_of};
use crate::{FileError, MOST_FILE_BYTES, MOST_FILES, decode};

const DEEPEST: usize = 32;
/// Stands for an input that was not read, with the reason as its argument. No source can name it.
pub const UNREAD: &str = "\u{1}";

struct Source<'a> {
    text: String,
    folder: &'a Path,
    /// The real paths of the files being read, the main one first.
    open: Vec<PathBuf>,
    inputs: &'a mut Vec<PathBuf>,
    /// Bytes read so far. A few files that input each other many times would otherwise never end.
    read: u64,
}

pub fn expand(
    bytes: &[u8],
    path: &Path,
    folder: &Path,
    inputs: &mut Vec<PathBuf>,
) -> Result<String, FileError> {
    let mut source =
        Source { text: String::new(), folder, open: vec![path.canonicalize()?], inputs, read: 0 };
    source.add(&decode(bytes)?)?;
    Ok(source.text)
}

impl Source<'_> {
    fn add(&mut self, text: &str) -> Result<(), FileError> {
        self.read += text.len() as u64;
        if self.read > MOST_FILE_BYTES || self.inputs.len() > MOST_FILES {
            return Err(FileError::Inputs);
        }
        let mut scanner = Scanner(text);
        loop {
            self.text.push_str(scanner.until(&['\\', '%']));
            let start = scanner.0;
            match scanner.next_char() {
                None => return Ok(()),
                Some('%') => {
                    scanner.through("\n");
                    // A blank line after a comment still ends the paragraph.
                    if scanner.0.trim_start_matches([' ', '\t']).starts_with('\n') {
                        self.text.push('\n');
                    }
                    continue;
                }
                Some(_) => {}
            }
            match scanner.name() {
                "input" | "include" | "subfile" => {
                    let name = scanner.group().unwrap_or_else(|| {
                        scanner.0 = scanner.0.trim_start();
                        scanner.until(&[' ', '\n', '\\', '}', '%'])
                    });
                    self.input(name.trim().trim_matches('"'))?;
                    continue;
                }
                "endinput" => return Ok(()),
                "iffalse" if scanner.0.starts_with(char::is_whitespace) => {
                    scanner.through_false_branch();
                    continue;
                }
                // A percent sign in these starts no comment.
                "verb" => _ = scanner.delimited(),
                "url" | "href" => _ = scanner.group(),
                "begin" => {
                    if let Some(name) = scanner.group().filter(|name| VERBATIM.contains(name)) {
                        scanner.environment(name);
                    }
                }
                _ => {}
            }
            self.text.push_str(&start[..start.len() - scanner.0.len()]);
        }
    }

    fn input(&mut self, name: &str) -> Result<(), FileError> {
        match self.find(name) {
            Ok((real, text)) => {
                self.inputs.push(real.clone());
                self.open.push(real);
                // A part that can be compiled alone has a preamble and an end of its own.
                let mut part = Scanner(&text);
                let is_whole = text.contains("\\documentclass");
                if is_whole {
                    part.through("\\begin{document}");
                }
                self.add(if is_whole && !part.0.is_empty() {
                    part.environment("document")
                } else {
                    &text
                })?;
                self.open.pop();
            }
            Err(reason) => self.text += &format!("\\{UNREAD}{{The input “{name}”: {reason}}}"),
        }
        Ok(())
    }

    /// The real path and the text, or why it is not read.
    fn find(&self, name: &str) -> Result<(PathBuf, String), String> {
        const OUTSIDE: &str = "it lies outside the folder";
        if self.open.len() > DEEPEST {
            return Err(format!("it is more than {DEEPEST} inputs deep"));
        }
        // Not even looked up: on Windows, such a path can name another computer.
        if Path::new(name).has_root() {
            return Err(OUTSIDE.into());
        }
        // TeX looks where it is run, which is usually the main file's folder.
        let folders = self.open.iter().map(|file| folder_of(file)).chain([self.folder.to_owned()]);
        let real = folders
            .flat_map(|folder| [folder.join(format!("{name}.tex")), folder.join(name)])
            .find_map(|path| path.canonicalize().ok().filter(|real| real.is_file()))
            .ok_or_else(|| FileError::Missing.to_string())?;
        let within = real.strip_prefix(self.folder).map_err(|_| OUTSIDE)?;
        if within.iter().any(|part| part.as_encoded_bytes().starts_with(b".")) {
            return Err("it is hidden".into());
        }
        if self.open.contains(&real) {
            return Err("it would take in itself".into());
        }
        let text = bytes_of(&real).and_then(|bytes| Ok(decode(&bytes)?));
        Ok((real, text.map_err(|error| error.to_string())?))
    }
}
