//! Cards as JSON 2.0. Feishu refuses unknown properties, so only these types are ever sent.

use app::ClickAnswer;
use app::card::{Card, Click, Op, Part, Tone};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct CardJson<'a> {
    schema: &'static str,
    config: Config,
    header: Header<'a>,
    body: Body<'a>,
}

#[derive(Debug, Serialize)]
struct Config {
    /// Without it a card cannot be updated for everyone.
    update_multi: bool,
}

#[derive(Debug, Serialize)]
struct Header<'a> {
    title: PlainText<'a>,
    template: &'static str,
}

#[derive(Debug, Serialize)]
struct Body<'a> {
    elements: Vec<Element<'a>>,
}

#[derive(Debug, Serialize)]
#[serde(tag = "tag", rename = "plain_text")]
struct PlainText<'a> {
    content: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    text_size: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text_color: Option<&'static str>,
}

#[derive(Debug, Serialize)]
#[serde(tag = "tag", rename_all = "lowercase")]
enum Element<'a> {
    Div { text: PlainText<'a> },
    Markdown { content: String },
    Hr,
    Button { text: PlainText<'a>, r#type: &'static str, behaviors: [Behavior<'a>; 1] },
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename = "callback")]
struct Behavior<'a> {
    value: &'a Click,
}

/// The body of the answer to a click.
#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ClickJson<'a> {
    Card { r#type: &'static str, data: CardJson<'a> },
    Toast { r#type: &'static str, content: &'a str },
}

fn plain(content: &str) -> PlainText<'_> {
    PlainText { content, text_size: None, text_color: None }
}

fn element(part: &Part) -> Element<'_> {
    match part {
        Part::Text(text) => Element::Div { text: plain(text) },
        Part::Note(text) => Element::Div {
            text: PlainText {
                text_size: Some("notation"),
                text_color: Some("grey"),
                ..plain(text)
            },
        },
        Part::Mention { open_id } => {
            let id: String =
                open_id.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').collect();
            Element::Markdown { content: format!("<at id={id}></at>") }
        }
        Part::Rule => Element::Hr,
        Part::Button { label, click } => Element::Button {
            text: plain(label),
            r#type: if click.op == Op::Retry { "primary" } else { "default" },
            behaviors: [Behavior { value: click }],
        },
    }
}

impl<'a> From<&'a Card> for CardJson<'a> {
    fn from(card: &'a Card) -> Self {
        let template = match card.tone {
            Tone::Working => "blue",
            Tone::Done => "green",
            Tone::Failed => "red",
            Tone::Quiet => "grey",
        };
        Self {
            schema: "2.0",
            config: Config { update_multi: true },
            header: Header { title: plain(&card.title), template },
            body: Body { elements: card.parts.iter().map(element).collect() },
        }
    }
}

impl<'a> From<&'a ClickAnswer> for ClickJson<'a> {
    fn from(answer: &'a ClickAnswer) -> Self {
        match answer {
            ClickAnswer::Changed(card) => Self::Card { r#type: "raw", data: card.into() },
            ClickAnswer::Refused(why) => Self::Toast { r#type: "warning", content: why },
        }
    }
}
