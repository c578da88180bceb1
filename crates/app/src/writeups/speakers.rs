//! Whose words a task has gathered.

use std::collections::{BTreeMap, HashSet};

use domain::id::PersonId;
use serde::{Deserialize, Serialize};

use super::artifacts::{Artifact, Slot, named};
use super::step::Step;
use crate::jobs::Job;
use crate::ports::History;
use crate::{Result, traces};

/// The ids of each person's messages.
#[derive(Serialize, Deserialize)]
pub(super) struct Speakers(pub BTreeMap<PersonId, Vec<String>>);

/// The name of each source that is someone's own, after the message that carried it or the person
/// who imported it.
#[derive(Serialize, Deserialize)]
pub(super) struct Brought(pub Vec<(String, String)>);

/// What each person's typing has put into a version.
#[derive(Serialize, Deserialize)]
pub(super) struct Typed(pub BTreeMap<PersonId, Vec<String>>);

named!(Speakers => "speakers", Brought => "brought", Typed => "typed");

/// Before any of the conversation is stored: the way to it from each speaker, and the day on which
/// it goes.
pub(super) async fn account_for(
    step: &Step<'_>,
    speakers: BTreeMap<PersonId, Vec<String>>,
) -> Result<()> {
    let (task, db) = (&step.task, &step.services.db);
    let mut writes: Vec<_> =
        speakers.keys().map(|person| traces::spoke(person, &task.id)).collect();
    writes.extend(task.sources.group.as_ref().map(|group| traces::reader(&group.id, &task.id)));
    writes.extend((!task.unattended).then(|| {
        let until = step.services.policy.kept_until(db.now());
        Job::Prune { task: task.id.clone() }.at(&task.place.chat_id, &task.id, until)
    }));
    step.artifacts.save(Slot::ONLY, &Speakers(speakers)).await?;
    db.commit_all(writes).await
}

/// Feishu still has what people said before they erased their data, and no task may read it again.
pub(super) async fn leave_out_the_erased(step: &Step<'_>, history: &mut History) -> Result<()> {
    let erasures = traces::erasures(&step.services.db).await?;
    for (person, ids) in &mut history.speakers {
        let Some(at) = erasures.of(person) else { continue };
        let (own, then) = (HashSet::<&String>::from_iter(&*ids), step.services.chat.wall_clock(at));
        let said =
            history.messages.extract_if(.., |said| own.contains(&said.id) && said.time <= then);
        let mut gone: HashSet<_> = said.map(|said| said.id).collect();
        let sent = history
            .carried
            .extract_if(.., |sent| own.contains(&sent.message_id) && sent.sent_at <= at);
        gone.extend(sent.map(|sent| sent.message_id));
        ids.retain(|id| !gone.contains(id));
    }
    history.speakers.retain(|_, ids| !ids.is_empty());
    Ok(())
}

/// The senders of what an instruction, given `at` that time, brings in.
pub(super) async fn add(
    step: &Step<'_>,
    at: i64,
    speakers: BTreeMap<PersonId, Vec<String>>,
) -> Result<()> {
    let writes = speakers.keys().map(|person| traces::spoke(person, &step.task.id)).collect();
    step.artifacts.save(Slot::nth(at as usize), &Speakers(speakers)).await?;
    step.services.db.commit_all(writes).await
}
