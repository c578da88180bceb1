//! Reading a message: ordinary talk, a call for help, or a request that opens a task.

use domain::chat::Incoming;
use domain::guard::injection::{Verdict, screen};
use domain::language::Language;
use domain::limits::REQUESTS_PER_MINUTE;
use domain::request::{Command, Request};
use domain::task::Task;

use super::Dispatcher;
use crate::jobs::{self, Work};
use crate::ports::{Item, Key, MINUTE, Write};
use crate::records::load;
use crate::wording::{Say, say};
use crate::{Result, task_id};

impl Dispatcher {
    pub(super) async fn read(&self, message: &Incoming) -> Result<Vec<Write>> {
        let (text, mentioned) = self.without_bot_mention(message).await?;
        let Some(command) = Command::parse(&text, mentioned || message.private) else {
            return Ok(Vec::new());
        };
        let place = &message.place;
        let now = self.ledger.clock.now();
        let reply = |what: &Say| {
            let words = text
                .strip_prefix('/')
                .map_or(&*text, |rest| rest.trim_start_matches(|c: char| c.is_ascii_alphabetic()));
            let work = Work::Reply { place: place.clone(), text: say(Language::of(words), what) };
            vec![jobs::enqueue(
                &place.chat_id,
                &format!("{}#reply", place.message_id),
                work,
                now,
                now,
            )]
        };

        let (count, counted) = self.count_request(&message.sender_id, now).await?;
        let mut writes = match command {
            // Saying so once is enough; answering a flood would join it.
            _ if count > REQUESTS_PER_MINUTE + 1 => Vec::new(),
            _ if count > REQUESTS_PER_MINUTE => reply(&Say::TooManyRequests),
            Command::Help => reply(&Say::Help),
            Command::Make(request) if screen(&request.text).verdict == Verdict::Block => {
                reply(&Say::RequestRefused)
            }
            Command::Make(request) => self.open_task(message, request.text).await?,
        };
        writes.push(counted);
        Ok(writes)
    }

    /// The bot is known by its id. Its name can change, and a person can share it.
    async fn without_bot_mention(&self, message: &Incoming) -> Result<(String, bool)> {
        if !message.possible_bots.is_empty() {
            let bot_id = self.chat.bot_id().await?;
            if let Some(bot) =
                message.possible_bots.iter().find(|mention| mention.open_id == bot_id)
            {
                return Ok((
                    message.text.replacen(&format!("@{}", bot.name), "", 1).trim().to_owned(),
                    true,
                ));
            }
        }
        Ok((message.text.clone(), false))
    }

    async fn count_request(&self, person: &str, now: i64) -> Result<(u32, Write)> {
        let key = Key::new(format!("rate#{person}"), (now / MINUTE).to_string());
        let (before, expect) = load::<u32>(&*self.ledger.store, &key).await?;
        let count = before.unwrap_or(0) + 1;
        Ok((count, Item::new(key, &count).expiring(now + 2 * MINUTE).put(expect)))
    }

    async fn open_task(&self, message: &Incoming, mut request: String) -> Result<Vec<Write>> {
        let id = task_id(&message.place.message_id);
        if self.ledger.task(&id).await?.is_some() {
            return Ok(Vec::new());
        }
        self.vault.mask(&message.place.chat_id, vec![&mut request]).await?;
        let request = Request::parse(&request);
        tracing::info!(task = id, message_id = message.place.message_id, "task opened");
        self.ledger.opening(&Task::new(
            id,
            message.sender_id.clone(),
            message.place.clone(),
            request,
            message.sent_at,
        ))
    }
}
