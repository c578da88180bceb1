//! `document_read`

use app::tools::{Api, Attempt, Gate, Prepared};
use async_trait::async_trait;
use domain::guard::rules::{Permission, Risk};
use domain::material::{Locator, PartBody};
use domain::memory::passages_of;
use domain::tools::{Finding, Line, Topic};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::own::Own;

const PASSAGES: usize = 25;

/// Reads a document, a wiki page or the transcript of minutes, 25 passages at a time.
#[derive(Deserialize, JsonSchema)]
pub struct Read {
    object: Option<usize>,
    #[serde(default)]
    skip: usize,
}

#[async_trait]
impl Own for Read {
    const NAME: &str = "document_read";
    const TITLE: [&str; 2] = ["读文档和妙记", "Read a document or minutes"];
    const TOPIC: Topic = Topic::Document;
    const RISK: Risk = Risk::Read;
    const PERMISSION: Permission = Permission::Read;
    const APIS: &[Api] = &[Api::Documents];

    async fn prepare(self, gate: &Gate) -> Attempt<Prepared> {
        let mut material = gate.document(self.object).await?;
        material.withhold_instructions();
        for part in &mut material.parts {
            if let (Locator::Spoken { speaker, .. }, PartBody::Text(words)) =
                (&part.at, &mut part.body)
            {
                *words = format!("{speaker}: {words}");
            }
        }
        let passages = passages_of(&material).into_iter().skip(self.skip);
        let lines = passages.map(|passage| {
            Line::from(format!("{}\n{}", passage.heading, passage.text).trim().to_owned())
        });
        Ok(Prepared::Found(Finding::of(&material.name, lines, PASSAGES)))
    }
}
