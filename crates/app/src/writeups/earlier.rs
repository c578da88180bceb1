//! An earlier task as a source: the facts that stand in its last version.

use domain::guard::personal::unnumbered;
use domain::id::{PersonId, TaskId};
use domain::link::Link;
use domain::material::{Material, Unreadable};
use domain::task::Task;

use super::reader::TaskReader;
use super::step::Step;
use crate::chats::Rosters;
use crate::ports::Fetched;
use crate::tasks::{Listing, Tasks};
use crate::{Result, traces};

/// How far back 上次的方案 is looked for.
const WITHIN: usize = 30;

/// The latest delivered work of the form that the request names, or else the latest of any.
pub(super) async fn earlier_work(step: &Step<'_>) -> Result<Option<Material>> {
    let task = &step.task;
    let Some(form) = task.request.earlier_work() else { return Ok(None) };
    let listing = match &task.sources.group {
        Some(group) => Listing::Chat(&group.id),
        None if task.private => Listing::Person(&task.owner),
        None => Listing::Chat(&task.place.chat_id),
    };
    let came_before = |other: &Task| other.asked_at < task.asked_at && !other.versions.is_empty();
    let mut tasks = Tasks(&step.services.db).list(listing, (WITHIN, WITHIN), came_before).await?;
    tasks.sort_by_key(|other| !other.request.deliverables.contains(&form));
    for earlier in tasks {
        if may_draw_on(step, &earlier, None).await? {
            return material_of(step, &earlier).await;
        }
    }
    Ok(None)
}

/// A task that is not theirs to see is no different from one that does not exist.
pub(super) async fn linked_task(
    step: &Step<'_>,
    link: &Link,
    by: Option<&PersonId>,
) -> Fetched<Material> {
    let earlier = Tasks(&step.services.db).get(&TaskId::from(&link.token)).await?;
    let material = match earlier.filter(|earlier| earlier.id != step.task.id) {
        Some(earlier) if may_draw_on(step, &earlier, by).await? => {
            material_of(step, &earlier).await?
        }
        _ => return Ok(Err(Unreadable::OtherChat)),
    };
    Ok(material.ok_or(Unreadable::Empty))
}

/// A group's work stays in that group and with its members. Private work goes where its owner points.
async fn may_draw_on(step: &Step<'_>, earlier: &Task, by: Option<&PersonId>) -> Result<bool> {
    let task = &step.task;
    if earlier.place.chat_id == task.place.chat_id {
        return Ok(true);
    } else if earlier.private {
        // One that read a group holds that group's conversation, which is not its owner's to pass
        // on.
        return Ok(by == Some(&earlier.owner) && earlier.sources.group.is_none());
    }
    let (db, chat) = (&step.services.db, &*step.services.chat);
    Ok(task.private && Rosters(db).is_member(chat, &earlier.place.chat_id, &task.owner).await?)
}

async fn material_of(step: &Step<'_>, earlier: &Task) -> Result<Option<Material>> {
    let services = step.services;
    let reader = TaskReader::of(services, earlier);
    let Some(last) = earlier.versions.last() else { return Ok(None) };
    let Some((brief, _)) = reader.version(last.revision).await? else { return Ok(None) };
    services.db.commit(vec![traces::derived(&earlier.id, &step.task.id)]).await?;
    let mut material = Material {
        name: earlier.name().to_owned(),
        url: earlier.site.as_ref().map(|site| format!("{site}/#/t/{}", earlier.id)),
        parts: domain::material::as_parts(&brief),
    };
    // Another chat's [phone-1] is not this chat's.
    for text in material.texts().filter(|_| earlier.place.chat_id != step.task.place.chat_id) {
        *text = unnumbered(text);
    }
    Ok(Some(material))
}
