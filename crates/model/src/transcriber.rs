//! An OpenAI-compatible transcription endpoint, which serves the app's [`Recogniser`] port.

use std::sync::Arc;

use app::ports::Recogniser;
use app::settings::Source;
use app::{Error, Result};
use async_trait::async_trait;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use domain::speech::Recording;
use reqwest::multipart::{Form, Part};
use serde_json::{Value, json};

use crate::endpoint::Endpoint;

/// Qwen's hosted recogniser takes its sound as a chat message.
const QWEN: &str = "qwen3-asr-flash";

pub struct Transcriber(Endpoint);

impl Transcriber {
    /// `None` with no speech setting. Half of one is an error.
    pub fn from_source(source: Source) -> Result<Option<Arc<dyn Recogniser>>> {
        let model = source.optional("LARKPILOT_SPEECH_MODEL").unwrap_or_default();
        let path =
            if model.starts_with(QWEN) { "/chat/completions" } else { "/audio/transcriptions" };
        let endpoint = Endpoint::from_source(source, "speech", path)?;
        Ok(endpoint.map(|endpoint| Arc::new(Self(endpoint)) as _))
    }
}

#[async_trait]
impl Recogniser for Transcriber {
    async fn recognise(&self, recording: &Recording) -> Result<String> {
        if self.0.model.starts_with(QWEN) {
            let data = format!("data:audio/wav;base64,{}", BASE64_STANDARD.encode(recording.wav()));
            let sound = json!([{"type": "input_audio", "input_audio": {"data": data}}]);
            let body =
                json!({"model": self.0.model, "messages": [{"role": "user", "content": sound}]});
            let read =
                |body: Value| body["choices"][0]["message"]["content"].as_str().map(str::to_owned);
            return self.0.post(|request| request.json(&body), "text", read).await;
        }
        let file = Part::bytes(recording.wav()).file_name("speech.wav").mime_str("audio/wav");
        let form = Form::new()
            .text("model", self.0.model.clone())
            .part("file", file.map_err(Error::fatal)?);
        self.0
            .post(
                |request| request.multipart(form),
                "text",
                |body| body["text"].as_str().map(str::to_owned),
            )
            .await
    }
}
