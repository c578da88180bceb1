//! The list of a person's schedules, or of those that post in a group.

use domain::personal_command::PersonalCommand;
use futures_util::future::try_join_all;

use super::names_in;
use crate::Result;
use crate::card::{Card, Part};
use crate::context::Caller;
use crate::jobs::PersonalJob;
use crate::people::{Profiles, Schedule};
use crate::wording::PersonalText;

/// Schedules are kept with their owners, so in a larger group only the asker's are listed.
const MEMBERS: usize = 500;

pub(crate) async fn list(caller: &mut Caller<'_>) -> Result<()> {
    let (language, group) = (caller.language(), caller.place.chat_id.clone());
    let is_shown = |schedule: &&Schedule| !caller.in_group || schedule.is_in(&group);
    let own: Vec<_> = caller.profile.schedules.iter().filter(is_shown).collect();
    let (first, has_more) =
        (own.first().map(|own| own.number), own.len() < caller.profile.schedules.len());
    let entry = |schedule: &&Schedule| (format!("{}.", schedule.number), schedule.words(language));
    let mut entries: Vec<_> = own.iter().map(entry).collect();
    if caller.in_group {
        entries.extend(of_the_others(caller).await?);
    }

    let title = PersonalText::SchedulesTitle { of_a_group: caller.in_group }.words(language);
    let note = PersonalText::SchedulesNote {
        none: entries.is_empty(),
        of_a_group: caller.in_group,
        first,
        has_more,
    }
    .words(language);
    let list = (!entries.is_empty()).then_some(Part::Entries(entries));
    caller.show(Card::plain(title, list.into_iter().chain([Part::Note(note)]).collect()));
    if has_more {
        let command = PersonalCommand::Schedules;
        let job = PersonalJob::Command { command, language: Some(language), group: None };
        caller.writes.push(job.job().now(&caller.person.chat(), caller.now));
    }
    Ok(())
}

/// Each under its owner's name.
async fn of_the_others(caller: &Caller<'_>) -> Result<Vec<(String, String)>> {
    let (group, profiles) = (&caller.place.chat_id, Profiles(&caller.bot.db));
    let mut members = names_in(caller, Some(group)).await?;
    members.remove(caller.person);
    if members.len() > MEMBERS {
        return Ok(Vec::new());
    }
    let found = try_join_all(members.keys().map(|member| profiles.get(member))).await?;
    let mut entries = Vec::new();
    for (name, (profile, _)) in members.values().zip(found) {
        let here = profile.schedules.iter().filter(|own| own.is_in(group));
        entries.extend(here.map(|own| (name.clone(), own.words(caller.language()))));
    }
    Ok(entries)
}
