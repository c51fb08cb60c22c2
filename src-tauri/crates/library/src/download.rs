//! Fetches a model's files through hf-hub, adding what that lacks: resuming, a stall timeout, a prompt
//! stop and a check of the hash.

use std::{
    fs::{self, File, OpenOptions},
    io::{Read, Write},
    path::Path,
    time::{Duration, Instant},
};

use conclave_engine::Stop;
use futures_util::StreamExt;
use hf_hub::{HFClient, HFError, HFRepository, RepoTypeModel};
use sha2::{Digest, Sha256};

use crate::{Error, POLL, Result, Source, Stage, Watcher, pin::Pin};

const STALL: Duration = Duration::from_secs(120);
/// How often in a row a transfer may break without having got further.
const FRUITLESS_TRIES: usize = 2;

struct Transfer<'a> {
    repository: HFRepository<RepoTypeModel>,
    file: &'a str,
    pin: Pin,
}

pub fn files(
    endpoint: Option<&str>,
    source: &Source,
    small_files: &[&str],
    folder: &Path,
    watcher: &mut Watcher,
) -> Result<()> {
    if std::env::var("HF_HUB_OFFLINE")
        .is_ok_and(|value| ["1", "true", "yes", "on"].contains(&value.to_lowercase().as_str()))
    {
        return Err(Error::Hub("HF_HUB_OFFLINE is set, so nothing is downloaded".into()));
    }
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let weights = folder.join(&source.file);
    let fetched = runtime.block_on(async {
        let builder = endpoint
            .into_iter()
            .fold(HFClient::builder().retry_max_attempts(2), |builder, url| builder.endpoint(url));
        let (owner, name) = hf_hub::split_id(&source.repository);
        let client = builder.build().map_err(advice)?;
        watcher.report(Stage::Downloading, size_of_part(&weights), source.bytes)?;
        let pin = patiently(Pin::of(source, client.endpoint()), watcher.stop).await??;
        let transfer = Transfer { repository: client.model(owner, name), file: &source.file, pin };
        for name in small_files {
            transfer.small_file(name, folder, watcher.stop).await?;
        }
        transfer.weights(&weights, watcher).await.map(|()| transfer.pin)
    });
    // Dropping it would wait for a name lookup that hangs.
    runtime.shutdown_background();
    verify(&weights, &fetched?, watcher)
}

fn size_of_part(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}

impl Transfer<'_> {
    async fn small_file(&self, name: &str, folder: &Path, stop: &Stop) -> Result<()> {
        let request =
            self.repository.download_file_stream().filename(name).revision(&self.pin.revision);
        let (_, mut stream) = patiently(request.send(), stop).await?.map_err(advice)?;
        let mut bytes = Vec::new();
        while let Some(chunk) = patiently(stream.next(), stop).await? {
            bytes.extend_from_slice(&chunk.map_err(advice)?);
        }
        let mut file = File::create(folder.join(name))?;
        file.write_all(&bytes)?;
        Ok(file.sync_all()?)
    }

    async fn weights(&self, path: &Path, watcher: &mut Watcher<'_>) -> Result<()> {
        let mut fruitless = 0;
        while size_of_part(path) < self.pin.bytes {
            let before = size_of_part(path);
            let cause = match self.rest_of_weights(path, watcher).await {
                Err(Error::Hub(cause)) => cause,
                Err(other) => return Err(other),
                Ok(()) => "the hub sent less than the whole file".into(),
            };
            fruitless = if size_of_part(path) > before { 0 } else { fruitless + 1 };
            if fruitless == FRUITLESS_TRIES {
                return Err(Error::Hub(cause));
            }
        }
        Ok(())
    }

    async fn rest_of_weights(&self, path: &Path, watcher: &mut Watcher<'_>) -> Result<()> {
        let (mut done, total) = (size_of_part(path), self.pin.bytes);
        let request =
            self.repository.download_file_stream().filename(self.file).revision(&self.pin.revision);
        let request = request.maybe_range((done > 0).then_some(done..total));
        let (length, mut stream) =
            patiently(request.send(), watcher.stop).await?.map_err(advice)?;
        if done > 0 && length == Some(total) {
            // The server ignored the range.
            File::create(path)?;
            done = 0;
        }
        let mut file = OpenOptions::new().create(true).append(true).open(path)?;
        while let Some(chunk) = patiently(stream.next(), watcher.stop).await? {
            let chunk = chunk.map_err(advice)?;
            file.write_all(&chunk)?;
            done += chunk.len() as u64;
            if done > total {
                break;
            }
            watcher.report(Stage::Downloading, done, total)?;
        }
        Ok(())
    }
}

async fn patiently<T>(work: impl Future<Output = T>, stop: &Stop) -> Result<T> {
    let (mut work, began) = (std::pin::pin!(work), Instant::now());
    while !stop.is_requested() {
        match tokio::time::timeout(POLL, &mut work).await {
            Ok(result) => return Ok(result),
            Err(_) if began.elapsed() > STALL => {
                return Err(Error::Hub(
                    "the download has stalled. Try again, and it will resume".into(),
                ));
            }
            Err(_) => {}
        }
    }
    Err(Error::Stopped)
}

fn verify(path: &Path, pin: &Pin, watcher: &mut Watcher) -> Result<()> {
    let (mut file, mut hash, mut buffer, mut done) =
        (File::open(path)?, Sha256::new(), vec![0; 1 << 20], 0);
    while let count @ 1.. = file.read(&mut buffer)? {
        hash.update(&buffer[..count]);
        done += count as u64;
        watcher.report(Stage::Verifying, done, pin.bytes)?;
    }
    if hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect::<String>() != pin.sha256 {
        fs::remove_file(path)?;
        return Err(Error::Hub(
            "the download's SHA-256 is wrong, so it was discarded. Try again".into(),
        ));
    }
    Ok(())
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
