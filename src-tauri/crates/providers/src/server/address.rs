//! Parts a server's URL into what may be stored and shown, and what may not.

use std::{fmt, net::IpAddr};

use percent_encoding::percent_decode_str;
use reqwest::Url;
use serde::{Deserialize, Serialize};

use super::{Error, Result};

const VERSION: &str = "/v1";
const ENDPOINTS: [&str; 2] = ["/chat/completions", "/models"];

/// The root of an API, with no credentials and no query.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Address(Url);

/// It has no `Debug`, so that it cannot slip into a message.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Secrets {
    key: Option<String>,
    /// These three are as the URL had them.
    user: Option<String>,
    password: Option<String>,
    query: Option<String>,
}

impl Address {
    /// No error repeats what was given, since that may hold a password.
    pub fn parse(given: &str) -> Result<(Self, Secrets)> {
        let url = Url::parse(given.trim()).ok();
        let mut url = url.filter(|url| ["http", "https"].contains(&url.scheme())).ok_or(
            Error::Given("a server's address is an http or https URL, like http://localhost:8080"),
        )?;
        // The sign of a password with a / or a ? in it, part of which has been taken for the host.
        let after_host = [Some(url.path()), url.query(), url.fragment()];
        if after_host.iter().flatten().any(|part| part.contains('@')) {
            return Err(Error::Given(
                "the server's address has an @ after its host. Percent-encode its password and its query",
            ));
        }
        let part = |part: Option<&str>| part.filter(|part| !part.is_empty()).map(str::to_owned);
        let secrets = Secrets {
            key: None,
            user: part(Some(url.username())),
            password: part(url.password()),
            query: part(url.query()),
        };
        Secrets::default().write_into(&mut url);
        url.set_fragment(None);
        let path = url.path().trim_end_matches('/');
        let root = ENDPOINTS.iter().find_map(|end| path.strip_suffix(end)).unwrap_or(path);
        let root = if root.is_empty() { VERSION } else { root }.to_owned();
        url.set_path(&root);
        Ok((Self(url), secrets))
    }

    /// Such as "localhost:8080".
    pub fn name(&self) -> &str {
        let whole = self.0.as_str();
        let name = whole.split_once("://").map_or(whole, |(_, name)| name);
        name.strip_suffix(VERSION).unwrap_or(name)
    }

    pub(super) fn is_encrypted(&self) -> bool {
        self.0.scheme() == "https"
    }

    pub(super) fn is_loopback(&self) -> bool {
        let host = self.0.host_str().unwrap_or_default().trim_matches(['[', ']']);
        host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }

    /// An endpoint under the root. One that begins with "../" is beside it.
    pub(super) fn endpoint(&self, path: &str, secrets: &Secrets) -> Url {
        let mut url = self.0.clone();
        url.set_path(&format!("{}/{path}", self.0.path()));
        secrets.write_into(&mut url);
        url
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Secrets {
    /// A blank key is none.
    pub fn with_key(self, key: Option<&str>) -> Result<Self> {
        let Some(key) = key.map(str::trim).filter(|key| !key.is_empty()) else { return Ok(self) };
        if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::Given("the server's key has a space or a character beyond ASCII"));
        }
        if self.user.is_some() || self.password.is_some() {
            return Err(Error::Given("give a server a key or a user and password, not both"));
        }
        Ok(Self { key: Some(key.to_owned()), ..self })
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    fn write_into(&self, url: &mut Url) {
        // Both fail only for a URL without a host, which no http URL is.
        let _has_a_host = url.set_username(self.user.as_deref().unwrap_or_default());
        let _has_a_host = url.set_password(self.password.as_deref());
        url.set_query(self.query.as_deref());
    }

    /// Every form in which a server might repeat one of them.
    pub(super) fn forms(&self) -> Vec<String> {
        let pairs = self.query.iter().flat_map(|query| query.split('&'));
        let values = pairs.map(|pair| pair.split_once('=').map_or(pair, |(_, value)| value));
        let own = [&self.key, &self.user, &self.password].into_iter().flatten();
        let given = own.map(String::as_str).chain(values).filter(|form| !form.is_empty());
        let decoded = |form: &str| percent_decode_str(form).decode_utf8_lossy().into_owned();
        given
            .flat_map(|form| [form.to_owned(), decoded(form), decoded(&form.replace('+', " "))])
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_the_root_of_the_api_and_holds_no_secret() {
        for (given, address, name) in [
            ("http://localhost:8080", "http://localhost:8080/v1", "localhost:8080"),
            (" HTTP://Box:80/v1/ ", "http://box/v1", "box"),
            ("https://box/ai/v1/chat/completions#x", "https://box/ai/v1", "box/ai"),
            ("https://me:p%40ss@[::1]:9/api?key=k", "https://[::1]:9/api", "[::1]:9/api"),
        ] {
            let (parsed, _) = Address::parse(given).unwrap();
            assert_eq!((&*parsed.to_string(), parsed.name()), (address, name));
        }
        let (address, secrets) = Address::parse("http://me:p%40ss@box/ai/v1?key=k").unwrap();
        let beside = address.endpoint("../props", &secrets);
        assert_eq!(beside.as_str(), "http://me:p%40ss@box/ai/props?key=k");
        assert!(
            ["p@ss", "p%40ss", "k"].iter().all(|form| secrets.forms().contains(&(*form).into()))
        );
    }

    #[test]
    fn a_refusal_does_not_repeat_what_was_given() {
        for given in ["me:hush@box", "ftp://me:hush@box", "http://me:12/hush@box", "http://:hush"] {
            let message = Address::parse(given).err().unwrap().to_string();
            assert!(!message.contains("hush"), "{message}");
        }
        assert!(Secrets::default().with_key(Some("a\r\nb: c")).is_err());
    }
}
