//! Starting and ending focus, and asking how it stands.

use std::collections::BTreeMap;

use domain::id::PersonId;
use domain::job::{Shown, StepJob};
use domain::language::{excerpt, folded};
use domain::task::Task;
use domain::triage::SenderRole;

use super::alerts;
use super::cards::{Cards, Recovery};
use super::held::{self, Held, counts};
use crate::Result;
use crate::chats::{GROUPS, Rosters};
use crate::context::Caller;
use crate::jobs::{self, Job, PersonalJob};
use crate::memory::Messages;
use crate::people::{FocusSession, FocusState};
use crate::ports::{DAY, MINUTE, SECOND};
use crate::tasks::{Listing, Tasks};
use crate::wording::FocusText;

const FOCUS: &str = "focus";
const KEPT_SESSIONS: usize = 16;
const CONTACTS_WITHIN: i64 = 7 * DAY;
const WORK_CHARS: usize = 60;
const EXPLAINED: usize = 3;

pub(super) fn cards<'a>(caller: &'a Caller) -> Cards<'a> {
    Cards { chat: &*caller.bot.chat, policy: caller.policy, language: caller.language() }
}

pub(crate) async fn start(
    caller: &mut Caller<'_>,
    minutes: Option<u32>,
    working_on: String,
) -> Result<()> {
    let minutes = minutes.unwrap_or(caller.policy.focus_minutes);
    focus_until(caller, caller.now + i64::from(minutes) * MINUTE, working_on, false).await
}

/// A session that is under way goes on, until the new time.
pub(super) async fn focus_until(
    caller: &mut Caller<'_>,
    until: i64,
    working_on: String,
    by_calendar: bool,
) -> Result<()> {
    let (db, language) = (&caller.bot.db, caller.language());
    let groups = Rosters(db).groups_of(&*caller.bot.chat, caller.person).await?;
    if groups.is_empty() {
        caller.say(FocusText::NoGroups.words(language));
        return Ok(());
    }
    let mut session = match caller.profile.session.take() {
        Some(session) => session,
        None => FocusSession {
            from: caller.now,
            until,
            working_on: current_work(caller).await?,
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
    session.groups.truncate(2 * GROUPS);
    session.until = until;
    if !working_on.is_empty() {
        session.working_on = working_on;
    }
    let names: Vec<_> = session.groups.iter().map(|group| group.name.as_str()).collect();
    let (until_words, working_on) = (&caller.policy.hour(until), &session.working_on);
    let words = FocusText::Started { until: until_words, groups: &names, working_on, by_calendar }
        .words(language);
    caller.writes.push(PersonalJob::EndFocus { from: session.from, waited: false }.job().at(
        &caller.person.chat(),
        FOCUS,
        until,
    ));
    caller.profile.session = Some(session);
    brief_groups(caller).await?;
    caller.say(words);
    Ok(())
}

/// The write-up that they last asked for today, if they do not say.
async fn current_work(caller: &Caller<'_>) -> Result<String> {
    let is_theirs = |task: &Task| {
        task.owner == caller.person && !task.is_unconfirmed() && caller.now - task.updated_at < DAY
    };
    let latest =
        Tasks(&caller.bot.db).list(Listing::Person(caller.person), (1, 3), is_theirs).await?;
    Ok(latest.first().map(|task| excerpt(task.name(), WORK_CHARS)).unwrap_or_default())
}

/// Tells each group of a session under way what judging needs to know.
pub(super) async fn brief_groups(caller: &mut Caller<'_>) -> Result<()> {
    let (Some(session), db) = (&caller.profile.session, &caller.bot.db) else { return Ok(()) };
    let mut circle = caller.profile.circle.clone();
    if let Some(superior) = caller.profile.standing.superior.clone() {
        circle.roles.entry(superior).or_insert(SenderRole::Superior);
    }
    let mut contacts: BTreeMap<PersonId, u32> = BTreeMap::new();
    for group in &session.groups {
        let lately = Messages(db).working(&group.id).await?.into_iter();
        for said in lately.filter(|said| caller.now - said.stamp < CONTACTS_WITHIN) {
            let others = match said.mentions.iter().any(|id| id == caller.person) {
                _ if said.sender_id == caller.person => said.mentions,
                true => vec![said.sender_id],
                false => Vec::new(),
            };
            others.into_iter().for_each(|other| *contacts.entry(other).or_default() += 1);
        }
    }
    for group in &session.groups {
        let watcher = FocusState {
            from: session.from,
            until: session.until,
            ended: false,
            working_on: session.working_on.clone(),
            language: caller.profile.language,
            members: Rosters(db).stored(&group.id).await?.names.len() as u32,
            circle: circle.clone(),
            contacts: contacts.clone(),
        };
        caller.writes.push(
            Job::Watch { person: caller.person.to_owned(), watcher }.now(&group.id, caller.now),
        );
    }
    Ok(())
}

pub(crate) fn stop(caller: &mut Caller) {
    match &caller.profile.session {
        Some(FocusSession { from, .. }) => {
            caller.writes.push(
                PersonalJob::EndFocus { from: *from, waited: false }
                    .job()
                    .now(&caller.person.chat(), caller.now),
            );
            caller.profile.session.iter_mut().for_each(|session| session.until = caller.now);
        }
        None => caller.say(FocusText::NotInFocus.words(caller.language())),
    }
}

pub(crate) async fn end(caller: &mut Caller<'_>, from: i64, waited: bool) -> Result<()> {
    let is_over =
        |session: &mut FocusSession| session.from == from && session.until <= caller.now + SECOND;
    let Some(mut session) = caller.profile.session.take_if(is_over) else { return Ok(()) };
    let (db, chat) = (&caller.bot.db, &*caller.bot.chat);
    for group in session.groups.iter().filter(|_| !waited) {
        // Messages that are still being read should make the card, and not follow it.
        if !db.list(&jobs::partition(&group.id), jobs::PREFIX, 1).await?.is_empty() {
            caller.writes.push(PersonalJob::EndFocus { from, waited: true }.job().due(
                &caller.person.chat(),
                caller.now,
                caller.now + SECOND,
            ));
            caller.profile.session = Some(session);
            return Ok(());
        }
    }
    let held;
    (held, session.read_to) = held::held_in(db, chat, caller.person, &session).await?;
    let recovery = Recovery::of(db, chat, caller.person, &session, held).await?;
    let mut cards = cards(caller).recovery(&recovery, None).into_iter();
    if let Some(first) = cards.next() {
        let card_id = caller.send_now(first).await?;
        if let Some(top) = recovery.top().filter(|_| caller.policy.has_model) {
            alerts::start_suggestion(
                caller,
                &top.mark,
                StepJob::Suggest { card_id, shown: Shown::Recovery { from } },
            )?;
        }
    }
    cards.for_each(|card| caller.show(card));
    for (group, read_to) in &session.read_to {
        let (person, until) = (caller.person.to_owned(), session.until);
        caller
            .writes
            .push(Job::Unwatch { person, from, until, read_to: *read_to }.now(group, caller.now));
    }
    caller.writes.push(Job::call_off(&caller.person.chat(), FOCUS));
    caller.profile.tally(caller.policy, from).focus_minutes +=
        ((session.until - from) / MINUTE) as u32;
    let past = &mut caller.profile.past;
    past.retain(|past| caller.now - past.until < 2 * DAY);
    past.push(session);
    past.drain(..past.len().saturating_sub(KEPT_SESSIONS));
    Ok(())
}

pub(crate) async fn status(caller: &mut Caller<'_>) -> Result<()> {
    let words = match &caller.profile.session {
        None => FocusText::NotInFocus.words(caller.language()),
        Some(session) => {
            let held =
                held::held_in(&caller.bot.db, &*caller.bot.chat, caller.person, session).await?.0;
            FocusText::InFocus {
                until: &caller.policy.hour(session.until),
                minutes: ((session.until - caller.now).max(0) + MINUTE - 1) / MINUTE,
                working_on: &session.working_on,
                counts: counts(&held),
            }
            .words(caller.language())
        }
    };
    caller.say(words);
    Ok(())
}

pub(crate) async fn digest(caller: &mut Caller<'_>) -> Result<()> {
    let (minutes, held) = held::held_today(
        &caller.bot.db,
        &*caller.bot.chat,
        caller.policy,
        caller.person,
        &caller.profile,
    )
    .await?;
    cards(caller).digest(minutes, held).into_iter().for_each(|card| caller.show(card));
    Ok(())
}

pub(crate) async fn explain(caller: &mut Caller<'_>, words: &str) -> Result<()> {
    let mut latest = Vec::new();
    for session in caller.profile.sessions().rev() {
        let held =
            held::held_in(&caller.bot.db, &*caller.bot.chat, caller.person, session).await?.0;
        let holds = |held: &Held| {
            folded(&format!("{} {}", held.sender, held.text)).contains(&folded(words))
        };
        latest.extend(held.into_iter().rev().filter(holds).take(EXPLAINED));
        if !latest.is_empty() {
            break;
        }
    }
    if latest.is_empty() {
        caller.say(FocusText::NothingJudged.words(caller.language()));
    } else {
        caller.show(cards(caller).explanation(&latest));
    }
    Ok(())
}
