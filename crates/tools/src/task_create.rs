//! `task_create`

use app::tools::{Api, Assignment, Attempt, Gate, Prepared};
use app::wording::Tools;
use async_trait::async_trait;
use domain::guard::personal::unnumbered;
use domain::guard::rules::{Permission, Risk};
use domain::tools::{Change, Difference, Fault, Finding, Line, Topic};
use jiff::tz::Offset;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::own::{Own, parsed};

/// In the app's name, so that nobody need log in.
const CREATE: Api = Api::WriteAsApp("POST task/v2/tasks");
const AT_ONCE: usize = 20;

/// Makes one Feishu task or, with no work given, one of each action of a delivered document.
#[derive(Deserialize, JsonSchema)]
pub struct Create {
    work: Option<String>,
    /// A name. The asker, if none is given.
    owner: Option<String>,
    /// As 2026-10-12.
    due: Option<String>,
}

impl Create {
    async fn actions(self, gate: &Gate<'_>) -> Attempt<(String, Vec<Assignment>)> {
        let Some(work) = self.work.as_deref().map(unnumbered) else { return gate.actions().await };
        let due = self.due.map(|day| day.parse().map_err(|_| Fault::BadTime)).transpose()?;
        let assignee = match &self.owner {
            Some(name) => gate.person(name).await?,
            None => gate.asker().to_owned(),
        };
        let action = Assignment {
            id: gate.token_for(&work),
            work: work.clone(),
            owner: self.owner,
            assignee: Some(assignee),
            due,
        };
        Ok((work, vec![action]))
    }
}

#[async_trait]
impl Own for Create {
    const NAME: &str = "task_create";
    const TITLE: [&str; 2] = ["创建飞书任务", "Create Feishu tasks"];
    const TOPIC: Topic = Topic::Tasks;
    const RISK: Risk = Risk::Send;
    const PERMISSION: Permission = Permission::Approve;
    const APIS: &[Api] = &[Api::Actions, CREATE];

    async fn prepare(self, gate: &Gate) -> Attempt<Prepared> {
        let (target, mut actions) = self.actions(gate).await?;
        actions.truncate(AT_ONCE);
        if actions.is_empty() {
            return Err(Fault::NoActions.into());
        }
        let difference = |Assignment { work, owner, assignee, due, .. }: &Assignment| {
            let name = owner.clone().unwrap_or_default();
            let who = if assignee.is_some() {
                name
            } else {
                Tools::Unassigned(&name).words(gate.language())
            };
            Difference::new(due.map_or_else(|| who.clone(), |due| format!("{who} · {due}")), work)
        };
        Ok(Prepared::Change(Change {
            target,
            diff: actions.iter().map(difference).collect(),
            plan: json!(actions),
        }))
    }

    async fn commit(gate: &Gate, plan: Value) -> Attempt<Finding> {
        let mut lines = Vec::new();
        for Assignment { id, work, assignee, due, .. } in parsed::<Vec<Assignment>>(plan)? {
            let roles = assignee
                .as_deref()
                .map(|id| (id, "assignee"))
                .into_iter()
                .chain([(&**gate.asker(), "follower")]);
            let members: Value =
                roles.map(|(id, role)| json!({"id": id, "type": "user", "role": role})).collect();
            let mut task = json!({"summary": work, "members": members, "client_token": id});
            // A whole day is written as its midnight in UTC.
            if let Some(due) = due.and_then(|due| Offset::UTC.to_timestamp(due.into()).ok()) {
                task["due"] =
                    json!({"timestamp": due.as_millisecond().to_string(), "is_all_day": true});
            }
            let made = gate.feishu(CREATE, &[], &[("user_id_type", "open_id")], Some(task)).await?;
            gate.assigned(&id).await?;
            lines.push(Line {
                text: work,
                url: made["task"]["url"].as_str().map(str::to_owned),
                at: None,
            });
        }
        Ok(Finding { lines, ..Finding::default() })
    }
}
