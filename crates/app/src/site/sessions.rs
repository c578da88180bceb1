//! Logging in, and staying logged in for as long as Feishu renews the person's token.

use serde::{Deserialize, Serialize};

use super::{Site, random_token};
use crate::guard::Sealed;
use crate::ports::{DAY, Expect, Grant, Item, Key, MINUTE, SECOND, Write};
use crate::records::load;
use crate::{Error, Result, hash};

pub const SESSION_LASTS: i64 = 7 * DAY;
const LOGIN_LASTS: i64 = 10 * MINUTE;
/// How long one request may take to renew a token before another tries.
const RENEWAL_LASTS: i64 = MINUTE;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Visitor {
    pub id: String,
    pub name: String,
}

#[derive(Serialize, Deserialize)]
struct Login {
    verifier: String,
    next: String,
}

#[derive(Serialize, Deserialize)]
struct Tokens {
    access: Sealed,
    refresh: Option<Sealed>,
    until: i64,
}

/// Only a hash is kept, so that reading the store logs nobody in.
fn key(kind: &str, token: &str) -> Key {
    Key::new(format!("{kind}#{}", hash::sha256(token)), kind)
}

fn tokens_key(person: &str) -> Key {
    Key::new(format!("person#{person}"), "tokens")
}

impl Site {
    fn back_to(&self) -> String {
        format!("{}/auth/callback", self.origin)
    }

    /// Where to send the browser, and the state that it must bring back.
    pub async fn begin_login(&self, next: String) -> Result<(String, String)> {
        let (state, verifier) = (random_token(), random_token());
        let url = self.identity.login_url(&self.back_to(), &state, &verifier);
        let login = Item::new(key("login", &state), &Login { verifier, next });
        let until = self.ledger.clock.now() + LOGIN_LASTS;
        self.ledger.store.commit(vec![login.expiring(until).put(Expect::Absent)]).await?;
        Ok((url, state))
    }

    /// The session's token and where the person was going. A state works once.
    pub async fn finish_login(&self, state: &str, code: &str) -> Result<Option<(String, String)>> {
        let Some(item) = self.unexpired(&key("login", state)).await? else { return Ok(None) };
        let Login { verifier, next } = item.value()?;
        let spent =
            self.ledger.store.commit(vec![Write::Delete(item.key, Expect::Version(item.version))]);
        let grant = match async {
            spent.await?;
            self.identity.redeem(code, &self.back_to(), &verifier).await
        }
        .await
        {
            Err(Error::Conflict | Error::Rejected(_)) => return Ok(None),
            grant => grant?,
        };
        let (id, name) = self.identity.person(&grant.access_token).await?;
        let (token, until) = (random_token(), self.ledger.clock.now() + SESSION_LASTS);
        let tokens = self.kept(&id, &grant)?;
        let session = Item::new(key("session", &token), &Visitor { id, name });
        self.ledger.store.commit(vec![session.expiring(until).put(Expect::Absent), tokens]).await?;
        Ok(Some((token, next)))
    }

    pub async fn visitor(&self, token: &str) -> Result<Option<Visitor>> {
        let Some(session) = self.unexpired(&key("session", token)).await? else { return Ok(None) };
        let visitor: Visitor = session.value()?;
        if self.is_vouched_for(&visitor.id).await? {
            return Ok(Some(visitor));
        }
        self.log_out(token).await.map(|()| None)
    }

    pub async fn log_out(&self, token: &str) -> Result<()> {
        self.ledger.store.commit(vec![Write::Delete(key("session", token), Expect::Anything)]).await
    }

    /// The store may keep an item for days after it has expired.
    pub(super) async fn unexpired(&self, key: &Key) -> Result<Option<Item>> {
        Ok(self
            .ledger
            .store
            .get(key)
            .await?
            .filter(|item| item.expires > Some(self.ledger.clock.now())))
    }

    fn kept(&self, person: &str, grant: &Grant) -> Result<Write> {
        let now = self.ledger.clock.now();
        let tokens = Tokens {
            access: self.vault.seal(person, &grant.access_token)?,
            refresh: grant
                .refresh_token
                .as_ref()
                .map(|token| self.vault.seal(person, token))
                .transpose()?,
            until: now + grant.seconds * SECOND,
        };
        Ok(Item::new(tokens_key(person), &tokens)
            .expiring(now + SESSION_LASTS)
            .put(Expect::Anything))
    }

    /// Whether the person's token is live, renewing it if need be. Feishu refuses to once they have
    /// left the company or withdrawn their consent.
    async fn is_vouched_for(&self, person: &str) -> Result<bool> {
        let (store, now) = (&*self.ledger.store, self.ledger.clock.now());
        let (Some(tokens), expect) = load::<Tokens>(store, &tokens_key(person)).await? else {
            return Ok(false);
        };
        if tokens.until > now {
            return Ok(true);
        }
        let Some(refresh) = &tokens.refresh else { return Ok(false) };
        let refresh = self.vault.open(person, refresh)?;
        // A refresh token works once, so one request claims the renewal and the others pass meanwhile.
        let claim = Item::new(tokens_key(person), &Tokens { until: now + RENEWAL_LASTS, ..tokens });
        match store.commit(vec![claim.expiring(now + SESSION_LASTS).put(expect)]).await {
            Err(Error::Conflict) => return Ok(true),
            claimed => claimed?,
        }
        match self.identity.refresh(&refresh).await {
            Ok(grant) => store.commit(vec![self.kept(person, &grant)?]).await.map(|()| true),
            Err(Error::Rejected(_)) => store
                .commit(vec![Write::Delete(tokens_key(person), Expect::Anything)])
                .await
                .map(|()| false),
            Err(error) => Err(error),
        }
    }
}
