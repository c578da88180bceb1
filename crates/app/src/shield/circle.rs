//! The whitelist, roles, and feedback on a level.

use std::collections::BTreeMap;

use domain::desk::Mark;
use domain::limits::PEOPLE;
use domain::triage::SenderRole;

use crate::Result;
use crate::card::{Card, Part};
use crate::desk::Caller;
use crate::wording::Shield;

/// What one mark adds to a sender's totals, and the most that all can.
const SHIFT: (f32, f32) = (0.1, 0.2);

impl Caller<'_> {
    /// With no role, they go on the whitelist.
    pub async fn rank(&mut self, people: Vec<String>, role: Option<SenderRole>) -> Result<()> {
        let mut circle = self.desk.circle.clone();
        match role {
            Some(role) => circle.roles.extend(people.into_iter().map(|person| (person, role))),
            None => circle.whitelist.extend(people),
        }
        if circle.people().len() > PEOPLE {
            self.say(Shield::TooManyPeople.words(self.language()));
            return Ok(());
        }
        self.desk.circle = circle;
        self.brief_groups().await?;
        self.list_people().await
    }

    pub async fn unlist(&mut self, people: &[String]) -> Result<()> {
        let circle = &mut self.desk.circle;
        for person in people {
            circle.whitelist.remove(person);
            circle.roles.remove(person);
            circle.shifts.remove(person);
        }
        self.brief_groups().await?;
        self.list_people().await
    }

    pub async fn list_people(&mut self) -> Result<()> {
        let (desk, language) = (&self.desk, self.language());
        let mut roles: BTreeMap<_, _> =
            desk.standing.superior.iter().map(|id| (id, &SenderRole::Superior)).collect();
        roles.extend(&desk.circle.roles);
        let mut people = desk.circle.people();
        people.extend(roles.keys());
        let line = |id: &String| {
            let (whitelisted, role) =
                (desk.circle.whitelist.contains(id), roles.get(id).map(|role| **role));
            Part::Mention {
                open_id: id.clone(),
                text: Shield::Rank { whitelisted, role }.words(language),
            }
        };
        let mut parts: Vec<_> = people.into_iter().map(line).collect();
        parts.push(Part::Note(Shield::PeopleNote { none: parts.is_empty() }.words(language)));
        self.show(Card::plain(Shield::PeopleTitle.words(language), parts));
        Ok(())
    }

    pub async fn take_feedback(&mut self, message: &str, raise: bool) -> Result<()> {
        let held = match Mark::read(message) {
            Some(mark) => {
                self.bot.ledger.held(&*self.bot.chat, self.person, &self.desk, &mark).await?
            }
            None => None,
        };
        let Some(held) = held else {
            self.say(Shield::MessageGone.words(self.language()));
            return Ok(());
        };
        let shifts = &mut self.desk.circle.shifts;
        let before = shifts.remove(&held.sender_id).unwrap_or_default();
        let shift = (before + if raise { SHIFT.0 } else { -SHIFT.0 }).clamp(-SHIFT.1, SHIFT.1);
        shifts.extend((shift.abs() > f32::EPSILON).then(|| (held.sender_id.clone(), shift)));
        let whitelisted = self.desk.circle.whitelist.contains(&held.sender_id);
        self.brief_groups().await?;
        self.say(
            Shield::Shifted { sender: &held.sender, shift, whitelisted }.words(self.language()),
        );
        Ok(())
    }
}
