//! The workbench's Connections panel: a person's mailbox, and their token for the MCP server.

use domain::id::PersonId;
use domain::language::Language;
use domain::tools::{Call, ToolRequest, Topic};
use serde::{Deserialize, Serialize};

use super::personal::{self, views};
use super::sessions::Visitor;
use super::{Answer, Site, random_token};
use crate::chats::Rosters;
use crate::jobs::PersonalJob;
use crate::ports::{Expect, Item, Write};
use crate::store::person_item;
use crate::tokens::Access;
use crate::tools::{self, Mailbox};
use crate::wording::Tools;
use crate::{Result, hash};

const KEY: &str = "mcp";

views! {
    pub struct Connections {
        /// The operator has set a mail server.
        has_mail: bool,
        mailbox: Option<String>,
        mcp_url: String,
        /// When the token was made.
        mcp_token_at: Option<i64>,
    }
}

#[derive(Serialize, Deserialize)]
struct Key {
    hash: String,
    name: String,
    at: i64,
}

pub async fn connections(site: &Site, visitor: &Visitor) -> Result<Connections> {
    let key = site.db.load::<Key>(&person_item(&visitor.id, KEY)).await?.0;
    Ok(Connections {
        has_mail: site.defaults.policy.mail.is_some(),
        mailbox: tools::mailbox(&site.db, &site.vault, &visitor.id)
            .await?
            .map(|mailbox| mailbox.address),
        mcp_url: format!("{}/api/mcp", site.origin),
        mcp_token_at: key.map(|key| key.at),
    })
}

/// With none, it is dropped. A new one is tried at once, and their chat says how that went.
pub async fn bind_mailbox(
    site: &Site,
    visitor: &Visitor,
    mailbox: Option<Mailbox>,
    language: Language,
) -> Result<Answer<()>> {
    let is_fit = |Mailbox { address, password }: &Mailbox| {
        let is_plain = !(address.to_owned() + password).contains(char::is_control);
        site.defaults.policy.mail.is_some()
            && is_plain
            && address.contains('@')
            && !password.is_empty()
    };
    if !mailbox.as_ref().is_none_or(is_fit) {
        return Ok(Err(Tools::BadMailbox.words(language)));
    }
    if let Err(why) = personal::objection(site, visitor, "", 0, language).await? {
        return Ok(Err(why));
    }
    let next = Some(Call::new("mail_list", serde_json::json!({"unread": true})));
    let trial = PersonalJob::Tools(Box::new(ToolRequest {
        topics: vec![Topic::Mail],
        next,
        ..ToolRequest::default()
    }))
    .job();
    let trial = mailbox.is_some().then(|| trial.now(&visitor.id.chat(), site.db.now()));
    let saved = Mailbox::saved(mailbox.as_ref(), &site.vault, &visitor.id)?;
    site.db.commit([saved].into_iter().chain(trial).collect()).await.map(Ok)
}

/// It ends their last one. Only its hash is kept.
pub async fn new_mcp_token(site: &Site, visitor: &Visitor) -> Result<String> {
    let token = format!("lp.{}.{}", visitor.id, random_token());
    let key = Key { hash: hash::sha256(&token), name: visitor.name.clone(), at: site.db.now() };
    site.db
        .commit(vec![Item::new(person_item(&visitor.id, KEY), &key).put(Expect::Anything)])
        .await?;
    Ok(token)
}

pub async fn drop_mcp_token(site: &Site, visitor: &Visitor) -> Result<()> {
    site.db.commit(vec![Write::delete(person_item(&visitor.id, KEY))]).await
}

/// Like a session, it works only while Feishu vouches for them.
pub async fn mcp_visitor(site: &Site, token: &str) -> Result<Option<Visitor>> {
    let Some(id) = token.split('.').nth(1).filter(|id| id.len() < 100) else { return Ok(None) };
    let id = &PersonId::from(id);
    let key = site.db.load::<Key>(&person_item(id, KEY)).await?.0;
    let Some(key) = key.filter(|key| key.hash == hash::sha256(token)) else { return Ok(None) };
    let is_lapsed = matches!(site.tokens().access(id, 0).await?, Access::Lapsed);
    Ok((!is_lapsed).then(|| Visitor { id: id.to_owned(), name: key.name }))
}

/// The open id of the only one with this name among the people in their groups.
pub async fn colleague(site: &Site, visitor: &Visitor, name: &str) -> Result<Option<PersonId>> {
    let mut names = Rosters(&site.db).names_around(&*site.chat, &visitor.id).await?;
    names.retain(|_, known| known == name.trim());
    Ok(names.pop_first().filter(|_| names.is_empty()).map(|(id, _)| id))
}
