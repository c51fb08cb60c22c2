//! Fetches a model's files through hf-hub, adding what that lacks: resuming, a stall timeout and a
//! prompt stop.

use std::{
    fs::{File, OpenOptions},
    io::Write,
    path::Path,
    time::Instant,
};

use futures_util::StreamExt;
use hf_hub::{HFClient, HFError, HFRepository, RepoTypeModel};
use tokio::runtime::Runtime;

use crate::{Error, Hub, POLL, Result, Source, Stage, Watcher, pin::Pin, size_of_file};

/// How often in a row a transfer may break without having got further.
const FRUITLESS_TRIES: usize = 2;
/// Of a file that is read whole: several times the largest tokenizer.
pub const MOST_SMALL_BYTES: usize = 128 << 20;

/// The way to one repository.
pub struct Connection {
    runtime: Option<Runtime>,
    repository: HFRepository<RepoTypeModel>,
    source: Source,
    hub: Hub,
}

impl Drop for Connection {
    fn drop(&mut self) {
        // Dropping it would wait for a name lookup that hangs.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

impl Connection {
    pub fn open(hub: &Hub, source: &Source) -> Result<Self> {
        if hub.offline {
            return Err(Error::Hub("HF_HUB_OFFLINE is set, so nothing is downloaded".into()));
        }
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let builder = HFClient::builder().retry_max_attempts(2).endpoint(&hub.endpoint);
        let builder = hub.token.iter().fold(builder, |builder, token| builder.token(token));
        let client = runtime.block_on(async { builder.build() }).map_err(|cause| {
            Error::Hub(format!("HF_ENDPOINT {:?} cannot be used: {cause}", hub.endpoint))
        })?;
        let (owner, name) = hf_hub::split_id(&source.repository);
        let repository = client.model(owner, name);
        Ok(Self { runtime: Some(runtime), repository, source: source.clone(), hub: hub.clone() })
    }

    pub fn pin(&self, file: String, watcher: &mut Watcher) -> Result<Pin> {
        self.wait(Pin::of(&self.source, file, &self.hub), &mut || watcher.go_on())?
    }

    /// None if the repository has no such file.
    pub fn small_file(&self, name: &str, watcher: &mut Watcher) -> Result<Option<Vec<u8>>> {
        let request =
            self.repository.download_file_stream().filename(name).revision(&self.source.revision);
        let waiting = &mut || watcher.go_on();
        let (_, mut stream) = match self.wait(request.send(), waiting)?.map_err(advice) {
            Err(Error::NotOnHub(_)) => return Ok(None),
            answer => answer?,
        };
        let mut bytes = Vec::new();
        while let Some(chunk) = self.wait(stream.next(), waiting)? {
            bytes.extend_from_slice(&chunk.map_err(advice)?);
            if bytes.len() > MOST_SMALL_BYTES {
                return Err(Error::Refused(format!("its {name} is too large")));
            }
        }
        Ok(Some(bytes))
    }

    /// Brings `path` up to the pin's size. Progress is told as part of `total`, after `before`.
    pub fn weights(
        &self,
        pin: &Pin,
        path: &Path,
        [before, total]: [u64; 2],
        watcher: &mut Watcher,
    ) -> Result<()> {
        let report = &mut |done| watcher.report(Stage::Downloading, before + done, total);
        let mut fruitless = 0;
        while size_of_file(path) < pin.bytes {
            let had = size_of_file(path);
            let cause = match self.rest_of_weights(pin, path, report) {
                Err(Error::Hub(cause)) => cause,
                Err(other) => return Err(other),
                Ok(()) => "the hub sent less than the whole file".into(),
            };
            fruitless = if size_of_file(path) > had { 0 } else { fruitless + 1 };
            if fruitless == FRUITLESS_TRIES {
                return Err(Error::Hub(cause));
            }
        }
        Ok(())
    }

    fn rest_of_weights(
        &self,
        pin: &Pin,
        path: &Path,
        report: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<()> {
        let (mut done, total) = (size_of_file(path), pin.bytes);
        let request =
            self.repository.download_file_stream().filename(&pin.file).revision(&pin.revision);
        let request = request.maybe_range((done > 0).then_some(done..total));
        let (length, mut stream) =
            self.wait(request.send(), &mut || report(done))?.map_err(advice)?;
        if done > 0 && length == Some(total) {
            // The server ignored the range.
            File::create(path)?;
            done = 0;
        }
        let mut file = OpenOptions::new().create(true).append(true).open(path)?;
        while let Some(chunk) = self.wait(stream.next(), &mut || report(done))? {
            let chunk = chunk.map_err(advice)?;
            file.write_all(&chunk)?;
            done += chunk.len() as u64;
            if done > total {
                break;
            }
        }
        Ok(file.sync_all()?)
    }

    /// Calls `waiting` first, and often until the work is done.
    fn wait<T>(
        &self,
        work: impl Future<Output = T>,
        waiting: &mut dyn FnMut() -> Result<()>,
    ) -> Result<T> {
        self.runtime.as_ref().expect("it is taken only on drop").block_on(async {
            let (mut work, began) = (std::pin::pin!(work), Instant::now());
            while began.elapsed() < self.hub.stall {
                waiting()?;
                if let Ok(result) = tokio::time::timeout(POLL, &mut work).await {
                    return Ok(result);
                }
            }
            Err(Error::Hub("the download has stalled. Try again, and it will resume".into()))
        })
    }
}

fn advice(error: HFError) -> Error {
    match error {
        HFError::AuthRequired { .. } => Error::hub(Some(401)),
        HFError::Forbidden { .. } => Error::hub(Some(403)),
        HFError::RateLimited { .. } => Error::hub(Some(429)),
        HFError::RepoNotFound { .. }
        | HFError::RevisionNotFound { .. }
        | HFError::EntryNotFound { .. } => Error::hub(Some(404)),
        HFError::Request { .. } => Error::hub(None),
        other => Error::Hub(other.to_string()),
    }
}
