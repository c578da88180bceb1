//! Ordinary messages, what they correct, and the first gate of an offer. Nothing here calls Feishu
//! or a model.

use crate::focus;
use crate::memory::Arriving;
use domain::chat::{Incoming, Kind, Place};
use domain::guard::injection::{Verdict, screen};
use domain::intent::{self, ImpliedRequest};
use domain::language::excerpt;
use domain::request::Request;
use domain::revise::may_correct;
use domain::task::{State, Task};

use crate::chats::{ChatSettings, Chats, RECENT_CHARS, RecentMessage, as_messages};
use crate::context::Bot;
use crate::ports::{DAY, MINUTE, Write};
use crate::store::task_id;
use crate::tasks::{Listing, Tasks};
use crate::{Result, writeups};

/// How many earlier offers, and how many requests, an implied request is held against.
const OFFERS: usize = 30;
const ASKED: usize = 3;
/// All that the memory keeps of a message.
const SCREENED_CHARS: usize = 1000;
const COOLDOWN: i64 = 60 * MINUTE;
const IGNORED_FOR: i64 = 30 * DAY;

pub(super) async fn overhear(bot: &Bot, message: &Incoming) -> Result<Vec<Write>> {
    if message.private {
        return Ok(Vec::new());
    }
    let settings = Chats(&bot.db).settings(&message.place.chat_id).await?;
    let instructs = screen(&excerpt(&message.text, SCREENED_CHARS)).verdict == Verdict::Block;
    let heard = remember(bot, message, !settings.offers_off && !instructs).await?;
    // An announcement to everyone is no call on the bot.
    if instructs || message.broadcast || message.text.is_empty() {
        return Ok(heard);
    }
    Ok([heard, watch_for_writeups(bot, message, settings).await?].concat())
}

/// Keeps a message, with what it means to each person in focus.
async fn remember(bot: &Bot, message: &Incoming, for_memory: bool) -> Result<Vec<Write>> {
    if message.kind == Kind::Other {
        return Ok(Vec::new());
    }
    let mut arriving = Arriving::new(&bot.db, message, for_memory).await?;
    let alerts = focus::judge(bot, message, &mut arriving.said).await?;
    Ok([alerts, arriving.saved(bot, &message.place.chat_id)].concat())
}

async fn watch_for_writeups(
    bot: &Bot,
    message: &Incoming,
    mut settings: ChatSettings,
) -> Result<Vec<Write>> {
    let (chat_id, now) = (&message.place.chat_id, bot.db.now());
    // Masked before it is cut, or half a number would be left.
    let mut text = excerpt(&message.text, 2 * RECENT_CHARS);
    // With offers off no messages are kept, and a correction must be whole in one message.
    if settings.offers_off && !may_correct(&text) {
        return Ok(Vec::new());
    }
    bot.vault.mask(chat_id, vec![&mut text]).await?;
    let (heard, parent) = (RecentMessage::of(message, &text), message.parent_id.as_ref());
    if settings.offers_off {
        return writeups::hear_corrections(bot, chat_id, &[&heard], parent).await;
    }
    let mut recent = Chats(&bot.db).recent(chat_id).await?;
    recent.hear(heard);
    let mut writes = vec![recent.saved(chat_id, now)];

    let talk = recent.within(message.place.thread_id.as_ref());
    let so_far = talk.iter().position(|heard| heard.id == message.place.message_id);
    let so_far = &talk[..so_far.map_or(0, |at| at + 1)];
    writes.extend(writeups::hear_corrections(bot, chat_id, so_far, parent).await?);
    let Some(implied) = intent::judge(&as_messages(&talk)).request else { return Ok(writes) };
    let voiced = talk[implied.message];
    let id = task_id(&voiced.id);
    if Tasks(&bot.db).get(&id).await?.is_some() {
        return Ok(writes);
    }
    let offers = live_offers(bot, &settings).await?;
    let lately = |task: &Task| {
        task.offer.is_none() && !task.state.is_final() && now - task.updated_at < COOLDOWN
    };
    let asked = Tasks(&bot.db).list(Listing::Chat(chat_id), (ASKED, ASKED), lately).await?;
    if offers.iter().chain(&asked).any(|earlier| covers(earlier, &implied, voiced)) {
        return Ok(writes);
    }
    let place = Place { message_id: voiced.id.clone(), ..message.place.clone() };
    let mut request = Request::implied(&voiced.text);
    request.apply_template(settings.template.as_ref());
    let task = Task {
        stops_at_plan: settings.approves_outlines,
        ..bot
            .defaults
            .on(Task::new(id, voiced.sender_id.clone(), place, request, message.sent_at)
                .overheard())
    };
    settings.offers =
        [&task].into_iter().chain(&offers).take(OFFERS).map(|task| task.id.clone()).collect();
    writes.push(settings.saved(chat_id));
    writes.extend(Tasks(&bot.db).opening(&task)?);
    Ok(writes)
}

/// Those being checked, lately made, or ignored.
pub(super) async fn live_offers(bot: &Bot, settings: &ChatSettings) -> Result<Vec<Task>> {
    let now = bot.db.now();
    let is_live = |task: &Task| match (&task.offer, task.state) {
        (None, state) => state == State::Noticed,
        (Some(_), State::Ignored) => now - task.updated_at < IGNORED_FOR,
        (Some(offer), _) => now - offer.at < COOLDOWN,
    };
    let mut offers = Vec::new();
    for id in &settings.offers {
        offers.extend(Tasks(&bot.db).get(id).await?.filter(is_live));
    }
    Ok(offers)
}

/// Whether an earlier task leaves nothing to offer for this implied request.
fn covers(earlier: &Task, implied: &ImpliedRequest, voiced: &RecentMessage) -> bool {
    if earlier.state == State::Noticed {
        return earlier.place.thread_id == voiced.thread_id;
    }
    let topic = earlier.offer.as_ref().and_then(|offer| offer.topic.as_ref());
    let same = intent::same_topic(
        topic.unwrap_or(&earlier.request.text),
        implied.topic.as_ref().unwrap_or(&voiced.text),
    );
    // An implied request that names no topic is most likely still about the last one.
    let follows = implied.topic.is_none() && earlier.state != State::Ignored;
    same || follows || earlier.place.message_id == voiced.id
}
