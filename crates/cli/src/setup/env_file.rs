//! Changing some settings in `.env`, and keeping the rest of it as it is.

use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use app::settings::Source;

const FILE: &str = ".env";

/// Saves those of `names` that have a value. Only the file's owner can read it afterwards.
pub fn save(names: &[&str], value_of: impl Fn(&str) -> Option<String> + Sync) -> Result<()> {
    let file = Path::new(FILE).canonicalize().unwrap_or_else(|_| Path::new(".").join(FILE));
    let mut text = match std::fs::read_to_string(&file) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        text => text.context("cannot read .env")?,
    };
    for name in names {
        if let Some(value) = Source(&value_of).optional(name) {
            text = with_setting(&text, name, &value);
        }
    }
    let replace = || {
        let mut draft = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(Path::new(".")))?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        std::io::Result::Ok(draft.persist(&file)?)
    };
    replace().map(drop).context("cannot write .env; run this in a folder of your own")
}

fn with_setting(text: &str, name: &str, value: &str) -> String {
    // A value that stands, perhaps over several lines, is left as it was written.
    let mut settings = dotenvy::from_read_iter(text.as_bytes()).flatten();
    if settings.find(|(known, _)| known == name).is_some_and(|(_, old)| old.trim() == value) {
        return text.to_owned();
    }
    let setting = format!("{name}={}\n", quoted(value));
    let mut entries = entries(text);
    let sets_it = |entry: &String| {
        entry
            .split_once('=')
            .is_some_and(|(key, _)| key.trim().trim_start_matches("export ") == name)
    };
    let at = entries.iter().position(sets_it).unwrap_or(entries.len());
    entries.retain(|entry| !sets_it(entry));
    entries.insert(at, setting);
    entries.concat()
}

/// Each line, with those that a quoted value goes on over.
fn entries(text: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for line in text.lines() {
        let is_open = |entry: &&mut String| {
            dotenvy::from_read_iter(entry.as_bytes()).any(|setting| setting.is_err())
        };
        match entries.last_mut().filter(is_open) {
            Some(entry) => *entry += &format!("{line}\n"),
            None => entries.push(format!("{line}\n")),
        }
    }
    entries
}

fn quoted(value: &str) -> String {
    if value.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:/,+@".contains(c)) {
        value.to_owned()
    } else if !value.contains(['\'', '\\']) {
        format!("'{value}'")
    } else {
        format!("\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\"").replace('$', "\\$"))
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;
    use rand::seq::IndexedRandom;

    use super::*;

    #[test]
    fn any_value_is_read_back_and_the_rest_of_the_file_stays() {
        let before = "# ours\nexport KEY='{\n\"a\": 1}'\nOTHER='x y' # kept";
        let mut random = StdRng::seed_from_u64(4);
        for _ in 0..300 {
            let mut piece = || {
                *["a", "名", " ", "'", "\"", "\\", "$", "#", "=", "\n", "{"]
                    .choose(&mut random)
                    .unwrap()
            };
            let value = format!("a{}z", [(); 5].map(|()| piece()).concat());
            let after = with_setting(before, "KEY", &value);

            let read: Vec<_> =
                dotenvy::from_read_iter(after.as_bytes()).map(Result::unwrap).collect();
            assert_eq!(read, [("KEY".into(), value), ("OTHER".into(), "x y".into())], "{after}");
            assert!(after.starts_with("# ours\n") && after.ends_with("# kept\n"));
        }
    }
}
