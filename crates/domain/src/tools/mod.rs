//! Office tools: which requests are theirs, the state of one, and what a tool can answer.

mod approval;
mod fault;
mod request;
mod table;
mod topic;

pub use approval::{ApprovalNews, ApprovalState};
pub use fault::Fault;
pub use request::{Call, Object, Step, ToolRequest};
use serde::{Deserialize, Serialize};
pub use table::{Edit, Entry, Home, Records, Table, Totals};
pub use topic::{Topic, asks_for_a_reply, asks_for_tasks, names_a_table, topics};

/// What reading found.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    pub title: String,
    pub lines: Vec<Line>,
    /// How many more there were.
    pub more: usize,
    pub totals: Option<Totals>,
    /// What later calls may now open.
    pub objects: Vec<Object>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Line {
    pub text: String,
    pub url: Option<String>,
    /// Unix milliseconds.
    pub at: Option<i64>,
}

/// Exactly what a write will do. An approval binds to all of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The table, calendar or mailbox.
    pub target: String,
    pub diff: Vec<Difference>,
    /// Whatever else the tool needs to carry it out.
    pub plan: serde_json::Value,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    pub label: String,
    /// `None` for something new.
    pub old: Option<String>,
    pub new: String,
}

impl Finding {
    /// The first `most` of them.
    pub fn of(title: impl Into<String>, lines: impl Iterator<Item = Line>, most: usize) -> Self {
        let mut lines: Vec<_> = lines.collect();
        let more = lines.split_off(most.min(lines.len())).len();
        Self { title: title.into(), lines, more, ..Self::default() }
    }

    pub fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        let totals = self.totals.iter_mut().flat_map(|totals| {
            let groups = totals.groups.iter_mut().map(|(name, _)| name);
            groups.chain([&mut totals.by]).chain(&mut totals.of)
        });
        self.lines.iter_mut().map(|line| &mut line.text).chain([&mut self.title]).chain(totals)
    }
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl Change {
    /// The label of the line that names the row of a table that is to change.
    pub const ROW: &str = "row";

    /// That line, if this changes a row, and the lines of what changes.
    pub fn row_and_values(&self) -> (Option<&Difference>, &[Difference]) {
        match &self.diff[..] {
            [row, values @ ..]
                if row.label == Self::ROW && values.iter().any(|it| it.old.is_some()) =>
            {
                (Some(row), values)
            }
            values => (None, values),
        }
    }

    /// For a call of which no more is known than its arguments.
    pub fn showing(target: &str, arguments: serde_json::Value) -> Self {
        let shown = |(name, value): (&String, &serde_json::Value)| {
            Difference::new(name, value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        };
        let diff = arguments.as_object().into_iter().flatten().map(shown).collect();
        Self { target: target.to_owned(), diff, plan: arguments }
    }

    pub fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        let values = self
            .diff
            .iter_mut()
            .flat_map(|line| line.old.iter_mut().chain([&mut line.label, &mut line.new]));
        values.chain([&mut self.target])
    }
}

impl Difference {
    pub fn new(label: impl Into<String>, new: impl Into<String>) -> Self {
        Self { label: label.into(), old: None, new: new.into() }
    }
}

/// Every string in a JSON value, but for its keys.
pub fn strings(value: &mut serde_json::Value) -> Vec<&mut String> {
    use serde_json::Value;
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter_mut().flat_map(strings).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}
