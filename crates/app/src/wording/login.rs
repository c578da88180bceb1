//! What is said around a login from a card.

use askama::Template;
use domain::language::Language;

use super::worded;

pub enum LoginText<'a> {
    /// Where the request was made.
    Sent,
    SentOnRequest,
    Title,
    Invitation,
    Button,
    Done,
    SomeoneElse,
    Refused,
    Expired,
    /// With Feishu's reason.
    Impossible(&'a str),
}

worded!(LoginText, "bot/login.zh.txt", "bot/login.en.txt");
