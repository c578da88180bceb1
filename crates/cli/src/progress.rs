//! Progress on the terminal, read from the tasks' event logs.

use std::time::Duration;

use anyhow::{Result, bail};
use app::ports::Item;
use app::store::Db;
use app::tasks::{LogEntry, Tasks};
use app::wording::{Label, Say, say};
use domain::id::TaskId;
use domain::language::Language;
use domain::task::{Event, Failure, Standing, State, Task};
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;

const DIGEST_HINT: &str =
    "\nRun it again, or add --digest for a digest of quotes, which needs no model.";

fn english(what: &Say) -> String {
    say(Language::En, what)
}

pub fn explained(failure: &Failure) -> String {
    let cause = english(&Say::Cause(failure.cause));
    if failure.detail.is_empty() { cause } else { format!("{cause} ({})", failure.detail) }
}

pub fn in_words(error: app::Error) -> anyhow::Error {
    match error {
        app::Error::Fatal(message) => anyhow::anyhow!(message),
        error => anyhow::anyhow!(explained(&error.into_failure())),
    }
}

pub fn line(event: &Event) -> Option<String> {
    Some(match event {
        Event::Reached { stage, .. } => {
            format!("{:<8} {}", format!("{stage:?}"), english(&Say::Stage(*stage)))
        }
        Event::Delivered { delivery, .. } => {
            format!("Done     {}", english(&Say::Findings(delivery)))
        }
        Event::Failed { failure, .. } => format!("Failed   {}", explained(failure)),
        Event::Acted { by, act, .. } => {
            let name = format!("{act:?}");
            let who = if by.standing == Standing::Operator { "by operator" } else { "in the chat" };
            format!("{:<8} {who}", name.split(['(', ' ']).next().unwrap_or_default())
        }
        Event::Considered { suggestion: Some(_), .. } => "Offered".to_owned(),
        Event::Considered { .. } => "Silent   the wish did not pass its check".to_owned(),
        Event::Blocked { .. } => "Blocked  the chat cannot be read".to_owned(),
        Event::Archived { .. } => "Archived".to_owned(),
        Event::Recalled => "Recalled".to_owned(),
        Event::Forgot => "Forgot   words that were recalled or erased".to_owned(),
        Event::Corrected { .. } => "Noticed  a change to what is cited".to_owned(),
        Event::Overtaken { .. } => "Noticed  the chat has moved on".to_owned(),
        Event::Delayed { delay, .. } => {
            format!("Waiting  {}", Label::Delay((*delay)?).words(Language::En))
        }
        Event::Started | Event::Planned { .. } | Event::Unchanged { .. } => return None,
    })
}

/// Reports every task for as long as the store is open.
pub async fn report_all(mut stream: Receiver<Item>) {
    loop {
        match stream.recv().await {
            Ok(item) => {
                if let Some((entry, line)) = LogEntry::of(&item)
                    .and_then(|entry| line(&entry.event).map(|line| (entry, line)))
                {
                    note!("{} {line}", entry.task);
                }
            }
            Err(RecvError::Lagged(_)) => {}
            Err(RecvError::Closed) => return,
        }
    }
}

/// Reports one task until it ends or waits for its owner, and returns it unless it came to nothing.
pub async fn follow(db: &Db, stream: &mut Receiver<Item>, id: &TaskId) -> Result<Task> {
    loop {
        // The state decides, since the stream may skip. It is read whenever the stream is idle.
        if let Ok(Ok(item)) = tokio::time::timeout(Duration::from_millis(200), stream.recv()).await
        {
            let Some(entry) = LogEntry::of(&item).filter(|entry| entry.task == id) else {
                continue;
            };
            if let Some(line) =
                line(&entry.event).filter(|_| !matches!(entry.event, Event::Failed { .. }))
            {
                note!("{line}");
            }
            if matches!(entry.event, Event::Started | Event::Reached { .. } | Event::Planned { .. })
            {
                continue;
            }
        }
        match Tasks(db).get(id).await? {
            Some(ref task @ Task { failure: Some(ref failure), .. }) => {
                let offers_digest = task.unattended && task.can_fall_back_to_digest();
                bail!("{}{}", explained(failure), if offers_digest { DIGEST_HINT } else { "" })
            }
            Some(Task { state: State::Cancelled, .. }) => bail!("the task was cancelled"),
            Some(task) if matches!(task.state, State::Delivered | State::WaitingForUser) => {
                return Ok(task);
            }
            _ => {}
        }
    }
}

pub fn report_notices(task: &Task) {
    for notice in task.delivery.iter().flat_map(|delivery| &delivery.notices) {
        note!("Note     {}", english(&Say::Notice(notice)));
    }
}
