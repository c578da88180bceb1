//! Who answers for a task and its parts, and how that changes hands.

use serde::{Deserialize, Serialize};

use super::{Refusal, Task};
use crate::content::Deliverable;
use crate::id::PersonId;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Actor {
    pub id: PersonId,
    pub standing: Standing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Member,
    /// The group's owner or one of its admins.
    Admin,
    /// Whoever runs the bot, at its console.
    Operator,
}

/// A person and what they hold: one deliverable, or with none the whole task.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charge {
    pub person: PersonId,
    pub part: Option<Deliverable>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Team {
    /// Accepted, at most one for each deliverable.
    pub parts: Vec<Charge>,
    /// Assigned and not yet answered, at most one for each deliverable and one for the task.
    pub asked: Vec<Charge>,
    /// Who has asked to take over.
    pub claimant: Option<PersonId>,
}

impl Actor {
    pub fn member(id: PersonId) -> Self {
        Self { id, standing: Standing::Member }
    }

    pub fn operator() -> Self {
        Self { id: "operator".into(), standing: Standing::Operator }
    }
}

impl Task {
    pub fn is_owned_by(&self, actor: &Actor) -> bool {
        actor.id == self.owner || actor.standing == Standing::Operator
    }

    pub fn owns_a_part(&self, person: &PersonId) -> bool {
        self.team.parts.iter().any(|charge| charge.person == person)
    }

    pub fn is_asked_of(&self, person: &PersonId) -> bool {
        self.team.asked.iter().any(|charge| charge.person == person)
    }

    /// Everyone who has it on their list.
    pub fn people(&self) -> impl Iterator<Item = &PersonId> {
        let others = self.team.parts.iter().chain(&self.team.asked);
        std::iter::once(&self.owner).chain(others.map(|charge| &charge.person))
    }

    pub(super) fn assign(&mut self, charge: &Charge) -> Result<(), Refusal> {
        if charge.part.is_some_and(|part| !self.request.deliverables.contains(&part)) {
            return Err(Refusal::NoSuchPart);
        }
        let before = self.team.clone();
        self.team.asked.retain(|other| other.part != charge.part);
        if charge.person == self.owner {
            self.team.parts.retain(|other| other.part != charge.part);
        } else if !self.team.parts.contains(charge) {
            self.team.asked.push(charge.clone());
        }
        if self.team == before { Err(Refusal::AlreadyTheirs) } else { Ok(()) }
    }

    pub(super) fn answer_assignment(
        &mut self,
        person: &PersonId,
        yes: bool,
    ) -> Result<(), Refusal> {
        if !self.is_asked_of(person) {
            return Err(Refusal::NotAssignee);
        }
        let theirs: Vec<_> =
            self.team.asked.extract_if(.., |charge| charge.person == person).collect();
        for charge in theirs.into_iter().filter(|_| yes) {
            if charge.part.is_some() {
                self.team.parts.retain(|other| other.part != charge.part);
                self.team.parts.push(charge);
            } else {
                self.hand_to(charge.person);
            }
        }
        Ok(())
    }

    pub(super) fn claim(&mut self, person: &PersonId) -> Result<(), Refusal> {
        match &self.team.claimant {
            _ if person == self.owner => Err(Refusal::AlreadyTheirs),
            Some(_) => Err(Refusal::AlreadyClaimed),
            None => {
                self.team.claimant = Some(person.to_owned());
                Ok(())
            }
        }
    }

    pub(super) fn answer_claim(&mut self, actor: &Actor, yes: bool) -> Result<(), Refusal> {
        let claimant = self.team.claimant.take().ok_or(Refusal::NotNow)?;
        let withdraws = !yes && actor.id == claimant;
        if !(self.is_owned_by(actor) || actor.standing == Standing::Admin || withdraws) {
            return Err(Refusal::NeedsConsent);
        }
        if yes {
            self.hand_to(claimant);
        }
        Ok(())
    }

    /// Whatever else was pending for the whole task was put to its former owner, and lapses.
    fn hand_to(&mut self, person: PersonId) {
        self.team.asked.retain(|charge| charge.part.is_some());
        self.team.claimant = None;
        self.owner = person;
    }
}
