//! People's own Feishu tokens, sealed, and renewed when they run out.

use domain::id::PersonId;
use serde::{Deserialize, Serialize};

use crate::ports::{DAY, Expect, Grant, Identity, Item, Key, MINUTE, SECOND, Write};
use crate::store::{Db, person_item};
use crate::vault::{Sealed, Vault};
use crate::{Error, Result};

/// How long one caller may take to renew a token before another tries.
const RENEWAL_LASTS: i64 = MINUTE;
pub const SESSION_LASTS: i64 = 7 * DAY;

#[derive(Clone, Serialize, Deserialize)]
struct Kept {
    access: Sealed,
    refresh: Option<Sealed>,
    until: i64,
    /// `until` is the end of a claim to renew it.
    renewing: bool,
}

pub(crate) enum Access {
    Live(String),
    /// Another caller is renewing it.
    Renewing,
    /// They never logged in, or Feishu vouches for them no longer: they have left the company or
    /// withdrawn their consent.
    Lapsed,
}

pub(crate) struct Tokens<'a> {
    pub db: &'a Db,
    pub vault: &'a Vault,
    pub identity: &'a dyn Identity,
}

fn key(person: &PersonId) -> Key {
    person_item(person, "tokens")
}

impl Tokens<'_> {
    pub fn keep(&self, person: &PersonId, grant: &Grant) -> Result<Write> {
        let seal = |token: &String| self.vault.seal(person, token);
        let kept = Kept {
            access: seal(&grant.access_token)?,
            refresh: grant.refresh_token.as_ref().map(seal).transpose()?,
            until: self.db.now() + grant.seconds * SECOND,
            renewing: false,
        };
        Ok(self.item(person, &kept).put(Expect::Anything))
    }

    fn item(&self, person: &PersonId, kept: &Kept) -> Item {
        Item::new(key(person), kept).expiring(self.db.now() + SESSION_LASTS)
    }

    /// A token that is good for `ahead` more milliseconds.
    pub async fn access(&self, person: &PersonId, ahead: i64) -> Result<Access> {
        let (db, now) = (&self.db, self.db.now());
        let (Some(kept), expect) = db.load::<Kept>(&key(person)).await? else {
            return Ok(Access::Lapsed);
        };
        match kept.renewing {
            true if kept.until > now => return Ok(Access::Renewing),
            false if kept.until > now + ahead => {
                return self.vault.open(person, &kept.access).map(Access::Live);
            }
            _ => {}
        }
        let Some(refresh) = &kept.refresh else { return Ok(Access::Lapsed) };
        let refresh = self.vault.open(person, refresh)?;
        // A refresh token works once, so one caller claims the renewal.
        let claim = Kept { until: now + RENEWAL_LASTS, renewing: true, ..kept.clone() };
        match db.commit(vec![self.item(person, &claim).put(expect)]).await {
            Err(Error::Conflict) => return Ok(Access::Renewing),
            claimed => claimed?,
        }
        let (kept, outcome) = match self.identity.refresh(&refresh).await {
            Ok(grant) => {
                db.commit(vec![self.keep(person, &grant)?]).await?;
                return Ok(Access::Live(grant.access_token));
            }
            Err(Error::Rejected(_)) => {
                (Kept { refresh: None, until: 0, ..kept }, Ok(Access::Lapsed))
            }
            Err(error) => (kept, Err(error)),
        };
        db.commit(vec![self.item(person, &kept).put(Expect::Anything)]).await?;
        outcome
    }
}
