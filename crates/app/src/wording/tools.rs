//! What the office tools say.

use askama::Template;
use domain::guard::rules::Clearance;
use domain::language::Language;
use domain::limits;
use domain::material::Unreadable;
use domain::tools::{ApprovalState, Fault, Totals};

use super::worded;

pub enum Tools<'a> {
    /// `unread` is why a file could not be read, where write-ups have words for that.
    Fault {
        fault: &'a Fault,
        unread: &'a str,
        site: Option<&'a str>,
    },
    TheFile,
    NoTopic,
    NoMove {
        has_model: bool,
    },
    Withheld,
    /// After the name of a folder with more mail than was looked through.
    OnlyNewest(usize),
    AnswerTitle,
    Grounds,
    NothingFound,
    More(usize),
    /// The titles of the writes that were made.
    Written(&'a [String]),
    TotalsTitle(&'a Totals),
    /// With the sum as it is shown.
    TotalsNote(&'a Totals, &'a str),
    Others(usize),
    Blank,
    QuestionTitle,
    Missing(&'a [String]),
    Several(usize),
    Answer,
    AnswerNote,
    QuestionGone,
    /// An argument's name in words. Any other text stands as it is.
    Label(&'a str),
    Row(usize, &'a str),
    Unassigned(&'a str),
    Busy(&'a str),
    Free(&'a str),
    NotKeptInSent,
    State(ApprovalState),
    Standing {
        state: ApprovalState,
        queued: bool,
        until: &'a str,
    },
    Approve,
    Decline,
    SeeWhole,
    NotYours,
    NothingWaits,
    Assign,
    ToolboxTitle,
    /// `None` is refused.
    Leave(Option<Clearance>),
    ServerDown,
    ToolboxNote {
        servers: usize,
        site: Option<&'a str>,
    },
    Models {
        chosen: Option<&'a str>,
        others: &'a [String],
        unknown: bool,
        has_model: bool,
    },
    BadMailbox,
}

worded!(Tools, "bot/tools.zh.txt", "bot/tools.en.txt");
