//! `larkpilot relay-key`: the secret of the optional relay.

use std::path::PathBuf;

use anyhow::Result;
use app::relay::Relay;
use app::settings::Source;
use app::vault::DataKey;
use local::DataFolder;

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
        None => {
            // It may be asked for before the first `serve`, but a mistyped folder must not pass unseen.
            if !args.data.exists() {
                note!("{} is a new data folder, so this key is new too", args.data.display());
            }
            DataFolder::open(&args.data)?.key()?
        }
    };
    show!("{}", Relay::key(&key));
    Ok(())
}
