//! `larkpilot explain`: a rule's judgement of each line, with its reasons.

use std::io::{BufRead, Write};

use anyhow::{Context, Result};
use domain::guard::{injection, personal};
use serde::Deserialize;
use serde_json::json;

#[derive(Clone, Copy, clap::Subcommand)]
pub enum Topic {
    /// What masking and the injection check make of {"text": …}
    Guard,
}

#[derive(Deserialize)]
struct Case {
    text: String,
}

pub fn answer(topic: Topic) -> Result<()> {
    let Topic::Guard = topic;
    let mut out = std::io::stdout().lock();
    for (at, line) in std::io::stdin().lock().lines().enumerate() {
        let place = || format!("line {} of standard input", at + 1);
        let line = line.with_context(place)?;
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            continue;
        }
        let Case { text } = serde_json::from_str(line).with_context(place)?;
        let screening = injection::screen(&text);
        let hidden: Vec<_> = personal::find(&text).iter().map(|found| found.class.name()).collect();
        writeln!(
            out,
            "{}",
            json!({"masked": personal::mask(&text), "hidden": hidden, "verdict": screening.verdict, "reasons": screening.reasons})
        )?;
    }
    Ok(())
}
