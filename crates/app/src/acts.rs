//! People's acts on a task: a click, which is decided in the callback, and the operator's console.

use domain::desk::Order;
use domain::language::Language;
use domain::task::{Act, Actor, Event, Refusal, Standing, Task};

use crate::card::{self, Card, Click, Fields};
use crate::desk::Chore;
use crate::ledger::CLICK_SETTLES;
use crate::office::Verdict;
use crate::wording::{Mentor, Reply, Tools};
use crate::{Error, Ledger, Result};

#[derive(Debug, Clone, PartialEq)]
pub enum ClickAnswer {
    Changed(Card),
    /// It took effect, and the card will follow.
    Noted(String),
    Refused(String),
}

impl Ledger {
    pub async fn click(
        &self,
        by: String,
        click: Option<Click>,
        fields: &Fields,
    ) -> Result<ClickAnswer> {
        if let Some(order) = click.as_ref().and_then(|click| click.order(fields)) {
            return self.press(&by, order, fields).await;
        }
        let task = match &click {
            Some(click) => self.task(&click.task).await?,
            None => None,
        };
        let (Some(click), Some(task)) = (click, task) else {
            let gone = Reply::Refused { why: Refusal::Stale, owner: None };
            return Ok(ClickAnswer::Refused(gone.words(Language::default())));
        };
        let language = task.request.language;
        if fields.instruct_the_bot() {
            return Ok(ClickAnswer::Refused(Reply::RequestRefused.words(language)));
        }
        let Some(act) = click.op.act(fields) else {
            return self
                .explain(&task, Refusal::Unanswered, language)
                .await
                .map(ClickAnswer::Refused);
        };
        let by = self.actor(&task, by).await?;
        let event = Event::Acted { by, turn: Some(click.turn), act };
        Ok(match self.apply(&task.id, &event).await? {
            (task, Some(why)) => ClickAnswer::Refused(self.explain(&task, why, language).await?),
            (task, None) => {
                let card = card::of_task(&task, false);
                if click.streaming {
                    ClickAnswer::Noted(card.title)
                } else {
                    ClickAnswer::Changed(card)
                }
            }
        })
    }

    /// It can change nothing but what is the clicker's own, and their queue carries it out.
    async fn press(&self, by: &str, order: Option<Order>, fields: &Fields) -> Result<ClickAnswer> {
        let language = self.desk(by).await?.0.language;
        let refusal = match order {
            _ if fields.instruct_the_bot() => Reply::RequestRefused,
            None => Reply::Refused { why: Refusal::Unanswered, owner: None },
            Some(order) => {
                let (now, mut due) = (self.clock.now(), self.clock.now());
                if let Order::Decide(id, _) = &order {
                    match self.approval(by, id).await?.map(|(approval, _)| approval.state_at(now)) {
                        Some(Verdict::Waiting) => due += CLICK_SETTLES,
                        Some(state) => {
                            return Ok(ClickAnswer::Refused(Tools::State(state).words(language)));
                        }
                        None => return Ok(ClickAnswer::Refused(Tools::NotYours.words(language))),
                    }
                }
                let chore = Chore::Obey { order, language: None, group: None };
                self.store.commit(vec![chore.due(by, now, due)]).await?;
                return Ok(ClickAnswer::Noted(Mentor::Pressed.words(language)));
            }
        };
        Ok(ClickAnswer::Refused(refusal.words(language)))
    }

    /// Acts as the operator, who may do whatever an owner may. A refusal comes back in English.
    pub async fn operate(&self, id: &str, act: Act) -> Result<Task> {
        match self.apply(id, &Event::Acted { by: Actor::operator(), turn: None, act }).await? {
            (task, None) => Ok(task),
            (task, Some(why)) => Err(Error::fatal(self.explain(&task, why, Language::En).await?)),
        }
    }

    pub(crate) async fn actor(&self, task: &Task, id: String) -> Result<Actor> {
        // Being an admin matters only to a claim, which is also when the list is read.
        let is_admin =
            task.team.claimant.is_some() && self.admins(&task.place.chat_id).await?.contains(&id);
        Ok(Actor { id, standing: if is_admin { Standing::Admin } else { Standing::Member } })
    }

    pub(crate) async fn explain(
        &self,
        task: &Task,
        why: Refusal,
        language: Language,
    ) -> Result<String> {
        let roster = self.roster(&task.place.chat_id).await?;
        let owner = roster.names.get(&task.owner).map(String::as_str);
        Ok(Reply::Refused { why, owner }.words(language))
    }
}
