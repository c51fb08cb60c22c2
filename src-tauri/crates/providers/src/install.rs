//! Putting a model into Conclave's own folder, and taking it out.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use conclave_engine::ModelFile;

use crate::{
    CONFIG, Entry, Error, ModelFolder, Record, Result, Source, Stage, Watcher, check_space,
    checkpoint::Checkpoint,
    convert,
    download::Connection,
    file_name, lock, name, paths_in,
    pin::Pin,
    record::{self, Hash},
    size_of_file,
    supported::{self, Description},
    template,
};

/// What a model would be made of. Placing an order writes nothing.
pub struct Order {
    entry: Entry,
    /// None for a ready-made file.
    description: Option<Description>,
    from: Origin,
}

enum Origin {
    Hub(Box<Connection>, Vec<Pin>),
    /// A checkpoint's, which is only read.
    Folder(PathBuf),
}

impl Order {
    pub fn download_bytes(&self) -> u64 {
        match &self.from {
            Origin::Hub(_, pins) => pins.iter().fold(0, |all, pin| all.saturating_add(pin.bytes)),
            Origin::Folder(_) => 0,
        }
    }

    /// Of a checkpoint, the most that it will be.
    pub fn installed_bytes(&self) -> u64 {
        match (&self.description, &self.from) {
            (None, _) => self.download_bytes(),
            (Some(_), Origin::Hub(..)) => self.download_bytes() / 5 * 3,
            (Some(description), Origin::Folder(folder)) => {
                let sizes = description.shards.iter().map(|file| size_of_file(&folder.join(file)));
                sizes.sum::<u64>() / 5 * 3
            }
        }
    }
}

impl ModelFolder {
    /// The file to open: Conclave's own, or else the same in the hub clients' cache.
    pub fn file_of(&self, entry: &Entry) -> Option<PathBuf> {
        let usable = |path: &PathBuf| self.header(path).is_ok();
        self.own_file(&entry.name).or_else(|| self.hub.cached(&entry.source).filter(usable))
    }

    /// How much of a paused download is there.
    pub fn partial_bytes(&self, model: &str) -> u64 {
        let parts = paths_in(&self.beside(model, "partial"));
        let fetched = |path: &&PathBuf| file_name(path) != convert::QUANTIZED;
        parts.iter().filter(fetched).map(|path| size_of_file(path)).sum()
    }

    /// A checkpoint that cannot be used is refused here, before any of its weights are fetched.
    pub fn order(&self, entry: &Entry, watcher: &mut Watcher) -> Result<Order> {
        let source = &entry.source;
        if !source.is_ready_made() {
            for folder in self.hub.snapshots(source) {
                if let Ok(order) = Self::order_from(&folder, entry.clone())
                    && holds_the_weights(&folder, source, watcher)?
                {
                    return Ok(order);
                }
            }
        }
        let connection = Connection::open(&self.hub, source)?;
        let description = match source.is_ready_made() {
            true => None,
            false => {
                Some(Description::read(&mut |name| match connection.small_file(name, watcher)? {
                    None if name == CONFIG => Err(Error::NotOnHub(format!(
                        "the hub has no checkpoint of that name (404). For a GGUF file, write {}/FILE.gguf",
                        source.repository
                    ))),
                    bytes => Ok(bytes),
                })?)
            }
        };
        let files =
            description.as_ref().map_or(name::siblings(&source.file), |is| is.shards.clone());
        let pins =
            files.into_iter().map(|file| connection.pin(file, watcher)).collect::<Result<_>>()?;
        Ok(Order { entry: entry.clone(), description, from: Origin::Hub(connection.into(), pins) })
    }

    fn order_from(folder: &Path, entry: Entry) -> Result<Order> {
        let description = Description::read(&mut |name| supported::read_small(&folder.join(name)))?;
        Checkpoint::open(folder, &description.shards)?;
        Ok(Order { entry, description: Some(description), from: Origin::Folder(folder.into()) })
    }

    /// For a checkpoint on this computer, which is named after its folder.
    pub fn order_folder(&self, folder: &Path) -> Result<(String, Order)> {
        let title = file_name(&folder.canonicalize()?);
        let name = name::own(&title);
        if self.is_intact(&name) {
            return Err(taken(&name));
        }
        Ok((name.clone(), Self::order_from(folder, Entry { name, title, ..Entry::default() })?))
    }

    pub(crate) fn is_intact(&self, model: &str) -> bool {
        self.own_file(model)
            .is_some_and(|path| self.check(model).is_ok() && self.header(&path).is_ok())
    }

    /// Unless the model is there by now. A stopped download resumes.
    pub fn fill(&self, order: &Order, watcher: &mut Watcher) -> Result<()> {
        let Order { entry, description, from } = order;
        let _one_download = lock(&self.beside(&entry.name, "lock"), watcher)?;
        if self.is_intact(&entry.name) {
            return Ok(());
        }
        // A checkpoint and its quantized file are there together.
        let quantized = if description.is_some() { order.installed_bytes() } else { 0 };
        let needed = order.download_bytes().saturating_add(quantized);
        check_space(&self.folder, needed.saturating_sub(self.partial_bytes(&entry.name)))?;
        let template = entry.template.clone().or_else(|| self.record(&entry.name)?.template);
        let record =
            Record { download_bytes: order.download_bytes(), template, ..Record::of(entry) };
        let work = self.beside(&entry.name, "partial");
        fs::create_dir_all(&work)?;
        let mut build = || {
            let (folder, fetched) = match from {
                Origin::Folder(folder) => (folder, Vec::new()),
                Origin::Hub(connection, pins) => {
                    if self.own_file(&entry.name).is_none() {
                        self.keep(&record)?;
                    }
                    (&work, download(connection, pins, &work, watcher)?)
                }
            };
            let Some(description) = description else { return self.place(&record, fetched) };
            let file = work.join(convert::QUANTIZED);
            let checkpoint = Checkpoint::open(folder, &description.shards)?;
            convert::to_gguf(&checkpoint, description, entry, &file, watcher)?;
            let hash = record::hash(&file, &mut io::sink(), watcher)?;
            self.place(&record, vec![(file, hash)])
        };
        let built = build();
        let refused = matches!(built, Err(Error::Refused(_)));
        if built.is_ok() || refused || self.partial_bytes(&entry.name) == 0 {
            fs::remove_dir_all(&work)?;
            if self.own_file(&entry.name).is_none() {
                remove_if_there(&self.beside(&entry.name, "json"))?;
            }
        }
        built
    }

    /// Moves a model's files into place, if they can be used. The first goes last, so that a model
    /// that is there is whole.
    pub(crate) fn place(&self, record: &Record, files: Vec<(PathBuf, Hash)>) -> Result<()> {
        let opened = template::open_with(&files[0].0, record.template.clone());
        opened.and_then(ModelFile::of).map_err(|cause| match cause {
            conclave_engine::Error::NoTemplate | conclave_engine::Error::Template(_) => {
                Error::Template(cause)
            }
            _ => Error::Refused(format!("its file {cause}")),
        })?;
        self.own_files(&record.name).iter().try_for_each(|old| remove_if_there(old))?;
        let (mut record, names) = (record.clone(), name::files(&record.name, files.len()));
        (record.files, record.checked) = Default::default();
        for (name, (path, hash)) in names.iter().zip(&files) {
            record.files.insert(name.clone(), hash.clone());
            record.checked.extend(record::stamp(path).map(|now| (name.clone(), (now, true))));
        }
        self.keep(&record)?;
        for (name, (path, _)) in names.iter().zip(&files).rev() {
            fs::rename(path, self.folder.join(name))?;
        }
        Ok(())
    }

    /// Deletes one of Conclave's own models, or its paused download. False if there is neither.
    pub fn remove(&self, model: &str) -> Result<bool> {
        let work = self.beside(model, "partial");
        if self.own_file(model).is_none() && self.record(model).is_none() && !work.exists() {
            return Ok(false);
        }
        let lock = File::create(self.beside(model, "lock"))?;
        lock.try_lock()
            .map_err(|_| Error::Refused("it is being fetched. Pause that first".into()))?;
        if work.exists() {
            fs::remove_dir_all(work)?;
        }
        let mut files = self.own_files(model).into_iter().chain([self.beside(model, "json")]);
        files.try_for_each(|file| remove_if_there(&file)).map(|()| true)
    }
}

pub(crate) fn taken(model: &str) -> Error {
    Error::Refused(format!("a model named {model} is installed already. Remove that one first"))
}

pub(crate) fn remove_if_there(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause.into()),
        _ => Ok(()),
    }
}

/// As far as the source says which they are.
pub(crate) fn holds_the_weights(
    folder: &Path,
    source: &Source,
    watcher: &mut Watcher,
) -> Result<bool> {
    let Some(sha256) = &source.sha256 else { return Ok(true) };
    let path = folder.join(&source.file);
    Ok(size_of_file(&path) == source.bytes
        && record::hash(&path, &mut io::sink(), watcher)?.sha256 == *sha256)
}

/// Fetches the files into `work`, and then checks them.
pub(crate) fn download(
    connection: &Connection,
    pins: &[Pin],
    work: &Path,
    watcher: &mut Watcher,
) -> Result<Vec<(PathBuf, Hash)>> {
    let path = |pin: &Pin| work.join(file_name(Path::new(&pin.file)));
    let (mut before, total) = (0, pins.iter().map(|pin| pin.bytes).sum());
    for pin in pins {
        connection.weights(pin, &path(pin), [before, total], watcher)?;
        before += pin.bytes;
    }
    watcher.report(Stage::Downloading, total, total)?;
    let verified = |pin: &Pin| {
        let hash = record::hash(&path(pin), &mut io::sink(), watcher)?;
        if hash.sha256 != pin.sha256 {
            fs::remove_file(path(pin))?;
            return Err(Error::Hub(
                "the download's SHA-256 is wrong, so it was discarded. Try again".into(),
            ));
        }
        Ok((path(pin), hash))
    };
    pins.iter().map(verified).collect()
}
