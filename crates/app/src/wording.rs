//! What the bot says. The words are in `templates/bot`.

use askama::Template;
use domain::content::{Deliverable, Format};
use domain::language::Language;
use domain::limits;
use domain::stage::Stage;
use domain::task::{Cause, Delivery, Notice, Obstacle, State};

pub enum Say<'a> {
    Help,
    TooManyRequests,
    RequestRefused,
    State(State),
    Stage(Stage),
    Asked(&'a str),
    Making(&'a [Deliverable]),
    Findings(&'a Delivery),
    File(Format),
    /// What a file's name adds to the title.
    FileSuffix(Format),
    Notice(&'a Notice),
    Cause(Cause),
    Retry,
    Cancel,
    OnlyOwner,
    CardOutdated,
    /// `model` names the model that wrote, if one did.
    Byline {
        messages: usize,
        period: Option<&'a str>,
        model: Option<&'a str>,
    },
}

#[derive(Template)]
#[template(path = "bot/zh.txt")]
struct Chinese<'a> {
    say: &'a Say<'a>,
}

#[derive(Template)]
#[template(path = "bot/en.txt")]
struct English<'a> {
    say: &'a Say<'a>,
}

pub fn say(language: Language, say: &Say) -> String {
    let words = match language {
        Language::Zh => Chinese { say }.to_string(),
        Language::En => English { say }.to_string(),
    };
    words.trim().to_owned()
}
