//! The directory, people's calendars, and buzzing them.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Answered, Call, data};
use crate::card::items;
use crate::refusal::{Refusal, ensure, invalid, refusal, valid};
use crate::{Person, Tenant};

/// The longest span of the view of instances, in seconds.
const LONGEST_VIEW: i64 = 40 * 24 * 3600;

#[derive(Debug, Clone)]
pub struct Department {
    pub id: String,
    pub name: String,
    /// The superior of the other members.
    pub leader: Person,
    pub members: Vec<Person>,
}

/// An event in a person's primary calendar, in Unix milliseconds.
#[derive(Debug, Clone)]
pub struct Appointment {
    pub person: Person,
    pub title: String,
    pub from: i64,
    pub until: i64,
}

pub(super) fn user(tenant: &mut Tenant, call: &Call) -> Answered {
    call.choice("user_id_type", &["open_id"])?;
    let person =
        tenant.person_by_id(&call.id).ok_or_else(|| refusal(41_050, "no user authority error"))?;
    let mut user = json!({"open_id": person.open_id, "name": person.name, "department_ids": ["0"]});
    let holds = |department: &&Department| {
        department.leader == *person || department.members.contains(person)
    };
    if let Some(department) = tenant.departments.iter().find(holds) {
        user["department_ids"] = json!([department.id]);
        if department.leader != *person {
            user["leader_user_id"] = json!(department.leader.open_id);
        }
    }
    data(json!({"user": user}))
}

pub(super) fn department(tenant: &mut Tenant, call: &Call) -> Answered {
    let found = tenant.departments.iter().find(|department| department.id == call.id);
    let Department { id, name, leader, .. } =
        found.ok_or_else(|| refusal(40_004, "no dept authority error"))?;
    data(
        json!({"department": {"open_department_id": id, "name": name, "leader_user_id": leader.open_id}}),
    )
}

fn calendar_id(tenant: &Tenant, call: &Call) -> String {
    format!("feishu.cn_{}", tenant.caller(call).unwrap_or(&tenant.app.bot).open_id)
}

pub(super) fn primary(tenant: &mut Tenant, call: &Call) -> Answered {
    data(
        json!({"calendars": [{"calendar": {"calendar_id": calendar_id(tenant, call), "type": "primary"}}]}),
    )
}

pub(super) fn instances(tenant: &mut Tenant, call: &Call) -> Answered {
    ensure(call.id == calendar_id(tenant, call), 191_002, "no calendar access_role")?;
    let [from, until] =
        ["start_time", "end_time"].map(|name| call.number(name)?.ok_or_else(|| invalid(name)));
    let (from, until) = (from?, until?);
    valid((1..=LONGEST_VIEW).contains(&until.saturating_sub(from)), "end_time")?;
    let overlaps = |event: &&Appointment| {
        Some(&event.person) == tenant.caller(call)
            && event.from / 1000 < until
            && event.until / 1000 > from
    };
    let time = |at: i64| json!({"timestamp": (at / 1000).to_string(), "timezone": "Asia/Shanghai"});
    let link = format!("{}/calendar", tenant.origin);
    let instance = |event: &Appointment| json!({"app_link": link, "summary": event.title, "status": "confirmed", "start_time": time(event.from), "end_time": time(event.until)});
    data(
        json!({"items": tenant.appointments.iter().filter(overlaps).map(instance).collect::<Value>()}),
    )
}

pub(super) fn buzz(tenant: &mut Tenant, call: &Call) -> Answered {
    valid(call.param("user_id_type") == Some("open_id"), "user_id_type")?;
    ensure(
        tenant.hidden.sent_at.contains_key(&call.id),
        230_012,
        "Bot is NOT the sender of the message",
    )?;
    let people: Vec<_> =
        items(&call.body["user_id_list"]).iter().filter_map(Value::as_str).collect();
    valid((1..=200).contains(&people.len()), "user_id_list")?;
    let chat = tenant.find_message(&call.id).and_then(|message| tenant.chats.get(&message.chat_id));
    let is_there = |id: &&str| {
        chat.is_some_and(|chat| chat.members.iter().any(|member| member.open_id == *id))
    };
    let (there, strangers): (Vec<_>, Vec<_>) = people.into_iter().partition(is_there);
    tenant.buzzes.extend(there.into_iter().map(|person| (call.id.clone(), person.to_owned())));
    data(json!({"invalid_user_id_list": strangers}))
}

/// Its id is its position.
pub(super) fn add_event(tenant: &mut Tenant, call: &Call) -> Answered {
    ensure(call.id == calendar_id(tenant, call), 191_002, "no calendar access_role")?;
    let [from, until] = ["start_time", "end_time"].map(|name| {
        let seconds = call.body[name]["timestamp"].as_str().and_then(|at| at.parse::<i64>().ok());
        seconds.and_then(|seconds| seconds.checked_mul(1000)).ok_or_else(|| invalid(name))
    });
    let (person, title) = (tenant.person_of(call)?, call.text("summary")?.to_owned());
    let (from, until, id) = (from?, until?, tenant.appointments.len().to_string());
    valid(from < until, "end_time")?;
    tenant.appointments.push(Appointment { person, title, from, until });
    data(json!({"event": {"event_id": id, "app_link": format!("{}/calendar/{id}", tenant.origin)}}))
}

/// Each guest gets a copy in their own calendar.
pub(super) fn invite(tenant: &mut Tenant, call: &Call) -> Answered {
    let event = call.part.parse().ok().and_then(|at: usize| tenant.appointments.get(at));
    let event = event.filter(|event| Some(&event.person) == tenant.caller(call));
    let event = event.ok_or_else(|| refusal(193_001, "event not found"))?;
    let copy = |guest: &Value| {
        let person = guest["user_id"].as_str().and_then(|id| tenant.person_by_id(id));
        let person =
            person.filter(|_| guest["type"] == "user").ok_or_else(|| invalid("attendees"))?;
        Ok(Appointment { person: person.clone(), ..event.clone() })
    };
    let copies =
        items(&call.body["attendees"]).iter().map(copy).collect::<Result<Vec<_>, Refusal>>()?;
    tenant.appointments.extend(copies);
    data(json!({"attendees": call.body["attendees"]}))
}

pub(super) fn busy(tenant: &mut Tenant, call: &Call) -> Answered {
    let [from, until] = ["time_min", "time_max"].map(|name| {
        call.text(name)?.parse().map(Timestamp::as_millisecond).map_err(|_| invalid(name))
    });
    let (from, until, person) = (from?, until?, call.text("user_id")?);
    let time = |at| Timestamp::from_millisecond(at).unwrap_or_default().to_string();
    let events = tenant.appointments.iter();
    let events = events
        .filter(|event| event.person.open_id == person && event.from < until && event.until > from);
    let spans =
        events.map(|event| json!({"start_time": time(event.from), "end_time": time(event.until)}));
    data(json!({"freebusy_list": spans.collect::<Value>()}))
}
