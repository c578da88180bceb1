//! The tools of an MCP server. Each counts as a write that cannot be taken back, unless the settings
//! say that it only reads. What the server says of itself is not believed.

use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use app::Error;
use app::settings::Server;
use app::tools::{Api, Attempt, Gate, Prepared, Spec, Stop, Tool};
use async_trait::async_trait;
use domain::guard::rules::{Permission, Risk};
use domain::language::excerpt;
use domain::task::Cause;
use domain::tools::{Change, Fault, Finding, Line, Topic};
use rmcp::model::{CallToolRequestParams, CallToolResult};
use rmcp::service::RunningService;
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::{RoleClient, ServiceError, ServiceExt};
use serde_json::{Value, json};
use tokio::process::{Child, Command};
use tokio::time::timeout;

use crate::own::LINES;

const PATIENCE: Duration = Duration::from_secs(45);
const TEXT_CHARS: usize = 8000;
const DESCRIPTION_CHARS: usize = 500;
const SCHEMA_BYTES: usize = 8000;

type Failure = Box<dyn std::error::Error + Send + Sync>;

struct Connection {
    client: RunningService<RoleClient, ()>,
    _process: Option<Child>,
}

struct Remote {
    spec: Spec,
    /// Its name there.
    name: String,
    connection: Arc<Connection>,
}

async fn connect(server: &Server) -> Result<Connection, Failure> {
    if let Some(url) = &server.url {
        let http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
        // Plain HTTP means a server nearby, which no proxy can reach.
        let http = if url.starts_with("http:") { http.no_proxy() } else { http };
        let mut settings = StreamableHttpClientTransportConfig::with_uri(&**url);
        settings.auth_header.clone_from(&server.token);
        let transport = StreamableHttpClientTransport::with_client(http.build()?, settings);
        return Ok(Connection { client: ().serve(transport).await?, _process: None });
    }
    let (program, arguments) = server.command.split_first().ok_or("no command")?;
    let mut command = Command::new(program);
    // It gets none of the bot's own secrets.
    command
        .args(arguments)
        .env_clear()
        .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
        .envs(&server.env);
    let mut process = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()?;
    let pipes = process.stdout.take().zip(process.stdin.take()).ok_or("no pipes")?;
    Ok(Connection { client: ().serve(pipes).await?, _process: Some(process) })
}

/// One call, on a connection of its own and past no guard, for a relay to our own server.
pub async fn call_server(
    server: &Server,
    call: CallToolRequestParams,
) -> Result<CallToolResult, Failure> {
    timeout(2 * PATIENCE, async { Ok(connect(server).await?.client.call_tool(call).await?) })
        .await?
}

pub(crate) async fn tools(server_name: &str, server: &Server) -> Attempt<Vec<Arc<dyn Tool>>> {
    let listed = timeout(PATIENCE, async {
        let connection = connect(server).await?;
        Ok::<_, Failure>((connection.client.list_all_tools().await?, Arc::new(connection)))
    });
    let Ok(Ok((listed, connection))) = listed.await else {
        tracing::warn!(server_name, "an MCP server did not list its tools");
        return Err(Fault::Unreachable.into());
    };
    let remote = |tool: rmcp::model::Tool| {
        let (mut schema, name) = (tool.schema_as_json_value(), tool.name.into_owned());
        schema["description"] =
            json!(excerpt(&tool.description.unwrap_or_default(), DESCRIPTION_CHARS));
        let is_plain = name.len() <= 64
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
        let (risk, permission, apis): (_, _, &[Api]) = match server.read_only.contains(&name) {
            true => (Risk::Lookup, Permission::Reply, &[Api::AskServer]),
            false => (Risk::Send, Permission::Approve, &[Api::TellServer]),
        };
        let (whole, topic) =
            (format!("{server_name}.{name}"), Topic::Server(server_name.to_owned()));
        let fits = is_plain && schema.to_string().len() <= SCHEMA_BYTES;
        let spec = Spec {
            title: [whole.clone(), whole.clone()],
            name: whole,
            topic,
            risk,
            permission,
            apis,
            schema,
        };
        fits.then(|| Arc::new(Remote { spec, name, connection: connection.clone() }) as _)
    };
    Ok(listed.into_iter().filter_map(remote).collect())
}

impl Remote {
    async fn call(&self, gate: &Gate<'_>, arguments: Value) -> Attempt<Finding> {
        gate.pass(self.spec.apis[0])?;
        let call = CallToolRequestParams::new(self.name.clone())
            .with_arguments(crate::own::parsed(arguments)?);
        let result = match timeout(PATIENCE, self.connection.client.call_tool(call)).await {
            Ok(Ok(result)) => result,
            Ok(Err(ServiceError::McpError(error))) => {
                return Err(Fault::Refused(excerpt(&error.message, 300)).into());
            }
            _ if self.spec.risk == Risk::Lookup => return Err(Fault::Unreachable.into()),
            _ => {
                return Err(Stop::Failed(Error::transient(
                    Cause::Stalled,
                    "the server did not answer",
                )));
            }
        };
        let texts = result.content.iter().filter_map(|block| Some(block.as_text()?.text.as_str()));
        let text = excerpt(&texts.collect::<Vec<_>>().join("\n"), TEXT_CHARS);
        if result.is_error == Some(true) {
            return Err(Fault::Refused(excerpt(&text, 300)).into());
        }
        Ok(Finding::of(
            &self.spec.name,
            text.lines().map(|line| Line::from(line.to_owned())),
            LINES,
        ))
    }
}

#[async_trait]
impl Tool for Remote {
    fn spec(&self) -> &Spec {
        &self.spec
    }

    fn guess(&self, _: &Gate, _: &str) -> Option<Value> {
        None
    }

    async fn prepare(&self, gate: &Gate, arguments: Value) -> Attempt<Prepared> {
        match self.spec.risk {
            Risk::Lookup => self.call(gate, arguments).await.map(Prepared::Found),
            _ => Ok(Prepared::Change(Change::showing(&self.spec.name, arguments))),
        }
    }

    async fn commit(&self, gate: &Gate, plan: Value) -> Attempt<Finding> {
        self.call(gate, plan).await
    }
}
