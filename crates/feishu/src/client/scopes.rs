//! The scopes that the bot needs, and which of them the app lacks.

use app::Result;
use reqwest::Method;

use super::Client;
use crate::event::entries;

/// Each with the broader scopes that also give it.
pub const SCOPES: [(&str, &[&str]); 19] = [
    ("im:message.p2p_msg:readonly", &["im:message.p2p_msg"]),
    ("im:message.group_at_msg:readonly", &["im:message.group_at_msg", "im:message.group_msg"]),
    ("im:message.group_msg", &[]),
    ("im:message:readonly", &["im:message"]),
    ("im:message:send_as_bot", &["im:message"]),
    ("im:resource", &["im:resource:upload"]),
    ("im:chat.members:read", &["im:chat", "im:chat:readonly"]),
    ("im:chat:read", &["im:chat", "im:chat:readonly"]),
    ("im:chat.members:bot_access", &["im:chat", "im:chat:readonly"]),
    ("im:message.reactions:write_only", &["im:message"]),
    ("cardkit:card:write", &[]),
    ("docx:document", &[]),
    ("board:whiteboard:node:create", &[]),
    ("board:whiteboard:node:read", &[]),
    ("board:whiteboard:node:delete", &[]),
    ("docs:permission.member:create", &["drive:drive"]),
    ("drive:drive.metadata:readonly", &["drive:drive"]),
    ("docs:document.media:upload", &["drive:drive"]),
    ("docs:document:import", &["drive:drive"]),
];

const GRANTED: i64 = 1;

impl Client {
    pub(super) async fn ungranted_scopes(&self) -> Result<Vec<&'static str>> {
        let answer = self
            .transport
            .call(Method::GET, &["application", "v6", "scopes"], |request| request)
            .await?;
        let own = entries(&answer["data"]["scopes"])
            .filter(|scope| scope["grant_status"] == GRANTED && scope["scope_type"] != "user");
        let granted: Vec<&str> = own.filter_map(|scope| scope["scope_name"].as_str()).collect();
        let lacks = |(scope, broader): &(&str, &[&str])| {
            !granted.iter().any(|name| name == scope || broader.contains(name))
        };
        Ok(SCOPES.into_iter().filter(lacks).map(|(scope, _)| scope).collect())
    }
}
