//! Which bytes a download has to be.

use reqwest::{Response, Url, redirect::Policy};

use crate::{Error, Hub, Result, Source};

pub const MOST_REDIRECTS: usize = 5;

pub struct Pin {
    pub file: String,
    pub revision: String,
    pub bytes: u64,
    pub sha256: String,
}

impl Pin {
    /// As the catalogue has it or, where that gives no hash, as the hub has it now.
    pub async fn of(source: &Source, file: String, hub: &Hub) -> Result<Self> {
        let Source { repository, revision, bytes, sha256, .. } = source;
        if let Some(sha256) = sha256.clone() {
            return Ok(Self { file, revision: revision.clone(), bytes: *bytes, sha256 });
        }
        let answer = head(hub.url(repository, revision, &file)?, hub).await?;
        let header = |names: &[&str]| {
            names.iter().find_map(|&name| answer.headers().get(name)?.to_str().ok())
        };
        let sha256 = header(&["x-linked-etag", "etag"])
            .map(|tag| tag.trim_start_matches("W/").trim_matches('"').to_lowercase())
            .filter(|tag| tag.len() == 64);
        let bytes = header(&["x-linked-size", "content-length"]).and_then(|size| size.parse().ok());
        let (sha256, bytes) = sha256.zip(bytes).ok_or_else(|| {
            Error::Hub(
                "the hub gives no SHA-256 for it. If you use a mirror, check its address".into(),
            )
        })?;
        let revision = header(&["x-repo-commit"]).unwrap_or(revision).into();
        Ok(Self { file, revision, bytes, sha256 })
    }
}

/// Follows a renamed repository, but not the way to the file's storage: the hash comes with that
/// redirect, and the storage has tags of its own.
async fn head(url: Url, hub: &Hub) -> Result<Response> {
    let within_hub = Policy::custom(|next| {
        let renamed = next.url().origin() == next.previous()[0].origin()
            && next.url().path().contains("/resolve/");
        if renamed && next.previous().len() < MOST_REDIRECTS { next.follow() } else { next.stop() }
    });
    let client = Hub::client().redirect(within_hub).build()?;
    Ok(hub.signed(client.head(url))?.send().await?.error_for_status()?)
}
