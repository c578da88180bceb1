//! Recalls, and the bot's coming and going.

use domain::chat::{Happening, Place};
use domain::id::ChatId;
use domain::language::Language;
use domain::task::Event;

use super::{overhear, replies};
use crate::assistant::{self, Records};
use crate::chats::{self, Chats, Recent};
use crate::context::Bot;
use crate::ports::Write;
use crate::store::task_id;
use crate::tasks::Tasks;
use crate::{Error, Result, erasure, writeups};

/// `key` keeps a repeated welcome from being sent.
pub(super) async fn note(
    bot: &Bot,
    chat_id: &ChatId,
    happening: Happening,
    key: &str,
) -> Result<Vec<Write>> {
    let card = match happening {
        Happening::Recalled { message_id } => return forget(bot, chat_id, &message_id).await,
        Happening::BotRemoved => return Ok(vec![Recent::forgotten(chat_id)]),
        Happening::FirstVisit => replies::welcome(Language::default(), true, &[]),
        Happening::BotAdded { chat_name } => {
            let missing = match bot.chat.missing_scopes().await {
                Err(error) if !error.is_passing() => Vec::new(),
                missing => missing?,
            };
            replies::welcome(Language::of(&chat_name), false, &missing)
        }
    };
    let place = Place::of_chat(chat_id);
    Ok(vec![bot.outbox().answer_by_card(&place, card, key, bot.db.now()).await?.1])
}

async fn forget(bot: &Bot, chat_id: &ChatId, message_id: &str) -> Result<Vec<Write>> {
    assistant::take_back_answers(bot, chat_id, message_id).await?;
    Records(&bot.db)
        .drop_entries(chat_id, |kept| {
            kept.entry.sources.iter().any(|source| source.message_id == message_id)
        })
        .await?;
    let mut writes = erasure::forget_recalled(&bot.db, chat_id, message_id).await?;
    let until = bot.defaults.policy.kept_until(bot.db.now());
    writes.push(chats::mark_recalled(chat_id, message_id, until));
    let mut task = task_id(message_id);
    let mut recent = Chats(&bot.db).recent(chat_id).await?;
    let sent_at =
        recent.0.extract_if(.., |heard| heard.id == message_id).last().map(|heard| heard.at);
    if sent_at.is_some() {
        writes.push(recent.saved(chat_id, bot.db.now()));
        // An offer may answer a later message than the one that it is named after.
        let offers = overhear::live_offers(bot, &Chats(&bot.db).settings(chat_id).await?).await?;
        let answering = offers.into_iter().find(|offer| offer.place.message_id == message_id);
        task = answering.map_or(task, |offer| offer.id);
    }
    let begun = match Tasks(&bot.db).decide(&task, &Event::Recalled).await {
        Err(Error::Stale) => Vec::new(),
        decision => decision?.1.unwrap_or_default(),
    };
    let changed = Some(&task).filter(|_| !begun.is_empty());
    Ok([writes, writeups::hear_recall(bot, chat_id, (message_id, sent_at), changed).await?, begun]
        .concat())
}
