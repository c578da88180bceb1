//! Logging in, and staying logged in for as long as Feishu renews the person's token.

use domain::id::PersonId;
use serde::{Deserialize, Serialize};

use super::{Site, random_token};
use crate::ports::{Expect, Item, Key, MINUTE, Write};
use crate::tokens::{Access, SESSION_LASTS};
use crate::{Error, Result, hash, traces};

const LOGIN_LASTS: i64 = 10 * MINUTE;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Visitor {
    pub id: PersonId,
    pub name: String,
}

#[derive(Serialize, Deserialize)]
struct Login {
    verifier: String,
    next: String,
}

/// Only a hash is kept, so that reading the store logs nobody in.
fn key(kind: &str, token: &str) -> Key {
    Key::new(format!("{kind}#{}", hash::sha256(token)), kind)
}

fn back_to(site: &Site) -> String {
    format!("{}/auth/callback", site.origin)
}

/// Where to send the browser, and the state that it must bring back.
pub async fn begin_login(site: &Site, next: String) -> Result<(String, String)> {
    let (state, verifier) = (random_token(), random_token());
    let url = site.identity.login_url(&back_to(site), &state, &verifier).await;
    let login = Item::new(key("login", &state), &Login { verifier, next });
    let until = site.db.now() + LOGIN_LASTS;
    site.db.commit(vec![login.expiring(until).put(Expect::Absent)]).await?;
    Ok((url, state))
}

/// The session's token and where the person was going. A state works once.
pub async fn finish_login(
    site: &Site,
    state: &str,
    code: &str,
) -> Result<Option<(String, String)>> {
    let Some(item) = site.unexpired(&key("login", state)).await? else { return Ok(None) };
    let Login { verifier, next } = item.value()?;
    let spent = site.db.commit(vec![Write::Delete(item.key, Expect::Version(item.version))]);
    let grant = match async {
        spent.await?;
        site.identity.redeem(code, &back_to(site), &verifier).await
    }
    .await
    {
        Err(Error::Conflict | Error::Rejected(_)) => return Ok(None),
        grant => grant?,
    };
    let (id, name) = site.identity.person(&grant.access_token).await?;
    let (token, until) = (random_token(), site.db.now() + SESSION_LASTS);
    let tokens = site.tokens().keep(&id, &grant)?;
    let trace = traces::copied(&id, &key("session", &token), until);
    let session = Item::new(key("session", &token), &Visitor { id, name });
    site.db.commit(vec![session.expiring(until).put(Expect::Absent), tokens, trace]).await?;
    Ok(Some((token, next)))
}

pub async fn visitor(site: &Site, token: &str) -> Result<Option<Visitor>> {
    let Some(session) = site.unexpired(&key("session", token)).await? else { return Ok(None) };
    let visitor: Visitor = session.value()?;
    // An older session left no trace by which an erasure could find it.
    let began = session.expires.map(|until| until - SESSION_LASTS);
    if traces::erased_at(&site.db, &visitor.id).await? < began
        && !matches!(site.tokens().access(&visitor.id, 0).await?, Access::Lapsed)
    {
        return Ok(Some(visitor));
    }
    log_out(site, token).await.map(|()| None)
}

pub async fn log_out(site: &Site, token: &str) -> Result<()> {
    site.db.commit(vec![Write::delete(key("session", token))]).await
}
