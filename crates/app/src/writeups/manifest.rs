//! `manifest.json`: what was made, how, and what fell short.

use domain::content::Deliverable;
use domain::language::Language;
use domain::material::Origin;
use domain::notice::Notice;
use domain::review::{Finding, Gate};
use domain::task::{self, Delivery, Link, Task};
use serde::Serialize;

use super::artifacts::Final;
use crate::guard::Spent;
use crate::hash;
use crate::wording::{Say, say};

const MANIFEST_VERSION: u32 = 1;

#[derive(Serialize)]
pub(super) struct Manifest<'a> {
    version: u32,
    task: &'a str,
    revision: u32,
    title: &'a str,
    ask: &'a str,
    language: Language,
    deliverables: &'a [Deliverable],
    /// Who wrote the text: `model`, `draft` for whoever handed one in, or `extractive` for the chat's own words.
    mode: &'static str,
    model: Option<ModelUse<'a>>,
    messages: usize,
    sources: &'a [Origin],
    facts: usize,
    corrections: usize,
    disputes: usize,
    slides: Option<usize>,
    links: &'a [Link],
    notices: Vec<Worded<'a>>,
    review: Review<'a>,
    files: Vec<FileEntry>,
}

#[derive(Serialize)]
struct ModelUse<'a> {
    name: &'a str,
    #[serde(flatten)]
    spent: Spent,
}

#[derive(Serialize)]
struct Worded<'a> {
    #[serde(flatten)]
    notice: &'a Notice,
    text: String,
}

#[derive(Serialize)]
struct Review<'a> {
    rounds: usize,
    gates: Vec<GateResult<'a>>,
}

/// What was found and fixed is only counted.
#[derive(Serialize)]
struct GateResult<'a> {
    gate: Gate,
    passed: bool,
    found: usize,
    open: Vec<&'a Finding>,
}

#[derive(Serialize)]
pub(super) struct FileEntry {
    name: &'static str,
    bytes: usize,
    sha256: String,
}

impl FileEntry {
    pub fn new(name: &'static str, bytes: &[u8]) -> Self {
        Self { name, bytes: bytes.len(), sha256: hash::sha256(bytes) }
    }
}

impl<'a> Manifest<'a> {
    pub fn new(
        task: &'a Task,
        result: &'a Final,
        delivery: &'a Delivery,
        model: Option<(&'a str, Spent)>,
        files: Vec<FileEntry>,
    ) -> Self {
        let (request, edition) = (&task.request, &result.edition);
        let gate = |outcome: &task::GateResult| {
            let task::GateResult { gate, passed, found, .. } = *outcome;
            let open = result.open.iter().filter(|finding| finding.gate == gate).collect();
            GateResult { gate, passed, found, open }
        };
        let worded = |notice| Worded { notice, text: say(request.language, &Say::Notice(notice)) };
        Self {
            version: MANIFEST_VERSION,
            task: &task.id,
            revision: task.revision,
            title: &edition.content.title,
            ask: &request.text,
            language: request.language,
            deliverables: &request.deliverables,
            mode: match edition.by_model {
                true if task.drafted => "draft",
                true => "model",
                false => "extractive",
            },
            model: model.map(|(name, spent)| ModelUse { name, spent }),
            messages: delivery.messages,
            sources: &delivery.sources,
            facts: delivery.facts,
            corrections: delivery.corrections,
            disputes: delivery.disputes,
            slides: edition.content.deck.as_ref().map(|deck| deck.slides.len()),
            links: &delivery.links,
            notices: delivery.notices.iter().map(worded).collect(),
            review: Review {
                rounds: edition.reviews.len(),
                gates: delivery.gates.iter().map(gate).collect(),
            },
            files,
        }
    }
}
