//! The `larkpilot` binary, as a person runs it.

mod ask;
mod backup;
mod completions;
mod doctor;
mod drafts;
#[cfg(target_os = "linux")]
mod limits;
mod relay;
mod research;
mod revise;
mod run;
mod sandbox_commands;
mod serve;
mod setup;
mod sources;
mod task;

use std::path::Path;

use tokio::process::Command;

/// The binary in `folder`, with none of this environment's settings.
fn larkpilot(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_larkpilot"));
    command.current_dir(folder).env_clear().kill_on_drop(true);
    command
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
