//! `mail_list`

use app::tools::{Api, Attempt, Gate, Prepared};
use app::wording::Tools;
use async_trait::async_trait;
use domain::guard::rules::{Permission, Risk};
use domain::language::folded;
use domain::tools::{Fault, Finding, Line, Topic};
use jiff::civil::Date;
use mail_parser::MessageParser;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{imap, people};
use crate::own::{LINES, Own, said};

/// Lists the asker's newest mail, each with its #number, its sender and its subject.
#[derive(Deserialize, JsonSchema)]
pub struct List {
    #[serde(default)]
    unread: bool,
    /// What they sent, in place of the inbox.
    #[serde(default)]
    sent: bool,
    /// A day.
    since: Option<String>,
    /// Words in the sender or the subject.
    words: Option<String>,
}

#[async_trait]
impl Own for List {
    const NAME: &str = "mail_list";
    const TITLE: [&str; 2] = ["查看邮件", "List mail"];
    const TOPIC: Topic = Topic::Mail;
    const RISK: Risk = Risk::Read;
    const PERMISSION: Permission = Permission::Read;
    const APIS: &[Api] = &[Api::ReadMail];

    fn guess(_: &Gate, words: &str) -> Option<Value> {
        let [unread] = said(
            "^(?:查看?|看看?|[一下有没]|我的|(?:check|any|show|my) )*(未读|新|unread |new )?(?:邮件|收件箱|e?-?mails?|inbox)吗?$",
            words,
        )?;
        Some(json!({"unread": !unread.is_empty()}))
    }

    async fn prepare(self, gate: &Gate) -> Attempt<Prepared> {
        let since =
            self.since.map(|day| day.parse::<Date>().map_err(|_| Fault::BadTime)).transpose()?;
        let since =
            since.map(|day| day.strftime(" SINCE %d-%b-%Y").to_string()).unwrap_or_default();
        let search = format!("{}{since}", if self.unread { "UNSEEN" } else { "ALL" });
        let line = |(number, header): (u32, Vec<u8>)| {
            let mail = MessageParser::new().parse_headers(&header)?;
            let subject = mail.subject().unwrap_or_default();
            let text = match self.sent {
                true => format!("{subject} → {}", people(mail.to())),
                false => format!("#{number} {} · {subject}", people(mail.from())),
            };
            Some(Line { text, url: None, at: mail.date().map(|date| date.to_timestamp() * 1000) })
        };
        let words = folded(&self.words.unwrap_or_default());
        let headers = imap::headers(gate, self.sent, search).await?;
        let mut title =
            Tools::Label(if self.sent { "sent" } else { "inbox" }).words(gate.language());
        if headers.len() == imap::NEWEST {
            title += &Tools::OnlyNewest(imap::NEWEST).words(gate.language());
        }
        let lines = headers.into_iter().filter_map(line);
        Ok(Prepared::Found(Finding::of(
            title,
            lines.filter(|line| folded(&line.text).contains(&words)),
            LINES,
        )))
    }
}
