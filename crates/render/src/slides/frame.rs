//! What stands around a slide's content: the backdrop, and the places of the title and the footer.

use domain::content::Layout;

use super::cover;
use super::page::Page;
use super::style::{Heading, Style};
use crate::palette::Color;
use crate::scene::{Anchor, Panel, Rect, Role, Scene};
use crate::text::{Align, Para, Rich};
use crate::view::View;
use crate::wording::Label;

pub const WIDTH: f32 = 960.0;
pub const HEIGHT: f32 = 540.0;
pub const BODY: Rect = Rect::new(48.0, 120.0, 864.0, 368.0);
const SOURCE_LINE_WIDTH: f32 = 460.0;

/// A layout of the PPTX's master, in their order there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Frame {
    Cover,
    Text,
    Exhibit,
    Section,
}

impl Frame {
    pub const ALL: [Self; 4] = [Self::Cover, Self::Text, Self::Exhibit, Self::Section];

    pub fn of(layout: Layout) -> Self {
        match layout {
            Layout::Cover => Self::Cover,
            Layout::Section => Self::Section,
            Layout::Points => Self::Text,
            _ => Self::Exhibit,
        }
    }
}

pub fn backdrop(view: &View, frame: Frame) -> Scene {
    let style = Style::of(view.theme);
    let filled = |x, y, w, h, color| vec![Panel::filled(Rect::new(x, y, w, h), color)];
    let (ground, panels) = match (frame, style.heading) {
        (Frame::Cover, _) => cover::backdrop(style.cover),
        (Frame::Section, _) => (Color::Night, filled(0.0, 0.0, 640.0, HEIGHT, Color::Brand)),
        (_, Heading::Plain) => (Color::Surface, Vec::new()),
        (_, Heading::Barred) => (Color::Surface, filled(0.0, 32.0, 14.0, 64.0, Color::Brand)),
        (_, Heading::Banded) => (Color::Surface, filled(0.0, 0.0, WIDTH, 108.0, Color::Night)),
        (_, Heading::Underlined) => (Color::Surface, filled(48.0, 107.0, 864.0, 2.0, Color::Brand)),
        (_, Heading::Overlined) => (Color::Surface, filled(48.0, 16.0, 864.0, 3.0, Color::Ink)),
    };
    let mut scene = Scene::new(WIDTH, HEIGHT, ground);
    for panel in panels {
        scene.add(Panel { role: Role::Backdrop, ..panel });
    }
    scene
}

/// The layout itself, with prompts in its placeholders.
pub fn empty(view: &View, frame: Frame) -> Scene {
    let own: &[Role] = match frame {
        Frame::Cover => &[Role::Subtitle],
        Frame::Text => &[Role::Body, Role::Takeaway],
        Frame::Exhibit => &[Role::Takeaway],
        Frame::Section => &[],
    };
    prompted(view, frame, &[own, &[Role::Section, Role::SourceLine]].concat())
}

pub fn master(view: &View) -> Scene {
    prompted(view, Frame::Text, &[Role::Body])
}

fn prompted(view: &View, frame: Frame, own_roles: &[Role]) -> Scene {
    let mut scene = backdrop(view, frame);
    for role in [&[Role::Title], own_roles, &[Role::DeckName, Role::PageNumber]].concat() {
        let prompt = match role {
            Role::Title => view.say(Label::TitlePrompt),
            Role::Section => view.say(Label::Frame(frame)),
            Role::SourceLine => view.say(Label::Sources),
            Role::Takeaway => view.say(Label::Takeaway),
            Role::DeckName => view.title(),
            Role::PageNumber => "0".to_owned(),
            _ => view.say(Label::TextPrompt),
        };
        place(&mut scene, view, frame, role, prompt.into());
    }
    scene
}

pub(super) fn heading(page: &mut Page) {
    let Page { view, slide, .. } = *page;
    let frame = Frame::of(slide.layout);
    place(&mut page.scene, view, frame, Role::Title, view.rich(&slide.title));
    // A slide that follows a source has its section's heading for a title.
    let repeats = !matches!(frame, Frame::Cover | Frame::Section)
        && view.plain(&slide.title).starts_with(&slide.section)
        && slide.title.facts().next().is_none();
    let label = if repeats { "" } else { &slide.section };
    place(&mut page.scene, view, frame, Role::Section, label.into());
    if frame == Frame::Cover {
        place(&mut page.scene, view, frame, Role::Subtitle, view.rich(&slide.lead.head));
    }
}

pub(super) fn footer(page: &mut Page, number: usize) {
    let Page { view, slide, .. } = *page;
    let sources = match slide.layout {
        Layout::Cover => view.source_line(&view.citations.of_facts(view.content.facts())),
        Layout::Sources => view.byline(),
        _ => view.source_line(&view.citations.of_facts(slide.facts())),
    };
    let parts = [
        (Role::SourceLine, sources),
        (Role::DeckName, view.title()),
        (Role::PageNumber, number.to_string()),
    ];
    for (role, text) in parts {
        place(&mut page.scene, view, Frame::of(slide.layout), role, text.into());
    }
}

/// Does nothing for a part that the frame lacks.
fn place(scene: &mut Scene, view: &View, frame: Frame, role: Role, text: Rich) {
    let style = Style::of(view.theme);
    if frame == Frame::Cover {
        return cover::place(scene, style.cover, role, text);
    }
    let (quiet, strong) = if frame == Frame::Section {
        (Color::Glow, Color::White)
    } else {
        (Color::Muted, Color::Ink)
    };
    let (label, title) = if style.heading == Heading::Banded {
        (Color::Glow, Color::White)
    } else {
        (Color::Accent, Color::Ink)
    };
    let para = |size, color| Para::new(text, size, color);
    let footer = |x, w| Rect::new(x, 504.0, w, 18.0);
    let (rect, anchor, para) = match (role, frame) {
        (Role::Title, Frame::Section) => (
            Rect::new(48.0, 264.0, 552.0, 156.0),
            Anchor::Bottom,
            para(48.0, strong).down_to(28.0).bold(),
        ),
        (Role::Title, _) => (
            Rect::new(48.0, 46.0, 864.0, 60.0),
            Anchor::Middle,
            para(28.0, title).down_to(24.0).bold(),
        ),
        (Role::Section | Role::SourceLine, Frame::Section) => return,
        (Role::Section, _) => {
            (Rect::new(48.0, 28.0, 864.0, 18.0), Anchor::Top, para(12.0, label).bold())
        }
        (Role::SourceLine, _) => {
            (footer(48.0, SOURCE_LINE_WIDTH), Anchor::Middle, para(11.0, quiet).expendable())
        }
        (Role::DeckName, _) => (
            footer(520.0, 364.0),
            Anchor::Middle,
            para(11.0, quiet).align(Align::Right).expendable(),
        ),
        (Role::PageNumber, _) => {
            (footer(888.0, 24.0), Anchor::Middle, para(11.0, strong).bold().align(Align::Right))
        }
        (Role::Body, _) => (BODY.split_bottom(44.0, 0.0).0, Anchor::Top, para(18.0, Color::Body)),
        (Role::Takeaway, _) => {
            (BODY.split_bottom(32.0, 0.0).1, Anchor::Middle, para(16.0, Color::Body))
        }
        (Role::Plain | Role::Backdrop | Role::Subtitle | Role::Annotation | Role::Held(..), _) => {
            return;
        }
    };
    scene.add(Panel { role, ..Panel::text(rect, anchor, &[para]) });
}
