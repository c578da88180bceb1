//! The messages that were judged for one person, as they are shown them.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use domain::id::{ChatId, PersonId};
use domain::job::Mark;
use domain::language::Language;
use domain::task::Group;
use domain::triage::Level;
use futures_util::future::try_join_all;

use crate::chats::Rosters;
use crate::memory::{Messages, Remembered, Triaged};
use crate::people::{FocusSession, Profile};
use crate::ports::{Chat, MINUTE};
use crate::settings::Policy;
use crate::store::Db;
use crate::wording::FocusText;
use crate::{Error, Result};

/// Two machines' clocks can differ, and a message can wait in its group's queue.
const EARLY: i64 = MINUTE;
const LATE: i64 = 20 * MINUTE;

#[derive(Clone)]
pub(crate) struct Held {
    pub mark: Mark,
    pub group: String,
    pub sender_id: PersonId,
    pub sender: String,
    pub at: i64,
    pub text: String,
    pub verdict: Triaged,
}

impl Held {
    fn of(
        mut said: Remembered,
        person: &PersonId,
        group: &Group,
        names: &BTreeMap<PersonId, String>,
    ) -> Option<Self> {
        Some(Self {
            verdict: said.verdicts.remove(person)?,
            mark: Mark { chat_id: group.id.clone(), stamp: said.stamp },
            group: group.name.clone(),
            sender: names.get(&said.sender_id).cloned().unwrap_or_default(),
            sender_id: said.sender_id,
            at: said.at,
            text: said.text,
        })
    }

    pub fn level(&self) -> Level {
        self.verdict.triage.level
    }

    pub fn reason(&self, language: Language) -> String {
        FocusText::Reasons(&self.verdict.triage.reasons, self.verdict.arbitrated).words(language)
    }

    /// The most pressing first.
    pub fn by_weight(&self, other: &Self) -> Ordering {
        let total = |held: &Self| held.verdict.triage.total;
        self.level().cmp(&other.level()).then(total(other).total_cmp(&total(self)))
    }
}

/// By level.
pub(crate) fn counts(held: &[Held]) -> [usize; 4] {
    [Level::P0, Level::P1, Level::P2, Level::P3]
        .map(|level| held.iter().filter(|held| held.level() == level).count())
}

/// Oldest first, with the last stamp read in each group. A group that they have left gives nothing.
pub(super) async fn held_in(
    db: &Db,
    chat: &dyn Chat,
    person: &PersonId,
    session: &FocusSession,
) -> Result<(Vec<Held>, BTreeMap<ChatId, i64>)> {
    // A session whose end was rung late has had its messages judged late too.
    let end =
        session.read_to.values().max().map_or(i64::MAX, |last| session.until.max(*last) + LATE);
    let of_group = async |group: &Group| {
        let all = Messages(db).between(&group.id, session.from - EARLY, end).await?;
        let last = all.last().map_or(session.from - EARLY, |said| said.stamp);
        let mut held = Vec::new();
        if !all.is_empty() && Rosters(db).is_member(chat, &group.id, person).await? {
            let names = Rosters(db).stored(&group.id).await?.names;
            held.extend(all.into_iter().filter_map(|said| Held::of(said, person, group, &names)));
        }
        Ok::<_, Error>((held, (group.id.clone(), last)))
    };
    let (held, read_to): (Vec<_>, _) =
        try_join_all(session.groups.iter().map(of_group)).await?.into_iter().unzip();
    let mut held = held.concat();
    held.retain(|held| held.verdict.session == session.from);
    held.sort_by_key(|held| (held.at, held.mark.stamp));
    Ok((held, read_to))
}

/// The minutes of focus today, and what was judged in those sessions.
pub(crate) async fn held_today(
    db: &Db,
    chat: &dyn Chat,
    policy: &Policy,
    person: &PersonId,
    profile: &Profile,
) -> Result<(i64, Vec<Held>)> {
    let (now, mut minutes, mut held) = (db.now(), 0, Vec::new());
    let midnight = policy.instant(policy.day(now).into());
    for session in profile.sessions().filter(|session| session.until >= midnight) {
        minutes += (session.until.min(now) - session.from.max(midnight)) / MINUTE;
        held.extend(held_in(db, chat, person, session).await?.0);
    }
    Ok((minutes, held))
}

/// `None` once it has been recalled or deleted, or they have left its group.
pub(super) async fn held(
    db: &Db,
    chat: &dyn Chat,
    person: &PersonId,
    profile: &Profile,
    mark: &Mark,
) -> Result<Option<Held>> {
    let mut groups = profile.sessions().rev().flat_map(|session| &session.groups);
    let unnamed = Group { id: mark.chat_id.clone(), name: String::new() };
    let group = groups.find(|group| group.id == mark.chat_id).unwrap_or(&unnamed);
    let said = Messages(db).get(mark).await?.filter(|(said, _)| said.verdicts.contains_key(person));
    let Some((said, _)) = said else { return Ok(None) };
    if !Rosters(db).is_member(chat, &group.id, person).await? {
        return Ok(None);
    }
    Rosters(db).look_for(chat, &group.id, &said.sender_id, MINUTE).await?;
    Ok(Held::of(said, person, group, &Rosters(db).stored(&group.id).await?.names))
}
