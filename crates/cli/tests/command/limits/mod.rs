//! Each stated limit, at it and one past it, with the binary's memory capped.

mod run;
mod serve;

use std::path::Path;

use tokio::process::Command;

/// Half of what the `step` function has.
const MEMORY_BYTES: usize = 512 << 20;

/// `LARKPILOT_BINARY` names another build, such as the release one for the heavy tests.
fn capped(folder: &Path) -> Command {
    capped_at(MEMORY_BYTES, folder)
}

fn capped_at(bytes: usize, folder: &Path) -> Command {
    let binary = std::env::var_os("LARKPILOT_BINARY");
    let mut command = Command::new("prlimit");
    command.arg(format!("--data={bytes}"));
    command.arg(binary.unwrap_or(env!("CARGO_BIN_EXE_larkpilot").into()));
    command.current_dir(folder).env_clear().kill_on_drop(true);
    command
}

/// The senders and words of all the sample chats, over and over.
fn endless_talk() -> impl Iterator<Item = (String, String)> {
    let chats = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases/chats");
    let mut files: Vec<_> = chats.read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    files.retain(|file| file.to_string_lossy().ends_with(".chat.json"));
    files.sort();
    let mut talk = Vec::new();
    for file in files {
        for message in crate::run::read(file)["messages"].as_array().unwrap() {
            let field = |name: &str| message[name].as_str().unwrap().to_owned();
            talk.push((field("sender"), field("text")));
        }
    }
    talk.into_iter().filter(|(_, text)| !text.trim().is_empty()).cycle()
}

/// A different name for each number, with no digit that could be read as a figure.
fn name(number: usize) -> String {
    let nth = |all: &str, at: usize| all.chars().nth(at).unwrap();
    let kind = nth("松柏桃梅兰竹菊荷枫柳桂杏榕槐杉桐", number / 16);
    format!("{kind}{}", nth("江河湖海山岭峰谷林园港湾桥塔岛泉", number % 16))
}
