//! Reminders, and requests on a schedule. Each has one timer, which sets the next when it rings.

mod listing;
mod on_behalf;

pub(crate) use listing::list;
pub(crate) use on_behalf::{names_in, remind, request_from_site};

use domain::conversation::Days;
use domain::job::StepJob;
use domain::limits::SCHEDULES;
use domain::personal_command::{ScheduledAction, When};

use crate::context::Caller;
use crate::jobs::{Job, PersonalJob};
use crate::people::Schedule;
use crate::wording::PersonalText;
use crate::{Result, focus};

fn timer(number: u32) -> String {
    format!("schedule#{number}")
}

/// Keeps a schedule until its next time, and returns that. With none, it has ended.
fn set_timer(caller: &mut Caller, mut schedule: Schedule) -> Option<i64> {
    let (policy, days) = (caller.policy, schedule.days);
    let begins = days.map_or(0, |days| policy.instant(days.first.into()) - 1);
    let next = schedule.when.next(policy.wall_clock(caller.now.max(begins)))?;
    if days.and_then(|days| days.last).is_some_and(|last| next.date() > last) {
        return None;
    }
    let (number, next_at) = (schedule.number, policy.instant(next));
    schedule.next_at = next_at;
    caller.writes.push(PersonalJob::Schedule(number).job().at(
        &caller.person.chat(),
        &timer(number),
        next_at,
    ));
    take_schedule(caller, number);
    caller.profile.schedules.push(schedule);
    caller.profile.schedules.sort_by_key(|schedule| schedule.number);
    Some(next_at)
}

/// The one that it `replaces` gives it its number, and stays if it cannot be set.
pub(crate) fn set(
    caller: &mut Caller,
    replaces: Option<u32>,
    when: When,
    days: Option<Days>,
    duty: ScheduledAction,
) {
    let (language, schedules) = (caller.language(), &caller.profile.schedules);
    let replaced = replaces.filter(|number| schedules.iter().any(|own| own.number == *number));
    if replaced.is_none() && schedules.len() >= SCHEDULES {
        return caller.say(PersonalText::TooManySchedules.words(language));
    }
    let number = replaced.unwrap_or(schedules.last().map_or(1, |last| last.number + 1));
    let schedule = Schedule { number, when, days, duty, next_at: 0 };
    let what = schedule.words(language);
    let rings_in_private = caller.in_group && !schedule.is_in(&caller.place.chat_id);
    let next = set_timer(caller, schedule).map(|next| caller.policy.moment(next));
    let words = match &next {
        Some(next) => PersonalText::Scheduled {
            number,
            what: &what,
            next: (!matches!(when, When::Once(_))).then_some(next),
            is_changed: replaced.is_some(),
            rings_in_private,
        },
        None => PersonalText::Flaw(domain::personal_command::Flaw::PastTime, ""),
    };
    caller.say(words.words(language));
}

fn take_schedule(caller: &mut Caller, number: u32) -> Option<Schedule> {
    caller.profile.schedules.extract_if(.., |schedule| schedule.number == number).next()
}

pub(crate) fn cancel(caller: &mut Caller, number: u32) {
    caller.writes.push(Job::call_off(&caller.person.chat(), &timer(number)));
    let dropped = take_schedule(caller, number).map(|schedule| schedule.words(caller.language()));
    caller.say(PersonalText::Unscheduled(dropped.as_deref()).words(caller.language()));
}

/// After an outage it is done once, however many times were missed.
pub(crate) async fn ring(caller: &mut Caller<'_>, number: u32) -> Result<()> {
    let Some(mut schedule) = take_schedule(caller, number) else {
        return Ok(());
    };
    // Another machine's clock may be behind the one that rang.
    caller.now = caller.now.max(schedule.next_at);
    let duty = schedule.duty.clone();
    if let ScheduledAction::Request { since, .. } = &mut schedule.duty {
        *since = caller.now;
    }
    set_timer(caller, schedule);
    match duty {
        ScheduledAction::Say(words) => {
            caller.say(PersonalText::Reminder(&words).words(caller.language()))
        }
        ScheduledAction::Digest => focus::digest(caller).await?,
        ScheduledAction::Report(period) => caller.start_job(StepJob::Report(period))?,
        ScheduledAction::Overdue => caller.start_job(StepJob::Overdue { quiet: true })?,
        ScheduledAction::Tell { group, people, text, .. } => {
            on_behalf::remind(caller, group, people, &text).await?
        }
        ScheduledAction::Request { chat_id, private, text, since } => {
            on_behalf::request_again(caller, &chat_id, private, &text, since).await?
        }
    }
    Ok(())
}
