//! The brief: what a chat established, each fact with the messages it came from.

use crate::picture::Picture;
use jiff::civil::DateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::chat::Message;
use crate::language::values::{self, Value, ValueKind};
use crate::limits::VALUE_CHARS;

pub const BRIEF_VERSION: u32 = 1;
const _: () = assert!(values::MAX_CHARS == VALUE_CHARS, "a scanned value must fit a fact");

/// `f1`, `f2`, … in the order of the chat.
pub type FactId = String;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Brief {
    pub version: u32,
    /// What the chat is about, in a few of its own words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    pub facts: Vec<Fact>,
    pub questions: Vec<Question>,
    /// The messages that the version before cited, in order, so that a new one renumbers none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cited: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub id: FactId,
    pub kind: Kind,
    /// A short noun phrase: 上线日期, referral bonus. For an action, the work itself.
    pub subject: String,
    /// As typed in a source, and at most [`VALUE_CHARS`] long.
    pub value: String,
    /// The value in its written form, where that differs: 4.5万 for 4.5w.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub display: Option<String>,
    /// `2026-11-22` (`2026-11-22T21:07` with a time) for a date; a plain decimal for an amount or
    /// a metric.
    pub normalized: Option<String>,
    /// The unit of `normalized`: `CNY`, `USD`, `%`, or the measure word as typed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// One statement that reads well alone.
    pub text: String,
    pub status: Status,
    pub supersedes: Vec<FactId>,
    /// Who does an action, by display name.
    pub owner: Option<String>,
    /// The date fact that is this action's deadline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due: Option<FactId>,
    /// Why it was decided or changed, in the words of one of its sources.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Figures that compare, such as sales by region, share a series name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub series: Option<String>,
    /// The heading that it stands under, in a source other than the chat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// For a table's cell, whose row is its subject and whose column is its series: what the rows
    /// are. It may be empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub axis: Option<String>,
    /// The steps of a process.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flow: Option<Flow>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
    /// How code worked the value out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub formula: Option<Formula>,
    /// The fact that this one spells in another way. It changes with that one, and is not listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restates: Option<FactId>,
    /// The first one holds the value.
    pub sources: Vec<Source>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Date,
    Amount,
    Metric,
    Decision,
    Requirement,
    Action,
    Risk,
    Process,
    /// Any other point that a source makes.
    Statement,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Current,
    Superseded,
    Disputed,
    /// Words that were said, of which nothing is asserted.
    Quoted,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Formula {
    /// Arithmetic on numbers and ISO dates: `96000-78500`. Over a long table it has no operands:
    /// `sum(Amount, Region=North)`.
    pub expression: String,
    /// The fact behind each number or date of the expression, in order. `None` is a constant.
    pub operands: Vec<Option<FactId>>,
    /// What the result is multiplied by to give `normalized`: 100 for a share, -1 for a fall.
    pub factor: f64,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub message_id: String,
    /// An exact part of the masked message.
    pub quote: String,
    /// Who wrote the message, or the name of the file, document or page.
    pub sender: String,
    pub time: Option<DateTime>,
    /// Where in a file, document or page: `p. 3`, `Sales!B4`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

/// Something left open. With facts, it is a dispute and they are its sides.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub text: String,
    pub facts: Vec<FactId>,
    /// Who the chat says will settle it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decider: Option<String>,
    pub sources: Vec<Source>,
}

/// Steps and the ways between them, or a system's parts and their links.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Flow {
    #[serde(default)]
    pub architecture: bool,
    pub steps: Vec<Step>,
    pub links: Vec<Link>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub label: String,
    /// A question, whose outgoing links carry the answers.
    #[serde(default)]
    pub decision: bool,
    /// Who does it, or the layer that it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lane: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub highlighted: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Link {
    /// Positions in `steps`, from 0.
    pub from: usize,
    pub to: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

impl From<ValueKind> for Kind {
    fn from(kind: ValueKind) -> Self {
        match kind {
            ValueKind::Date => Self::Date,
            ValueKind::Amount => Self::Amount,
            ValueKind::Metric => Self::Metric,
        }
    }
}

impl PartialEq<Kind> for ValueKind {
    fn eq(&self, kind: &Kind) -> bool {
        Kind::from(*self) == *kind
    }
}

impl Brief {
    pub fn new(facts: Vec<Fact>, questions: Vec<Question>) -> Self {
        Self { version: BRIEF_VERSION, topic: None, facts, questions, cited: Vec::new() }
    }

    /// Ids follow position, so the search is needed only for a brief edited since.
    pub fn fact(&self, id: &str) -> Option<&Fact> {
        let position = id.strip_prefix('f').and_then(|n| n.parse::<usize>().ok()?.checked_sub(1));
        let in_place = position.and_then(|at| self.facts.get(at)).filter(|fact| fact.id == id);
        in_place.or_else(|| self.facts.iter().find(|fact| fact.id == id))
    }

    pub fn next_id(&self) -> FactId {
        let numbers = self.facts.iter().filter_map(|fact| fact.id.strip_prefix('f')?.parse().ok());
        Fact::id_at(numbers.max().unwrap_or(0))
    }

    /// The facts that a reader is shown as a list: each once, whatever its spellings.
    pub fn listed(&self) -> impl Iterator<Item = &Fact> {
        self.facts.iter().filter(|fact| fact.restates.is_none() && fact.picture.is_none())
    }

    pub fn picture(&self, name: &str) -> Option<&Fact> {
        self.facts.iter().find(|fact| fact.picture.as_ref().is_some_and(|own| own.name == name))
    }

    pub fn current(&self) -> impl Iterator<Item = &Fact> {
        self.listed().filter(|fact| fact.status == Status::Current)
    }

    pub fn disputes(&self) -> impl Iterator<Item = &Question> {
        self.questions.iter().filter(|question| !question.facts.is_empty())
    }

    /// The fact itself or, if it was superseded, its latest replacement.
    pub(crate) fn standing<'a>(&'a self, fact: &'a Fact) -> Option<&'a Fact> {
        let next = |old: &&Fact| self.listed().find(|new| new.supersedes.contains(&old.id));
        let line = std::iter::successors(Some(fact), next).take(self.facts.len());
        line.into_iter().find(|fact| fact.status != Status::Superseded)
    }

    /// The fact itself, or the one that it is another spelling of.
    pub fn base_of<'a>(&'a self, fact: &'a Fact) -> &'a Fact {
        fact.restates.as_deref().and_then(|id| self.fact(id)).unwrap_or(fact)
    }

    /// Where each of a formula's operands was said, once.
    pub(crate) fn sources_of(&self, formula: &Formula) -> Vec<Source> {
        let mut sources: Vec<Source> = Vec::new();
        for operand in formula.operands.iter().flatten().filter_map(|id| self.fact(id)) {
            let own = if operand.formula.is_some() { operand.sources.len() } else { 1 };
            for source in operand.sources.iter().take(own) {
                if sources.iter().all(|known| known.message_id != source.message_id) {
                    sources.push(source.clone());
                }
            }
        }
        sources
    }

    /// The fact that this one replaced last.
    pub fn former(&self, fact: &Fact) -> Option<&Fact> {
        self.fact(fact.supersedes.last()?)
    }
}

impl Fact {
    pub fn is_ruled(&self) -> bool {
        self.sources.iter().any(|source| source.kind() == SourceKind::Ruling)
    }

    /// The table that it is a cell of. A row's id is its table's, and then its own number.
    pub(crate) fn table(&self) -> Option<&str> {
        self.axis.as_ref()?;
        Some(self.sources.first()?.message_id.rsplit_once('-')?.0)
    }

    /// Whether its subject and value make sense away from the sentence or table that held them.
    pub(crate) fn stands_alone(&self) -> bool {
        self.section.as_ref().is_none_or(|section| {
            self.is_quantity() && self.axis.is_none() && self.subject != *section
        })
    }

    /// A current fact with no id, links or sources yet.
    pub fn new(kind: Kind, subject: &str, value: &str, text: &str) -> Self {
        Self {
            id: FactId::new(),
            kind,
            subject: subject.to_owned(),
            value: value.to_owned(),
            display: None,
            normalized: None,
            unit: None,
            text: text.to_owned(),
            status: Status::Current,
            supersedes: Vec::new(),
            owner: None,
            due: None,
            reason: None,
            series: None,
            section: None,
            axis: None,
            flow: None,
            picture: None,
            formula: None,
            restates: None,
            sources: Vec::new(),
        }
    }

    pub fn of_picture(picture: Picture, source: Source) -> Self {
        let fact = Self::new(Kind::Statement, &picture.name, "", &source.quote);
        Self { picture: Some(picture), sources: vec![source], ..fact }
    }

    pub fn id_at(position: usize) -> FactId {
        format!("f{}", position + 1)
    }

    /// The value as deliverables show it.
    pub fn shown(&self) -> &str {
        self.display.as_ref().unwrap_or(&self.value)
    }

    /// The size of an amount or a metric.
    pub fn number(&self) -> Option<f64> {
        self.normalized.as_deref()?.parse().ok()
    }

    /// Whether `value`, as read from `text`, is this fact's.
    pub(crate) fn is_stated_by(&self, text: &str, value: &Value) -> bool {
        self.value == text[value.span.clone()]
            || self.normalized.is_some() && self.normalized == value.normalized
    }

    pub(crate) fn is_quantity(&self) -> bool {
        matches!(self.kind, Kind::Date | Kind::Amount | Kind::Metric)
    }

    /// Whether it follows from other facts, and so changes only with them.
    pub(crate) fn is_derived(&self) -> bool {
        self.formula.is_some() || self.restates.is_some()
    }

    /// A copy that is marked as another spelling of this fact.
    pub(crate) fn restated(&self) -> Self {
        Self {
            restates: Some(self.id.clone()),
            supersedes: Vec::new(),
            formula: None,
            series: None,
            ..self.clone()
        }
    }

    /// The id of the message that holds its value.
    pub(crate) fn message(&self) -> Option<&str> {
        Some(&self.sources.first()?.message_id)
    }

    /// Who stated the value.
    pub fn speaker(&self) -> &str {
        self.sources.first().map_or("", |source| &source.sender)
    }
}

impl Question {
    pub(crate) fn new(text: &str, facts: Vec<FactId>) -> Self {
        Self { text: text.to_owned(), facts, decider: None, sources: Vec::new() }
    }
}

/// Where a source's words came from. Its id tells, and only this type reads or writes that.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SourceKind {
    Message,
    /// Of a file, a document or a page.
    Passage,
    /// Material that was typed on the card.
    Addition,
    Ruling,
    Instruction,
}

impl SourceKind {
    pub fn of(id: &str) -> Self {
        let typed = [Self::Passage, Self::Addition, Self::Ruling, Self::Instruction];
        typed.into_iter().find(|kind| id.starts_with(kind.prefix())).unwrap_or(Self::Message)
    }

    pub fn id(self, name: impl std::fmt::Display) -> String {
        format!("{}{name}", self.prefix())
    }

    fn prefix(self) -> &'static str {
        match self {
            Self::Message => "",
            Self::Passage => "source-",
            Self::Addition => "addition-",
            Self::Ruling => "ruling-",
            Self::Instruction => "instruction-",
        }
    }
}

impl Source {
    pub fn kind(&self) -> SourceKind {
        SourceKind::of(&self.message_id)
    }

    pub fn is_material(&self) -> bool {
        self.kind() == SourceKind::Passage
    }

    pub fn new(message: &Message, quote: &str) -> Self {
        Self {
            message_id: message.id.clone(),
            quote: quote.to_owned(),
            sender: message.sender.clone(),
            time: message.time,
            place: None,
            url: None,
        }
    }
}
