//! `larkpilot explain`: a rule's judgement of each line, with its reasons.

use std::io::{BufRead, Write};

use anyhow::{Context, Result};
use app::focus::Arrival;
use app::settings::{Policy, Source};
use app::tools::{Stop, Toolbox, admit};
use domain::chat::Message;
use domain::guard::rules::{Clearance, Point};
use domain::guard::{injection, personal};
use domain::intent::{self, ImpliedRequest};
use domain::tools::Fault;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Clone, Copy, clap::Subcommand)]
pub enum Topic {
    /// What masking and the injection check make of {"text": …}
    Guard,
    /// Whether the rules hear an implied request for a deliverable in {"messages": [{"sender": …,
    /// "text": …}]}
    Intent,
    /// The level of {"text": …, "sender_role": …, "chat": …, "members": …, "mentioned": …, "whitelisted": …, "working_on": …}
    Triage,
}

#[derive(Deserialize)]
struct Guarded {
    text: String,
    tool: Option<String>,
    #[serde(default)]
    arguments: Value,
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
    let used =
        ["TRIAGE_LINES", "PERMISSION", "DENY", "HOOKS"].map(|name| format!("LARKPILOT_{name}"));
    let policy = Policy::from_source(Source(&|name| {
        std::env::var(name).ok().filter(|_| used.iter().any(|own| own == name))
    }))?;
    let mut out = std::io::stdout().lock();
    for (at, line) in std::io::stdin().lock().lines().enumerate() {
        let place = || format!("line {} of standard input", at + 1);
        let line = line.with_context(place)?;
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            continue;
        }
        let answer = match topic {
            Topic::Guard => serde_json::from_str(line).map(|guarded| guard(guarded, &policy)),
            Topic::Intent => serde_json::from_str(line).map(implied),
            Topic::Triage => {
                serde_json::from_str(line).map(|arrival: Arrival| arrival.explain(policy.lines))
            }
        };
        writeln!(out, "{}", answer.with_context(place)?)?;
    }
    Ok(())
}

fn guard(Guarded { mut text, tool, mut arguments }: Guarded, policy: &Policy) -> Value {
    let (rules, mut screening) = (&policy.rules, injection::screen(&text));
    let bars = [
        (!rules.hook(Point::BeforeModel, [&mut text]), "vetoed by a hook"),
        (rules.denies(&text), "on the deny list"),
    ];
    for (_, reason) in bars.into_iter().filter(|(holds, _)| *holds) {
        screening.verdict = injection::Verdict::Block;
        screening.reasons.push(reason);
    }
    let hidden: Vec<_> = personal::find(&text).iter().map(|found| found.class.name()).collect();
    let mut answer = json!({"masked": personal::mask(&text), "hidden": hidden, "verdict": screening.verdict, "reasons": screening.reasons});
    if let Some(name) = tool {
        let registry = tools::Registry::new(policy);
        let spec = registry.own().iter().map(|tool| tool.spec()).find(|spec| spec.name == name);
        let leave = spec
            .ok_or(Fault::UnknownTool(name))
            .and_then(|spec| admit(rules, spec, &mut arguments, false));
        answer["tool"] = json!({
            "leave": leave.as_ref().unwrap_or(&Clearance::Deny),
            "why": leave.clone().err().map(|fault| Stop::from(fault).name()),
            "risk": spec.map(|spec| spec.risk),
            "needs": spec.map(|spec| spec.permission),
            "calls": spec.map(|spec| Vec::from_iter(spec.apis.iter().map(|api| format!("{api:?}")))),
        });
    }
    answer
}

fn implied(talk: Talk) -> Value {
    let message = |(at, Said { sender, text }): (usize, Said)| Message {
        id: at.to_string(),
        sender,
        time: None,
        text,
        reply_to: None,
    };
    let messages: Vec<_> = talk.messages.into_iter().enumerate().map(message).collect();
    let judgement = intent::judge(&messages);
    let implied = judgement.request.as_ref();
    json!({
        "task": implied.is_some(),
        "reasons": judgement.reasons,
        "message": implied.map(|implied| implied.message),
        "forms": implied.map_or(&[][..], |implied| &implied.deliverables),
        "topic": implied.and_then(|implied| implied.topic.as_ref()),
        "gaps": implied.map(gaps).unwrap_or_default(),
    })
}

/// What the bot would have to ask before it could start.
fn gaps(implied: &ImpliedRequest) -> Vec<&'static str> {
    [
        (implied.deliverables.is_empty(), "form"),
        (implied.topic.is_none() && !implied.has_source, "topic"),
    ]
    .into_iter()
    .filter_map(|(missing, gap)| missing.then_some(gap))
    .collect()
}
