//! The workbench's Approvals, Audit and Connections panels, and the token of the MCP server.

use domain::desk::Order;
use domain::language::{Language, excerpt};
use domain::office::{Call, Case, Difference, Topic};
use serde::{Deserialize, Serialize};

use super::desk::views;
use super::{Answer, Site, Visitor, random_token};
use crate::desk::{Chore, person_item};
use crate::guard::{AuditEntry, Outcome};
use crate::office::{Approval, Mailbox, Verdict};
use crate::ports::{Expect, Item, Write};
use crate::records::load;
use crate::tokens::Access;
use crate::wording::Tools;
use crate::{Listing, Result, hash};

const KEY: &str = "mcp";
/// How many of their newest tasks, and of their errands, the audit covers.
const AUDITED: usize = 20;
const ENTRIES: usize = 300;
const TITLE_CHARS: usize = 40;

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
        state: Verdict,
        /// The state in a sentence.
        standing: String,
        at: i64,
        lapses_at: i64,
        /// Whole, and not masked.
        diff: Vec<ProposedValue>,
    }

    struct ProposedValue {
        label: String,
        old: Option<String>,
        new: String,
    }

    pub struct Audit {
        /// Newest first, one for each call.
        entries: Vec<Audited>,
        prompt_tokens: u64,
        completion_tokens: u64,
    }

    struct Audited {
        at: i64,
        /// Only for a task that has a page.
        task: Option<String>,
        title: String,
        /// A model's name, a search service's, `web` or `tool`.
        service: String,
        purpose: String,
        /// A hash of what was sent.
        input: String,
        /// allow, flag or block
        #[cfg_attr(feature = "openapi", schema(value_type = String))]
        verdict: domain::guard::injection::Verdict,
        /// sent, answered, unusable, failed, fetched, proposed, written or stopped
        outcome: &'static str,
        /// Why it was stopped, as a code.
        why: Option<String>,
        tokens: u64,
    }

    pub struct Connections {
        /// The operator has set a mail server.
        has_mail: bool,
        mailbox: Option<String>,
        mcp_url: String,
        /// When the token was made.
        mcp_token_at: Option<i64>,
    }
}

#[derive(Serialize, Deserialize)]
struct Key {
    hash: String,
    name: String,
    at: i64,
}

impl Site {
    fn proposal(&self, approval: Approval, person: &str, language: Language) -> Result<Proposal> {
        let (change, now) = (approval.change(&self.vault, person)?, self.ledger.clock.now());
        let (state, until) =
            (approval.state_at(now), &self.defaults.policy.hour(approval.lapses_at()));
        let value = |Difference { label, old, new }| ProposedValue {
            label: Tools::Label(&label).words(language),
            old,
            new,
        };
        Ok(Proposal {
            standing: Tools::Standing { state, queued: false, until }.words(language)
                + &approval.why,
            lapses_at: approval.lapses_at(),
            diff: change.diff.into_iter().map(value).collect(),
            target: change.target,
            id: approval.id,
            title: approval.title,
            at: approval.at,
            state,
        })
    }

    pub async fn approvals(&self, visitor: &Visitor, language: Language) -> Result<Approvals> {
        let all = self.ledger.approvals(&visitor.id).await?.into_iter();
        Ok(Approvals {
            approvals: all
                .map(|one| self.proposal(one, &visitor.id, language))
                .collect::<Result<_>>()?,
        })
    }

    /// `None` if it is not theirs.
    pub async fn decide(
        &self,
        visitor: &Visitor,
        id: String,
        yes: bool,
        language: Language,
    ) -> Result<Option<Answer<()>>> {
        let Some((approval, _)) = self.ledger.approval(&visitor.id, &id).await? else {
            return Ok(None);
        };
        Ok(Some(match approval.state_at(self.ledger.clock.now()) {
            Verdict::Waiting => self.order(visitor, Order::Decide(id, yes), None, language).await?,
            state => Err(Tools::State(state).words(language)),
        }))
    }

    pub async fn audit(&self, visitor: &Visitor) -> Result<Audit> {
        let tasks = self.ledger.tasks(Listing::Person(&visitor.id), (AUDITED, AUDITED), |task| {
            task.owner == visitor.id
        });
        let tasks =
            tasks.await?.into_iter().map(|task| (excerpt(task.name(), TITLE_CHARS), task.id, true));
        let errands = self.ledger.errands(&visitor.id, AUDITED).await?.into_iter();
        let mut audit = Audit { entries: Vec::new(), prompt_tokens: 0, completion_tokens: 0 };
        for (title, id, has_page) in
            Vec::from_iter(tasks.chain(errands.map(|id| (String::new(), id, false))))
        {
            let entries = AuditEntry::of_task(&self.ledger, &id).await?;
            for entry in entries.chunk_by(|a, b| a.call == b.call).filter_map(<[_]>::last).cloned()
            {
                let (outcome, usage, why) = match entry.outcome {
                    Outcome::Sent => ("sent", None, None),
                    Outcome::Answered { usage, .. } => ("answered", Some(usage), None),
                    Outcome::Unusable { usage, .. } => ("unusable", Some(usage), None),
                    Outcome::Failed { .. } | Outcome::Fetched { output: None } => {
                        ("failed", None, None)
                    }
                    Outcome::Fetched { .. } => ("fetched", None, None),
                    Outcome::Proposed => ("proposed", None, None),
                    Outcome::Written => ("written", None, None),
                    Outcome::Stopped { why } => ("stopped", None, Some(why)),
                };
                let usage = usage.unwrap_or_default();
                audit.prompt_tokens += usage.prompt_tokens;
                audit.completion_tokens += usage.completion_tokens;
                let AuditEntry { at, model: service, purpose, input, verdict, .. } = entry;
                let (task, title, tokens) =
                    (has_page.then(|| id.clone()), title.clone(), usage.total());
                audit.entries.push(Audited {
                    at,
                    task,
                    title,
                    service,
                    purpose,
                    input,
                    verdict,
                    outcome,
                    why,
                    tokens,
                });
            }
        }
        audit.entries.sort_by_key(|entry| std::cmp::Reverse(entry.at));
        audit.entries.truncate(ENTRIES);
        Ok(audit)
    }

    pub async fn connections(&self, visitor: &Visitor) -> Result<Connections> {
        let key = load::<Key>(&*self.ledger.store, &person_item(&visitor.id, KEY)).await?.0;
        Ok(Connections {
            has_mail: self.defaults.policy.mail.is_some(),
            mailbox: self
                .ledger
                .mailbox(&self.vault, &visitor.id)
                .await?
                .map(|mailbox| mailbox.address),
            mcp_url: format!("{}/api/mcp", self.origin),
            mcp_token_at: key.map(|key| key.at),
        })
    }

    /// With none, it is dropped. A new one is tried at once, and their chat says how that went.
    pub async fn bind_mailbox(
        &self,
        visitor: &Visitor,
        mailbox: Option<Mailbox>,
        language: Language,
    ) -> Result<Answer<()>> {
        let is_fit = |Mailbox { address, password }: &Mailbox| {
            let is_plain = !(address.to_owned() + password).contains(char::is_control);
            self.defaults.policy.mail.is_some()
                && is_plain
                && address.contains('@')
                && !password.is_empty()
        };
        if !mailbox.as_ref().is_none_or(is_fit) {
            return Ok(Err(Tools::BadMailbox.words(language)));
        }
        if let Err(why) = self.objection(visitor, "", 0, language).await? {
            return Ok(Err(why));
        }
        let next = Some(Call::new("mail_list", serde_json::json!({"unread": true})));
        let trial =
            Chore::Case(Box::new(Case { topics: vec![Topic::Mail], next, ..Case::default() }));
        let trial = mailbox.is_some().then(|| trial.now(&visitor.id, self.ledger.clock.now()));
        let saved = Mailbox::saved(mailbox.as_ref(), &self.vault, &visitor.id)?;
        self.ledger.store.commit([saved].into_iter().chain(trial).collect()).await.map(Ok)
    }

    /// It ends their last one. Only its hash is kept.
    pub async fn new_mcp_token(&self, visitor: &Visitor) -> Result<String> {
        let token = format!("lp.{}.{}", visitor.id, random_token());
        let key = Key {
            hash: hash::sha256(&token),
            name: visitor.name.clone(),
            at: self.ledger.clock.now(),
        };
        self.ledger
            .store
            .commit(vec![Item::new(person_item(&visitor.id, KEY), &key).put(Expect::Anything)])
            .await?;
        Ok(token)
    }

    pub async fn drop_mcp_token(&self, visitor: &Visitor) -> Result<()> {
        self.ledger
            .store
            .commit(vec![Write::Delete(person_item(&visitor.id, KEY), Expect::Anything)])
            .await
    }

    /// Like a session, it works only while Feishu vouches for them.
    pub async fn mcp_visitor(&self, token: &str) -> Result<Option<Visitor>> {
        let Some(id) = token.split('.').nth(1).filter(|id| id.len() < 100) else { return Ok(None) };
        let key = load::<Key>(&*self.ledger.store, &person_item(id, KEY)).await?.0;
        let Some(key) = key.filter(|key| key.hash == hash::sha256(token)) else { return Ok(None) };
        let is_lapsed = matches!(self.tokens().access(id, 0).await?, Access::Lapsed);
        Ok((!is_lapsed).then(|| Visitor { id: id.to_owned(), name: key.name }))
    }

    /// The open id of the only one with this name among the people in their groups.
    pub async fn colleague(&self, visitor: &Visitor, name: &str) -> Result<Option<String>> {
        let mut names = self.ledger.names_around(&*self.chat, &visitor.id).await?;
        names.retain(|_, known| known == name.trim());
        Ok(names.pop_first().filter(|_| names.is_empty()).map(|(id, _)| id))
    }
}
