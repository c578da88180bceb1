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

use super::artifacts::{Artifact, FIRST_PLAN, Gathered, PLAN, Planned, Slot, named};
use super::panel::{self};
use super::step::Step;
use super::writer::{self, Writer};
use super::{decisions, write};
use crate::wording::Say;
use crate::{Error, Result};

/// A model was asked for a reading and gave none, so no later stage asks again.
#[derive(Serialize, Deserialize)]
struct Unread;

named!(Unread => "unread");

pub(super) fn sections(headings: impl IntoIterator<Item = String>) -> Vec<Topic> {
    headings.into_iter().map(|heading| Topic { heading, facts: Vec::new() }).collect()
}

pub(super) async fn plan(step: &Step<'_>, cursor: &mut Cursor) -> Result<()> {
    let gathered = step.gathered().await?;
    if panel::is_wanted(step, &gathered) {
        step.artifacts.once(FIRST_PLAN, first_plan(step, &gathered)).await?;
        return panel::run(step, Stage::Plan, 0, cursor).await;
    }
    step.artifacts.once(PLAN, first_plan(step, &gathered)).await?;
    end_planning(step, &gathered).await
}

pub(super) async fn end_planning(step: &Step<'_>, gathered: &Gathered) -> Result<()> {
    let preview = decisions::preview(step, gathered).await?;
    step.commit(Event::Planned { execution: step.task.execution(), preview }).await
}

/// `None` with no model, or with none that gave a reading.
pub(super) async fn reading(step: &Step<'_>, writer: &Writer<'_>) -> Result<Option<Reading>> {
    if step.guard().is_none()
        || writer.corpus.is_empty()
        || step.artifacts.find::<Unread>(Slot::ONLY).await?.is_some()
    {
        return Ok(None);
    }
    let reading = writer
        .read(!step.task.drafted && !write::writes_early(step, &writer.corpus).await?)
        .await?;
    if reading.is_none() {
        step.artifacts.save(Slot::ONLY, &Unread).await?;
    }
    Ok(reading)
}

async fn first_plan(step: &Step<'_>, gathered: &Gathered) -> Result<Planned> {
    if step.writes() {
        return written_plan(step, gathered).await;
    }
    let mut notices = gathered.notices.clone();
    let mut brief = by_rules(step, &mut notices).await?;
    if brief.facts.iter().all(|fact| fact.status == Status::Superseded) {
        require_a_topic(step, gathered)?;
    }
    brief.topic = topic(step, gathered).or(brief.topic);
    formalize(&mut brief, step.task.request.language);
    let plan = Composer::new(&brief, &step.task.request).plan(Vec::new());
    Ok(Planned { usual_outline: true, is_written: false, ..Planned::new(brief, plan, notices) })
}

async fn written_plan(step: &Step<'_>, gathered: &Gathered) -> Result<Planned> {
    let (writer, mut notices) = (writer::writer(step).await?, gathered.notices.clone());
    notices.extend(writer.is_abridged.then_some(Notice::TalkAbridged));
    let (mut brief, mut headings) = match reading(step, &writer).await? {
        Some(Reading { brief, outline, dropped }) => {
            if brief.facts.is_empty()
                && brief.questions.is_empty()
                && dropped == 0
                && gathered.sources.is_empty()
                && !step.task.drafted
            {
                require_a_topic(step, gathered)?;
            }
            notices.extend((dropped > 0).then_some(Notice::ClaimsDropped { claims: dropped }));
            (brief, outline)
        }
        None if writer.corpus.is_empty() => (
            require_a_topic(step, gathered).map(|()| Brief::new(Vec::new(), Vec::new()))?,
            Vec::new(),
        ),
        // What was said outright still tells the checker which values are replaced or disputed.
        None => {
            notices.extend(step.guard().map(|_| Notice::RulesRead { parts: 1 }));
            let (messages, _) = step.reader().material().await?;
            (Brief { topic: chat_name(step).await, ..extract::stated(&messages) }, Vec::new())
        }
    };
    brief.topic = brief.topic.or_else(|| topic(step, gathered));
    let mut title = Composer::new(&brief, &step.task.request).title();
    if step.task.drafted && step.task.versions.is_empty()
        || write::writes_early(step, &writer.corpus).await?
    {
        let (drafts, _) = write::drafts(step, &writer, None).await?;
        (title, headings) =
            Manuscript::new(&drafts).outline(&writer.corpus, &brief, &step.frame(&title));
    }
    Ok(Planned::new(brief, Plan { title, outline: sections(headings) }, notices))
}

async fn by_rules(step: &Step<'_>, notices: &mut Vec<Notice>) -> Result<Brief> {
    let (messages, excerpts) = step.reader().material().await?;
    for long in excerpts.iter().filter(|excerpt| extract::is_quoted_in_part(excerpt)) {
        notices.push(Notice::SourceOmission {
            name: long.name.clone(),
            omission: material::Omission::Sentences,
        });
    }
    let talk = Brief { topic: chat_name(step).await, ..extract::brief(&messages) };
    let sources: Vec<_> = excerpts.iter().map(extract::source_brief).collect();
    Ok(if sources.is_empty() { talk } else { material::join(sources, talk) })
}

/// The name of the group whose conversation is read, as a digest's title. It can do without one.
async fn chat_name(step: &Step<'_>) -> Option<String> {
    let task = &step.task;
    let name = match &task.sources.group {
        Some(group) => Some(group.name.clone()),
        None if task.private || task.request.given_title().is_some() => None,
        None => step.services.chat.name(&task.place.chat_id).await.unwrap_or_default(),
    };
    name.filter(|name| !name.trim().is_empty()).map(|name| mask(&name))
}

fn topic(step: &Step, gathered: &Gathered) -> Option<String> {
    Some(capitalized(&excerpt(panel::spoken_topic(step, gathered)?, VALUE_CHARS)))
}

/// With no facts, only a topic can still be spoken to.
fn require_a_topic(step: &Step, gathered: &Gathered) -> Result<()> {
    if panel::spoken_topic(step, gathered).is_some() {
        return Ok(());
    }
    let unread =
        gathered.notices.iter().filter(|notice| matches!(notice, Notice::SourceUnread { .. }));
    let unread: Vec<_> =
        unread.map(|notice| Say::Notice(notice).words(step.task.request.language)).collect();
    let cause = match unread.is_empty() {
        true => Cause::NoFacts,
        false if gathered.notices.iter().any(Notice::asks_for_login) => Cause::NeedsLogin,
        false => Cause::SourcesUnread,
    };
    Err(Error::rejected(cause, unread.join(" ")))
}
