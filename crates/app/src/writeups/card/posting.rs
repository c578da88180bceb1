//! Keeping a task's one card up to date. Only the chat's drain does this.

use std::borrow::Cow;

use domain::chat::Place;
use domain::task::Task;
use serde::{Deserialize, Serialize};

use crate::card::Card;
use crate::outbox::{Outbox, is_refusal, sent};
use crate::ports::{CardChange, Expect, Item, Outgoing, Write};
use crate::store::task_item;
use crate::wording::{MemoryText, Reply};
use crate::{Result, hash};

const INSTRUCTED: &str = "instructed";

#[derive(Serialize, Deserialize)]
struct CardRecord {
    place: Place,
    /// `None` while the first send is under way.
    message_id: Option<String>,
    /// A hash of what the message shows.
    shown: String,
    /// A card that can stream is an object of its own, and is changed only through that.
    entity: Option<Entity>,
    /// What people have already been told of.
    called: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Entity {
    id: String,
    /// While it streams: a hash of all but the streamed text.
    frame: Option<String>,
    /// Feishu has ended the stream, as it does after ten minutes.
    expired: bool,
}

fn digest(card: &Card) -> String {
    hash::short(hash::text_of(card))
}

fn frame(card: &Card) -> Option<String> {
    card.streaming.then(|| digest(&card.without_progress().1))
}

/// A correction comes long after the card has scrolled away, so it brings a new one.
fn name(task: &Task, kind: &str) -> String {
    match task.changes.cards {
        0 => kind.to_owned(),
        number => format!("{kind}#{number}"),
    }
}

fn saved(task: &Task, record: &CardRecord) -> Write {
    Item::new(task_item(&task.id, name(task, "card")), record).put(Expect::Anything)
}

/// The next call to the card answers the instruction that was given there.
pub(crate) fn instructed_at(task: &Task, place: &Place) -> Write {
    Item::new(task_item(&task.id, INSTRUCTED), place).put(Expect::Anything)
}

impl CardRecord {
    fn drawing(&self, task: &Task) -> Card {
        super::task_card(task, self.entity.as_ref().is_some_and(|entity| !entity.expired))
    }
}

pub(crate) async fn show_card(outbox: &Outbox<'_>, task: &Task) -> Result<()> {
    let mut record = match outbox.db.load(&task_item(&task.id, name(task, "card"))).await?.0 {
        Some(record) => record,
        None => prepare(outbox, task).await?,
    };
    match write_card(outbox, task, &mut record).await {
        // Progress can go unseen. An outcome or a question cannot.
        Err(error) if is_refusal(&error) && task.state.is_running() => Ok(()),
        Err(error) if is_refusal(&error) => {
            let hint = Reply::WithoutButtons.words(task.request.language);
            let text = format!("{}\n{hint}", super::task_card(task, false).as_text());
            let people = vec![task.owner.clone()];
            outbox
                .send(task, &format!("outcome-{}", task.events), Outgoing::Call { people, text })
                .await
        }
        Ok(()) => call_out(outbox, task, &mut record).await,
        failed => failed,
    }
}

/// The cards that a newer one has replaced still show the task as it was. Nothing else writes them.
pub(crate) async fn blank_earlier_cards(outbox: &Outbox<'_>, task: &Task) -> Result<()> {
    let card = Card::plain(MemoryText::CardReplaced.words(task.request.language), Vec::new());
    let current = task_item(&task.id, name(task, "card"));
    for item in outbox.db.list(&current.partition, "card", usize::MAX).await? {
        let record: CardRecord = item.value()?;
        let blanked = match (&record.entity, &record.message_id) {
            _ if item.key == current => continue,
            (Some(entity), _) => {
                outbox
                    .chat
                    .change_card(&entity.id, task.events * 4 + 4, CardChange::Replace(&card))
                    .await
            }
            (None, Some(id)) => outbox.chat.update_card(id, &card).await,
            (None, None) => continue,
        };
        // Feishu lets a card be changed for 14 days.
        blanked.or_else(|error| if is_refusal(&error) { Ok(()) } else { Err(error) })?;
    }
    Ok(())
}

/// Saved before the send: after a crash, the repeated send keeps this content and not a newer one.
async fn prepare(outbox: &Outbox<'_>, task: &Task) -> Result<CardRecord> {
    let mut record = CardRecord {
        place: task.place.clone(),
        message_id: None,
        shown: String::new(),
        entity: None,
        // A new message notifies those whom it mentions.
        called: super::call_out(task).into_iter().map(|call| call.occasion).collect(),
    };
    if task.streams {
        let card = super::task_card(task, true);
        record.entity = match outbox.chat.create_card(&card).await {
            Err(error) if is_refusal(&error) => None,
            id => Some(Entity { id: id?, frame: frame(&card), expired: false }),
        };
    }
    record.shown = digest(&record.drawing(task));
    // A drain that has outlived its lease may be here too, and only one entity can be sent.
    let first = Item::new(task_item(&task.id, name(task, "card")), &record);
    outbox.db.commit(vec![first.put(Expect::Absent)]).await?;
    Ok(record)
}

async fn write_card(outbox: &Outbox<'_>, task: &Task, record: &mut CardRecord) -> Result<()> {
    let message_id = match record.message_id.clone() {
        Some(id) => id,
        None => send_card(outbox, task, record).await?,
    };
    let card = record.drawing(task);
    if record.shown == digest(&card) {
        return Ok(());
    }
    match &mut record.entity {
        Some(entity) => redraw(outbox, task, entity, card).await?,
        None => outbox.chat.update_card(&message_id, &card).await?,
    }
    record.shown = digest(&record.drawing(task));
    outbox.db.commit(vec![saved(task, record)]).await
}

async fn send_card(outbox: &Outbox<'_>, task: &Task, record: &mut CardRecord) -> Result<String> {
    let mut id = None;
    if let Some(entity) = &record.entity {
        let message = Outgoing::Entity(entity.id.clone());
        match outbox
            .chat
            .reply(&record.place, message, &format!("{}-{}", task.id, name(task, "entity")))
            .await
        {
            Err(error) if is_refusal(&error) => record.entity = None,
            sent => id = Some(sent?),
        }
    }
    let id = match id {
        Some(id) => id,
        None => {
            let message = Outgoing::Card(record.drawing(task));
            outbox
                .chat
                .reply(&record.place, message, &format!("{}-{}", task.id, name(task, "card")))
                .await?
        }
    };
    record.message_id = Some(id.clone());
    outbox.db.commit(vec![saved(task, record), sent(&id, Some(task), task.updated_at)]).await?;
    Ok(id)
}

async fn redraw(
    outbox: &Outbox<'_>,
    task: &Task,
    entity: &mut Entity,
    mut card: Card,
) -> Result<()> {
    // Feishu wants rising numbers. The log's length gives them, and a repeat the same ones.
    let change = async |id: &str, step: u64, change: CardChange<'_>| {
        outbox.chat.change_card(id, task.events * 4 + step, change).await
    };
    if let Some(text) =
        card.without_progress().0.filter(|_| card.streaming && entity.frame == frame(&card))
    {
        match change(&entity.id, 1, CardChange::Stream(&text)).await {
            Err(error) if is_refusal(&error) => entity.expired = true,
            streamed => return streamed,
        }
        card = super::task_card(task, false);
    }
    if entity.frame.is_some() && !card.streaming {
        match change(&entity.id, 2, CardChange::EndStream).await {
            Err(error) if !is_refusal(&error) => return Err(error),
            _ => {}
        }
    }
    change(&entity.id, 3, CardChange::Replace(&card)).await?;
    entity.frame = frame(&card);
    Ok(())
}

async fn call_out(outbox: &Outbox<'_>, task: &Task, record: &mut CardRecord) -> Result<()> {
    let calls = super::call_out(task);
    let occasions: Vec<_> = calls.iter().map(|call| call.occasion.clone()).collect();
    if occasions == record.called {
        return Ok(());
    }
    let mut writes = Vec::new();
    for call in calls.into_iter().filter(|call| !record.called.contains(&call.occasion)) {
        let mut task = Cow::Borrowed(task);
        let key = task_item(&task.id, INSTRUCTED);
        if !call.recurs
            && !task.versions.is_empty()
            && let Some(place) = outbox.db.load(&key).await?.0
        {
            task.to_mut().place = place;
            writes.push(Write::delete(key));
        }
        let message = Outgoing::Call { people: call.people, text: call.text };
        let turn = if call.recurs { task.turn } else { 0 };
        outbox.send(&task, &format!("call#{turn}#{}", call.occasion), message).await?;
    }
    record.called = occasions;
    writes.push(saved(task, record));
    outbox.db.commit(writes).await
}
