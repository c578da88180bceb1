//! In a person's queue: telling them of a message, and by which further means.

use domain::desk::{Errand, Mark, Shown};
use domain::guard::rules::Point;
use domain::task::Group;
use domain::triage::Level;

use super::{held, sessions};
use crate::context::Caller;
use crate::ports::MINUTE;
use crate::wording::Shield;
use crate::{Error, Result};

/// This many P0 messages within this time suggest ending focus.
const FLURRY: (usize, i64) = (3, 2 * MINUTE);

/// The errand gets the notes and the knowledge of the message's group.
pub(super) fn start_suggestion(caller: &mut Caller, about: &Mark, errand: Errand) -> Result<()> {
    let mut task = caller.errand(errand);
    task.sources.group = Some(Group { id: about.chat_id.clone(), name: String::new() });
    caller.open(&task)
}

pub(crate) async fn alert(caller: &mut Caller<'_>, mark: Mark) -> Result<()> {
    let (chat, now) = (&*caller.bot.chat, caller.now);
    let Some(mut held) =
        held::held(&caller.bot.db, chat, caller.person, &caller.desk, &mark).await?
    else {
        return Ok(());
    };
    if held.level() > Level::P1 {
        return tell_late(caller, vec![mark]).await;
    }
    let mut flurry = false;
    let is_urgent = held.level() == Level::P0
        && caller.policy.rules.hook(Point::BeforeUrgent, [&mut held.text]);
    if is_urgent {
        caller.desk.alarms.retain(|at| now - at < FLURRY.1);
        caller.desk.alarms.push(now);
        flurry = caller.desk.alarms.len() == FLURRY.0 && caller.desk.session.is_some();
    }
    let card_id = caller.send_now(sessions::cards(caller).alert(&held, flurry, None)).await?;
    if !is_urgent {
        return Ok(());
    }
    if caller.desk.buzz {
        match chat.buzz(&card_id, caller.person).await {
            Err(Error::Rejected(failure)) => {
                caller.desk.buzz = false;
                caller.say(Shield::BuzzRefused(&failure.detail).words(caller.language()));
            }
            // Trying the job again for this would hold up the next alert.
            Err(error) => tracing::warn!(%error, "could not buzz"),
            Ok(()) => {}
        }
    }
    if caller.desk.push.is_some() {
        caller.send_on(Errand::Push(mark.clone()))?;
    }
    let today = caller.policy.day(now);
    caller.desk.unasked.retain(|at| caller.policy.day(*at) == today);
    if caller.policy.has_model && caller.desk.unasked.len() < caller.policy.unasked_drafts as usize
    {
        caller.desk.unasked.push(now);
        start_suggestion(
            caller,
            &mark,
            Errand::Suggest { card_id, shown: Shown::Alert { mark: mark.clone(), flurry } },
        )?;
    }
    Ok(())
}

pub(crate) async fn tell_late(caller: &mut Caller<'_>, marks: Vec<Mark>) -> Result<()> {
    let mut held = Vec::new();
    for mark in &marks {
        held.extend(
            held::held(&caller.bot.db, &*caller.bot.chat, caller.person, &caller.desk, mark)
                .await?,
        );
    }
    sessions::cards(caller).late(&held).into_iter().for_each(|card| caller.show(card));
    Ok(())
}

pub(crate) fn set_buzz(caller: &mut Caller, on: bool) {
    caller.desk.buzz = on;
    caller.say(Shield::Buzz(on).words(caller.language()));
}

/// The address is a secret: whoever has it can ring that phone.
pub(crate) fn set_push(caller: &mut Caller, address: Option<String>) -> Result<()> {
    caller.desk.push =
        address.map(|address| caller.bot.vault.seal(caller.person, &address)).transpose()?;
    caller.say(Shield::Push(caller.desk.push.is_some()).words(caller.language()));
    Ok(())
}
