//! A model's reading of a chat. A claim becomes a fact only if its messages bear it out.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::merge::tidy;
use super::support::{Evidence, locate, unsupported};
use crate::chat::Message;
use crate::compose::Topic;
use crate::extract::values::scan;
use crate::facts::{Brief, Fact, FactId, Flow, Kind, Question, Source, Status};
use crate::guard::personal::PLACEHOLDER;
use crate::language::excerpt;
use crate::limits::{DIAGRAM_NODES, VALUE_CHARS};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Reading {
    #[serde(default)]
    pub topic: String,
    #[schemars(length(max = 120))]
    pub facts: Vec<Claim>,
    #[serde(default)]
    #[schemars(length(max = 20))]
    pub questions: Vec<OpenQuestion>,
    #[serde(default)]
    #[schemars(length(max = 10))]
    pub outline: Vec<Topic>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    pub id: FactId,
    pub kind: Kind,
    pub subject: String,
    pub value: String,
    pub text: String,
    pub status: Status,
    #[schemars(length(min = 1, max = 4))]
    pub sources: Vec<Quote>,
    #[serde(default)]
    pub supersedes: Vec<FactId>,
    pub owner: Option<String>,
    pub due: Option<FactId>,
    pub reason: Option<String>,
    pub series: Option<String>,
    pub flow: Option<Flow>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Quote {
    pub message: String,
    pub quote: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct OpenQuestion {
    pub text: String,
    #[serde(default)]
    pub facts: Vec<FactId>,
    pub decider: Option<String>,
    #[serde(default)]
    #[schemars(length(max = 4))]
    pub sources: Vec<Quote>,
}

/// What stands of a reading.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Verified {
    pub brief: Brief,
    pub outline: Vec<Topic>,
    pub dropped: usize,
}

/// What a prompt calls the message at this position. Real ids are long, and a model mistypes them.
pub fn alias(position: usize) -> String {
    format!("m{}", position + 1)
}

struct Chat<'a> {
    messages: &'a [Message],
    by_alias: HashMap<String, &'a Message>,
}

/// `by_rules` is the rules' brief of the same messages. It guards against a correction that the
/// model overlooked.
pub fn verify(reading: &Reading, messages: &[Message], by_rules: &Brief) -> Verified {
    let chat = Chat {
        messages,
        by_alias: messages.iter().enumerate().map(|(at, message)| (alias(at), message)).collect(),
    };
    let mut ids = HashSet::new();
    let mut facts: Vec<Fact> = reading
        .facts
        .iter()
        .filter(|claim| ids.insert(&claim.id))
        .filter_map(|claim| chat.fact(claim))
        .collect();
    let dropped = reading.facts.len() - facts.len();

    // Even a correction that was dropped shows that the old value is not to be trusted.
    let replaced: HashSet<_> = reading
        .facts
        .iter()
        .flat_map(|claim| claim.supersedes.iter().filter(|id| **id != claim.id))
        .collect();
    for fact in facts.iter_mut().filter(|fact| replaced.contains(&fact.id)) {
        fact.status = Status::Superseded;
    }
    apply_overlooked_corrections(&mut facts, by_rules);
    let position: HashMap<_, _> =
        messages.iter().enumerate().map(|(at, message)| (&message.id, at)).collect();
    facts.sort_by_key(|fact| position.get(&fact.sources[0].message_id).copied());

    let questions =
        reading.questions.iter().filter_map(|question| chat.question(question)).collect();
    let mut brief = Brief::new(facts, questions);
    let renamed = tidy(&mut brief);
    let everything: Vec<Evidence> =
        messages.iter().map(|message| (message.text.as_str(), message.time)).collect();
    let sound = |words: &str| {
        !words.is_empty()
            && words.chars().count() <= VALUE_CHARS
            && unsupported(words, &everything, &[]).is_none()
    };
    brief.topic = Some(reading.topic.trim().to_owned()).filter(|topic| sound(topic));
    let outline = reading.outline.iter().map(|topic| Topic {
        heading: topic.heading.clone(),
        facts: topic.facts.iter().filter_map(|id| renamed.get(id).cloned()).collect(),
    });
    Verified { outline: outline.collect(), brief, dropped }
}

impl Chat<'_> {
    /// `None` if any quote is not in its message.
    fn sources(&self, quotes: &[Quote]) -> Option<(Vec<Source>, Vec<Evidence<'_>>)> {
        let source = |quote: &Quote| {
            let message = self.by_alias.get(quote.message.trim())?;
            Some((
                Source::new(message, locate(&message.text, &quote.quote)?),
                (message.text.as_str(), message.time),
            ))
        };
        quotes.iter().map(source).collect()
    }

    fn fact(&self, claim: &Claim) -> Option<Fact> {
        let (mut sources, evidence) =
            self.sources(&claim.sources).filter(|(sources, _)| !sources.is_empty())?;
        let sound = |words: &&String| {
            !words.trim().is_empty() && unsupported(words, &evidence, &[1, 2]).is_none()
        };
        let mut fact = Fact::new(
            claim.kind,
            Some(&claim.subject).filter(sound)?.trim(),
            "",
            Some(&claim.text).filter(sound)?.trim(),
        );

        let holder = sources
            .iter()
            .enumerate()
            .find_map(|(at, source)| Some((at, locate(&source.quote, &claim.value)?.to_owned())));
        match holder {
            Some((at, value)) => {
                sources[..=at].rotate_right(1);
                fact.value = value;
            }
            None if fact.is_quantity() || !sound(&&claim.value) => return None,
            None => fact.value = sources[0].quote.clone(),
        }
        if fact.is_quantity() {
            if fact.value.chars().count() > VALUE_CHARS || PLACEHOLDER.is_match(&fact.value) {
                return None;
            }
            let mut values = scan(&fact.value, sources[0].time);
            values.retain(|value| (value.kind == Kind::Date) == (fact.kind == Kind::Date));
            if let [value] = &values[..] {
                (fact.normalized, fact.unit) = (value.normalized.clone(), value.unit.clone());
            }
        }
        if let Some(flow) = claim.flow.as_ref().filter(|_| claim.kind == Kind::Process) {
            let mut labels = flow.steps.iter().map(|step| &step.label).chain(
                flow.links
                    .iter()
                    .filter_map(|link| link.label.as_ref())
                    .filter(|label| !label.is_empty()),
            );
            let joined = flow.links.iter().all(|link| link.from.max(link.to) < flow.steps.len());
            if !(joined && flow.steps.len() <= DIAGRAM_NODES && labels.all(|label| sound(&label))) {
                return None;
            }
            fact.flow = Some(flow.clone());
        }
        if let Some(owner) =
            claim.owner.as_deref().filter(|owner| claim.kind == Kind::Action && !owner.is_empty())
        {
            fact.owner = Some(self.person(owner, &evidence)?);
        }
        Some(Fact {
            id: claim.id.clone(),
            value: excerpt(&fact.value, VALUE_CHARS),
            status: claim.status,
            supersedes: claim.supersedes.clone(),
            due: claim.due.clone(),
            reason: claim.reason.as_ref().filter(sound).cloned(),
            series: claim.series.as_ref().filter(sound).cloned(),
            sources,
            ..fact
        })
    }

    /// A name that a sender has, or that the evidence mentions.
    fn person(&self, name: &str, evidence: &[Evidence]) -> Option<String> {
        let name = name.trim().trim_start_matches('@');
        let senders = || self.messages.iter().map(|message| &message.sender);
        let sender = senders()
            .find(|sender| *sender == name)
            .or_else(|| senders().find(|sender| sender.contains(name)));
        let mentioned =
            || evidence.iter().find_map(|(text, _)| locate(text, name)).map(str::to_owned);
        sender.filter(|_| !name.is_empty()).cloned().or_else(mentioned)
    }

    fn question(&self, question: &OpenQuestion) -> Option<Question> {
        let (sources, evidence) = self.sources(&question.sources)?;
        let grounded = !(sources.is_empty() && question.facts.is_empty())
            && unsupported(&question.text, &evidence, &[1, 2]).is_none();
        grounded.then(|| Question {
            text: question.text.trim().to_owned(),
            facts: question.facts.clone(),
            decider: question.decider.as_deref().and_then(|name| self.person(name, &evidence)),
            sources,
        })
    }
}

/// Where the rules saw a date or figure replaced, and the model keeps the old one without a word of
/// the new, the rules win. A model that read both and judged otherwise is believed.
fn apply_overlooked_corrections(facts: &mut Vec<Fact>, by_rules: &Brief) {
    let cites = |fact: &Fact, other: &Fact| {
        fact.sources.iter().any(|source| {
            other.sources.first().is_some_and(|first| first.message_id == source.message_id)
        })
    };
    for new in by_rules.current().filter(|fact| fact.is_quantity()) {
        let Some(old) = by_rules.former(new).filter(|old| old.normalized.is_some()) else {
            continue;
        };
        if facts.iter().any(|fact| cites(fact, new) && fact.kind == new.kind) {
            continue;
        }
        let is_old = |fact: &&mut Fact| {
            fact.status == Status::Current && fact.normalized == old.normalized && cites(fact, old)
        };
        if let Some(stale) = facts.iter_mut().find(is_old) {
            stale.status = Status::Superseded;
            let correction = Fact {
                id: format!("rules-{}", new.id),
                subject: stale.subject.clone(),
                supersedes: vec![stale.id.clone()],
                ..new.clone()
            };
            facts.push(correction);
        }
    }
}
