//! Render and Publish: the files, and their way into the chat.

use domain::content::Format;
use domain::facts::Status;
use domain::language::excerpt;
use domain::task::{Delivery, Event};
use serde::Serialize;

use super::Step;
use super::artifacts::{BRIEF, CONTENT, Final, MANIFEST, Pack};
use super::manifest::{FileEntry, Manifest};
use crate::guard::{Spent, check_audience};
use crate::outbox::Outbox;
use crate::ports::Outgoing;
use crate::wording::{Say, say};
use crate::{Error, Result};

/// One file for each deliverable, and the overview. The other forms would crowd the chat.
const SENT: [Format; 4] =
    [Format::DocumentDocx, Format::DeckPptx, Format::DiagramSvg, Format::Index];
const NAME_CHARS: usize = 60;

fn json(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec_pretty(value).map_err(Error::fatal)
}

impl Step<'_> {
    pub(super) async fn render(&self, branch: usize) -> Result<()> {
        let formats = self.task.request.formats();
        let format = *formats.get(branch).ok_or_else(|| Error::fatal("no such file"))?;
        let Final { brief, edition, .. } = self.artifacts.load(0).await?;
        let beside = if self.task.request.into_folder { formats } else { Vec::new() };
        let bytes = self.ports.renderer.render(format, brief, edition.content, beside).await?;
        self.artifacts.save_file(format.file_name(), bytes).await
    }

    pub(super) async fn publish(&self) -> Result<()> {
        let (task, ledger) = (&self.task, &self.ports.ledger);
        let pack: Pack = self.artifacts.load(0).await?;
        check_audience(&pack.audience, task)?;
        let result: Final = self.artifacts.load(0).await?;
        self.artifacts.save_file(BRIEF, json(&result.brief)?).await?;
        self.artifacts.save_file(CONTENT, json(&result.edition.content)?).await?;

        // Every file is read back before any is sent: done means that they exist.
        let formats = task.request.formats();
        let mut entries = Vec::new();
        for name in formats.iter().map(|format| format.file_name()).chain([BRIEF, CONTENT]) {
            entries.push(FileEntry::new(name, &self.artifacts.file(name).await?));
        }
        let brief = &result.brief;
        let delivery = Delivery {
            files: SENT.into_iter().filter(|format| formats.contains(format)).collect(),
            links: Vec::new(),
            messages: pack.messages,
            facts: brief.facts.iter().filter(|fact| fact.status != Status::Superseded).count(),
            corrections: brief.current().filter(|fact| !fact.supersedes.is_empty()).count(),
            disputes: brief.disputes().count(),
            notices: result.edition.notices.clone(),
        };
        let model = match &self.ports.guard {
            Some(guard) => Some((guard.model_name(), Spent::by_task(ledger, &task.id).await?)),
            None => None,
        };
        self.artifacts
            .save_file(MANIFEST, json(&Manifest::new(task, &result, &delivery, model, entries))?)
            .await?;

        let outbox = Outbox { store: &*ledger.store, chat: &*self.ports.chat };
        for &format in &delivery.files {
            let entry = format.file_name();
            ledger.running(&task.execution()).await?;
            let bytes = self.artifacts.file(entry).await?;
            // Named by content: a retry sends again only a file that came out differently.
            let receipt = format!("r{}#{entry}#{}", task.revision, crate::hash::short(&bytes));
            let suffix = say(task.request.language, &Say::FileSuffix(format));
            let name = format!(
                "{}{suffix}.{}",
                excerpt(&result.edition.content.title, NAME_CHARS),
                format.extension()
            );
            outbox.send(task, &receipt, Outgoing::File { name, bytes }).await?;
        }
        self.commit(Event::Delivered { execution: task.execution(), delivery }).await
    }
}
