//! Checking a model's reading. A claim becomes a fact only if its messages bear it out.

use std::collections::{HashMap, HashSet};

use super::claims::{Claim, OpenQuestion, Quote, Reading, Verified, alias};
use super::merge::tidy;
use super::stale::{plain_statement, scrub};
use super::support::{Evidence, Names, hazard, invents, locate, unsupported};
use crate::chat::Message;
use crate::compose::Topic;
use crate::extract::values::scan;
use crate::facts::{Brief, Fact, Flow, Kind, Question, Source, Status};
use crate::guard::personal::PLACEHOLDER;
use crate::language::{excerpt, folded};
use crate::limits::VALUE_CHARS;

struct Chat<'a> {
    messages: &'a [Message],
    by_alias: HashMap<String, &'a Message>,
    everything: Vec<Evidence<'a>>,
    names: Names,
}

/// `by_rules` is the rules' brief of the same messages. It guards against a correction that the
/// model overlooked.
pub fn verify(reading: &Reading, messages: &[Message], by_rules: &Brief) -> Verified {
    let chat = Chat {
        messages,
        by_alias: messages.iter().enumerate().map(|(at, message)| (alias(at), message)).collect(),
        everything: messages.iter().map(|message| (message.text.as_str(), message.time)).collect(),
        names: Names::of(messages.iter().flat_map(|message| [&*message.text, &*message.sender])),
    };
    let mut ids = HashSet::new();
    let mut facts: Vec<Fact> = reading
        .facts
        .iter()
        .filter(|claim| ids.insert(&claim.id))
        .filter_map(|claim| chat.fact(claim, reading))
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
        reading.questions.iter().filter_map(|asked| chat.question(asked, &facts)).collect();
    let mut brief = Brief::new(facts, questions);
    brief.topic = chat.label(&reading.topic).filter(|topic| topic.chars().count() <= VALUE_CHARS);
    let renamed = tidy(&mut brief);
    scrub(&mut brief);
    let outline = reading.outline.iter().filter_map(|topic| {
        let facts = topic.facts.iter().filter_map(|id| renamed.get(id).cloned()).collect();
        Some(Topic { heading: chat.label(&topic.heading)?, facts })
    });
    Verified { outline: outline.collect(), brief, dropped }
}

impl Chat<'_> {
    fn sound(&self, words: &str, evidence: &[Evidence]) -> bool {
        !words.trim().is_empty()
            && unsupported(words, evidence, &self.names, &[1, 2]).is_none()
            && hazard(words, evidence).is_none()
    }

    /// A name for something, which often comes from an earlier message than its value.
    fn label(&self, words: &str) -> Option<String> {
        self.sound(words, &self.everything).then(|| words.trim().to_owned())
    }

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

    fn fact(&self, claim: &Claim, reading: &Reading) -> Option<Fact> {
        let (mut sources, mut evidence) =
            self.sources(&claim.sources).filter(|(sources, _)| !sources.is_empty())?;
        // In a chat, what is merely said is no fact.
        if claim.kind == Kind::Statement && !sources[0].is_material() {
            return None;
        }
        let deadline = reading.facts.iter().find(|date| claim.due.as_ref() == Some(&date.id));
        let deadline = deadline.and_then(|date| self.sources(&date.sources));
        evidence.extend(deadline.into_iter().flat_map(|(_, evidence)| evidence));
        let sound = |words: &&String| self.sound(words, &evidence);
        let mut fact = Fact::new(claim.kind, &self.label(&claim.subject)?, "", claim.text.trim());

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
        fact.value = excerpt(&fact.value, VALUE_CHARS);
        if !sound(&&claim.text) {
            if invents(&claim.text, &self.everything, &self.names) {
                return None;
            }
            // The sentence borrows from a message that it does not cite. The value still stands.
            fact.text = plain_statement(&fact);
        }
        fact.series = claim.series.as_deref().and_then(|series| self.label(series));
        if fact.series.is_some() {
            // In "4 backend, 2 support" the nouns are categories, and the bars share a scale.
            let subject = folded(&fact.subject);
            fact.unit
                .take_if(|unit| unit.len() > 3 && subject.contains(unit.trim_end_matches('s')));
        }
        if let Some(flow) = claim.flow.as_ref().filter(|_| claim.kind == Kind::Process) {
            fact.flow = Some(self.flow(flow, &evidence)?);
        }
        if let Some(owner) =
            claim.owner.as_deref().filter(|owner| claim.kind == Kind::Action && !owner.is_empty())
        {
            fact.owner = Some(self.person(owner, &evidence)?);
        }
        Some(Fact {
            id: claim.id.clone(),
            status: claim.status,
            supersedes: claim.supersedes.clone(),
            due: claim.due.clone(),
            reason: claim.reason.as_ref().filter(sound).cloned(),
            sources,
            ..fact
        })
    }

    fn flow(&self, flow: &Flow, evidence: &[Evidence]) -> Option<Flow> {
        let ways = flow.links.iter().filter_map(|link| link.label.as_ref());
        let mut labels =
            flow.steps.iter().map(|step| &step.label).chain(ways.filter(|way| !way.is_empty()));
        let joined = flow.links.iter().all(|link| link.from.max(link.to) < flow.steps.len());
        (joined && !flow.steps.is_empty() && labels.all(|label| self.sound(label, evidence)))
            .then(|| flow.clone())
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

    /// A dispute stands on the messages of its sides as well as its own.
    fn question(&self, question: &OpenQuestion, facts: &[Fact]) -> Option<Question> {
        let (sources, mut evidence) = self.sources(&question.sources)?;
        let named: Vec<_> = facts.iter().filter(|fact| question.facts.contains(&fact.id)).collect();
        let sides: Vec<_> = named.iter().filter(|fact| fact.status == Status::Disputed).collect();
        let settled = named.iter().any(|fact| fact.status == Status::Superseded);
        if sides.is_empty() && (sources.is_empty() || settled) {
            return None;
        }
        let quotes = sides.iter().flat_map(|side| &side.sources);
        evidence.extend(quotes.map(|source| (source.quote.as_str(), source.time)));
        let text = if self.sound(&question.text, &evidence) {
            question.text.trim()
        } else {
            &sides.first()?.subject
        };
        Some(Question {
            text: text.to_owned(),
            facts: sides.iter().map(|side| side.id.clone()).collect(),
            decider: question.decider.as_deref().and_then(|name| self.person(name, &evidence)),
            sources,
        })
    }
}

/// Where the rules saw a date or figure replaced, and the model keeps the old one without a word of
/// the new, or keeps both under one subject, the rules win. A model that read both and judged
/// otherwise is believed.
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
        let kept = |fact: &Fact, as_ruled: &Fact| {
            fact.status == Status::Current
                && fact.normalized == as_ruled.normalized
                && cites(fact, as_ruled)
        };
        let Some(stale) = facts.iter().position(|fact| kept(fact, old)) else { continue };
        let (id, subject) = (facts[stale].id.clone(), facts[stale].subject.clone());
        let twin = |fact: &&mut Fact| fact.id != id && fact.subject == subject && kept(fact, new);
        if let Some(twin) = facts.iter_mut().find(twin) {
            twin.supersedes.push(id);
        } else if facts.iter().any(|fact| cites(fact, new) && fact.kind == new.kind) {
            continue;
        } else {
            let (supersedes, series) = (vec![id], facts[stale].series.clone());
            let id = format!("rules-{}", new.id);
            facts.push(Fact { id, subject, supersedes, series, ..new.clone() });
        }
        facts[stale].status = Status::Superseded;
    }
}
