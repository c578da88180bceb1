//! A person's mailbox, sealed, and the choice of a model.

use serde::{Deserialize, Serialize};

use crate::desk::{Caller, person_item};
use crate::guard::{Sealed, Vault};
use crate::ports::{Expect, Item, Write};
use crate::records::{decode, encode, load};
use crate::wording::Tools;
use crate::{Ledger, Result};

const MAILBOX: &str = "mailbox";

#[derive(Serialize, Deserialize)]
pub struct Mailbox {
    pub address: String,
    pub password: String,
}

impl Mailbox {
    /// With none, theirs is dropped.
    pub(crate) fn saved(mailbox: Option<&Self>, vault: &Vault, person: &str) -> Result<Write> {
        let key = person_item(person, MAILBOX);
        Ok(match mailbox {
            Some(mailbox) => {
                Item::new(key, &vault.seal(person, &encode(mailbox))?).put(Expect::Anything)
            }
            None => Write::Delete(key, Expect::Anything),
        })
    }
}

impl Ledger {
    pub(crate) async fn mailbox(&self, vault: &Vault, person: &str) -> Result<Option<Mailbox>> {
        let sealed = load::<Sealed>(&*self.store, &person_item(person, MAILBOX)).await?.0;
        sealed.map(|sealed| decode(vault.open(person, &sealed)?.as_bytes())).transpose()
    }
}

impl Caller<'_> {
    /// For this group, or in private for them.
    pub async fn choose_model(&mut self, name: String) -> Result<()> {
        let (scope, others) = (self.memory().scope().to_owned(), &self.policy.models);
        let mut room = self.bot.ledger.room(&scope).await?;
        let is_known = others.contains(&name) || ["default", "默认"].contains(&&*name);
        if is_known {
            room.model = Some(name.clone()).filter(|name| others.contains(name));
            self.writes.push(room.saved(&scope));
        }
        let chosen = room.model.as_deref().filter(|name| others.iter().any(|other| other == name));
        let unknown = !is_known && !name.is_empty();
        self.say(
            Tools::Models { chosen, others, unknown, has_model: self.policy.has_model }
                .words(self.language()),
        );
        Ok(())
    }
}
