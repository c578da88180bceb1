//! BM25 over an index that is cut into buckets by term, so that a search loads only its own terms' buckets.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::terms::terms;

pub const BUCKETS: u8 = 64;
const QUERY_TERMS: usize = 48;
const K1: f32 = 1.2;
const B: f32 = 0.75;
/// A hit that scores under this share of the best is left out.
const TAIL: f32 = 0.25;

/// The term, the passage, how often the term is in it, and its length in fours. Big-endian, so that
/// bytes sort as terms do.
type Posting = [u8; 8];

fn bucket(term: u32) -> u8 {
    // The low bits of FNV follow only the low bits of the characters.
    ((term >> 13) % u32::from(BUCKETS)) as u8
}

/// The index of one document, or one stretch of a chat, by bucket.
pub fn postings<'a>(passages: impl Iterator<Item = &'a str>) -> BTreeMap<u8, Vec<u8>> {
    let mut buckets: BTreeMap<u8, Vec<Posting>> = BTreeMap::new();
    for (number, passage) in (0..=u16::MAX).zip(passages) {
        let mut terms = terms(passage);
        let length = u8::try_from(terms.len().div_ceil(4)).unwrap_or(u8::MAX);
        terms.sort_unstable();
        for same in terms.chunk_by(|a, b| a == b) {
            let ([a, b, c, d], [e, f]) = (same[0].to_be_bytes(), number.to_be_bytes());
            let count = u8::try_from(same.len()).unwrap_or(u8::MAX);
            buckets.entry(bucket(same[0])).or_default().push([a, b, c, d, e, f, count, length]);
        }
    }
    let sorted = |(bucket, mut postings): (u8, Vec<Posting>)| {
        postings.sort_unstable();
        (bucket, postings.into_flattened())
    };
    buckets.into_iter().map(sorted).collect()
}

/// One search, to which the buckets are added as they are loaded. `S` names what was indexed.
pub struct Search<S> {
    terms: Vec<u32>,
    segments: Vec<S>,
    /// For each term: the segment's position and the posting.
    found: Vec<Vec<(usize, Posting)>>,
}

impl<S: Clone + Ord + std::hash::Hash> Search<S> {
    pub fn new(query: &str) -> Self {
        let mut seen = HashSet::new();
        let distinct = terms(query).into_iter().filter(|term| seen.insert(*term));
        let terms: Vec<_> = distinct.take(QUERY_TERMS).collect();
        Self { found: vec![Vec::new(); terms.len()], terms, segments: Vec::new() }
    }

    pub fn buckets(&self) -> BTreeSet<u8> {
        self.terms.iter().copied().map(bucket).collect()
    }

    pub fn add(&mut self, segment: impl FnOnce() -> S, bytes: &[u8]) {
        let (postings, _) = bytes.as_chunks::<8>();
        let (position, mut any) = (self.segments.len(), false);
        for (term, found) in self.terms.iter().zip(&mut self.found) {
            let term = term.to_be_bytes();
            let from = postings.partition_point(|posting| posting[..4] < term[..]);
            for posting in postings[from..].iter().take_while(|posting| posting[..4] == term) {
                found.push((position, *posting));
                any = true;
            }
        }
        self.segments.extend(any.then(segment));
    }

    /// The `most` best hits, in an index of this many `passages`. A hit has `least` of the terms,
    /// or a third if that is fewer.
    pub fn best(&self, passages: usize, least: usize, most: usize) -> Vec<(S, u16)> {
        let all = || self.found.iter().flatten();
        let usual =
            all().map(|(_, posting)| f32::from(posting[7])).sum::<f32>() / all().count() as f32;
        let mut scores: HashMap<(&S, u16), (f32, usize)> = HashMap::new();
        for found in &self.found {
            let (all, holding) = (passages.max(found.len()) as f32, found.len() as f32);
            let rarity = (1.0 + (all - holding + 0.5) / (holding + 0.5)).ln();
            for (segment, [.., high, low, count, length]) in found {
                let (count, length) = (f32::from(*count), f32::from(*length));
                let damping = K1 * (1.0 - B + B * length / usual);
                let passage = (&self.segments[*segment], u16::from_be_bytes([*high, *low]));
                let (score, terms) = scores.entry(passage).or_default();
                *score += rarity * count * (K1 + 1.0) / (count + damping);
                *terms += 1;
            }
        }
        let least = least.min(self.terms.len().div_ceil(3));
        let mut hits: Vec<_> =
            scores.into_iter().filter(|(_, (_, terms))| *terms >= least).collect();
        hits.sort_unstable_by(|(a, (x, _)), (b, (y, _))| y.total_cmp(x).then(a.cmp(b)));
        let floor = hits.first().map_or(0.0, |(_, (best, _))| best * TAIL);
        let kept = hits.into_iter().take(most).take_while(|(_, (score, _))| *score >= floor);
        kept.map(|((segment, passage), _)| (segment.clone(), passage)).collect()
    }
}

/// Two rankings as one, by the sum of the reciprocals of each hit's ranks.
pub fn fused<T: PartialEq>(rankings: [Vec<T>; 2]) -> Vec<T> {
    let mut scores: Vec<(T, f32)> = Vec::new();
    for (rank, hit) in rankings.into_iter().flat_map(|hits| hits.into_iter().enumerate()) {
        let score = 1.0 / (60.0 + rank as f32);
        match scores.iter_mut().find(|(known, _)| *known == hit) {
            Some((_, sum)) => *sum += score,
            None => scores.push((hit, score)),
        }
    }
    scores.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    scores.into_iter().map(|(hit, _)| hit).collect()
}
