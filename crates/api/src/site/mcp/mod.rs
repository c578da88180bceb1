//! The MCP server. A call goes to the site's own route as the token's owner, and so meets the same checks.

mod catalog;

use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;

use app::guard::{self, AuditEntry};
use app::site::Visitor;
use app::store::Db;
use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use catalog::{Row, TABLE, Wait};
use futures_util::future::BoxFuture;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tower::ServiceExt;

use super::problem::{Outcome, Problem};
use super::{Shared, drafts};

const LONGEST_WAIT: Duration = Duration::from_secs(20);
/// A call looks again after a quarter of the time that it has waited, within these bounds.
const PAUSES: (Duration, Duration) = (Duration::from_millis(20), Duration::from_millis(500));
const TEXT_BYTES: usize = 1024 * 1024;

type Calling = dyn Fn(CallToolRequestParams) -> BoxFuture<'static, CallToolResult> + Send + Sync;

/// The tools, with whatever carries out a call.
#[derive(Clone)]
pub struct McpServer(pub Arc<Calling>);

#[derive(Clone)]
struct Session {
    routes: Router,
    visitor: Visitor,
    origin: String,
    db: Db,
}

impl ServerHandler for McpServer {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("larkpilot", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(TABLE.iter().map(Row::tool).collect()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        match TABLE.iter().any(|row| row.name == call.name) {
            true => Ok((self.0)(call).await.into()),
            false => Err(ErrorData::invalid_params("no such tool", None)),
        }
    }
}

impl Session {
    /// JSON, a string for a text, or an address for anything else.
    async fn ask(&self, method: &str, address: &str, body: &Value) -> Result<Value, String> {
        let request = Request::builder()
            .method(&*method.to_uppercase())
            .uri(address)
            .extension(self.visitor.clone());
        let request = request
            .header(header::CONTENT_TYPE, "application/json")
            .body(Body::from(body.to_string()));
        let Ok(response) =
            self.routes.clone().oneshot(request.map_err(|error| error.to_string())?).await;
        let (head, body) = response.into_parts();
        let stored = head.headers.get(header::LOCATION).and_then(|address| address.to_str().ok());
        let text = to_bytes(body, TEXT_BYTES)
            .await
            .ok()
            .and_then(|bytes| String::from_utf8(bytes.into()).ok());
        let json = text.as_deref().and_then(|text| serde_json::from_str::<Value>(text).ok());
        match (head.status, json, text) {
            (status, json, text) if status.is_client_error() || status.is_server_error() => {
                let why = json.and_then(|json| Some(json["error"].as_str()?.to_owned())).or(text);
                Err(why.filter(|why| !why.is_empty()).unwrap_or_else(|| status.to_string()))
            }
            (StatusCode::ACCEPTED, ..) => Ok(json!({"queued": true})),
            (StatusCode::NO_CONTENT, ..) => Ok(json!({"done": true})),
            (_, Some(Value::Array(items)), _) => Ok(json!({"items": items})),
            (_, Some(json), _) => Ok(json),
            (_, _, Some(text)) if stored.is_none() => Ok(text.into()),
            _ => Ok(
                json!({"url": stored.map_or_else(|| format!("{}{address}", self.origin), str::to_owned)}),
            ),
        }
    }

    /// A call that the audit cannot record is not made.
    async fn audited(&self, call: CallToolRequestParams) -> Result<Value, String> {
        let (db, person) = (&self.db, &self.visitor.id);
        let entry = AuditEntry::of_agent(db, &call.name, &json!(call.arguments).to_string());
        if let Err(error) = entry.append_for(db, person, guard::Outcome::Sent).await {
            tracing::error!(%error, "a request to the site failed");
            return Err("unavailable; try again".to_owned());
        }
        let answer = self.call(call).await;
        let output =
            answer.as_ref().ok().map(|answer| hex::encode(Sha256::digest(answer.to_string())));
        if let Err(error) = entry.append_for(db, person, guard::Outcome::Fetched { output }).await {
            tracing::error!(%error, "the audit lacks the end of a call");
        }
        answer
    }

    async fn call(&self, call: CallToolRequestParams) -> Result<Value, String> {
        let row = TABLE.iter().find(|row| row.name == call.name).ok_or("no such tool")?;
        let ((method, path), mut body) =
            (row.method_and_path(), call.arguments.unwrap_or_default());
        let (mut address, mut query) = (path.to_owned(), Vec::new());
        for parameter in row.parameters() {
            let name = parameter["name"].as_str().unwrap_or_default();
            let value = match body.shift_remove(name).filter(|value| !value.is_null()) {
                Some(value) => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
                None if parameter["required"] == true => return Err(format!("{name} is required")),
                None => continue,
            };
            let value = utf8_percent_encode(&value, NON_ALPHANUMERIC).to_string();
            match parameter["in"] == "path" {
                true => address = address.replace(&format!("{{{name}}}"), &value),
                false => query.push(format!("{name}={value}")),
            }
        }
        let address =
            if query.is_empty() { address } else { format!("{address}?{}", query.join("&")) };
        body.extend(row.fixed.map(|(field, value)| (field.to_owned(), value.into())));
        let before = match row.wait {
            Wait::Change(..) => self.ask("get", &address, &Value::Null).await?,
            _ => Value::Null,
        };
        let mut answer = self.ask(method, &address, &body.into()).await?;
        let began = Instant::now();
        let pause = || tokio::time::sleep((began.elapsed() / 4).clamp(PAUSES.0, PAUSES.1));
        while began.elapsed() < LONGEST_WAIT {
            let state = serde_json::from_value::<domain::task::State>(answer["state"].clone());
            match row.wait {
                Wait::Task if state.is_ok_and(|state| state.is_running()) => {
                    pause().await;
                    answer = self.ask(method, &address, &Value::Null).await?
                }
                Wait::Change(sign, result) => {
                    let now = self.ask("get", &address, &Value::Null).await?;
                    if now
                        .pointer(sign)
                        .is_some_and(|sign_now| Some(sign_now) != before.pointer(sign))
                    {
                        return Ok(now.pointer(result).cloned().unwrap_or_default());
                    }
                    pause().await
                }
                _ => break,
            }
        }
        Ok(answer)
    }
}

/// It keeps no session, so any process can answer. The token stands in for a check of the Host header,
/// which a page on another site cannot send.
pub(super) async fn serve(
    State((shared, routes)): State<(Shared, Router)>,
    request: Request,
) -> Outcome<Response> {
    let given = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let token = given.and_then(|value| value.strip_prefix("Bearer ")).unwrap_or_default();
    let unknown = || {
        Problem::new(StatusCode::UNAUTHORIZED, "make a token on the workbench, under Connections")
    };
    let visitor = app::site::mcp_visitor(&shared.site, token).await?.ok_or_else(unknown)?;
    let session =
        Session { routes, visitor, origin: shared.site.origin.clone(), db: shared.site.db.clone() };
    let server = McpServer(Arc::new(move |call| {
        let session = session.clone();
        Box::pin(async move {
            match session.audited(call).await {
                Ok(Value::String(text)) => CallToolResult::success(vec![ContentBlock::text(text)]),
                Ok(json) => CallToolResult::structured(json),
                Err(why) => CallToolResult::error(vec![ContentBlock::text(why)]),
            }
        })
    }));
    let settings = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true);
    let settings = settings.disable_allowed_hosts().with_max_request_body_bytes(drafts::BODY_BYTES);
    let service = StreamableHttpService::new(
        move || Ok(server.clone()),
        Arc::new(NeverSessionManager::default()),
        settings,
    );
    Ok(service.handle(request).await.into_response())
}
