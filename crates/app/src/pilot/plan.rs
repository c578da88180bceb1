//! Plan: the brief and the outline, from a model's reading or from what the words say outright.

use domain::compose::{Composer, Plan, Topic, formalize};
use domain::draft::{Manuscript, Reading};
use domain::facts::{Brief, Status};
use domain::guard::personal::mask;
use domain::language::{capitalized, excerpt};
use domain::limits::VALUE_CHARS;
use domain::notice::Notice;
use domain::stage::{Cursor, Stage};
use domain::task::{Cause, Event};
use domain::{extract, material};
use serde::{Deserialize, Serialize};

use super::Step;
use super::artifacts::{Artifact, Pack, Planned, named};
use super::bench::Bench;
use super::confer::FIRST_PLAN;
use crate::wording::Say;
use crate::{Error, Result};

/// A model was asked for a reading and gave none, so no later stage asks again.
#[derive(Serialize, Deserialize)]
struct Unread;

named!(Unread => "unread");

pub(super) fn sections(headings: impl IntoIterator<Item = String>) -> Vec<Topic> {
    headings.into_iter().map(|heading| Topic { heading, facts: Vec::new() }).collect()
}

impl Step<'_> {
    pub(super) async fn plan(&self, cursor: &mut Cursor) -> Result<()> {
        let pack = self.gathered().await?;
        if self.confers(&pack) {
            self.artifacts.once(FIRST_PLAN, self.first_plan(&pack)).await?;
            return self.confer(Stage::Plan, 0, cursor).await;
        }
        self.artifacts.once(0, self.first_plan(&pack)).await?;
        self.end_planning(&pack).await
    }

    pub(super) async fn end_planning(&self, pack: &Pack) -> Result<()> {
        let preview = self.preview(pack).await?;
        self.commit(Event::Planned { execution: self.task.execution(), preview }).await
    }

    /// `None` with no model, or with none that gave a reading.
    pub(super) async fn reading(&self, bench: &Bench<'_>) -> Result<Option<Reading>> {
        if self.guard().is_none()
            || bench.corpus.is_empty()
            || self.artifacts.find::<Unread>(0).await?.is_some()
        {
            return Ok(None);
        }
        let reading =
            bench.read(!self.task.drafted && !self.writes_early(&bench.corpus).await?).await?;
        if reading.is_none() {
            self.artifacts.save(0, &Unread).await?;
        }
        Ok(reading)
    }

    async fn first_plan(&self, pack: &Pack) -> Result<Planned> {
        if self.writes() {
            return self.written_plan(pack).await;
        }
        let mut notices = pack.notices.clone();
        let mut brief = self.by_rules(&mut notices).await?;
        if brief.facts.iter().all(|fact| fact.status == Status::Superseded) {
            self.require_a_topic(pack)?;
        }
        brief.topic = self.topic(pack).or(brief.topic);
        formalize(&mut brief, self.task.request.language);
        let plan = Composer::new(&brief, &self.task.request).plan(Vec::new());
        Ok(Planned { usual_outline: true, is_written: false, ..Planned::new(brief, plan, notices) })
    }

    async fn written_plan(&self, pack: &Pack) -> Result<Planned> {
        let (bench, mut notices) = (self.bench().await?, pack.notices.clone());
        notices.extend(bench.is_abridged.then_some(Notice::TalkAbridged));
        let (mut brief, mut headings) = match self.reading(&bench).await? {
            Some(Reading { brief, outline, dropped }) => {
                if brief.facts.is_empty()
                    && brief.questions.is_empty()
                    && dropped == 0
                    && pack.sources.is_empty()
                    && !self.task.drafted
                {
                    self.require_a_topic(pack)?;
                }
                notices.extend((dropped > 0).then_some(Notice::ClaimsDropped { claims: dropped }));
                (brief, outline)
            }
            None if bench.corpus.is_empty() => (
                self.require_a_topic(pack).map(|()| Brief::new(Vec::new(), Vec::new()))?,
                Vec::new(),
            ),
            // What was said outright still tells the checker which values are replaced or disputed.
            None => {
                notices.extend(self.guard().map(|_| Notice::RulesRead { parts: 1 }));
                let (messages, _) = self.shelf().material().await?;
                (Brief { topic: self.chat_name().await, ..extract::stated(&messages) }, Vec::new())
            }
        };
        brief.topic = brief.topic.or_else(|| self.topic(pack));
        let mut title = Composer::new(&brief, &self.task.request).title();
        if self.task.drafted && self.task.versions.is_empty()
            || self.writes_early(&bench.corpus).await?
        {
            let (drafts, _) = self.drafts(&bench, None).await?;
            (title, headings) =
                Manuscript::new(&drafts).outline(&bench.corpus, &brief, &self.frame(&title));
        }
        Ok(Planned::new(brief, Plan { title, outline: sections(headings) }, notices))
    }

    async fn by_rules(&self, notices: &mut Vec<Notice>) -> Result<Brief> {
        let (messages, excerpts) = self.shelf().material().await?;
        for long in excerpts.iter().filter(|excerpt| extract::is_quoted_in_part(excerpt)) {
            notices.push(Notice::SourceOmission {
                name: long.name.clone(),
                omission: material::Omission::Sentences,
            });
        }
        let talk = Brief { topic: self.chat_name().await, ..extract::brief(&messages) };
        let sources: Vec<_> = excerpts.iter().map(extract::source_brief).collect();
        Ok(if sources.is_empty() { talk } else { material::join(sources, talk) })
    }

    /// The name of the group whose talk is read, as a digest's title. It can do without one.
    async fn chat_name(&self) -> Option<String> {
        let task = &self.task;
        let name = match &task.sources.group {
            Some(group) => Some(group.name.clone()),
            None if task.private || task.request.given_title().is_some() => None,
            None => self.ports.chat.name(&task.place.chat_id).await.unwrap_or_default(),
        };
        name.filter(|name| !name.trim().is_empty()).map(|name| mask(&name))
    }

    fn topic(&self, pack: &Pack) -> Option<String> {
        Some(capitalized(&excerpt(self.spoken_topic(pack)?, VALUE_CHARS)))
    }

    /// With no facts, only a topic can still be spoken to.
    fn require_a_topic(&self, pack: &Pack) -> Result<()> {
        if self.spoken_topic(pack).is_some() {
            return Ok(());
        }
        let unread =
            pack.notices.iter().filter(|notice| matches!(notice, Notice::SourceUnread { .. }));
        let unread: Vec<_> =
            unread.map(|notice| Say::Notice(notice).words(self.task.request.language)).collect();
        let cause = match unread.is_empty() {
            true => Cause::NoFacts,
            false if pack.notices.iter().any(Notice::asks_for_login) => Cause::NeedsLogin,
            false => Cause::SourcesUnread,
        };
        Err(Error::rejected(cause, unread.join(" ")))
    }
}
