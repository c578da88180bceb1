//! What a task's card shows. The chat adapter turns it into the platform's JSON.

use domain::content::Format;
use domain::language::excerpt;
use domain::task::{Delivery, State, Task};
use serde::{Deserialize, Serialize};

use crate::wording::{Say, say};

/// Characters of a request or an error that a card repeats.
const EXCERPT: usize = 200;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Card {
    pub tone: Tone,
    pub title: String,
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Tone {
    Working,
    Done,
    Failed,
    Quiet,
}

/// Every string is shown as it is, never as markup.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum Part {
    Text(String),
    Note(String),
    Mention { open_id: String },
    Rule,
    Button { label: String, click: Click },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Click {
    pub op: Op,
    pub task: String,
    pub attempt: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Op {
    Retry,
    Cancel,
}

pub(crate) fn of_task(task: &Task) -> Card {
    let words = |what: &Say| say(task.request.language, what);
    let button = |op, label: &Say| Part::Button {
        label: words(label),
        click: Click { op, task: task.id.clone(), attempt: task.attempt },
    };
    let owner = Part::Mention { open_id: task.owner.clone() };
    let asked = Part::Note(words(&Say::Asked(&excerpt(&task.request.text, EXCERPT))));
    let (tone, parts) = match (task.state, &task.delivery, &task.failure) {
        (State::Delivered, Some(delivery), _) => {
            let mut parts = vec![owner];
            parts.extend(delivered(task, delivery));
            parts.push(asked);
            (Tone::Done, parts)
        }
        (State::Failed, _, Some(failure)) => {
            let detail =
                (!failure.detail.is_empty()).then(|| Part::Note(excerpt(&failure.detail, EXCERPT)));
            let mut parts = vec![owner, Part::Text(words(&Say::Cause(failure.cause)))];
            parts.extend(detail.into_iter().chain([asked, button(Op::Retry, &Say::Retry)]));
            (Tone::Failed, parts)
        }
        (State::Cancelled, ..) => (Tone::Quiet, vec![asked]),
        _ => {
            let making = Part::Text(words(&Say::Making(&task.request.deliverables)));
            (Tone::Working, vec![making, asked, button(Op::Cancel, &Say::Cancel)])
        }
    };
    Card { tone, title: words(&Say::State(task.state)), parts }
}

fn delivered(task: &Task, delivery: &Delivery) -> Vec<Part> {
    let words = |what: &Say| say(task.request.language, what);
    let file = |format: &Format| words(&Say::File(*format));
    let mut parts = vec![
        Part::Text(words(&Say::Findings(delivery))),
        Part::Text(delivery.files.iter().map(file).collect::<Vec<_>>().join("\n")),
        Part::Rule,
    ];
    parts.extend(delivery.notices.iter().map(|notice| Part::Note(words(&Say::Notice(notice)))));
    parts
}

impl Card {
    /// For a chat that refuses the card itself.
    pub fn as_text(&self) -> String {
        let lines = self.parts.iter().filter_map(|part| match part {
            Part::Text(text) | Part::Note(text) => Some(text.as_str()),
            _ => None,
        });
        std::iter::once(self.title.as_str()).chain(lines).collect::<Vec<_>>().join("\n")
    }
}
