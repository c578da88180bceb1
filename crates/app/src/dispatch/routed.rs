//! Handing words to the model, and acting on what it made of them.

use domain::command::{Command, Verb};
use domain::conversation::Routed;
use domain::job::Opening;
use domain::personal_command::ScheduledAction;
use domain::task::Gap;
use domain::tools::{Topic, names_a_table, topics};

use super::read::Turn;
use super::tools;
use crate::context::Caller;
use crate::jobs::Job;
use crate::ports::Write;
use crate::tasks::Tasks;
use crate::wording::Conversation;
use crate::{Result, assistant, schedules};

/// Words that look like a question are answered first, which skips the router's call.
pub(super) async fn consult_the_model(turn: &Turn<'_>, typed: &str) -> Result<Vec<Write>> {
    let is_of_tools = |topic: &Topic| *topic != Topic::Table || names_a_table(typed);
    let may_be_an_order = !matches!(turn.verb, Verb::Ask | Verb::Unknown)
        || turn.aside
        || topics(typed).iter().any(is_of_tools)
        || turn.verb == Verb::Unknown && is_awaited(turn).await?;
    converse(turn, if may_be_an_order { Opening::Route } else { Opening::AnswerOrRoute }).await
}

/// Words after a slash command are what it is told. A plain phrase is the command alone.
fn is_only_the_phrase(turn: &Turn) -> bool {
    Command::parse(&turn.text, true).is_some_and(|command| command.verb == turn.verb)
}

async fn is_awaited(turn: &Turn<'_>) -> Result<bool> {
    Ok(tools::question(turn).await?.is_some() || turn.pending(Gap::wants_material).await?.is_some())
}

pub(super) async fn converse(turn: &Turn<'_>, opening: Opening) -> Result<Vec<Write>> {
    let (bot, message) = (turn.bot, turn.message);
    let mut words = match turn.verb {
        Verb::CatchUp if is_only_the_phrase(turn) => {
            Conversation::WhatDidIMiss("").words(turn.language)
        }
        Verb::CatchUp => Conversation::WhatDidIMiss(&turn.text).words(turn.language),
        Verb::Record if is_only_the_phrase(turn) => String::new(),
        _ => turn.text.clone(),
    };
    bot.vault.mask(turn.chat_id(), vec![&mut words]).await?;
    let mut task = assistant::conversation_task(
        message.place.clone(),
        &message.sender_id,
        &words,
        opening,
        message.sent_at,
    );
    if Tasks(&bot.db).get(&task.id).await?.is_some() {
        return Ok(Vec::new());
    }
    (task.private, task.request.language) = (message.private, turn.language);
    task.quotes_only = turn.routed == Some(&Routed::ByRules);
    task.sources.quoted.extend(message.parent_id.clone());
    task.sources.point(&message.sender_id, &message.text, turn.quotes.as_slice());
    let task = bot.defaults.on(task);
    let react = Job::React { message_id: message.place.message_id.clone() };
    let mut writes = Vec::from_iter((!turn.aside).then(|| turn.job("react", react)));
    writes.extend(Tasks(&bot.db).opening(&task)?);
    if matches!(opening, Opening::Route | Opening::AnswerOrRoute) {
        writes.push(assistant::save_message(&bot.vault, &task, message)?);
    }
    Ok(writes)
}

/// `None` for what an ordinary command carries out.
pub(super) async fn arrange(turn: &Turn<'_>) -> Result<Option<Vec<Write>>> {
    let Some(routed @ (Routed::Remind { .. } | Routed::Schedule { .. } | Routed::Poll(..))) =
        turn.routed
    else {
        return Ok(None);
    };
    let (message, person) = (turn.message, &turn.message.sender_id);

    let mut caller = Caller::sender_of(turn.bot, message).await?;
    caller.profile.language = turn.language;
    let group = (!message.private).then(|| turn.chat_id().to_owned());
    let (replaces, days) = match routed {
        Routed::Remind { replaces, days, .. } | Routed::Schedule { replaces, days, .. } => {
            (*replaces, *days)
        }
        _ => (None, None),
    };

    match routed.clone() {
        Routed::Remind { when: Some(when), people, text, .. }
            if people == [person.clone()] || people.is_empty() && message.private =>
        {
            schedules::set(&mut caller, replaces, when, days, ScheduledAction::Say(text))
        }
        Routed::Remind { when: Some(when), people, text, .. } => {
            let known = schedules::names_in(&caller, group.as_ref()).await?;
            let names: Vec<_> = people.iter().filter_map(|id| known.get(id).cloned()).collect();
            schedules::set(
                &mut caller,
                replaces,
                when,
                days,
                ScheduledAction::Tell { group, people, names: names.join(", "), text },
            )
        }
        Routed::Remind { when: None, people, .. } if people.is_empty() && message.private => {
            caller.say(Conversation::WhenAndWhat.words(turn.language))
        }
        Routed::Remind { when: None, people, text, .. } => {
            schedules::remind(&mut caller, group, people, &text).await?;
            if message.private {
                caller.say(Conversation::Sent.words(turn.language));
            }
        }
        Routed::Schedule { when, text, .. } => {
            let (chat_id, private) = (turn.chat_id().to_owned(), message.private);
            schedules::set(
                &mut caller,
                replaces,
                when,
                days,
                ScheduledAction::Request { chat_id, private, text, since: 0 },
            )
        }
        Routed::Poll(question, options) => {
            assistant::open_poll(&mut caller, question, options).await?
        }
        _ => {}
    }

    Ok(Some(caller.finish()))
}
