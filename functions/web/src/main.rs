//! Serves browsers and monitors, apart from the callback so that they never wait in one process.

mod assets;
mod streaming;

use std::sync::Arc;

use api::site::Pace;
use app::relay::Relay;
use app::settings::{Source, TaskDefaults};
use app::site::Site;
use app::vault::{DataKey, Vault};
use aws::{Account, ENVIRONMENT, S3Blobs, Secret};
use feishu::client::{Client, Settings};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), lambda_http::Error> {
    aws::start_logging();
    let account = Account::new("web");
    let secret = Secret::load(&account).await?;
    let settings = Source(&|name| secret.get(name).or_else(|| ENVIRONMENT.optional(name)));
    let defaults = TaskDefaults::from_source(settings)?;
    // It must agree with what is in front of the function, which the template sees to.
    let streams = ENVIRONMENT.required("LARKPILOT_ANSWERS")? == "streamed";
    let serve = async |routes: axum::Router| {
        if streams { streaming::run(routes).await } else { lambda_http::run(routes).await }
    };
    // The stack learns its own address only from its first deployment.
    let Some(origin) = defaults.site.clone() else { return serve(api::web()).await };
    let key: DataKey = settings.required("LARKPILOT_DATA_KEY")?.parse()?;
    let (db, client) = (account.db()?, Arc::new(Client::new(Settings::from_source(settings)?)?));
    let site = Site {
        relay: Relay::from_source(settings, &key)?,
        vault: Vault::new(db.clone(), key),
        blobs: Arc::new(S3Blobs::new(&account, ENVIRONMENT.required("LARKPILOT_BUCKET")?).await),
        chat: client.clone(),
        recogniser: model::Transcriber::from_source(settings)?.unwrap_or_else(|| client.clone()),
        office: client.clone(),
        identity: client,
        db,
        defaults,
        origin,
    };
    let pace = if streams { Pace::LAMBDA } else { Pace::LAMBDA_BUFFERED };
    serve(api::site::router(site, pace, api::web().merge(assets::routes()?))).await
}
