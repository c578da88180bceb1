//! A trial in a real tenant: the client keeps its calls, to report on them and to remove what they made.

use app::Result;
use reqwest::Method;
use serde_json::Value;

use super::{Client, Settings};
use crate::event::text;

pub(crate) struct Recorded {
    method: Method,
    path: Vec<String>,
    outcome: Result<Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Area {
    History,
    Messages,
    Cards,
    Document,
    Whiteboard,
    Slides,
}

/// How the calls of one area went. It holds no id, and nothing that was sent or read.
pub struct Finding {
    pub area: Area,
    pub calls: usize,
    /// Each route that was refused, with Feishu's code and words.
    pub refusals: Vec<String>,
}

impl Recorded {
    pub fn new(method: Method, path: &[&str], outcome: Result<Value>) -> Self {
        Self { method, path: path.iter().map(|&segment| segment.to_owned()).collect(), outcome }
    }

    fn segments(&self) -> Vec<&str> {
        self.path.iter().map(String::as_str).collect()
    }

    fn area(&self) -> Area {
        match self.segments()[..] {
            ["cardkit", ..] => Area::Cards,
            ["im", _, "messages", _] if self.method == Method::PATCH => Area::Cards,
            ["im", ..] if self.method == Method::GET => Area::History,
            ["board", ..] => Area::Whiteboard,
            ["drive", _, "medias" | "import_tasks", ..] => Area::Slides,
            ["docx" | "drive", ..] => Area::Document,
            _ => Area::Messages,
        }
    }

    fn refusal(&self) -> Option<String> {
        let detail = self.outcome.as_ref().err()?.clone().into_failure().detail;
        let is_word = |segment: &str| {
            segment.len() <= 2 || segment.chars().all(|c| c.is_ascii_lowercase() || c == '_')
        };
        let route: Vec<_> = self
            .segments()
            .into_iter()
            .map(|segment| if is_word(segment) { segment } else { ":id" })
            .collect();
        Some(format!("{} {}: {detail}", self.method, route.join("/")))
    }

    /// The type and the id of what it made.
    fn made(&self) -> Option<(&'static str, String)> {
        let data = &self.outcome.as_ref().ok()?["data"];
        match self.segments()[..] {
            ["im", _, "messages", ..] if self.method == Method::POST => {
                Some(("message", text(&data["message_id"])?))
            }
            ["docx", _, "documents"] => Some(("docx", text(&data["document"]["document_id"])?)),
            ["drive", _, "import_tasks", _] => Some(("slides", text(&data["result"]["token"])?)),
            _ => None,
        }
    }
}

impl Client {
    pub fn for_trial(settings: Settings) -> Result<Self> {
        let mut client = Self::new(settings)?;
        client.transport.calls = Some(Default::default());
        Ok(client)
    }

    fn recorded<T>(&self, read: impl Fn(&Recorded) -> Option<T>) -> Vec<T> {
        let calls =
            self.transport.calls.as_ref().map(|calls| calls.lock().expect("no holder panics"));
        calls.iter().flat_map(|calls| calls.iter()).filter_map(read).collect()
    }

    pub fn findings(&self) -> [Finding; 6] {
        use Area::*;
        [History, Messages, Cards, Document, Whiteboard, Slides].map(|area| {
            let calls = self.recorded(|call| (call.area() == area).then(|| call.refusal()));
            let mut refusals: Vec<_> = calls.iter().flatten().cloned().collect();
            refusals.sort();
            refusals.dedup();
            Finding { area, calls: calls.len(), refusals }
        })
    }

    /// Recalls the trial's messages and deletes its files. Returns each one's type, and how that went.
    pub async fn clean_up(&self) -> Vec<(&'static str, Result<()>)> {
        let (mut made, mut outcomes) = (self.recorded(Recorded::made), Vec::new());
        made.sort();
        made.dedup();
        for (kind, id) in made {
            let (path, file_type) = match kind {
                "message" => (["im", "v1", "messages", &id], None),
                _ => (["drive", "v1", "files", &id], Some(kind)),
            };
            let deleted = self
                .transport
                .call(Method::DELETE, &path, |call| call.query(&[("type", file_type)]));
            outcomes.push((kind, deleted.await.map(drop).map_err(Into::into)));
        }
        outcomes
    }
}
