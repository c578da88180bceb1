//! The workbench: a person's tasks, their figures, and starting a new one.

use std::collections::HashMap;

use app::site::Listed;
use axum::Json;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use domain::id::ChatId;
use domain::language::folded;
use domain::task::{self, Task};
use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Shared;
use super::login::Caller;
use super::problem::{Outcome, Problem};
use super::tasks::TaskSummary;

#[derive(Serialize, ToSchema)]
pub struct Group {
    id: String,
    name: String,
}

#[derive(Serialize, ToSchema)]
pub struct Workbench {
    tasks: Vec<ListedTask>,
    /// Of all the caller's tasks, whatever the query.
    figures: Figures,
}

#[derive(Serialize, ToSchema)]
struct ListedTask {
    #[serde(flatten)]
    summary: TaskSummary,
    /// The name of the group that it is in, or that a private task reads.
    group: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Figures {
    today: usize,
    /// Delivered, out of those delivered or failed.
    success_rate: Option<f64>,
    states: Vec<StateCount>,
    /// Seven, oldest first.
    days: Vec<Day>,
}

#[derive(Serialize, ToSchema)]
struct StateCount {
    #[schema(value_type = String)]
    state: task::State,
    count: usize,
}

#[derive(Serialize, ToSchema)]
struct Day {
    day: String,
    asked: usize,
    delivered: usize,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Search {
    /// Words that must all be in the title, the request, the group's name or the owner's.
    query: Option<String>,
    /// The caller's clock, by which days are counted.
    utc_offset_minutes: Option<i16>,
}

#[derive(Deserialize, ToSchema)]
pub struct Asking {
    #[schema(value_type = String)]
    group: ChatId,
    text: String,
}

impl Figures {
    fn new(tasks: &[Task], now: i64, offset: Offset) -> Self {
        let day_of = |at: i64| {
            offset.to_datetime(Timestamp::from_millisecond(at).unwrap_or_default()).date()
        };
        // An offer that nobody took up was never asked for.
        let asked: Vec<_> = tasks.iter().filter(|task| !task.is_unconfirmed()).collect();
        let count = |holds: &dyn Fn(&Task) -> bool| asked.iter().filter(|task| holds(task)).count();
        let day = |day: Date| Day {
            day: day.to_string(),
            asked: count(&|task| day_of(task.asked_at) == day),
            delivered: count(&|task| {
                task.versions.first().is_some_and(|first| day_of(first.at) == day)
            }),
        };
        let delivered = count(&|task| task.delivery.is_some());
        let ended =
            delivered + count(&|task| task.delivery.is_none() && task.state == task::State::Failed);
        let mut states: Vec<StateCount> = Vec::new();
        for task in tasks {
            match states.iter_mut().find(|counted| counted.state == task.state) {
                Some(counted) => counted.count += 1,
                None => states.push(StateCount { state: task.state, count: 1 }),
            }
        }
        let today = day_of(now);
        Self {
            today: day(today).asked,
            success_rate: (ended > 0).then(|| delivered as f64 / ended as f64),
            states,
            days: (0..7).rev().map(|ago| day(today.saturating_sub(ago.days()))).collect(),
        }
    }
}

/// The bot's groups that the caller is in.
#[utoipa::path(get, path = "/api/groups", responses((status = 200, body = Vec<Group>)))]
pub async fn groups(State(shared): State<Shared>, caller: Caller) -> Outcome<Json<Vec<Group>>> {
    let groups = shared.site.groups(&caller.visitor).await?;
    Ok(Json(
        groups.into_iter().map(|group| Group { id: group.id.into(), name: group.name }).collect(),
    ))
}

/// The caller's tasks and those of their groups, newest first.
#[utoipa::path(get, path = "/api/tasks", params(Search), responses((status = 200, body = Workbench)))]
pub async fn list(
    State(shared): State<Shared>,
    caller: Caller,
    Query(search): Query<Search>,
) -> Outcome<Json<Workbench>> {
    let offset =
        Offset::from_seconds(i32::from(search.utc_offset_minutes.unwrap_or_default()) * 60)
            .map_err(|_| {
                Problem::new(StatusCode::BAD_REQUEST, "utc_offset_minutes is out of range")
            })?;
    let all = app::site::tasks(&shared.site, &caller.visitor).await?;
    let query = folded(&search.query.unwrap_or_default());
    let (mut tasks, mut rosters) = (Vec::new(), HashMap::new());
    for Listed { task, group } in &all {
        if !rosters.contains_key(&task.place.chat_id) {
            rosters.insert(&task.place.chat_id, shared.site.names(task).await?);
        }
        let names = &rosters[&task.place.chat_id];
        let owner = names.get(&task.owner).map_or("", String::as_str);
        let words = folded(
            &[task.name(), &task.request.text, owner, group.as_deref().unwrap_or_default()]
                .join("\n"),
        );
        if query.split_whitespace().all(|word| words.contains(word)) {
            let summary = TaskSummary::new(task, &caller.visitor, names);
            tasks.push(ListedTask { summary, group: group.clone() });
        }
    }
    let all: Vec<_> = all.into_iter().map(|listed| listed.task).collect();
    Ok(Json(Workbench { tasks, figures: Figures::new(&all, shared.site.db.now(), offset) }))
}

/// Starts a task on a group's conversation. Its card appears in that group.
#[utoipa::path(post, path = "/api/tasks", request_body = Asking, responses((status = 201, body = TaskSummary), (status = 404, body = Problem), (status = 409, body = Problem)))]
pub async fn start(
    State(shared): State<Shared>,
    caller: Caller,
    Json(asking): Json<Asking>,
) -> Outcome<(StatusCode, Json<TaskSummary>)> {
    let started = shared.site.start(&caller.visitor, &asking.group, &asking.text).await?;
    let task = started.ok_or_else(Problem::not_found)?.map_err(Problem::refused)?;
    Ok((StatusCode::CREATED, Json(TaskSummary::new(&task, &caller.visitor, &Default::default()))))
}
