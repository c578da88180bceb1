//! Focus that a calendar event starts. Feishu is asked now and then, with the person's own token.

use domain::desk::Errand;
use domain::guard::personal::redact;
use domain::language::{excerpt, folded};
use domain::limits::FOCUS_MINUTES;
use domain::material::Unreadable;

use crate::Result;
use crate::desk::{Caller, Chore};
use crate::errand::Run;
use crate::ports::{Appointment, MINUTE};
use crate::wording::Shield;

const LOOK: &str = "calendar";
const EVENT: &str = "event";
const LOOK_EVERY: i64 = 30 * MINUTE;
const TITLE_CHARS: usize = 60;
const CUES: [&str; 6] = ["专注", "勿扰", "深度工作", "focus", "deep work", "do not disturb"];

fn asks_for_focus(event: &Appointment) -> bool {
    let title = folded(&event.title).replace("focus group", "");
    CUES.iter().any(|cue| title.contains(cue))
}

impl Caller<'_> {
    pub fn set_calendar(&mut self, on: bool) -> Result<()> {
        self.desk.calendar = on;
        if !on {
            self.writes.extend([LOOK, EVENT].map(|name| Chore::call_off(self.person, name)));
            self.say(Shield::CalendarOff.words(self.language()));
        }
        self.look_at_calendar(true)
    }

    /// The next look is set here, so that one that fails does not end them all.
    pub fn look_at_calendar(&mut self, first: bool) -> Result<()> {
        if self.desk.calendar {
            self.writes.push(Chore::LookAtCalendar.at(self.person, LOOK, self.now + LOOK_EVERY));
            self.send_on(Errand::Calendar { first })?;
        }
        Ok(())
    }

    pub async fn keep_appointment(&mut self, from: i64, until: i64, title: String) -> Result<()> {
        if !self.desk.calendar || from <= self.desk.last_event {
            return Ok(());
        }
        self.desk.last_event = from;
        let until = until.min(self.now + i64::from(FOCUS_MINUTES) * MINUTE);
        if until > self.desk.session.as_ref().map_or(self.now, |session| session.until) {
            self.focus_until(until, title, true).await?;
        }
        // Another may follow before the next look.
        self.look_at_calendar(false)
    }
}

impl Run<'_> {
    pub async fn read_calendar(&self, first: bool) -> Result<()> {
        let (person, now, language) = (&self.task.owner, self.now(), self.language());
        let events = match (self.ports.office.as_deref(), self.ports.token_of(person).await?) {
            (Some(office), Some(token)) => {
                office.appointments(&token, now, now + 2 * LOOK_EVERY).await?
            }
            _ => Err(Unreadable::NeedsLogin),
        };
        let mut events = match events {
            Ok(events) => events,
            Err(why) => {
                let words =
                    Shield::CalendarUnread { why, site: self.task.site.as_deref() }.words(language);
                return self.end_at_desk(vec![self.say(words)], |desk| desk.calendar = false).await;
            }
        };
        let last = self.ports.ledger.desk(person).await?.0.last_event;
        events.retain(|event| asks_for_focus(event) && event.from > last && event.until > now);
        let timer = match events.into_iter().min_by_key(|event| event.from) {
            Some(Appointment { title, from, until, .. }) => {
                let title = excerpt(&redact(&title), TITLE_CHARS);
                Chore::Appointment { from, until, title }.at(person, EVENT, from)
            }
            None => Chore::call_off(person, EVENT),
        };
        let answer = first.then(|| self.say(Shield::CalendarOn.words(language)));
        self.end([timer].into_iter().chain(answer).collect()).await
    }
}
