//! Gather: the conversation that the request means, masked, and screened.

use std::collections::HashSet;

use domain::chat::{Message, Place};
use domain::facts::{Brief, SourceKind};
use domain::guard::injection::{Verdict, screen};
use domain::id::PersonId;
use domain::notice::Notice;
use domain::revise::without_format_requests;
use domain::task::{Basis, Cause, Event, Gap};

use super::artifacts::{Artifacts, Chunk, GATHERED, Gathered, PLAN, Slot};
use super::speakers::{self, Brought};
use super::step::Step;
use super::{fetch, files, knowledge, pictures, research, sources};
use crate::chats::{Chats, Rosters};
use crate::ports::{History, HistoryQuery, MINUTE};
use crate::wording::Say;
use crate::{Error, Result};

const FRESH_FOR: i64 = 5 * MINUTE;
/// How many messages from the time of a run are checked for corrections.
const CAUGHT_UP: usize = 300;

pub(super) async fn gather(step: &Step<'_>) -> Result<()> {
    match &step.task.sources.inherited {
        Some(basis) => inherit(step, basis).await,
        None => step.artifacts.once(GATHERED, gathered(step)).await.map(drop),
    }
}

/// Copied, so that this task stays whole whatever becomes of the other.
async fn inherit(step: &Step<'_>, basis: &Basis) -> Result<()> {
    let earlier = Artifacts::at(&*step.services.blobs, basis);
    step.artifacts.save(PLAN, &earlier.plan().await?).await?;
    step.artifacts.save(GATHERED, &earlier.gathered().await?).await
}

async fn history(step: &Step<'_>, until: i64) -> Result<History> {
    let (task, chat) = (&step.task, &*step.services.chat);
    let own = match Rosters(&step.services.db).fresh(chat, &task.place.chat_id).await {
        // Feishu may refuse to list a private or an external chat, and the conversation can do
        // without.
        Err(Error::Rejected(failure)) if failure.cause == Cause::FeishuRefused => {
            Default::default()
        }
        roster => roster?.names,
    };
    let (place, names) = match &task.sources.group {
        Some(group) => {
            // Asked afresh: someone who has left the group may no longer read it through the bot.
            let members =
                Rosters(&step.services.db).members_now(chat, &group.id, task).await?.names;
            if !members.contains_key(&task.owner) {
                return Err(Error::rejected(Cause::WrongAudience, ""));
            }
            (Place::of_chat(&group.id), members)
        }
        None => (task.place.clone(), own),
    };
    let query = HistoryQuery {
        place: &place,
        private: task.private && task.sources.group.is_none(),
        window: task.request.window,
        asked_at: task.asked_at,
        until,
        quoted: &task.sources.quoted,
        names: &names,
        spoken: &Chats(&step.services.db).spoken(&place.chat_id).await?,
    };
    let mut history = chat.history(&query).await?;
    speakers::leave_out_the_erased(step, &mut history).await?;
    super::undone::leave_out(&step.services.db, &mut history).await?;
    for (at, addition) in task.sources.additions.iter().enumerate() {
        let unnamed = || Say::Owner.words(task.request.language);
        history.messages.push(Message {
            id: SourceKind::Addition.id(at + 1),
            sender: names.get(&addition.by).cloned().unwrap_or_else(unnamed),
            time: chat.wall_clock(addition.at),
            text: without_format_requests(&addition.text),
            reply_to: None,
        });
    }
    Ok(history)
}

/// Feishu sends no event for an edit, so messages that were read a while ago are read again.
/// Returns the messages that have changed a fact, or `None` if the conversation can no longer be
/// read.
pub(super) async fn edited_messages(
    step: &Step<'_>,
    brief: &Brief,
) -> Result<Option<Vec<Message>>> {
    if step.services.db.now() - step.gathered().await?.read_at < FRESH_FOR {
        return Ok(Some(Vec::new()));
    }
    let mut messages = match history(step, step.task.read_until()).await {
        Err(Error::Rejected(_)) => return Ok(None),
        history => history?.messages,
    };
    messages.retain(|message| brief.is_outdated_by(message));
    step.services.vault.mask_messages(&step.task.place.chat_id, &mut messages).await?;
    // A value that was masked differs from its message only until that is masked too.
    messages.retain(|message| {
        brief.is_outdated_by(message) && screen(&message.text).verdict != Verdict::Block
    });
    Ok(Some(messages))
}

/// The latest messages that came after the reading, masked, each with its sender's id.
pub(super) async fn messages_since_reading(step: &Step<'_>) -> Result<Vec<(PersonId, Message)>> {
    let History { mut messages, speakers, .. } = history(step, step.services.db.now()).await?;
    let (read, _) = step.reader().material().await?;
    let read: HashSet<_> = read.iter().map(|message| &message.id).collect();
    let since = step.services.chat.wall_clock(step.task.read_until());
    messages.retain(|message| message.time >= since && !read.contains(&message.id));
    messages.drain(..messages.len().saturating_sub(CAUGHT_UP));
    step.services.vault.mask_messages(&step.task.place.chat_id, &mut messages).await?;
    messages.retain(|message| screen(&message.text).verdict != Verdict::Block);
    let spoken = |message: Message| {
        let (sender, _) = speakers.iter().find(|(_, ids)| ids.contains(&message.id))?;
        Some((sender.clone(), message))
    };
    Ok(messages.into_iter().filter_map(spoken).collect())
}

async fn gathered(step: &Step<'_>) -> Result<Gathered> {
    let task = &step.task;
    let mut history = history(step, task.read_until()).await?;
    if !domain::chat::is_within_limits(&history.messages) {
        return Err(Error::rejected(Cause::TooManyMessages, ""));
    }
    speakers::account_for(step, std::mem::take(&mut history.speakers)).await?;
    let mut offers = files::read_files(step, &mut history).await?;
    offers.extend(fetch::fetch_sources(step, &mut history).await?);
    let of_knowledge = knowledge::draw_on_knowledge(step, &mut history).await?;
    let mut messages = history.messages;
    let is_bare = messages.is_empty() && history.sources.is_empty();
    let needs_messages = is_bare && !task.request.extras.stands_alone();
    if let Some(scope) = history.lacks.clone().filter(|_| needs_messages) {
        step.commit(Event::Blocked { execution: task.execution(), gap: Gap::Scope(scope) }).await?;
        return Err(Error::Stale);
    }
    if is_bare && history.unfetched > 0 {
        return Err(Error::rejected(Cause::Unfetched, ""));
    }
    step.services.vault.mask_messages(&task.place.chat_id, &mut messages).await?;

    // An addition by command is in the conversation already.
    let additions = messages.split_off(messages.len() - task.sources.additions.len());
    for addition in additions.into_iter().filter(|addition| !addition.text.is_empty()) {
        if messages.iter().all(|message| message.text != addition.text) {
            messages.push(addition);
        }
    }
    let (inquiry, of_inquiry) = research::inquire(step, &mut messages, !history.sources.is_empty());
    let gathered = messages.len();
    messages.retain(|message| screen(&message.text).verdict != Verdict::Block);
    let notices = [
        (step.services.guard.is_none() && !task.drafted).then_some(Notice::NoModel),
        (messages.len() < gathered)
            .then(|| Notice::Withheld { messages: gathered - messages.len() }),
        (history.unread > 0).then_some(Notice::Unread { messages: history.unread }),
        (history.unfetched > 0).then_some(Notice::Unfetched { messages: history.unfetched }),
        history.lacks.map(|scope| Notice::Unheard { scope }),
        of_knowledge,
        task.skill.clone().map(|(name, _)| Notice::Skill { name }),
    ];
    let days = || messages.iter().filter_map(|message| Some(message.time?.date()));
    let period = days().min().zip(days().max());
    let count = messages.len();
    if count > 0 {
        step.artifacts.save(Slot::nth(0), &Chunk(messages)).await?;
    }
    let mut gathered = Gathered {
        audience: task.audience(),
        messages: count,
        chunks: usize::from(count > 0),
        period,
        notices: notices.into_iter().flatten().chain(of_inquiry).collect(),
        sources: Vec::new(),
        pictures: pictures::offered(step, offers, None).await?,
        inquiry,
        read_at: step.services.db.now(),
        held_by: Some(task.basis()),
    };
    let mut names = sources::add_sources(step, &mut gathered, history.sources).await?;
    let brought = history.brought.into_iter().filter_map(|(at, by)| Some((by, names.remove(&at)?)));
    let brought: Vec<_> = brought.collect();
    if !brought.is_empty() {
        step.artifacts.save(Slot::ONLY, &Brought(brought)).await?;
    }
    Ok(gathered)
}
