//! In a person's queue: telling them of a message, and by which further means.

use domain::desk::{Errand, Mark, Shown};
use domain::guard::rules::Point;
use domain::task::Group;
use domain::triage::Level;

use crate::desk::Caller;
use crate::ports::MINUTE;
use crate::wording::Shield;
use crate::{Error, Result};

/// This many P0 messages within this time suggest ending focus.
const FLURRY: (usize, i64) = (3, 2 * MINUTE);

impl Caller<'_> {
    /// The errand gets the notes and the knowledge of the message's group.
    pub(super) fn suggest(&mut self, about: &Mark, errand: Errand) -> Result<()> {
        let mut task = self.errand(errand);
        task.sources.group = Some(Group { id: about.chat_id.clone(), name: String::new() });
        self.open(&task)
    }

    pub async fn alert(&mut self, mark: Mark) -> Result<()> {
        let (chat, now) = (&*self.bot.chat, self.now);
        let Some(mut held) = self.bot.ledger.held(chat, self.person, &self.desk, &mark).await?
        else {
            return Ok(());
        };
        if held.level() > Level::P1 {
            return self.tell_late(vec![mark]).await;
        }
        let mut flurry = false;
        let is_urgent = held.level() == Level::P0
            && self.policy.rules.hook(Point::BeforeUrgent, [&mut held.text]);
        if is_urgent {
            self.desk.alarms.retain(|at| now - at < FLURRY.1);
            self.desk.alarms.push(now);
            flurry = self.desk.alarms.len() == FLURRY.0 && self.desk.session.is_some();
        }
        let card_id = self.send_now(self.cards().alert(&held, flurry, None)).await?;
        if !is_urgent {
            return Ok(());
        }
        if self.desk.buzz {
            match chat.buzz(&card_id, self.person).await {
                Err(Error::Rejected(failure)) => {
                    self.desk.buzz = false;
                    self.say(Shield::BuzzRefused(&failure.detail).words(self.language()));
                }
                // Trying the job again for this would hold up the next alert.
                Err(error) => tracing::warn!(%error, "could not buzz"),
                Ok(()) => {}
            }
        }
        if self.desk.push.is_some() {
            self.send_on(Errand::Push(mark.clone()))?;
        }
        let today = self.policy.day(now);
        self.desk.unasked.retain(|at| self.policy.day(*at) == today);
        if self.policy.has_model && self.desk.unasked.len() < self.policy.unasked_drafts as usize {
            self.desk.unasked.push(now);
            self.suggest(
                &mark,
                Errand::Suggest { card_id, shown: Shown::Alert { mark: mark.clone(), flurry } },
            )?;
        }
        Ok(())
    }

    pub async fn tell_late(&mut self, marks: Vec<Mark>) -> Result<()> {
        let mut held = Vec::new();
        for mark in &marks {
            held.extend(
                self.bot.ledger.held(&*self.bot.chat, self.person, &self.desk, mark).await?,
            );
        }
        self.cards().late(&held).into_iter().for_each(|card| self.show(card));
        Ok(())
    }

    pub fn set_buzz(&mut self, on: bool) {
        self.desk.buzz = on;
        self.say(Shield::Buzz(on).words(self.language()));
    }

    /// The address is a secret: whoever has it can ring that phone.
    pub fn set_push(&mut self, address: Option<String>) -> Result<()> {
        self.desk.push =
            address.map(|address| self.bot.vault.seal(self.person, &address)).transpose()?;
        self.say(Shield::Push(self.desk.push.is_some()).words(self.language()));
        Ok(())
    }
}
