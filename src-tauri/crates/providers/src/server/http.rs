//! Requests to one server. Its secrets go in here, and nothing that comes out holds them.

use std::{
    cmp::Reverse,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use conclave_engine::Stop;
use reqwest::{Client, Response, Url, header, redirect};
use serde_json::Value;

use super::{Address, Error, Result, Secrets};
use crate::POLL;

const CONNECTING: Duration = Duration::from_secs(10);
const LOOKING_UP: Duration = Duration::from_secs(30);
/// A reply can wait for a model to load, for other people's requests, and for a long prompt to be read.
const REPLYING: Duration = Duration::from_secs(600);
/// Of a list, an error, or one event of a stream.
pub(super) const MOST_BYTES: usize = 8 << 20;
const MOST_SAID_CHARS: usize = 300;

pub struct Server {
    pub address: Address,
    secrets: Secrets,
    client: Client,
    /// For replies.
    pub(super) patience: Patience,
}

/// How long a server may be silent. Requests that share one wait for as long as any of them is being
/// answered, since a server that takes one at a time keeps the others in a queue.
#[derive(Clone)]
pub(super) struct Patience {
    silence: Duration,
    last_heard: Arc<Mutex<Instant>>,
}

/// The body of an answer, as it arrives.
pub(super) struct Body {
    response: Response,
    patience: Patience,
    /// The longest first, so that none is left in part.
    secrets: Vec<String>,
}

/// Runs `work` until it ends or is stopped. Its connections close with it.
pub(super) fn block_on<T>(stop: &Stop, work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|cause| Error::Unreachable(cause.to_string()))?;
    let outcome = runtime.block_on(async {
        let mut work = std::pin::pin!(work);
        while !stop.is_requested() {
            if let Ok(outcome) = tokio::time::timeout(POLL, &mut work).await {
                return outcome;
            }
        }
        Err(Error::Stopped)
    });
    // Dropping it would wait for a name lookup that hangs.
    runtime.shutdown_background();
    outcome
}

/// Only the innermost cause, since the outer ones name the URL with its query.
fn unreachable(error: reqwest::Error) -> Error {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |at| at.source());
    Error::Unreachable(causes.last().map(ToString::to_string).unwrap_or_default())
}

impl Server {
    pub fn new(address: Address, secrets: Secrets) -> Result<Self> {
        let mut client = Client::builder()
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECTING)
            // A connection cannot outlive the runtime of the call that made it.
            .pool_max_idle_per_host(0);
        // A proxy could read plain HTTP. For HTTPS it is only a tunnel.
        if !address.is_encrypted() || address.is_loopback() {
            client = client.no_proxy();
        }
        if !address.is_encrypted() {
            client = client.tls_certs_only([]);
        }
        let client = client.build().map_err(unreachable)?;
        Ok(Self { address, secrets, client, patience: Patience::new(REPLYING) })
    }

    /// The names of its models. A key that it would refuse is refused here, where that shows.
    pub fn models(&self, stop: &Stop) -> Result<Vec<String>> {
        block_on(stop, async {
            let listed = self.listed().await?;
            if let Some(first) = listed.first() {
                super::model::properties(self, first, None).await?;
            }
            Ok(names(&listed))
        })
    }

    pub(super) async fn listed(&self) -> Result<Vec<Value>> {
        match self.get("models").await.map(|mut list| list.get_mut("data").map(Value::take)) {
            Ok(Some(Value::Array(listed))) => Ok(listed),
            // Ollama's, before it has a model.
            Ok(Some(Value::Null)) => Ok(Vec::new()),
            Ok(_) | Err(Error::Refused { status: 404 | 405 | 501, .. }) => Err(Error::NoApi),
            Err(other) => Err(other),
        }
    }

    pub(super) async fn get(&self, path: &str) -> Result<Value> {
        self.get_about(path, None).await
    }

    pub(super) async fn get_about(&self, path: &str, model: Option<&str>) -> Result<Value> {
        let mut url = self.address.endpoint(path, &self.secrets);
        if let Some(model) = model {
            url.query_pairs_mut().append_pair("model", model);
        }
        let bytes = self.send(url, None, Patience::new(LOOKING_UP)).await?.whole().await?;
        serde_json::from_slice(&bytes).map_err(|_| Error::NoApi)
    }

    pub(super) async fn chat(&self, request: &Value) -> Result<Body> {
        let url = self.address.endpoint("chat/completions", &self.secrets);
        self.send(url, Some(request), self.patience.clone()).await
    }

    async fn send(&self, url: Url, json: Option<&Value>, patience: Patience) -> Result<Body> {
        let mut request = match json {
            Some(json) => self.client.post(url).json(json),
            None => self.client.get(url),
        };
        if let Some(key) = self.secrets.key() {
            request = request.bearer_auth(key);
        }
        let request = request.build().map_err(unreachable)?;
        let mut secrets = self.secrets.forms();
        let encoded = text_of(request.headers(), header::AUTHORIZATION);
        secrets.extend(encoded.and_then(|sent| Some(sent.split_once(' ')?.1.to_owned())));
        secrets.sort_by_key(|secret| Reverse(secret.len()));

        let response = patience.wait(self.client.execute(request)).await?;
        let mut body = Body { response: response.map_err(unreachable)?, patience, secrets };
        let headers = body.response.headers();
        Err(match body.response.status().as_u16() {
            200..=299 => return Ok(body),
            300..=399 => {
                let to = text_of(headers, header::LOCATION).and_then(|to| Address::parse(to).ok());
                let harmless = |to: &Address| body.hide(&to.to_string()) == to.to_string();
                Error::Redirected(to.map(|(to, _)| to).filter(harmless))
            }
            // What a server says of a wrong key often quotes part of it.
            status @ (401 | 403) => {
                Error::Unauthorized { status, had_key: !self.secrets.is_empty() }
            }
            429 => Error::Busy(text_of(headers, header::RETRY_AFTER).and_then(|s| s.parse().ok())),
            status => {
                let bytes = body.whole().await.unwrap_or_default();
                let plain = || Value::from(String::from_utf8_lossy(&bytes));
                body.refusal(status, &serde_json::from_slice(&bytes).unwrap_or_else(|_| plain()))
            }
        })
    }
}

pub(super) fn names(listed: &[Value]) -> Vec<String> {
    let names = listed.iter().filter_map(|model| model["id"].as_str());
    names.filter(|name| !name.contains(char::is_control)).map(str::to_owned).collect()
}

fn text_of(headers: &header::HeaderMap, name: header::HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

impl Patience {
    pub fn new(silence: Duration) -> Self {
        Self { silence, last_heard: Arc::new(Mutex::new(Instant::now())) }
    }

    async fn wait<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let last_heard = || self.last_heard.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut work, mut since) = (std::pin::pin!(work), Instant::now());
        loop {
            let deadline = (since + self.silence).into();
            if let Ok(outcome) = tokio::time::timeout_at(deadline, &mut work).await {
                *last_heard() = Instant::now();
                return Ok(outcome);
            }
            let heard = *last_heard();
            if heard <= since {
                return Err(Error::Stalled(self.silence.as_secs()));
            }
            since = heard;
        }
    }
}

impl Body {
    /// Adds what comes next to `bytes`. False at the end.
    pub async fn more(&mut self, bytes: &mut Vec<u8>) -> Result<bool> {
        let chunk = self.patience.wait(self.response.chunk()).await?;
        let Some(chunk) = chunk.map_err(|_| Error::CutShort)? else { return Ok(false) };
        bytes.extend_from_slice(&chunk);
        if bytes.len() > MOST_BYTES { Err(Error::NoApi) } else { Ok(true) }
    }

    pub async fn whole(&mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while self.more(&mut bytes).await? {}
        Ok(bytes)
    }

    pub fn is_of_type(&self, kind: &str) -> bool {
        text_of(self.response.headers(), header::CONTENT_TYPE).is_some_and(|is| is.contains(kind))
    }

    /// From the JSON of an error, in any of the shapes that servers give it.
    pub fn refusal(&self, status: u16, json: &Value) -> Error {
        let places = [&json["error"]["message"], &json["error"], &json["message"], &json["detail"]];
        let said = places.into_iter().chain([json]).find_map(Value::as_str);
        let said =
            self.hide(said.filter(|said| !said.trim().is_empty()).unwrap_or("no reason given"));
        let words = said.split_whitespace().collect::<Vec<_>>().join(" ");
        let shown = words.chars().filter(|c| !c.is_control()).take(MOST_SAID_CHARS);
        Error::of_status(status, shown.collect())
    }

    fn hide(&self, text: &str) -> String {
        self.secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "…"))
    }
}
