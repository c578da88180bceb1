//! The workbench's Approvals panel.

use domain::id::PersonId;
use domain::language::Language;
use domain::personal_command::PersonalCommand;
use domain::tools::{ApprovalState, Difference};

use super::personal::{self, views};
use super::sessions::Visitor;
use super::{Answer, Site};
use crate::Result;
use crate::tools::{self, Approval};
use crate::wording::Tools;

views! {
    pub struct Approvals {
        /// Newest first.
        approvals: Vec<Proposal>,
    }

    struct Proposal {
        id: String,
        title: String,
        target: String,
        /// waiting, shown, approved, running, done, declined, lapsed, void, failed or uncertain
        #[cfg_attr(feature = "openapi", schema(value_type = String))]
        state: ApprovalState,
        /// The state in a sentence.
        standing: String,
        at: i64,
        lapses_at: i64,
        /// Whole, and not masked.
        diff: Vec<ProposedValue>,
    }

    struct ProposedValue {
        label: String,
        /// Null for what is new. The same as `new` for the row that is to change.
        old: Option<String>,
        new: String,
    }
}

fn proposal(
    site: &Site,
    approval: Approval,
    person: &PersonId,
    language: Language,
) -> Result<Proposal> {
    let (mut change, now) = (approval.change(&site.vault, person)?, site.db.now());
    let (state, until) = (approval.state_at(now), &site.defaults.policy.hour(approval.lapses_at()));
    if change.row_and_values().0.is_some() {
        change.diff[0].old = Some(change.diff[0].new.clone());
    }
    let value = |Difference { label, old, new }| ProposedValue {
        label: Tools::Label(&label).words(language),
        old,
        new,
    };
    Ok(Proposal {
        standing: Tools::Standing { state, queued: false, until }.words(language) + &approval.why,
        lapses_at: approval.lapses_at(),
        diff: change.diff.into_iter().map(value).collect(),
        target: change.target,
        id: approval.id,
        title: approval.title,
        at: approval.at,
        state,
    })
}

pub async fn approvals(site: &Site, visitor: &Visitor, language: Language) -> Result<Approvals> {
    let all = tools::Approvals(&site.db).of(&visitor.id).await?.into_iter();
    Ok(Approvals {
        approvals: all
            .map(|one| proposal(site, one, &visitor.id, language))
            .collect::<Result<_>>()?,
    })
}

/// `None` if it is not theirs.
pub async fn decide(
    site: &Site,
    visitor: &Visitor,
    id: String,
    yes: bool,
    language: Language,
) -> Result<Option<Answer<()>>> {
    let Some((approval, _)) = tools::Approvals(&site.db).get(&visitor.id, &id).await? else {
        return Ok(None);
    };
    Ok(Some(match approval.state_at(site.db.now()) {
        ApprovalState::Waiting => {
            personal::send_command(site, visitor, PersonalCommand::Decide(id, yes), None, language)
                .await?
        }
        state => Err(Tools::State(state).words(language)),
    }))
}
