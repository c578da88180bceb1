//! Every call, with what it changed.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;

use crate::api::Call;
use crate::gateway::Reply;
use crate::refusal::Refusal;
use crate::{Answer, Kind, Person, Tenant, Thing};

#[derive(Debug, Clone, Default)]
pub struct Journal {
    pub records: Vec<Record>,
    /// The step of a task's conversation that is being played, from 1.
    pub turn: usize,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Record {
    pub turn: usize,
    /// `METHOD path`. It is `None` for the app's answer to a click.
    pub call: Option<String>,
    pub method: Option<&'static str>,
    /// The person whose token it carried.
    #[serde(rename = "as")]
    pub person: Option<String>,
    /// Feishu's code and message.
    pub refused: Option<serde_json::Value>,
    pub changes: Vec<Change>,
    /// The same for two calls that asked the same and were told the same.
    #[serde(skip)]
    pub(crate) exchange: u64,
}

#[derive(Debug, Clone, Serialize)]
pub struct Change {
    /// As it is now, or as it was before it was removed.
    #[serde(flatten)]
    pub thing: Thing,
    pub removed: bool,
}

fn changes(before: Vec<Thing>, after: Vec<Thing>) -> Vec<Change> {
    let keyed = |thing: Thing| ((thing.kind, thing.id.clone()), thing);
    let mut before: HashMap<_, _> = before.into_iter().map(keyed).collect();
    let differs = |now: &Thing| before.remove(&(now.kind, now.id.clone())).as_ref() != Some(now);
    let made = after.into_iter().filter(differs).map(|thing| Change { thing, removed: false });
    let mut changes: Vec<_> = made.collect();
    changes.extend(before.into_values().map(|thing| Change { thing, removed: true }));
    changes
}

impl Tenant {
    fn watching<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Vec<Change>) {
        let before = self.things();
        let done = work(self);
        (done, changes(before, self.things()))
    }

    fn keep(&mut self, record: Record) {
        if let Some(journal) = &mut self.journal {
            journal.records.push(Record { turn: journal.turn, ..record });
        }
    }

    /// Tokens and logins are no part of the work, and are left out.
    pub(crate) fn journalled(
        &mut self,
        call: &Call,
        method: Option<&'static str>,
        answer: impl FnOnce(&mut Self) -> Result<Reply, Refusal>,
    ) -> Result<Reply, Refusal> {
        if self.journal.is_none() || call.path.starts_with("/auth") {
            return answer(self);
        }
        let person = self.caller(call).map(|person| person.name.clone());
        let (outcome, changes) = self.watching(answer);
        let mut exchange = DefaultHasher::new();
        (&person, call.line(), &call.query, &call.body, &call.file).hash(&mut exchange);
        match &outcome {
            Ok(Reply::Json(body)) => body.hash(&mut exchange),
            Ok(Reply::Bytes(bytes)) => bytes.hash(&mut exchange),
            Err(_) => {}
        }
        let (call, exchange) = (Some(call.line()), exchange.finish());
        let refused = outcome.as_ref().err().map(Refusal::body);
        self.keep(Record { turn: 0, call, method, person, refused, changes, exchange });
        outcome
    }

    pub(crate) fn journalled_click(
        &mut self,
        person: &Person,
        answer: &Answer,
        apply: impl FnOnce(&mut Self) -> Result<(), String>,
    ) -> Result<(), String> {
        let Some(number) = self.journal.as_ref().map(|journal| journal.records.len()) else {
            return apply(self);
        };
        let (applied, mut changes) = self.watching(apply);
        changes.extend(answer.body["toast"]["content"].as_str().map(|words| Change {
            thing: Thing::personal(Kind::Toast, number.to_string(), &person.name, words.to_owned()),
            removed: false,
        }));
        self.keep(Record { changes, ..Record::default() });
        applied
    }
}
