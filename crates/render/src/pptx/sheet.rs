//! A scene as the XML of a slide, a layout or the master.

use askama::Template;

use super::connector::{self, Leg, Site};
use crate::office::Points;
use crate::palette::Color;
use crate::scene::{Anchor, CELL_PADDING, Connector, Form, Panel, Role, Scene, Shape, Side};
use crate::text::Align;
use crate::view::View;

#[derive(Template)]
#[template(path = "render/pptx/sheet.xml")]
pub struct Sheet<'a> {
    pub view: &'a View<'a>,
    pub scene: Scene,
    pub part: Part,
}

pub enum Part {
    Master { layout_links: Vec<String> },
    Layout { name: String },
    Slide { chart_link: String },
}

impl Sheet<'_> {
    fn is_slide(&self) -> bool {
        matches!(self.part, Part::Slide { .. })
    }

    /// The shape tree itself is number 1.
    fn id(&self, position: &usize) -> usize {
        2 + position * connector::IDS
    }

    fn legs(&self, connector: &Connector, id: &usize) -> Vec<Leg> {
        connector::legs(connector, *id, connector.glue.map(|ends| ends.map(|end| self.site(end))))
    }

    /// An ellipse has connection sites on its diagonals too.
    fn site(&self, (position, side): (usize, Side)) -> Site {
        let is_round = matches!(&self.scene.shapes[position], Shape::Panel(panel) if panel.form == Form::Ellipse);
        (self.id(&position), side as usize * if is_round { 2 } else { 1 })
    }

    fn placeholder(&self, panel: &Panel) -> Option<(&'static str, u8)> {
        Some(match panel.role {
            Role::Plain | Role::Backdrop => return None,
            Role::Title => ("title", 0),
            Role::Body => ("body", 1),
            Role::Section => ("body", 10),
            Role::SourceLine => ("body", 11),
            Role::DeckName => ("ftr", 12),
            Role::PageNumber => ("sldNum", 13),
        })
    }

    /// The theme's font for headings, or that for text.
    fn face(&self, panel: &Panel) -> &'static str {
        if panel.role == Role::Title { "mj" } else { "mn" }
    }

    fn name(&self, panel: &Panel) -> &'static str {
        match panel.role {
            Role::Title => "Title",
            Role::Section => "Section",
            Role::SourceLine => "Sources",
            Role::DeckName => "Footer",
            Role::PageNumber => "Slide Number",
            _ if panel.text.is_empty() => "Shape",
            _ => "Text",
        }
    }
}
