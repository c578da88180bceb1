//! Fetching a chat's history: every page, the replies in its threads, and what its forwards hold.

use std::collections::BTreeSet;

use app::ports::{Chat, History, HistoryQuery};
use app::{Error, Result};
use domain::limits::MESSAGES;
use domain::task::{Cause, Failure};
use jiff::Timestamp;
use reqwest::Method;
use serde_json::Value;

use super::Client;
use super::chats::Room;
use crate::event::{entries, text};

const HEARS_GROUPS: &str = "im:message.group_msg";
/// The code with which a group's messages are refused for lack of it, or for being external.
const CANNOT_READ: &str = "230027";
/// A group that forbids copying, and a thread from before the bot joined.
const RESTRICTED: &str = "231203";
const HIDDEN_THREAD: &str = "230073";
/// Otherwise a 2.0 card comes as a request to upgrade the client.
const CARDS_AS_SENT: (&str, &str) = ("card_msg_content_type", "user_card_content");
/// How many threads from before the window are searched for replies within it.
const OLDER_THREADS: usize = 10;
const MESSAGES_PATH: [&str; 3] = ["im", "v1", "messages"];

fn is_unreadable(failure: &Failure) -> bool {
    failure.detail.starts_with(CANNOT_READ) || failure.detail.contains(HEARS_GROUPS)
}

pub(super) fn sent_at(item: &Value) -> i64 {
    item["create_time"].as_str().and_then(|time| time.parse().ok()).unwrap_or_default()
}

fn is_forward(item: &Value) -> bool {
    item["msg_type"] == "merge_forward" && item["deleted"] != true
}

impl Client {
    pub(super) async fn read_history(&self, query: &HistoryQuery<'_>) -> Result<History> {
        let mut history = History::default();
        let mut given = Vec::new();
        for id in query.quoted {
            given.extend(self.fetch(id, &mut history).await?);
        }
        // A quotation that cannot be read may have been the forward that was meant.
        let is_forwarded = given.iter().any(is_forward) || history.unfetched > 0;
        if is_forwarded && history.lacks.is_none() && query.window.is_none() {
            return self.transcribe(query, given, History { forwarded: true, ..history }).await;
        }
        match self.listed(query, &given, &history).await {
            Err(Error::Rejected(failure)) if is_unreadable(&failure) => {
                if !self.lacks_group_scope(&failure).await {
                    let fix =
                        "for an external group, publish the app with external sharing turned on";
                    return Err(Error::rejected(
                        Cause::FeishuRefused,
                        format!("{CANNOT_READ}: {fix}"),
                    ));
                }
                history.lacks = Some(HEARS_GROUPS.to_owned());
                self.transcribe(query, given, history).await
            }
            Err(Error::Rejected(failure)) if failure.detail.starts_with(RESTRICTED) => {
                // The request itself may have material pasted under it.
                if !query.place.message_id.is_empty() {
                    given.extend(
                        self.fetch(&query.place.message_id, &mut History::default()).await?,
                    );
                }
                history.unfetched += 1;
                let history = self.transcribe(query, given, history).await?;
                let is_bare = history.messages.is_empty() && history.carried.is_empty();
                if is_bare { Err(Error::Rejected(failure)) } else { Ok(history) }
            }
            listed => listed,
        }
    }

    /// If Feishu will not say, the scope is the likelier cause.
    async fn lacks_group_scope(&self, failure: &Failure) -> bool {
        failure.detail.contains(HEARS_GROUPS)
            || self.ungranted_scopes().await.map_or(true, |missing| missing.contains(&HEARS_GROUPS))
    }

    async fn listed(
        &self,
        query: &HistoryQuery<'_>,
        given: &[Value],
        so_far: &History,
    ) -> Result<History> {
        let mut so_far = so_far.clone();
        if let (Some(thread), None) = (&query.place.thread_id, query.window) {
            let replies = self.thread(thread, 0).await?.unwrap_or_default();
            let history = self.expanded(query, replies, given, &so_far).await?;
            // A thread that holds nothing but requests was opened for them, and means the chat.
            // What was said there since changes nothing about that.
            let asked = self.wall_clock(query.asked_at);
            if history.messages.iter().any(|message| message.time <= asked) {
                return Ok(history);
            }
        }
        let items = self.chat(query, &mut so_far).await?;
        self.expanded(query, items, given, &so_far).await
    }

    async fn expanded(
        &self,
        query: &HistoryQuery<'_>,
        mut items: Vec<Value>,
        given: &[Value],
        so_far: &History,
    ) -> Result<History> {
        let mut history = so_far.clone();
        items.retain(|item| sent_at(item) <= query.until);
        let forwards = items
            .iter()
            .filter(|item| is_forward(item))
            .filter_map(|item| text(&item["message_id"]));
        let forwards: BTreeSet<_> = forwards.filter(|id| !query.quoted.contains(id)).collect();
        items.extend_from_slice(given);
        let mut room = Room::default();
        room.take(&items)?;
        for id in forwards {
            let held = self.fetch(&id, &mut history).await?;
            room.take(&held)?;
            items.extend(held);
            if items.len() > MESSAGES {
                return Err(Error::rejected(Cause::TooManyMessages, ""));
            }
        }
        self.transcribe(query, items, history).await
    }

    /// A message and, if it is a forward, all that it holds at any depth.
    async fn fetch(&self, id: &str, history: &mut History) -> Result<Vec<Value>> {
        // A forward's senders may be in no chat of ours.
        let named = |request: reqwest::RequestBuilder| {
            request.query(&[("with_sender_name", "true"), CARDS_AS_SENT])
        };
        let answer = self.transport.call(Method::GET, &["im", "v1", "messages", id], named).await;
        let items: Vec<Value> = match answer.map_err(Error::from) {
            Ok(answer) => entries(&answer["data"]["items"]).cloned().collect(),
            Err(Error::Rejected(failure)) if failure.cause == Cause::FeishuRefused => Vec::new(),
            Err(Error::Rejected(failure)) if is_unreadable(&failure) => {
                history.lacks = Some(HEARS_GROUPS.to_owned());
                Vec::new()
            }
            Err(error) => return Err(error),
        };
        let empty = items.iter().all(|item| is_forward(item) || item["deleted"] == true);
        history.unfetched += usize::from(empty);
        Ok(items)
    }

    async fn chat(&self, query: &HistoryQuery<'_>, history: &mut History) -> Result<Vec<Value>> {
        let asked = self
            .utc_offset
            .to_datetime(Timestamp::from_millisecond(query.asked_at).map_err(Error::fatal)?);
        let start = query
            .window
            .unwrap_or_default()
            .start(asked)
            .and_then(|start| self.utc_offset.to_timestamp(start).ok());
        // The range is in seconds, though the items' own times are in milliseconds.
        let start = start.map_or(0, Timestamp::as_second);
        let filter = [
            ("container_id_type", "chat"),
            ("container_id", &query.place.chat_id),
            ("start_time", &start.to_string()),
            ("end_time", &(query.until / 1000 + 1).to_string()),
            ("page_size", "50"),
            CARDS_AS_SENT,
        ];
        let mut items = self.pages(&MESSAGES_PATH, &filter, MESSAGES).await?;
        // The listing has only the root of each thread.
        let mut threads: BTreeSet<String> =
            items.iter().filter_map(|item| text(&item["thread_id"])).collect();
        threads.extend(self.threads_before(&query.place.chat_id, start).await?);
        let mut room = Room::default();
        room.take(&items)?;
        for thread in threads {
            let Some(mut replies) = self.thread(&thread, items.len().saturating_sub(1)).await?
            else {
                history.unfetched += 1;
                continue;
            };
            replies
                .retain(|item| text(&item["parent_id"]).is_some() && sent_at(item) / 1000 >= start);
            room.take(&replies)?;
            items.extend(replies);
        }
        Ok(items)
    }

    /// Those begun in the last page before a time in seconds, which may have gone on since.
    async fn threads_before(&self, chat_id: &str, time: i64) -> Result<Vec<String>> {
        if time <= 0 {
            return Ok(Vec::new());
        }
        let filter = [
            ("container_id_type", "chat"),
            ("container_id", chat_id),
            ("end_time", &(time - 1).to_string()),
            ("sort_type", "ByCreateTimeDesc"),
            ("page_size", "50"),
        ];
        let page =
            self.transport.call(Method::GET, &MESSAGES_PATH, |call| call.query(&filter)).await?;
        let threads = entries(&page["data"]["items"]).filter_map(|item| text(&item["thread_id"]));
        Ok(threads.take(OLDER_THREADS).collect())
    }

    /// `None` if it is hidden from the bot.
    async fn thread(&self, id: &str, gathered: usize) -> Result<Option<Vec<Value>>> {
        let filter = [
            ("container_id_type", "thread"),
            ("container_id", id),
            ("page_size", "50"),
            CARDS_AS_SENT,
        ];
        match self.pages(&MESSAGES_PATH, &filter, MESSAGES.saturating_sub(gathered)).await {
            Err(Error::Rejected(failure)) if failure.detail.starts_with(HIDDEN_THREAD) => Ok(None),
            replies => replies.map(Some),
        }
    }
}
