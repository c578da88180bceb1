//! Card entities and streaming.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::send::bad_card;
use super::{Answered, Call, data};
use crate::card::{self, Flaw};
use crate::refusal::{Refusal, ensure, invalid, refusal, valid};
use crate::tenant::{CARD_LIFE, MINUTE};
use crate::throttle::Rate;
use crate::{Message, Tenant};

const STREAM_LIFE: i64 = 10 * MINUTE;
const UNUSABLE: i64 = 200_220;

#[derive(Default, Clone)]
pub(crate) struct Entity {
    card: Value,
    pub message_id: Option<String>,
    created: i64,
    sequence: i64,
    uuids: HashSet<String>,
    streaming_since: Option<i64>,
    /// Its stream ran out, and the app has not been told yet.
    timed_out: bool,
}

impl Entity {
    pub(super) fn backs(&self, message_id: &str) -> bool {
        self.message_id.as_deref() == Some(message_id)
    }

    pub(super) fn show(&mut self, card: Value, now: i64) {
        self.streaming_since = card::streams(&card).then(|| self.streaming_since.unwrap_or(now));
        self.timed_out &= self.streaming_since.is_none();
        self.card = card;
    }
}

impl Tenant {
    pub(crate) fn end_overdue_streams(&mut self) {
        let now = self.now();
        let mut ended = Vec::new();
        for entity in self.hidden.entities.values_mut() {
            if entity.streaming_since.take_if(|since| now - *since >= STREAM_LIFE).is_some() {
                entity.timed_out = true;
                entity.card["config"]["streaming_mode"] = json!(false);
                ended.extend(entity.message_id.clone().map(|id| (id, entity.card.clone())));
            }
        }
        for (message_id, card) in ended {
            self.redraw(&message_id, card);
        }
    }

    pub(super) fn unsent_card(&self, card_id: &str) -> Result<Value, Refusal> {
        match self.hidden.entities.get(card_id) {
            None => Err(bad_card("ErrCode: 11310; ErrMsg: cardid is invalid")),
            Some(entity) if entity.message_id.is_some() => {
                Err(bad_card("ErrCode: 200780; ErrMsg: the card was sent before"))
            }
            Some(entity) if self.now() - entity.created > CARD_LIFE => {
                Err(bad_card("ErrCode: 200750; ErrMsg: the card has expired"))
            }
            Some(entity) => Ok(entity.card.clone()),
        }
    }

    fn check_entity(&self, chat_id: &str, card: &Value) -> Result<(), Refusal> {
        ensure(card["schema"] == "2.0", 300_303, "Only schema 2.0 is supported")?;
        card::check(self, chat_id, card).map_err(|flaw| {
            let code = match flaw.code {
                _ if flaw.is_over_limit() => 300_305,
                Flaw::TOO_LARGE | Flaw::BAD_ELEMENT_ID | 300_302 => flaw.code,
                _ => UNUSABLE,
            };
            refusal(code, flaw.to_string())
        })
    }

    /// What every operation on an entity shares. One that is refused uses up no sequence number.
    fn change_entity(
        &mut self,
        call: &Call,
        change: impl FnOnce(&mut Entity) -> Result<Value, Refusal>,
    ) -> Answered {
        self.throttle(&call.id, Rate::per_second(10))?;
        self.end_overdue_streams();
        let sequence =
            call.body["sequence"].as_i64().filter(|number| (1..=i32::MAX.into()).contains(number));
        let sequence = sequence.ok_or_else(|| invalid("sequence"))?;
        let (uuid, now) = (call.optional("uuid", 64)?, self.now());
        let entity = self
            .hidden
            .entities
            .get_mut(&call.id)
            .ok_or_else(|| refusal(200_740, "The card entity does not exist"))?;
        ensure(now - entity.created <= CARD_LIFE, 200_750, "The card entity has expired")?;
        ensure(
            !self.hidden.open_clicks.iter().any(|id| entity.backs(id)),
            200_810,
            "The card is in an ongoing interaction",
        )?;
        ensure(uuid.is_none_or(|uuid| !entity.uuids.contains(uuid)), 200_770, "UUID conflict")?;
        ensure(sequence > entity.sequence, 300_317, "The sequence number did not rise")?;
        let card = change(entity)?;

        let mut entity = entity.clone();
        let message = entity.message_id.as_ref().and_then(|id| self.find_message(id)).cloned();
        self.check_entity(message.as_ref().map_or("", |message| &message.chat_id), &card)?;
        if let Some(message) = message {
            let message = Message { content: card.clone(), ..message };
            self.admit(&message)?;
            self.redraw(&message.id, message.content);
        }
        entity.show(card, now);
        entity.sequence = sequence;
        entity.uuids.extend(uuid.map(str::to_owned));
        self.hidden.entities.insert(call.id.clone(), entity);
        data(json!({}))
    }
}

fn parsed(text: &Value, field: &str) -> Result<Value, Refusal> {
    let text = text.as_str().ok_or_else(|| invalid(field))?;
    let object = serde_json::from_str(text).ok().filter(Value::is_object);
    object.ok_or_else(|| refusal(UNUSABLE, format!("{field} is not a JSON object")))
}

fn card_in(holder: &Value) -> Result<Value, Refusal> {
    valid(holder["type"] == "card_json", "type")?;
    parsed(&holder["data"], "data")
}

fn element_mut<'a>(value: &'a mut Value, id: &str) -> Option<&'a mut Value> {
    if value["element_id"] == id && value.get("tag").is_some() {
        return Some(value);
    }
    match value {
        Value::Array(items) => items.iter_mut().find_map(|item| element_mut(item, id)),
        Value::Object(fields) => fields.values_mut().find_map(|field| element_mut(field, id)),
        _ => None,
    }
}

pub(super) fn create(tenant: &mut Tenant, call: &Call) -> Answered {
    let card = card_in(&call.body)?;
    tenant.check_entity("", &card)?;
    let mut entity = Entity { created: tenant.now(), ..Entity::default() };
    entity.show(card, tenant.now());
    let id = format!("7{:018}", rand::random::<u64>() % 10_u64.pow(18));
    tenant.hidden.entities.insert(id.clone(), entity);
    data(json!({"card_id": id}))
}

pub(super) fn replace(tenant: &mut Tenant, call: &Call) -> Answered {
    tenant.change_entity(call, |_| card_in(&call.body["card"]))
}

pub(super) fn settings(tenant: &mut Tenant, call: &Call) -> Answered {
    tenant.change_entity(call, |entity| {
        let mut card = entity.card.clone();
        for (section, settings) in
            parsed(&call.body["settings"], "settings")?.as_object().into_iter().flatten()
        {
            let known =
                settings.as_object().filter(|_| section == "config" || section == "card_link");
            for (name, value) in
                known.ok_or_else(|| refusal(UNUSABLE, format!("unknown setting {section}")))?
            {
                card[section][name] = value.clone();
            }
        }
        Ok(card)
    })
}

pub(super) fn stream(tenant: &mut Tenant, call: &Call) -> Answered {
    let content = call.optional("content", 100_000)?.ok_or_else(|| invalid("content"))?;
    tenant.change_entity(call, |entity| {
        ensure(!std::mem::take(&mut entity.timed_out), 200_850, "Card streaming timeout")?;
        ensure(entity.streaming_since.is_some(), 300_309, "Streaming mode is closed")?;
        let mut card = entity.card.clone();
        let element = element_mut(&mut card, &call.part)
            .ok_or_else(|| refusal(300_313, "No element has that element_id"))?;
        let is_text =
            ["markdown", "plain_text", "lark_md"].iter().any(|tag| element["tag"] == *tag);
        ensure(is_text, 300_310, "Only text can be streamed")?;
        element["content"] = json!(content);
        Ok(card)
    })
}
