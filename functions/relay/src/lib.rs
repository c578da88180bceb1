//! The relay: it tells a task's viewers that the task has changed, and never knows how.
//!
//! `GET /tasks/{id}` is a viewer's stream, and `POST /tasks/{id}` a notice for them.

mod hub;
mod ticket;

use ticket::Ticket;
use worker::{Context, Date, Env, Request, Response, ResponseBuilder, Result, event};

/// A request is checked here, so that a stranger's wakes no Durable Object.
#[event(fetch)]
async fn fetch(request: Request, env: Env, _context: Context) -> Result<Response> {
    let key = env.secret("RELAY_KEY").map(|key| key.to_string()).unwrap_or_default();
    if key.trim().is_empty() {
        return refusal(503, "RELAY_KEY is not set");
    }
    match Ticket::check(&request, key.trim(), Date::now().as_millis()) {
        Some(task) => {
            env.durable_object("HUBS")?.get_by_name(&task)?.fetch_with_request(request).await
        }
        None => refusal(403, "the signature is wrong or has expired"),
    }
}

/// Any page may read an answer: the right to it is in the address, and no cookie is involved.
fn answer() -> Result<ResponseBuilder> {
    ResponseBuilder::new()
        .with_header("access-control-allow-origin", "*")?
        .with_header("cache-control", "no-store, no-transform")
}

fn refusal(status: u16, why: &str) -> Result<Response> {
    answer()?.error(why, status)
}
