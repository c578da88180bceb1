//! An OpenAI-compatible chat client, which serves the app's [`Model`] port.

mod breaker;
mod call;
mod embeddings;
mod endpoint;
mod limits;
mod ollama;
mod provider;
mod pulse;
mod request;
mod response;
mod settings;
mod text;
mod transcriber;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use app::guard::{Cleared, Model, Prompt, Reply, Watcher};
use app::settings::Source;
use app::store::Db;
use app::{Error, Result};
use async_trait::async_trait;
use breaker::Breaker;
use call::Call;
use domain::guard::personal::mask;
use domain::language::excerpt;
use domain::task::Cause;
pub use embeddings::Embeddings;
use limits::Limits;
pub use provider::Provider;
use pulse::Pulse;
use request::Dialect;
use serde_json::{Map, Value};
pub use settings::Settings;
use tokio::sync::{OnceCell, Semaphore};
pub use transcriber::Transcriber;

const TRIES: u32 = 3;
/// While someone is told of the delay, an outage is waited out.
const WATCHED_TRIES: u32 = 8;
/// In one process.
const CALLS_AT_ONCE: usize = 8;

pub struct Client {
    http: reqwest::Client,
    settings: Settings,
    dialect: Mutex<Dialect>,
    slots: Semaphore,
    breaker: Breaker,
    limits: Option<Limits>,
    context_checked: OnceCell<()>,
    others: BTreeMap<String, Arc<dyn Model>>,
    /// The one of `others` that takes a call when this one cannot.
    fallback: Option<Arc<Client>>,
}

impl Client {
    /// The model that the settings name, if they name one. Its limits are counted in the store.
    pub fn from_source(source: Source, db: &Db) -> Result<Option<Arc<dyn Model>>> {
        let Some(settings) = Settings::from_source(source)? else { return Ok(None) };
        let client = Self::new(settings)?.tuned(source, db)?;
        Ok(Some(Arc::new(client.with_others(source, db)?)))
    }

    /// With the operator's request fields and limits.
    fn tuned(mut self, source: Source, db: &Db) -> Result<Self> {
        let fields = source.optional("LARKPILOT_MODEL_FIELDS").unwrap_or_else(|| "{}".into());
        let fields = serde_json::from_str(&fields).map_err(|_| {
            Error::fatal(
                r#"LARKPILOT_MODEL_FIELDS must be a JSON object, as in {"max_tokens": 8000}"#,
            )
        })?;
        self.dialect = Mutex::new(Dialect::of(&self.settings, fields));
        self.limits = Limits::from_source(source, &self.settings, db.clone())?;
        Ok(self)
    }

    /// Each of `LARKPILOT_MODELS` has as fields what the first model has as settings.
    pub fn with_others(mut self, source: Source, db: &Db) -> Result<Self> {
        let fallback = source.optional("LARKPILOT_MODEL_FALLBACK").map(|name| name.to_lowercase());
        for (name, own) in source.named::<BTreeMap<String, Value>>("LARKPILOT_MODELS")? {
            let own = |field: &str| match own.get(field)? {
                Value::Null => None,
                Value::String(text) => Some(text.clone()),
                other => Some(other.to_string()),
            };
            let setting = |setting: &str| match setting.strip_prefix("LARKPILOT_MODEL")? {
                "" => own("model"),
                "_DEADLINE" => source.optional(setting),
                part => own(&part[1..].to_lowercase()),
            };
            let wrong = || {
                Error::fatal(format!(
                    "LARKPILOT_MODELS: {name} needs a model, and a provider or a url"
                ))
            };
            let settings =
                Settings::from_source(Source(&setting)).ok().flatten().ok_or_else(wrong)?;
            let other = Self::new(settings)?.tuned(Source(&setting), db);
            let other = Arc::new(
                other
                    .map_err(|error| Error::fatal(format!("LARKPILOT_MODELS: {name}: {error}")))?,
            );
            if fallback.as_ref() == Some(&name) {
                self.fallback = Some(other.clone());
            }
            self.others.insert(name, other);
        }
        if fallback.is_some() && self.fallback.is_none() {
            return Err(Error::fatal("LARKPILOT_MODEL_FALLBACK must name one of LARKPILOT_MODELS"));
        }
        Ok(self)
    }

    pub fn new(settings: Settings) -> Result<Self> {
        let builder = reqwest::Client::builder()
            .connect_timeout(Duration::from_secs(10))
            .redirect(reqwest::redirect::Policy::none());
        // Plain HTTP means a server nearby, which no proxy can reach.
        let builder = if settings.url.scheme() == "http" { builder.no_proxy() } else { builder };
        Ok(Self {
            http: builder.build().map_err(Error::fatal)?,
            dialect: Mutex::new(Dialect::of(&settings, Map::new())),
            slots: Semaphore::new(CALLS_AT_ONCE),
            limits: None,
            context_checked: OnceCell::new(),
            fallback: None,
            breaker: Breaker::default(),
            others: BTreeMap::new(),
            settings,
        })
    }

    async fn answer(&self, prompt: &Prompt, watcher: Option<&dyn Watcher>) -> Result<Reply> {
        // Some servers answer a damaged picture with a 500, which no waiting cures.
        let waits = watcher.is_some_and(|watcher| watcher.is_patient()) && prompt.picture.is_none();
        let Some(fallback) = self.fallback.as_ref().filter(|_| prompt.picture.is_none()) else {
            return self.call(prompt, watcher, waits).await;
        };
        match self.call(prompt, watcher, false).await {
            Err(Error::Transient(failure) | Error::Rejected(failure)) => {
                let (cause, fallback_model) = (failure.cause, fallback.name());
                tracing::warn!(
                    ?cause,
                    fallback_model,
                    "the model failed, so its fallback is asked"
                );
                fallback.call(prompt, watcher, waits).await
            }
            reply => reply,
        }
    }

    async fn call(
        &self,
        prompt: &Prompt,
        watcher: Option<&dyn Watcher>,
        waits: bool,
    ) -> Result<Reply> {
        let pulse = Pulse::new();
        let call = async {
            let _slot = self.slots.acquire().await.map_err(Error::fatal)?;
            if !waits && !self.breaker.admits() {
                let detail = "paused after several failures in a row";
                return Err(Error::transient(Cause::ModelUnavailable, detail));
            }
            if self.settings.provider == Provider::Ollama {
                let check = || ollama::check_context(&self.http, &self.settings);
                self.context_checked.get_or_try_init(check).await?;
            }
            let tries = if waits { WATCHED_TRIES } else { TRIES };
            let reply = Box::pin(Call::new(self, prompt, &pulse, tries).reply()).await;
            self.breaker.record(!matches!(reply, Err(Error::Transient(_))));
            reply
        };
        match watcher {
            Some(watcher) => tokio::select! {
                biased;
                never = pulse.relay(watcher) => match never {},
                reply = pulse.report(watcher, self.settings.slow_after, call) => reply,
            },
            None => call.await,
        }
    }

    fn post(&self) -> reqwest::RequestBuilder {
        const PATH: &str = "/chat/completions";
        let base = self.settings.url.as_str().trim_end_matches('/').trim_end_matches(PATH);
        let request = self.http.post(format!("{base}{PATH}"));
        self.settings.key.iter().fold(request, reqwest::RequestBuilder::bearer_auth)
    }

    /// An error goes on a card, and some providers repeat the key in it.
    fn printable(&self, detail: &str) -> String {
        let hidden = self
            .settings
            .key
            .as_ref()
            .map_or_else(|| detail.to_owned(), |key| detail.replace(key, "[key]"));
        excerpt(&mask(&hidden), 300)
    }
}

#[async_trait]
impl Model for Client {
    fn name(&self) -> &str {
        &self.settings.model
    }

    fn context_tokens(&self) -> u64 {
        let fallback = self.fallback.iter().map(|fallback| fallback.context_tokens());
        fallback.fold(self.settings.context_tokens, u64::min)
    }

    fn picture_model(&self) -> Option<&str> {
        self.settings.picture_model.as_deref()
    }

    fn others(&self) -> &BTreeMap<String, Arc<dyn Model>> {
        &self.others
    }

    async fn complete(&self, prompt: &Cleared, watcher: Option<&dyn Watcher>) -> Result<Reply> {
        self.answer(prompt, watcher).await
    }
}

#[cfg(test)]
mod tests;
