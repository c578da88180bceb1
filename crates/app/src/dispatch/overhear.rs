//! Ordinary talk, and the first gate of an offer. Nothing here calls Feishu or a model.

use domain::chat::Incoming;
use domain::guard::injection::{Verdict, screen};
use domain::intent::{self, Wish};
use domain::language::excerpt;
use domain::request::Request;
use domain::task::{Place, State, Task};

use super::Dispatcher;
use crate::ports::{DAY, MINUTE, Write};
use crate::room::{Heard, Room, as_messages};
use crate::{Result, task_id};

const HEARD_CHARS: usize = 300;
const COOLDOWN: i64 = 60 * MINUTE;
const IGNORED_FOR: i64 = 30 * DAY;

impl Dispatcher {
    pub(super) async fn overhear(&self, message: &Incoming) -> Result<Vec<Write>> {
        // An announcement to everyone is no call on the bot.
        if message.private || message.broadcast || message.text.is_empty() {
            return Ok(Vec::new());
        }
        let (chat_id, now) = (&message.place.chat_id, self.ledger.clock.now());
        let mut room = self.ledger.room(chat_id).await?;
        // Masked before it is cut, or half a number would be left.
        let mut text = excerpt(&message.text, 2 * HEARD_CHARS);
        if room.offers_off || screen(&text).verdict == Verdict::Block {
            return Ok(Vec::new());
        }
        self.vault.mask(chat_id, vec![&mut text]).await?;
        let mut recent = self.ledger.recent(chat_id).await?;
        recent.hear(Heard {
            id: message.place.message_id.clone(),
            sender_id: message.sender_id.clone(),
            thread_id: message.place.thread_id.clone(),
            at: message.sent_at,
            text: excerpt(&text, HEARD_CHARS),
        });
        let mut writes = vec![recent.saved(chat_id, now)];

        let talk = recent.within(message.place.thread_id.as_ref());
        let Some(wish) = intent::judge(&as_messages(&talk)).wish else { return Ok(writes) };
        let voiced = talk[wish.message];
        let id = task_id(&voiced.id);
        if self.ledger.task(&id).await?.is_some() || self.holds_back(&room, &wish, voiced).await? {
            return Ok(writes);
        }
        let place = Place { message_id: voiced.id.clone(), ..message.place.clone() };
        // In a wish, 今天 is more likely a deadline than the talk that is meant.
        let request = Request { window: None, ..Request::parse(&voiced.text) };
        let task = Task {
            streams: self.streaming,
            stops_at_plan: room.approves_outlines,
            ..Task::new(id, voiced.sender_id.clone(), place, request, message.sent_at).overheard()
        };
        room.note_offer(&task.id);
        writes.push(room.saved(chat_id));
        writes.extend(self.ledger.opening(&task)?);
        Ok(writes)
    }

    /// Whether a check is already under way, or the topic was lately offered or ignored.
    async fn holds_back(&self, room: &Room, wish: &Wish, voiced: &Heard) -> Result<bool> {
        let now = self.ledger.clock.now();
        for id in &room.offers {
            let Some(earlier) = self.ledger.task(id).await? else { continue };
            let Some(offer) = &earlier.offer else {
                if earlier.state == State::Noticed && earlier.place.thread_id == voiced.thread_id {
                    return Ok(true);
                }
                continue;
            };
            let ignored = earlier.state == State::Ignored && now - earlier.updated_at < IGNORED_FOR;
            let cooling = now - offer.at < COOLDOWN;
            let text = &earlier.request.text;
            let same = intent::same_topic(
                offer.topic.as_ref().unwrap_or(text),
                wish.topic.as_ref().unwrap_or(&voiced.text),
            );
            // A wish that names no topic is most likely still about the last one.
            if (ignored && same) || (cooling && (same || wish.topic.is_none())) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
