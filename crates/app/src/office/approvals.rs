//! A write that waits for its asker. It is theirs alone, and only their queue moves it on, but for
//! the step's claim to carry it out.

use domain::desk::Errand;
use domain::guard::personal::redact;
use domain::guard::rules::{Clearance, Risk};
use domain::language::Language;
use domain::office::{Call, Case, Change, Finding, Topic};
use domain::task::Place;
use serde::{Deserialize, Serialize};

use super::cards::Cards;
use crate::card::Card;
use crate::desk::{Caller, Chore, person_item};
use crate::errand::Run;
use crate::guard::{Sealed, Vault};
use crate::index::newest_first;
use crate::ports::{Expect, Item, MINUTE, Spec};
use crate::records::{decode, encode};
use crate::wording::Tools;
use crate::{Ledger, Result, hash};

const APPROVAL: &str = "approval#";
/// The request goes on after an approval that comes this soon. A later one only makes its change.
const INLINE: i64 = 5 * MINUTE;
const LAPSES: i64 = 30 * MINUTE;
const LISTED: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Waiting,
    /// The permission lets it be shown and no more.
    Shown,
    Approved,
    Running,
    Done,
    Declined,
    Lapsed,
    Void,
    Failed,
    Uncertain,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Approval {
    pub id: String,
    pub at: i64,
    /// The id under which its request is audited.
    #[serde(default)]
    pub request: String,
    pub state: Verdict,
    pub title: String,
    pub risk: Risk,
    /// Masked, and without its plan.
    pub shown: Change,
    whole: Sealed,
    pub call: Call,
    pub case: Case,
    goes_on: bool,
    pub place: Place,
    pub private: bool,
    language: Language,
    card_id: Option<String>,
    pub made: Finding,
    /// Why it failed.
    pub why: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum News {
    Opened,
    /// Five minutes have passed, or thirty.
    Time,
    Ended {
        state: Verdict,
        made: Box<Finding>,
        why: String,
    },
    /// The step failed for good, for this reason, and did not say how the write ended.
    Abandoned(String),
}

impl Approval {
    pub fn lapses_at(&self) -> i64 {
        self.at + LAPSES
    }

    /// A timer can ring late.
    pub fn state_at(&self, now: i64) -> Verdict {
        if self.state == Verdict::Waiting && now >= self.lapses_at() {
            Verdict::Lapsed
        } else {
            self.state
        }
    }

    pub fn is_queued(&self, now: i64) -> bool {
        now >= self.at + INLINE
    }

    pub fn change(&self, vault: &Vault, person: &str) -> Result<Change> {
        decode(vault.open(person, &self.whole)?.as_bytes())
    }
}

impl Ledger {
    pub(crate) async fn approval(
        &self,
        person: &str,
        id: &str,
    ) -> Result<Option<(Approval, Item)>> {
        let item = self.store.get(&person_item(person, format!("{APPROVAL}{id}"))).await?;
        item.map(|item| Ok((item.value()?, item))).transpose()
    }

    /// Newest first.
    pub(crate) async fn approvals(&self, person: &str) -> Result<Vec<Approval>> {
        self.unexpired(&person_item(person, APPROVAL), LISTED)
            .await?
            .iter()
            .map(Item::value)
            .collect()
    }
}

impl Run<'_> {
    /// With the call come whether a model can take the request further, and whether it means to.
    pub(super) async fn propose(
        &self,
        case: Case,
        spec: &Spec,
        (call, can_go_on, more): (Call, bool, bool),
        change: &Change,
        leave: Clearance,
    ) -> Result<()> {
        let (task, now, mut shown) =
            (self.task, self.now(), Change { plan: ().into(), ..change.clone() });
        shown.texts().for_each(|text| *text = redact(text));
        let is_for_its_answer = spec.risk == Risk::Lookup || matches!(spec.topic, Topic::Server(_));
        let approval = Approval {
            id: newest_first(now) + &hash::short(&task.id)[..8],
            at: now,
            request: case.id.clone(),
            state: match leave {
                Clearance::Run => Verdict::Approved,
                Clearance::Ask => Verdict::Waiting,
                Clearance::Show | Clearance::Deny => Verdict::Shown,
            },
            title: spec.title[self.language() as usize].clone(),
            risk: spec.risk,
            whole: self.ports.vault.seal(&task.owner, &encode(change))?,
            goes_on: can_go_on && (more || is_for_its_answer),
            place: task.place.clone(),
            private: task.private,
            language: self.language(),
            card_id: None,
            made: Finding::default(),
            why: String::new(),
            shown,
            call,
            case,
        };
        let key = person_item(&task.owner, format!("{APPROVAL}{}", approval.id));
        let kept = Item::new(key, &approval).expiring(self.ports.policy.kept_until(now));
        self.end(vec![
            kept.put(Expect::Absent),
            Chore::Approval(approval.id, News::Opened).now(&task.owner, now),
        ])
        .await
    }
}

impl Caller<'_> {
    fn approval_card(&self, approval: &Approval) -> Card {
        let site = self.bot.defaults.site.as_deref();
        Cards { policy: self.policy, language: approval.language, site }.approval(
            approval,
            self.person,
            self.now,
        )
    }

    /// Draws it, saves it, and sets whatever comes next.
    async fn move_on(&mut self, mut approval: Approval, item: Item) -> Result<()> {
        let (card, id) = (self.approval_card(&approval), approval.id.clone());
        (self.place, self.in_group) = (approval.place.clone(), !approval.private);
        match &approval.card_id {
            None => approval.card_id = Some(self.send_now(card).await?),
            Some(card_id) => match self.bot.chat.update_card(card_id, &card).await {
                Err(error) if !error.is_passing() => self.show(card),
                drawn => drawn?,
            },
        }
        let timer = format!("{APPROVAL}{id}");
        self.writes.push(match approval.state {
            Verdict::Waiting => {
                let wait = if approval.is_queued(self.now) { LAPSES } else { INLINE };
                Chore::Approval(id.clone(), News::Time).at(self.person, &timer, approval.at + wait)
            }
            _ => Chore::call_off(self.person, &timer),
        });
        match approval.state {
            Verdict::Waiting | Verdict::Running => {}
            Verdict::Approved => {
                approval.goes_on &= !approval.is_queued(self.now);
                let mut errand = self.errand(Errand::Carry { approval: id });
                // The change is worked out again and compared, words and all.
                errand.request.language = approval.language;
                self.open(&errand)?
            }
            Verdict::Done if approval.goes_on => {
                let mut case = std::mem::take(&mut approval.case);
                case.written
                    .extend((approval.risk != Risk::Lookup).then(|| approval.title.clone()));
                let made = Finding { title: approval.title.clone(), ..approval.made.clone() };
                case.found(approval.call.clone(), approval.risk, made);
                self.open_case(case)?
            }
            _ => (approval.case, approval.goes_on) = Default::default(),
        }
        self.writes.push(item.replaced_by(&approval));
        Ok(())
    }

    pub async fn decide(&mut self, id: &str, yes: bool) -> Result<()> {
        let Some((mut approval, item)) = self.bot.ledger.approval(self.person, id).await? else {
            return Ok(());
        };
        approval.state = match approval.state_at(self.now) {
            _ if approval.state != Verdict::Waiting => return Ok(()),
            Verdict::Waiting if yes => Verdict::Approved,
            Verdict::Waiting => Verdict::Declined,
            lapsed => lapsed,
        };
        self.move_on(approval, item).await
    }

    pub async fn hear_of_approval(&mut self, id: &str, news: News) -> Result<()> {
        use Verdict::*;
        let Some((mut approval, item)) = self.bot.ledger.approval(self.person, id).await? else {
            return Ok(());
        };
        match (news, approval.state) {
            (News::Opened, _) if approval.card_id.is_none() => {}
            (News::Time, Waiting) => approval.state = approval.state_at(self.now),
            // A step that was only slow may still say how it ended.
            (News::Ended { state, made, why }, Approved | Running | Uncertain) => {
                (approval.state, approval.made, approval.why) = (state, *made, why)
            }
            (News::Abandoned(why), Approved) => (approval.state, approval.why) = (Failed, why),
            (News::Abandoned(_), Running) => approval.state = Uncertain,
            _ => return Ok(()),
        }
        self.move_on(approval, item).await
    }

    pub async fn list_approvals(&mut self) -> Result<()> {
        let mut waiting = self.bot.ledger.approvals(self.person).await?;
        waiting.retain(|approval| approval.state_at(self.now) == Verdict::Waiting);
        if waiting.is_empty() {
            self.say(Tools::NothingWaits.words(self.language()));
        }
        waiting.iter().for_each(|approval| self.show(self.approval_card(approval)));
        Ok(())
    }
}
