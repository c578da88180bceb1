//! The whitelist, roles, and feedback on a level.

use std::collections::BTreeMap;

use domain::id::PersonId;
use domain::job::Mark;
use domain::limits::PEOPLE;
use domain::triage::SenderRole;

use super::{held, sessions};
use crate::Result;
use crate::card::{Card, Part};
use crate::context::Caller;
use crate::wording::FocusText;

/// What one mark adds to a sender's totals, and the most that all can.
const SHIFT: (f32, f32) = (0.1, 0.2);

/// With no role, they go on the whitelist.
pub(crate) async fn rank(
    caller: &mut Caller<'_>,
    people: Vec<PersonId>,
    role: Option<SenderRole>,
) -> Result<()> {
    let mut circle = caller.profile.circle.clone();
    match role {
        Some(role) => circle.roles.extend(people.into_iter().map(|person| (person, role))),
        None => circle.whitelist.extend(people),
    }
    if circle.people().len() > PEOPLE {
        caller.say(FocusText::TooManyPeople.words(caller.language()));
        return Ok(());
    }
    caller.profile.circle = circle;
    sessions::brief_groups(caller).await?;
    list_people(caller).await
}

pub(crate) async fn unlist(caller: &mut Caller<'_>, people: &[PersonId]) -> Result<()> {
    let circle = &mut caller.profile.circle;
    for person in people {
        circle.whitelist.remove(person);
        circle.roles.remove(person);
        circle.shifts.remove(person);
    }
    sessions::brief_groups(caller).await?;
    list_people(caller).await
}

pub(crate) async fn list_people(caller: &mut Caller<'_>) -> Result<()> {
    let (profile, language) = (&caller.profile, caller.language());
    let mut roles: BTreeMap<_, _> =
        profile.standing.superior.iter().map(|id| (id, &SenderRole::Superior)).collect();
    roles.extend(&profile.circle.roles);
    let mut people = profile.circle.people();
    people.extend(roles.keys());
    let line = |id: &PersonId| {
        let (whitelisted, role) =
            (profile.circle.whitelist.contains(id), roles.get(id).map(|role| **role));
        Part::Mention {
            open_id: id.clone(),
            text: FocusText::Rank { whitelisted, role }.words(language),
        }
    };
    let mut parts: Vec<_> = people.into_iter().map(line).collect();
    parts.push(Part::Note(FocusText::PeopleNote { none: parts.is_empty() }.words(language)));
    caller.show(Card::plain(FocusText::PeopleTitle.words(language), parts));
    Ok(())
}

pub(crate) async fn take_feedback(
    caller: &mut Caller<'_>,
    message: &str,
    raise: bool,
) -> Result<()> {
    let held = match Mark::read(message) {
        Some(mark) => {
            held::held(&caller.bot.db, &*caller.bot.chat, caller.person, &caller.profile, &mark)
                .await?
        }
        None => None,
    };
    let Some(held) = held else {
        caller.say(FocusText::MessageGone.words(caller.language()));
        return Ok(());
    };
    let shifts = &mut caller.profile.circle.shifts;
    let before = shifts.remove(&held.sender_id).unwrap_or_default();
    let shift = (before + if raise { SHIFT.0 } else { -SHIFT.0 }).clamp(-SHIFT.1, SHIFT.1);
    shifts.extend((shift.abs() > f32::EPSILON).then(|| (held.sender_id.clone(), shift)));
    let whitelisted = caller.profile.circle.whitelist.contains(&held.sender_id);
    sessions::brief_groups(caller).await?;
    caller.say(
        FocusText::Shifted { sender: &held.sender, shift, whitelisted }.words(caller.language()),
    );
    Ok(())
}
