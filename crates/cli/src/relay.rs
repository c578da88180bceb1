//! The optional relay: `larkpilot relay-key`, and the notices that `serve` sends it.

use std::path::PathBuf;

use anyhow::Result;
use app::guard::DataKey;
use app::ports::Item;
use app::relay::Relay;
use app::settings::Source;
use local::DataFolder;
use notifier::Notifier;
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;

#[derive(clap::Args)]
pub struct Args {
    /// The data folder of `serve`, which must not be running
    #[arg(long, value_name = "DIR", default_value = ".larkpilot/data")]
    data: PathBuf,
    /// The data key of `serve` [default: the key kept in the data folder]
    #[arg(long, env = "LARKPILOT_DATA_KEY", value_name = "HEX", hide_env_values = true)]
    data_key: Option<String>,
}

pub fn show_key(args: &Args) -> Result<()> {
    let key: DataKey = match Source(&|_| args.data_key.clone()).parsed("LARKPILOT_DATA_KEY")? {
        Some(key) => key,
        None => DataFolder::open(&args.data)?.key()?,
    };
    show!("{}", Relay::key(&key));
    Ok(())
}

/// Whatever was written during one round of notices makes the next.
pub async fn notify(notifier: Notifier, mut stream: Receiver<Item>) {
    loop {
        let mut written = match stream.recv().await {
            Ok(item) => vec![item.key],
            Err(RecvError::Lagged(_)) => continue,
            Err(RecvError::Closed) => return,
        };
        written.extend(std::iter::from_fn(|| stream.try_recv().ok()).map(|item| item.key));
        notifier.announce(&written).await;
    }
}
