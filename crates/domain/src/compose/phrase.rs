//! The composer's sentences. The words are in `templates/compose`, and they hold references to
//! facts, never the facts' text.

use askama::Template;

use super::digest::Dispute;
use crate::facts::{Fact, Kind};
use crate::language::{Language, folded};
use crate::request::Shape;

/// What a section holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Conclusion,
    Decisions,
    Figures,
    Timeline,
    Process,
    Actions,
    Requirements,
    /// Decisions, requirements and risks that are too few for a slide each.
    Points,
    Risks,
    Open,
    More,
    Sources,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Word {
    Item,
    Value,
    Note,
    Date,
    Task,
    Owner,
    Deadline,
    NotInChat,
    DecisionNeeded,
    Takeaway,
    Unanswered,
    Chosen,
    SetAside,
    Continued,
    DecidedBy,
    BothKept,
    AllSources,
    AllPlaces,
    MainSources,
    Overview,
    Briefing,
    Colon,
    SourcesNote,
    Comma,
    ListComma,
    Stop,
}

pub(crate) enum Phrase<'a> {
    Word(Word),
    Shape(Shape),
    KindOf(Kind),
    Heading(Part, Shape),
    /// A fact in one short clause.
    Headline(&'a Fact),
    /// Its subject and value, with no word of a change.
    Stated(&'a Fact),
    Both(&'a Fact, &'a Fact),
    Formerly {
        fact: &'a Fact,
        former: &'a Fact,
    },
    SaidBy(&'a Fact),
    Quoted(&'a Fact),
    Was(&'a Fact),
    TakenOver(&'a Fact),
    Owns(&'a Fact),
    Sides(&'a Dispute<'a>),
    Positions(&'a Dispute<'a>),
    Unsettled(&'a Dispute<'a>),
    ToSettle(&'a Dispute<'a>),
    StillOpen(&'a Fact),
    SettledExcept {
        fact: &'a Fact,
        open: &'a Fact,
    },
    Extremes {
        most: &'a Fact,
        least: &'a Fact,
    },
    Leads(&'a Fact),
    Towards {
        baseline: &'a Fact,
        target: &'a Fact,
    },
    ChoseOver {
        fact: &'a Fact,
        former: &'a Fact,
    },
    Count(Part, usize),
    Assigned {
        actions: usize,
        owned: usize,
        dated: usize,
    },
    Steps {
        process: &'a Fact,
        steps: usize,
        branches: usize,
    },
    WhenDue(&'a Fact),
    /// Questions from an audience.
    AskOpen(&'a Fact),
    AskChange(&'a Fact),
    AskRisks,
    AskWho(&'a Fact),
}

#[derive(Template)]
#[template(path = "compose/zh.txt")]
struct Chinese<'a> {
    phrase: &'a Phrase<'a>,
}

#[derive(Template)]
#[template(path = "compose/en.txt")]
struct English<'a> {
    phrase: &'a Phrase<'a>,
}

impl Phrase<'_> {
    pub(super) fn markup(&self, language: Language) -> String {
        let markup = match language {
            Language::Zh => Chinese { phrase: self }.to_string(),
            Language::En => English { phrase: self }.to_string(),
        };
        markup.trim_matches('\n').to_owned()
    }
}

impl Fact {
    /// The markup for one of its parts.
    fn part(&self, part: &str) -> String {
        format!("{{{}.{part}}}", self.id)
    }

    /// Whether the value already says what it is, as "7 hires" does.
    fn value_names_subject(&self) -> bool {
        folded(&self.value).contains(&folded(&self.subject))
    }

    pub(crate) fn is_quantity(&self) -> bool {
        matches!(self.kind, Kind::Date | Kind::Amount | Kind::Metric)
    }
}
