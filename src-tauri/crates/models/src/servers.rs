//! The user's own servers. A session refers to a model on one as `MODEL@URL`, which holds no secret:
//! those stay in memory, or in one private file.

use std::{collections::HashMap, fs, io, sync::Arc};

use conclave_engine::Pace;
use conclave_home::write_file;
use conclave_providers::server::{self, Address, KEY_VARIABLE, Model, Secrets, Server};
use conclave_record::{Failure, Remedy, Result, served_as};
use serde::{Deserialize, Serialize};

use crate::{Models, ServerView, Watch, locked};

const FILE: &str = "servers.json";

#[derive(Serialize, Deserialize)]
struct Added {
    url: String,
    #[serde(flatten)]
    secrets: Secrets,
    /// As the server named them when it was added.
    #[serde(default)]
    models: Vec<String>,
}

/// What this process has been told, and has found out.
#[derive(Default)]
pub struct Known {
    secrets: HashMap<Address, Secrets>,
    models: HashMap<String, Arc<Model>>,
    paces: HashMap<String, Pace>,
}

pub fn failure(url: &str, cause: server::Error) -> Failure {
    let message = format!("the server at {url} {cause}");
    match cause {
        server::Error::Stopped => Failure::stopped(),
        server::Error::Given(why) => Failure::bad_input(why),
        server::Error::NoModel { .. } => Failure::bad_input(message),
        server::Error::Unauthorized { .. } => {
            Failure::failed(message).mended_by(Remedy::GiveServerKey)
        }
        server::Error::Overflow(_) => Failure::failed(message).mended_by(Remedy::LowerContext),
        _ => Failure::failed(message),
    }
}

fn parse(url: &str) -> Result<(Address, Secrets)> {
    Address::parse(url).map_err(Failure::bad_input)
}

impl Added {
    fn address(&self) -> Option<Address> {
        Some(Address::parse(&self.url).ok()?.0)
    }

    fn view(&self) -> Option<ServerView> {
        let address = self.address()?;
        Some(ServerView {
            name: address.name().into(),
            url: address.to_string(),
            has_key: !self.secrets.is_empty(),
            models: self.models.iter().map(|name| format!("{name}@{address}")).collect(),
        })
    }
}

impl Models {
    pub fn servers(&self) -> Result<Vec<ServerView>> {
        Ok(self.added()?.iter().filter_map(Added::view).collect())
    }

    /// Asks the server for its models. Adding it again renews them, and keeps its key unless it is
    /// given another.
    pub fn add_server(&self, url: &str, key: Option<&str>, watch: Watch) -> Result<ServerView> {
        let (address, secrets) = self.find_server(url)?;
        let secrets = secrets.with_key(key).map_err(Failure::bad_input)?;
        let url = address.to_string();
        let asked = if secrets.is_empty() { self.secrets(&address)? } else { secrets.clone() };
        let models = list(&address, asked, watch)?;
        self.change_added(|all| {
            let earlier = all.extract_if(.., |one| one.address().as_ref() == Some(&address)).last();
            let kept = earlier.filter(|_| secrets.is_empty()).map(|earlier| earlier.secrets);
            let added = all.push_mut(Added { url, secrets: kept.unwrap_or(secrets), models });
            Ok(added.view().expect("it was parsed"))
        })
    }

    /// Takes its name or its URL, and erases its key.
    pub fn remove_server(&self, name: &str) -> Result<()> {
        let (address, _) = self.find_server(name)?;
        self.change_added(|all| {
            let removed =
                all.extract_if(.., |one| one.address().as_ref() == Some(&address)).count();
            let unknown = || Failure::bad_input(format!("the server {address} has not been added"));
            if removed == 0 { Err(unknown()) } else { Ok(()) }
        })
    }

    /// Says which server the key in the environment is for, and returns its URL. No other gets it.
    pub fn name_server(&self, given: &str) -> Result<String> {
        let (address, secrets) = self.find_server(given)?;
        let key = std::env::var_os(KEY_VARIABLE).map(|key| key.to_string_lossy().into_owned());
        self.keep_secrets(&address, secrets.with_key(key.as_deref()).map_err(Failure::bad_input)?);
        Ok(address.to_string())
    }

    /// The names of the models that a server has now.
    pub fn models_on(&self, url: &str, watch: Watch) -> Result<Vec<String>> {
        let (address, _) = parse(url)?;
        list(&address, self.secrets(&address)?, watch)
    }

    /// None unless `given` names a server's model. Any secret in it is taken out, and remembered.
    pub(crate) fn server_reference(&self, given: &str) -> Result<Option<String>> {
        let Some((name, url)) = served_as(given) else {
            // Any other refusal would repeat it.
            return match Address::parse(given) {
                Ok((address, secrets)) if !secrets.is_empty() => Err(Failure::bad_input(format!(
                    "{address} is not a model. A model on a server is written as MODEL@URL"
                ))),
                _ => Ok(None),
            };
        };
        let ((address, secrets), name) = (parse(url)?, name.trim());
        if name.is_empty() || name.contains(char::is_control) {
            return Err(Failure::bad_input(format!("name a model on the server {address}")));
        }
        self.keep_secrets(&address, secrets);
        Ok(Some(format!("{name}@{address}")))
    }

    /// For a model that a file names. Files travel, so none may choose where the user's words go.
    pub fn added_server_reference(&self, given: &str) -> Result<Option<String>> {
        let Some((name, url)) = served_as(given) else { return Ok(None) };
        let url = parse(url)?.0.to_string();
        if !self.servers()?.iter().any(|server| server.url == url) {
            return Err(Failure::bad_input(format!(
                "the config names the server {url}, which you have not added. Add it if you trust it"
            )));
        }
        self.server_reference(&format!("{name}@{url}"))
    }

    /// None for a model on this computer. A server's is tried out on first use.
    pub(crate) fn served(&self, model: &str, watch: Watch) -> Result<Option<Arc<Model>>> {
        let Some((name, url)) = served_as(model) else { return Ok(None) };
        if let Some(known) = locked(&self.servers).models.get(model) {
            return Ok(Some(Arc::clone(known)));
        }
        let (address, _) = parse(url)?;
        let secrets = self.secrets(&address)?;
        let served = Server::new(address, secrets)
            .and_then(|server| Model::connect(server, name, watch.stop))
            .map_err(|cause| failure(url, cause))?;
        if !served.listed_instead.is_empty() {
            let listed = served.listed_instead.join(", ");
            let text = format!("The server at {url} answers to {name}, but lists only: {listed}");
            watch.notify(text);
        }
        let served = Arc::new(served);
        locked(&self.servers).models.insert(model.to_owned(), Arc::clone(&served));
        Ok(Some(served))
    }

    /// A server can come back with another model, context or speed.
    pub(crate) fn forget_served(&self) {
        let mut known = locked(&self.servers);
        known.models.clear();
        known.paces.clear();
    }

    pub(crate) fn served_pace(&self, model: &str, served: &Model, watch: Watch) -> Result<Pace> {
        if let Some(known) = locked(&self.servers).paces.get(model) {
            return Ok(known.clone());
        }
        let pace = served.pace(watch.stop).map_err(|cause| failure(&served.url(), cause))?;
        locked(&self.servers).paces.insert(model.to_owned(), pace.clone());
        Ok(pace)
    }

    /// By the name of one that was added, or by any URL.
    fn find_server(&self, given: &str) -> Result<(Address, Secrets)> {
        let mut added = self.added()?.into_iter().filter_map(|one| one.address());
        match added.find(|address| address.name().eq_ignore_ascii_case(given.trim())) {
            Some(address) => Ok((address, Secrets::default())),
            None => parse(given),
        }
    }

    fn keep_secrets(&self, address: &Address, secrets: Secrets) {
        if !secrets.is_empty() {
            locked(&self.servers).secrets.insert(address.clone(), secrets);
        }
    }

    fn secrets(&self, address: &Address) -> Result<Secrets> {
        if let Some(given) = locked(&self.servers).secrets.get(address) {
            return Ok(given.clone());
        }
        let added = self.added()?.into_iter().find(|one| one.address().as_ref() == Some(address));
        Ok(added.map(|one| one.secrets).unwrap_or_default())
    }

    fn added(&self) -> Result<Vec<Added>> {
        let path = self.home.path(FILE);
        let bytes = match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            read => read.map_err(|cause| Failure::unreadable(&path, cause))?,
        };
        // The parser's own words could quote a key.
        serde_json::from_slice(&bytes).map_err(|cause| {
            let advice = "Mend it, or delete it and add the servers again";
            Failure::unreadable(&path, format!("line {} is damaged. {advice}", cause.line()))
        })
    }

    fn change_added<T>(&self, change: impl FnOnce(&mut Vec<Added>) -> Result<T>) -> Result<T> {
        let _one_writer = self.home.lock_database()?;
        let mut all = self.added()?;
        let outcome = change(&mut all)?;
        let json = serde_json::to_vec_pretty(&all).map_err(Failure::failed)?;
        write_file(&self.home.path(FILE), &json)?;
        *locked(&self.servers) = Known::default();
        Ok(outcome)
    }
}

fn list(address: &Address, secrets: Secrets, watch: Watch) -> Result<Vec<String>> {
    let models = Server::new(address.clone(), secrets).and_then(|server| server.models(watch.stop));
    models.map_err(|cause| failure(&address.to_string(), cause))
}
