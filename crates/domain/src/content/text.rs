//! Text as runs, where a run can be a reference to a fact.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::facts::{Brief, Fact, FactId};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Text(pub Vec<Run>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Run {
    Words(String),
    Bold { bold: String },
    Fact { fact: FactId, show: Show },
}

/// Which part of a fact a reference puts in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Show {
    Value,
    Subject,
    Owner,
    /// The whole statement.
    Text,
    /// Why it was decided or changed.
    Reason,
    /// The words that its speaker typed.
    Quote,
    /// A superseded fact's value, given as history.
    Was,
    /// No words, only the citation.
    Cite,
}

/// A run with its value put in.
#[derive(Debug, Clone, Copy)]
pub struct Span<'a> {
    pub text: &'a str,
    pub bold: bool,
    pub fact: Option<(&'a Fact, Show)>,
}

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{+\s*(f\d+)(?:\.(value|subject|owner|text|reason|quote|was|cite))?\s*\}+")
        .expect("valid")
});

impl Text {
    /// Words that stay words, whatever they contain.
    pub fn words(words: impl Into<String>) -> Self {
        let words = words.into();
        Self(if words.is_empty() { Vec::new() } else { vec![Run::Words(words)] })
    }

    pub fn bold(words: impl Into<String>) -> Self {
        Self(vec![Run::Bold { bold: words.into() }]).joined()
    }

    pub fn of(fact: &Fact, show: Show) -> Self {
        Self(vec![Run::Fact { fact: fact.id.clone(), show }])
    }

    /// Reads the form that templates and models write: `{f2}` is a value, and `{f2.subject}` or
    /// `{f2.was}` another part of the fact, named as in [`Show`].
    pub fn parse(markup: &str) -> Self {
        let mut text = Self::default();
        let mut end = 0;
        for found in REFERENCE.captures_iter(markup) {
            let whole = found.get_match();
            text = text.then(Self::words(&markup[end..whole.start()]));
            let part = found.get(2).map_or("value", |part| part.as_str());
            let show = Show::ALL.into_iter().find(|show| show.name() == part);
            text.0.push(Run::Fact { fact: found[1].to_owned(), show: show.unwrap_or(Show::Value) });
            end = whole.end();
        }
        text.then(Self::words(&markup[end..]))
    }

    pub fn markup(&self) -> String {
        let run = |run: &Run| match run {
            Run::Words(words) | Run::Bold { bold: words } => words.clone(),
            Run::Fact { fact, show: Show::Value } => format!("{{{fact}}}"),
            Run::Fact { fact, show } => format!("{{{fact}.{}}}", show.name()),
        };
        self.0.iter().map(run).collect()
    }

    #[must_use]
    pub fn then(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    /// With neighbouring words as one run, which is how an editor holds them.
    #[must_use]
    pub fn joined(&self) -> Self {
        let mut runs = Vec::new();
        for run in &self.0 {
            match (runs.last_mut(), run) {
                (_, Run::Words(more) | Run::Bold { bold: more }) if more.is_empty() => {}
                (Some(Run::Words(words)), Run::Words(more))
                | (Some(Run::Bold { bold: words }), Run::Bold { bold: more }) => {
                    words.push_str(more)
                }
                _ => runs.push(run.clone()),
            }
        }
        Self(runs)
    }

    /// What a person made of this text's plain words. A value that they left is still a reference.
    #[must_use]
    pub fn retyped(&self, mut words: &str, brief: &Brief) -> Self {
        let mut text = Self::default();
        for span in self.spans(brief).filter(|span| !span.text.is_empty()) {
            if let (Some((fact, show)), Some((before, after))) =
                (span.fact, words.split_once(span.text))
            {
                text = text.then(Self::words(before)).then(Self::of(fact, show));
                words = after;
            }
        }
        text.then(Self::words(words))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it has words of its own, and all of them are bold.
    pub fn is_bold(&self) -> bool {
        let is_plain = |run: &Run| matches!(run, Run::Words(words) if !words.trim().is_empty());
        self.0.iter().any(|run| matches!(run, Run::Bold { .. })) && !self.0.iter().any(is_plain)
    }

    /// With all its own words in bold, or none.
    #[must_use]
    pub fn with_bold(&self, is_bold: bool) -> Self {
        let run = |run: &Run| match run.clone() {
            Run::Words(bold) | Run::Bold { bold } if is_bold => Run::Bold { bold },
            Run::Bold { bold } => Run::Words(bold),
            run => run,
        };
        Self(self.0.iter().map(run).collect()).joined()
    }

    /// In bold even if it is only a reference, which has no style and so becomes words with a citation.
    #[must_use]
    pub fn highlighted(&self, brief: &Brief) -> Self {
        let cite = |fact: &FactId| Run::Fact { fact: fact.clone(), show: Show::Cite };
        Some(self.with_bold(true)).filter(Self::is_bold).unwrap_or_else(|| {
            Self::bold(self.plain(brief)).then(Self(self.facts().map(cite).collect()))
        })
    }

    pub fn facts(&self) -> impl Iterator<Item = &FactId> {
        self.0.iter().filter_map(|run| match run {
            Run::Fact { fact, .. } => Some(fact),
            Run::Words(_) | Run::Bold { .. } => None,
        })
    }

    /// A reference to no fact yields nothing; review refuses those before any file is made.
    pub fn spans<'a>(&'a self, brief: &'a Brief) -> impl Iterator<Item = Span<'a>> {
        self.0.iter().filter_map(|run| match run {
            Run::Words(words) => Some(Span { text: words, bold: false, fact: None }),
            Run::Bold { bold } => Some(Span { text: bold, bold: true, fact: None }),
            Run::Fact { fact, show } => {
                let fact = brief.fact(fact)?;
                Some(Span { text: show.part_of(fact), bold: false, fact: Some((fact, *show)) })
            }
        })
    }

    pub fn plain(&self, brief: &Brief) -> String {
        self.spans(brief).map(|span| span.text).collect()
    }
}

impl Show {
    const ALL: [Self; 8] = [
        Self::Value,
        Self::Subject,
        Self::Owner,
        Self::Text,
        Self::Reason,
        Self::Quote,
        Self::Was,
        Self::Cite,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Subject => "subject",
            Self::Owner => "owner",
            Self::Text => "text",
            Self::Reason => "reason",
            Self::Quote => "quote",
            Self::Was => "was",
            Self::Cite => "cite",
        }
    }

    fn part_of(self, fact: &Fact) -> &str {
        match self {
            Self::Value | Self::Was => fact.shown(),
            Self::Subject => &fact.subject,
            Self::Owner => fact.owner.as_deref().unwrap_or_else(|| fact.speaker()),
            Self::Text => &fact.text,
            Self::Reason => fact.reason.as_deref().unwrap_or_default(),
            Self::Quote => fact.sources.first().map_or("", |source| &source.quote),
            Self::Cite => "",
        }
    }
}
