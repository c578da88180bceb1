//! Render and Publish: the files, and their way into the chat and the office suite.

mod drawing;
mod held;
mod intake;
mod journal;
mod merge;
mod native;
mod pairing;
mod passages;
mod receipts;
mod redraw;
mod retract;
mod typed;
mod update;

pub use intake::take_in;
pub(crate) use intake::take_in_now;
pub(crate) use retract::retract;

use domain::content::{Deliverable, Diagram, Folder, Format};
use domain::facts::Status;
use domain::language::excerpt;
use domain::memory::skill::Precedent;
use domain::notice::Notice;
use domain::revise::Watch;
use domain::task::{Delivery, Event};
use serde::Serialize;

use self::native::{Outcome, Publisher};
use super::artifacts::{BRIEF, CONTENT, Final, MANIFEST};
use super::manifest::{FileEntry, Manifest};
use super::step::Step;
use super::{decisions, summary, template, undone};
use crate::guard::{Spent, check_audience};
use crate::memory::Skills;
use crate::ports::Outgoing;
use crate::store::until_unraced;
use crate::tasks::{Followers, Tasks};
use crate::wording::{Say, say};
use crate::writeups::artifacts::FINAL;
use crate::{Error, Result};

/// Without an office suite: one file for each deliverable, and the overview.
const PLAIN: [Format; 4] =
    [Format::DocumentDocx, Format::DeckPptx, Format::DiagramSvg, Format::Index];

const NAME_CHARS: usize = 60;
/// The differences that a card lists.
const CHANGES: usize = 6;

type Files = Vec<(&'static str, Vec<u8>)>;

fn file(files: &Files, format: Format) -> Result<&[u8]> {
    let found = files.iter().find(|(name, _)| *name == format.file_name());
    found.map(|(_, bytes)| &bytes[..]).ok_or_else(|| Error::fatal("no such file"))
}

fn json(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec_pretty(value).map_err(Error::fatal)
}

pub(super) async fn render(step: &Step<'_>, branch: usize) -> Result<()> {
    let formats = step.task.request.formats();
    let format = *formats.get(branch).ok_or_else(|| Error::fatal("no such file"))?;
    let Final { brief, edition, .. } = step.artifacts.load(FINAL).await?;
    let beside = if step.task.request.into_folder && format == Format::Index {
        Folder { files: formats, messages: step.reader().material().await?.0 }
    } else {
        Folder::default()
    };
    let master = template::master(&*step.services.blobs, format, &edition.content).await?;
    let bytes =
        step.services.renderer.render(format, brief, edition.content, beside, master).await?;
    step.artifacts.save_file(format.file_name(), bytes).await
}

pub(super) async fn publish(step: &Step<'_>) -> Result<()> {
    let (task, db) = (&step.task, &step.services.db);
    let gathered = step.gathered().await?;
    check_audience(&gathered.audience, task)?;
    let result = step.artifacts.load(FINAL).await?;
    let (brief, content) = (&result.brief, &result.edition.content);

    // Every file is read back before anything goes out: done means that they exist.
    let mut files = Files::new();
    for name in task.request.formats().into_iter().map(Format::file_name) {
        files.push((name, step.artifacts.file(name).await?));
    }
    for (name, bytes) in [(BRIEF, json(brief)?), (CONTENT, json(content)?)] {
        step.artifacts.save_file(name, bytes.clone()).await?;
        files.push((name, bytes));
    }

    let last = step.reader().latest().await?;
    let mut changes = summary::changes(last, &result);
    let more_changes = changes.split_off(changes.len().min(CHANGES)).len();
    let today = step.services.chat.wall_clock(db.now()).map(|now| now.date());
    let mut delivery = Delivery {
        title: Some(content.title.clone()),
        changes,
        more_changes,
        files: Vec::new(),
        links: Vec::new(),
        next_steps: summary::next_steps(brief, today),
        gates: summary::gates(&result),
        messages: gathered.messages,
        sources: gathered.sources.clone(),
        facts: brief.listed().filter(|fact| fact.status != Status::Superseded).count(),
        corrections: brief.current().filter(|fact| !fact.supersedes.is_empty()).count(),
        disputes: brief.disputes().count(),
        notices: result.edition.notices.clone(),
    };
    for Outcome { link, files, notices } in outcomes(step, &result, &files).await? {
        delivery.links.extend(link);
        delivery.files.extend(files);
        delivery.notices.extend(notices);
    }
    for &format in &delivery.files {
        send(step, format, &content.title, file(&files, format)?).await?;
    }

    let model = match step.model_name {
        Some(name) => Some((name, Spent::by_task(db, &task.id).await?)),
        None => None,
    };
    let entries = files.iter().map(|(name, bytes)| FileEntry::new(name, bytes)).collect();
    step.artifacts
        .save_file(MANIFEST, json(&Manifest::new(task, &result, &delivery, model, entries))?)
        .await?;
    deliver(step, delivery, &result).await
}

/// The task, its live copy and what it watches in the conversation move to the new version
/// together.
async fn deliver(step: &Step<'_>, delivery: Delivery, result: &Final) -> Result<()> {
    let (task, db) = (&step.task, &step.services.db);
    let taken = result.edition.revised.as_ref().map(|revised| revised.taken.clone());
    let event = Event::Delivered { execution: task.execution(), delivery, taken };
    let watch = Watch::of(&result.brief, &result.edition.content);
    let mut precedent = None;
    if task.versions.is_empty() && !task.unattended && task.sources.inherited.is_none() {
        let outline =
            decisions::planned(step).await?.plan.outline.into_iter().map(|topic| topic.heading);
        precedent = Some(Precedent::of(task, &result.brief, outline));
    }
    db.commit_all(undone::marks(db, task).await?).await?;
    until_unraced(|| async {
        let mut writes = Tasks(db).decide(&task.id, &event).await?.1.map_err(|_| Error::Stale)?;
        writes.extend(Followers(db).watching(task, &watch).await?);

        if let Some(precedent) = &precedent {
            writes.extend(Skills(db).learn(task, precedent.clone()).await?);
        }
        if let Some(update) = &result.update {
            writes.extend(step.reader().edits().adding(update.clone()).await?);
        }
        db.commit(writes).await
    })
    .await
}

/// Publishes what the office suite takes, and says which files the chat needs besides.
async fn outcomes(step: &Step<'_>, result: &Final, files: &Files) -> Result<Vec<Outcome>> {
    let request = &step.task.request;
    let Some(office) = step.services.office.as_deref() else {
        let formats = request.formats();
        let files = PLAIN.into_iter().filter(|format| formats.contains(format)).collect();
        return Ok(vec![Outcome { files, ..Outcome::default() }]);
    };
    let publisher = Publisher { office, db: &step.services.db, task: &step.task };
    let content = &result.edition.content;
    let mut outcomes = Vec::new();
    if request.deliverables.iter().any(|deliverable| *deliverable != Deliverable::Deck) {
        let page = step.services.renderer.page(result.brief.clone(), content.clone()).await?;
        let mut outcome = publisher.document(page).await?;
        if outcome.link.is_some()
            && content.diagrams.iter().any(Diagram::has_artwork)
            && request.formats().contains(&Format::DiagramSvg)
            && !outcome.files.contains(&Format::DiagramSvg)
        {
            outcome.files.push(Format::DiagramSvg);
            outcome.notices.push(Notice::BoardPartial);
        }
        outcomes.push(outcome);
    }
    if request.deliverables.contains(&Deliverable::Deck) {
        outcomes.push(publisher.deck(result, file(files, Format::DeckPptx)?).await?);
    }
    Ok(outcomes)
}

async fn send(step: &Step<'_>, format: Format, title: &str, bytes: &[u8]) -> Result<()> {
    let (task, db) = (&step.task, &step.services.db);
    Tasks(db).running(&task.execution()).await?;
    let suffix = say(task.request.language, &Say::FileSuffix(format));
    let name = format!("{}{suffix}.{}", excerpt(title, NAME_CHARS), format.extension());
    let receipt = format!("r{}#{}", task.revision, format.file_name());
    let outbox = step.services.outbox();
    outbox.send(task, &receipt, Outgoing::File { name, bytes: bytes.to_vec() }).await
}
