//! The cover in each style: the title, the subtitle, and up to three details along the bottom.

use super::frame::{HEIGHT, WIDTH};
use super::page::Page;
use super::style::{Cover, Style};
use crate::palette::Color;
use crate::scene::{Anchor, Form, Panel, Rect, Role, Scene, Stroke};
use crate::text::{Align, Para, Rich, font};

struct Setting {
    /// From the left margin.
    width: f32,
    align: Align,
    strong: Color,
    quiet: Color,
}

impl Setting {
    fn of(cover: Cover) -> Self {
        let is_light = matches!(cover, Cover::Light | Cover::Split);
        Self {
            width: if matches!(cover, Cover::Orbits | Cover::Split) { 600.0 } else { 832.0 },
            align: if cover == Cover::Framed { Align::Center } else { Align::Left },
            strong: if is_light { Color::Ink } else { Color::White },
            quiet: if is_light { Color::Muted } else { Color::Mist },
        }
    }

    fn band(&self, y: f32, h: f32) -> Rect {
        Rect::new(64.0, y, self.width, h)
    }
}

/// The ground, and what is drawn on it.
pub(super) fn backdrop(cover: Cover) -> (Color, Vec<Panel>) {
    let filled = |x, y, w, h, color| Panel::filled(Rect::new(x, y, w, h), color);
    let outlined = |rect, form, color| Panel {
        rect,
        form,
        stroke: Some(Stroke::solid(color, 1.0)),
        ..Panel::default()
    };
    match cover {
        Cover::Solid => (Color::Brand, Vec::new()),
        Cover::Banded => {
            (Color::Night, vec![filled(0.0, 376.0, WIDTH, HEIGHT - 376.0, Color::Brand)])
        }
        Cover::Framed => (
            Color::Brand,
            vec![outlined(Rect::new(18.0, 18.0, 924.0, 504.0), Form::Rectangle, Color::Mist)],
        ),
        Cover::Light => (Color::Surface, vec![filled(64.0, 32.0, 832.0, 6.0, Color::Brand)]),
        Cover::Split => (
            Color::Surface,
            vec![
                filled(720.0, 0.0, 240.0, HEIGHT, Color::Night),
                filled(708.0, 0.0, 12.0, HEIGHT, Color::Brand),
            ],
        ),
        Cover::Orbits => {
            let orbit = |size: f32| Rect::around((800.0, 340.0 - size / 2.0), size, size);
            let rings = [(240.0, Color::NightRule), (180.0, Color::Control), (120.0, Color::Glow)];
            let rings = rings.map(|(size, color)| outlined(orbit(size), Form::Ellipse, color));
            let core = Panel { form: Form::Ellipse, ..Panel::filled(orbit(60.0), Color::Brand) };
            (Color::Night, rings.into_iter().chain([core]).collect())
        }
    }
}

pub(super) fn place(scene: &mut Scene, cover: Cover, role: Role, text: Rich) {
    let setting = Setting::of(cover);
    let is_short = font::ems(&text.plain(), true) * 42.0 < setting.width;
    let para = |size, color| Para::new(text, size, color).align(setting.align);
    let (rect, anchor, para) = match role {
        Role::Section => (setting.band(52.0, 22.0), Anchor::Top, para(14.0, setting.quiet).bold()),
        Role::Title => (
            setting.band(96.0, 160.0),
            Anchor::Bottom,
            para(54.0, setting.strong).down_to(32.0).bold().lines(if is_short { 1 } else { 2 }),
        ),
        Role::Subtitle => (
            setting.band(272.0, 96.0),
            Anchor::Top,
            para(26.0, setting.quiet).down_to(18.0).lines(2),
        ),
        Role::SourceLine => (setting.band(480.0, 32.0), Anchor::Bottom, para(11.0, setting.quiet)),
        _ => return,
    };
    scene.add(Panel { role, ..Panel::text(rect, anchor, &[para]) });
}

pub fn draw(page: &mut Page) {
    let cover = Style::of(page.view.theme).cover;
    let setting = Setting::of(cover);
    let area = setting.band(400.0, 78.0);
    if !page.items.is_empty() && cover != Cover::Banded {
        page.scene.rule(area, area.y - 14.0, setting.quiet, 0.5);
    }
    let stack = |item| {
        vec![
            Para::new(page.name(item), 14.0, setting.quiet).align(setting.align),
            Para::new(page.key_fact(item), 24.0, setting.strong)
                .down_to(16.0)
                .bold()
                .gap(4.0)
                .lines(1)
                .align(setting.align),
        ]
    };
    let stacks: Vec<_> = page.items.iter().map(stack).collect();
    page.scene.texts(area.columns(stacks.len(), 24.0), Anchor::Top, &stacks);
}
