//! A poll on a card. Votes are counted in the group's own queue, one at a time.

use std::collections::BTreeMap;

use domain::id::ChatId;
use domain::language::Language;
use serde::{Deserialize, Serialize};

use crate::card::{Button, Card, Op, Part, Tone};
use crate::context::{Bot, Caller};
use crate::jobs::{self, Job};
use crate::ports::{DAY, Expect, Item, Key, Write};
use crate::wording::Conversation;
use crate::{Result, hash};

/// For as long as a card can be clicked.
const LASTS: i64 = 14 * DAY;

#[derive(Serialize, Deserialize)]
struct Poll {
    question: String,
    options: Vec<String>,
    language: Language,
    card_id: String,
    /// By a hash of the voter's id and the poll's.
    votes: BTreeMap<String, usize>,
    until: i64,
}

impl Poll {
    fn card(&self, chat_id: &ChatId, id: &str) -> Card {
        let button = |(at, option): (usize, &String)| {
            let votes = self.votes.values().filter(|vote| **vote == at).count();
            let label = Conversation::Option(option, votes).words(self.language);
            Part::Buttons(vec![Button::press(label, Op::Vote, format!("{chat_id}/{id}/{at}"))])
        };
        let mut parts: Vec<_> = self.options.iter().enumerate().map(button).collect();
        parts.push(Part::Note(Conversation::Voted(self.votes.len()).words(self.language)));
        Card { tone: Tone::Asking, ..Card::plain(self.question.clone(), parts) }
    }

    fn saved(&self, chat_id: &ChatId, id: &str) -> Write {
        Item::new(key(chat_id, id), self).expiring(self.until).put(Expect::Anything)
    }
}

fn key(chat_id: &ChatId, id: &str) -> Key {
    Key::new(jobs::partition(chat_id), format!("poll#{id}"))
}

pub(crate) async fn open_poll(
    caller: &mut Caller<'_>,
    question: String,
    options: Vec<String>,
) -> Result<()> {
    let (chat_id, id) = (caller.place.chat_id.clone(), hash::short(&caller.key));
    let (language, until) = (caller.language(), caller.now + LASTS);
    let mut poll =
        Poll { question, options, language, card_id: String::new(), votes: BTreeMap::new(), until };
    poll.card_id = caller.send_now(poll.card(&chat_id, &id)).await?;
    caller.writes.push(poll.saved(&chat_id, &id));
    Ok(())
}

pub(crate) fn vote(caller: &mut Caller, choice: &str) {
    if let [chat_id, poll, option] = choice.split('/').collect::<Vec<_>>()[..]
        && let Ok(option) = option.parse()
    {
        let voter = hash::short(format!("{poll}{}", caller.person));
        caller.writes.push(
            Job::Vote { poll: poll.to_owned(), voter, option }.now(&chat_id.into(), caller.now),
        );
    }
}

pub(crate) async fn count_vote(
    bot: &Bot,
    chat_id: &ChatId,
    id: &str,
    voter: String,
    option: usize,
) -> Result<Vec<Write>> {
    let poll = bot.db.load::<Poll>(&key(chat_id, id)).await?.0;
    let Some(mut poll) = poll.filter(|poll| option < poll.options.len()) else {
        return Ok(Vec::new());
    };
    poll.votes.insert(voter, option);
    bot.chat.update_card(&poll.card_id, &poll.card(chat_id, id)).await?;
    Ok(vec![poll.saved(chat_id, id)])
}
