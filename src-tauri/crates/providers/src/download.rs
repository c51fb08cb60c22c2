//! Fetches a model's files by plain HTTP from the hub's `resolve` addresses, which every mirror has.
//! The hub serves what it stores with Xet that way too. A transfer resumes, and stops promptly.

use std::{
    fs::{File, OpenOptions},
    io::Write,
    path::Path,
    time::Instant,
};

use reqwest::{
    Client, RequestBuilder, Response, StatusCode,
    header::{LOCATION, RANGE},
    redirect::Policy,
};
use tokio::runtime::Runtime;

use crate::{
    Error, Hub, POLL, Result, Source, Stage, Watcher,
    pin::{MOST_REDIRECTS, Pin},
    size_of_file,
};

/// How often in a row a transfer may break without having got further.
const FRUITLESS_TRIES: usize = 2;
/// Of a file that is read whole: several times the largest tokenizer.
pub const MOST_SMALL_BYTES: usize = 128 << 20;

/// The way to one repository.
pub struct Connection {
    runtime: Option<Runtime>,
    /// It may carry the token, so it follows no redirect that leaves the hub.
    within_hub: Client,
    to_storage: Client,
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
        let within_hub = Policy::custom(|next| {
            let stays = next.url().origin() == next.previous()[0].origin();
            if stays && next.previous().len() < MOST_REDIRECTS {
                next.follow()
            } else {
                next.stop()
            }
        });
        Ok(Self {
            runtime: Some(runtime),
            within_hub: Hub::client().redirect(within_hub).build()?,
            to_storage: Hub::client().build()?,
            source: source.clone(),
            hub: hub.clone(),
        })
    }

    pub fn pin(&self, file: String, watcher: &mut Watcher) -> Result<Pin> {
        self.wait(Pin::of(&self.source, file, &self.hub), &mut || watcher.go_on())?
    }

    /// None if the repository has no such file.
    pub fn small_file(&self, name: &str, watcher: &mut Watcher) -> Result<Option<Vec<u8>>> {
        let waiting = &mut || watcher.go_on();
        let outcome = match self.whole(name, waiting) {
            Err(Error::Hub(_)) => self.whole(name, waiting),
            first => first,
        };
        match outcome {
            Err(Error::NotOnHub(_)) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    fn whole(&self, name: &str, waiting: &mut dyn FnMut() -> Result<()>) -> Result<Vec<u8>> {
        let mut answer = self.get(&self.source.revision, name, 0, waiting)?;
        let mut bytes = Vec::new();
        while let Some(chunk) = self.wait(answer.chunk(), waiting)?? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > MOST_SMALL_BYTES {
                return Err(Error::Refused(format!("its {name} is too large")));
            }
        }
        Ok(bytes)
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
        let mut answer = self.get(&pin.revision, &pin.file, done, &mut || report(done))?;
        if done > 0 && answer.status() != StatusCode::PARTIAL_CONTENT {
            if answer.content_length() != Some(total) {
                return Err(Error::Hub("the hub sent something other than the file".into()));
            }
            // The server ignored the range.
            File::create(path)?;
            done = 0;
        }
        let mut file = OpenOptions::new().create(true).append(true).open(path)?;
        while let Some(chunk) = self.wait(answer.chunk(), &mut || report(done))?? {
            file.write_all(&chunk)?;
            done += chunk.len() as u64;
            if done > total {
                break;
            }
        }
        Ok(file.sync_all()?)
    }

    /// Asks for a file's bytes after the first `from`.
    fn get(
        &self,
        revision: &str,
        file: &str,
        from: u64,
        waiting: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Response> {
        let url = self.hub.url(&self.source.repository, revision, file)?;
        let mut send = |request: RequestBuilder| -> Result<Response> {
            let request =
                if from > 0 { request.header(RANGE, format!("bytes={from}-")) } else { request };
            Ok(self.wait(async { request.send().await?.error_for_status() }, waiting)??)
        };
        let answer = send(self.hub.signed(self.within_hub.get(url))?)?;
        if !answer.status().is_redirection() {
            return Ok(answer);
        }
        let storage =
            answer.headers().get(LOCATION).and_then(|to| answer.url().join(to.to_str().ok()?).ok());
        send(
            self.to_storage
                .get(storage.ok_or(Error::Hub("the hub's redirect leads nowhere".into()))?),
        )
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
