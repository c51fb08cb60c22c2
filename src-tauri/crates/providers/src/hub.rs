//! The hub's settings, as its own clients read them from the environment, and their cache.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use reqwest::{Client, ClientBuilder, RequestBuilder, Url};

use crate::{Error, Result, Source, name, paths_in};

const STALL_SECONDS: u64 = 60;

#[derive(Clone)]
pub struct Hub {
    endpoint: String,
    token: Option<String>,
    pub(crate) offline: bool,
    pub(crate) cache: Option<PathBuf>,
    /// How long a transfer may be silent.
    pub(crate) stall: Duration,
}

impl Hub {
    /// `variable` looks one up.
    pub fn new(home: Option<&Path>, variable: &dyn Fn(&str) -> Option<String>) -> Self {
        let path = |name: &str| variable(name).map(PathBuf::from);
        let is_on = |name: &str| {
            variable(name)
                .is_some_and(|on| ["1", "true", "yes", "on"].contains(&&*on.to_lowercase()))
        };
        let caches = path("XDG_CACHE_HOME").or(home.map(|home| home.join(".cache")));
        let own = path("HF_HOME").or(caches.map(|caches| caches.join("huggingface")));
        let inside = |name: &str| own.as_ref().map(|own| own.join(name));
        let saved = || fs::read_to_string(path("HF_TOKEN_PATH").or(inside("token"))?).ok();
        let token = variable("HF_TOKEN").or_else(saved).map(|token| token.trim().to_owned());
        let stall = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse().ok());
        Self {
            endpoint: variable("HF_ENDPOINT").unwrap_or("https://huggingface.co".into()),
            token: token
                .filter(|token| !token.is_empty() && !is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")),
            offline: is_on("HF_HUB_OFFLINE"),
            cache: path("HF_HUB_CACHE").or(path("HUGGINGFACE_HUB_CACHE")).or(inside("hub")),
            stall: Duration::from_secs(stall.unwrap_or(STALL_SECONDS).max(1)),
        }
    }

    pub(crate) fn client() -> ClientBuilder {
        Client::builder().user_agent("conclave")
    }

    pub(crate) fn url(&self, repository: &str, revision: &str, file: &str) -> Result<Url> {
        let endpoint = self.endpoint.trim_end_matches('/');
        let url = Url::parse(&format!("{endpoint}/{repository}/resolve/{revision}/{file}")).ok();
        url.filter(|url| ["http", "https"].contains(&url.scheme())).ok_or_else(|| {
            Error::Hub(format!("HF_ENDPOINT {endpoint:?} is not an http or https address"))
        })
    }

    pub(crate) fn signed(&self, request: RequestBuilder) -> Result<RequestBuilder> {
        if self.token.as_ref().is_some_and(|token| !token.bytes().all(|it| it.is_ascii_graphic())) {
            return Err(Error::Hub(
                "HF_TOKEN, or the token's file, holds more than a token".into(),
            ));
        }
        Ok(self.token.iter().fold(request, RequestBuilder::bearer_auth))
    }

    /// The folders in which the cache may hold a source's files, its own revision's first.
    pub(crate) fn snapshots(&self, source: &Source) -> Vec<PathBuf> {
        let name = format!("models--{}", source.repository.replace('/', "--"));
        let mut all: Vec<_> =
            self.cache.iter().flat_map(|cache| snapshots(&cache.join(&name))).collect();
        all.sort_by_key(|snapshot| !snapshot.ends_with(&source.revision));
        all
    }

    /// A ready-made model that the cache holds in all its parts.
    pub(crate) fn cached(&self, source: &Source) -> Option<PathBuf> {
        let files = name::siblings(&source.file);
        let whole = |folder: &PathBuf| files.iter().all(|file| folder.join(file).is_file());
        let folder = self.snapshots(source).into_iter().find(whole)?;
        source.is_ready_made().then(|| folder.join(&source.file))
    }
}

/// Those of one repository in the cache, the main branch's first.
pub fn snapshots(repository: &Path) -> Vec<PathBuf> {
    let main = fs::read_to_string(repository.join("refs/main")).unwrap_or_default();
    let mut all = paths_in(&repository.join("snapshots"));
    all.sort_by_key(|snapshot| !snapshot.ends_with(main.trim()));
    all
}
