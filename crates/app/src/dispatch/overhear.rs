//! Ordinary talk, what it corrects, and the first gate of an offer. Nothing here calls Feishu or a model.

use domain::chat::Incoming;
use domain::guard::injection::{Verdict, screen};
use domain::intent::{self, ImpliedRequest};
use domain::language::excerpt;
use domain::request::Request;
use domain::revise::may_correct;
use domain::task::{Place, State, Task};

use super::Dispatcher;
use crate::ports::{DAY, MINUTE, Write};
use crate::room::{HEARD_CHARS, Heard, Room, as_messages};
use crate::{Listing, Result, task_id};

/// How many earlier offers, and how many requests, a wish is held against.
const OFFERS: usize = 30;
const ASKED: usize = 3;
/// All that the memory keeps of a message.
const SCREENED_CHARS: usize = 1000;
const COOLDOWN: i64 = 60 * MINUTE;
const IGNORED_FOR: i64 = 30 * DAY;

impl Dispatcher {
    pub(super) async fn overhear(&self, message: &Incoming) -> Result<Vec<Write>> {
        if message.private {
            return Ok(Vec::new());
        }
        let room = self.ledger.room(&message.place.chat_id).await?;
        let instructs = screen(&excerpt(&message.text, SCREENED_CHARS)).verdict == Verdict::Block;
        let heard = self.hear(message, !room.offers_off && !instructs).await?;
        // An announcement to everyone is no call on the bot.
        if instructs || message.broadcast || message.text.is_empty() {
            return Ok(heard);
        }
        Ok([heard, self.hear_for_pilot(message, room).await?].concat())
    }

    async fn hear_for_pilot(&self, message: &Incoming, mut room: Room) -> Result<Vec<Write>> {
        let (chat_id, now) = (&message.place.chat_id, self.ledger.clock.now());
        // Masked before it is cut, or half a number would be left.
        let mut text = excerpt(&message.text, 2 * HEARD_CHARS);
        // With offers off no talk is kept, and a correction must be whole in one message.
        if room.offers_off && !may_correct(&text) {
            return Ok(Vec::new());
        }
        self.vault.mask(chat_id, vec![&mut text]).await?;
        let (heard, parent) = (Heard::of(message, &text), message.parent_id.as_ref());
        if room.offers_off {
            return self.hear_corrections(chat_id, &[&heard], parent).await;
        }
        let mut recent = self.ledger.recent(chat_id).await?;
        recent.hear(heard);
        let mut writes = vec![recent.saved(chat_id, now)];

        let talk = recent.within(message.place.thread_id.as_ref());
        let so_far = talk.iter().position(|heard| heard.id == message.place.message_id);
        let so_far = &talk[..so_far.map_or(0, |at| at + 1)];
        writes.extend(self.hear_corrections(chat_id, so_far, parent).await?);
        let Some(wish) = intent::judge(&as_messages(&talk)).request else { return Ok(writes) };
        let voiced = talk[wish.message];
        let id = task_id(&voiced.id);
        if self.ledger.task(&id).await?.is_some() {
            return Ok(writes);
        }
        let offers = self.live_offers(&room).await?;
        let lately = |task: &Task| {
            task.offer.is_none() && !task.state.is_final() && now - task.updated_at < COOLDOWN
        };
        let asked = self.ledger.tasks(Listing::Chat(chat_id), (ASKED, ASKED), lately).await?;
        if offers.iter().chain(&asked).any(|earlier| covers(earlier, &wish, voiced)) {
            return Ok(writes);
        }
        let place = Place { message_id: voiced.id.clone(), ..message.place.clone() };
        let mut request = Request::implied(&voiced.text);
        request.apply_template(room.template.as_ref());
        let task = Task {
            stops_at_plan: room.approves_outlines,
            ..self.defaults.on(Task::new(
                id,
                voiced.sender_id.clone(),
                place,
                request,
                message.sent_at,
            )
            .overheard())
        };
        room.offers =
            [&task].into_iter().chain(&offers).take(OFFERS).map(|task| task.id.clone()).collect();
        writes.push(room.saved(chat_id));
        writes.extend(self.ledger.opening(&task)?);
        Ok(writes)
    }

    /// Those being checked, lately made, or ignored.
    pub(super) async fn live_offers(&self, room: &Room) -> Result<Vec<Task>> {
        let now = self.ledger.clock.now();
        let is_live = |task: &Task| match (&task.offer, task.state) {
            (None, state) => state == State::Noticed,
            (Some(_), State::Ignored) => now - task.updated_at < IGNORED_FOR,
            (Some(offer), _) => now - offer.at < COOLDOWN,
        };
        let mut offers = Vec::new();
        for id in &room.offers {
            offers.extend(self.ledger.task(id).await?.filter(is_live));
        }
        Ok(offers)
    }
}

/// Whether an earlier task leaves nothing to offer for this wish.
fn covers(earlier: &Task, wish: &ImpliedRequest, voiced: &Heard) -> bool {
    if earlier.state == State::Noticed {
        return earlier.place.thread_id == voiced.thread_id;
    }
    let topic = earlier.offer.as_ref().and_then(|offer| offer.topic.as_ref());
    let same = intent::same_topic(
        topic.unwrap_or(&earlier.request.text),
        wish.topic.as_ref().unwrap_or(&voiced.text),
    );
    // A wish that names no topic is most likely still about the last one.
    let follows = wish.topic.is_none() && earlier.state != State::Ignored;
    same || follows || earlier.place.message_id == voiced.id
}
