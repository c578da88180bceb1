//! The formats of chat files, one to a file. Text in none of them is read as pasted.

mod captions;
mod chatlab;
mod feishu_api;
mod lark_cli;
mod markup;
mod minutes;
pub(crate) mod plain_json;
mod plain_table;
mod qq;
mod qq_exporter;
mod slack;
mod telegram;
mod wechat_text;
mod wechatmsg;
mod weflow;
mod whatsapp;
mod zoom;

use crate::error::Problem;
use crate::json::{self, Object};
use crate::raw::RawChat;
use crate::table::workbook;

/// The first that recognises a file reads it, so the plain ones stand last.
const FORMATS: &[&dyn Format] = &[
    &lark_cli::LarkCli,
    &feishu_api::FeishuApi,
    &chatlab::ChatLab,
    &weflow::WeFlow,
    &wechatmsg::TABLE,
    &qq_exporter::QqExporter,
    &slack::Slack,
    &telegram::Telegram,
    &captions::Captions,
    &zoom::Zoom,
    &qq::Qq,
    &whatsapp::WhatsApp,
    &minutes::Minutes,
    &wechat_text::WeChatText,
    &plain_json::PlainJson,
    &plain_table::TABLE,
];

pub(crate) trait Format {
    /// Whether the file is in this format, by marks that no other has.
    fn recognises(&self, input: &Input) -> bool;

    /// Its messages as written. [`RawChat`] then settles dates, names, quotes and ids for all formats.
    fn read(&self, input: &Input) -> Result<RawChat, Problem>;
}

pub(crate) fn of(input: &Input) -> Option<&'static dyn Format> {
    FORMATS.iter().copied().find(|format| format.recognises(input))
}

/// A file, with its first objects or rows at hand.
pub(crate) enum Input<'a> {
    Json { text: &'a str, opening: Vec<Object<'a>> },
    Workbook { bytes: &'a [u8], opening: Vec<Vec<String>> },
    Text(&'a str),
}

impl<'a> Input<'a> {
    pub(crate) fn of_text(text: &'a str) -> Self {
        if json::opens(text) {
            Self::Json { text, opening: json::opening(text) }
        } else {
            Self::Text(text)
        }
    }

    pub(crate) fn workbook(bytes: &'a [u8]) -> Result<Self, Problem> {
        Ok(Self::Workbook { bytes, opening: workbook::opening(bytes)? })
    }

    /// Empty for a workbook.
    pub(crate) fn text(&self) -> &'a str {
        match self {
            Self::Json { text, .. } | Self::Text(text) => text,
            Self::Workbook { .. } => "",
        }
    }

    /// Whether it is JSON, and one of its first objects passes.
    fn has_object(&self, test: impl Fn(&Object) -> bool) -> bool {
        matches!(self, Self::Json { opening, .. } if opening.iter().any(test))
    }

    /// The first line that could hold a time. A short title may stand above it.
    fn first_timed_line(&self) -> &'a str {
        self.first_lines(4)
            .find(|line| {
                line.contains([':', '：'])
                    || line.contains(" - ")
                    || line.starts_with(['[', '\u{200e}'])
            })
            .unwrap_or_default()
    }

    /// The first lines that hold anything, if it is neither JSON nor a workbook.
    fn first_lines(&self, count: usize) -> impl Iterator<Item = &'a str> + use<'a> {
        crate::lines::filled(if let Self::Text(text) = self { text } else { "" }).take(count)
    }
}
