//! A person's mailbox, sealed, and the choice of a model.

use domain::id::PersonId;
use serde::{Deserialize, Serialize};

use crate::chats::Chats;
use crate::context::Caller;
use crate::ports::{Expect, Item, Write};
use crate::store::{Db, decode, encode, person_item};
use crate::vault::{Sealed, Vault};
use crate::wording::Tools;
use crate::{Result, memory};

const MAILBOX: &str = "mailbox";

#[derive(Serialize, Deserialize)]
pub struct Mailbox {
    pub address: String,
    pub password: String,
}

impl Mailbox {
    /// With none, theirs is dropped.
    pub(crate) fn saved(mailbox: Option<&Self>, vault: &Vault, person: &PersonId) -> Result<Write> {
        let key = person_item(person, MAILBOX);
        Ok(match mailbox {
            Some(mailbox) => {
                Item::new(key, &vault.seal(person, &encode(mailbox))?).put(Expect::Anything)
            }
            None => Write::delete(key),
        })
    }
}

pub(crate) async fn mailbox(db: &Db, vault: &Vault, person: &PersonId) -> Result<Option<Mailbox>> {
    let sealed = db.load::<Sealed>(&person_item(person, MAILBOX)).await?.0;
    sealed.map(|sealed| decode(vault.open(person, &sealed)?.as_bytes())).transpose()
}

/// For this group, or in private for them.
pub(crate) async fn choose_model(caller: &mut Caller<'_>, name: String) -> Result<()> {
    let (scope, others) = (memory::of(caller).scope().to_owned(), &caller.policy.models);
    let mut room = Chats(&caller.bot.db).settings(&scope).await?;
    let is_known = others.contains(&name) || ["default", "默认"].contains(&&*name);
    if is_known {
        room.model = Some(name.clone()).filter(|name| others.contains(name));
        caller.writes.push(room.saved(&scope));
    }
    let chosen = room.model.as_deref().filter(|name| others.iter().any(|other| other == name));
    let unknown = !is_known && !name.is_empty();
    caller.say(
        Tools::Models { chosen, others, unknown, has_model: caller.policy.has_model }
            .words(caller.language()),
    );
    Ok(())
}
