//! What a model is shown of a task's material, and the calls that read and write from it.

use super::artifacts::Gathered;
use super::pictures::Offer;
use domain::content::Deliverable;
use domain::draft::{Corpus, Draft, Manuscript, Reading};
use domain::facts::Brief;
use domain::guard::Audience;
use domain::limits::SLIDES;
use domain::task::Cause;
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use super::drafts;
use super::step::Step;
use crate::chats::Rosters;
use crate::guard::ReplyText;
use crate::prompts::{Assignment, room_for_material};
use crate::{Error, Result};

/// Notes on a longer part would leave too much out.
const PART_BYTES: usize = 90_000;
const PARTS_AT_ONCE: usize = 8;

pub(super) struct Writer<'a> {
    pub step: &'a Step<'a>,
    pub corpus: Corpus,
    audience: Audience,
    /// The corpus, or notes on it where it is too long.
    listing: String,
    /// Even the notes were too long.
    pub is_abridged: bool,
}

pub(super) fn unusable() -> Error {
    Error::rejected(Cause::ModelUnusable, "")
}

/// The parts in which a model must read the material first. None, if it fits one call.
pub(super) async fn parts(step: &Step<'_>, corpus: &Corpus) -> Result<Vec<String>> {
    let room = room(step).await?;
    Ok(if corpus.listing().len() <= room { Vec::new() } else { corpus.parts(room.min(PART_BYTES)) })
}

async fn room(step: &Step<'_>) -> Result<usize> {
    let Some(guard) = step.guard() else { return Ok(usize::MAX) };
    Ok(room_for_material(guard.model_for(&step.task).await?))
}

/// With nothing listed yet.
pub(super) async fn unlisted_writer<'a>(step: &'a Step<'_>) -> Result<Writer<'a>> {
    let mut corpus = drafts::corpus(&step.reader()).await?;
    corpus.allow(&step.task.request.text);
    step.today().iter().for_each(|today| corpus.allow(today));
    let Gathered { audience, pictures, .. } = step.gathered().await?;
    if step.task.versions.is_empty() {
        corpus.pictures = pictures.iter().map(Offer::fact).collect();
    }
    Ok(Writer { step, corpus, audience, listing: String::new(), is_abridged: false })
}

pub(super) async fn writer<'a>(step: &'a Step<'_>) -> Result<Writer<'a>> {
    let mut writer = unlisted_writer(step).await?;
    let (parts, mut notes) = (parts(step, &writer.corpus).await?, Vec::new());
    for some in parts.chunks(PARTS_AT_ONCE) {
        notes.extend(try_join_all(some.iter().map(|part| writer.take_notes(part))).await?);
    }
    (writer.listing, writer.is_abridged) = match parts.is_empty() {
        true => (writer.corpus.listing(), false),
        false => writer.corpus.condensed(&notes.iter().collect::<Vec<_>>(), room(step).await?),
    };
    Ok(writer)
}

impl Writer<'_> {
    /// `None` with no model, or when `read` can make nothing of two replies in a row. `work` and the
    /// `records` follow the material.
    pub async fn ask<T>(
        &self,
        job: Assignment,
        work: &str,
        records: Vec<Value>,
        read: impl Fn(&ReplyText) -> Option<T>,
    ) -> Result<Option<T>> {
        self.ask_on(job, &[&self.listing, &self.corpus.later(), work], records, read).await
    }

    async fn ask_on<T>(
        &self,
        job: Assignment,
        material: &[&str],
        mut records: Vec<Value>,
        read: impl Fn(&ReplyText) -> Option<T>,
    ) -> Result<Option<T>> {
        let Step { task, services, .. } = self.step;
        let Some(guard) = self.step.guard() else { return Ok(None) };
        let asker =
            Rosters(&services.db).stored(&task.place.chat_id).await?.names.remove(&task.owner);
        let is_instructed = records.iter().any(|record| record.get("request").is_some());
        let request = if is_instructed { "first_request" } else { "request" };
        records.insert(
            0,
            json!({request: task.request.text, "asker": asker, "today": self.step.today()}),
        );
        let question = job.question(task.request.language, material, records)?;
        let read = |said: &ReplyText| {
            read(said).ok_or_else(|| "is not in the form that was asked for".to_owned())
        };
        guard.ask_for(task, &self.audience, question, read).await
    }

    pub async fn take_notes(&self, part: &str) -> Result<Brief> {
        let read = |said: &ReplyText| Reading::of(said.text(), &self.corpus);
        let notes = self
            .ask_on(Assignment::Read { part: true, outline: false }, &[part], Vec::new(), read)
            .await?;
        Ok(notes.ok_or_else(unusable)?.brief)
    }

    pub async fn read(&self, outline: bool) -> Result<Option<Reading>> {
        let read = |said: &ReplyText| Reading::of(said.text(), &self.corpus);
        self.ask(Assignment::Read { part: false, outline }, "", Vec::new(), read).await
    }

    /// With whether the reply was cut off.
    pub async fn write(
        &self,
        deliverable: Deliverable,
        records: Vec<Value>,
    ) -> Result<(Draft, bool)> {
        let request = &self.step.task.request;
        let general =
            self.step.gathered().await?.topic_alone().is_some() && request.extras.panel.is_none();
        let job = match deliverable {
            Deliverable::Document => Assignment::Document {
                general,
                draws: request.deliverables.contains(&Deliverable::Diagram),
            },
            Deliverable::Deck => {
                Assignment::Deck { general, pages: request.pages.map(|pages| pages.min(SLIDES)) }
            }
            Deliverable::Diagram => Assignment::Diagram,
        };
        // A reply that is taken is saved, and a retry would meet it again. So one of which nothing stands is not taken.
        let read = |said: &ReplyText| {
            let draft = Draft::in_reply(deliverable, said.text())?;
            let manuscript = Manuscript::new(std::slice::from_ref(&draft));
            let checked = manuscript.check(
                &self.corpus,
                &Brief::new(Vec::new(), Vec::new()),
                &self.step.frame(""),
            );
            checked
                .content
                .has(deliverable)
                .then_some((draft, matches!(said, ReplyText::Cut { .. })))
        };
        self.ask(job, "", records, read).await?.ok_or_else(unusable)
    }
}
