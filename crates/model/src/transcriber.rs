//! An OpenAI-compatible transcription endpoint, which serves the app's [`Recogniser`] port.

use std::sync::Arc;
use std::time::Duration;

use app::ports::Recogniser;
use app::settings::Source;
use app::{Error, Result};
use async_trait::async_trait;
use domain::speech::Recording;
use domain::task::Cause;
use reqwest::StatusCode;
use reqwest::multipart::{Form, Part};
use serde_json::Value;

/// Within what the site's function may take.
const TIMEOUT: Duration = Duration::from_secs(25);
const PATH: &str = "/audio/transcriptions";

pub struct Transcriber {
    http: reqwest::Client,
    url: String,
    model: String,
    key: Option<String>,
}

impl Transcriber {
    /// `None` with no speech setting. Half of one is an error.
    pub fn from_source(source: Source) -> Result<Option<Arc<dyn Recogniser>>> {
        let key = source.optional("LARKPILOT_SPEECH_KEY");
        let Some(url) = source.web_address("LARKPILOT_SPEECH_URL")? else {
            return match source.optional("LARKPILOT_SPEECH_MODEL").or(key) {
                Some(_) => {
                    Err(Error::fatal("a speech model or key is set, but no LARKPILOT_SPEECH_URL"))
                }
                None => Ok(None),
            };
        };
        let builder =
            reqwest::Client::builder().timeout(TIMEOUT).redirect(reqwest::redirect::Policy::none());
        // Plain HTTP means a server nearby, which no proxy can reach.
        let builder = if url.scheme() == "http" { builder.no_proxy() } else { builder };
        Ok(Some(Arc::new(Self {
            http: builder.build().map_err(Error::fatal)?,
            url: format!("{}{PATH}", url.as_str().trim_end_matches('/').trim_end_matches(PATH)),
            model: source.required("LARKPILOT_SPEECH_MODEL")?,
            key,
        })))
    }
}

#[async_trait]
impl Recogniser for Transcriber {
    async fn recognise(&self, recording: &Recording) -> Result<String> {
        let down =
            |error: reqwest::Error| Error::transient(Cause::ModelUnavailable, error.without_url());
        let file = Part::bytes(recording.wav()).file_name("speech.wav").mime_str("audio/wav");
        let form =
            Form::new().text("model", self.model.clone()).part("file", file.map_err(Error::fatal)?);
        let request = self.http.post(&self.url).multipart(form);
        let response = self
            .key
            .iter()
            .fold(request, reqwest::RequestBuilder::bearer_auth)
            .send()
            .await
            .map_err(down)?;
        let status = response.status();
        if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS {
            return Err(Error::transient(Cause::ModelUnavailable, format!("HTTP {status}")));
        }
        // A refusal's own words are not passed on: some providers repeat the key in them.
        let body: Value =
            serde_json::from_slice(&response.bytes().await.map_err(down)?).unwrap_or_default();
        let words = body["text"].as_str().filter(|_| status.is_success()).map(str::to_owned);
        words.ok_or_else(|| {
            Error::rejected(Cause::ModelRefused, format!("HTTP {status} with no text"))
        })
    }
}
