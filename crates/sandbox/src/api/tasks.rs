//! Feishu's own tasks.

use serde_json::{Value, json};

use super::{Answered, Call, data};
use crate::card::items;
use crate::refusal::{Refusal, invalid};
use crate::{Person, Tenant};

/// Its times are Unix milliseconds.
#[derive(Debug, Clone)]
pub struct Todo {
    pub summary: String,
    pub assignees: Vec<Person>,
    pub due: Option<i64>,
    pub completed_at: Option<i64>,
}

fn listed(origin: &str, at: usize, todo: &Todo) -> Value {
    json!({
        "guid": at.to_string(), "summary": todo.summary, "url": format!("{origin}/todo/{at}"),
        "due": todo.due.map(|due| json!({"timestamp": due.to_string()})),
        "completed_at": todo.completed_at.unwrap_or_default().to_string(),
    })
}

pub(super) fn create(tenant: &mut Tenant, call: &Call) -> Answered {
    let summary = call.optional("summary", 3000)?.ok_or_else(|| invalid("summary"))?.to_owned();
    let millis = |due: &Value| due["timestamp"].as_str()?.parse().ok();
    let due =
        call.body.get("due").map(|due| millis(due).ok_or_else(|| invalid("due"))).transpose()?;
    let person = |member: &Value| {
        member["id"]
            .as_str()
            .and_then(|id| tenant.person_by_id(id))
            .cloned()
            .ok_or_else(|| invalid("members"))
    };
    let assignees =
        items(&call.body["members"]).iter().filter(|member| member["role"] == "assignee");
    let assignees = assignees.map(person).collect::<Result<_, Refusal>>()?;
    let todo = Todo { summary, assignees, due, completed_at: None };
    let task = listed(&tenant.origin, tenant.todos.len(), &todo);
    tenant.todos.push(todo);
    data(json!({"task": task}))
}

pub(super) fn list(tenant: &mut Tenant, call: &Call) -> Answered {
    let person = tenant.person_of(call)?;
    let wanted = |(_, todo): &(usize, &Todo)| {
        let state = todo.completed_at.is_some().to_string();
        todo.assignees.contains(&person)
            && call.param("completed").is_none_or(|wanted| wanted == state)
    };
    let theirs: Vec<_> = tenant.todos.iter().enumerate().filter(wanted).collect();
    data(call.page(&theirs, 50, 100, |(at, todo)| listed(&tenant.origin, *at, todo))?)
}
