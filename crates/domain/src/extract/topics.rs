//! Cutting the quotes into topics. They keep their order, since a quote that is moved away from
//! its neighbours may come to mean something else, or stand after what replaced it.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::quotes::answers;
use super::sentence::{Sentence, quoted};
use crate::facts::{Fact, Source};
use crate::language::patterns::{cue, patterns};
use crate::language::terms::root;
use crate::language::words::chunks;
use crate::language::{capitalized, is_han};

/// The fewest sentences in a topic, and the most before it is cut in two.
const SENTENCES: (usize, usize) = (4, 10);
/// A long chat gets about this many topics, and longer ones.
const TOPICS: usize = 10;
const PAUSE_MINUTES: i64 = 30;
/// How strongly an answer is tied to its question, where a shared word counts for one.
const ANSWER: i64 = 20;
const WORDS_IN_A_HEADING: usize = 3;
const NAME_CHARS: usize = 5;

patterns! { cue:
    /// Words that come back in any chat.
    GENERAL = r"^(?:时间|日期|问题|负责|[今明昨][天晚年早]|[上下]午|[早晚]上|小时|老板|同学|工作|公司|东西|地方|计划|[一两].|.[们个些]|
        time|date|day|week|month|year|hour|minute|people|person|work|new|old|first|second|last|next|big|small|long|lot|kind|sort|point|idea|start|end|
        find|talk|ask|call|send|write|add|buy|own|book|happen|actual|different|easy|possible|important|two|three|four|five|six|seven|
        eight|nine|ten|twenty|fifty|hundred|million|half|extra|morning|night|sense|part|course|example|case|problem|name|room|slide|percent)s?$";
    /// It continues the sentence before.
    CONTINUES = r"^(?:那|这|但|不过|可是|所以|而且|还有|也|就|其中|[他她它]|最多|
        (?:and|but|so|then|that|this|it|they|which|or|plus|also|because)\b)";
}

/// One fact for each unbroken run of chosen sentences, with its first sentence's position. Its
/// subject is its topic's heading, and is empty where the quotes are too few for topics.
pub fn facts(sentences: &[Sentence], chosen: &BTreeSet<usize>) -> Vec<(usize, Fact)> {
    let chosen: Vec<usize> = chosen.iter().copied().collect();
    let mut topics = Vec::new();
    cut(sentences, &chosen, SENTENCES.1.max(2 * chosen.len() / TOPICS), &mut topics);
    let mut namer = Namer::new(sentences);
    let (mut facts, mut heading) = (Vec::new(), String::new());
    for topic in &topics {
        // A stretch with no word of its own goes on under the heading before.
        heading = namer.heading(topic).filter(|_| topics.len() > 1).unwrap_or(heading);
        let runs_on = |a: &usize, b: &usize| {
            let (a, b) = (&sentences[*a], &sentences[*b]);
            let is_gap = |c: char| c.is_alphanumeric() || c == '\n';
            a.turn == b.turn && !a.message.text[a.span.end..b.span.start].contains(is_gap)
        };
        for run in topic.chunk_by(runs_on) {
            let (first, last) = (&sentences[run[0]], &sentences[run[run.len() - 1]]);
            let words = &first.message.text[first.span.start..last.span.end];
            let sources = vec![Source::new(first.message, words)];
            facts.push((run[0], Fact { sources, ..quoted(&heading, words) }));
        }
    }
    facts
}

/// Cuts where the two sides have least in common, until no part is longer than `most`.
fn cut<'c>(
    sentences: &[Sentence],
    chosen: &'c [usize],
    most: usize,
    topics: &mut Vec<&'c [usize]>,
) {
    let margin = SENTENCES.0.max(chosen.len() / 5);
    let places = (margin..=chosen.len().saturating_sub(margin)).filter(|_| chosen.len() > most);
    let weakest = places
        .filter(|at| sentences[chosen[at - 1]].turn != sentences[chosen[*at]].turn)
        .min_by_key(|at| (bond(sentences, chosen, *at), at.abs_diff(chosen.len() / 2)));
    let weakest =
        weakest.filter(|at| chosen.len() > 2 * most || bond(sentences, chosen, *at) < ANSWER / 2);
    match weakest.map(|at| chosen.split_at(at)) {
        Some(parts) => {
            <[_; 2]>::from(parts).into_iter().for_each(|part| cut(sentences, part, most, topics))
        }
        None => topics.push(chosen),
    }
}

/// How firmly the sentences on either side of a place belong together.
fn bond(sentences: &[Sentence], chosen: &[usize], at: usize) -> i64 {
    let terms = |part: &[usize]| {
        part.iter().flat_map(|at| sentences[*at].terms.iter()).collect::<HashSet<_>>()
    };
    let (earlier, later) = (terms(&chosen[at - 3..at]), terms(&chosen[at..at + 3]));
    let (before, said) = (&sentences[chosen[at - 1]], &sentences[chosen[at]]);
    let leans = said.terms.is_empty() || CONTINUES.is_match(&said.shape);
    let is_next = said.turn == before.turn + 1;
    let times = before.message.time.zip(said.message.time);
    let pause = times.map_or(0, |(from, to)| to.duration_since(from).as_mins());
    earlier.intersection(&later).count() as i64
        + i64::from(is_next)
        + ANSWER * i64::from(answers(said, before) || is_next && leans)
        - 2 * i64::from(pause >= PAUSE_MINUTES)
        - 2 * i64::from(times.is_some_and(|(from, to)| from.date() != to.date()))
}

/// Heads each topic with words of its own that the chat uses more than once, or a pair of English
/// ones.
struct Namer<'a> {
    sentences: &'a [Sentence<'a>],
    /// How many sentences of the whole chat hold each word.
    uses: HashMap<String, usize>,
    taken: HashSet<String>,
}

impl<'a> Namer<'a> {
    fn new(sentences: &'a [Sentence<'a>]) -> Self {
        let mut uses = HashMap::new();
        for (key, _) in sentences.iter().flat_map(keywords) {
            *uses.entry(key).or_default() += 1;
        }
        Self { sentences, uses, taken: HashSet::new() }
    }

    fn heading(&mut self, topic: &[usize]) -> Option<String> {
        let words: Vec<_> = topic.iter().flat_map(|at| keywords(&self.sentences[*at])).collect();
        let mut counts: HashMap<&str, usize> = HashMap::new();
        words.iter().for_each(|(key, _)| *counts.entry(key).or_default() += 1);
        // Prefers words that are frequent here and rare elsewhere, and then longer ones.
        let rank = |key: &str| {
            let (here, all) = (counts[key], self.uses[key]);
            let weight = here as f32 * (self.sentences.len() as f32 / all as f32).ln().min(3.0)
                + (all as f32).ln().min(1.2);
            ((weight * 100.0) as usize, key.len())
        };
        let mut ranked: Vec<_> = words.iter().enumerate().collect();
        ranked.retain(|(_, (key, _))| {
            (self.uses[key] > 1 || key.contains(' ')) && !self.taken.contains(key)
        });
        ranked.sort_by_key(|(_, (key, _))| std::cmp::Reverse(rank(key)));
        let mut named: Vec<(usize, &(String, String))> = Vec::new();
        for (at, word) in ranked {
            let overlaps = |other: &str| {
                other.split(' ').any(|part| word.0.split(' ').any(|own| own == part))
                    || other.chars().any(|c| is_han(c) && word.0.contains(c))
            };
            if named.len() < WORDS_IN_A_HEADING
                && !named.iter().any(|(_, (other, _))| overlaps(other))
            {
                named.push((at, word));
            }
        }
        named.sort_unstable();
        self.taken.extend(named.iter().map(|(_, (key, _))| key.clone()));
        // "Liability cap" says more than "cap".
        let in_full = |typed: &'_ String| {
            let mut pairs = words.iter().map(|(_, pair)| pair);
            pairs
                .find(|pair| pair.contains(' ') && pair.ends_with(&format!(" {typed}")))
                .unwrap_or(typed)
                .clone()
        };
        let names: Vec<_> = named.iter().map(|(_, (_, typed))| in_full(typed)).collect();
        let is_part = |name: &String| {
            names
                .iter()
                .any(|other| other != name && other.to_lowercase().contains(&name.to_lowercase()))
        };
        let mut names: Vec<_> = names.iter().filter(|name| !is_part(name)).cloned().collect();
        names.dedup();
        let comma = if names.concat().is_ascii() { ", " } else { "、" };
        (!names.is_empty()).then(|| capitalized(&names.join(comma)))
    }
}

/// Each English word or pair of words under its stem, and each few Chinese characters that start or end a phrase.
fn keywords(said: &Sentence) -> Vec<(String, String)> {
    let (text, mut found) = (said.plain_words(), Vec::new());
    for phrase in chunks(&text).into_iter().map(|run| &text[run]) {
        for run in phrase.split(|c| !is_han(c)) {
            let chars: Vec<char> = run.chars().collect();
            // Most words have two characters, so a cut after an odd number is likely inside one.
            let is_cut = |at: usize| at.is_multiple_of(2) || at == chars.len();
            let starts =
                (0..chars.len()).filter(|start| is_cut(*start) || start + 3 >= chars.len());
            let spans =
                starts.flat_map(|start| (2..=NAME_CHARS).map(move |length| start..start + length));
            let words = spans.filter(|span| is_cut(span.end)).filter_map(|span| chars.get(span));
            found.extend(words.map(String::from_iter).map(|word| (word.clone(), word)));
        }
        let words = phrase.split(|c: char| !c.is_ascii_alphabetic() && c != '-');
        let words: Vec<_> = words.filter(|word| word.len() > 2 && !word.ends_with("ed")).collect();
        let pairs =
            words.windows(2).map(|pair| pair.join(" ")).filter(|pair| phrase.contains(pair));
        let words = words.iter().map(|word| (*word).to_owned()).chain(pairs);
        found.extend(words.map(|word| (root(&word.to_lowercase()).to_owned(), word)));
    }
    let mut seen = HashSet::new();
    found.retain(|(key, typed)| {
        !GENERAL.is_match(&typed.to_lowercase()) && seen.insert(key.clone())
    });
    found
}
