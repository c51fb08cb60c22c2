//! One model on a server, and what the two can do. That is found by trying, since it differs from
//! one version and one chat template to the next.

use conclave_engine::{Message, Role, Sampling, Stop};
use serde_json::Value;

use super::{
    Error, Request, Result, Server,
    dialect::{self, Dialect, Fields},
    http::{self, block_on},
    pattern::Pattern,
    stream::{Heard, Stream},
    text,
};

/// For a server that does not tell its own.
const USUAL_CONTEXT: usize = 8192;
/// The smallest default of Ollama and LM Studio, which can drop part of a longer prompt without a word.
const DESKTOP_CONTEXT: usize = 4096;
const MOST_AT_ONCE: usize = 8;
/// No model says this unless it is made to.
const FORCED: &str = " Zq7x";
const TRIAL_TOKENS: usize = 200;

pub struct Model {
    pub(super) server: Server,
    pub(super) name: String,
    pub(super) dialect: Dialect,
    pub(super) at_once: usize,
    /// Its slots may share one context, and all fail when that is full.
    pub(super) shares_context: bool,
    /// These two are none unless the server tells.
    pub context: Option<usize>,
    pub parameters: Option<usize>,
    /// The names that the server lists, if it has answered to another.
    pub listed_instead: Vec<String>,
}

fn number(value: &Value) -> Option<usize> {
    value.as_u64().filter(|&number| number > 0)?.try_into().ok()
}

fn fields_of(listed: &Value) -> Fields {
    match listed["owned_by"].as_str() {
        Some("llamacpp") => Fields::Llama,
        Some("vllm") => Fields::Vllm,
        _ => Fields::Standard,
    }
}

/// What a llama-server says of itself. Unlike its list of models, this is behind its key.
/// As a router it tells of a `model` only if that is named, and loads it to do so.
pub(super) async fn properties(
    server: &Server,
    listed: &Value,
    model: Option<&str>,
) -> Result<Value> {
    if fields_of(listed) != Fields::Llama {
        return Ok(Value::Null);
    }
    match server.get_about("../props", model).await {
        Err(refused @ Error::Unauthorized { status: 401, .. }) => Err(refused),
        other => Ok(other.unwrap_or_default()),
    }
}

/// LM Studio's own list. It answers 200 at any address, so only the list's form tells that it is one.
async fn lm_studio_models(server: &Server) -> Option<Vec<Value>> {
    let list = server.get("../api/v1/models").await.ok()?;
    let models = list["models"].as_array()?;
    models.iter().any(|model| model["loaded_instances"].is_array()).then(|| models.clone())
}

/// The model and the loaded instance of it that answer to a name, which is that of either.
fn instance_named<'a>(models: &'a [Value], name: &str) -> Option<(&'a Value, &'a Value)> {
    let mut loaded = models.iter().flat_map(|model| {
        let instances = model["loaded_instances"].as_array().into_iter().flatten();
        instances.map(move |instance| (model, instance))
    });
    let own = loaded.clone().find(|(_, instance)| instance["id"] == name);
    own.or_else(|| loaded.find(|(model, _)| model["key"] == name))
}

/// From "134.52M", "8.0B" or "26B-A4B".
fn size(written: &Value) -> Option<usize> {
    let written = written.as_str()?.split('-').next()?;
    let in_unit =
        |(unit, scale): (char, f64)| Some(written.strip_suffix(unit)?.parse::<f64>().ok()? * scale);
    [('M', 1e6), ('B', 1e9), ('T', 1e12)].into_iter().find_map(in_unit).map(|size| size as usize)
}

/// Whether a server has refused the form of a request, so that a plainer one may do.
fn refused<T>(outcome: &Result<T>) -> bool {
    matches!(outcome, Err(Error::Refused { status: 400 | 422 | 500 | 501, .. }))
}

impl Model {
    /// Sends a few short requests that hold nothing of the user's.
    pub fn connect(server: Server, name: &str, stop: &Stop) -> Result<Self> {
        block_on(stop, Self::try_out(server, name))
    }

    pub fn url(&self) -> String {
        self.server.address.to_string()
    }

    async fn try_out(server: Server, name: &str) -> Result<Self> {
        // Some servers only chat.
        let listed = match server.listed().await {
            Err(Error::NoApi) => None,
            listed => Some(listed?),
        };
        let (has_list, listed) = (listed.is_some(), listed.unwrap_or_default());
        let is_it = |id: &Value| *id == name || *id == format!("{name}:latest");
        let own = listed.iter().find(|model| is_it(&model["id"]));
        // llama-server answers with its one model, whatever the name.
        let entry = own.or(listed.first()).unwrap_or(&Value::Null);
        let mut fields = fields_of(entry);
        let loaded = async |server: &Server| {
            server.get("../api/ps").await.ok()?.get_mut("models").map(Value::take)
        };
        if has_list && fields == Fields::Standard {
            if loaded(&server).await.is_some() {
                fields = Fields::Ollama;
            } else if lm_studio_models(&server).await.is_some() {
                fields = Fields::LmStudio;
            }
        }
        let mut model = Self {
            server,
            name: name.to_owned(),
            dialect: Dialect::new(fields),
            at_once: MOST_AT_ONCE,
            shares_context: matches!(fields, Fields::Llama | Fields::LmStudio),
            context: None,
            parameters: number(&entry["meta"]["n_params"]),
            listed_instead: if own.is_some() { Vec::new() } else { http::names(&listed) },
        };
        match model.find_dialect().await {
            Err(Error::NoModel { .. } | Error::Refused { status: 405 | 501, .. }) if !has_list => {
                return Err(Error::NoApi);
            }
            Err(Error::NoModel { .. } | Error::Refused { status: 400, .. })
                if !model.listed_instead.is_empty() =>
            {
                return Err(Error::NoModel { name: model.name, listed: model.listed_instead });
            }
            found => found?,
        }

        // The trial has had the model loaded, so these are the figures that it runs with.
        let properties = properties(&model.server, entry, Some(name)).await?;
        let told = [
            &properties["default_generation_settings"]["n_ctx"],
            &entry["meta"]["n_ctx"],
            &entry["max_model_len"],
            &entry["context_length"],
        ];
        model.context = told.into_iter().find_map(number);
        let mut slots = number(&properties["total_slots"]);
        if fields == Fields::Ollama {
            let loaded = loaded(&model.server).await.unwrap_or_default();
            let own = loaded.as_array().into_iter().flatten().find(|one| is_it(&one["name"]));
            let own = own.unwrap_or(&Value::Null);
            model.context = number(&own["context_length"]).or(Some(DESKTOP_CONTEXT));
            model.parameters = size(&own["details"]["parameter_size"]);
        }
        if fields == Fields::LmStudio {
            let models = lm_studio_models(&model.server).await.unwrap_or_default();
            let (own, instance) =
                instance_named(&models, name).unwrap_or((&Value::Null, &Value::Null));
            model.context = number(&instance["config"]["context_length"]).or(Some(DESKTOP_CONTEXT));
            model.parameters = size(&own["params_string"]);
            slots = number(&instance["config"]["parallel"]);
        }
        model.at_once = slots.unwrap_or(MOST_AT_ONCE).min(MOST_AT_ONCE);
        Ok(model)
    }

    async fn find_dialect(&mut self) -> Result<()> {
        if self.dialect.continues() {
            for logprobs in [true, false] {
                self.dialect.logprobs = logprobs;
                let outcome = self.trial("Answer:", Some(FORCED)).await;
                if !refused(&outcome) {
                    let said = outcome?.said(false);
                    if text::after_prefill("Answer:", &said).trim() == FORCED.trim() {
                        return self.find_thinking().await;
                    }
                    break;
                }
            }
            self.dialect.fields = Fields::Standard;
        }
        let heard = loop {
            let outcome = self.trial("", None).await;
            self.dialect.fields = match self.dialect.fields {
                Fields::Ollama | Fields::LmStudio if refused(&outcome) => Fields::Standard,
                Fields::Standard if refused(&outcome) => Fields::Least,
                _ => break outcome?,
            };
        };
        self.dialect.thinks = heard.has_thought();
        self.dialect.begins_in_thought = heard.began_in_thought();
        for able in [(true, true), (true, false), (false, true)] {
            (self.dialect.schema, self.dialect.logprobs) = able;
            // That it takes the request is all that is asked: every reply is checked anyway.
            let outcome = self.open(&trial("", Some("OK"))).await;
            if !refused(&outcome) {
                return outcome.map(drop);
            }
        }
        (self.dialect.schema, self.dialect.logprobs) = (false, false);
        Ok(())
    }

    /// Of a model that goes on from an opening, after which none thinks.
    async fn find_thinking(&mut self) -> Result<()> {
        let heard = self.trial("", None).await?;
        if heard.has_thought() {
            let outcome = self.trial("", Some(FORCED)).await;
            self.dialect.pattern_needs_opening =
                refused(&outcome) || outcome?.said(false).trim() != FORCED.trim();
            self.dialect.thinks = true;
            self.dialect.begins_in_thought = heard.began_in_thought();
        }
        Ok(())
    }

    async fn trial(&mut self, opening: &str, pattern: Option<&str>) -> Result<Heard> {
        loop {
            let outcome = async {
                let mut stream = self.open(&trial(opening, pattern)).await?;
                while stream.advance().await? {}
                Ok(stream.heard)
            };
            let outcome = outcome.await;
            match &outcome {
                Err(Error::Refused { said, .. })
                    if self.dialect.system_role && said.to_lowercase().contains("role") =>
                {
                    self.dialect.system_role = false;
                }
                _ => return outcome,
            }
        }
    }

    pub(super) async fn open(&self, request: &Request) -> Result<Stream> {
        let pattern = request.pattern.as_deref().map(Pattern::new).transpose()?;
        let context = self.context.unwrap_or(USUAL_CONTEXT);
        let body = self.dialect.body(&self.name, context, request, pattern.as_ref());
        match self.server.chat(&body).await {
            Err(Error::Refused { status: 404, .. }) => {
                Err(Error::NoModel { name: self.name.clone(), listed: Vec::new() })
            }
            body => body.map(Stream::new),
        }
    }

    /// The messages as they are sent, each after its role, and an estimate of their tokens.
    pub fn prompt(&self, request: &Request) -> Result<(Vec<String>, usize)> {
        let pattern = request.pattern.as_deref().map(Pattern::new).transpose()?;
        let messages = self.dialect.messages(request, pattern.as_ref());
        let spare = self.dialect.reply_tokens(request) - request.most_tokens;
        let tokens = dialect::prompt_tokens(&messages) + spare;
        let pieces =
            messages.into_iter().enumerate().flat_map(|(at, Message { role, content })| {
                let gap = if at == 0 { "" } else { "\n\n" };
                [format!("{gap}{}:\n", dialect::role_name(role)), content]
            });
        Ok((pieces.collect(), tokens))
    }
}

fn trial(opening: &str, pattern: Option<&str>) -> Request {
    let message = |role, content: &str| Message { role, content: content.into() };
    Request {
        messages: vec![message(Role::System, "Be brief."), message(Role::User, "Say OK.")],
        opening: opening.into(),
        least_tokens: 0,
        most_tokens: if pattern.is_some() { 2 * FORCED.len() } else { TRIAL_TOKENS },
        sampling: Sampling { temperature: 0.5, min_p: 0.1, ..Sampling::GREEDY },
        pattern: pattern.map(str::to_owned),
    }
}
