//! What focus, drafts and the memory say.

use askama::Template;
use domain::language::Language;
use domain::limits;
use domain::material::Unreadable;
use domain::memory::notes;
use domain::personal_command;
use domain::personal_command::{Flaw, HelpGroup, ScheduledAction, When};
use domain::personal_drafts::{Aspect, Clarity, Element, Period, Reader, Section, Tone};
use domain::triage::{Level, Reason, SenderRole, Thresholds, Triage};
use jiff::civil::Date;

use super::worded;

pub enum FocusText<'a> {
    Started {
        until: &'a str,
        groups: &'a [&'a str],
        working_on: &'a str,
        by_calendar: bool,
    },
    NoGroups,
    NotInFocus,
    /// Here and below, `counts` are by level.
    InFocus {
        until: &'a str,
        minutes: i64,
        working_on: &'a str,
        counts: [usize; 4],
    },
    /// With whether a model chose the level.
    Reasons(&'a [Reason], bool),
    Scores(&'a Triage),
    Lines(Thresholds),
    Level(Level),
    AlertTitle(Level, &'a str),
    Wordless,
    OpenChat,
    Misjudged {
        raise: bool,
    },
    /// The heading over the replies to this sender.
    Replies(&'a str),
    StockReply(Tone, Level),
    RepliesNote {
        stock: bool,
    },
    Flurry,
    EndFocus,
    RecoveryTitle,
    Recovered {
        minutes: i64,
        working_on: &'a str,
        counts: [usize; 4],
    },
    GoesOn {
        unlisted: usize,
    },
    Noticed,
    Offer {
        name: &'a str,
        group: &'a str,
    },
    DigestTitle,
    Digest {
        minutes: i64,
        counts: [usize; 4],
    },
    LateTitle,
    WhyTitle,
    NothingJudged,
    MessageGone,
    Shifted {
        sender: &'a str,
        shift: f32,
        whitelisted: bool,
    },
    PeopleTitle,
    Rank {
        whitelisted: bool,
        role: Option<SenderRole>,
    },
    PeopleNote {
        none: bool,
    },
    TooManyPeople,
    Buzz(bool),
    BuzzRefused(&'a str),
    Push(bool),
    PushFailed(Unreadable),
    CalendarOn,
    CalendarOff,
    CalendarUnread {
        why: Unreadable,
        site: Option<&'a str>,
    },
}

pub enum PersonalText<'a> {
    /// In the help: a heading, and a second line about it.
    HelpGroup(HelpGroup),
    Command(personal_command::Verb, &'a str),
    /// With an example of the command.
    Flaw(Flaw, &'a str),
    AnsweredInPrivate,
    Pressed,
    Failed {
        erasing: bool,
        cause: &'a str,
    },
    NoModel,
    Unusable,
    ModelFailed(&'a str),
    DraftTitle(Option<Reader>),
    Missing,
    NothingMissing,
    Element(Element),
    Advice(Element, Option<Reader>),
    Harsh(&'a [String]),
    Tone(Tone),
    Related,
    /// Here and below, with why rules did the work if they did.
    DraftNote(Option<&'a str>),
    ClarifyTitle,
    Aspect(Aspect),
    Vagueness(&'a Clarity),
    AskFirst,
    Question(Aspect),
    ClarifyNote(Option<&'a str>),
    ReportTitle(Period),
    Section(Section),
    Delivered(&'a str),
    Action {
        work: &'a str,
        due: Option<Date>,
    },
    Sources,
    ReportByModel {
        dropped: usize,
    },
    ReportByRules(&'a str),
    ReportNote {
        how: &'a str,
        left_out: usize,
        /// The sources that could not be read.
        unread: &'a [String],
    },
    NothingRecorded(u32),
    OverdueTitle,
    MarkDone,
    OverdueNote {
        more: usize,
    },
    NothingOverdue,
    /// With its last day.
    Schedule(When, Option<Date>, &'a ScheduledAction),
    Scheduled {
        number: u32,
        what: &'a str,
        next: Option<&'a str>,
        is_changed: bool,
        rings_in_private: bool,
    },
    Unscheduled(Option<&'a str>),
    TooManySchedules,
    SchedulesTitle {
        of_a_group: bool,
    },
    SchedulesNote {
        none: bool,
        of_a_group: bool,
        /// The number of the first that the asker can cancel.
        first: Option<u32>,
        /// They have others, which are not for this group to see.
        has_more: bool,
    },
    Reminder(&'a str),
    OnboardingTitle,
    /// By the question's position.
    Asks(usize),
    Hint(usize),
    Answer(usize, &'a str),
    Save,
    OnboardingNote,
    Onboarded(&'a [String]),
    GrowthTitle(Date),
    ByMonth,
    Column(usize),
    Habits,
    OftenLeftOut {
        element: Element,
        times: u32,
        of: u32,
    },
    OftenOpen {
        aspect: Aspect,
        times: u32,
        of: u32,
    },
    Deliveries,
    Growth(&'a str),
    NoGrowth,
}

pub enum MemoryText<'a> {
    Refused(Refused),
    Noted {
        level: notes::Level,
        masked: bool,
        in_group: bool,
        has_model: bool,
    },
    Deleted(&'a str),
    Joined(Option<&'a str>),
    ContextTitle,
    /// With the workspace's or the department's name.
    Level(notes::Level, &'a str),
    Note {
        text: &'a str,
        applies: bool,
    },
    NoNotes,
    More(usize),
    Summaries,
    /// `working` is a group's.
    Holdings {
        working: Option<usize>,
        documents: usize,
        skills: usize,
        keep_days: u32,
        has_model: bool,
    },
    DocumentsTitle,
    Document {
        title: &'a str,
        passages: usize,
        whole: bool,
    },
    DocumentsNote {
        none: bool,
        in_group: bool,
    },
    Imported {
        title: &'a str,
        passages: usize,
        in_group: bool,
    },
    NothingToImport,
    NotEmbedded,
    Full(&'a str),
    FoundTitle,
    Open,
    FoundNote {
        answered: bool,
    },
    NothingFound {
        in_group: bool,
    },
    SkillsTitle,
    SkillsNote {
        none: bool,
    },
    ErasureTitle,
    WillErase,
    /// `names` are those of the first of their `own`.
    TasksToErase {
        own: usize,
        names: &'a [String],
        shared: usize,
    },
    Remains,
    Confirm,
    ConfirmNote,
    ConfirmationLapsed,
    /// Their own tasks, the others that held their words, and those of them that still do.
    Erased {
        tasks: usize,
        others: usize,
        waiting: usize,
    },
    WordsErased,
    CopyErased,
    CardReplaced,
}

/// Why the memory was not changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refused {
    /// It does not exist where they asked.
    NoLevel(notes::Level),
    NotEntitled(notes::Level),
    NotTheirs,
    NoSuch,
    /// The words fit this many.
    Several(usize),
    TooManyNotes,
}

impl Refused {
    pub fn words(self, language: Language) -> String {
        MemoryText::Refused(self).words(language)
    }
}

worded!(FocusText, "bot/focus.zh.txt", "bot/focus.en.txt");

worded!(PersonalText, "bot/personal.zh.txt", "bot/personal.en.txt");

worded!(MemoryText, "bot/memory.zh.txt", "bot/memory.en.txt");
