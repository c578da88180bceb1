//! In a person's queue: telling them of a message, and by which further means.

use domain::guard::rules::Point;
use domain::job::{Mark, Shown, StepJob};
use domain::task::Group;
use domain::triage::Level;

use super::{held, sessions};
use crate::context::Caller;
use crate::ports::MINUTE;
use crate::wording::FocusText;
use crate::{Error, Result};

/// This many P0 messages within this time suggest ending focus.
const FLURRY: (usize, i64) = (3, 2 * MINUTE);

/// The hidden task gets the notes and the knowledge of the message's group.
pub(super) fn start_suggestion(caller: &mut Caller, about: &Mark, job: StepJob) -> Result<()> {
    let mut task = caller.task_for(job);
    task.sources.group = Some(Group { id: about.chat_id.clone(), name: String::new() });
    caller.open(&task)
}

pub(crate) async fn alert(caller: &mut Caller<'_>, mark: Mark) -> Result<()> {
    let (chat, now) = (&*caller.bot.chat, caller.now);
    let Some(mut held) =
        held::held(&caller.bot.db, chat, caller.person, &caller.profile, &mark).await?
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
        caller.profile.alarms.retain(|at| now - at < FLURRY.1);
        caller.profile.alarms.push(now);
        flurry = caller.profile.alarms.len() == FLURRY.0 && caller.profile.session.is_some();
    }
    let card_id = caller.send_now(sessions::cards(caller).alert(&held, flurry, None)).await?;
    if !is_urgent {
        return Ok(());
    }
    if caller.profile.buzz {
        match chat.buzz(&card_id, caller.person).await {
            Err(Error::Rejected(failure)) => {
                caller.profile.buzz = false;
                caller.say(FocusText::BuzzRefused(&failure.detail).words(caller.language()));
            }
            // Trying the job again for this would hold up the next alert.
            Err(error) => tracing::warn!(%error, "could not buzz"),
            Ok(()) => {}
        }
    }
    if caller.profile.push.is_some() {
        caller.start_job(StepJob::Push(mark.clone()))?;
    }
    let today = caller.policy.day(now);
    caller.profile.unasked.retain(|at| caller.policy.day(*at) == today);
    if caller.policy.has_model
        && caller.profile.unasked.len() < caller.policy.unasked_drafts as usize
    {
        caller.profile.unasked.push(now);
        start_suggestion(
            caller,
            &mark,
            StepJob::Suggest { card_id, shown: Shown::Alert { mark: mark.clone(), flurry } },
        )?;
    }
    Ok(())
}

pub(crate) async fn tell_late(caller: &mut Caller<'_>, marks: Vec<Mark>) -> Result<()> {
    let mut held = Vec::new();
    for mark in &marks {
        held.extend(
            held::held(&caller.bot.db, &*caller.bot.chat, caller.person, &caller.profile, mark)
                .await?,
        );
    }
    sessions::cards(caller).late(&held).into_iter().for_each(|card| caller.show(card));
    Ok(())
}

pub(crate) fn set_buzz(caller: &mut Caller, on: bool) {
    caller.profile.buzz = on;
    caller.say(FocusText::Buzz(on).words(caller.language()));
}

/// The address is a secret: whoever has it can ring that phone.
pub(crate) fn set_push(caller: &mut Caller, address: Option<String>) -> Result<()> {
    caller.profile.push =
        address.map(|address| caller.bot.vault.seal(caller.person, &address)).transpose()?;
    caller.say(FocusText::Push(caller.profile.push.is_some()).words(caller.language()));
    Ok(())
}
