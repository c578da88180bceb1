//! An OpenAI-compatible transcription endpoint, which serves the app's [`Recogniser`] port.

use std::sync::Arc;

use app::ports::Recogniser;
use app::settings::Source;
use app::{Error, Result};
use async_trait::async_trait;
use domain::speech::Recording;
use reqwest::multipart::{Form, Part};

use crate::endpoint::Endpoint;

pub struct Transcriber(Endpoint);

impl Transcriber {
    /// `None` with no speech setting. Half of one is an error.
    pub fn from_source(source: Source) -> Result<Option<Arc<dyn Recogniser>>> {
        let endpoint = Endpoint::from_source(source, "speech", "/audio/transcriptions")?;
        Ok(endpoint.map(|endpoint| Arc::new(Self(endpoint)) as _))
    }
}

#[async_trait]
impl Recogniser for Transcriber {
    async fn recognise(&self, recording: &Recording) -> Result<String> {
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
