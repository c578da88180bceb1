//! The workbench's Audit panel.

use domain::language::excerpt;

use super::Site;
use super::personal::views;
use super::sessions::Visitor;
use crate::guard::{AuditEntry, Outcome};
use crate::tasks::{Listing, Tasks};
use crate::tools::Approvals;
use crate::{Result, hash};

/// How many of their newest tasks, and of their hidden tasks, the audit covers.
const AUDITED: usize = 20;
const ENTRIES: usize = 300;
const TITLE_CHARS: usize = 40;

views! {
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
        /// The id of the approval that this call proposed or carried out.
        approval: Option<String>,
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
}

pub async fn audit(site: &Site, visitor: &Visitor) -> Result<Audit> {
    let tasks = Tasks(&site.db)
        .list(Listing::Person(&visitor.id), (AUDITED, AUDITED), |task| task.owner == visitor.id)
        .await?;
    let tasks = tasks.into_iter().map(|task| (excerpt(task.name(), TITLE_CHARS), task.id, true));
    let hidden = Tasks(&site.db).audited_jobs(&visitor.id, AUDITED).await?.into_iter();
    let approvals = Approvals(&site.db).of(&visitor.id).await?;
    let mut audit = Audit { entries: Vec::new(), prompt_tokens: 0, completion_tokens: 0 };
    for (title, id, has_page) in
        Vec::from_iter(tasks.chain(hidden.map(|id| (String::new(), id, false))))
    {
        let entries = AuditEntry::of_task(&site.db, &id).await?;
        let its = approvals.iter().filter(|it| it.request_id == id || it.request_id.is_empty());
        let its: Vec<_> = its.map(|it| (hash::sha256(hash::text_of(&it.call)), it)).collect();
        let first = approvals.iter().rfind(|it| it.request_id == id);
        for entry in entries.chunk_by(|a, b| a.call == b.call).filter_map(<[_]>::last).cloned() {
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
            let approval = its.iter().filter(|(input, _)| *input == entry.input);
            let approval = approval.map(|(_, it)| *it).min_by_key(|it| it.at.abs_diff(entry.at));
            let title = approval.or(first).map_or_else(
                || title.clone(),
                |it| format!("{} · {}", it.title, excerpt(&it.shown.target, TITLE_CHARS)),
            );
            let AuditEntry { at, model: service, purpose, input, verdict, .. } = entry;
            let (task, tokens) = (has_page.then(|| id.to_string()), usage.total());
            audit.entries.push(Audited {
                at,
                task,
                title,
                approval: approval.map(|approval| approval.id.clone()),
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
