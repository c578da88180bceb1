//! An OpenAI-compatible embeddings endpoint, which serves the app's [`Embedder`] port.

use std::sync::Arc;

use app::Result;
use app::guard::{Embedder, Masked};
use app::settings::Source;
use async_trait::async_trait;
use serde_json::{Value, json};

use crate::endpoint::Endpoint;

pub struct Embeddings(Endpoint);

impl Embeddings {
    /// `None` with no embedding setting. Half of one is an error.
    pub fn from_source(source: Source) -> Result<Option<Arc<dyn Embedder>>> {
        let endpoint = Endpoint::from_source(source, "embedding", "/embeddings")?;
        Ok(endpoint.map(|endpoint| Arc::new(Self(endpoint)) as _))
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
        let body = json!({"model": self.0.model, "input": **texts, "encoding_format": "float"});
        self.0.post(|request| request.json(&body), "vectors", vectors).await
    }
}
