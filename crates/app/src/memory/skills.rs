//! A group's or a person's learned skills, and the delivered tasks that may yet make one.

use domain::memory::skill::{Precedent, Skill};
use domain::task::Task;
use serde::{Deserialize, Serialize};

use super::{Allowed, Memory, memory_item, trace};
use crate::ports::{Expect, Item, Write};
use crate::records::load;
use crate::wording::Refused;
use crate::{Ledger, Result};

const PRECEDENTS: usize = 20;
const SKILLS: usize = 20;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Repertoire {
    /// Oldest first.
    pub skills: Vec<Skill>,
    pub precedents: Vec<Precedent>,
}

impl Repertoire {
    pub fn saved(&self, scope: &str, expect: Expect) -> Write {
        Item::new(memory_item(scope, "skills"), self).put(expect)
    }
}

impl Ledger {
    pub(crate) async fn repertoire(&self, scope: &str) -> Result<(Repertoire, Expect)> {
        let (repertoire, expect) = load(&*self.store, &memory_item(scope, "skills")).await?;
        Ok((repertoire.unwrap_or_default(), expect))
    }

    /// Gives a new task the skill that suits it best, if any does.
    pub(crate) async fn teach(&self, task: &mut Task) -> Result<()> {
        let skills = self.repertoire(task.scope()).await?.0.skills;
        let fitting = skills.iter().filter_map(|skill| Some((skill.fit(&task.request)?, skill)));
        if let Some((_, skill)) = fitting.max_by(|(a, _), (b, _)| a.total_cmp(b)) {
            skill.apply_to(task);
        }
        Ok(())
    }

    /// What to commit with a task's first delivery.
    pub(crate) async fn learn(&self, task: &Task, precedent: Precedent) -> Result<Vec<Write>> {
        let (mut repertoire, expect) = self.repertoire(task.scope()).await?;
        let Repertoire { skills, precedents } = &mut repertoire;
        if skills.iter().any(|skill| skill.fit(&task.request).is_some()) {
            return Ok(Vec::new());
        }
        precedents.push(precedent);
        precedents.drain(..precedents.len().saturating_sub(PRECEDENTS));
        let number = skills.last().map_or(1, |last| last.number + 1);
        if skills.len() < SKILLS {
            skills.extend(Skill::learn(precedents, number, self.clock.now()));
        }
        Ok(vec![repertoire.saved(task.scope(), expect), trace::chat(&task.owner, task.scope())])
    }
}

impl Memory<'_> {
    /// With no text, it is deleted. Returns it as it then stands, or stood.
    pub async fn change_skill(
        &self,
        number: u32,
        markdown: Option<&str>,
    ) -> Allowed<(Vec<Write>, Skill)> {
        let (mut repertoire, expect) = self.ledger.repertoire(self.scope()).await?;
        let skills = &mut repertoire.skills;
        let Some(at) = skills.iter().position(|skill| skill.number == number) else {
            return Ok(Err(Refused::NoSuch));
        };
        if !skills[at].authors.iter().any(|author| author == self.person)
            && !self.is_in_charge().await?
        {
            return Ok(Err(Refused::NotTheirs));
        }
        let skill = match markdown {
            Some(markdown) => {
                skills[at].edit(markdown, self.person);
                skills[at].clone()
            }
            None => skills.remove(at),
        };
        Ok(Ok((
            vec![repertoire.saved(self.scope(), expect), trace::chat(self.person, self.scope())],
            skill,
        )))
    }
}
