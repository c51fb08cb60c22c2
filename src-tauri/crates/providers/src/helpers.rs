//! Helper models, each in a folder of its own.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use crate::{
    Error, Helper, ModelFolder, Result, Watcher, check_space,
    checkpoint::Checkpoint,
    convert,
    download::Connection,
    install::{download, holds_the_weights, remove_if_there},
    lock, size_of_file,
};

impl ModelFolder {
    pub fn helper_path(&self, helper: &Helper) -> PathBuf {
        self.folder.join(&helper.name)
    }

    pub fn get_helper(&self, helper: &Helper, watcher: &mut Watcher) -> Result<()> {
        let source = &helper.source;
        let bytes = source.bytes + helper.quantized_bytes.unwrap_or(0);
        self.install_helper(helper, bytes, watcher, |work, watcher| {
            for folder in self.hub.snapshots(source) {
                let whole = helper.small_files.iter().all(|file| folder.join(file).is_file());
                if whole && holds_the_weights(&folder, source, watcher)? {
                    let copy = |file: &str| fs::copy(folder.join(file), work.join(file)).map(drop);
                    helper.small_files.iter().try_for_each(|file| copy(file))?;
                    return match helper.quantized_bytes {
                        Some(_) => quantize(helper, &folder, work, watcher),
                        None => Ok(copy(&source.file)?),
                    };
                }
            }
            let connection = Connection::open(&self.hub, source)?;
            for name in &helper.small_files {
                let bytes = connection.small_file(name, watcher)?.ok_or(Error::hub(Some(404)))?;
                let mut file = File::create(work.join(name))?;
                io::Write::write_all(&mut file, &bytes)?;
                file.sync_all()?;
            }
            let pin = connection.pin(source.file.clone(), watcher)?;
            download(&connection, &[pin], work, watcher)?;
            helper.quantized_bytes.map_or(Ok(()), |_| quantize(helper, work, work, watcher))
        })
    }

    pub fn has_helper(&self, helper: &Helper) -> bool {
        let (file, bytes) = helper.weights();
        size_of_file(&self.helper_path(helper).join(file)) == bytes
    }

    /// Unless it is there, `build` fills a folder with its files.
    pub(crate) fn install_helper(
        &self,
        helper: &Helper,
        bytes: u64,
        watcher: &mut Watcher,
        build: impl FnOnce(&Path, &mut Watcher) -> Result<()>,
    ) -> Result<()> {
        let target = self.helper_path(helper);
        if self.has_helper(helper) {
            return Ok(());
        }
        let _one_download = lock(&target.with_added_extension("lock"), watcher)?;
        if self.has_helper(helper) {
            return Ok(());
        }
        let work = target.with_added_extension("partial");
        let fetched = size_of_file(&work.join(&helper.source.file));
        check_space(&self.folder, bytes.saturating_sub(fetched))?;
        fs::create_dir_all(&work)?;
        build(&work, watcher).inspect_err(|_| {
            let _unless_it_holds_a_part = fs::remove_dir(&work);
        })?;
        if helper.quantized_bytes.is_some() {
            remove_if_there(&work.join(&helper.source.file))?;
        }
        if target.exists() {
            fs::remove_dir_all(&target)?;
        }
        Ok(fs::rename(work, target)?)
    }
}

fn quantize(helper: &Helper, from: &Path, to: &Path, watcher: &mut Watcher) -> Result<()> {
    let checkpoint = Checkpoint::open(from, std::slice::from_ref(&helper.source.file))?;
    convert::shrink(&checkpoint, &to.join(helper.weights().0), watcher)
}
