//! Ollama cuts a prompt that is longer than its context without a word, so the size is checked first.

use app::{Error, Result};
use domain::task::Cause;
use serde_json::{Value, json};

use crate::Settings;

pub(crate) async fn check_context(http: &reqwest::Client, settings: &Settings) -> Result<()> {
    let down = |error: reqwest::Error| {
        let detail = format!("{}; is `ollama serve` running?", error.without_url());
        Error::transient(Cause::ModelUnavailable, detail)
    };
    let base = settings.url.as_str().split("/v1").next().unwrap_or_default().trim_end_matches('/');
    // Only a loaded model has a size, and a request with no prompt loads it.
    let load = http.post(format!("{base}/api/generate")).json(&json!({"model": settings.model}));
    load.timeout(settings.deadline).send().await.map_err(down)?.bytes().await.map_err(down)?;
    let loaded = http.get(format!("{base}/api/ps")).timeout(settings.deadline).send().await;
    let loaded: Value = loaded.map_err(down)?.json().await.unwrap_or_default();
    let names = [settings.model.clone(), format!("{}:latest", settings.model)];
    let mut models = loaded["models"].as_array().into_iter().flatten();
    let model = models.find(|model| names.iter().any(|name| model["name"] == **name));
    let wanted = settings.context_tokens;
    match model.and_then(|model| model["context_length"].as_u64()) {
        Some(held) if held < wanted => Err(Error::rejected(
            Cause::ModelRefused,
            format!(
                "Ollama holds {held} tokens; restart it with OLLAMA_CONTEXT_LENGTH={wanted}, or lower LARKPILOT_MODEL_CONTEXT"
            ),
        )),
        _ => Ok(()),
    }
}
