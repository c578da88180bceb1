//! A group's running record: its decisions, open questions and actions, and a model's changes to it.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::draft::{Answer, Corpus, Manner};
use crate::facts::Source;
use crate::language::excerpt;

const TEXT_CHARS: usize = 200;
const QUOTE_CHARS: usize = 160;
const OWNER_CHARS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    Action,
    Question,
    Decision,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryState {
    /// For a decision, that it stands.
    Open,
    Done,
    Dropped,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub number: u32,
    pub kind: EntryKind,
    pub state: EntryState,
    pub text: String,
    pub owner: Option<String>,
    pub due: Option<Date>,
    /// Every message that its words have come from.
    pub sources: Vec<Source>,
    /// Its state was set on the site, so the chat may not know.
    pub is_marked: bool,
}

fn named<T: serde::de::DeserializeOwned>(word: &str) -> Option<T> {
    serde_json::from_value(word.to_lowercase().into()).ok()
}

impl Entry {
    pub fn is_overdue(&self, today: Date) -> bool {
        self.kind == EntryKind::Action
            && self.state == EntryState::Open
            && self.due.is_some_and(|due| due < today)
    }

    /// What is open first, and the earliest date first within each kind.
    pub fn order(&self) -> impl Ord + use<> {
        (self.state, self.kind, self.due.unwrap_or(Date::MAX), std::cmp::Reverse(self.number))
    }

    /// As a prompt lists it.
    pub fn record(&self) -> Value {
        json!({
            "entry": format!("r{}", self.number), "kind": self.kind, "state": self.state,
            "owner": self.owner, "due": self.due, "text": self.text,
        })
    }

    /// The entries that a reply adds or changes. A line that cites no message, or has a figure that
    /// its messages lack, changes nothing. New ones are numbered after `last`.
    pub fn changes(reply: &str, known: &[Self], corpus: &Corpus, last: u32) -> Vec<Self> {
        let (mut changed, mut next): (Vec<Self>, _) = (Vec::new(), last + 1);
        let talk = corpus.listing();
        for line in reply.lines() {
            let Some(entry) = Self::read(line, known, (corpus, &talk), next) else { continue };
            next += u32::from(entry.number == next);
            changed.retain(|other| other.number != entry.number);
            changed.push(entry);
        }
        changed
    }

    fn read(
        line: &str,
        known: &[Self],
        (corpus, talk): (&Corpus, &str),
        next: u32,
    ) -> Option<Self> {
        let fields: Vec<_> = line.splitn(6, '|').map(str::trim).collect();
        let [id, kind, state, owner, due, text] = fields[..] else { return None };
        let old = match id.trim_start_matches(['-', ' ']) {
            "new" => None,
            id => Some(known.iter().find(|entry| id == format!("r{}", entry.number))?),
        };
        let checked = Answer::check(text, corpus)?;
        let is_sound = checked.manner == Manner::Cited && checked.problems.is_empty();
        let (text, _) =
            checked.lines.first().filter(|_| is_sound && !checked.sources.is_empty())?;
        let mut sources = old.map(|old| old.sources.clone()).unwrap_or_default();
        for source in &checked.cited {
            if sources.iter().all(|known| known.message_id != source.message_id) {
                sources
                    .push(Source { quote: excerpt(&source.quote, QUOTE_CHARS), ..source.clone() });
            }
        }
        let old_owner = old.and_then(|old| old.owner.as_deref()).unwrap_or_default();
        let is_heard_of = |name: &str| talk.contains(name) || old_owner.contains(name);
        let is_owner =
            !owner.is_empty() && owner.split([',', '、']).map(str::trim).all(is_heard_of);
        // A message that is read again cannot undo what someone has marked since.
        let marked = old.filter(|old| old.is_marked && old.sources.len() == sources.len());
        Some(Self {
            number: old.map_or(next, |old| old.number),
            kind: named(kind)?,
            state: marked.map_or(named(state), |old| Some(old.state))?,
            text: excerpt(text, TEXT_CHARS),
            owner: is_owner.then(|| excerpt(owner, OWNER_CHARS)),
            due: due.parse().ok(),
            sources,
            is_marked: marked.is_some(),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::chat::Message;

    fn corpus() -> Corpus {
        let said = |id: &str, sender: &str, text: &str| Message {
            id: id.into(),
            sender: sender.into(),
            time: None,
            text: text.into(),
            reply_to: None,
        };
        Corpus::new(&[said("m1", "Ana", "I'll order 40 chairs"), said("m2", "Ana", "ordered")], &[])
    }

    #[test]
    fn a_line_needs_a_message_that_bears_it_out() {
        let reply = "new | action | open | Ana | 2027-01-06 | Order [40 chairs](m1)\n\
            new | action | open | Ana | | Order 90 desks[](m1)\n\
            new | decision | open | | | No message says this\n\
            r7 | action | done | Ana | | No such entry[](m2)\n\
            new | question | open | Zed | soon | Who pays?[](m1)";
        let entries = Entry::changes(reply, &[], &corpus(), 2);
        let seen: Vec<_> =
            entries.iter().map(|it| (it.number, it.text.as_str(), it.owner.as_deref())).collect();
        assert_eq!(seen, [(3, "Order 40 chairs", Some("Ana")), (4, "Who pays?", None)]);

        let done = Entry::changes(
            "r3 | action | done | Ana | | Order chairs[](m2)",
            &entries,
            &corpus(),
            4,
        );
        assert_eq!(
            (done[0].number, done[0].state, done[0].sources.len()),
            (3, EntryState::Done, 2)
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(18), ..ProptestConfig::default() })]

        #[test]
        fn any_reply_gives_distinct_entries_with_sources(
            reply in r"((new|r1|x) ?\| ?(action|note) ?\|(open|done)\|(Ana|)\|[0-9-]{0,10}\|[a-c 4|@]{0,6}(\[\]\(m[0-3]\))?\n){0,6}",
        ) {
            let entries = Entry::changes(&reply, &[], &corpus(), 0);
            for (entry, number) in entries.iter().zip(1..) {
                prop_assert!(entry.number == number && !entry.sources.is_empty());
            }
        }
    }
}
