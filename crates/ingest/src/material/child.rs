//! Reading in a process of its own, which can be capped and killed. A thread can be neither, and a
//! stack overflow in one would end the whole bot.

use std::io::{Read, Write};
use std::process::{ExitCode, Output, Stdio};
use std::time::Duration;

use app::ports::Reader;
use domain::limits::SOURCE_BYTES;
use domain::material::{Material, Unreadable};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

const FLAG: &str = "--read-source";
const SECONDS: u64 = 40;
/// With the step itself, this fits the function's 1024 MB.
#[cfg(unix)]
const MEMORY_BYTES: u64 = 700 * 1024 * 1024;

/// Runs this same program again, whose `main` must begin with [`read_if_child`].
pub struct ChildReader;

#[async_trait::async_trait]
impl Reader for ChildReader {
    async fn read(&self, name: &str, bytes: Vec<u8>) -> Result<Material, Unreadable> {
        if bytes.len() > SOURCE_BYTES {
            return Err(Unreadable::TooLarge);
        }
        let ended = tokio::time::timeout(Duration::from_secs(SECONDS), run(name, bytes)).await;
        let output = ended.map_err(|_| Unreadable::TooLarge)?.map_err(|error| {
            tracing::error!(%error, "cannot start the reader");
            Unreadable::Unreachable
        })?;
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| {
            let starved = String::from_utf8_lossy(&output.stderr).contains("memory allocation");
            Err(if starved { Unreadable::TooLarge } else { Unreadable::Corrupt })
        })
    }
}

async fn run(name: &str, bytes: Vec<u8>) -> std::io::Result<Output> {
    let mut child = Command::new(std::env::current_exe()?)
        .args([FLAG, &name.replace('\0', "")])
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()?;
    if let Some(mut input) = child.stdin.take() {
        input.write_all(&bytes).await?;
    }
    drop(bytes);
    child.wait_with_output().await
}

/// If a [`ChildReader`] started this process, does its reading and says how to exit.
pub fn read_if_child() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    arguments.next().filter(|flag| flag == FLAG)?;
    let name = arguments.next()?;
    // Where a limit is refused, a lower one holds already or the system has none.
    #[cfg(unix)]
    for (resource, most) in [
        (rlimit::Resource::DATA, MEMORY_BYTES),
        (rlimit::Resource::CPU, 2 * SECONDS),
        (rlimit::Resource::CORE, 0),
    ] {
        resource.set(most, most).ok();
    }
    let mut bytes = Vec::new();
    let answered = std::io::stdin().read_to_end(&mut bytes).and_then(|_| {
        let read = super::read_material(&name.to_string_lossy(), &bytes);
        writeln!(std::io::stdout(), "{}", serde_json::to_string(&read)?)
    });
    Some(if answered.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
