//! Runs one stage, or one branch of it, for a state machine.

use app::steps::Steps;
use std::process::ExitCode;
use std::sync::Arc;

use app::context::Services;
use app::guard::{Budget, Guard};
use app::ports::Renderer;
use app::settings::{Policy, Source};
use app::tasks::Tasks;
use app::vault::Vault;
use aws::step::{Call, thrown};
use aws::{Account, ENVIRONMENT, S3Blobs, Secret};
use domain::content::page::Page;
use domain::content::{Content, Folder, Format, Misfit};
use domain::facts::Brief;
use domain::stage::Cursor;
use feishu::client::{Client, Settings};
use lambda_runtime::{Diagnostic, Error, LambdaEvent, service_fn};

/// An invocation has nothing else to do meanwhile, so this renders in place.
struct InPlace;

#[async_trait::async_trait]
impl Renderer for InPlace {
    async fn render(
        &self,
        format: Format,
        brief: Brief,
        content: Content,
        folder: Folder,
        master: Option<Vec<u8>>,
    ) -> app::Result<Vec<u8>> {
        render::render(format, &brief, &content, &folder, master.as_deref())
            .map_err(app::Error::fatal)
    }

    async fn page(&self, brief: Brief, content: Content) -> app::Result<Page> {
        Ok(render::page(&brief, &content))
    }

    async fn archive(&self, files: Vec<(String, Vec<u8>)>) -> app::Result<Vec<u8>> {
        render::archive(files).map_err(app::Error::fatal)
    }

    fn misfits(&self, brief: &Brief, content: &Content) -> Vec<Misfit> {
        render::misfits(brief, content)
    }
}

async fn answer(steps: &Steps, call: Call) -> Result<Option<Cursor>, Diagnostic> {
    let answer = match call {
        // A Map collects its branches' answers into one payload, so they give none.
        Call::Step { stage, cursor, branch } => steps
            .step(stage, cursor, branch)
            .await
            .map(|next| stage.row().concurrency.is_none().then_some(next)),
        Call::Report { cursor, error } => {
            Tasks(&steps.services.db).fail(&cursor.execution, error.failure()).await.map(|()| None)
        }
    };
    answer
        .map_err(thrown)
        .map_err(|(name, message)| Diagnostic { error_type: name.into(), error_message: message })
}

fn main() -> Result<ExitCode, Error> {
    ingest::read_if_child().map_or_else(|| serve().map(|()| ExitCode::SUCCESS), Ok)
}

#[tokio::main(flavor = "current_thread")]
async fn serve() -> Result<(), Error> {
    aws::start_logging();
    let account = Account::new("step");
    let secret = Secret::load(&account).await?;
    let settings = Source(&|name| secret.get(name));
    let db = account.db()?;
    let blobs = Arc::new(S3Blobs::new(&account, ENVIRONMENT.required("LARKPILOT_BUCKET")?).await);
    let vault = Vault::new(db.clone(), settings.required("LARKPILOT_DATA_KEY")?.parse()?);
    let budget = Budget::from_source(settings)?;
    let policy = Policy::from_source(settings)?;
    let guard = model::Client::from_source(settings, &db)?.map(|model| {
        Guard::new(db.clone(), blobs.clone(), vault.clone(), model, budget)
            .under(policy.rules.clone())
    });
    let client = Arc::new(Client::new(Settings::from_source(settings)?)?);
    let tools = Arc::new(tools::Registry::new(&policy));
    let services = Services {
        db,
        blobs,
        chat: client.clone(),
        office: Some(client),
        recogniser: model::Transcriber::from_source(settings)?,
        renderer: Arc::new(InPlace),
        reader: Arc::new(ingest::ChildReader),
        web: search::Client::from_source(settings)?,
        vault,
        guard,
        embedder: model::Embeddings::from_source(settings)?.map(|embedder| (embedder, budget)),
        policy,
    };
    let steps = &Steps { services, tools };
    lambda_runtime::run(service_fn(async |event: LambdaEvent<Call>| {
        answer(steps, event.payload).await
    }))
    .await
}
