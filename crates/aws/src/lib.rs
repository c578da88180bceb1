//! LarkPilot's ports on AWS, and what its functions share.

#[cfg(feature = "blobs")]
mod blobs;
pub mod definition;
#[cfg(feature = "secret")]
mod secret;
pub mod step;
mod table;
#[cfg(feature = "workflows")]
mod workflows;

use std::sync::Arc;

use app::ports::SystemClock;
use app::settings::Source;
use app::store::Db;
use app::{Error, Result};
use aws_config::timeout::TimeoutConfig;
use aws_config::{AppName, BehaviorVersion, SdkConfig};
#[cfg(feature = "blobs")]
pub use blobs::S3Blobs;
use domain::task::Cause;
#[cfg(feature = "secret")]
pub use secret::Secret;
pub use table::DynamoStore;
use tokio::sync::OnceCell;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;
#[cfg(feature = "workflows")]
pub use workflows::StepFunctions;

pub const ENVIRONMENT: Source<'static> = Source(&|name| std::env::var(name).ok());

/// A function's way to AWS. It is set up on first use, so that answering Feishu's challenge does not
/// wait for it.
#[derive(Clone)]
pub struct Account {
    function: &'static str,
    config: Arc<OnceCell<SdkConfig>>,
}

impl Account {
    /// `function` goes into every call's user agent.
    pub fn new(function: &'static str) -> Self {
        Self { function, config: Arc::default() }
    }

    pub fn db(&self) -> Result<Db> {
        let store = DynamoStore::new(self.clone(), ENVIRONMENT.required("LARKPILOT_TABLE")?);
        Ok(Db::new(Arc::new(store), Arc::new(SystemClock)))
    }

    async fn config(&self) -> &SdkConfig {
        let load = || {
            let timeouts = TimeoutConfig::builder()
                .operation_attempt_timeout(std::time::Duration::from_secs(20));
            let name = AppName::new(format!("larkpilot-{}", self.function)).expect("a valid name");
            aws_config::defaults(BehaviorVersion::latest())
                .app_name(name)
                .timeout_config(timeouts.build())
                .load()
        };
        self.config.get_or_init(load).await
    }
}

/// One JSON object a line. Libraries log only their warnings, since below that they print requests.
pub fn start_logging() {
    let levels =
        Targets::new().with_target("larkpilot", LevelFilter::INFO).with_default(LevelFilter::WARN);
    let lines = tracing_subscriber::fmt::layer()
        .json()
        .flatten_event(true)
        .with_current_span(false)
        .with_span_list(false);
    tracing_subscriber::registry().with(lines).with(levels).init();
}

/// The SDK has already tried again, but whoever runs the step or job will try for longer. The chain
/// of causes is kept without the SDK's debug form, which holds whole responses.
fn outage(error: impl std::error::Error + 'static) -> Error {
    let causes =
        std::iter::successors(Some(&error as &dyn std::error::Error), |cause| cause.source());
    Error::transient(
        Cause::Storage,
        causes.take(3).map(ToString::to_string).collect::<Vec<_>>().join(": "),
    )
}
