//! A chat's history: every page, the replies in its threads, and the senders' names.

use std::collections::{HashMap, HashSet};

use app::ports::{Chat, History, HistoryQuery};
use app::{Error, Result};
use domain::chat::Message;
use domain::limits::MESSAGES;
use domain::request::{self, Command};
use domain::task::Cause;
use jiff::Timestamp;
use reqwest::Method;
use serde_json::Value;

use super::Client;
use crate::content;
use crate::event::{entries, mention, text};

fn sent_at(item: &Value) -> i64 {
    item["create_time"].as_str().and_then(|time| time.parse().ok()).unwrap_or_default()
}

impl Client {
    pub(super) async fn read_history(&self, query: &HistoryQuery<'_>) -> Result<History> {
        if let (Some(thread), None) = (&query.place.thread_id, query.window) {
            let history = self.talk(query, self.thread(thread, 0).await?).await?;
            // A thread that holds nothing but requests was opened for them, and means the chat.
            if !history.messages.is_empty() {
                return Ok(history);
            }
        }
        self.talk(query, self.chat(query).await?).await
    }

    async fn talk(&self, query: &HistoryQuery<'_>, mut items: Vec<Value>) -> Result<History> {
        items.sort_by_key(sent_at);
        let mut seen = HashSet::new();
        items.retain(|item| {
            let by_person = item["sender"]["sender_type"] == "user" && item["msg_type"] != "system";
            by_person
                && item["deleted"] != true
                && sent_at(item) <= query.until
                && seen.insert(text(&item["message_id"]))
        });
        self.as_history(query, &items).await
    }

    async fn chat(&self, query: &HistoryQuery<'_>) -> Result<Vec<Value>> {
        let asked = self
            .utc_offset
            .to_datetime(Timestamp::from_millisecond(query.asked_at).map_err(Error::fatal)?);
        let start = query
            .window
            .unwrap_or_default()
            .start(asked)
            .and_then(|start| self.utc_offset.to_timestamp(start).ok());
        // The range is in seconds, though the items' own times are in milliseconds.
        let (start, end) = (
            start.map_or(0, Timestamp::as_second).to_string(),
            (query.until / 1000 + 1).to_string(),
        );
        let filter = [
            ("container_id_type", "chat"),
            ("container_id", &query.place.chat_id),
            ("start_time", &start),
            ("end_time", &end),
            ("page_size", "50"),
        ];
        let mut items = self.pages(&["im", "v1", "messages"], &filter, MESSAGES).await?;
        // The listing has only the root of each thread.
        let threads: HashSet<String> =
            items.iter().filter_map(|item| text(&item["thread_id"])).collect();
        for thread in threads {
            items.extend(
                self.thread(&thread, items.len() - 1)
                    .await?
                    .into_iter()
                    .filter(|item| text(&item["parent_id"]).is_some()),
            );
        }
        Ok(items)
    }

    async fn thread(&self, id: &str, gathered: usize) -> Result<Vec<Value>> {
        let filter = [("container_id_type", "thread"), ("container_id", id), ("page_size", "50")];
        self.pages(&["im", "v1", "messages"], &filter, MESSAGES.saturating_sub(gathered)).await
    }

    async fn pages(
        &self,
        path: &[&str],
        filter: &[(&str, &str)],
        most: usize,
    ) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        let mut token: Option<String> = None;
        loop {
            let page = |request: reqwest::RequestBuilder| {
                request.query(filter).query(&[("page_token", &token)])
            };
            let answer = self.transport.call(Method::GET, path, page).await?;
            items.extend(entries(&answer["data"]["items"]).cloned());
            if items.len() > most {
                return Err(Error::rejected(Cause::TooManyMessages, ""));
            }
            match text(&answer["data"]["page_token"]).filter(|_| answer["data"]["has_more"] == true)
            {
                None => return Ok(items),
                next if next == token => {
                    return Err(Error::transient(
                        Cause::FeishuUnavailable,
                        "a listing repeats its page",
                    ));
                }
                next => token = next,
            }
        }
    }

    async fn as_history(&self, query: &HistoryQuery<'_>, items: &[Value]) -> Result<History> {
        let bot_id = self.bot_id().await?;
        let members = self
            .pages(
                &["im", "v1", "chats", &query.place.chat_id, "members"],
                &[("page_size", "100")],
                usize::MAX,
            )
            .await?;
        // Someone who has left is no member, but a mention may still name them.
        let mentioned = items
            .iter()
            .flat_map(|item| entries(&item["mentions"]))
            .map(mention)
            .map(|named| (named.open_id, named.name));
        let members = members
            .iter()
            .filter_map(|member| Some((text(&member["member_id"])?, text(&member["name"])?)));
        let names: HashMap<String, String> = mentioned.chain(members).collect();

        let mut history = History::default();
        for item in items {
            let field = |value: &Value| text(value).unwrap_or_default();
            let mentions: Vec<_> = entries(&item["mentions"]).map(mention).collect();
            let Some(words) = content::read(
                &field(&item["msg_type"]),
                &field(&item["body"]["content"]),
                &mentions,
            ) else {
                history.unread += usize::from(item["msg_type"] != "sticker");
                continue;
            };
            let id = field(&item["message_id"]);
            let to_bot = id == query.place.message_id
                || mentions.iter().any(|mention| mention.open_id == bot_id)
                || Command::parse(&words, false).is_some();
            // A request is no talk, though material may be pasted under it.
            let words = if to_bot { request::split(&words).1.trim().to_owned() } else { words };
            if words.is_empty() {
                continue;
            }
            let sender = field(&item["sender"]["id"]);
            history.messages.push(Message {
                id,
                sender: names.get(&sender).cloned().unwrap_or(sender),
                time: Timestamp::from_millisecond(sent_at(item))
                    .ok()
                    .map(|time| self.utc_offset.to_datetime(time)),
                text: words,
                // Inside a thread the parent is always the root, which says nothing of what is answered.
                reply_to: text(&item["parent_id"]).filter(|_| text(&item["thread_id"]).is_none()),
            });
        }
        Ok(history)
    }
}
