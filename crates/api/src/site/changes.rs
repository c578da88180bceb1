//! What a version changed, and what the group has corrected since.

use app::wording::Revision;
use axum::Json;
use axum::extract::{Path, State};
use domain::id::TaskId;
use domain::revise::{Correction, Difference};
use domain::task::Task;
use serde::Serialize;
use utoipa::ToSchema;

use super::Shared;
use super::login::Caller;
use super::problem::{Outcome, Problem};

#[derive(Serialize, ToSchema)]
pub struct Corrected {
    /// Empty, as `old` is, for a recalled message that only backed a fact up.
    subject: String,
    old: String,
    /// Null where the message was recalled.
    new: Option<String>,
    places: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Changes {
    changes: Vec<Changed>,
}

/// `before` is empty for what is new, and `after` for what is gone.
#[derive(Serialize, ToSchema)]
struct Changed {
    place: String,
    before: String,
    after: String,
}

impl Corrected {
    pub fn all(task: &Task) -> Vec<Self> {
        let place = |spot| Revision::Spot(spot).words(task.request.language);
        let mut all = Vec::new();
        for correction in &task.changes.noticed {
            let Correction { subject, old, spots, .. } = correction;
            all.push(Self {
                subject: subject.clone(),
                old: old.clone(),
                new: correction.new_value().map(|new| new.shown().to_owned()),
                places: spots.iter().map(place).collect(),
            });
        }
        all
    }
}

/// How a version differs from the one before it.
#[utoipa::path(get, path = "/api/tasks/{id}/versions/{number}/changes", params(("id" = String, Path), ("number" = u32, Path)), responses((status = 200, body = Changes), (status = 404, body = Problem)))]
pub async fn changes(
    State(shared): State<Shared>,
    caller: Caller,
    Path((id, number)): Path<(TaskId, u32)>,
) -> Outcome<Json<Changes>> {
    let task = shared.task(&caller, &id).await?;
    let found = shared.site.reader(&task).changes(number).await?.ok_or_else(Problem::not_found)?;
    let worded = |change: Difference| Changed {
        place: Revision::places(&change, task.request.language),
        before: change.before,
        after: change.after,
    };
    Ok(Json(Changes { changes: found.into_iter().map(worded).collect() }))
}
