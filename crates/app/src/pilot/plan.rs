//! Plan: one brief from the chunks' parts, and the outline.

use domain::compose::{Composer, formalize};
use domain::facts::Status;
use domain::language::{capitalized, excerpt};
use domain::limits::VALUE_CHARS;
use domain::material;
use domain::proposal::merge::{self, Merging};
use domain::stage::{Cursor, Stage};
use domain::task::{Cause, Event, Notice};

use super::artifacts::{Pack, Part, Planned};
use super::confer::FIRST_PLAN;
use super::{Step, prompts};
use crate::wording::Say;
use crate::{Error, Result};

impl Step<'_> {
    pub(super) async fn plan(&self, cursor: &mut Cursor) -> Result<()> {
        let pack = self.gathered().await?;
        if self.confers(&pack) {
            self.artifacts.once(FIRST_PLAN, self.join_parts(&pack)).await?;
            return self.confer(Stage::Plan, 0, cursor).await;
        }
        self.artifacts.once(0, self.join_parts(&pack)).await?;
        self.end_planning(&pack).await
    }

    pub(super) async fn end_planning(&self, pack: &Pack) -> Result<()> {
        let preview = self.preview(pack).await?;
        self.commit(Event::Planned { execution: self.task.execution(), preview }).await
    }

    async fn join_parts(&self, pack: &Pack) -> Result<Planned> {
        let mut parts: Vec<Part> = Vec::new();
        for number in 0..pack.chunks {
            parts.push(self.artifacts.load(number).await?);
        }
        let mut notices = pack.notices.clone();
        let fell_back = parts.iter().filter(|part| part.fell_back).count();
        let dropped = parts.iter().map(|part| part.dropped).sum();
        notices.extend((fell_back > 0).then_some(Notice::RulesRead { parts: fell_back }));
        notices.extend((dropped > 0).then_some(Notice::ClaimsDropped { claims: dropped }));

        let is_source = |part: &Part| part.brief.facts.iter().any(|fact| fact.section.is_some());
        let (sources, parts): (Vec<_>, Vec<_>) = parts.into_iter().partition(is_source);
        let briefs = |parts: Vec<Part>| parts.into_iter().map(|part| part.brief).collect();
        let (mut brief, mut outline) = match <[Part; 1]>::try_from(parts) {
            Ok([only]) => (only.brief, only.outline),
            Err(parts) => (merge::join(briefs(parts)), Vec::new()),
        };
        if !sources.is_empty() {
            (brief, outline) = (material::join(briefs(sources), brief), Vec::new());
        }
        // A topic can still be spoken to with no facts.
        let topic = self.spoken_topic(pack);
        if topic.is_none() && brief.facts.iter().all(|fact| fact.status == Status::Superseded) {
            let unread =
                notices.iter().filter(|notice| matches!(notice, Notice::SourceUnread { .. }));
            let language = self.task.request.language;
            let unread: Vec<_> = unread.map(|notice| Say::Notice(notice).words(language)).collect();
            let cause = match unread.is_empty() {
                true => Cause::NoFacts,
                false if notices.iter().any(Notice::asks_for_login) => Cause::NeedsLogin,
                false => Cause::SourcesUnread,
            };
            return Err(Error::rejected(cause, unread.join(" ")));
        }
        if let Some(guard) = self.ports.guard.as_ref().filter(|_| pack.chunks > 1) {
            let question = prompts::merge(&Composer::new(&brief, &self.task.request))?;
            match guard.ask::<Merging>(&self.task, &pack.audience, question).await? {
                Some(merging) => outline = merge::apply(&mut brief, &merging),
                None => notices.push(Notice::RulesMerged),
            }
        }
        if !outline.is_empty() {
            outline.extend(material::tables(&brief));
        }
        if let Some(topic) = topic {
            brief.topic = Some(capitalized(&excerpt(topic, VALUE_CHARS)));
        }
        formalize(&mut brief, self.task.request.language);
        let usual_outline = outline.is_empty();
        let plan = Composer::new(&brief, &self.task.request).plan(outline);
        Ok(Planned {
            brief,
            plan,
            usual_outline,
            debate: None,
            background: Vec::new(),
            ruled: None,
            notices,
        })
    }
}
