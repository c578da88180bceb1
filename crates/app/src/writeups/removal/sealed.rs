//! A sealed value has no author. It goes with the last stored text that names its placeholder.

use crate::context::Services;
use crate::ports::{Key, Write};
use crate::store::{task_key, task_prefix};
use crate::tasks::{Listing, Tasks};
use crate::{Result, jobs};
use domain::id::ChatId;

pub(crate) async fn drop_unnamed_values(services: &Services, chat_id: &ChatId) -> Result<()> {
    let (db, mut unnamed) = (&services.db, services.vault.listed(chat_id).await?);
    if unnamed.is_empty() {
        return Ok(());
    }
    let spare = |unnamed: &mut Vec<(String, Key)>, text: &str| {
        unnamed.retain(|(placeholder, _)| !text.contains(placeholder));
    };
    for item in db.list(&jobs::partition(chat_id), "", usize::MAX).await? {
        spare(&mut unnamed, &item.body);
    }
    for id in Tasks(db).ids(Listing::Chat(chat_id)).await? {
        if let Some(state) = db.get(&task_key(&id)).await? {
            spare(&mut unnamed, &state.body);
        }
        for path in services.blobs.list(&task_prefix(&id)).await? {
            if unnamed.is_empty() {
                return Ok(());
            } else if !path.contains("/files/") {
                let bytes = services.blobs.get(&path).await?.unwrap_or_default();
                spare(&mut unnamed, &String::from_utf8_lossy(&bytes));
            }
        }
    }
    let delete = |(_, key)| Write::delete(key);
    db.commit_all(unnamed.into_iter().map(delete).collect()).await
}
