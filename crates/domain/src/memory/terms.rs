//! Text as terms: pairs of Chinese characters, and other words whole. A term is kept only as a hash.

use std::collections::HashSet;

use crate::language::terms::stem;
use crate::language::{folded, is_han};

/// Question words and connectives, which say nothing of the subject.
const IDLE_PAIRS: [&str; 12] = [
    "什么",
    "怎么",
    "如何",
    "多少",
    "哪些",
    "哪里",
    "是否",
    "请问",
    "一下",
    "有没有",
    "为啥",
    "帮我",
];
const IDLE_WORDS: &str = "a an and are as at be by can do does for from how i in is it my of on or our please the this to was we what when where which who with you";

/// FNV-1a. It is stored, so it must never change.
fn hash(term: impl Iterator<Item = char>) -> u32 {
    term.fold(0x811c_9dc5, |hash, c| (hash ^ c as u32).wrapping_mul(0x0100_0193))
}

pub(super) fn terms(text: &str) -> Vec<u32> {
    let plain = IDLE_PAIRS.iter().fold(folded(text), |plain, idle| plain.replace(idle, " "));
    let chars: Vec<char> = plain.chars().collect();
    let class = |c: &char| (c.is_alphanumeric(), is_han(*c));
    let mut terms = Vec::new();
    for run in chars.chunk_by(|a, b| class(a) == class(b)) {
        match class(&run[0]) {
            (_, true) => {
                terms.extend(run.windows(run.len().min(2)).map(|pair| hash(pair.iter().copied())))
            }
            (true, _) => {
                let word = String::from_iter(run);
                let is_idle = IDLE_WORDS.split(' ').any(|idle| idle == word);
                terms.extend((!is_idle).then(|| hash(stem(&word).chars())));
            }
            _ => {}
        }
    }
    terms
}

/// Jaccard's index, from 0 to 1.
pub(super) fn likeness(a: &str, b: &str) -> f32 {
    let [a, b] = [a, b].map(|text| terms(text).into_iter().collect::<HashSet<_>>());
    a.intersection(&b).count() as f32 / a.union(&b).count().max(1) as f32
}
