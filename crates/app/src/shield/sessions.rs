//! Starting and ending focus, and asking how it stands.

use std::collections::BTreeMap;

use domain::desk::{Errand, Shown};
use domain::language::{excerpt, folded};
use domain::task::Task;
use domain::triage::SenderRole;

use super::cards::{Cards, Recovery};
use super::{Watcher, counts};
use crate::desk::{Caller, Chore, Session};
use crate::ports::{DAY, MINUTE, SECOND};
use crate::wording::Shield;
use crate::{Listing, Result, jobs};

const FOCUS: &str = "focus";
const KEPT_SESSIONS: usize = 16;
const CONTACTS_WITHIN: i64 = 7 * DAY;
const WORK_CHARS: usize = 60;
const EXPLAINED: usize = 3;

impl Caller<'_> {
    pub(super) fn cards(&self) -> Cards<'_> {
        Cards { chat: &*self.bot.chat, policy: self.policy, language: self.language() }
    }

    pub async fn focus(&mut self, minutes: Option<u32>, working_on: String) -> Result<()> {
        let minutes = minutes.unwrap_or(self.policy.focus_minutes);
        self.focus_until(self.now + i64::from(minutes) * MINUTE, working_on, false).await
    }

    /// A session that is under way goes on, until the new time.
    pub(super) async fn focus_until(
        &mut self,
        until: i64,
        working_on: String,
        by_calendar: bool,
    ) -> Result<()> {
        let (ledger, language) = (&self.bot.ledger, self.language());
        let groups = ledger.groups_of(&*self.bot.chat, self.person).await?;
        if groups.is_empty() {
            self.say(Shield::NoGroups.words(language));
            return Ok(());
        }
        let mut session = match self.desk.session.take() {
            Some(session) => session,
            None => Session {
                from: self.now,
                until,
                working_on: self.current_work().await?,
                groups: Vec::new(),
                read_to: BTreeMap::new(),
            },
        };
        // One that has dropped out of the bot's most active groups may hold messages already.
        let new: Vec<_> = groups
            .into_iter()
            .filter(|group| session.groups.iter().all(|old| old.id != group.id))
            .collect();
        session.groups.extend(new);
        session.groups.truncate(2 * crate::roster::GROUPS);
        session.until = until;
        if !working_on.is_empty() {
            session.working_on = working_on;
        }
        let names: Vec<_> = session.groups.iter().map(|group| group.name.as_str()).collect();
        let (until_words, working_on) = (&self.policy.hour(until), &session.working_on);
        let words = Shield::Started { until: until_words, groups: &names, working_on, by_calendar }
            .words(language);
        self.writes.push(Chore::EndFocus { from: session.from, waited: false }.at(
            self.person,
            FOCUS,
            until,
        ));
        self.desk.session = Some(session);
        self.brief_groups().await?;
        self.say(words);
        Ok(())
    }

    /// What Pilot was last asked for today, if they do not say.
    async fn current_work(&self) -> Result<String> {
        let is_theirs = |task: &Task| {
            task.owner == self.person && !task.is_unconfirmed() && self.now - task.updated_at < DAY
        };
        let latest = self.bot.ledger.tasks(Listing::Person(self.person), (1, 3), is_theirs).await?;
        Ok(latest.first().map(|task| excerpt(task.name(), WORK_CHARS)).unwrap_or_default())
    }

    /// Tells each group of a session under way what judging needs to know.
    pub(super) async fn brief_groups(&mut self) -> Result<()> {
        let (Some(session), ledger) = (&self.desk.session, &self.bot.ledger) else { return Ok(()) };
        let mut circle = self.desk.circle.clone();
        if let Some(superior) = self.desk.standing.superior.clone() {
            circle.roles.entry(superior).or_insert(SenderRole::Superior);
        }
        let mut contacts: BTreeMap<String, u32> = BTreeMap::new();
        for group in &session.groups {
            let lately = ledger.working(&group.id).await?.into_iter();
            for said in lately.filter(|said| self.now - said.stamp < CONTACTS_WITHIN) {
                let others = match said.mentions.iter().any(|id| id == self.person) {
                    _ if said.sender_id == self.person => said.mentions,
                    true => vec![said.sender_id],
                    false => Vec::new(),
                };
                others.into_iter().for_each(|other| *contacts.entry(other).or_default() += 1);
            }
        }
        for group in &session.groups {
            let watcher = Watcher {
                from: session.from,
                until: session.until,
                ended: false,
                working_on: session.working_on.clone(),
                language: self.desk.language,
                members: ledger.roster(&group.id).await?.names.len() as u32,
                circle: circle.clone(),
                contacts: contacts.clone(),
            };
            self.writes.push(
                Chore::Watch { person: self.person.to_owned(), watcher }.now(&group.id, self.now),
            );
        }
        Ok(())
    }

    pub fn stop_focus(&mut self) {
        match &self.desk.session {
            Some(Session { from, .. }) => {
                self.writes.push(
                    Chore::EndFocus { from: *from, waited: false }.now(self.person, self.now),
                );
                self.desk.session.iter_mut().for_each(|session| session.until = self.now);
            }
            None => self.say(Shield::NotInFocus.words(self.language())),
        }
    }

    pub async fn end_focus(&mut self, from: i64, waited: bool) -> Result<()> {
        let is_over =
            |session: &mut Session| session.from == from && session.until <= self.now + SECOND;
        let Some(mut session) = self.desk.session.take_if(is_over) else { return Ok(()) };
        let (ledger, chat) = (&self.bot.ledger, &*self.bot.chat);
        for group in session.groups.iter().filter(|_| !waited) {
            // Messages that are still being read should make the card, and not follow it.
            if !ledger.store.list(&jobs::partition(&group.id), jobs::PREFIX, 1).await?.is_empty() {
                self.writes.push(Chore::EndFocus { from, waited: true }.due(
                    self.person,
                    self.now,
                    self.now + SECOND,
                ));
                self.desk.session = Some(session);
                return Ok(());
            }
        }
        let held;
        (held, session.read_to) = ledger.held_in(chat, self.person, &session).await?;
        let recovery = Recovery::of(ledger, chat, self.person, &session, held).await?;
        let mut cards = self.cards().recovery(&recovery, None).into_iter();
        if let Some(first) = cards.next() {
            let card_id = self.send_now(first).await?;
            if let Some(top) = recovery.top().filter(|_| self.policy.has_model) {
                self.suggest(
                    &top.mark,
                    Errand::Suggest { card_id, shown: Shown::Recovery { from } },
                )?;
            }
        }
        cards.for_each(|card| self.show(card));
        for (group, read_to) in &session.read_to {
            let (person, until) = (self.person.to_owned(), session.until);
            self.writes.push(
                Chore::Unwatch { person, from, until, read_to: *read_to }.now(group, self.now),
            );
        }
        self.writes.push(Chore::call_off(self.person, FOCUS));
        self.desk.tally(self.policy, from).focus_minutes +=
            ((session.until - from) / MINUTE) as u32;
        let past = &mut self.desk.past;
        past.retain(|past| self.now - past.until < 2 * DAY);
        past.push(session);
        past.drain(..past.len().saturating_sub(KEPT_SESSIONS));
        Ok(())
    }

    pub async fn focus_status(&mut self) -> Result<()> {
        let words = match &self.desk.session {
            None => Shield::NotInFocus.words(self.language()),
            Some(session) => {
                let held = self.bot.ledger.held_in(&*self.bot.chat, self.person, session).await?.0;
                Shield::InFocus {
                    until: &self.policy.hour(session.until),
                    minutes: ((session.until - self.now).max(0) + MINUTE - 1) / MINUTE,
                    working_on: &session.working_on,
                    counts: counts(&held),
                }
                .words(self.language())
            }
        };
        self.say(words);
        Ok(())
    }

    pub async fn digest(&mut self) -> Result<()> {
        let (minutes, held) = self
            .bot
            .ledger
            .held_today(&*self.bot.chat, self.policy, self.person, &self.desk)
            .await?;
        self.cards().digest(minutes, held).into_iter().for_each(|card| self.show(card));
        Ok(())
    }

    pub async fn explain(&mut self, words: &str) -> Result<()> {
        let mut latest = Vec::new();
        for session in self.desk.sessions().rev() {
            let held = self.bot.ledger.held_in(&*self.bot.chat, self.person, session).await?.0;
            let holds = |held: &super::Held| {
                folded(&format!("{} {}", held.sender, held.text)).contains(&folded(words))
            };
            latest.extend(held.into_iter().rev().filter(holds).take(EXPLAINED));
            if !latest.is_empty() {
                break;
            }
        }
        if latest.is_empty() {
            self.say(Shield::NothingJudged.words(self.language()));
        } else {
            self.show(self.cards().explanation(&latest));
        }
        Ok(())
    }
}
