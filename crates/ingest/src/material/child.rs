//! Reading in a process of its own, which can be capped and killed. A thread can be neither, and a
//! stack overflow in one would end the whole bot.

use std::io::{Read, Write};
use std::process::{ExitCode, Output, Stdio};
use std::time::Duration;

use app::ports::Reader;
use domain::content::look::{Look, Unfit};
use domain::limits::SOURCE_BYTES;
use domain::material::{Locator, Material, Pictures, Unreadable};
use domain::tools::{Edit, Fault, Table};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use crate::template::{read_template, unfit};

const SOURCE_FLAG: &str = "--read-source";
const PICTURES_FLAG: &str = "--read-pictures";
const SLIDE_PICTURE_FLAG: &str = "--fit-picture";
const TEMPLATE_FLAG: &str = "--read-template";
const TABLES_FLAG: &str = "--read-tables";
const EDIT_FLAG: &str = "--edit-table";
const SECONDS: u64 = 40;
/// With the step itself, this fits the function's 1024 MB.
#[cfg(unix)]
const MEMORY_BYTES: u64 = 700 * 1024 * 1024;

/// Each picture's place and length, and whether the file has more.
type Listed = (Vec<(Locator, usize)>, bool);

/// Runs this same program again, whose `main` must begin with [`read_if_child`].
pub struct ChildReader;

#[async_trait::async_trait]
impl Reader for ChildReader {
    async fn read(&self, name: &str, bytes: Vec<u8>) -> Result<Material, Unreadable> {
        ask(&[SOURCE_FLAG, &name.replace('\0', "")], bytes).await?.0
    }

    async fn pictures(&self, bytes: Vec<u8>) -> Result<Pictures, Unreadable> {
        let (listed, all): (Result<Listed, Unreadable>, _) = ask(&[PICTURES_FLAG], bytes).await?;
        let ((lengths, has_more), mut rest) = (listed?, &all[..]);
        let picture = |(at, length)| Some((at, rest.split_off(..length)?.to_vec()));
        let found = lengths.into_iter().map(picture).collect::<Option<_>>();
        Ok(Pictures { found: found.ok_or(Unreadable::Corrupt)?, has_more })
    }

    async fn slide_picture(&self, bytes: Vec<u8>) -> Result<Vec<u8>, Unreadable> {
        let (fitted, bytes): (Result<(), Unreadable>, _) =
            ask(&[SLIDE_PICTURE_FLAG], bytes).await?;
        fitted.map(|()| bytes)
    }

    async fn template(&self, bytes: Vec<u8>) -> Result<(Look, Vec<u8>), Unfit> {
        let (look, master): (Result<Look, Unfit>, _) =
            ask(&[TEMPLATE_FLAG], bytes).await.map_err(unfit)?;
        Ok((look?, master))
    }

    async fn tables(&self, name: &str, bytes: Vec<u8>) -> Result<Vec<Table>, Unreadable> {
        ask(&[TABLES_FLAG, &name.replace('\0', "")], bytes).await?.0
    }

    async fn edit(&self, bytes: Vec<u8>, edits: &[Edit]) -> Result<Vec<u8>, Fault> {
        // On standard input, since anyone on the machine can read a process's arguments.
        let edits = serde_json::to_vec(edits).map_err(|_| Unreadable::Corrupt)?;
        let (edited, bytes): (Result<(), Fault>, _) =
            ask(&[EDIT_FLAG], [edits, bytes].join(&b'\n')).await?;
        edited.map(|()| bytes)
    }
}

/// The child answers with a line of JSON, and then any bytes that go with it.
async fn ask<T: DeserializeOwned>(
    arguments: &[&str],
    bytes: Vec<u8>,
) -> Result<(T, Vec<u8>), Unreadable> {
    if bytes.len() > SOURCE_BYTES {
        return Err(Unreadable::TooLarge);
    }
    let ended = tokio::time::timeout(Duration::from_secs(SECONDS), run(arguments, bytes)).await;
    let output = ended.map_err(|_| Unreadable::TooLarge)?.map_err(|error| {
        tracing::error!(%error, "cannot start the reader");
        Unreadable::Unreachable
    })?;
    let mut halves = output.stdout.splitn(2, |byte| *byte == b'\n');
    match serde_json::from_slice(halves.next().unwrap_or_default()) {
        Ok(answer) if output.status.success() => {
            Ok((answer, halves.next().unwrap_or_default().to_vec()))
        }
        _ if String::from_utf8_lossy(&output.stderr).contains("memory allocation") => {
            Err(Unreadable::TooLarge)
        }
        _ => Err(Unreadable::Corrupt),
    }
}

async fn run(arguments: &[&str], bytes: Vec<u8>) -> std::io::Result<Output> {
    let mut child = Command::new(std::env::current_exe()?)
        .args(arguments)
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

fn answer(flag: &str, name: &str, bytes: &[u8]) -> serde_json::Result<Vec<u8>> {
    fn halves<T: Serialize, E: Serialize>(
        done: Result<(T, Vec<u8>), E>,
    ) -> serde_json::Result<Vec<u8>> {
        let line = serde_json::to_vec(&done.as_ref().map(|(first, _)| first))?;
        Ok([line, done.map(|(_, rest)| rest).unwrap_or_default()].join(&b'\n'))
    }
    match flag {
        SOURCE_FLAG => serde_json::to_vec(&super::read_material(name, bytes)),
        TABLES_FLAG => serde_json::to_vec(&super::read_tables(name, bytes)),
        PICTURES_FLAG => halves(super::read_pictures(bytes).map(|Pictures { found, has_more }| {
            let lengths = found.iter().map(|(at, bytes)| (at.clone(), bytes.len())).collect();
            let listed: Listed = (lengths, has_more);
            (listed, found.into_iter().flat_map(|(_, bytes)| bytes).collect())
        })),
        SLIDE_PICTURE_FLAG => halves(crate::slide_picture(bytes).map(|bytes| ((), bytes))),
        TEMPLATE_FLAG => halves(read_template(bytes)),
        _ => {
            let mut input = bytes.splitn(2, |byte| *byte == b'\n');
            let edits: Vec<Edit> = serde_json::from_slice(input.next().unwrap_or_default())?;
            halves(
                crate::edit_table(input.next().unwrap_or_default(), &edits)
                    .map(|bytes| ((), bytes)),
            )
        }
    }
}

/// If a [`ChildReader`] started this process, does its reading and says how to exit.
pub fn read_if_child() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    let flag = arguments.next()?;
    let flag =
        [SOURCE_FLAG, PICTURES_FLAG, SLIDE_PICTURE_FLAG, TEMPLATE_FLAG, TABLES_FLAG, EDIT_FLAG]
            .into_iter()
            .find(|own| flag == *own)?;
    let name = arguments.next().unwrap_or_default();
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
        let mut output = std::io::stdout();
        output
            .write_all(&answer(flag, &name.to_string_lossy(), &bytes)?)
            .and_then(|()| output.flush())
    });
    Some(if answered.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
