//! `mail_read`

use app::tools::{Api, Attempt, Gate, Prepared};
use async_trait::async_trait;
use domain::guard::rules::{Permission, Risk};
use domain::language::excerpt;
use domain::tools::{Fault, Finding, Line, Topic};
use mail_parser::MessageParser;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{imap, people};
use crate::own::{LINES, Own};

const TEXT_CHARS: usize = 6000;

/// Reads the text of one mail in the inbox. It stays unread there.
#[derive(Deserialize, JsonSchema)]
pub struct Read {
    number: u32,
}

#[async_trait]
impl Own for Read {
    const NAME: &str = "mail_read";
    const TITLE: [&str; 2] = ["读邮件", "Read a mail"];
    const TOPIC: Topic = Topic::Mail;
    const RISK: Risk = Risk::Read;
    const PERMISSION: Permission = Permission::Read;
    const APIS: &[Api] = &[Api::ReadMail];

    async fn prepare(self, gate: &Gate) -> Attempt<Prepared> {
        let bytes = imap::whole(gate, self.number).await?;
        let mail = MessageParser::new().parse(&bytes).ok_or(Fault::NoRow)?;
        let text = excerpt(&mail.body_text(0).unwrap_or_default().replace('\r', ""), TEXT_CHARS);
        let paragraphs =
            text.split("\n\n").map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned);
        let lines = [people(mail.from())].into_iter().chain(paragraphs).map(Line::from);
        Ok(Prepared::Found(Finding::of(mail.subject().unwrap_or_default(), lines, LINES)))
    }
}
