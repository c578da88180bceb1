//! Drains the chats that the table's stream names or, on the schedule, those that the sweep finds.
//! It also passes the stream's news of tasks on to the relay, and answers `larkpilot task --stack`.

mod wake;

use app::context::Bot;
use std::sync::Arc;

use app::dispatch::{Dispatcher, Process};
use app::relay::Relay;
use app::settings::{Source, TaskDefaults};
use app::vault::{DataKey, Vault};
use aws::{Account, ENVIRONMENT, Secret, StepFunctions};
use feishu::client::{Client, Settings};
use lambda_runtime::{Error, LambdaEvent, service_fn};
use notifier::Notifier;
use serde_json::Value;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    aws::start_logging();
    let account = Account::new("dispatch");
    let secret = Secret::load(&account).await?;
    let settings = Source(&|name| secret.get(name).or_else(|| ENVIRONMENT.optional(name)));
    let db = account.db()?;
    let key: DataKey = settings.required("LARKPILOT_DATA_KEY")?.parse()?;
    let notifier = Relay::from_source(settings, &key)?.map(Notifier::new).transpose()?;
    let client = Arc::new(Client::new(Settings::from_source(settings)?)?);
    let bot = Bot {
        vault: Vault::new(db.clone(), key),
        chat: client.clone(),
        identity: Some(client),
        defaults: TaskDefaults::from_source(settings)?,
        db,
    };
    let dispatcher = &Dispatcher {
        bot,
        workflows: Arc::new(StepFunctions::new(&account, ENVIRONMENT).await?),
        process: Process::among_others(),
    };
    lambda_runtime::run(service_fn(async |event: LambdaEvent<Value>| {
        // Only a caller whom IAM lets invoke this function can send that.
        if let Some(request) = event.payload.get("operator") {
            let answer =
                app::operator::answer(&dispatcher.bot.db, serde_json::from_value(request.clone())?);
            return Ok(serde_json::to_value(answer.await.map_err(|error| error.to_string()))?);
        }
        // A batch holds either jobs or news, since each has its own reader of the stream.
        if let Some(notifier) = &notifier {
            notifier.announce(&wake::written(&event.payload)).await;
        }
        wake::answer(dispatcher, &event.payload).await
    }))
    .await
}
