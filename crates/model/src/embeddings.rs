//! An OpenAI-compatible embeddings endpoint, which serves the app's [`Embedder`] port.

use std::sync::Arc;

use app::Result;
use app::guard::{Embedder, Masked};
use app::settings::Source;
use async_trait::async_trait;
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use crate::endpoint::Endpoint;

/// Ark's only open embedding models have a route of their own.
const ARK_MULTIMODAL: &str = "doubao-embedding-vision";

pub struct Embeddings(Endpoint);

impl Embeddings {
    /// `None` with no embedding setting. Half of one is an error.
    pub fn from_source(source: Source) -> Result<Option<Arc<dyn Embedder>>> {
        let model = source.optional("LARKPILOT_EMBEDDING_MODEL").unwrap_or_default();
        let path = if model.starts_with(ARK_MULTIMODAL) {
            "/embeddings/multimodal"
        } else {
            "/embeddings"
        };
        let endpoint = Endpoint::from_source(source, "embedding", path)?;
        Ok(endpoint.map(|endpoint| Arc::new(Self(endpoint)) as _))
    }

    /// That route makes one vector of all that it is given.
    async fn embed_alone(&self, text: &str) -> Result<Vec<f32>> {
        let input = json!([{"type": "text", "text": text}]);
        let body = json!({"model": self.0.model, "input": input, "encoding_format": "float"});
        let read = |body: Value| serde_json::from_value(body["data"]["embedding"].clone()).ok();
        self.0.post(|request| request.json(&body), "vector", read).await
    }
}

fn vectors(mut body: Value) -> Option<Vec<Vec<f32>>> {
    let data = body.get_mut("data")?.as_array_mut()?;
    data.sort_by_key(|entry| entry["index"].as_u64());
    data.iter_mut()
        .map(|entry| serde_json::from_value(entry.get_mut("embedding")?.take()).ok())
        .collect()
}

#[async_trait]
impl Embedder for Embeddings {
    fn name(&self) -> &str {
        &self.0.model
    }

    async fn embed(&self, texts: &Masked) -> Result<Vec<Vec<f32>>> {
        if self.0.model.starts_with(ARK_MULTIMODAL) {
            return try_join_all(texts.iter().map(|text| self.embed_alone(text))).await;
        }
        let body = json!({"model": self.0.model, "input": **texts, "encoding_format": "float"});
        self.0.post(|request| request.json(&body), "vectors", vectors).await
    }
}
