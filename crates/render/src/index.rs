//! One page with everything on it. It loads nothing and runs no script.

use askama::Template;
use domain::content::{Diagram, Folder, Format, Slide, Theme};
use domain::facts::{Fact, Status};
use domain::language::excerpt;

use crate::brief::headline;
use crate::document::{Chart, Part, Purpose, Report};
use crate::draw::Drawing;
use crate::draw::svg::Svg;
use crate::palette::Color;
use crate::scene::Scene;
use crate::text::clean;
use crate::transcript::{self, Line};
use crate::view::{Reference, State, View, who_and_when};
use crate::wording::Label;
use crate::{RenderError, diagram, slides};

const HINT_CHARS: usize = 120;

#[derive(Template)]
#[template(path = "render/index.html")]
struct Index<'a> {
    view: &'a View<'a>,
    public: bool,
    downloads: Vec<&'static str>,
    parts: Vec<Part<'a>>,
    slides: Vec<(Svg<'a>, Vec<String>)>,
    references: Vec<Reference>,
    transcript: Vec<Line>,
}

/// The evidence view.
pub fn html(view: &View, folder: &Folder) -> Result<String, RenderError> {
    let files = folder.files.iter().filter(|file| **file != Format::Index);
    let index = Index {
        downloads: files.map(|file| file.file_name()).collect(),
        references: view.citations.all().iter().map(Reference::new).collect(),
        transcript: transcript::lines(view, &folder.messages),
        ..Index::new(view, Purpose::Checking)
    };
    Ok(index.render()?)
}

/// The clean view, without citations, sources, notes or the list of facts.
pub fn public_html(view: &View) -> Result<String, RenderError> {
    Ok(Index::new(view, Purpose::Forwarding).render()?)
}

pub fn slide_svg<'a>(view: &View, slide: &Slide, scene: &Scene) -> Svg<'a> {
    let (drawing, title) = (Drawing::of(scene), view.plain(&slide.title));
    Svg { drawing, theme: view.theme, title, locale: view.locale() }
}

pub fn diagram_svg<'a>(view: &View, diagram: &Diagram) -> Svg<'a> {
    let (drawing, title) = (diagram::drawing(view, diagram), diagram::description(view, diagram));
    Svg { drawing, theme: view.paper_theme(), title, locale: view.locale() }
}

pub fn chart_svg<'a>(view: &View, chart: &Chart) -> Svg<'a> {
    Svg {
        drawing: chart.drawing(view),
        theme: view.paper_theme(),
        title: chart.alt.clone(),
        locale: view.locale(),
    }
}

impl<'a> Index<'a> {
    fn new(view: &'a View<'a>, purpose: Purpose) -> Self {
        let decks = view.content.deck.iter();
        let slides = decks.flat_map(|deck| deck.slides.iter().zip(slides::scenes(view, deck)));
        Self {
            view,
            public: purpose == Purpose::Forwarding,
            downloads: Vec::new(),
            parts: Report::new(view, purpose).map(|report| report.parts).unwrap_or_default(),
            slides: slides
                .map(|(slide, scene)| (slide_svg(view, slide, &scene), slides::notes(view, slide)))
                .collect(),
            references: Vec::new(),
            transcript: Vec::new(),
        }
    }

    /// The diagrams that the document does not already show.
    fn loose_diagrams(&self) -> Vec<&Diagram> {
        let is_shown = |id: &str| {
            self.parts
                .iter()
                .any(|part| matches!(part, Part::Figure { diagram, .. } if diagram.id == id))
        };
        self.view.content.diagrams.iter().filter(|diagram| !is_shown(&diagram.id)).collect()
    }

    fn numbers(&self, fact: &Fact) -> Vec<usize> {
        self.view.numbers([&fact.id])
    }

    fn reference(&self, number: &usize) -> &Reference {
        &self.references[number - 1]
    }

    /// Shortened, or a long quote that is cited often would make the page grow with its square.
    fn hint(&self, source: &Reference) -> String {
        let quote = self.view.quoted(&excerpt(&source.quote, HINT_CHARS));
        format!("{} {quote}", source.who_and_when())
    }

    fn class(&self, state: &State) -> &'static str {
        match state {
            State::Current | State::Corrected => "current",
            State::Quoted => "quoted",
            State::Disputed => "disputed",
            State::Superseded => "superseded",
        }
    }

    /// The palette as CSS variables, for the light page or the dark one.
    fn colors(&self, is_dark: bool) -> String {
        let theme = if is_dark { Theme::Dark } else { self.view.paper_theme() };
        let variables = [
            ("surface", Color::Surface),
            ("wash", Color::Wash),
            ("ink", Color::Ink),
            ("body", Color::Body),
            ("muted", Color::Muted),
            ("rule", Color::Rule),
            ("accent", Color::Accent),
            ("tint", Color::Tint),
            ("amber", Color::Amber),
            ("amber-text", Color::AmberText),
            ("amber-wash", Color::AmberWash),
            ("on-amber", Color::OnAmber),
        ];
        variables.map(|(name, color)| format!("--{name}:#{};", color.hex(&theme))).concat()
    }
}
