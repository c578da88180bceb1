//! Changing a message that was sent, and reacting to one.

use serde_json::{Value, json};

use super::send::{BAD_REQUEST, PER_CHAT, bad_card, content_of};
use super::{Answered, Call, data};
use crate::refusal::{Refusal, ensure, refusal};
use crate::tenant::{CARD_LIFE, new_id};
use crate::{Message, Tenant};

/// The common ones among Feishu's names. Case matters.
const EMOJI: &str = "OK THUMBSUP THANKS MUSCLE FINGERHEART APPLAUSE FISTBUMP JIAYI DONE SMILE BLUSH LAUGH \
    THINKING CLAP PRAISE WAVE SALUTE HEART PARTY FIRE GLANCE ERROR Get LGTM OnIt OneSecond Typing Yes No \
    CheckMark CrossMark Hundred Pin Alarm Loudspeaker Trophy ThumbsDown MinusOne";

impl Tenant {
    /// A message that the bot can see and that is not recalled.
    pub(super) fn standing(&self, id: &str) -> Result<&Message, Refusal> {
        let message = self.visible(id)?;
        ensure(!message.recalled, 230_011, "The message was withdrawn")?;
        Ok(message)
    }

    fn own(&self, id: &str) -> Result<Message, Refusal> {
        let message = self.standing(id)?;
        ensure(message.sender.is_none(), BAD_REQUEST, "The message is not the bot's")?;
        Ok(message.clone())
    }

    /// Gives a message new content, and its card entity too if it has one.
    pub(crate) fn redraw(&mut self, message_id: &str, content: Value) {
        let now = self.now();
        if let Some(entity) =
            self.hidden.entities.values_mut().find(|entity| entity.backs(message_id))
        {
            entity.show(content.clone(), now);
        }
        if let Some(message) = self.message(message_id) {
            (message.content, message.updated) = (content, true);
        }
    }
}

pub(super) fn patch(tenant: &mut Tenant, call: &Call) -> Answered {
    tenant.throttle(&call.id, PER_CHAT)?;
    let old = tenant.own(&call.id)?;
    ensure(old.kind == "interactive", BAD_REQUEST, "This message is NOT a card")?;
    let has_entity = tenant.hidden.entities.values().any(|entity| entity.backs(&call.id));
    ensure(!has_entity, BAD_REQUEST, "A card that was sent by card_id is updated through CardKit")?;
    ensure(tenant.age(&call.id) <= CARD_LIFE, 230_031, "The card is over 14 days old")?;
    if tenant.hidden.open_clicks.contains(&call.id) {
        return Err(bad_card("ErrCode: 11310; ErrMsg: card action is lock"));
    }
    let is_shared = |card: &Message| card.content["config"]["update_multi"] == true;
    let new = Message { content: content_of(call, "interactive")?, ..old.clone() };
    tenant.admit(&new)?;
    ensure(
        is_shared(&old) && is_shared(&new),
        BAD_REQUEST,
        "Both cards must declare update_multi",
    )?;
    tenant.redraw(&call.id, new.content);
    data(json!({}))
}

pub(super) fn edit(tenant: &mut Tenant, call: &Call) -> Answered {
    let old = tenant.own(&call.id)?;
    let kind = call.text("msg_type")?;
    ensure(
        kind == old.kind && ["text", "post"].contains(&kind),
        230_054,
        "Only text and posts can be edited",
    )?;
    let new = Message { content: content_of(call, kind)?, updated: true, ..old };
    tenant.admit(&new)?;
    let edits = tenant.hidden.edits.entry(call.id.clone()).or_default();
    ensure(*edits < 20, 230_072, "The message has been edited 20 times")?;
    *edits += 1;
    tenant.redraw(&call.id, new.content.clone());
    data(tenant.listed(&new, call))
}

pub(super) fn react(tenant: &mut Tenant, call: &Call) -> Answered {
    let emoji = call.body["reaction_type"]["emoji_type"].as_str().unwrap_or_default();
    ensure(EMOJI.split(' ').any(|known| known == emoji), 231_001, "reaction type is invalid")?;
    tenant
        .standing(&call.id)
        .map_err(|_| refusal(231_003, "The message is not found, maybe not exist or deleted"))?;
    let reaction = (call.id.clone(), emoji.to_owned());
    if !tenant.reactions.contains(&reaction) {
        tenant.reactions.push(reaction);
    }
    data(json!({
        "reaction_id": new_id(""), "reaction_type": {"emoji_type": emoji}, "action_time": tenant.now().to_string(),
        "operator": {"operator_id": tenant.app.id, "operator_type": "app"},
    }))
}

pub(super) fn recall(tenant: &mut Tenant, call: &Call) -> Answered {
    tenant.own(&call.id)?;
    tenant.message(&call.id).into_iter().for_each(|message| message.recalled = true);
    data(json!({}))
}
