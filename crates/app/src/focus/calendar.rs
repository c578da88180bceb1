//! Focus that a calendar event starts. Feishu is asked now and then, with the person's own token.

use domain::guard::personal::redact;
use domain::job::StepJob;
use domain::language::{excerpt, folded};
use domain::limits::FOCUS_MINUTES;
use domain::material::Unreadable;

use super::sessions;
use crate::Result;
use crate::context::{Caller, JobRun};
use crate::jobs::{Job, PersonalJob};
use crate::people::Profiles;
use crate::ports::{Appointment, MINUTE};
use crate::wording::FocusText;

const LOOK: &str = "calendar";
const EVENT: &str = "event";
const LOOK_EVERY: i64 = 30 * MINUTE;
const TITLE_CHARS: usize = 60;
const CUES: [&str; 6] = ["专注", "勿扰", "深度工作", "focus", "deep work", "do not disturb"];

fn asks_for_focus(event: &Appointment) -> bool {
    let title = folded(&event.title).replace("focus group", "");
    CUES.iter().any(|cue| title.contains(cue))
}

pub(crate) fn set_calendar(caller: &mut Caller, on: bool) -> Result<()> {
    caller.profile.calendar = on;
    if !on {
        caller.writes.extend([LOOK, EVENT].map(|name| Job::call_off(&caller.person.chat(), name)));
        caller.say(FocusText::CalendarOff.words(caller.language()));
    }
    look_at_calendar(caller, true)
}

/// The next look is set here, so that one that fails does not end them all.
pub(crate) fn look_at_calendar(caller: &mut Caller, first: bool) -> Result<()> {
    if caller.profile.calendar {
        caller.writes.push(PersonalJob::LookAtCalendar.job().at(
            &caller.person.chat(),
            LOOK,
            caller.now + LOOK_EVERY,
        ));
        caller.start_job(StepJob::Calendar { first })?;
    }
    Ok(())
}

pub(crate) async fn keep_appointment(
    caller: &mut Caller<'_>,
    from: i64,
    until: i64,
    title: String,
) -> Result<()> {
    if !caller.profile.calendar || from <= caller.profile.last_event {
        return Ok(());
    }
    caller.profile.last_event = from;
    let until = until.min(caller.now + i64::from(FOCUS_MINUTES) * MINUTE);
    if until > caller.profile.session.as_ref().map_or(caller.now, |session| session.until) {
        sessions::focus_until(caller, until, title, true).await?;
    }
    // Another may follow before the next look.
    look_at_calendar(caller, false)
}

pub(crate) async fn read_calendar(run: &JobRun<'_>, first: bool) -> Result<()> {
    let (person, now, language) = (&run.task.owner, run.now(), run.language());
    let events = match (run.services.office.as_deref(), run.services.token_of(person).await?) {
        (Some(office), Some(token)) => {
            office.appointments(&token, now, now + 2 * LOOK_EVERY).await?
        }
        _ => Err(Unreadable::NeedsLogin),
    };
    let mut events = match events {
        Ok(events) => events,
        Err(why) => {
            let words =
                FocusText::CalendarUnread { why, site: run.task.site.as_deref() }.words(language);
            return run
                .end_with_profile(run.say_unread(why, words), |profile| profile.calendar = false)
                .await;
        }
    };
    let last = Profiles(&run.services.db).get(person).await?.0.last_event;
    events.retain(|event| asks_for_focus(event) && event.from > last && event.until > now);
    let timer = match events.into_iter().min_by_key(|event| event.from) {
        Some(Appointment { title, from, until, .. }) => {
            let title = excerpt(&redact(&title), TITLE_CHARS);
            PersonalJob::Appointment { from, until, title }.job().at(&person.chat(), EVENT, from)
        }
        None => Job::call_off(&person.chat(), EVENT),
    };
    let answer = first.then(|| run.say(FocusText::CalendarOn.words(language)));
    run.end([timer].into_iter().chain(answer).collect()).await
}
