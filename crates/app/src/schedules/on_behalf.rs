//! Reminding other people, and making a request in the asker's name: on a schedule, or from the site.

use std::collections::BTreeMap;

use domain::chat::Place;
use domain::chat::{Incoming, Kind};
use domain::conversation::Routed;
use domain::guard::personal::redact;
use domain::id::{ChatId, PersonId};
use domain::job::Opening;
use domain::language::Language;
use domain::request::Window;

use crate::chats::Rosters;
use crate::context::Caller;
use crate::jobs::{self, Job};
use crate::ports::{DAY, HistoryQuery, Outgoing};
use crate::tasks::Tasks;
use crate::wording::{Conversation, Say};
use crate::{Error, Result, assistant};

/// By open id: this group's people or, with none, all who share a group with the asker.
pub(crate) async fn names_in(
    caller: &Caller<'_>,
    group: Option<&ChatId>,
) -> Result<BTreeMap<PersonId, String>> {
    let (db, chat) = (&caller.bot.db, &*caller.bot.chat);
    match group {
        Some(group) => {
            Ok(Rosters(db).for_member(chat, group, caller.person).await?.unwrap_or_default().names)
        }
        None => Rosters(db).names_around(chat, caller.person).await,
    }
}

/// In the asker's name. Someone who has left a group can no longer speak in it.
pub(crate) async fn remind(
    caller: &mut Caller<'_>,
    group: Option<ChatId>,
    people: Vec<PersonId>,
    text: &str,
) -> Result<()> {
    let names = names_in(caller, group.as_ref()).await?;
    let Some(asker) = names.get(caller.person) else { return Ok(()) };
    let text = Conversation::Reminder { asker, text }.words(caller.language());
    let calls = match group {
        Some(group) => vec![(Place::of_chat(&group), people)],
        None => people.iter().map(|person| (Place::of_person(person), Vec::new())).collect(),
    };
    for (place, people) in calls {
        let (queue, work) =
            (place.chat_id.clone(), Job::Call { place, people, text: text.clone() });
        caller.writes.push(jobs::enqueue(
            &queue,
            &format!("{}#call", caller.key),
            work,
            caller.now,
            caller.now,
        ));
    }
    Ok(())
}

pub(super) async fn request_again(
    caller: &mut Caller<'_>,
    chat_id: &ChatId,
    private: bool,
    text: &str,
    since: i64,
) -> Result<()> {
    let (db, chat, place) = (&caller.bot.db, &*caller.bot.chat, Place::of_chat(chat_id));
    if !private {
        let Some(roster) = Rosters(db).for_member(chat, chat_id, caller.person).await? else {
            return Ok(());
        };
        let is_recent = caller.now - since < 7 * DAY;
        let query = HistoryQuery {
            names: &roster.names,
            ..HistoryQuery::until(
                &place,
                private,
                if is_recent { Window::Fortnight } else { Window::Month },
                caller.now,
            )
        };
        match chat.history(&query).await {
            Ok(history)
                if history.messages.iter().all(|said| said.time <= chat.wall_clock(since)) =>
            {
                return Ok(());
            }
            // The request will meet the same refusal, and say so.
            Ok(_) | Err(Error::Rejected(_)) => {}
            Err(error) => return Err(error),
        }
    }
    if !private {
        let mut update = assistant::silent_task(
            &caller.key,
            chat_id,
            caller.person,
            "",
            Opening::Record,
            caller.now,
        );
        update.request.language = caller.language();
        caller.writes.extend(Tasks(db).opening(&update)?);
    }
    let notice = Conversation::OnSchedule(text).words(caller.language());
    request(caller, chat_id, private, notice, text).await
}

pub(crate) async fn request_from_site(
    caller: &mut Caller<'_>,
    group: &ChatId,
    text: &str,
) -> Result<()> {
    let names = names_in(caller, Some(group)).await?;
    let Some(asker) = names.get(caller.person) else { return Ok(()) };
    let notice = Conversation::FromSite { asker, text: &redact(text) }.words(Language::of(text));
    request(caller, group, false, notice, text).await
}

/// The bot posts the notice, and then reads the words as the asker's own.
async fn request(
    caller: &mut Caller<'_>,
    chat_id: &ChatId,
    private: bool,
    notice: String,
    text: &str,
) -> Result<()> {
    let mut place = Place::of_chat(chat_id);
    place.message_id =
        match caller.bot.chat.reply(&place, Outgoing::Text(notice.clone()), &caller.key).await {
            // Only this time is lost, and its owner hears why.
            Err(Error::Rejected(failure)) => {
                let cause = Say::Cause(failure.cause).words(caller.language());
                caller.say(format!("{notice}\n{cause}"));
                return Ok(());
            }
            sent => sent?,
        };
    let message = Incoming {
        place,
        private,
        sender_id: caller.person.to_owned(),
        sent_at: caller.now,
        text: text.to_owned(),
        possible_bots: Vec::new(),
        mentions: Vec::new(),
        kind: Kind::Words,
        parent_id: None,
        broadcast: false,
        sound: None,
    };
    let work = Job::Routed { message: Box::new(message), routed: Routed::OnBehalf };
    caller.writes.push(jobs::enqueue(chat_id, &caller.key, work, caller.now, caller.now));
    Ok(())
}
