//! What a review finds: the faults, where they are, and the five gates that they count against.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gate {
    Complete,
    Consistent,
    Factual,
    Readable,
    Safe,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub gate: Gate,
    /// The id of a block, a heading or a slide.
    pub passage: String,
    pub problem: String,
}

impl Gate {
    pub const ALL: [Self; 5] =
        [Self::Complete, Self::Consistent, Self::Factual, Self::Readable, Self::Safe];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// A figure that nobody gave.
    Unsourced,
    /// A figure that is not in the messages that it is linked to.
    Miscited,
    NoSuchMessage,
    /// A formula that cannot be worked out from its messages, or that gives something else altogether.
    Formula,
    /// A replaced value, given as if it stood.
    Replaced,
    /// Personal data, instructions to a model, or a link that no source has.
    Unsafe,
    /// Code has put a formula's true result in.
    Recomputed,
    /// One side of an open dispute, without the others.
    OneSided,
    /// Code cannot confirm it, and has no proof against it.
    Doubtful,
    /// A table that cannot be drawn in its layout, and so stays a table.
    Unsuited,
    /// A slide's title or point that an earlier slide has.
    Repeated,
    /// A slide with too little on it.
    Sparse,
    TooLong,
    PageCount,
}

impl Fault {
    /// Whether the sentence may not be shown.
    pub fn cuts(self) -> bool {
        self.needs_editing()
            && !matches!(self, Self::Unsuited | Self::Repeated | Self::TooLong | Self::PageCount)
    }

    /// Whether it is worth a call to an editor.
    pub fn needs_editing(self) -> bool {
        !matches!(self, Self::Recomputed | Self::OneSided | Self::Doubtful | Self::Sparse)
    }

    pub(crate) fn gate(self) -> Gate {
        match self {
            Self::Replaced | Self::OneSided => Gate::Consistent,
            Self::Unsafe => Gate::Safe,
            Self::TooLong | Self::Unsuited | Self::Repeated | Self::Sparse => Gate::Readable,
            Self::PageCount => Gate::Complete,
            _ => Gate::Factual,
        }
    }
}

/// A place in the deliverables, as people name it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spot {
    Title,
    /// By its heading.
    Section(String),
    /// From 1.
    Slide(usize),
    Notes(usize),
    /// By its title.
    Diagram(String),
    Theme,
    SlideOrder,
    SectionOrder,
}
