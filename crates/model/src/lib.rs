//! An OpenAI-compatible chat client, which serves the app's [`Model`] port.

mod breaker;
mod call;
mod embeddings;
mod endpoint;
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
use app::{Error, Result};
use async_trait::async_trait;
use breaker::Breaker;
use call::Call;
use domain::guard::personal::mask;
use domain::language::excerpt;
use domain::task::Cause;
pub use embeddings::Embeddings;
pub use provider::Provider;
use pulse::Pulse;
use request::Dialect;
pub use settings::Settings;
use tokio::sync::Semaphore;
pub use transcriber::Transcriber;

const TRIES: u32 = 3;
/// While someone is told of the delay, an outage is waited out.
const WATCHED_TRIES: u32 = 8;

pub struct Client {
    http: reqwest::Client,
    settings: Settings,
    dialect: Mutex<Dialect>,
    slots: Semaphore,
    breaker: Breaker,
    others: BTreeMap<String, Arc<dyn Model>>,
}

impl Client {
    /// The model that the settings name, if they name one.
    pub fn from_source(source: Source) -> Result<Option<Arc<dyn Model>>> {
        let Some(settings) = Settings::from_source(source)? else { return Ok(None) };
        Ok(Some(Arc::new(Self::new(settings)?.with_others(source)?)))
    }

    /// Each of `LARKPILOT_MODELS` has the `model`, `provider`, `url`, `key` and `context` that the first has as settings.
    pub fn with_others(mut self, source: Source) -> Result<Self> {
        for (name, own) in
            source.named::<BTreeMap<String, serde_json::Value>>("LARKPILOT_MODELS")?
        {
            let own = |field: &str| match own.get(field)? {
                serde_json::Value::Number(number) => Some(number.to_string()),
                other => other.as_str().map(str::to_owned),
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
            self.others.insert(name, Arc::new(Self::new(settings)?));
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
            dialect: Mutex::new(Dialect::of(settings.provider)),
            slots: Semaphore::new(settings.provider.calls_at_once()),
            breaker: Breaker::default(),
            others: BTreeMap::new(),
            settings,
        })
    }

    async fn answer(&self, prompt: &Prompt, watcher: Option<&dyn Watcher>) -> Result<Reply> {
        // Some servers answer a damaged picture with a 500, which no waiting cures.
        let waits = watcher.is_some_and(|watcher| watcher.is_patient()) && prompt.picture.is_none();
        let pulse = Pulse::new();
        let call = async {
            let _slot = self.slots.acquire().await.map_err(Error::fatal)?;
            if !waits && !self.breaker.admits() {
                let detail = "paused after several failures in a row";
                return Err(Error::transient(Cause::ModelUnavailable, detail));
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
        self.settings.context_tokens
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
