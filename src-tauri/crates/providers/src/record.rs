//! What is kept beside each of Conclave's own models: its name, and the hashes of its files.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

use crate::{
    Entry, Error, ModelFolder, Result, Stage, Watcher, lock, name, paths_in, size_of_file,
};

/// A file's size and when it last changed, in microseconds.
pub type Stamp = (u64, u64);

pub fn stamp(path: &Path) -> Option<Stamp> {
    let about = fs::metadata(path).ok()?;
    let changed = about.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    Some((about.len(), changed.as_micros() as u64))
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hash {
    pub bytes: u64,
    pub sha256: String,
}

/// By the file's name.
pub type Hashes = BTreeMap<String, Hash>;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    pub title: String,
    pub license: String,
    pub download_bytes: u64,
    /// A chat template that the user has named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) template: Option<String>,
    /// Empty until it is installed.
    pub(crate) files: Hashes,
    /// Each file as it was when it was last hashed, and whether the hash was right.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) checked: BTreeMap<String, (Stamp, bool)>,
}

impl Record {
    pub fn of(entry: &Entry) -> Self {
        Self {
            name: entry.name.clone(),
            title: entry.title.clone(),
            license: entry.license.clone(),
            download_bytes: entry.source.bytes,
            template: entry.template.clone(),
            ..Self::default()
        }
    }

    /// Whether its name is one that Conclave gives, and its files are the ones of that name.
    pub(crate) fn is_sound(&self) -> bool {
        let on_hub = Entry::named(&self.name).is_some_and(|entry| entry.name == self.name);
        (on_hub || name::own(&self.name) == self.name)
            && self.files.keys().eq(&name::files(&self.name, self.files.len()))
    }

    fn read(path: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(path).ok()?).ok().filter(Self::is_sound)
    }
}

/// Reads a file through, passing it on to `copy`.
pub fn hash(path: &Path, copy: &mut dyn Write, watcher: &mut Watcher) -> Result<Hash> {
    let (mut file, total) = (File::open(path)?, size_of_file(path));
    let (mut sum, mut buffer, mut bytes) = (Sha256::new(), vec![0; 1 << 20], 0);
    while let count @ 1.. = file.read(&mut buffer)? {
        sum.update(&buffer[..count]);
        copy.write_all(&buffer[..count])?;
        bytes += count as u64;
        watcher.report(Stage::Verifying, bytes, total)?;
    }
    Ok(Hash { bytes, sha256: hex::encode(sum.finalize()) })
}

/// Whole or not at all.
pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    let folder = path.parent().expect("it is in a folder");
    let mut builder = tempfile::Builder::new();
    let mut file = builder.suffix(".partial").make_in(folder, |path| File::create_new(path))?;
    file.write_all(&serde_json::to_vec_pretty(value).map_err(io::Error::other)?)?;
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop).map_err(|cause| cause.error)?)
}

/// A list that is empty until it is first written.
pub fn read_json<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    match fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(T::default()),
        bytes => serde_json::from_slice(&bytes?).map_err(|cause| {
            Error::Refused(format!("{} is damaged ({cause}). Mend or delete it", path.display()))
        }),
    }
}

pub fn change_json<T: DeserializeOwned + Serialize + Default>(
    path: &Path,
    change: impl FnOnce(&mut T),
) -> Result<()> {
    let _one_change = Watcher::none(|watcher| lock(&path.with_added_extension("lock"), watcher))?;
    let mut list = read_json(path)?;
    change(&mut list);
    write_json(path, &list)
}

impl ModelFolder {
    /// Of a model that is installed, or whose download has begun.
    pub fn record(&self, model: &str) -> Option<Record> {
        Record::read(&self.beside(model, "json"))
    }

    pub fn records(&self) -> Vec<Record> {
        let paths = paths_in(&self.folder).into_iter();
        let paths = paths.filter(|path| path.to_string_lossy().ends_with(".gguf.json"));
        paths.filter_map(|path| Record::read(&path)).collect()
    }

    pub(crate) fn keep(&self, record: &Record) -> Result<()> {
        write_json(&self.beside(&record.name, "json"), record)
    }

    /// Where one of Conclave's own models is, or would be.
    pub(crate) fn own_files(&self, model: &str) -> Vec<PathBuf> {
        let count = self.record(model).map_or(1, |record| record.files.len().max(1));
        name::files(model, count).iter().map(|file| self.folder.join(file)).collect()
    }

    /// The file to open, if the model is installed. `check` says whether it is still as it came.
    pub fn own_file(&self, model: &str) -> Option<PathBuf> {
        Some(self.own_files(model).swap_remove(0)).filter(|path| path.exists())
    }

    /// Hashes again only a file that has changed since it last was, so it is nearly always quick.
    pub fn check(&self, model: &str) -> Result<()> {
        Watcher::none(|watcher| self.verify(model, false, watcher))
    }

    /// Hashing `afresh` also finds what a failing disk has changed.
    pub fn verify(&self, model: &str, afresh: bool, watcher: &mut Watcher) -> Result<()> {
        let Some(mut record) = self.record(model) else { return Ok(()) };
        for (file, expected) in &record.files {
            let path = self.folder.join(file);
            let now =
                stamp(&path).ok_or_else(|| Error::Altered(format!("lacks its file {file}")))?;
            if now.0 < expected.bytes {
                let has = format!("it has {} of its {} bytes", now.0, expected.bytes);
                return Err(Error::Altered(format!("is truncated: {has}")));
            }
            let intact = match record.checked.get(file) {
                Some(&(then, intact)) if then == now && !afresh => intact,
                _ => {
                    let intact = hash(&path, &mut io::sink(), watcher)? == *expected;
                    record.checked.insert(file.clone(), (now, intact));
                    let unchanged = self.record(model).is_some_and(|is| is.files == record.files);
                    let _or_it_is_hashed_again = unchanged.then(|| self.keep(&record));
                    intact
                }
            };
            if !intact {
                return Err(Error::Altered("has been altered: its SHA-256 is wrong".into()));
            }
        }
        Ok(())
    }
}
