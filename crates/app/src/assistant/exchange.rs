//! A person's last few turns with the bot, and taking an answer back when a message that it cites is recalled.

use domain::id::{ChatId, PersonId, TaskId};
use domain::language::{Language, excerpt};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::stream::{AnswerCard, CARD_LASTS, card_key};
use crate::card::{Card, Part};
use crate::context::{Bot, JobRun};
use crate::ports::{Expect, Item, Key, MINUTE, Write};
use crate::store::Db;
use crate::wording::Conversation;
use crate::{Result, jobs, traces};

const TURNS: usize = 3;
const LASTS: i64 = 30 * MINUTE;
const FRESH_FOR: i64 = 5 * MINUTE;
const TURN_CHARS: usize = 1500;

#[derive(Serialize, Deserialize)]
pub(crate) struct PastTurn {
    pub id: String,
    pub request: String,
    /// Of an answer that the site shows.
    pub card: Option<Card>,
    reply: Option<String>,
    /// The reply is the router's own question, which draws on no message.
    pub is_a_question: bool,
    /// It was asked on the site, and is for the bot to do rather than to answer.
    #[serde(default)]
    pub is_an_order: bool,
}

/// An answer that cites a message.
#[derive(Serialize, Deserialize)]
struct Citing {
    task: TaskId,
    chat_id: ChatId,
    asker: PersonId,
    on_site: bool,
    language: Language,
}

impl PastTurn {
    fn of(run: &JobRun, reply: Option<&str>) -> Self {
        Self {
            id: run.task.id.to_string(),
            request: excerpt(&run.task.request.text, TURN_CHARS),
            card: None,
            reply: reply.map(|reply| excerpt(reply, TURN_CHARS)),
            is_a_question: false,
            is_an_order: false,
        }
    }

    pub fn record(&self, with_reply: bool) -> Value {
        json!({"earlier_request": self.request, "your_reply": self.reply.as_ref().filter(|_| with_reply)})
    }
}

/// What is asked on the site is kept apart, so that the group never hears of it.
fn key(chat_id: &ChatId, person: &PersonId, on_site: bool) -> Key {
    let kind = if on_site { "site-exchange" } else { "exchange" };
    Key::new(jobs::partition(chat_id), format!("{kind}#{person}"))
}

/// Oldest first.
pub(crate) async fn turns_of(
    db: &Db,
    chat_id: &ChatId,
    person: &PersonId,
    on_site: bool,
) -> Result<Vec<PastTurn>> {
    let key = key(chat_id, person, on_site);
    let own = db.unexpired(&key, 1).await?.pop().filter(|item| item.key == key);
    own.map_or(Ok(Vec::new()), |item| item.value())
}

fn answers_of(chat_id: &ChatId) -> String {
    format!("answers#{chat_id}")
}

fn exchange_key(run: &JobRun) -> Key {
    key(&run.task.place.chat_id, &run.task.owner, super::is_on_site(run))
}

pub(super) async fn exchange(run: &JobRun<'_>) -> Result<Vec<PastTurn>> {
    let task = run.task;
    turns_of(&run.services.db, &task.place.chat_id, &task.owner, super::is_on_site(run)).await
}

/// The bot's latest answer in the group, if it is fresh and was to someone else. All have seen it.
pub(super) async fn just_told_another(run: &JobRun<'_>) -> Result<Option<String>> {
    if run.task.private || super::is_on_site(run) {
        return Ok(None);
    }
    let all = key(&run.task.place.chat_id, &PersonId::default(), false);
    let latest = run
        .services
        .db
        .unexpired(&all, usize::MAX)
        .await?
        .into_iter()
        .max_by_key(|item| item.expires);
    let is_fresh = |item: &Item| item.expires > Some(run.now() + LASTS - FRESH_FOR);
    let Some(latest) = latest.filter(|item| is_fresh(item) && item.key != exchange_key(run)) else {
        return Ok(None);
    };
    Ok(latest.value::<Vec<PastTurn>>()?.pop().and_then(|turn| turn.reply))
}

/// Marks an order on the site as sent, so that it is sent once. `None` if it is not waiting.
pub(crate) async fn order_sent(
    db: &Db,
    chat_id: &ChatId,
    person: &PersonId,
    id: &str,
) -> Result<Option<Write>> {
    let item = db.get(&key(chat_id, person, true)).await?;
    let Some(item) = item.filter(|item| db.is_kept(item)) else { return Ok(None) };
    let mut turns: Vec<PastTurn> = item.value()?;
    let Some(turn) = turns.iter_mut().find(|turn| turn.id == id && turn.is_an_order) else {
        return Ok(None);
    };
    let words = Conversation::OrderSent.words(Language::of(&turn.request));
    (turn.is_an_order, turn.card) =
        (false, Some(Card::plain(String::new(), vec![Part::Text(words)])));
    let changed = Item { expires: item.expires, ..Item::new(item.key, &turns) };
    Ok(Some(changed.put(Expect::Version(item.version))))
}

pub(super) async fn remembered(
    run: &JobRun<'_>,
    reply: Option<&str>,
    is_a_question: bool,
) -> Result<Vec<Write>> {
    remember(run, PastTurn { is_a_question, ..PastTurn::of(run, reply) }).await
}

pub(super) async fn remembered_with_card(
    run: &JobRun<'_>,
    reply: Option<&str>,
    card: Card,
) -> Result<Vec<Write>> {
    remember(run, PastTurn { card: Some(card), ..PastTurn::of(run, reply) }).await
}

pub(super) async fn remembered_as_an_order(run: &JobRun<'_>) -> Result<Vec<Write>> {
    let words = Part::Text(Conversation::IsAnOrder.words(run.language()));
    let card = Some(super::cards::card(run, vec![words]));
    remember(run, PastTurn { card, is_an_order: true, ..PastTurn::of(run, None) }).await
}

async fn remember(run: &JobRun<'_>, turn: PastTurn) -> Result<Vec<Write>> {
    let mut turns = exchange(run).await?;
    turns.push(turn);
    turns.drain(..turns.len().saturating_sub(TURNS));
    let item = Item::new(exchange_key(run), &turns).expiring(run.now() + LASTS);
    let place = &run.task.place;
    Ok(vec![
        item.put(Expect::Anything),
        drew_on(run, &run.task.owner),
        cites(run, &place.chat_id, &place.message_id),
    ])
}

/// The exchange goes when this person erases their data.
pub(super) fn drew_on(run: &JobRun, person: &PersonId) -> Write {
    traces::copied(person, &exchange_key(run), run.now() + LASTS)
}

pub(super) fn cites(run: &JobRun, chat_id: &ChatId, message_id: &str) -> Write {
    let task = run.task;
    let citing = Citing {
        task: task.id.clone(),
        chat_id: task.place.chat_id.clone(),
        asker: task.owner.clone(),
        on_site: super::is_on_site(run),
        language: run.language(),
    };
    let key = Key::new(answers_of(chat_id), format!("{message_id}#{}", task.id));
    Item::new(key, &citing).expiring(run.now() + CARD_LASTS).put(Expect::Anything)
}

pub(crate) async fn take_back_answers(bot: &Bot, chat_id: &ChatId, message_id: &str) -> Result<()> {
    let (db, prefix) = (&bot.db, format!("{message_id}#"));
    for item in db.list(&answers_of(chat_id), &prefix, usize::MAX).await? {
        let Citing { task: job, chat_id, asker, on_site, language } = item.value()?;
        let shown = db.load::<AnswerCard>(&card_key(&job)).await?.0;
        let card_id = shown.and_then(|shown| shown.message_id);
        if let Some(card_id) = &card_id {
            let card = Card::plain(Conversation::TakenBack.words(language), Vec::new());
            match bot.chat.update_card(card_id, &card).await {
                Err(error) if !error.is_passing() => {}
                updated => updated?,
            }
        }
        let gone = [key(&chat_id, &asker, on_site), item.key];
        let mut writes = Vec::from(gone.map(Write::delete));
        writes.push(AnswerCard::saved(&job, card_id, true, bot.db.now()));
        db.commit(writes).await?;
    }
    Ok(())
}
