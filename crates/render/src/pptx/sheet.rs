//! A scene as the XML of a slide, a layout or the master.

use std::collections::HashMap;

use askama::Template;
use domain::content::look::Holder;
use domain::language::is_han;

use super::connector::{self, Leg, Site};
use crate::office::Points;
use crate::palette::Color;
use crate::scene::{Anchor, Connector, Form, Icon, Panel, Role, Scene, Shape, Side, Step};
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
    Master {
        layout_links: Vec<String>,
    },
    Layout {
        name: String,
    },
    /// To its pictures and charts, by position in the scene.
    Slide {
        links: HashMap<usize, String>,
    },
}

impl Sheet<'_> {
    fn is_slide(&self) -> bool {
        matches!(self.part, Part::Slide { .. })
    }

    fn link(&self, position: &usize) -> Option<&String> {
        let Part::Slide { links } = &self.part else { return None };
        links.get(position)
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

    fn placeholder(&self, panel: &Panel) -> Option<(&'static str, u32)> {
        Some(match panel.role {
            Role::Plain | Role::Backdrop | Role::Annotation | Role::Held(Holder::Free, _) => {
                return None;
            }
            Role::Title => ("title", 0),
            Role::Body | Role::Subtitle => ("body", 1),
            Role::Takeaway => ("body", 14),
            Role::Section => ("body", 10),
            Role::SourceLine => ("body", 11),
            Role::DeckName => ("ftr", 12),
            Role::PageNumber => ("sldNum", 13),
            Role::Held(Holder::Title, index) => ("title", index),
            Role::Held(Holder::CoverTitle, index) => ("ctrTitle", index),
            Role::Held(Holder::Subtitle, index) => ("subTitle", index),
            Role::Held(Holder::Body, index) => ("body", index),
            Role::Held(Holder::PageNumber, index) => ("sldNum", index),
        })
    }

    /// Office breaks Chinese after any character, and would leave one alone on a box's last line. With
    /// no room for one more, it breaks about where we did.
    fn side_inset(&self, panel: &Panel) -> f32 {
        let [para] = &panel.text.paras[..] else { return panel.padding.0 };
        let is_boxed = panel.fill.is_some() && para.align == Align::Center && para.lines.len() > 1;
        let spare = (panel.rect.w - panel.text.width() - 0.9 * para.size) / 2.0;
        if is_boxed && panel.text.plain().chars().any(is_han) {
            spare.max(panel.padding.0)
        } else {
            panel.padding.0
        }
    }

    /// Its outline, fill and font are the template's.
    fn is_held(&self, panel: &Panel) -> bool {
        matches!(panel.role, Role::Held(..))
    }

    fn is_page_number(&self, panel: &Panel) -> bool {
        matches!(panel.role, Role::PageNumber | Role::Held(Holder::PageNumber, _))
    }

    /// The theme's font for headings, that for text, or none where the font is inherited.
    fn face(&self, panel: &Panel) -> &'static str {
        match panel.role {
            Role::Title => "mj",
            Role::Held(..) => "",
            _ => "mn",
        }
    }

    fn name(&self, panel: &Panel) -> &'static str {
        match panel.role {
            Role::Title | Role::Held(Holder::Title | Holder::CoverTitle, _) => "Title",
            Role::Section => "Section",
            Role::SourceLine => "Sources",
            Role::DeckName => "Footer",
            _ if self.is_page_number(panel) => "Slide Number",
            _ if panel.text.is_empty() => "Shape",
            _ => "Text",
        }
    }
}
