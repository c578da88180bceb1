//! The actions that write-ups give a person, and those that are overdue.

use domain::language::excerpt;
use domain::task::{Group, Task};
use jiff::civil::Date;

use crate::Result;
use crate::card::{Button, Card, Op, Part, Tone};
use crate::chats::Rosters;
use crate::context::{Caller, JobRun};
use crate::people::Profiles;
use crate::ports::DAY;
use crate::tasks::{Listing, Tasks};
use crate::tools::{Assignment, actions_in};
use crate::wording::PersonalText;
use crate::writeups::TaskReader;

/// How many of a group's deliveries are read, among how many of its latest tasks, and how old.
const DELIVERIES: (usize, usize) = (5, 15);
const STALE_AFTER: i64 = 90 * DAY;
const LISTED: usize = 10;
const REMEMBER_DONE: usize = 200;
const WORK_CHARS: usize = 80;

pub(super) struct Action {
    pub id: String,
    pub work: String,
    pub due: Option<Date>,
    /// The task whose brief holds it.
    pub task: Task,
}

/// `groups` are those that they are in now. Newest task first.
pub(super) async fn actions(run: &JobRun<'_>, groups: &[Group]) -> Result<Vec<Action>> {
    let (db, person) = (&run.services.db, &run.task.owner);
    let is_recent =
        |task: &Task| task.versions.last().is_some_and(|last| run.now() - last.at < STALE_AFTER);
    let mut actions: Vec<Action> = Vec::new();
    for group in groups {
        let name = Rosters(db).stored(&group.id).await?.names.remove(person);
        for task in Tasks(db).list(Listing::Chat(&group.id), DELIVERIES, is_recent).await? {
            let reader = TaskReader::of(run.services, &task);
            let Some((brief, _)) = reader.latest().await? else { continue };
            for Assignment { id, work, owner, due, .. } in actions_in(&brief, &group.id) {
                if name.is_some() && owner == name && actions.iter().all(|known| known.id != id) {
                    actions.push(Action { id, work, due, task: task.clone() });
                }
            }
        }
    }
    Ok(actions)
}

pub(crate) async fn list_overdue(run: &JobRun<'_>, quiet: bool) -> Result<()> {
    let (language, today) = (run.language(), run.services.policy.day(run.now()));
    let done = Profiles(&run.services.db).get(&run.task.owner).await?.0.done;
    let groups = Rosters(&run.services.db).groups_of(&*run.services.chat, &run.task.owner).await?;
    let mut overdue = actions(run, &groups).await?;
    overdue
        .retain(|action| action.due.is_some_and(|due| due < today) && !done.contains(&action.id));
    overdue.sort_by_key(|action| action.due);
    if overdue.is_empty() {
        let answer = (!quiet).then(|| run.say(PersonalText::NothingOverdue.words(language)));
        return run.end(answer.into_iter().collect()).await;
    }
    let mut parts = Vec::new();
    for action in overdue.iter().take(LISTED) {
        let text = PersonalText::Action { work: &action.work, due: action.due }.words(language);
        parts.push(Part::Cited {
            text,
            links: run
                .link_to(&action.task)
                .map(|url| (excerpt(action.task.name(), WORK_CHARS), url))
                .into_iter()
                .collect(),
        });
        parts.push(Part::Buttons(vec![Button::press(
            PersonalText::MarkDone.words(language),
            Op::Done,
            action.id.clone(),
        )]));
    }
    parts.push(Part::Note(
        PersonalText::OverdueNote { more: overdue.len().saturating_sub(LISTED) }.words(language),
    ));
    let card = Card {
        tone: Tone::Asking,
        ..Card::plain(PersonalText::OverdueTitle.words(language), parts)
    };
    run.end(vec![run.show(card)]).await
}

pub(crate) fn mark_done(caller: &mut Caller, action: String) {
    let done = &mut caller.profile.done;
    done.retain(|known| *known != action);
    done.push(action);
    done.drain(..done.len().saturating_sub(REMEMBER_DONE));
}
