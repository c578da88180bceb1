//! The scopes that the bot needs, and which of them the app lacks.

use app::Result;
use reqwest::Method;

use super::Client;
use crate::event::{entries, text};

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

/// Those that a person grants at the login, for the bot to read in their name.
pub const READING_SCOPES: [&str; 8] = [
    "docx:document:readonly",
    "wiki:node:read",
    "sheets:spreadsheet:readonly",
    "bitable:app:readonly",
    "minutes:minutes.basic:read",
    "minutes:minutes.transcript:export",
    "docs:permission.member:retrieve",
    "docs:permission.setting:read",
];

/// Those that a person grants for calendar focus and the office tools.
const OFFICE_SCOPES: [&str; 10] = [
    "calendar:calendar:read",
    "calendar:calendar.event:read",
    "calendar:calendar.event:create",
    "calendar:calendar.event:update",
    "calendar:calendar.free_busy:read",
    "base:record:create",
    "base:record:update",
    "sheets:spreadsheet",
    "task:task:read",
    "wiki:wiki:readonly",
];

const GRANTED: i64 = 1;

/// What needs scopes beyond those of a write-up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    Voice,
    Focus,
    Tools,
    /// Deleting what a trial made.
    Doctor,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize)]
pub struct Scopes {
    /// In the app's own name.
    pub tenant: Vec<&'static str>,
    /// In people's names.
    pub user: Vec<&'static str>,
}

impl Feature {
    fn scopes(self) -> (&'static [&'static str], &'static [&'static str]) {
        match self {
            Self::Voice => (&["speech_to_text:speech"], &[]),
            Self::Focus => (
                &[
                    "im:message.urgent",
                    "contact:contact.base:readonly",
                    "contact:user.department:readonly",
                    "contact:department.base:readonly",
                    "contact:department.organize:readonly",
                ],
                &["calendar:calendar:read", "calendar:calendar.event:read"],
            ),
            Self::Tools => (&["task:task:write"], &OFFICE_SCOPES),
            Self::Doctor => (&["space:document:delete"], &[]),
        }
    }
}

impl Scopes {
    /// Those of a write-up, and of these features.
    pub fn of(features: &[Feature]) -> Self {
        let mut all =
            Self { tenant: SCOPES.map(|(scope, _)| scope).into(), user: READING_SCOPES.into() };
        for (tenant, user) in features.iter().map(|feature| feature.scopes()) {
            all.tenant.extend(tenant);
            all.user.extend(user);
        }
        for scopes in [&mut all.tenant, &mut all.user] {
            scopes.sort_unstable();
            scopes.dedup();
        }
        all
    }

    pub fn is_empty(&self) -> bool {
        self.tenant.is_empty() && self.user.is_empty()
    }
}

fn covers(granted: &[String], scope: &str) -> bool {
    let broader =
        SCOPES.iter().find(|(name, _)| *name == scope).map_or(&[][..], |(_, broader)| broader);
    granted.iter().any(|name| name == scope || broader.contains(&name.as_str()))
}

impl Client {
    /// The scopes that the app has in people's names, or else in its own.
    async fn granted(&self, personal: bool) -> Result<Vec<String>> {
        let answer = self
            .transport
            .call(Method::GET, &["application", "v6", "scopes"], |request| request)
            .await?;
        let granted = entries(&answer["data"]["scopes"]).filter(|scope| {
            scope["grant_status"] == GRANTED && (scope["scope_type"] == "user") == personal
        });
        Ok(granted.filter_map(|scope| text(&scope["scope_name"])).collect())
    }

    /// Those of [`READING_SCOPES`] that the app has.
    pub async fn reading_scopes(&self) -> Result<Vec<&'static str>> {
        let mut granted = self.login_scopes().await?;
        granted.retain(|scope| READING_SCOPES.contains(scope));
        Ok(granted)
    }

    /// All that a login can ask for.
    pub(super) async fn login_scopes(&self) -> Result<Vec<&'static str>> {
        let granted = self.granted(true).await?;
        let wanted = READING_SCOPES.into_iter().chain(OFFICE_SCOPES);
        Ok(wanted.filter(|scope| granted.iter().any(|name| name == scope)).collect())
    }

    pub(super) async fn ungranted_scopes(&self) -> Result<Vec<&'static str>> {
        let granted = self.granted(false).await?;
        Ok(SCOPES
            .into_iter()
            .map(|(scope, _)| scope)
            .filter(|scope| !covers(&granted, scope))
            .collect())
    }

    /// Those of `wanted` that the app does not have.
    pub async fn lacking(&self, mut wanted: Scopes) -> Result<Scopes> {
        for (scopes, personal) in [(&mut wanted.tenant, false), (&mut wanted.user, true)] {
            let granted = self.granted(personal).await?;
            scopes.retain(|scope| !covers(&granted, scope));
        }
        Ok(wanted)
    }
}
