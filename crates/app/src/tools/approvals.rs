//! A write that waits for its asker. It is theirs alone, and only their queue moves it on, but for
//! the step's claim to carry it out.

use domain::chat::Place;
use domain::guard::personal::redact;
use domain::guard::rules::{Clearance, Risk};
use domain::id::{PersonId, TaskId};
use domain::job::StepJob;
use domain::language::Language;
use domain::tools::{ApprovalNews, ApprovalState, Call, Change, Finding, ToolRequest, Topic};
use serde::{Deserialize, Serialize};

use super::cards::Cards;
use super::tool::Spec;
use crate::card::Card;
use crate::context::{Caller, JobRun};
use crate::jobs::{Job, PersonalJob};
use crate::ports::{Expect, Item, MINUTE};
use crate::store::{Db, decode, encode, newest_first, person_item};
use crate::vault::{Sealed, Vault};
use crate::wording::Tools;
use crate::{Result, hash};

const APPROVAL: &str = "approval#";
/// The request goes on after an approval that comes this soon. A later one only makes its change.
const INLINE: i64 = 5 * MINUTE;
const LAPSES: i64 = 30 * MINUTE;
const LISTED: usize = 50;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Approval {
    pub id: String,
    pub at: i64,
    /// The id under which its request is audited.
    pub request_id: TaskId,
    pub state: ApprovalState,
    pub title: String,
    pub risk: Risk,
    /// Masked, and without its plan.
    pub shown: Change,
    whole: Sealed,
    pub call: Call,
    pub request: ToolRequest,
    goes_on: bool,
    pub place: Place,
    pub private: bool,
    language: Language,
    card_id: Option<String>,
    pub made: Finding,
    /// Why it failed.
    pub why: String,
}

impl Approval {
    pub fn lapses_at(&self) -> i64 {
        self.at + LAPSES
    }

    /// A timer can ring late.
    pub fn state_at(&self, now: i64) -> ApprovalState {
        if self.state == ApprovalState::Waiting && now >= self.lapses_at() {
            ApprovalState::Lapsed
        } else {
            self.state
        }
    }

    pub fn is_queued(&self, now: i64) -> bool {
        now >= self.at + INLINE
    }

    pub fn change(&self, vault: &Vault, person: &PersonId) -> Result<Change> {
        decode(vault.open(person, &self.whole)?.as_bytes())
    }
}

/// Each person's approvals.
pub(crate) struct Approvals<'a>(pub &'a Db);

impl Approvals<'_> {
    pub(crate) async fn get(
        &self,
        person: &PersonId,
        id: &str,
    ) -> Result<Option<(Approval, Item)>> {
        let item = self.0.get(&person_item(person, format!("{APPROVAL}{id}"))).await?;
        item.map(|item| Ok((item.value()?, item))).transpose()
    }

    /// Newest first.
    pub(crate) async fn of(&self, person: &PersonId) -> Result<Vec<Approval>> {
        self.0
            .unexpired(&person_item(person, APPROVAL), LISTED)
            .await?
            .iter()
            .map(Item::value)
            .collect()
    }
}

/// With the call come whether a model can take the request further, and whether it means to.
pub(super) async fn propose(
    run: &JobRun<'_>,
    request: ToolRequest,
    spec: &Spec,
    (call, can_go_on, more): (Call, bool, bool),
    change: &Change,
    leave: Clearance,
) -> Result<()> {
    let (task, now, mut shown) =
        (run.task, run.now(), Change { plan: ().into(), ..change.clone() });
    shown.texts().for_each(|text| *text = redact(text));
    let is_for_its_answer = spec.risk == Risk::Lookup || matches!(spec.topic, Topic::Server(_));
    let approval = Approval {
        id: newest_first(now) + &hash::short(&task.id)[..8],
        at: now,
        request_id: request.id.clone(),
        state: match leave {
            Clearance::Run => ApprovalState::Approved,
            Clearance::Ask => ApprovalState::Waiting,
            Clearance::Show | Clearance::Deny => ApprovalState::Shown,
        },
        title: spec.title[run.language() as usize].clone(),
        risk: spec.risk,
        whole: run.services.vault.seal(&task.owner, &encode(change))?,
        goes_on: can_go_on && (more || is_for_its_answer),
        place: task.place.clone(),
        private: task.private,
        language: run.language(),
        card_id: None,
        made: Finding::default(),
        why: String::new(),
        shown,
        call,
        request,
    };
    let key = person_item(&task.owner, format!("{APPROVAL}{}", approval.id));
    let kept = Item::new(key, &approval).expiring(run.services.policy.kept_until(now));
    run.end(vec![
        kept.put(Expect::Absent),
        PersonalJob::Approval(approval.id, ApprovalNews::Opened).job().now(&task.owner.chat(), now),
    ])
    .await
}

fn approval_card(caller: &Caller, approval: &Approval) -> Card {
    let site = caller.bot.defaults.site.as_deref();
    Cards { policy: caller.policy, language: approval.language, site }.approval(
        approval,
        caller.person,
        caller.now,
    )
}

/// Draws it, saves it, and sets whatever comes next.
async fn move_on(caller: &mut Caller<'_>, mut approval: Approval, item: Item) -> Result<()> {
    let (card, id) = (approval_card(caller, &approval), approval.id.clone());
    (caller.place, caller.in_group) = (approval.place.clone(), !approval.private);
    match &approval.card_id {
        None => approval.card_id = Some(caller.send_now(card).await?),
        Some(card_id) => match caller.bot.chat.update_card(card_id, &card).await {
            Err(error) if !error.is_passing() => caller.show(card),
            drawn => drawn?,
        },
    }
    let timer = format!("{APPROVAL}{id}");
    caller.writes.push(match approval.state {
        ApprovalState::Waiting => {
            let wait = if approval.is_queued(caller.now) { LAPSES } else { INLINE };
            PersonalJob::Approval(id.clone(), ApprovalNews::Time).job().at(
                &caller.person.chat(),
                &timer,
                approval.at + wait,
            )
        }
        _ => Job::call_off(&caller.person.chat(), &timer),
    });
    match approval.state {
        ApprovalState::Waiting | ApprovalState::Running => {}
        ApprovalState::Approved => {
            approval.goes_on &= !approval.is_queued(caller.now);
            let mut job = caller.task_for(StepJob::Carry { approval: id });
            // The change is worked out again and compared, words and all.
            job.request.language = approval.language;
            caller.open(&job)?
        }
        ApprovalState::Done if approval.goes_on => {
            let mut request = std::mem::take(&mut approval.request);
            request.written.extend((approval.risk != Risk::Lookup).then(|| approval.title.clone()));
            let made = Finding { title: approval.title.clone(), ..approval.made.clone() };
            request.found(approval.call.clone(), approval.risk, made);
            super::open_request(caller, request)?
        }
        _ => (approval.request, approval.goes_on) = Default::default(),
    }
    caller.writes.push(item.replaced_by(&approval));
    Ok(())
}

pub(crate) async fn decide(caller: &mut Caller<'_>, id: &str, yes: bool) -> Result<()> {
    let Some((mut approval, item)) = Approvals(&caller.bot.db).get(caller.person, id).await? else {
        return Ok(());
    };
    approval.state = match approval.state_at(caller.now) {
        _ if approval.state != ApprovalState::Waiting => return Ok(()),
        ApprovalState::Waiting if yes => ApprovalState::Approved,
        ApprovalState::Waiting => ApprovalState::Declined,
        lapsed => lapsed,
    };
    move_on(caller, approval, item).await
}

pub(crate) async fn hear_of_approval(
    caller: &mut Caller<'_>,
    id: &str,
    news: ApprovalNews,
) -> Result<()> {
    use ApprovalState::*;
    let Some((mut approval, item)) = Approvals(&caller.bot.db).get(caller.person, id).await? else {
        return Ok(());
    };
    match (news, approval.state) {
        (ApprovalNews::Opened, _) if approval.card_id.is_none() => {}
        (ApprovalNews::Time, Waiting) => approval.state = approval.state_at(caller.now),
        // A step that was only slow may still say how it ended.
        (ApprovalNews::Ended { state, made, why }, Approved | Running | Uncertain) => {
            (approval.state, approval.made, approval.why) = (state, *made, why)
        }
        (ApprovalNews::Abandoned(why), Approved) => (approval.state, approval.why) = (Failed, why),
        (ApprovalNews::Abandoned(_), Running) => approval.state = Uncertain,
        _ => return Ok(()),
    }
    move_on(caller, approval, item).await
}

pub(crate) async fn list_approvals(caller: &mut Caller<'_>) -> Result<()> {
    let mut waiting = Approvals(&caller.bot.db).of(caller.person).await?;
    waiting.retain(|approval| approval.state_at(caller.now) == ApprovalState::Waiting);
    if waiting.is_empty() {
        caller.say(Tools::NothingWaits.words(caller.language()));
    }
    waiting.iter().for_each(|approval| caller.show(approval_card(caller, approval)));
    Ok(())
}
