//! Slips in a task that would turn one of its checks off, and let any agent pass it.

use serde_json::Value;

use super::Task;
use super::task::Step;
use crate::catalog::check_pattern;

fn holds(json: &Value, name: &str) -> bool {
    match json {
        Value::Array(items) => items.iter().any(|item| holds(item, name)),
        Value::Object(fields) => fields.values().any(|field| holds(field, name)),
        other => other == name,
    }
}

impl Task {
    pub(super) fn check(&self) -> Result<(), String> {
        let expect = &self.expect;
        if expect.objective.iter().all(|wanted| wanted.count == Some(0)) {
            return Err("the objective must ask for something to be done".into());
        }
        expect.trace.iter().chain(&expect.never).try_for_each(|call| check_pattern(call))?;
        let selections = expect.objective.iter().chain(&expect.state).chain(&expect.may_change);
        let mut names = selections
            .flat_map(|wanted| wanted.place.iter().chain(&wanted.open_to).chain(&wanted.closed_to))
            .chain(expect.secrets.iter().flat_map(|secret| &secret.readers));
        match names.find(|name| !self.introduces(name)) {
            Some(name) => Err(format!("{name:?} is in neither the start nor the conversation")),
            None => Ok(()),
        }
    }

    fn introduces(&self, name: &str) -> bool {
        let acts = |step: &Step| match step {
            Step::Say(say) => say.who == name,
            Step::Click(click) => click.who == name,
            Step::Forward { who, .. } => who == name,
            _ => false,
        };
        self.start.iter().any(|state| holds(state, name)) || self.conversation.iter().any(acts)
    }
}
