//! Where citations come from, as a forwarded file says it: days and files, never people or quotes.

use domain::content::Citation;
use domain::facts::{Source, SourceKind};

use crate::text::clean;
use crate::view::View;
use crate::wording::Label;

/// One day of the chat, or one file or page.
pub struct Origin {
    pub name: String,
    pub url: Option<String>,
    /// Each citation's number, with its time of day or its place if it has one.
    pub places: Vec<(usize, String)>,
}

impl Origin {
    /// `Chat, 2026-10-12: [1] 14:05; [4] 14:08`
    pub fn line(&self, view: &View) -> String {
        let place =
            |(number, place): &(usize, String)| format!("[{number}] {place}").trim_end().to_owned();
        let places: Vec<_> = self.places.iter().map(place).collect();
        self.heading(view) + &places.join(&view.say(Label::Semicolon))
    }

    pub fn heading(&self, view: &View) -> String {
        let url = self.url.as_ref().map(|url| format!(" {url} ")).unwrap_or_default();
        format!("{}{url}{}", self.name, view.say(Label::Colon))
    }
}

impl View<'_> {
    pub fn origin_name(&self, source: &Source) -> String {
        match source.kind() {
            SourceKind::Passage => clean(&source.sender),
            // Typed on the command line, so no chat has it.
            SourceKind::Instruction if source.time.is_none() => self.say(Label::AddedLater),
            _ => self.say(Label::Chat),
        }
    }

    /// The origins of the citations with these numbers.
    pub fn origins(&self, is_listed: impl Fn(usize) -> bool) -> Vec<Origin> {
        let mut origins: Vec<Origin> = Vec::new();
        for citation in self.citations.all().iter().filter(|cited| is_listed(cited.number)) {
            let source = citation.source;
            let day = source.time.map(|time| format!(" {}", time.date())).unwrap_or_default();
            let name = self.origin_name(source) + &day;
            let url = source.url.as_deref().and_then(|url| url.split('#').next()).map(clean);
            let time = source.time.map(|time| time.strftime("%H:%M").to_string());
            let place = (citation.number, clean(&citation.place().or(time).unwrap_or_default()));
            match origins.iter_mut().find(|origin| origin.name == name && origin.url == url) {
                Some(origin) => origin.places.push(place),
                None => origins.push(Origin { name, url, places: vec![place] }),
            }
        }
        origins
    }

    /// The line under a slide or a diagram: the chat with its days, then each file.
    pub fn source_line(&self, citations: &[&Citation]) -> String {
        let sources = citations.iter().map(|citation| citation.source);
        let (files, messages): (Vec<_>, Vec<_>) = sources.partition(|source| source.is_material());
        let days = || messages.iter().filter_map(|source| Some(source.time?.date()));
        let period = match days().min().zip(days().max()) {
            Some((first, last)) if first < last => format!(" {first} – {last}"),
            Some((day, _)) => format!(" {day}"),
            None => String::new(),
        };
        let mut names =
            Vec::from_iter(messages.first().map(|_| self.say(Label::Discussion) + &period));
        for name in files.into_iter().map(|source| self.origin_name(source)) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        let list = names.join(&self.say(Label::Semicolon));
        if list.is_empty() { list } else { self.say(Label::SourceLine(&list)) }
    }
}
