//! A slide on a group's own template. Titles go into its placeholders, and what a layout draws is
//! fitted into the room that it leaves for text.

use domain::content::Layout;
use domain::content::look::{Edge, Frame, Holder, Look, Spot};

use super::frame::{BODY, HEIGHT, WIDTH};
use super::page::Page;
use crate::palette::Color;
use crate::scene::{Anchor, Panel, Rect, Role, Scene, Shape};
use crate::text::{Align, Para, Rich, fit};

/// Text is measured in our font and shown in the template's, which may be wider.
const SLACK: f32 = 0.94;
const SOURCE_LINE: f32 = 18.0;
/// A title with less contrast than this stands on something other than the ground.
const LEGIBLE: f32 = 2.0;

pub fn frame(look: &Look, layout: Layout) -> &Frame {
    match layout {
        Layout::Cover => &look.cover,
        Layout::Section => &look.section,
        _ => &look.body,
    }
}

pub(super) fn draw(page: &mut Page, look: &Look, number: usize, body: impl FnOnce(&mut Page)) {
    let (view, slide) = (page.view, page.slide);
    let Frame { ground, title, text, .. } = frame(look, slide.layout);
    let cut = std::mem::take(&mut page.scene.cut);
    page.scene = Scene { cut, ..Scene::new(WIDTH, HEIGHT, Color::Given((*ground).into())) };
    // The PDF and the site do not draw the master, so a band stands in for what is behind the title.
    if title.paint.rgb.contrast(*ground) < LEGIBLE {
        let band = Color::Given(look.accent.rgb.against(title.paint.rgb, 4.5).into());
        page.scene.add(Panel { role: Role::Backdrop, ..Panel::filled(area(title), band) });
    }
    let opens = matches!(slide.layout, Layout::Cover | Layout::Section);
    let heading =
        set(title, view.rich(&slide.title), if opens { 54.0 } else { 28.0 }).down_to(16.0);
    place(&mut page.scene, title, &[heading]);
    if opens {
        let mut lines = vec![set(text, view.rich(&slide.lead.head), 24.0).down_to(14.0)];
        if slide.layout == Layout::Cover {
            lines.push(set(text, key_facts(page), 16.0).down_to(11.0).gap(6.0));
        }
        return place(&mut page.scene, text, &lines);
    }

    let mut whole = area(text);
    if look.is_busy {
        page.scene.fill(whole, Color::Surface);
        whole = whole.inset(0.0, 4.0);
    }
    let (room, foot) = whole.split_bottom(SOURCE_LINE, 0.0);
    // Inside the box's margins, it lines up with the title's text.
    let margin = f32::from(text.inset[0]).clamp(if look.is_busy { 8.0 } else { 0.0 }, 16.0);
    let [room, foot] = [room, foot].map(|rect| rect.inset(margin, 0.0));
    let first = page.scene.shapes.len();
    body(page);
    page.scene.refit(first, BODY, room, SLACK);
    for shape in &mut page.scene.shapes[first..] {
        if let Shape::Panel(panel) = shape {
            panel.role = match panel.role {
                Role::Body if text.holder == Holder::Body => Role::Held(text.holder, text.index),
                Role::Body | Role::Takeaway => Role::Plain,
                role => role,
            };
        }
    }
    let sources = match slide.layout {
        Layout::Sources => view.byline(),
        _ => view.source_line(&view.citations.of_facts(slide.facts())),
    };
    page.scene.text(foot, Anchor::Bottom, &[Para::new(sources, 10.0, Color::Muted).expendable()]);
    if let Some(spot) = &look.page_number {
        let number = set(spot, number.to_string().into(), 12.0).expendable();
        place(&mut page.scene, &Spot { inset: [spot.inset[0], 0], ..*spot }, &[number]);
    }
}

/// On one line, since a template's cover has no room that is known to be free.
fn key_facts(page: &Page) -> Rich {
    let mut line = Rich::default();
    for item in page.items {
        let value = page.key_fact(item);
        let parting = if line.is_blank() { "" } else { " · " };
        line = line.then(parting).then(page.name(item)).then(" ").then(value);
    }
    line
}

fn area(spot: &Spot) -> Rect {
    let [x, y, w, h] = spot.area.map(f32::from);
    Rect::new(x, y, w, h)
}

/// As the template sets text there, but no larger than suits a sentence.
fn set(spot: &Spot, text: Rich, largest: f32) -> Para {
    let align = match spot.across {
        Edge::Start => Align::Left,
        Edge::Middle => Align::Center,
        Edge::End => Align::Right,
    };
    let size = f32::from(spot.size).clamp(9.0, largest);
    let para = Para::new(text, size, Color::Given(spot.paint)).align(align);
    if spot.bold { para.bold() } else { para }
}

fn place(scene: &mut Scene, spot: &Spot, paras: &[Para]) {
    let anchor = match spot.down {
        Edge::Start => Anchor::Top,
        Edge::Middle => Anchor::Middle,
        Edge::End => Anchor::Bottom,
    };
    let role =
        if spot.holder == Holder::Free { Role::Plain } else { Role::Held(spot.holder, spot.index) };
    let rect = area(spot);
    let padding =
        (f32::from(spot.inset[0]).min(rect.w / 4.0), f32::from(spot.inset[1]).min(rect.h / 8.0));
    let inside = rect.inset(padding.0, padding.1);
    let text = fit(paras, inside.w * SLACK, inside.h);
    scene.add(Panel { rect, anchor, role, padding, text, ..Panel::default() });
}
