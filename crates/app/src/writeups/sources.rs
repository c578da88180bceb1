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

use super::artifacts::{Artifacts, Gathered, Slot};
use super::step::Step;
use super::{fetch, files, speakers};
use crate::Result;
use crate::context::Services;
use crate::ports::History;

const NAME_CHARS: usize = 80;

/// Masks and screens each source as messages are, and saves it as a further chunk of the gathered
/// material. Returns the name of each that was read, by its position.
pub(super) async fn add_sources(
    step: &Step<'_>,
    gathered: &mut Gathered,
    sources: Vec<GivenSource>,
) -> Result<BTreeMap<usize, String>> {
    let mut names = BTreeMap::new();
    let read = excerpts(step, sources, gathered.sources.len(), &mut gathered.notices).await?;
    for (at, origin, excerpt) in read {
        names.insert(at, excerpt.name.clone());
        gathered.sources.push(origin);
        step.artifacts.save(Slot::nth(gathered.chunks), &excerpt).await?;
        gathered.chunks += 1;
    }
    Ok(names)
}

/// Those that have anything to read, each with its position. `before` were read earlier.
async fn excerpts(
    step: &Step<'_>,
    sources: Vec<GivenSource>,
    before: usize,
    all_notices: &mut Vec<Notice>,
) -> Result<Vec<(usize, Origin, Excerpt)>> {
    let mut excerpts = Vec::new();
    let (chat_id, language) = (&step.task.place.chat_id, step.task.request.language);
    // Each has an even share of what those before it left. Pages that come later get less.
    let mut waiting = sources.iter().take(SOURCES).filter(|source| source.read.is_ok()).count();
    let mut left = SOURCE_PARTS * waiting / (before + waiting).max(1);
    for (at, source) in sources.into_iter().enumerate() {
        let GivenSource { mut name, read, transcribed, mut abridged, .. } = source.within_limits();
        step.services.vault.mask(chat_id, vec![&mut name]).await?;
        let name = excerpt(&name, NAME_CHARS);
        let mut material = match if at < SOURCES { read } else { Err(Unreadable::TooMany) } {
            Ok(material) => material,
            Err(reason) => {
                all_notices.push(Notice::SourceUnread { name, reason });
                continue;
            }
        };
        material.redact_long_tables();
        step.services.vault.mask(chat_id, material.texts().collect()).await?;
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

/// For a hidden task, which stores none of it: the conversation, masked and screened, and
/// `with_sources` all that is shared in it.
pub(crate) async fn screened(
    services: &Services,
    task: &Task,
    mut history: History,
    more: Vec<GivenSource>,
    with_sources: bool,
) -> Result<(Vec<Message>, Vec<Excerpt>, Vec<Notice>)> {
    // A question keeps the conversation beside a link, and its words name no earlier work.
    let request =
        Request { text: String::new(), window: Some(Window::default()), ..task.request.clone() };
    let task = Task { request, ..task.clone() };
    let artifacts = Artifacts::new(&*services.blobs, &task);
    let step = Step { services, artifacts, task, model_name: None };
    speakers::leave_out_the_erased(&step, &mut history).await?;
    super::undone::leave_out(&step.services.db, &mut history).await?;
    if with_sources {
        files::read_files(&step, &mut history).await?;
        fetch::fetch_sources(&step, &mut history).await?;
    }
    let History { mut messages, mut sources, lacks, .. } = history;
    services.vault.mask_messages(&step.task.place.chat_id, &mut messages).await?;
    messages.retain(|message| screen(&message.text).verdict != Verdict::Block);
    sources.extend(more.into_iter().take(SOURCES.saturating_sub(sources.len())));
    let mut notices = Vec::from_iter(lacks.map(|scope| Notice::Unheard { scope }));
    let excerpts = excerpts(&step, sources, 0, &mut notices).await?;
    Ok((messages, excerpts.into_iter().map(|(.., excerpt)| excerpt).collect(), notices))
}
