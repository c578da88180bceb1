//! `catalog`, `call` and `mcp`: the sandbox's methods, for an agent.

use anyhow::{Context, Result, anyhow, ensure};
use reqwest::Url;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use sandbox::Sandbox;
use sandbox::catalog::{Invocation, METHODS, Method};
use serde_json::{Map, Value, json};

use super::Start;

pub const URL: &str = "LARKPILOT_SANDBOX_URL";
pub const ACTING: &str = "LARKPILOT_SANDBOX_AS";

#[derive(clap::Args)]
struct Choice {
    /// Only these methods or areas, as in docx,messages.send
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    methods: Vec<String>,
}

#[derive(clap::Args)]
pub struct CatalogArgs {
    /// Print JSON, with each method's schema and an example
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choice: Choice,
}

#[derive(clap::Args)]
pub struct Target {
    /// A running sandbox. With none, a new one lasts as long as this command
    #[arg(long, env = URL, value_name = "URL", conflicts_with_all = ["state", "fault"])]
    url: Option<Url>,
    /// The acting user, whose rights hold for documents, tables, calendars and tasks
    #[arg(long = "as", env = ACTING, value_name = "NAME")]
    person: Option<String>,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    choice: Choice,
}

#[derive(clap::Args)]
pub struct CallArgs {
    /// A name from `sandbox catalog`
    method: String,
    /// A JSON object, like the method's example
    #[arg(default_value = "{}")]
    arguments: String,
    #[command(flatten)]
    target: Target,
}

enum Place {
    Running(reqwest::Client, Url),
    Own(Sandbox),
}

struct Caller {
    place: Place,
    person: Option<String>,
    methods: Vec<&'static Method>,
}

impl Choice {
    fn methods(&self) -> Result<Vec<&'static Method>> {
        for choice in &self.methods {
            let known = METHODS.iter().any(|method| method.answers_to(choice));
            ensure!(
                known,
                "--methods: {choice:?} is no method or area; `sandbox catalog` lists them"
            );
        }
        let is_chosen = |method: &&Method| {
            self.methods.is_empty() || self.methods.iter().any(|choice| method.answers_to(choice))
        };
        Ok(METHODS.iter().filter(is_chosen).collect())
    }
}

impl Caller {
    fn new(target: Target) -> Result<Self> {
        let place = match target.url {
            Some(url) => Place::Running(reqwest::Client::builder().no_proxy().build()?, url),
            None => Place::Own(target.start.open(String::new())?),
        };
        Ok(Self { place, person: target.person, methods: target.choice.methods()? })
    }

    async fn call(&self, name: &str, arguments: Map<String, Value>) -> Result<Value> {
        let method = Method::named(name).map_err(|error| anyhow!(error))?.name.clone();
        ensure!(
            self.methods.iter().any(|known| known.name == method),
            "--methods leaves out {name}"
        );
        let invocation = Invocation { method, person: self.person.clone(), arguments };
        match &self.place {
            Place::Own(sandbox) => {
                sandbox.tenant().invoke(&invocation).map_err(|error| anyhow!(error))
            }
            Place::Running(http, url) => {
                let sent = http.post(url.join("/control/call")?).json(&invocation).send().await;
                let response = sent.with_context(|| format!("no sandbox answers at {url}"))?;
                let status = response.status();
                ensure!(status.is_success(), "{status}: {}", response.text().await?);
                Ok(response.json().await?)
            }
        }
    }
}

/// Some MCP clients take no dot in a tool's name.
fn tool_name(method: &Method) -> String {
    method.name.replace('.', "_")
}

impl ServerHandler for Caller {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("larkpilot-sandbox", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tool = |method: &&Method| {
            let about = format!("{}. Example: {}", method.about, json!(method.example));
            Tool::new(tool_name(method), about, method.schema())
        };
        Ok(ListToolsResult::with_all_items(self.methods.iter().map(tool).collect()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let method = self.methods.iter().find(|method| tool_name(method) == call.name);
        let method = method.ok_or_else(|| ErrorData::invalid_params("no such tool", None))?;
        let result = match self.call(&method.name, call.arguments.unwrap_or_default()).await {
            Ok(answer) if answer["code"] == 0 => CallToolResult::structured(answer),
            Ok(refusal) => CallToolResult::structured_error(refusal),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))]),
        };
        Ok(result.into())
    }
}

pub fn list(args: &CatalogArgs) -> Result<()> {
    let methods = args.choice.methods()?;
    let caller = |method: &Method| if method.takes_person() { "user" } else { "app" };
    if args.json {
        let described = |method: &&Method| {
            let mut entry = json!(method);
            (entry["as"], entry["schema"]) = (caller(method).into(), method.schema().into());
            entry
        };
        show!("{:#}", methods.iter().map(described).collect::<Value>());
    } else {
        for method in methods {
            show!("{:<21} {:<5} {}", method.name, caller(method), method.about);
        }
    }
    Ok(())
}

pub async fn call(args: CallArgs) -> Result<()> {
    let arguments =
        serde_json::from_str(&args.arguments).context("the arguments are no JSON object")?;
    let answer = Caller::new(args.target)?.call(&args.method, arguments).await?;
    show!("{answer}");
    ensure!(answer["code"] == 0, "{} was refused with code {}", args.method, answer["code"]);
    Ok(())
}

pub async fn serve(target: Target) -> Result<()> {
    Caller::new(target)?.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
