//! `larkpilot backup`: a copy of a data folder, which `serve --data` opens as it is.

use std::path::PathBuf;

use anyhow::Result;
use local::Backup;

#[derive(clap::Args)]
pub struct Args {
    /// The bot's data folder
    #[arg(long, value_name = "DIR", default_value = ".larkpilot/data")]
    data: PathBuf,
    /// A new or empty folder for the copy
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub async fn make(args: Args) -> Result<()> {
    let Backup { blobs, has_key } = local::back_up(&args.data, &args.out).await?;
    note!("Copied the database and {blobs} files.");
    if has_key {
        note!("The copy holds the key to its personal data, so keep it as safe as the original.");
    } else {
        note!("The folder holds no key. Keep LARKPILOT_DATA_KEY: the copy needs the same one.");
    }
    show!("{}", args.out.display());
    Ok(())
}
