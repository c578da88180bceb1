//! Taking a document into a knowledge base.

use domain::chat::Place;
use domain::guard::personal::{redact, redact_but_contacts};
use domain::id::{ChatId, PersonId};
use domain::language::excerpt;
use domain::limits::LINKS;
use domain::link::Target;
use domain::material::{GivenSource, Material, PartBody, Unreadable};
use domain::memory::passages_of;
use domain::notice::Notice;
use domain::request::Window;
use domain::task::Pointer;

use super::Memory;
use super::knowledge::{Document, Knowledge, NewDocument, add_document};
use crate::context::JobRun;
use crate::people::Profiles;
use crate::ports::{Expect, HistoryQuery, Item, Key, MINUTE, Write};
use crate::store::person_item;
use crate::wording::{MemoryText, Say};
use crate::{Error, Result, hash};

const TITLE_CHARS: usize = 40;

/// The uploads, or else the words, of the message that was replied to.
async fn quoted(run: &JobRun<'_>, pointer: &Pointer) -> Result<Vec<GivenSource>> {
    let (task, services) = (run.task, run.services);
    let chat_id = match task.private {
        true => Profiles(&services.db).get(&task.owner).await?.0.private_chat.unwrap_or_default(),
        false => task.place.chat_id.clone(),
    };
    let place = Place { chat_id, ..task.place.clone() };
    let query = HistoryQuery {
        quoted: &pointer.messages,
        ..HistoryQuery::until(&place, task.private, Window::JustNow, task.asked_at)
    };
    let (history, mut offered) = (services.chat.history(&query).await?, Vec::new());
    let office = services.office.as_deref().ok_or_else(|| Error::fatal("no office suite"))?;
    for message in
        history.carried.iter().filter(|message| pointer.messages.contains(&message.message_id))
    {
        offered.extend(
            linked(run, &Pointer { links: message.links.clone(), ..pointer.clone() }).await?,
        );
        for upload in message.uploads.iter().take(LINKS) {
            let name = upload.name.clone().unwrap_or_else(|| Say::Picture.words(run.language()));
            let read = match office.download(&message.message_id, upload).await? {
                Ok(bytes) => services.reader.read(&name, bytes).await,
                Err(why) => Err(why),
            };
            offered.push(GivenSource::new(name, read));
        }
    }
    Ok(offered)
}

async fn linked(run: &JobRun<'_>, pointer: &Pointer) -> Result<Vec<GivenSource>> {
    let mut offered = Vec::new();
    for (at, link) in pointer.links.iter().enumerate() {
        let read = match (run.services.office.as_deref(), link.target) {
            _ if at >= LINKS => Err(Unreadable::TooMany),
            (None, _) | (_, Target::Other | Target::Task) => Err(Unreadable::Unsupported),
            (Some(office), _) => match run.services.token_of(&pointer.by).await? {
                Some(token) => office.read(link, &token, None).await?,
                None => Err(Unreadable::NeedsLogin),
            },
        };
        offered.push(GivenSource::new(link.url.clone(), read));
    }
    Ok(offered)
}

pub(crate) async fn import(run: &JobRun<'_>, text: &str) -> Result<()> {
    let mut offered = Vec::new();
    for pointer in &run.task.sources.pointed {
        offered.extend(if pointer.messages.is_empty() {
            linked(run, pointer).await?
        } else {
            quoted(run, pointer).await?
        });
    }
    if !text.is_empty() {
        let title = text.lines().next().unwrap_or_default().trim_start_matches(['#', ' ']);
        // In a chat each line stands alone, where Markdown would run them together.
        let body = text.split_once('\n').map_or(text, |(_, body)| body).lines();
        let lines =
            body.map(|line| format!("{line}{}", if line.starts_with('|') { "\n" } else { "\n\n" }));
        let read = run.services.reader.read("pasted.md", String::from_iter(lines).into()).await;
        offered.push(GivenSource::new(
            title,
            read.map(|material| Material { name: title.to_owned(), ..material }),
        ));
    }
    let needs_login =
        offered.iter().any(|offered| matches!(offered.read, Err(Unreadable::NeedsLogin)));
    if needs_login && run.task.site.is_none() {
        return run.end(run.say_unread(Unreadable::NeedsLogin, String::new())).await;
    }
    let mut lines = Vec::new();
    for GivenSource { name, read, .. } in offered {
        match read {
            Ok(material) => lines.extend(take_in(run, material).await?),
            Err(reason) => {
                lines.push(
                    Say::Notice(&Notice::SourceUnread { name: redact(&name), reason })
                        .words(run.language()),
                );
                lines.extend(run.task.site.clone().filter(|_| reason == Unreadable::NeedsLogin));
            }
        }
    }
    lines.extend(lines.is_empty().then(|| MemoryText::NothingToImport.words(run.language())));
    let (task, answer) = (run.task, lines.join("\n"));
    let is_new = |document: &Document| document.by == task.owner && document.at >= task.asked_at;
    let is_refused =
        !Knowledge(&run.services.db).documents(&task.scope()).await?.iter().any(is_new);
    let refusal = is_refused.then(|| refused(&task.owner, &task.scope(), &answer, run.now()));
    run.end([run.say(answer)].into_iter().chain(refusal).collect()).await
}

/// Returns what to say of it.
async fn take_in(run: &JobRun<'_>, mut material: Material) -> Result<Vec<String>> {
    let (task, language) = (run.task, run.language());
    let abridged = material.abridge() | material.keep_cells(&mut 0);
    let mask = if task.private { redact_but_contacts } else { redact };
    material.texts().for_each(|text| *text = mask(text));
    let (name, withheld) =
        (excerpt(&redact(&material.name), TITLE_CHARS), material.withhold_instructions());
    let mut passages = passages_of(&material);
    passages
        .iter_mut()
        .filter(|passage| passage.heading == name)
        .for_each(|passage| passage.heading.clear());
    let count = passages.len();
    let notices = [
        abridged.then(|| Notice::SourceAbridged { name: name.clone() }),
        (withheld > 0).then(|| Notice::SourceWithheld { name: name.clone(), passages: withheld }),
        (count == 0 && withheld == 0)
            .then(|| Notice::SourceUnread { name: name.clone(), reason: Unreadable::Empty }),
    ];
    let omissions = material.parts.iter().filter_map(|part| match part.body {
        PartBody::Omitted(omission) => {
            Some(Notice::SourceOmission { name: name.clone(), omission })
        }
        _ => None,
    });
    let notices: Vec<_> = notices.into_iter().flatten().chain(omissions).collect();
    let mut lines: Vec<_> =
        notices.iter().map(|notice| Say::Notice(notice).words(language)).collect();
    if count == 0 {
        return Ok(lines);
    }
    // The same link or title from the same person is a new version of it.
    let documents = Knowledge(&run.services.db).documents(&task.scope()).await?;
    let is_it = |old: &Document| {
        old.by == task.owner
            && old.url == material.url
            && (old.url.is_some() || old.title == name && name == material.name)
    };
    let named = [&*task.owner, material.url.as_ref().unwrap_or(&material.name), ""].join("\0");
    let id = documents
        .into_iter()
        .find(is_it)
        .map_or_else(|| hash::short(named)[..8].to_owned(), |old| old.id);
    let mut new = NewDocument {
        id,
        title: name.clone(),
        url: material.url,
        by: task.owner.clone(),
        passages,
        embedded: None,
    };
    let embedded = run.services.embed(task, new.texts()).await;
    lines.extend(embedded.is_err().then(|| MemoryText::NotEmbedded.words(language)));
    new.embedded = embedded.ok().flatten();
    let outcome = match add_document(&run.services.db, &task.scope(), new).await? {
        true => MemoryText::Imported { title: &name, passages: count, in_group: !task.private },
        false => MemoryText::Full(&name),
    };
    lines.insert(0, outcome.words(language));
    Ok(lines)
}

fn refusal_key(person: &PersonId, scope: &ChatId) -> Key {
    person_item(person, format!("refusal#{scope}"))
}

/// Why an import took nothing in, for the page that waits for it.
pub(super) fn refused(person: &PersonId, scope: &ChatId, why: &str, now: i64) -> Write {
    Item::new(refusal_key(person, scope), &(now, why))
        .expiring(now + 10 * MINUTE)
        .put(Expect::Anything)
}

/// When their last import here was refused, and why.
pub(crate) async fn last_refusal(memory: &Memory<'_>) -> Result<Option<(i64, String)>> {
    Ok(memory.db.load(&refusal_key(memory.person, &memory.scope())).await?.0)
}
