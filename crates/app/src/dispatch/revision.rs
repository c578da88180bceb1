//! An instruction to change a task's deliverables.

use domain::command::Verb;
use domain::task::{Act, Actor, Event, Gap, Refusal, State};

use super::commands;
use super::read::Turn;
use crate::chats::RecentMessage;
use crate::jobs::Job;
use crate::ports::Write;
use crate::tasks::Tasks;
use crate::wording::Reply;
use crate::{Result, writeups};

pub(super) async fn revise(turn: &Turn<'_>) -> Result<Vec<Write>> {
    if let Some(task) = turn.pending(Gap::wants_material).await? {
        return commands::act(turn, &task, Act::Add(turn.text.clone()), Verb::Add).await;
    }
    let Some(task) = commands::target(turn).await? else {
        return Ok(if turn.aside { Vec::new() } else { turn.reply(&Reply::NoTask) });
    };
    let act = Act::Revise(turn.text.clone());
    let by = Actor::member(turn.message.sender_id.clone());
    let event = Event::Acted { by, turn: None, act: act.clone() };
    let tried = Tasks(&turn.bot.db).decide(&task.id, &event).await?.1;
    // Anyone may correct a fact. It then waits for the owner, as one said in the conversation does.
    if tried == Err(Refusal::NotOwner) {
        let heard = RecentMessage::of(turn.message, &turn.text);
        let raised = writeups::hear_corrections(turn.bot, turn.chat_id(), &[&heard], None).await?;
        if !raised.is_empty() {
            return Ok(raised);
        }
    }
    let message_id = turn.message.place.message_id.clone();
    let pointer = writeups::point_at(
        &task,
        &turn.text,
        turn.message,
        turn.quotes.as_ref(),
        turn.bot.db.now(),
    );
    let now = turn.bot.db.now();
    let until = turn.bot.defaults.policy.kept_until(now);
    let noted = tried.is_ok().then(|| writeups::instructed_in(&task, &message_id, now, until));
    let notes = pointer.into_iter().chain(noted);
    // Work that starts at once has its outcome as the only answer.
    let (Ok(mut writes), State::Delivered) = (tried, task.state) else {
        let writes = commands::act(turn, &task, act, Verb::Revise).await?;
        return Ok(writes.into_iter().chain(notes).collect());
    };
    writes.extend(notes);
    writes.push(turn.job("react", Job::React { message_id }));
    writes.push(writeups::instructed_at(&task, &turn.message.place));
    Ok(writes)
}
