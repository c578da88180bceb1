//! The brief sorted for writing: what matters most, and what belongs together.

use std::collections::{HashMap, HashSet};

use crate::facts::{Brief, Fact, Kind, Question, Status};
use crate::language::folded;

/// Subjects that a reader looks for first, in any trade.
const HEADLINE_WORDS: [&str; 30] = [
    "目标",
    "预算",
    "总",
    "合计",
    "上线",
    "发布",
    "发版",
    "交付",
    "截止",
    "原因",
    "根因",
    "损失",
    "完成率",
    "方案",
    "开业",
    "日期",
    "target",
    "goal",
    "budget",
    "total",
    "launch",
    "release",
    "deadline",
    "cause",
    "loss",
    "revenue",
    "live",
    "open",
    "cost",
    "date",
];

const TARGET_WORDS: [&str; 3] = ["目标", "target", "goal"];

pub struct Digest<'a> {
    brief: &'a Brief,
    /// Current facts, the weightiest first.
    pub ranked: Vec<&'a Fact>,
    pub disputes: Vec<Dispute<'a>>,
    deadlines: HashMap<&'a str, &'a Fact>,
    weights: HashMap<&'a str, i32>,
}

#[derive(Clone)]
pub struct Dispute<'a> {
    pub question: &'a Question,
    /// Never empty.
    pub sides: Vec<&'a Fact>,
}

/// Figures in one unit that compare.
pub struct Series<'a> {
    pub name: &'a str,
    pub facts: Vec<&'a Fact>,
}

impl<'a> Digest<'a> {
    pub fn new(brief: &'a Brief, ask: &str) -> Self {
        let deadlines: HashMap<_, _> =
            brief.current().filter_map(|action| Some((action.due.as_deref()?, action))).collect();
        let ask = folded(ask);
        let weigh = |fact: &'a Fact| {
            (fact.id.as_str(), weight(fact, &ask, deadlines.contains_key(fact.id.as_str())))
        };
        let weights: HashMap<_, _> = brief.facts.iter().map(weigh).collect();
        let mut ranked: Vec<_> = brief.current().collect();
        ranked.sort_by_key(|fact| -weights[fact.id.as_str()]);
        let disputes = brief.disputes().filter_map(|question| {
            let sides: Vec<_> = question.facts.iter().filter_map(|id| brief.fact(id)).collect();
            (!sides.is_empty()).then_some(Dispute { question, sides })
        });
        Self { brief, ranked, disputes: disputes.collect(), deadlines, weights }
    }

    pub fn weight(&self, id: &str) -> i32 {
        self.weights.get(id).copied().unwrap_or_default()
    }

    /// In the order of the chat.
    pub fn of_kind(&self, kind: Kind) -> Vec<&'a Fact> {
        self.brief.current().filter(|fact| fact.kind == kind).collect()
    }

    /// The facts to lead with: the weightiest, with no kind taking over and no subject twice.
    pub fn highlights(&self, count: usize) -> Vec<&'a Fact> {
        let mut chosen: Vec<&Fact> = Vec::new();
        for most_of_a_kind in [2, count] {
            for fact in self
                .ranked
                .iter()
                .filter(|fact| !matches!(fact.kind, Kind::Action | Kind::Process))
                .filter(|fact| fact.stands_alone())
                .take(40)
            {
                let crowded =
                    chosen.iter().filter(|other| other.kind == fact.kind).count() >= most_of_a_kind;
                if chosen.len() < count
                    && !crowded
                    && !chosen.iter().any(|other| other.subject == fact.subject)
                {
                    chosen.push(fact);
                }
            }
        }
        chosen
    }

    pub fn series(&self) -> Vec<Series<'a>> {
        let mut all: Vec<Series> = Vec::new();
        let mut positions = HashMap::new();
        for fact in self.brief.current().filter(|fact| is_figure(fact) && fact.number().is_some()) {
            let Some(name) = fact.series.as_deref() else { continue };
            let at = *positions.entry((name, &fact.unit)).or_insert(all.len());
            if at == all.len() {
                all.push(Series { name, facts: Vec::new() });
            }
            all[at].facts.push(fact);
        }
        all.retain(|series| series.facts.len() >= 2);
        all
    }

    /// Amounts and metrics that are in no series, the weightiest first.
    pub fn figures(&self) -> Vec<&'a Fact> {
        let series = self.series();
        let charted: HashSet<_> =
            series.iter().flat_map(|series| &series.facts).map(|fact| &fact.id).collect();
        self.ranked
            .iter()
            .copied()
            .filter(|fact| is_figure(fact) && !charted.contains(&fact.id))
            .collect()
    }

    /// Where a target stands today: a figure in its unit that shares the rest of its name.
    pub fn baseline_of(&self, target: &Fact) -> Option<&'a Fact> {
        let subject = folded(&target.subject);
        let stem = TARGET_WORDS
            .iter()
            .find(|word| subject.contains(**word))
            .map(|word| subject.replace(word, ""))?;
        let measures_it = |fact: &&Fact| {
            let name = folded(&fact.subject);
            let named_alike = stem.trim().chars().count() >= 2 && name.contains(stem.trim());
            named_alike
                && fact.unit == target.unit
                && fact.number().is_some()
                && !TARGET_WORDS.iter().any(|word| name.contains(word))
        };
        self.brief
            .current()
            .filter(|fact| is_figure(fact) && target.number().is_some())
            .find(measures_it)
    }

    /// Earliest first; those that resolve to no day come last.
    pub fn dates(&self) -> Vec<&'a Fact> {
        let mut dates = self.of_kind(Kind::Date);
        // A whole day, such as a deadline, ends after any time of day in it.
        dates.sort_by_cached_key(|date| {
            date.normalized.as_ref().map_or_else(|| "~".to_owned(), |day| format!("{day}~"))
        });
        dates
    }

    pub fn action_due_on(&self, date: &Fact) -> Option<&'a Fact> {
        self.deadlines.get(date.id.as_str()).copied()
    }

    pub fn deadline_of(&self, action: &Fact) -> Option<&'a Fact> {
        self.brief.fact(action.due.as_deref()?).filter(|date| date.status == Status::Current)
    }

    /// Questions that nobody answered, disputes aside.
    pub fn unanswered(&self) -> impl Iterator<Item = &'a Question> {
        self.brief.questions.iter().filter(|question| question.facts.is_empty())
    }
}

fn is_figure(fact: &Fact) -> bool {
    matches!(fact.kind, Kind::Amount | Kind::Metric)
}

fn weight(fact: &Fact, ask: &str, is_deadline: bool) -> i32 {
    let subject = folded(&fact.subject);
    let by_kind = match fact.kind {
        Kind::Amount | Kind::Decision => 20,
        Kind::Date | Kind::Metric => 18,
        Kind::Risk | Kind::Requirement => 12,
        Kind::Action | Kind::Process | Kind::Statement => 8,
    };
    let bonus = |points: i32, holds: bool| if holds { points } else { 0 };
    by_kind
        + bonus(100, fact.status == Status::Disputed)
        + bonus(12, !fact.supersedes.is_empty())
        + bonus(4, fact.sources.len() > 1)
        + bonus(16, HEADLINE_WORDS.iter().any(|word| subject.contains(word)))
        + bonus(8, ask.contains(&subject))
        - bonus(60, fact.status == Status::Superseded)
        - bonus(20, fact.series.is_some())
        - bonus(30, is_deadline)
}
