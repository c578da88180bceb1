//! An OpenAI-compatible endpoint beside the chat model's, with settings of its own.

use std::time::Duration;

use app::settings::Source;
use app::{Error, Result};
use domain::task::Cause;
use reqwest::{RequestBuilder, StatusCode};
use serde_json::Value;

/// Within what the site's function may take.
const TIMEOUT: Duration = Duration::from_secs(25);

pub(crate) struct Endpoint {
    http: reqwest::Client,
    url: String,
    pub model: String,
    key: Option<String>,
}

impl Endpoint {
    /// From `LARKPILOT_<KIND>_URL`, `_MODEL` and `_KEY`. `None` with none of them. Half is an error.
    pub fn from_source(source: Source, kind: &str, path: &str) -> Result<Option<Self>> {
        let [url, model, key] =
            ["URL", "MODEL", "KEY"].map(|part| format!("LARKPILOT_{}_{part}", kind.to_uppercase()));
        let key = source.optional(&key);
        let Some(url) = source.web_address(&url)? else {
            return match source.optional(&model).or(key) {
                Some(_) => {
                    Err(Error::fatal(format!("a model or key for {kind} is set, but no {url}")))
                }
                None => Ok(None),
            };
        };
        let builder =
            reqwest::Client::builder().timeout(TIMEOUT).redirect(reqwest::redirect::Policy::none());
        // Plain HTTP means a server nearby, which no proxy can reach.
        let builder = if url.scheme() == "http" { builder.no_proxy() } else { builder };
        Ok(Some(Self {
            http: builder.build().map_err(Error::fatal)?,
            url: format!("{}{path}", url.as_str().trim_end_matches('/').trim_end_matches(path)),
            model: source.required(&model)?,
            key,
        }))
    }

    /// `read` takes what is wanted from the answer, which is `wanted` in an error.
    pub async fn post<T>(
        &self,
        fill: impl FnOnce(RequestBuilder) -> RequestBuilder,
        wanted: &str,
        read: impl FnOnce(Value) -> Option<T>,
    ) -> Result<T> {
        let down =
            |error: reqwest::Error| Error::transient(Cause::ModelUnavailable, error.without_url());
        let request =
            self.key.iter().fold(fill(self.http.post(&self.url)), RequestBuilder::bearer_auth);
        let response = request.send().await.map_err(down)?;
        let status = response.status();
        if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS {
            return Err(Error::transient(Cause::ModelUnavailable, format!("HTTP {status}")));
        }
        // A refusal's own words are not passed on: some providers repeat the key in them.
        let body =
            serde_json::from_slice(&response.bytes().await.map_err(down)?).unwrap_or_default();
        let found = read(body).filter(|_| status.is_success());
        found.ok_or_else(|| {
            Error::rejected(Cause::ModelRefused, format!("HTTP {status} with no {wanted}"))
        })
    }
}
