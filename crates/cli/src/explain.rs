//! `larkpilot explain`: a rule's judgement of each line, with its reasons.

use std::io::{BufRead, Write};

use anyhow::{Context, Result};
use app::policy::Policy;
use app::settings::Source;
use app::wording::Shield;
use domain::chat::Message;
use domain::guard::{injection, personal};
use domain::intent::{self, Wish};
use domain::language::Language;
use domain::triage::{Level, Lines, Reading, Role, Scores, Setting, Triage, triage};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Clone, Copy, clap::Subcommand)]
pub enum Topic {
    /// What masking and the injection check make of {"text": …}
    Guard,
    /// Whether the rules hear a wish for a deliverable in {"messages": [{"sender": …, "text": …}]}
    Intent,
    /// The level of {"text": …, "sender_role": …, "chat": …, "members": …, "mentioned": …, "whitelisted": …, "working_on": …}
    Triage,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum ChatKind {
    Direct,
    #[default]
    Group,
}

/// A message that reaches someone in focus.
#[derive(Deserialize)]
struct Arrival {
    text: String,
    #[serde(flatten)]
    around: Around,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Around {
    sender_role: Role,
    chat: ChatKind,
    members: u32,
    mentioned: bool,
    whitelisted: bool,
    working_on: Option<String>,
    contacts: Option<u32>,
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
    let lines = Policy::from_source(Source(&|name| {
        std::env::var(name).ok().filter(|_| name == "LARKPILOT_TRIAGE_LINES")
    }))?
    .lines;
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
            Topic::Triage => serde_json::from_str(line).map(|arrival| level(arrival, lines)),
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

fn level(Arrival { text, around }: Arrival, lines: Lines) -> Value {
    let setting = Setting {
        role: around.sender_role,
        direct: around.chat == ChatKind::Direct,
        members: around.members,
        mentioned: around.mentioned,
        whitelisted: around.whitelisted,
        working_on: around.working_on.as_deref().unwrap_or_default(),
        contacts: around.contacts,
        ..Setting::default()
    };
    let Triage { level, total, scores, reasons, near } =
        triage(&Reading::of(&text), &setting, lines);
    let rounded = |score: f32| (f64::from(score) * 1000.0).round() / 1000.0;
    let Scores { role, contact, content, relevance, time, channel } = scores;
    let [role, contact, content, relevance, time, channel] =
        [role, contact, content, relevance, time, channel].map(rounded);
    json!({
        "level": level,
        "reason": Shield::Reasons(&reasons, false).words(Language::of(&text)),
        "reasons": reasons,
        "total": rounded(total),
        "scores": {"role": role, "contact": contact, "content": content, "relevance": relevance, "time": time, "channel": channel},
        "near": near,
        "to_model": near.is_some() && level != Level::P0,
    })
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
