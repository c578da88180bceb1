//! Everything claimed so far and where each claim stands.

use std::collections::HashMap;
use std::ops::{Index, IndexMut};

use super::measure::Measure;
use super::turn::Turn;
use super::words::Terms;
use crate::facts::{Fact, Kind, Source};
use crate::language::Language;

/// How many of the newest claims are compared with a new one. Older ones are found by subject.
const LOOK_BACK: usize = 80;
const SOURCES_PER_FACT: usize = 6;

pub type ClaimId = usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// Asked or suggested, and left out of the brief unless someone accepts it.
    Proposed,
    Held,
    Disputed,
    Superseded,
    /// Turned down with nothing in its place.
    Rejected,
}

pub struct Claim<'a> {
    pub fact: Fact,
    pub standing: Standing,
    pub speaker: &'a str,
    pub language: Language,
    pub turn: usize,
    /// The last turn that spoke of it.
    pub touched: usize,
    /// What it is about.
    pub terms: Terms,
    /// All the words around it, by which later talk may refer to it.
    pub context: Terms,
    pub measure: Option<Measure>,
    /// Put as the speaker's own view or limit.
    pub opinion: bool,
    /// Put so lightly that a no is enough to drop it.
    pub tentative: bool,
    /// A figure that was asked or suggested and never held, so it is no history either.
    pub only_floated: bool,
    /// Offered as "A or B", so a plain yes accepts neither.
    pub one_of_two: bool,
    /// Someone has found fault with it, so a replacement is likely.
    pub doubted: bool,
    /// The next speaker met it with a complaint or a question.
    pub queried: bool,
    /// Called wrong, or probably revised, and not confirmed since.
    pub stale: bool,
    /// Asked for, picked or announced as a change, so it is no passing remark.
    pub called_for: bool,
    pub is_deadline: bool,
    /// The claim that a proposal would replace.
    pub rival: Option<ClaimId>,
    pub replaces: Vec<ClaimId>,
    pub due: Option<ClaimId>,
}

impl<'a> Claim<'a> {
    pub fn new(turn: &Turn<'a>, mut fact: Fact, source: Source) -> Self {
        fact.sources.push(source);
        Self {
            terms: Terms::of(&fact.subject),
            context: turn.terms(),
            fact,
            standing: Standing::Held,
            speaker: turn.speaker,
            language: turn.language,
            turn: turn.index,
            touched: turn.index,
            measure: None,
            opinion: false,
            tentative: false,
            one_of_two: false,
            only_floated: false,
            doubted: false,
            queried: false,
            stale: false,
            called_for: false,
            is_deadline: false,
            rival: None,
            replaces: Vec::new(),
            due: None,
        }
    }

    pub fn is_live(&self) -> bool {
        matches!(self.standing, Standing::Proposed | Standing::Held | Standing::Disputed)
    }

    pub fn is_unnamed(&self) -> bool {
        self.fact.subject.is_empty()
    }

    pub fn is(&self, kind: Kind, standing: Standing) -> bool {
        self.fact.kind == kind && self.standing == standing
    }
}

#[derive(Default)]
pub struct Ledger<'a> {
    pub claims: Vec<Claim<'a>>,
    /// The newest claim of each kind about each subject.
    by_subject: HashMap<(Kind, Terms), ClaimId>,
}

impl<'a> Ledger<'a> {
    pub fn add(&mut self, claim: Claim<'a>) -> ClaimId {
        let id = self.claims.len();
        self.by_subject.insert((claim.fact.kind, claim.terms.clone()), id);
        self.claims.push(claim);
        id
    }

    /// Newest first.
    pub fn recent(&self) -> impl Iterator<Item = (ClaimId, &Claim<'a>)> + Clone {
        self.claims.iter().enumerate().rev().take(LOOK_BACK)
    }

    /// The recent claims, then the one with this very subject however old it is.
    pub fn about(
        &self,
        kind: Kind,
        terms: &Terms,
    ) -> impl Iterator<Item = (ClaimId, &Claim<'a>)> + Clone {
        let named = self.by_subject.get(&(kind, terms.clone())).map(|id| (*id, &self.claims[*id]));
        self.recent().chain(named)
    }

    /// Notes that a turn says the same again.
    pub fn confirm(&mut self, id: ClaimId, turn: &Turn, source: Source) {
        let claim = &mut self.claims[id];
        (claim.touched, claim.stale) = (turn.index, false);
        let sources = &mut claim.fact.sources;
        if sources.len() < SOURCES_PER_FACT
            && sources.iter().all(|s| s.message_id != source.message_id)
        {
            sources.push(source);
        }
    }

    /// Makes `new` hold in place of `old`, whichever came first.
    pub fn supersede(&mut self, new: ClaimId, old: ClaimId) {
        if new == old {
            return;
        }
        self[old].standing = Standing::Superseded;
        self[old].replaces.retain(|id| *id != new);
        (self[new].standing, self[new].only_floated) = (Standing::Held, false);
        self[new].stale = false;
        if !self[new].replaces.contains(&old) {
            self[new].replaces.push(old);
        }
    }

    pub fn accept(&mut self, id: ClaimId) {
        (self[id].standing, self[id].only_floated) = (Standing::Held, false);
        if let Some(rival) = self[id].rival.take() {
            self.supersede(id, rival);
        }
    }
}

impl<'a> Index<ClaimId> for Ledger<'a> {
    type Output = Claim<'a>;

    fn index(&self, id: ClaimId) -> &Claim<'a> {
        &self.claims[id]
    }
}

impl IndexMut<ClaimId> for Ledger<'_> {
    fn index_mut(&mut self, id: ClaimId) -> &mut Self::Output {
        &mut self.claims[id]
    }
}
