//! Sending a delivered task's files to the chat, or to colleagues.

use domain::chat::Place;
use domain::content::{Deliverable, Folder, Format};
use domain::id::PersonId;
use domain::task::Task;

use crate::chats::Rosters;
use crate::context::JobRun;
use crate::ports::{Outgoing, Write};
use crate::wording::Conversation;
use crate::writeups::{self, TaskReader, saved_name};
use crate::{Error, Result};

const USUAL: [Format; 3] = [Format::DocumentDocx, Format::DeckPptx, Format::DiagramSvg];

/// As people have edited them. With no `people`, they come to this chat.
pub(super) async fn hand_over(
    run: &JobRun<'_>,
    task: Option<&Task>,
    wanted: &[Deliverable],
    extension: &str,
    people: &[PersonId],
) -> Result<Vec<Write>> {
    let (services, language) = (run.services, run.language());
    let Some(task) = task else {
        return Ok(vec![run.say(Conversation::NothingDelivered.words(language))]);
    };
    // It holds a group's conversation, which is not its owner's to pass on through the bot.
    if let Some(group) = task.sources.group.as_ref() {
        for person in people {
            if !Rosters(&services.db).is_member(&*services.chat, &group.id, person).await? {
                return Ok(vec![run.say(Conversation::NotInGroup(&group.name).words(language))]);
            }
        }
    }
    let reader = TaskReader::of(services, task);
    if let Some(office) = services.office.as_deref() {
        writeups::take_in(&reader, office, |brief, content| services.renderer.page(brief, content))
            .await?;
    }
    let (brief, content) = reader.edited().await?.ok_or(Error::Stale)?;
    let is_wanted = |format: &Format| {
        let is_made = |made| content.has(made) && (wanted.is_empty() || wanted.contains(&made));
        format.deliverable().is_some_and(is_made)
            && if extension.is_empty() {
                USUAL.contains(format)
            } else {
                format.extension() == extension
            }
    };
    let mut files = Vec::new();
    for format in Format::ALL.into_iter().filter(is_wanted) {
        let master = reader.master(format, &content).await?;
        let bytes = services.renderer.render(
            format,
            brief.clone(),
            content.clone(),
            Folder::default(),
            master,
        );
        files.push(Outgoing::File {
            name: saved_name(&content, format.file_name()),
            bytes: bytes.await?,
        });
    }
    if files.is_empty() {
        return Ok(vec![run.say(Conversation::NoSuchFile(&content.title).words(language))]);
    }
    let asker = super::asker(run).await?.unwrap_or_default();
    let links = task.delivery.iter().flat_map(|delivery| &delivery.links).filter(|_| !task.private);
    let links: Vec<_> = links.map(|link| link.url.as_str()).collect();
    let note = Conversation::SentBy { asker: &asker, title: &content.title, links: &links };
    let mut places: Vec<_> = people.iter().map(Place::of_person).collect();
    if places.is_empty() {
        places.push(run.task.place.clone());
    } else {
        files.insert(0, Outgoing::Text(note.words(language)));
    }
    for place in places {
        let sender = Task { place, ..run.task.clone() };
        for (at, file) in files.iter().enumerate() {
            run.services
                .outbox()
                .send(&sender, &format!("{}#{at}", sender.place.chat_id), file.clone())
                .await?;
        }
    }
    let told = (!people.is_empty()).then(|| run.say(Conversation::Sent.words(language)));
    Ok(Vec::from_iter(told))
}
