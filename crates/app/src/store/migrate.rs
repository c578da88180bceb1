//! Reading format 1: the one place that knows its shapes. A record is migrated each time it is
//! read, and is stored in today's format when it is next written.

use serde_json::{Value, json};

use crate::ports::Key;

/// The jobs that are done in a person's queue.
const PERSONAL: [&str; 9] = [
    "obey",
    "alert",
    "late",
    "end_focus",
    "appointment",
    "look_at_calendar",
    "schedule",
    "approval",
    "case",
];

pub(super) fn item(key: &Key, data: &mut Value) {
    let kind = |name: &'_ str| name.split('#').next().unwrap_or_default().to_owned();
    match (&*kind(&key.partition), &*kind(&key.sort)) {
        ("task", "state") => task(data),
        ("task", "event") => event(&mut data["event"]),
        ("task", "card") => fill(data, json!({"called": []})),
        ("task", "published") if key.sort == "published#document" => {
            fill(data, json!({"told": []}))
        }
        ("task", "published") => fill(data, json!({"notices": []})),
        ("chat", "job") => {
            rename(data, "work", "job");
            job(&mut data["job"])
        }
        ("chat", "timer") => timer(data),
        ("chat", "lease") => fill(data, json!({"deaths": 0})),
        ("person", "tokens") => fill(data, json!({"renewing": false})),
        ("person", "approval") => {
            fill(data, json!({"request": ""}));
            rename(data, "request", "request_id");
            rename(data, "case", "request");
        }
        ("person", "asking") => rename(data, "case", "request"),
        ("answers", _) => rename(data, "errand", "task"),
        _ => {}
    }
}

pub(super) fn file(path: &str, data: &mut Value) {
    let name = path.rsplit('/').next().unwrap_or_default();
    match name.split(['-', '.']).next().unwrap_or_default() {
        "pack" => fill(data, json!({"sources": [], "pictures": [], "read_at": 0})),
        "planned" => plan(data),
        "edited" => {
            plan(&mut data["planned"]);
            edition(&mut data["edition"])
        }
        "final" => edition(&mut data["edition"]),
        // What `run` leaves in its folder.
        _ if name == ".larkpilot-task.json" => {
            fill(data, json!({"masters": {}}));
            task(&mut data["task"])
        }
        _ => {}
    }
}

/// A voice message and a template each had a field of their own, and are now kinds of job.
fn task(task: &mut Value) {
    let Some(fields) = task.as_object_mut() else { return };
    let voice = fields.remove("listens_to").filter(Value::is_object).map(|mut heard| {
        message(&mut heard);
        json!({"listen": heard})
    });
    let template = fields
        .remove("takes_template")
        .filter(|takes| takes == true)
        .map(|_| json!("adopt_template"));
    let job = voice.or(template).or(fields.remove("errand"));
    fields.extend(job.map(|job| ("job".to_owned(), job)));
    fill(
        task,
        json!({
            "private": false, "unattended": false, "stops_at_plan": false, "streams": false,
            "confirmed": false, "has_deck": false, "recalled": false, "acknowledged": false,
            "turn": 0, "started_at": 0, "published": 0, "gaps": [], "versions": [],
            "sources": {}, "decisions": {}, "team": {}, "changes": {},
        }),
    );
    delivery(&mut task["delivery"]);
    self::task(&mut task["last_delivered"]);
}

fn event(event: &mut Value) {
    match event["type"].as_str() {
        Some("planned") => fill(event, json!({"preview": {}})),
        Some("delivered") => delivery(&mut event["delivery"]),
        _ => {}
    }
}

fn delivery(delivery: &mut Value) {
    fill(
        delivery,
        json!({"links": [], "sources": [], "next_steps": [], "gates": [], "changes": [], "more_changes": 0}),
    );
}

fn message(message: &mut Value) {
    fill(message, json!({"mentions": [], "kind": "words", "broadcast": false}));
}

fn job(job: &mut Value) {
    if let Some(inner) = job.get_mut("chore") {
        *job = inner.take();
        timer(job);
    } else if let Some(read) = job.get_mut("read") {
        message(read);
    } else if let Some(answer) = job.get_mut("answer") {
        rename(answer, "errand", "task");
    }
}

/// Timers held a second enum of jobs, which is now part of the first.
fn timer(job: &mut Value) {
    let name = job.as_str().or_else(|| job.as_object()?.keys().next().map(String::as_str));
    if name.is_some_and(|name| PERSONAL.contains(&name)) {
        rename(job, "case", "tools");
        rename(job, "obey", "command");
        job.get_mut("command").into_iter().for_each(|typed| rename(typed, "order", "command"));
        *job = json!({"personal": job.take()});
    }
}

fn plan(plan: &mut Value) {
    fill(plan, json!({"usual_outline": false, "is_written": false}));
}

fn edition(edition: &mut Value) {
    fill(edition, json!({"open": []}));
}

/// Adds the fields that an older record lacks. Anything but an object stays as it is.
fn fill(record: &mut Value, missing: Value) {
    if let (Some(fields), Value::Object(missing)) = (record.as_object_mut(), missing) {
        for (name, value) in missing {
            fields.entry(name).or_insert(value);
        }
    }
}

fn rename(record: &mut Value, old: &str, new: &str) {
    if let Some(fields) = record.as_object_mut()
        && let Some(value) = fields.remove(old)
    {
        fields.insert(new.to_owned(), value);
    }
}

#[cfg(test)]
mod tests {
    use domain::job::StepJob;
    use domain::personal_command::PersonalCommand;
    use domain::task::Task;
    use serde::de::DeserializeOwned;

    use super::*;
    use crate::jobs::{Job, PersonalJob, Queued};
    use crate::ports::Item;

    fn read<T: DeserializeOwned>(partition: &str, sort: &str, data: Value) -> T {
        let body = json!({"format": 1, "data": data}).to_string();
        Item { key: Key::new(partition, sort), version: 1, body, due: None, expires: None }
            .value()
            .unwrap()
    }

    fn place() -> Value {
        json!({"chat_id": "oc_1", "message_id": "om_1", "thread_id": null})
    }

    fn task_with(field: &str, value: Value) -> Task {
        let old = json!({
            "id": "t1", "state": "noticed", "owner": "ou_1", "place": place(),
            "request": domain::request::Request::parse(""), "revision": 1, "attempt": 1,
            "workflow": "assist", "asked_at": 5, "updated_at": 5, "events": 1, field: value,
        });
        read("task#t1", "state", old)
    }

    #[test]
    fn each_kind_of_hidden_task_keeps_its_job() {
        let voice = json!({
            "place": place(), "private": true, "sender_id": "ou_1", "sent_at": 5, "text": "",
            "possible_bots": [], "kind": "voice", "sound": "file_1",
        });
        let job = |field, value| task_with(field, value).job.map(|job| *job);
        assert!(
            matches!(job("listens_to", voice), Some(StepJob::Listen(heard)) if heard.sound.is_some())
        );
        assert_eq!(job("takes_template", json!(true)), Some(StepJob::AdoptTemplate));
        assert_eq!(job("errand", json!("erase")), Some(StepJob::Erase));
        assert_eq!(job("takes_template", json!(false)), None);
    }

    #[test]
    fn a_timer_and_a_waiting_job_still_do_what_they_were_set_for() {
        let timer = |old: Value| {
            let waiting: Queued =
                read("chat#ou_1", "job#1", json!({"work": {"chore": old}, "failures": 0}));
            let rung: Job = read("chat#ou_1", "timer#x", old);
            assert_eq!(json!(waiting.job), json!(rung));
            rung
        };
        let personal = |old| match timer(old) {
            Job::Personal(job) => *job,
            other => panic!("{other:?}"),
        };
        assert!(matches!(timer(json!("compact")), Job::Compact));
        assert!(
            matches!(timer(json!({"prune": {"task": "t1"}})), Job::Prune { task } if &*task == "t1")
        );
        assert!(matches!(personal(json!({"schedule": 2})), PersonalJob::Schedule(2)));
        assert!(matches!(personal(json!("look_at_calendar")), PersonalJob::LookAtCalendar));
        assert!(matches!(
            personal(json!({"case": domain::tools::ToolRequest::default()})),
            PersonalJob::Tools(_)
        ));
        let typed =
            personal(json!({"obey": {"order": "focus_off", "language": null, "group": null}}));
        assert!(matches!(typed, PersonalJob::Command { command: PersonalCommand::FocusOff, .. }));
    }

    #[test]
    fn an_approval_keeps_its_request_and_that_ones_id() {
        let new: Value =
            read("person#ou_1", "approval#1", json!({"request": "t1", "case": {"id": "t1"}}));
        assert_eq!(new, json!({"request_id": "t1", "request": {"id": "t1"}}));
    }
}
