//! The scopes that the sandbox checks.

use crate::Tenant;
use crate::refusal::{Refusal, refusal};

pub(crate) const HEAR_PRIVATE: &str = "im:message.p2p_msg:readonly";
pub(crate) const HEAR_MENTIONS: &str = "im:message.group_at_msg:readonly";
pub(crate) const HEAR_GROUPS: &str = "im:message.group_msg";
pub(crate) const READ: &str = "im:message:readonly";
pub(crate) const SEND: &str = "im:message:send_as_bot";
pub(crate) const UPLOAD: &str = "im:resource";
pub(crate) const REACT: &str = "im:message.reactions:write_only";
pub(crate) const CHATS: &str = "im:chat:read";
pub(crate) const MEMBERS: &str = "im:chat.members:read";
pub(crate) const BOT_ACCESS: &str = "im:chat.members:bot_access";
pub(crate) const SPEECH: &str = "speech_to_text:speech";
pub(crate) const CARDKIT: &str = "cardkit:card:write";
pub(crate) const DOCX: &str = "docx:document";
pub(crate) const CONVERT: &str = "docx:document.block:convert";
pub(crate) const GRANT: &str = "docs:permission.member:create";
pub(crate) const LINK: &str = "docs:permission.setting:write_only";
pub(crate) const METAS: &str = "drive:drive.metadata:readonly";
pub(crate) const MEDIA: &str = "docs:document.media:upload";
pub(crate) const IMPORT: &str = "docs:document:import";
pub(crate) const DRAW: &str = "board:whiteboard:node:create";
pub(crate) const READ_BOARD: &str = "board:whiteboard:node:read";
pub(crate) const ERASE: &str = "board:whiteboard:node:delete";
pub(crate) const DELETE_FILE: &str = "space:document:delete";
pub(crate) const BUZZ: &str = "im:message.urgent";
pub(crate) const DIRECTORY: &str = "contact:contact.base:readonly";
pub(crate) const ASSIGN: &str = "task:task:write";

/// The app has each of these unless it is in `Tenant::withheld_scopes`.
pub const SCOPES: [&str; 29] = [
    HEAR_PRIVATE,
    HEAR_MENTIONS,
    HEAR_GROUPS,
    READ,
    SEND,
    UPLOAD,
    REACT,
    CHATS,
    MEMBERS,
    BOT_ACCESS,
    SPEECH,
    CARDKIT,
    DOCX,
    CONVERT,
    GRANT,
    LINK,
    METAS,
    MEDIA,
    IMPORT,
    DRAW,
    READ_BOARD,
    ERASE,
    DELETE_FILE,
    BUZZ,
    DIRECTORY,
    "contact:user.department:readonly",
    "contact:department.base:readonly",
    "contact:department.organize:readonly",
    ASSIGN,
];

const READ_DOCX: &str = "docx:document:readonly";
pub(crate) const WIKI: &str = "wiki:node:read";
pub(crate) const SHEETS: &str = "sheets:spreadsheet:readonly";
pub(crate) const BASES: &str = "bitable:app:readonly";
pub(crate) const MINUTES: &str = "minutes:minutes.basic:read";
pub(crate) const TRANSCRIPT: &str = "minutes:minutes.transcript:export";
pub(crate) const COLLABORATORS: &str = "docs:permission.member:retrieve";
pub(crate) const READ_LINK: &str = "docs:permission.setting:read";
pub(crate) const CALENDARS: &str = "calendar:calendar:read";
pub(crate) const EVENTS: &str = "calendar:calendar.event:read";
pub(crate) const ADD_EVENT: &str = "calendar:calendar.event:create";
pub(crate) const INVITE: &str = "calendar:calendar.event:update";
pub(crate) const BUSY: &str = "calendar:calendar.free_busy:read";
pub(crate) const ADD_RECORD: &str = "base:record:create";
pub(crate) const SET_RECORD: &str = "base:record:update";
pub(crate) const SET_CELLS: &str = "sheets:spreadsheet";
pub(crate) const TASKS: &str = "task:task:read";
pub(crate) const FIND_WIKI: &str = "wiki:wiki:readonly";

/// Those that a person can consent to, unless they are withheld likewise.
pub const USER_SCOPES: [&str; 18] = [
    READ_DOCX,
    WIKI,
    SHEETS,
    BASES,
    MINUTES,
    TRANSCRIPT,
    COLLABORATORS,
    READ_LINK,
    CALENDARS,
    EVENTS,
    ADD_EVENT,
    INVITE,
    BUSY,
    ADD_RECORD,
    SET_RECORD,
    SET_CELLS,
    TASKS,
    FIND_WIKI,
];

/// What a route needs of a person's token, if it takes one.
pub(crate) fn in_a_persons_name(method: &str, scope: &str) -> Option<&'static str> {
    match (method, scope) {
        ("GET", DOCX) => Some(READ_DOCX),
        _ => USER_SCOPES.into_iter().find(|known| *known == scope),
    }
}

impl Tenant {
    pub(crate) fn grants(&self, scope: &str) -> bool {
        !self.withheld_scopes.contains(&scope)
    }

    pub(crate) fn require(&self, scope: &str, code: i64) -> Result<(), Refusal> {
        if self.grants(scope) {
            return Ok(());
        }
        Err(refusal(
            code,
            format!("Access denied. One of the following scopes is required: [{scope}]"),
        ))
    }
}
