//! A group's or a person's learned skills, and the delivered tasks that may yet make one.

use domain::id::ChatId;
use domain::memory::skill::{Precedent, Skill};
use domain::task::Task;
use serde::{Deserialize, Serialize};

use super::{Allowed, Memory};
use crate::ports::{Expect, Item, Write};
use crate::store::{Db, memory_item};
use crate::wording::Refused;
use crate::{Result, traces};

const PRECEDENTS: usize = 20;
const SKILLS: usize = 20;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SkillSet {
    /// Oldest first.
    pub skills: Vec<Skill>,
    pub precedents: Vec<Precedent>,
}

impl SkillSet {
    pub fn saved(&self, scope: &ChatId, expect: Expect) -> Write {
        Item::new(memory_item(scope, "skills"), self).put(expect)
    }
}

/// The skills of each group and person.
pub(crate) struct Skills<'a>(pub &'a Db);

impl Skills<'_> {
    pub(crate) async fn of(&self, scope: &ChatId) -> Result<(SkillSet, Expect)> {
        let (stored, expect) = self.0.load(&memory_item(scope, "skills")).await?;
        Ok((stored.unwrap_or_default(), expect))
    }

    /// Gives a new task the skill that suits it best, if any does.
    pub(crate) async fn apply(&self, task: &mut Task) -> Result<()> {
        let skills = self.of(&task.scope()).await?.0.skills;
        let fitting = skills.iter().filter_map(|skill| Some((skill.fit(&task.request)?, skill)));
        if let Some((_, skill)) = fitting.max_by(|(a, _), (b, _)| a.total_cmp(b)) {
            skill.apply_to(task);
        }
        Ok(())
    }

    /// What to commit with a task's first delivery.
    pub(crate) async fn learn(&self, task: &Task, precedent: Precedent) -> Result<Vec<Write>> {
        let (mut stored, expect) = self.of(&task.scope()).await?;
        let SkillSet { skills, precedents } = &mut stored;
        if skills.iter().any(|skill| skill.fit(&task.request).is_some()) {
            return Ok(Vec::new());
        }
        precedents.push(precedent);
        precedents.drain(..precedents.len().saturating_sub(PRECEDENTS));
        let number = skills.last().map_or(1, |last| last.number + 1);
        if skills.len() < SKILLS {
            skills.extend(Skill::learn(precedents, number, self.0.now()));
        }
        Ok(vec![stored.saved(&task.scope(), expect), traces::chat(&task.owner, &task.scope())])
    }
}

impl Memory<'_> {
    /// With no text, it is deleted. Returns it as it then stands, or stood.
    pub async fn change_skill(
        &self,
        number: u32,
        markdown: Option<&str>,
    ) -> Allowed<(Vec<Write>, Skill)> {
        let (mut stored, expect) = Skills(self.db).of(&self.scope()).await?;
        let skills = &mut stored.skills;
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
            vec![stored.saved(&self.scope(), expect), traces::chat(self.person, &self.scope())],
            skill,
        )))
    }
}
