//! Models' names, and the names of their files. No name leads out of the folder that it is used in.

use sha2::{Digest, Sha256};

use crate::{CATALOGUE, Entry, Source, WEIGHTS};

const MOST_CHARS: usize = 80;
const MOST_PARTS: usize = 999;

fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || "._-".contains(c)
}

/// Lower-case, and safe both in a shell and as a file's name.
pub fn simple(text: &str) -> String {
    let plain = text.to_ascii_lowercase().replace(|c| !is_plain(c), "-");
    let plain = plain[..plain.len().min(MOST_CHARS)].trim_matches(['.', '-']);
    if plain.is_empty() { "model".into() } else { plain.into() }
}

/// Tells apart two things that `simple` does not.
pub fn mark(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..4])
}

/// What the files of one of Conclave's own models are called.
pub fn key(model: &str) -> String {
    let model = model.to_lowercase();
    if simple(&model) == model {
        return model;
    }
    format!("{}-{}", simple(stem(model.rsplit('/').next().unwrap_or_default())), mark(&model))
}

/// For a model from a folder, which must not pass for one of the catalogue's.
pub fn own(text: &str) -> String {
    let name = simple(text);
    let taken = CATALOGUE.find(&name).is_some() || CATALOGUE.helper_named(&name).is_some();
    if taken { name + "-local" } else { name }
}

/// A split file's name as what is before its number, that number, and how many there are.
pub fn split(file: &str) -> Option<(&str, usize, usize)> {
    let (rest, count) = file.strip_suffix(".gguf")?.rsplit_once("-of-")?;
    let (stem, index) = rest.rsplit_once('-')?;
    let number = |digits: &str| {
        digits.parse().ok().filter(|number| digits.len() == 5 && (1..=MOST_PARTS).contains(number))
    };
    Some((stem, number(index)?, number(count)?))
}

/// A GGUF file's name without its extension and its part's number.
pub fn stem(file: &str) -> &str {
    split(file).map_or(file.strip_suffix(".gguf").unwrap_or(file), |(stem, ..)| stem)
}

fn part(stem: &str, index: usize, count: usize) -> String {
    format!("{stem}-{index:05}-of-{count:05}.gguf")
}

/// All the files of the model that `file` is a part of.
pub fn siblings(file: &str) -> Vec<String> {
    match split(file) {
        Some((stem, _, count)) => (1..=count).map(|index| part(stem, index, count)).collect(),
        None => vec![file.into()],
    }
}

/// The files of one of Conclave's own models that is in `count` parts.
pub fn files(model: &str, count: usize) -> Vec<String> {
    let key = key(model);
    match count {
        1 => vec![format!("{key}.gguf")],
        _ => (1..=count).map(|index| part(&key, index, count)).collect(),
    }
}

/// Whether it names something directly inside a folder, on any system.
pub fn is_file_name(name: &str) -> bool {
    let odd = |c: char| c.is_control() || r"/\:?#%".contains(c);
    !name.is_empty() && !name.starts_with('.') && !name.contains(odd)
}

impl Entry {
    /// The catalogue's entry, or one for `owner/repo/file.gguf`, `owner/repo` or the page of either.
    pub fn named(name: &str) -> Option<Self> {
        if let Some(entry) = CATALOGUE.find(name) {
            return Some(entry.clone());
        }
        let address = name.strip_prefix("https://").unwrap_or(name);
        let page = ["huggingface.co/", "hf.co/"].iter().find_map(|hub| address.strip_prefix(hub));
        let path = page.and_then(|page| page.split('?').next()).unwrap_or(name);
        let steps: Vec<_> = path.split('/').collect();
        let (owner, repository, inside) = match steps[..] {
            [owner, repository, "blob" | "resolve", "main", ref inside @ ..] if page.is_some() => {
                (owner, repository, inside)
            }
            [owner, repository, ref inside @ ..] => (owner, repository, inside),
            _ => return None,
        };
        let repository = format!("{owner}/{repository}");
        let sound = steps.iter().all(|step| is_file_name(step))
            && repository.chars().all(|c| is_plain(c) || c == '/')
            && path.ends_with(".gguf") != inside.is_empty();
        if !sound {
            return None;
        }
        let (name, file) = match inside {
            [] => (repository.clone(), WEIGHTS.to_owned()),
            _ => {
                let first = siblings(&inside.join("/")).swap_remove(0);
                (format!("{repository}/{first}"), first)
            }
        };
        let same = |entry: &&Entry| {
            entry.source.repository.eq_ignore_ascii_case(&repository) && entry.source.file == file
        };
        Some(CATALOGUE.models.iter().find(same).cloned().unwrap_or_else(|| Self {
            title: stem(name.rsplit('/').next().unwrap_or_default()).into(),
            name,
            source: Source { repository, revision: "main".into(), file, ..Source::default() },
            ..Self::default()
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_on_the_hub_has_one_spelling() {
        for (given, expected) in [
            ("a/b", "a/b"),
            ("a/b/Q4/c d.gguf", "a/b/Q4/c d.gguf"),
            ("a/b/c-00002-of-00003.gguf", "a/b/c-00001-of-00003.gguf"),
            ("https://huggingface.co/a/b/resolve/main/c.gguf?download=true", "a/b/c.gguf"),
            ("hf.co/a/b", "a/b"),
            ("huggingfacetb/SmolLM2-135M-Instruct", "smollm2-135m"),
            ("Qwen/Qwen3-8B-GGUF/Qwen3-8B-Q4_K_M.gguf", "qwen3-8b"),
        ] {
            assert_eq!(Entry::named(given).unwrap().name, expected);
        }
    }

    #[test]
    fn no_name_leads_out_of_a_folder() {
        for name in [
            "../b/c.gguf",
            "a/../c.gguf",
            "a/b/../../c.gguf",
            "/a/b/c.gguf",
            "a/b//c.gguf",
            r"a/b/..\c.gguf",
            "C:/a/c.gguf",
            "a/b/%2e%2e/c.gguf",
            "a/c.gguf",
            "a/b/c.bin",
            "..",
            "",
            "父",
        ] {
            assert!(Entry::named(name).is_none(), "{name}");
            assert!(files(name, 2).iter().all(|file| is_file_name(file)), "{name}");
        }
        assert_ne!(key("a/b/c.gguf"), key("a/x/c.gguf"));
    }
}
