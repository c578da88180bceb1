//! Tasks as data: a starting state, a conversation and an expected end.

mod check;
mod score;
mod task;
mod trial;

use std::collections::HashMap;

use include_dir::{Dir, include_dir};
pub use score::{Score, WEIGHTS};
use serde::Deserialize;
use serde_json::Value;
pub use task::Task;
pub use trial::{Trial, Turn};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/suite");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    /// States that several tasks start from, by name.
    #[serde(default)]
    states: HashMap<String, Value>,
    tasks: Vec<Task>,
}

pub fn built_in() -> Result<Vec<Task>, String> {
    let named = |file: &include_dir::File| {
        read(file.contents_utf8().unwrap_or_default())
            .map_err(|error| format!("{}: {error}", file.path().display()))
    };
    let files = BUILT_IN.files().map(named).collect::<Result<Vec<_>, _>>()?;
    Ok(files.into_iter().flatten().collect())
}

/// The tasks of one file. The error names the task at fault.
pub fn read(json: &str) -> Result<Vec<Task>, String> {
    let File { states, mut tasks } =
        serde_json::from_str(json).map_err(|error| error.to_string())?;
    for task in &mut tasks {
        for state in &mut task.start {
            let Some(name) = state.as_str() else { continue };
            let named = states.get(name).cloned();
            *state = named.ok_or_else(|| format!("{}: there is no state {name:?}", task.id))?;
        }
        task.check().map_err(|error| format!("{}: {error}", task.id))?;
    }
    Ok(tasks)
}
