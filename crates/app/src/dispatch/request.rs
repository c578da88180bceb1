//! Opening a task for a request, and working out which messages it means.

use domain::command::Verb;
use domain::content::Deliverable;
use domain::conversation::Routed;
use domain::language::folded;
use domain::link::links_in;
use domain::request::{self, Request};
use domain::task::{Act, Addition, Answers, Gap, Group, State, Task};

use super::commands;
use super::read::Turn;
use crate::Result;
use crate::chats::{Chats, Recent, Rosters};
use crate::jobs::Job;
use crate::memory::Skills;
use crate::ports::{MINUTE, Write};
use crate::store::task_id;
use crate::tasks::Tasks;

/// A forward and the words about it come within this of each other.
const ONE_SITTING: i64 = 30 * MINUTE;
/// Less than this under a request is a request about the result, and no material.
const MATERIAL_CHARS: usize = 20;

pub(super) async fn request(turn: &Turn<'_>) -> Result<Vec<Write>> {
    let (message, db) = (turn.message, &turn.bot.db);
    let id = task_id(&message.place.message_id);
    if Tasks(db).get(&id).await?.is_some() {
        return Ok(Vec::new());
    }
    let wordless = turn.text.is_empty() || turn.is_a_source();
    let mut request = Request::parse(if wordless { "" } else { &turn.text });
    if wordless || request::is_bare_call(&turn.text) {
        request.language = turn.language;
    }
    if let Some(Routed::Write(deliverables)) = turn.routed
        && !deliverables.is_empty()
    {
        request.deliverables =
            Deliverable::ALL.into_iter().filter(|made| deliverables.contains(made)).collect();
    }
    let settings = Chats(db).settings(turn.chat_id()).await?;
    request.apply_template(settings.template.as_ref());
    let itself = turn.is_a_source().then(|| message.place.message_id.clone());
    let quoted: Vec<_> = itself.into_iter().chain(turn.quotes.clone()).collect();
    if let Some(answered) = answer_pending(turn, &request, &quoted).await? {
        return Ok(answered);
    }

    let mut task =
        Task::new(id, message.sender_id.clone(), message.place.clone(), request, message.sent_at);
    let delivered = |task: &&Task| matches!(task.state, State::Delivered | State::Archived);
    let pasted = request::split(&turn.text).1.trim().chars().count() > MATERIAL_CHARS;
    let linked = turn.is_a_source() || links_in(&message.text).next().is_some();
    let asked = &task.request;
    let sourced = linked || asked.earlier_work().is_some() || !asked.extras.links.is_empty();
    let alone = (sourced && !asked.wants_chat_too()) || asked.extras.stands_alone();
    let anew = linked || pasted || asked.window.is_some() || asked.extras.needs_new_reading();
    match turn.replied_task.as_ref().filter(delivered) {
        Some(earlier) if !anew => task = task.following(earlier),
        _ if message.private && quoted.is_empty() && !pasted && !alone => {
            choose_group(turn, &mut task).await?
        }
        _ => task.sources.quoted.clone_from(&quoted),
    }
    task.sources.point(&message.sender_id, &message.text, &quoted);
    task.sources.additions.extend(unfetchable_material(turn).await);
    if wordless && turn.verb != Verb::Plan {
        task.gaps.push(Gap::Form);
    }
    task.private = message.private;
    task = turn.bot.defaults.on(task);
    // Again, since a task that follows another has taken that one's.
    task.request.apply_template(settings.template.as_ref());
    task.stops_at_plan = turn.verb == Verb::Plan || settings.approves_outlines;
    if task.sources.inherited.is_none() {
        Skills(db).apply(&mut task).await?;
    }
    tracing::info!(task = %task.id, message_id = message.place.message_id, "task opened");

    let reaction = turn.job("react", Job::React { message_id: message.place.message_id.clone() });
    // Whatever implied request the last messages held has now been put to the bot.
    let mut writes = vec![reaction, Recent::forgotten(turn.chat_id())];
    writes.extend(Tasks(db).opening(&task)?);
    Ok(writes)
}

/// What is pasted under the request, if the app may not fetch the request from the group later.
async fn unfetchable_material(turn: &Turn<'_>) -> Option<Addition> {
    let (message, pasted) = (turn.message, request::split(&turn.text).1.trim());
    if pasted.is_empty() || message.private {
        return None;
    }
    let missing = turn.bot.chat.missing_scopes().await.ok()?;
    missing.contains(&"im:message.group_msg").then(|| Addition {
        by: message.sender_id.clone(),
        at: message.sent_at,
        text: pasted.to_owned(),
    })
}

/// A request after a forward says what to make of it. A forward supplies the messages for a task
/// that could not read the chat.
async fn answer_pending(
    turn: &Turn<'_>,
    request: &Request,
    quoted: &[String],
) -> Result<Option<Vec<Write>>> {
    if turn.verb == Verb::Plan {
        return Ok(None);
    }
    let lately = |task: &Task| turn.message.sent_at - task.asked_at < ONE_SITTING;
    let forwarded = turn.pending(|gap| *gap == Gap::Form).await?.filter(lately);
    let pending = match (quoted, forwarded) {
        ([source], Some(task)) if turn.is_a_source() => {
            return commands::act(turn, &task, Act::Attach(source.clone()), Verb::Add)
                .await
                .map(Some);
        }
        ([], forwarded) => forwarded.filter(|_| request.window.is_none()),
        _ => turn.pending(|gap| matches!(gap, Gap::Scope(_) | Gap::Group(_))).await?,
    };
    let Some(task) = pending else { return Ok(None) };
    let request = Some(Box::new(request.clone())).filter(|request| !request.text.is_empty());
    let answers = Answers {
        deliverables: request
            .as_ref()
            .map(|request| request.deliverables.clone())
            .unwrap_or_default(),
        chat: Some(turn.chat_id().to_owned()),
        quoted: quoted.to_vec(),
        request,
        ..Answers::default()
    };
    commands::act(turn, &task, Act::Confirm(answers), Verb::Go).await.map(Some)
}

async fn choose_group(turn: &Turn<'_>, task: &mut Task) -> Result<()> {
    let groups = Rosters(&turn.bot.db).groups(&*turn.bot.chat).await?;
    let words = folded(&turn.text);
    let is_named =
        |group: &&Group| group.name.chars().count() > 2 && words.contains(&folded(&group.name));
    let named = of_sender(turn, groups.iter().filter(is_named).cloned().collect()).await?;
    match <[Group; 1]>::try_from(named) {
        Ok([group]) => task.sources.group = Some(group),
        Err(_) => match of_sender(turn, groups).await? {
            // A model keeps to the request's subject, so reading their only group does no harm.
            mut only if only.len() == 1 && matches!(turn.routed, Some(Routed::Write(_))) => {
                task.sources.group = only.pop()
            }
            theirs => task.gaps.push(Gap::Group(theirs)),
        },
    }
    Ok(())
}

/// An old list of members will do to offer a group, since Gather asks again before it reads.
async fn of_sender(turn: &Turn<'_>, groups: Vec<Group>) -> Result<Vec<Group>> {
    let (db, sender) = (&turn.bot.db, &turn.message.sender_id);
    let mut theirs = Vec::new();
    for group in groups {
        let mut roster = Rosters(db).stored(&group.id).await?;
        if !roster.names.contains_key(sender) {
            roster = match Rosters(db).fresh(&*turn.bot.chat, &group.id).await {
                Err(error) if !error.is_passing() => continue,
                roster => roster?,
            };
        }
        theirs.extend(roster.names.contains_key(sender).then_some(group));
    }
    Ok(theirs)
}
