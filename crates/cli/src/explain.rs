//! `larkpilot explain`: a rule's judgement of each line, with its reasons.

use std::io::{BufRead, Write};

use anyhow::{Context, Result};
use domain::chat::Message;
use domain::guard::{injection, personal};
use domain::intent::{self, Wish};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Clone, Copy, clap::Subcommand)]
pub enum Topic {
    /// What masking and the injection check make of {"text": …}
    Guard,
    /// Whether the rules hear a wish for a deliverable in {"messages": [{"sender": …, "text": …}]}
    Intent,
}

#[derive(Deserialize)]
struct Said {
    #[serde(default)]
    sender: String,
    text: String,
}

#[derive(Deserialize)]
struct Talk {
    messages: Vec<Said>,
}

pub fn answer(topic: Topic) -> Result<()> {
    let mut out = std::io::stdout().lock();
    for (at, line) in std::io::stdin().lock().lines().enumerate() {
        let place = || format!("line {} of standard input", at + 1);
        let line = line.with_context(place)?;
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            continue;
        }
        let answer = match topic {
            Topic::Guard => serde_json::from_str(line).map(guard),
            Topic::Intent => serde_json::from_str(line).map(wish),
        };
        writeln!(out, "{}", answer.with_context(place)?)?;
    }
    Ok(())
}

fn guard(Said { text, .. }: Said) -> Value {
    let screening = injection::screen(&text);
    let hidden: Vec<_> = personal::find(&text).iter().map(|found| found.class.name()).collect();
    json!({"masked": personal::mask(&text), "hidden": hidden, "verdict": screening.verdict, "reasons": screening.reasons})
}

fn wish(talk: Talk) -> Value {
    let message = |(at, Said { sender, text }): (usize, Said)| Message {
        id: at.to_string(),
        sender,
        time: None,
        text,
        reply_to: None,
    };
    let messages: Vec<_> = talk.messages.into_iter().enumerate().map(message).collect();
    let judgement = intent::judge(&messages);
    let wish = judgement.wish.as_ref();
    json!({
        "task": wish.is_some(),
        "reasons": judgement.reasons,
        "message": wish.map(|wish| wish.message),
        "forms": wish.map_or(&[][..], |wish| &wish.deliverables),
        "topic": wish.and_then(|wish| wish.topic.as_ref()),
        "gaps": wish.map(gaps).unwrap_or_default(),
    })
}

/// What the bot would have to ask before it could start.
fn gaps(wish: &Wish) -> Vec<&'static str> {
    [(wish.deliverables.is_empty(), "form"), (wish.topic.is_none() && !wish.has_source, "topic")]
        .into_iter()
        .filter_map(|(missing, gap)| missing.then_some(gap))
        .collect()
}
