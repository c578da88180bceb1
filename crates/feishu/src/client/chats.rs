//! Chats and the people in them.

use std::collections::BTreeMap;

use app::{Error, Result};
use domain::id::PersonId;
use domain::limits::CHAT_FILE_BYTES;
use domain::task::{Cause, Group};
use reqwest::Method;
use serde_json::Value;

use super::Client;
use crate::event::{entries, id, text};

/// Counts the messages' bodies as they are fetched, which may add up to a chat file's size.
#[derive(Default)]
pub(super) struct Room(u64);

impl Room {
    pub fn take<'a>(&mut self, items: impl IntoIterator<Item = &'a Value>) -> Result<()> {
        let bodies = items.into_iter().filter_map(|item| item["body"]["content"].as_str());
        self.0 += bodies.map(|body| body.len() as u64).sum::<u64>();
        if self.0 > CHAT_FILE_BYTES {
            Err(Error::rejected(Cause::TooManyMessages, ""))
        } else {
            Ok(())
        }
    }
}

impl Client {
    /// Every page of a listing, refused as soon as it passes `most` items.
    pub(super) async fn pages(
        &self,
        path: &[&str],
        filter: &[(&str, &str)],
        most: usize,
    ) -> Result<Vec<Value>> {
        let (mut items, mut room) = (Vec::new(), Room::default());
        let mut token: Option<String> = None;
        loop {
            let page = |request: reqwest::RequestBuilder| {
                request.query(filter).query(&[("page_token", &token)])
            };
            let answer = self.transport.call(Method::GET, path, page).await?;
            room.take(entries(&answer["data"]["items"]))?;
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

    pub(super) async fn list_members(&self, chat_id: &str) -> Result<BTreeMap<PersonId, String>> {
        let path = ["im", "v1", "chats", chat_id, "members"];
        let members = self.pages(&path, &[("page_size", "100")], usize::MAX).await?;
        let named = |member: &Value| Some((id(&member["member_id"])?, text(&member["name"])?));
        Ok(members.iter().filter_map(named).collect())
    }

    pub(super) async fn describe_chat(&self, chat_id: &str) -> Result<Value> {
        let path = ["im", "v1", "chats", chat_id];
        Ok(self.transport.call(Method::GET, &path, |request| request).await?)
    }

    pub(super) async fn list_admins(&self, chat_id: &str) -> Result<Vec<PersonId>> {
        let answer = self.describe_chat(chat_id).await?;
        let managers = entries(&answer["data"]["user_manager_id_list"]);
        Ok(managers.chain([&answer["data"]["owner_id"]]).filter_map(id).collect())
    }

    pub(super) async fn list_groups(&self, limit: usize) -> Result<Vec<Group>> {
        let filter = [("sort_type", "ByActiveTimeDesc"), ("page_size", &limit.to_string())];
        let answer = self
            .transport
            .call(Method::GET, &["im", "v1", "chats"], |request| request.query(&filter))
            .await?;
        let group = |item: &Value| {
            let id = text(&item["chat_id"])?;
            Some(Group { name: text(&item["name"]).unwrap_or_else(|| id.clone()), id: id.into() })
        };
        Ok(entries(&answer["data"]["items"]).filter_map(group).collect())
    }
}
