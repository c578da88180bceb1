//! What a task tells its owner about fallbacks and gaps, as data. Templates put it into words.

use serde::{Deserialize, Serialize};

use crate::content::Deliverable;
use crate::material::{Omission, Unreadable};
use crate::request::{Angle, Extra, Panel};
use crate::review::{Fault, Spot};

/// Why something could not be published in Feishu.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    /// The scope that the app lacks.
    Scope(String),
    /// What Feishu said, in short.
    Answer(String),
    TooSlow,
}

/// Why an optional stage gave nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Skip {
    NoModel,
    NoSearch,
    NoTopic,
    Unusable,
}

/// A fallback or a gap. Each is named on the card and in the manifest.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum Notice {
    NoModel,
    /// The model's replies were unusable, so rules read this many parts of the chat.
    RulesRead {
        parts: usize,
    },
    /// The model's replies were unusable, so rules joined the parts of a long chat.
    RulesMerged,
    /// The model's replies were unusable, so rules wrote a deliverable.
    RulesWrote,
    /// Messages that tried to instruct the bot, and were left out.
    Withheld {
        messages: usize,
    },
    /// Messages with no words to read, such as pictures and files.
    Unread {
        messages: usize,
    },
    /// Forwarded or quoted messages that Feishu would not give.
    Unfetched {
        messages: usize,
    },
    /// For lack of this scope, only what was handed to the bot was read.
    Unheard {
        scope: String,
    },
    SourceUnread {
        name: String,
        reason: Unreadable,
    },
    /// It was past the limits for its text or its tables, so only its start was read.
    SourceAbridged {
        name: String,
    },
    /// It was read, but for this.
    SourceOmission {
        name: String,
        omission: Omission,
    },
    /// A model read it from a picture, so its quotes are checked only against that reading.
    SourceTranscribed {
        name: String,
    },
    /// Passages of a source that tried to instruct the bot, and were left out.
    SourceWithheld {
        name: String,
        passages: usize,
    },
    /// Headings that the owner added, and no fact speaks of.
    EmptySections {
        headings: Vec<String>,
    },
    /// Claims of the model that their messages did not support.
    ClaimsDropped {
        claims: usize,
    },
    /// A sentence that the checker took out.
    SentenceCut {
        words: String,
        why: Fault,
    },
    MoreSentencesCut {
        sentences: usize,
    },
    /// A draft's formula gave another result than the one that was written for it.
    ResultCorrected {
        old: String,
        new: String,
    },
    /// The writer's reply ended early, and was taken as far as it went.
    DraftCutOff,
    /// Even the notes on the chat were too long for the model, so the oldest were left out.
    TalkAbridged,
    /// The editor's reason for leaving a part of an instruction undone.
    Declined {
        reason: String,
    },
    BlocksRemoved {
        blocks: usize,
    },
    TextShortened {
        slides: usize,
    },
    /// The editor gave no usable reply, so only code checked the draft.
    ReviewIncomplete,
    FewerPages {
        asked: usize,
        made: usize,
    },
    MorePages {
        asked: usize,
        made: usize,
    },
    /// `failed` counts results that could not be read, and are not cited.
    Researched {
        searches: usize,
        pages: usize,
        failed: usize,
    },
    /// What the search service said. It holds neither the query nor the key.
    SearchFailed {
        detail: String,
    },
    /// The model gave no move that could be made, so rules chose one.
    RulesResearched,
    /// The chat is about something other than the request's topic, and was not used.
    TalkSetAside,
    /// Claims from the model's own knowledge, each marked so.
    Unsourced {
        claims: usize,
    },
    OutlinesCompared {
        outlines: usize,
        winner: Angle,
        reason: String,
    },
    Debated {
        panel: Panel,
        views: usize,
    },
    Skipped {
        stage: Extra,
        why: Skip,
    },
    /// It followed this learned skill.
    Skill {
        name: String,
    },
    /// The request named the knowledge base, which holds nothing on it.
    NoKnowledge,
    /// A part of an instruction that was not carried out.
    NotApplied {
        words: String,
        /// Only the plain instructions work without one.
        no_model: bool,
    },
    /// A part of an instruction names a day that no calendar has.
    NoSuchDay {
        words: String,
    },
    /// A part of an instruction names a slide past the last.
    NoSuchSlide {
        words: String,
        slides: usize,
    },
    /// Passages that a revision wrote, failed review, and stay as they were.
    EditsBarred {
        passages: usize,
        /// The new sentences that failed.
        #[serde(default)]
        words: Vec<String>,
    },
    /// `new` is `None` where the message no longer gives a value.
    MessageEdited {
        subject: String,
        old: String,
        new: Option<String>,
    },
    NotReread,
    /// Words that rest on a value that has changed, and that code cannot judge.
    Recheck {
        spot: Spot,
        words: String,
    },
    /// A total that follows from its parts.
    Recomputed {
        subject: String,
        old: String,
        new: String,
    },
    /// The chat holds no process, so the diagram shows what it does hold.
    NoProcess,
    /// A process has more steps than a diagram may have nodes.
    ProcessTooLong,
    /// Files were sent in place of the Feishu document.
    DocumentNotMade {
        obstacle: Obstacle,
    },
    /// The diagrams were sent as a picture as well.
    BoardsNotDrawn {
        boards: usize,
        obstacle: Obstacle,
    },
    /// It was made, but nobody could be let in, so there is a file and no link.
    NotGranted {
        deliverable: Deliverable,
        obstacle: Obstacle,
    },
    SlidesNotImported {
        obstacle: Obstacle,
    },
    /// The Feishu document may still show an earlier version, so files were sent.
    DocumentNotUpdated {
        obstacle: Obstacle,
    },
    /// The Feishu document was deleted, so this version is in a new one.
    DocumentReplaced,
    /// A person's change in the Feishu document stands where this version says something else.
    EditKept {
        /// Empty above the first heading.
        section: String,
        /// How it reads there. `None` if they deleted it.
        theirs: Option<String>,
        /// `None` if this version drops the passage.
        offered: Option<String>,
    },
    /// What people put in the Feishu document that the site and the files cannot hold.
    OnlyInFeishu {
        title: String,
        blocks: usize,
    },
    /// The canvas has pictures or loose lines, which a whiteboard does not get.
    BoardPartial,
    MoreEditsKept {
        places: usize,
    },
    /// A person's change to a whiteboard was kept. `offered` has the labels that are new in this
    /// version.
    BoardKept {
        section: String,
        offered: String,
    },
}

impl Notice {
    pub fn asks_for_login(&self) -> bool {
        matches!(self, Self::SourceUnread { reason: Unreadable::NeedsLogin, .. })
    }

    /// Whether it says why an instruction, or a part of one, was not carried out.
    pub fn is_a_refusal(&self) -> bool {
        use Notice::{Declined, NoSuchDay, NoSuchSlide, NotApplied};
        matches!(self, NotApplied { .. } | Declined { .. } | NoSuchDay { .. } | NoSuchSlide { .. })
    }

    /// Whether it tells how an optional stage went, which the plan's card shows too.
    pub fn is_of_a_stage(&self) -> bool {
        matches!(
            self,
            Self::Researched { .. }
                | Self::SearchFailed { .. }
                | Self::TalkSetAside
                | Self::Skill { .. }
                | Self::OutlinesCompared { .. }
                | Self::Skipped { .. }
        )
    }

    /// Whether the files' readers need it too, or only the asker.
    pub fn concerns_readers(&self) -> bool {
        matches!(
            self,
            Self::Unsourced { .. }
                | Self::Skipped { stage: Extra::Research, .. }
                | Self::RulesWrote
                | Self::TalkAbridged
                | Self::Unfetched { .. }
                | Self::Unheard { .. }
                | Self::SourceUnread { .. }
                | Self::SourceAbridged { .. }
                | Self::SourceOmission {
                    omission: Omission::Formulas
                        | Omission::Cells
                        | Omission::Sentences
                        | Omission::Pages { .. },
                    ..
                }
                | Self::SourceTranscribed { .. }
        )
    }
}
