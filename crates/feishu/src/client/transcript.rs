//! Fetched items as people's messages: in order, with names, and without what was said to the bot.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use app::Result;
use app::ports::{Carried, Chat, History, HistoryQuery, Upload};
use domain::chat::{Kind, Message};
use domain::command::{Command, Verb};
use domain::id::PersonId;

use domain::link::links_in;
use domain::request;
use domain::revise::without_format_requests;
use serde_json::Value;

use super::Client;
use super::history::sent_at;
use crate::content;
use crate::event::{entries, kind_of, mention, text};

/// Chats whose members are looked up to name the senders of one task's messages.
const CHATS_ASKED: usize = 4;

fn field(value: &Value) -> String {
    text(value).unwrap_or_default()
}

/// What a message to the bot adds to the conversation: only material, never the command.
fn material_in(words: &str, mention: Option<&str>) -> String {
    let words =
        mention.map_or_else(|| words.to_owned(), |name| words.replacen(&format!("@{name}"), "", 1));
    match Command::parse(&words, true) {
        Some(Command { verb: Verb::WriteUp | Verb::Plan, text, .. }) => request::material_in(text),
        Some(Command { verb, text, .. }) if verb.calls_a_role() => {
            request::split(text).1.trim().to_owned()
        }
        Some(Command {
            verb: Verb::Add | Verb::Revise | Verb::Unknown,
            text,
            language: Some(_),
        }) => without_format_requests(text),
        _ => String::new(),
    }
}

/// The outermost forward around each forwarded message, by that message's id.
fn outermost_forwards(items: &[Value]) -> BTreeMap<String, &Value> {
    let by_id: BTreeMap<_, _> =
        items.iter().map(|item| (field(&item["message_id"]), item)).collect();
    let upper = |inner: &&Value| by_id.get(&text(&inner["upper_message_id"])?).copied();
    let outermost = |item: &Value| {
        let forward = std::iter::successors(upper(&item), upper).take(items.len()).last()?;
        Some((field(&item["message_id"]), forward))
    };
    items.iter().filter_map(outermost).collect()
}

impl Client {
    pub(super) async fn transcribe(
        &self,
        query: &HistoryQuery<'_>,
        mut items: Vec<Value>,
        mut history: History,
    ) -> Result<History> {
        let by_bot: HashSet<_> = items
            .iter()
            .filter(|item| item["sender"]["sender_type"] == "app")
            .filter_map(|item| text(&item["message_id"]))
            .collect();
        // A forwarded message keeps its own time, and so its place among corrections.
        items.sort_by_key(sent_at);
        let forwards = outermost_forwards(&items);
        history.forwarded_at = forwards
            .iter()
            .filter_map(|(id, forward)| Some((id.clone(), self.wall_clock(sent_at(forward))?)))
            .collect();
        let is_own = |item: &Value| item["sender"]["id"] == *self.transport.settings.app_id;
        let is_quoted = |item: &Value| query.quoted.contains(&field(&item["message_id"]));
        let own =
            items.iter().find(|item| is_own(item) && is_quoted(item) && item["deleted"] != true);
        history.own_quoted = own.and_then(|item| {
            let (kind, body) = (field(&item["msg_type"]), field(&item["body"]["content"]));
            Some((sent_at(item), content::read(&kind, &body, &[])?))
        });
        // Another app's message is material only where a person has forwarded or quoted it.
        let is_brought = |item: &Value| {
            !is_own(item) && (text(&item["upper_message_id"]).is_some() || is_quoted(item))
        };
        let mut seen = HashSet::new();
        let mut items: Vec<_> = items.iter().collect();
        items.retain(|item| {
            (item["sender"]["sender_type"] == "user" || is_brought(item))
                && item["deleted"] != true
                && seen.insert(text(&item["message_id"]))
        });
        let names = self.names(query, &items).await?;
        let bot_id = self.bot_id().await?;

        for item in items {
            let mentions: Vec<_> = entries(&item["mentions"]).map(mention).collect();
            let message_type = field(&item["msg_type"]);
            let (id, parent) = (field(&item["message_id"]), text(&item["parent_id"]));
            let (body, spoken) = (field(&item["body"]["content"]), query.spoken.get(&id));
            let kind = if spoken.is_some() { Kind::Words } else { kind_of(&message_type) };
            let words = spoken.cloned().or_else(|| content::read(&message_type, &body, &mentions));
            let uploads = content::uploads(&message_type, &body).into_iter();
            let uploads = uploads.filter(|_| message_type != "audio");
            let mut uploads: Vec<_> = uploads.map(|(key, name)| Upload { key, name }).collect();
            let has_files = uploads.iter().any(|upload| upload.name.is_some());
            let wordless =
                words.is_none() && (has_files || matches!(kind, Kind::Attachment | Kind::Voice));
            history.unread += usize::from(wordless);
            let words = words.unwrap_or_default();
            let bot = mentions.iter().find(|mention| mention.open_id == bot_id);
            let forwarded = text(&item["upper_message_id"]).is_some();
            let to_bot = bot.is_some()
                || Command::parse(&words, false).is_some()
                || (mentions.is_empty() && request::calls_a_role(&words))
                || (query.private && !forwarded && kind == Kind::Words)
                || (parent.as_ref().is_some_and(|parent| by_bot.contains(parent))
                    && Command::in_reply(&words).is_some());
            // Feishu gives out an upload from inside a forward only under the outermost one's id.
            if let Some(forward) = forwards.get(&id).filter(|_| !uploads.is_empty()) {
                let message_id = field(&forward["message_id"]);
                let forwarder =
                    history.speakers.entry(field(&forward["sender"]["id"]).into()).or_default();
                if !forwarder.contains(&message_id) {
                    forwarder.push(message_id.clone());
                }
                history.carried.push(Carried {
                    message_id,
                    sent_at: sent_at(item),
                    to_bot: false,
                    wordless,
                    links: Vec::new(),
                    uploads: std::mem::take(&mut uploads),
                });
            }
            let links: Vec<_> = links_in(&words).collect();
            let sender = PersonId::from(field(&item["sender"]["id"]));

            let carries = !links.is_empty() || !uploads.is_empty();
            if carries {
                history.carried.push(Carried {
                    message_id: id.clone(),
                    sent_at: sent_at(item),
                    to_bot,
                    wordless,
                    links,
                    uploads,
                });
            }
            let words =
                if to_bot { material_in(&words, bot.map(|bot| bot.name.as_str())) } else { words };
            if carries || !words.is_empty() {
                history.speakers.entry(sender.clone()).or_default().push(id.clone());
            }
            if words.is_empty() {
                continue;
            }
            history.messages.push(Message {
                id,
                sender: names.get(&sender).cloned().unwrap_or_else(|| sender.into()),
                time: self.wall_clock(sent_at(item)),
                text: words,
                // Inside a thread the parent is always the root, which says nothing of what is answered.
                reply_to: parent.filter(|_| text(&item["thread_id"]).is_none()),
            });
        }
        Ok(history)
    }

    /// Someone who has left is no member, but a mention may still name them. A forwarded message may
    /// come from another chat that the bot is in.
    async fn names(
        &self,
        query: &HistoryQuery<'_>,
        items: &[&Value],
    ) -> Result<BTreeMap<PersonId, String>> {
        let mentioned = items.iter().flat_map(|item| entries(&item["mentions"])).map(mention);
        let mut names: BTreeMap<_, _> =
            mentioned.map(|named| (named.open_id, named.name)).collect();
        let own = |item: &&Value| {
            Some((text(&item["sender"]["id"])?.into(), text(&item["sender"]["sender_name"])?))
        };
        names.extend(items.iter().filter_map(own).chain(query.names.clone()));

        let unnamed =
            items.iter().filter(|item| !names.contains_key(&*field(&item["sender"]["id"])));
        let chats: BTreeSet<_> = unnamed.filter_map(|item| text(&item["chat_id"])).collect();
        for chat_id in chats.into_iter().take(CHATS_ASKED) {
            match self.list_members(&chat_id).await {
                Err(error) if error.is_passing() => return Err(error),
                members => names.extend(members.unwrap_or_default()),
            }
        }
        Ok(names)
    }
}
