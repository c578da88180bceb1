//! Serves browsers and monitors, apart from the callback so that they can never starve it.

use std::sync::Arc;

use api::site::Pace;
use app::guard::Vault;
use app::settings::{Source, TaskDefaults};
use app::site::Site;
use aws::{Account, ENVIRONMENT, S3Blobs, Secret};
use feishu::client::{Client, Settings};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), lambda_http::Error> {
    aws::start_logging();
    let account = Account::new("web");
    let secret = Secret::load(&account).await?;
    let settings = Source(&|name| secret.get(name).or_else(|| ENVIRONMENT.optional(name)));
    let defaults = TaskDefaults::from_source(settings)?;
    // A stack with no site has no address for a login to come back to.
    let Some(origin) = defaults.site.clone() else { return lambda_http::run(api::web()).await };
    let (ledger, client) =
        (account.ledger()?, Arc::new(Client::new(Settings::from_source(settings)?)?));
    let site = Site {
        vault: Vault::new(ledger.store.clone(), settings.required("LARKPILOT_DATA_KEY")?.parse()?),
        blobs: Arc::new(S3Blobs::new(&account, ENVIRONMENT.required("LARKPILOT_BUCKET")?).await),
        chat: client.clone(),
        identity: client,
        ledger,
        defaults,
        origin,
    };
    lambda_http::run(api::site::router(site, Pace::LAMBDA, api::web())).await
}
