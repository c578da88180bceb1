//! A small summary of a watch, to tell cheaply whether a message could affect it.

use std::collections::BTreeSet;
use std::hash::Hasher;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

use super::Watch;
use crate::language::naming::telling_terms;
use crate::language::values::scan;

/// Few enough to be short, and enough that a false match is rare. That only costs a read.
const HASHES: u64 = 1_000_000;

/// Hashes of words, values and message ids, so it holds nobody's words.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Fingerprint(BTreeSet<u64>);

impl Fingerprint {
    /// Of a message's words, and of the id of the one that it answers or is.
    pub fn of(text: &str, message_id: Option<&str>) -> Self {
        let values = scan(text, None).into_iter().map(|value| text[value.span].to_owned());
        let terms = telling_terms(text).chain(values).chain(message_id.map(str::to_owned));
        let hash = |term: String| {
            let mut hasher = FnvHasher::default();
            hasher.write(term.as_bytes());
            hasher.finish() % HASHES
        };
        Self(terms.map(hash).collect())
    }

    pub fn meets(&self, other: &Self) -> bool {
        !self.0.is_disjoint(&other.0)
    }
}

impl Watch {
    pub fn fingerprint(&self) -> Fingerprint {
        let fingerprints = self.facts.iter().map(|fact| {
            Fingerprint::of(
                &format!("{}\n{}\n{}", fact.subject, fact.value, fact.shown()),
                fact.message(),
            )
        });
        Fingerprint(fingerprints.flat_map(|fingerprint| fingerprint.0).collect())
    }
}
