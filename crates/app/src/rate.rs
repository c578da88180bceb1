//! How often something is asked in a minute.

use domain::limits::LOGINS_PER_MINUTE;

use crate::ports::{Item, Key, MINUTE, Write};
use crate::store::{Db, until_unraced};
use crate::{Error, Result};

/// This request's number in the person's minute, and the write that counts it.
pub(crate) async fn count(db: &Db, asker: &str) -> Result<(u32, Write)> {
    let now = db.now();
    let key = Key::new(format!("rate#{asker}"), (now / MINUTE).to_string());
    let (before, expect) = db.load::<u32>(&key).await?;
    let count = before.unwrap_or(0) + 1;
    Ok((count, Item::new(key, &count).expiring(now + 2 * MINUTE).put(expect)))
}

/// Counts one more request at once, and returns its number in the minute.
pub(crate) async fn take(db: &Db, asker: &str) -> Result<u32> {
    until_unraced(|| async {
        let (count, counted) = count(db, asker).await?;
        db.commit(vec![counted]).await.map(|()| count)
    })
    .await
}

/// Whether this minute has room for one more login, which anyone can begin.
pub async fn admits_login(db: &Db) -> Result<bool> {
    let admitted = until_unraced(|| async {
        match count(db, "logins").await? {
            (count, _) if count > LOGINS_PER_MINUTE => Ok(false),
            (_, counted) => db.commit(vec![counted]).await.map(|()| true),
        }
    });
    match admitted.await {
        Err(Error::Conflict) => Ok(false),
        admitted => admitted,
    }
}
