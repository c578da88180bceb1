//! Cards as JSON 2.0. Feishu refuses unknown properties, so only these types are ever sent.

use app::card::{Button, Card, Choice, Click, Does, Part, Tone};
use app::inbox::ClickAnswer;
use serde::Serialize;
use serde_json::json;

/// The element that progress is streamed into.
pub const PROGRESS: &str = "progress";
const INPUT_CHARS: u32 = 1000;

#[derive(Debug, Serialize)]
pub struct CardJson<'a> {
    schema: &'static str,
    config: Config<'a>,
    header: Header<'a>,
    body: Body<'a>,
}

#[derive(Debug, Serialize)]
struct Config<'a> {
    /// Without it a card cannot be updated for everyone.
    update_multi: bool,
    /// A forwarded copy would show its facts and buttons to another chat.
    enable_forward: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    streaming_mode: bool,
    summary: Summary<'a>,
}

#[derive(Debug, Serialize)]
struct Summary<'a> {
    content: &'a str,
}

#[derive(Debug, Serialize)]
struct Header<'a> {
    title: PlainText<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    subtitle: Option<PlainText<'a>>,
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
#[serde(tag = "tag", rename_all = "snake_case")]
enum Element<'a> {
    Div {
        text: PlainText<'a>,
    },
    Markdown {
        content: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        element_id: Option<&'static str>,
    },
    Hr,
    Chart {
        aspect_ratio: &'static str,
        /// As VChart defines it.
        chart_spec: serde_json::Value,
    },
    ColumnSet {
        flex_mode: &'static str,
        columns: Vec<Element<'a>>,
    },
    Column {
        width: &'static str,
        elements: Vec<Element<'a>>,
    },
    Button {
        text: PlainText<'a>,
        r#type: &'static str,
        #[serde(flatten)]
        action: Action<'a>,
    },
    Form {
        name: String,
        elements: Vec<Element<'a>>,
    },
    CollapsiblePanel {
        expanded: bool,
        header: PanelHeader<'a>,
        elements: Vec<Element<'a>>,
    },
    Input {
        name: &'a str,
        placeholder: PlainText<'a>,
        default_value: &'a str,
        input_type: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        rows: Option<usize>,
        max_length: u32,
        width: &'static str,
    },
    SelectStatic {
        name: &'a str,
        placeholder: PlainText<'a>,
        width: &'static str,
        options: Vec<OptionJson<'a>>,
    },
    SelectPerson {
        name: &'a str,
        placeholder: PlainText<'a>,
        width: &'static str,
    },
}

#[derive(Debug, Serialize)]
struct PanelHeader<'a> {
    title: PlainText<'a>,
    icon: Icon,
    icon_position: &'static str,
    icon_expanded_angle: i32,
}

#[derive(Debug, Serialize)]
#[serde(tag = "tag", rename = "standard_icon")]
struct Icon {
    token: &'static str,
}

#[derive(Debug, Serialize)]
struct OptionJson<'a> {
    text: PlainText<'a>,
    value: &'a str,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
enum Action<'a> {
    Alone { behaviors: [Behavior<'a>; 1] },
    Submit { name: String, form_action_type: &'static str },
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Behavior<'a> {
    Callback { value: &'a Click },
    OpenUrl { default_url: &'a str },
}

/// The body of the answer to a click.
#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ClickJson<'a> {
    Card { r#type: &'static str, data: Box<CardJson<'a>> },
    Toast { r#type: &'static str, content: &'a str },
}

/// A form's button sends no value, so its name carries the click.
fn submit_name(click: &Click) -> String {
    format!("{:?}_{}_{}", click.op, click.task, click.turn).to_lowercase()
}

pub(crate) fn click_named(name: &str) -> Option<Click> {
    let (op, rest) = name.split_once('_')?;
    let (task, turn) = rest.rsplit_once('_')?;
    let op = serde_json::from_value(op.into()).ok()?;
    Some(Click { op, task: task.to_owned(), turn: turn.parse().ok()?, streaming: false })
}

/// Text that stays text in a markdown element.
pub fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '*' | '~' | '>' | '<' | '[' | ']' | '(' | ')' | '#' | ':' | '_' | '`' | '&' | '\\'
        | '|' | '!' => {
            format!("&#{};", c as u32)
        }
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

/// An open id, less anything that could close the tag around it. `all` would ping everyone.
pub fn person(open_id: &str) -> Option<&str> {
    let plain = open_id.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (plain && open_id.starts_with("ou_")).then_some(open_id)
}

/// `None` for anything but a web address that cannot close the brackets around it.
fn link(label: &str, url: &str) -> Option<String> {
    let is_web = url.starts_with("https://") || url.starts_with("http://");
    let is_plain = url.chars().all(|c| c.is_ascii_graphic() && !"()<>[]\\\"'`".contains(c));
    (is_web && is_plain).then(|| format!("[{}]({url})", escaped(label)))
}

fn plain(content: &str) -> PlainText<'_> {
    PlainText { content, text_size: None, text_color: None }
}

fn markdown(content: String) -> Element<'static> {
    Element::Markdown { content, element_id: None }
}

fn button(button: &Button, in_form: bool) -> Element<'_> {
    let action = match &button.does {
        Does::Open(url) => Action::Alone { behaviors: [Behavior::OpenUrl { default_url: url }] },
        Does::Click(click) if in_form => {
            Action::Submit { name: submit_name(click), form_action_type: "submit" }
        }
        Does::Click(click) => Action::Alone { behaviors: [Behavior::Callback { value: click }] },
    };
    let r#type = if button.primary { "primary_filled" } else { "default" };
    let elements = vec![Element::Button { text: plain(&button.label), r#type, action }];
    Element::Column { width: "auto", elements }
}

fn option(choice: &Choice) -> OptionJson<'_> {
    OptionJson { text: plain(&choice.label), value: &choice.value }
}

fn elements(parts: &[Part], in_form: bool) -> Vec<Element<'_>> {
    parts.iter().enumerate().map(|(at, part)| element(at, part, in_form)).collect()
}

fn element(at: usize, part: &Part, in_form: bool) -> Element<'_> {
    match part {
        Part::Text(text) => Element::Div { text: plain(text) },
        Part::Heading(text) => markdown(format!("**{}**", escaped(text))),
        Part::Note(text) => Element::Div {
            text: PlainText {
                text_size: Some("notation"),
                text_color: Some("grey"),
                ..plain(text)
            },
        },
        Part::Mention { open_id, text } => {
            let mention = person(open_id).map(|id| format!("<at id={id}></at> "));
            markdown(mention.unwrap_or_default() + &escaped(text))
        }
        Part::Progress(text) => {
            Element::Markdown { content: escaped(text), element_id: Some(PROGRESS) }
        }
        Part::Entries(entries) => {
            let line = |(term, text): &(String, String)| {
                format!("**{}** {}", escaped(term), escaped(text))
            };
            markdown(entries.iter().map(line).collect::<Vec<_>>().join("\n"))
        }
        Part::Cited { text, links } => {
            let links = links.iter().filter_map(|(label, url)| link(label, url));
            markdown([escaped(text)].into_iter().chain(links).collect::<Vec<_>>().join(" "))
        }
        Part::Chart(bars) => {
            let values = bars.iter().map(|(name, value)| json!({"name": name, "value": value}));
            let chart_spec = json!({
                "type": "bar", "direction": "horizontal", "xField": "value", "yField": "name",
                "data": {"values": values.collect::<Vec<_>>()}, "label": {"visible": true},
            });
            Element::Chart { aspect_ratio: if bars.len() > 6 { "4:3" } else { "2:1" }, chart_spec }
        }
        Part::Rule => Element::Hr,
        Part::Buttons(buttons) => Element::ColumnSet {
            flex_mode: "flow",
            columns: buttons.iter().map(|each| button(each, in_form)).collect(),
        },
        Part::Form(parts) => {
            Element::Form { name: format!("form{at}"), elements: elements(parts, true) }
        }
        Part::Panel { title, parts } => Element::CollapsiblePanel {
            expanded: false,
            header: PanelHeader {
                title: plain(title),
                icon: Icon { token: "down-small-ccm_outlined" },
                icon_position: "follow_text",
                icon_expanded_angle: -180,
            },
            elements: elements(parts, in_form),
        },
        Part::Input { name, hint, value, lines } => Element::Input {
            name,
            placeholder: plain(hint),
            default_value: value,
            input_type: if *lines { "multiline_text" } else { "text" },
            rows: lines.then(|| (value.lines().count() + 1).max(3)),
            max_length: INPUT_CHARS,
            width: "fill",
        },
        Part::Select { name, hint, options } => Element::SelectStatic {
            name,
            placeholder: plain(hint),
            width: "fill",
            options: options.iter().map(option).collect(),
        },
        Part::Person { name, hint } => {
            Element::SelectPerson { name, placeholder: plain(hint), width: "fill" }
        }
    }
}

impl<'a> From<&'a Card> for CardJson<'a> {
    fn from(card: &'a Card) -> Self {
        let template = match card.tone {
            Tone::Working => "blue",
            Tone::Offering => "turquoise",
            Tone::Asking => "orange",
            Tone::Done => "green",
            Tone::Failed => "red",
            Tone::Quiet => "grey",
            Tone::Plain => "indigo",
        };
        Self {
            schema: "2.0",
            config: Config {
                update_multi: true,
                enable_forward: false,
                streaming_mode: card.streaming,
                summary: Summary { content: &card.title },
            },
            header: Header {
                title: plain(&card.title),
                subtitle: card.subtitle.as_deref().map(plain),
                template,
            },
            body: Body { elements: elements(&card.parts, false) },
        }
    }
}

impl<'a> From<&'a ClickAnswer> for ClickJson<'a> {
    fn from(answer: &'a ClickAnswer) -> Self {
        match answer {
            ClickAnswer::Changed(card) => Self::Card { r#type: "raw", data: Box::new(card.into()) },
            ClickAnswer::Noted(what) => Self::Toast { r#type: "success", content: what },
            ClickAnswer::Refused(why) => Self::Toast { r#type: "warning", content: why },
        }
    }
}
