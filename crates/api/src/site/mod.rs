//! The site's routes. `docs/openapi.json` is generated from them.

mod assets;
mod changes;
mod content;
mod drafts;
mod events;
mod group;
mod live;
mod login;
mod mcp;
mod memory;
mod personal;
mod problem;
mod share;
mod tasks;
mod tools;
mod versions;
mod voice;
mod workbench;

use std::sync::Arc;

use app::site::Site;
pub use assets::assets;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderValue, header};
use axum::response::Response;
use axum::{Router, middleware};
pub use events::Pace;
pub use mcp::McpServer;
use utoipa::OpenApi;
use utoipa::openapi::security::{ApiKey, ApiKeyValue, SecurityScheme};
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouterExt};
use utoipa_axum::routes;

const BODY_BYTES: usize = 64 * 1024;
/// The canvas keeps its images at `data:` addresses.
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'; img-src 'self' data:";
/// For a picture or a page that is whole in itself, and may run and load nothing.
const INERT: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'; sandbox";

#[derive(Clone)]
struct Shared {
    site: Arc<Site>,
    pace: Pace,
}

#[derive(OpenApi)]
#[openapi(
    info(
        title = "LarkPilot",
        description = "The session is a cookie from /auth/login. Every POST and DELETE also needs the header X-CSRF-Token, from /api/me. Times are Unix milliseconds. A task that the caller may not see is 404."
    ),
    security(("session" = [])),
    components(schemas(problem::Problem))
)]
struct Description;

fn described() -> OpenApiRouter<Shared> {
    OpenApiRouter::with_openapi(Description::openapi())
        .routes(routes!(login::begin))
        .routes(routes!(login::finish))
        .routes(routes!(login::log_out))
        .routes(routes!(login::me))
        .routes(routes!(voice::hear))
        .routes(routes!(workbench::groups))
        .routes(routes!(workbench::list, workbench::start))
        .routes(routes!(drafts::messages))
        .routes(routes!(drafts::submit).layer(DefaultBodyLimit::max(drafts::BODY_BYTES)))
        .routes(routes!(group::answers, group::ask))
        .routes(routes!(group::record, group::update_record))
        .routes(routes!(group::mark))
        .routes(routes!(group::carry_out))
        .routes(routes!(tasks::show))
        .routes(routes!(tasks::act))
        .routes(routes!(events::stream))
        .routes(routes!(events::log))
        .routes(routes!(live::read, live::edit).layer(DefaultBodyLimit::max(live::EDIT_BODY_BYTES)))
        .routes(routes!(live::follow))
        .routes(routes!(live::appear))
        .routes(routes!(versions::brief))
        .routes(routes!(versions::version))
        .routes(routes!(changes::changes))
        .routes(routes!(versions::citation))
        .routes(routes!(versions::picture))
        .routes(routes!(versions::file))
        .routes(routes!(personal::focus, personal::start_focus, personal::end_focus))
        .routes(routes!(personal::feedback))
        .routes(routes!(personal::whitelist))
        .routes(routes!(personal::unlist))
        .routes(routes!(personal::triage))
        .routes(routes!(personal::drafts, personal::draft))
        .routes(routes!(personal::unschedule))
        .routes(routes!(memory::remembered))
        .routes(routes!(memory::note))
        .routes(routes!(memory::forget))
        .routes(routes!(memory::documents, memory::import))
        .routes(routes!(memory::search))
        .routes(routes!(memory::discard))
        .routes(routes!(memory::skills))
        .routes(routes!(memory::edit_skill, memory::drop_skill))
        .routes(routes!(memory::source))
        .routes(routes!(tools::approvals))
        .routes(routes!(tools::decide))
        .routes(routes!(tools::audit))
        .routes(routes!(tools::connections))
        .routes(routes!(tools::bind_mailbox, tools::drop_mailbox))
        .routes(routes!(tools::new_token, tools::drop_token))
        .routes(routes!(share::make, share::revoke))
        .routes(routes!(share::pin))
        .routes(routes!(share::page))
}

pub fn openapi() -> serde_json::Result<String> {
    let mut description = described().into_openapi();
    let cookie = SecurityScheme::ApiKey(ApiKey::Cookie(ApiKeyValue::new(login::SESSION)));
    description.components.get_or_insert_default().add_security_scheme("session", cookie);
    description.to_pretty_json()
}

/// `assets` are the static site's routes, where this process serves those too.
pub fn router(site: Site, pace: Pace, assets: Router) -> Router {
    let policy = policy(&site);
    let shared = Shared { site: Arc::new(site), pace };
    let routes: Router = Router::from(described())
        .layer(DefaultBodyLimit::max(BODY_BYTES))
        .with_state(shared.clone());
    routes
        .clone()
        .route("/api/mcp", axum::routing::any(mcp::serve).with_state((shared, routes)))
        .merge(assets)
        .layer(middleware::map_response_with_state(policy, harden))
}

/// `SiteHeaders` in `infra/template.yaml` says the same.
fn policy(site: &Site) -> HeaderValue {
    let relay = site.relay.as_ref().map(|relay| format!(" {}", relay.origin())).unwrap_or_default();
    HeaderValue::try_from(format!("{POLICY}; connect-src 'self'{relay}"))
        .expect("an origin is plain ASCII")
}

/// A route that sets one of these itself keeps its own.
async fn harden(State(policy): State<HeaderValue>, mut response: Response) -> Response {
    response.headers_mut().entry(header::CONTENT_SECURITY_POLICY).or_insert(policy);
    for (name, value) in [
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
