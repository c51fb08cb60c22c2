//! Helper models, each in a folder of its own.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use crate::{
    Error, Helper, ModelFolder, Result, Watcher, check_space,
    download::Connection,
    install::{download, holds_the_weights},
    lock, size_of_file,
};

impl ModelFolder {
    pub fn helper_path(&self, helper: &Helper) -> PathBuf {
        self.folder.join(&helper.name)
    }

    pub fn get_helper(&self, helper: &Helper, watcher: &mut Watcher) -> Result<()> {
        let source = &helper.source;
        self.install_helper(helper, source.bytes, watcher, |work, watcher| {
            for folder in self.hub.snapshots(source) {
                let whole = helper.files().all(|file| folder.join(file).is_file());
                if whole && holds_the_weights(&folder, source, watcher)? {
                    let copy =
                        |file: &String| fs::copy(folder.join(file), work.join(file)).map(drop);
                    return Ok(helper.files().try_for_each(copy)?);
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
            download(&connection, &[pin], work, watcher).map(drop)
        })
    }

    pub fn has_helper(&self, helper: &Helper) -> bool {
        size_of_file(&self.helper_path(helper).join(&helper.source.file)) == helper.source.bytes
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
        if target.exists() {
            fs::remove_dir_all(&target)?;
        }
        Ok(fs::rename(work, target)?)
    }
}
