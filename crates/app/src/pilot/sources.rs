//! The one way by which a file, a document or a page enters a task.

use std::collections::BTreeMap;

use domain::chat::Message;
use domain::guard::injection::{Verdict, screen};
use domain::language::excerpt;
use domain::limits::{SOURCE_PARTS, SOURCES};
use domain::material::{Excerpt, GivenSource, Origin, Unreadable};
use domain::notice::Notice;
use domain::request::{Request, Window};
use domain::task::Task;

use super::artifacts::{Artifacts, Pack};
use super::{Step, Steps};
use crate::Result;
use crate::ports::History;

const NAME_CHARS: usize = 80;

impl Step<'_> {
    /// What Gather found, with whatever a later stage added to it.
    pub(super) async fn gathered(&self) -> Result<Pack> {
        self.artifacts.pack().await
    }

    /// Masks and screens each source as talk is, and saves it as a further chunk of the pack.
    /// Returns the name of each that was read, by its position.
    pub(super) async fn add_sources(
        &self,
        pack: &mut Pack,
        sources: Vec<GivenSource>,
    ) -> Result<BTreeMap<usize, String>> {
        let mut names = BTreeMap::new();
        let read = self.excerpts(sources, pack.sources.len(), &mut pack.notices).await?;
        for (at, origin, excerpt) in read {
            names.insert(at, excerpt.name.clone());
            pack.sources.push(origin);
            self.artifacts.save(pack.chunks, &excerpt).await?;
            pack.chunks += 1;
        }
        Ok(names)
    }

    /// Those that have anything to read, each with its position. `before` were read earlier.
    async fn excerpts(
        &self,
        sources: Vec<GivenSource>,
        before: usize,
        all_notices: &mut Vec<Notice>,
    ) -> Result<Vec<(usize, Origin, Excerpt)>> {
        let mut excerpts = Vec::new();
        let (chat_id, language) = (&self.task.place.chat_id, self.task.request.language);
        // Each has an even share of what those before it left. Pages that come later get less.
        let mut waiting = sources.iter().take(SOURCES).filter(|source| source.read.is_ok()).count();
        let mut left = SOURCE_PARTS * waiting / (before + waiting).max(1);
        for (at, source) in sources.into_iter().enumerate() {
            let GivenSource { mut name, read, transcribed, mut abridged } = source.within_limits();
            self.ports.vault.mask(chat_id, vec![&mut name]).await?;
            let name = excerpt(&name, NAME_CHARS);
            let mut material = match if at < SOURCES { read } else { Err(Unreadable::TooMany) } {
                Ok(material) => material,
                Err(reason) => {
                    all_notices.push(Notice::SourceUnread { name, reason });
                    continue;
                }
            };
            material.redact_long_tables();
            self.ports.vault.mask(chat_id, material.texts().collect()).await?;
            material.name = excerpt(&material.name, NAME_CHARS);
            let passages = material.withhold_instructions();
            let mut whole = material.excerpt(before + excerpts.len() + 1, language);
            let mut room = left / waiting;
            (left, waiting) = (left - room, waiting - 1);
            abridged |= whole.fit(&mut room);
            left += room;
            let omission =
                |omission: &_| Notice::SourceOmission { name: name.clone(), omission: *omission };
            all_notices.extend(whole.omissions.iter().map(omission));
            let notices = [
                (transcribed && !whole.passages.is_empty())
                    .then(|| Notice::SourceTranscribed { name: name.clone() }),
                abridged.then(|| Notice::SourceAbridged { name: name.clone() }),
                (passages > 0).then(|| Notice::SourceWithheld { name: name.clone(), passages }),
                (whole.passages.is_empty() && passages == 0)
                    .then_some(Notice::SourceUnread { name, reason: Unreadable::Empty }),
            ];
            all_notices.extend(notices.into_iter().flatten());
            if whole.passages.is_empty() {
                continue;
            }
            excerpts.push((at, Origin { name: material.name, url: material.url }, whole));
        }
        Ok(excerpts)
    }
}

impl Steps {
    /// For an errand, which stores none of it: the talk, masked and screened, and `with_sources` all
    /// that is shared in it.
    pub(crate) async fn screened(
        &self,
        task: &Task,
        mut history: History,
        more: Vec<GivenSource>,
        with_sources: bool,
    ) -> Result<(Vec<Message>, Vec<Excerpt>, Vec<Notice>)> {
        // A question keeps the talk beside a link, and its words name no earlier work.
        let request = Request {
            text: String::new(),
            window: Some(Window::default()),
            ..task.request.clone()
        };
        let task = Task { request, ..task.clone() };
        let artifacts = Artifacts::new(&*self.blobs, &task);
        let step = Step { ports: self, artifacts, task, model_name: None };
        step.leave_out_the_erased(&mut history).await?;
        if with_sources {
            step.read_files(&mut history).await?;
            step.fetch_sources(&mut history).await?;
        }
        let History { mut messages, mut sources, lacks, .. } = history;
        let texts =
            messages.iter_mut().flat_map(|message| [&mut message.sender, &mut message.text]);
        self.vault.mask(&step.task.place.chat_id, texts.collect()).await?;
        messages.retain(|message| screen(&message.text).verdict != Verdict::Block);
        sources.extend(more.into_iter().take(SOURCES.saturating_sub(sources.len())));
        let mut notices = Vec::from_iter(lacks.map(|scope| Notice::Unheard { scope }));
        let excerpts = step.excerpts(sources, 0, &mut notices).await?;
        Ok((messages, excerpts.into_iter().map(|(.., excerpt)| excerpt).collect(), notices))
    }
}
