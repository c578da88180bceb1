//! What the bot says. The words are in `templates/bot`.

mod conversation;
mod login;
mod personal;
mod tools;

pub use conversation::Conversation;
pub use login::LoginText;
pub use personal::{FocusText, MemoryText, PersonalText, Refused};
pub use tools::Tools;

use askama::Template;
use domain::command::{Row, Verb};
use domain::content::look::Unfit;
use domain::content::{Deliverable, Format};
use domain::language::Language;
use domain::limits;
use domain::material::{Omission, Origin, PageFault, Unreadable};
use domain::notice::{Notice, Obstacle, Skip};
use domain::proposal::debate::Stance;
use domain::request::{Angle, Extra, Panel};
use domain::review::{Fault, Gate, Spot};
use domain::revise::{Correction, Difference};
use domain::speech::SpeechError;
use domain::stage::{Role, Stage, Workflow};
use domain::task::{
    Cause, Delay, Delivery, Dispute, Gap, GateResult, NextStep, Occasion, Offer, Preview, Refusal,
    Side, State, Task, Version,
};

use crate::card::Op;

/// Gives `$phrases` a method `words`, from one template for each language.
macro_rules! worded {
    ($phrases:ident, $chinese:literal, $english:literal) => {
        impl $phrases<'_> {
            pub fn words(&self, language: Language) -> String {
                #[derive(Template)]
                #[template(path = $chinese)]
                struct Chinese<'a> {
                    say: &'a $phrases<'a>,
                }
                #[derive(Template)]
                #[template(path = $english)]
                struct English<'a> {
                    say: &'a $phrases<'a>,
                }
                let words = match language {
                    Language::Zh => Chinese { say: self }.to_string(),
                    Language::En => English { say: self }.to_string(),
                };
                words.trim().to_owned()
            }
        }
    };
}
pub(super) use worded;

/// About the work and its result, for cards, files and the terminal alike.
pub enum Say<'a> {
    Stage(Stage),
    Findings(&'a Delivery),
    File(Format),
    /// What a file's name adds to the title.
    FileSuffix(Format),
    Notice(&'a Notice),
    Cause(Cause),
    /// `model` names the model that wrote, if one did.
    Byline {
        messages: usize,
        sources: &'a [Origin],
        period: Option<&'a str>,
        model: Option<&'a str>,
        drafted: bool,
    },
    /// One side of a debate in a line. With no stance, it is the verdict.
    View {
        stance: Option<&'a Stance>,
        side: Option<&'a str>,
        points: &'a [String],
    },
    /// What a writer puts after a claim from general knowledge.
    NoSource,
    /// A settled dispute as a fact's text, and as the quote that stands behind it.
    Settled {
        subject: &'a str,
        value: &'a str,
    },
    Ruled {
        subject: &'a str,
        value: &'a str,
    },
    /// The name of someone who is in no member list.
    Owner,
    /// The name of an upload that has none.
    Picture,
}

/// The words on a task's card.
pub enum Label<'a> {
    Title(&'a Task),
    Op(Op, &'a Task),
    Deliverable(Deliverable),
    Open(Deliverable),
    Offer(&'a Task),
    Details,
    OfferDetails(&'a Offer),
    OffSwitch,
    IgnoredTopic,
    Delay(Delay),
    DigestOffer,
    NeedsMore(&'a Task),
    Gap(&'a Gap),
    Choose,
    AllThree,
    ThisChat,
    TopicHint,
    MaterialHint,
    Planned(&'a Preview),
    Context(&'a Preview, &'a Task),
    Dispute(&'a Dispute),
    Positions(&'a Dispute),
    Side(&'a Side),
    SideHint,
    LeaveOpen,
    ValueHint,
    MoreDisputes(usize),
    Outline,
    AmendOutline,
    OutlineHint,
    Making(&'a [Deliverable]),
    Role(Role),
    Stages(&'a [Extra]),
    Views,
    Paused,
    Sent(&'a [String]),
    OnTheSite,
    LogIn,
    AfterLogin { failed: bool },
    BoardInside,
    NextSteps,
    Steps(&'a [NextStep]),
    Earlier,
    More(&'a Task),
    AdditionHint(&'a Task),
    PersonHint,
    WholeTask,
    Owns(Option<Deliverable>),
    IsAsked(Option<Deliverable>),
    Claims,
    CallOwner(&'a Task),
    CallAssignee(Option<Deliverable>),
    CallConsent,
    Footer { task: &'a Task, asked: Option<&'a str>, seconds: Option<i64> },
}

/// About changes to what was delivered.
pub enum Revision<'a> {
    Spot(&'a Spot),
    Places(&'a [String]),
    Difference(&'a Difference),
    MoreChanges(usize),
    NoChanges,
    Version(&'a Version),
    Unchanged,
    UnderWay,
    Waiting { words: &'a str, at_once: bool },
    Noticed,
    Correction(&'a Correction),
    Said { by: &'a str, quote: &'a str },
    Affects(&'a [String]),
}

impl Revision<'_> {
    /// Everywhere that a change was made.
    pub fn places(change: &Difference, language: Language) -> String {
        let spots = std::iter::once(&change.spot).chain(&change.also);
        let places: Vec<_> = spots.map(|spot| Revision::Spot(spot).words(language)).collect();
        Revision::Places(&places).words(language)
    }
}

/// Answers to commands and clicks.
pub enum Reply<'a> {
    Introduction,
    HelpTitle,
    PinNeedsVersion,
    /// A row of the help, with its example.
    Command(&'a Row, &'a str),
    MoreCommands,
    HowToAddress,
    WelcomeTitle,
    Welcome {
        private: bool,
    },
    MissingScopes(&'a [&'a str]),
    Greeting,
    Thanked,
    NotUnderstood,
    NeedsTopic,
    OnlyInGroups,
    Heard(&'a str),
    Unheard(SpeechError),
    /// The name of the file that is now the template.
    Adopted(&'a str),
    Unfit(Unfit),
    TooManyRequests,
    GivenUp,
    RequestRefused,
    TasksTitle,
    TaskLine {
        name: &'a str,
        state: &'a str,
    },
    TasksNote {
        private: bool,
        none: bool,
    },
    NoTask,
    ScheduleNeedsModel,
    /// `state` is the card's title.
    Status {
        task: &'a Task,
        name: &'a str,
        state: &'a str,
        stage: Option<&'a str>,
    },
    QualityTitle,
    Gate(&'a GateResult),
    NotReviewed,
    Done(Verb),
    /// `owner` is their name, where it is known.
    Refused {
        why: Refusal,
        owner: Option<&'a str>,
    },
    /// What to do when only the text of a card could be sent.
    WithoutButtons,
    ArchiveSummary {
        name: &'a str,
        findings: &'a str,
        files: usize,
    },
}

worded!(Say, "bot/zh.txt", "bot/en.txt");

worded!(Label, "bot/card.zh.txt", "bot/card.en.txt");

worded!(Revision, "bot/revision.zh.txt", "bot/revision.en.txt");

worded!(Reply, "bot/reply.zh.txt", "bot/reply.en.txt");

pub fn say(language: Language, say: &Say) -> String {
    say.words(language)
}
