//! All that a writer sees and may cite: the chat, its sources, and what was said to the bot since.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use jiff::civil::DateTime;

use super::evidence::{Mention, Record};
use crate::chat::Message;
use crate::content::{Content, Run};
use crate::facts::{Brief, Fact, Source, SourceKind};
use crate::language::figure::{Meaning, scales_in};
use crate::language::patterns::{caseless, pattern, patterns};
use crate::material::{Excerpt, LongTable};

/// The most records that one citation of a range stands for.
const RANGE: usize = 200;
/// "Make it 60" takes its 万 from this many messages before.
const SCALE_REACH: usize = 10;

patterns! { pattern:
    NUMBERED = "^m[0-9]+$";
    RANGE_OF = r"^(m|n|s[0-9]+\.)([0-9]+)(?:[-–~:]|\.\.)(?:m|n|s[0-9]+\.)?([0-9]+)$";
}

patterns! { caseless:
    /// The tags that set a prompt's parts off, which nobody's words may imitate.
    TAG = "<(/?(?:task|chat|source|later|work|notes))";
}

pub struct Corpus {
    pub(super) records: Vec<Record>,
    /// By the position of the record that stands for each.
    pub(super) tables: HashMap<usize, LongTable>,
    /// By alias and by real id.
    positions: HashMap<String, usize>,
    /// How many records came from the chat and its sources. The rest were added later.
    gathered: usize,
    /// Words whose figures may be repeated, though they cannot be cited.
    pub(super) allowed: Vec<Record>,
    /// A question, whose own figures a formula may use.
    pub(super) question: Option<Record>,
    /// Those that a slide may show.
    pub pictures: Vec<Fact>,
}

fn one_line(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    TAG.replace_all(&lines.join(" ⏎ "), "‹$1").into_owned()
}

impl Corpus {
    /// A message is `m` and its position from 1, unless its own id has that form. A passage is `s`,
    /// its source's number and its position: `s1.4`.
    pub fn new(messages: &[Message], excerpts: &[Excerpt]) -> Self {
        let mut corpus = Self {
            records: Vec::new(),
            tables: HashMap::new(),
            positions: HashMap::new(),
            gathered: 0,
            allowed: Vec::new(),
            question: None,
            pictures: Vec::new(),
        };
        let own: HashSet<_> = messages.iter().map(|message| message.id.as_str()).collect();
        for (message, number) in messages.iter().zip(1..) {
            let mut free = (number..).map(|number: usize| format!("m{number}"));
            let alias = match NUMBERED.is_match(&message.id) {
                true => message.id.clone(),
                false => free
                    .find(|alias| {
                        !own.contains(alias.as_str()) && !corpus.positions.contains_key(alias)
                    })
                    .unwrap_or_default(),
            };
            let source = Source::new(message, &message.text);
            corpus.push(Record::new(alias, source, message.reply_to.clone(), Vec::new()));
        }
        let mut counts: HashMap<&str, usize> = HashMap::new();
        for excerpt in excerpts {
            for passage in &excerpt.passages {
                let number = passage.id.split('-').nth(1).unwrap_or_default();
                let count = counts.entry(number).and_modify(|count| *count += 1).or_insert(1);
                let (alias, source) =
                    (format!("s{number}.{count}"), excerpt.source(passage, &passage.text));
                corpus.tables.extend(passage.table.clone().map(|all| (corpus.records.len(), all)));
                corpus.push(Record::new(
                    alias,
                    source,
                    Some(passage.section.clone()),
                    passage.cells.clone(),
                ));
            }
        }
        corpus.gathered = corpus.records.len();
        corpus
    }

    fn push(&mut self, record: Record) {
        for name in [&record.alias, &record.source.message_id] {
            self.positions.entry(name.clone()).or_insert(self.records.len());
        }
        self.records.push(record);
    }

    /// Words from after the gathering, as `n1`, `n2`, …: a ruling, an instruction or a later message.
    pub fn add(&mut self, source: &Source) {
        let alias = format!("n{}", self.records.len() - self.gathered + 1);
        let Some(at) = self.positions.get(&source.message_id).copied() else {
            return self.push(Record::new(alias, source.clone(), None, Vec::new()));
        };
        // Another quote of a message that is no longer kept, or one that has been edited.
        let known = &mut self.records[at];
        if !known.text().contains(&source.quote) {
            let quote = format!("{}\n{}", known.text(), source.quote);
            let source = Source { quote, ..known.source.clone() };
            *known = Record::new(
                known.alias.clone(),
                source,
                known.context.clone(),
                known.cells.clone(),
            );
        }
    }

    /// Whatever the brief quotes and the corpus lacks, oldest first.
    pub fn add_sources_of(&mut self, brief: &Brief) {
        let mut sources: Vec<_> = brief.facts.iter().flat_map(|fact| &fact.sources).collect();
        sources.sort_by_key(|source| source.time);
        sources.into_iter().for_each(|source| self.add(source));
    }

    /// Only the instructions that it quotes. A message that is no longer in the chat must not come back.
    pub fn add_instructions_of(&mut self, brief: &Brief) {
        let sources = brief.facts.iter().flat_map(|fact| &fact.sources);
        sources
            .filter(|source| source.kind() == SourceKind::Instruction)
            .for_each(|source| self.add(source));
    }

    /// What is typed out in delivered work is either checked already, or a person's own.
    pub fn allow_words_of(&mut self, content: &Content) {
        let mut content = content.clone();
        let mut words = vec![content.title.clone()];
        for run in content.texts_mut().into_iter().flat_map(|text| std::mem::take(&mut text.0)) {
            if let Run::Words(typed) | Run::Bold { bold: typed } = run {
                words.push(typed);
            }
        }
        self.allow(&words.join("\n"));
    }

    /// Lets an answer repeat the question's figures, and compute with them: "and with 130 guests?"
    pub fn suppose(&mut self, question: &str) {
        self.allow(question);
        let source = Source { quote: question.to_owned(), time: self.time(), ..Source::default() };
        self.question = Some(Record::new(String::new(), source, None, Vec::new()));
    }

    /// Lets a draft repeat the figures in these words: the request's, or those that a person typed.
    pub fn allow(&mut self, words: &str) {
        let source = Source { quote: words.to_owned(), time: self.time(), ..Source::default() };
        self.allowed.push(Record::new(String::new(), source, None, Vec::new()));
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// When the chat ended.
    pub(super) fn time(&self) -> Option<DateTime> {
        self.records.iter().rev().find_map(|record| record.source.time)
    }

    pub(super) fn position(&self, id: &str) -> Option<usize> {
        self.positions.get(id).or_else(|| self.positions.get(&id.to_lowercase())).copied()
    }

    pub fn alias(&self, id: &str) -> Option<&str> {
        Some(&self.records[self.position(id)?].alias)
    }

    /// The records that a citation such as `m2,m7-m9` names, and the names in it that are no record's.
    pub(super) fn resolve<'a>(&self, ids: &'a str) -> (Vec<usize>, Vec<&'a str>) {
        let (mut found, mut unknown) = (Vec::new(), Vec::new());
        for id in ids
            .split([',', '，', '、', ';', '；', ' ', '[', ']', '(', ')'])
            .filter(|id| !id.is_empty())
        {
            let range = || {
                let ends = RANGE_OF.captures(id)?;
                let [first, last] =
                    [2, 3].map(|end| self.position(&format!("{}{}", &ends[1], &ends[end])));
                Some(first?..=last?).filter(|range| !range.is_empty())
            };
            match self.position(id).map(|at| at..=at).or_else(range) {
                Some(range) => {
                    let new: Vec<_> = range.take(RANGE).filter(|at| !found.contains(at)).collect();
                    found.extend(new);
                }
                None => unknown.push(id),
            }
        }
        (found, unknown)
    }

    /// Where that record says exactly this.
    pub(super) fn states(&self, at: usize, meaning: &Meaning) -> Option<&Mention> {
        self.records[at].mentions().iter().find(|said| meaning.equals(&said.meaning))
    }

    /// As [`Self::states`], where the record omits a unit, a scale or a month.
    pub(super) fn implies(
        &self,
        at: usize,
        meaning: &Meaning,
        cited: &[usize],
    ) -> Option<&Mention> {
        let scales = self.scales(at, cited);
        self.records[at].mentions().iter().find(|said| meaning.may_be(&said.meaning, &scales))
    }

    /// The scales that a bare number in the record may be meant in. A table's row also takes those
    /// of the records that are `cited` with it.
    pub(super) fn scales(&self, at: usize, cited: &[usize]) -> Vec<f64> {
        let near = self.records[at.saturating_sub(SCALE_REACH)..=at].iter().rev();
        let cited = cited.iter().filter(|_| !self.records[at].cells.is_empty());
        let texts = near
            .chain(cited.map(|other| &self.records[*other]))
            .flat_map(|record| [record.text(), record.context.as_deref().unwrap_or_default()]);
        texts.flat_map(scales_in).collect()
    }

    /// All that was gathered, a record a line.
    pub fn listing(&self) -> String {
        self.list(0..self.gathered)
    }

    /// What was added since.
    pub fn later(&self) -> String {
        self.list(self.gathered..self.records.len())
    }

    /// The listing in parts of about this many bytes.
    pub fn parts(&self, bytes: usize) -> Vec<String> {
        let (mut parts, mut start, mut held) = (Vec::new(), 0, 0);
        for at in 0..self.gathered {
            let size = self.size(at);
            if held + size > bytes && at > start {
                parts.push(self.list(start..at));
                (start, held) = (at, 0);
            }
            held += size;
        }
        parts.push(self.list(start..self.gathered));
        parts
    }

    /// Notes on a chat that is too long for one call, and as many of the records behind them as fit.
    /// Says whether the oldest notes had to go.
    pub fn condensed(&self, notes: &[&Brief], bytes: usize) -> (String, bool) {
        let (mut lines, mut cited, mut room, mut is_cut) = (Vec::new(), Vec::new(), bytes, false);
        let facts = notes.iter().flat_map(|brief| {
            let questions = brief.questions.iter().filter(|question| question.facts.is_empty());
            let facts = brief.facts.iter().map(|fact| (super::reading::note(fact), &fact.sources));
            facts.chain(questions.map(|question| (question.text.clone(), &question.sources)))
        });
        for (note, sources) in facts.collect::<Vec<_>>().into_iter().rev() {
            let records: Vec<_> =
                sources.iter().filter_map(|source| self.position(&source.message_id)).collect();
            let ids: Vec<_> = records.iter().map(|at| self.records[*at].alias.as_str()).collect();
            let line = format!("{} | {}", one_line(&note), ids.join(","));
            let Some(left) = room.checked_sub(line.len() + 1) else {
                is_cut = true;
                break;
            };
            room = left;
            lines.push(line);
            cited.extend(records);
        }
        let mut kept = std::collections::BTreeSet::new();
        for at in cited {
            if let Some(left) = room.checked_sub(self.size(at)).filter(|_| !kept.contains(&at)) {
                room = left;
                kept.insert(at);
            }
        }
        lines.reverse();
        (format!("{}\n<notes>\n{}\n</notes>", self.list(kept), lines.join("\n")), is_cut)
    }

    fn size(&self, at: usize) -> usize {
        let record = &self.records[at];
        record.text().len() + record.source.sender.len() + 20
    }

    fn list(&self, positions: impl IntoIterator<Item = usize>) -> String {
        let (mut listing, mut part, mut heading) = (String::new(), None, None);
        for at in positions {
            let record @ Record { alias, source, context, .. } = &self.records[at];
            let is_passage = source.is_material() && at < self.gathered;
            let own = match at < self.gathered {
                true if is_passage => ("source", alias.split('.').next()),
                true => ("chat", None),
                false => ("later", None),
            };
            if part != Some(own) {
                listing.extend(part.map(|(tag, _)| format!("</{tag}>\n")));
                let name = is_passage.then(|| format!(" name={:?}", one_line(&source.sender)));
                let _ = writeln!(listing, "<{}{}>", own.0, name.unwrap_or_default());
                (part, heading) = (Some(own), None);
            }
            let day = source.time.map(|time| time.strftime("%F %A").to_string());
            let above = if is_passage { context.as_deref().map(one_line) } else { day };
            if above != heading {
                listing.extend(above.iter().map(|above| format!("# {above}\n")));
                heading = above;
            }
            let mut line = alias.clone();
            if !is_passage {
                line.extend(source.time.map(|time| time.strftime(" %R").to_string()));
                let answered = context.as_deref().and_then(|id| self.alias(id));
                let answered = answered.map(|id| format!(" (re {id})")).unwrap_or_default();
                let _ = write!(line, " {}{answered}:", one_line(&source.sender));
            }
            let _ = writeln!(listing, "{line} {}", one_line(record.text()));
        }
        listing.extend(part.map(|(tag, _)| format!("</{tag}>")));
        listing
    }
}
