//! A picture beside its points, and the deck's logo.

use domain::content::{Layout, Slide};

use super::page::Page;
use super::points;
use crate::palette::Color;
use crate::scene::{Anchor, Panel, Picture, Rect, Shape, Stroke};
use crate::text::Align;
use crate::view::View;

const CAPTION_HEIGHT: f32 = 22.0;
/// Of the body's width, the most that a picture takes from its points.
const SHARE: f32 = 0.58;

fn picture_of(view: &View, slide: &Slide) -> Option<Picture> {
    let mut picture = Picture::from_url(slide.picture(view.brief)?.url()?)?;
    picture.alt =
        view.plain(if slide.lead.label.is_empty() { &slide.title } else { &slide.lead.label });
    Some(picture)
}

pub fn draw(page: &mut Page) {
    let (area, picture) = (page.strip(None), picture_of(page.view, page.slide));
    let caption = page.para(&page.slide.lead.label, 14.0, Color::Muted).down_to(11.0).lines(1);
    let height = if page.has(&page.slide.lead.label) { CAPTION_HEIGHT } else { 0.0 };
    let mut room = area.split_bottom(height, 0.0).0;
    if !page.items.is_empty() {
        room.w *= SHARE;
        room.w =
            picture.as_ref().map_or(room.w, |picture| picture.within(room).w.max(area.w * 0.3));
        points::list(page, area.split_left(room.w, 36.0).1, 20.0);
    }
    // One that is yet to be fetched keeps its room.
    let Some(picture) = picture else { return };
    let place = picture.within(room);
    page.scene.shapes.push(Shape::Picture(place, picture));
    page.scene.add(Panel {
        rect: place,
        stroke: Some(Stroke::solid(Color::Rule, 0.75)),
        ..Panel::default()
    });
    if height > 0.0 {
        let under = Rect { y: place.bottom(), h: height, ..room };
        page.scene.text(under, Anchor::Bottom, &[caption.align(Align::Center)]);
    }
}

/// In the top right corner, on white, since a logo may have any colours.
pub(super) fn logo(page: &mut Page) {
    let mut slides = page.view.content.deck.iter().flat_map(|deck| &deck.slides);
    let cover = slides.find(|slide| slide.layout == Layout::Cover);
    let Some(mut logo) = cover.and_then(|cover| picture_of(page.view, cover)) else { return };
    let corner = match page.slide.layout {
        Layout::Cover => Rect::new(740.0, 50.0, 148.0, 36.0),
        _ => Rect::new(812.0, 16.0, 100.0, 24.0),
    };
    let mut place = logo.within(corner);
    (place.x, logo.alt) = (corner.right() - place.w, "Logo".into());
    page.scene.fill(place.inset(-corner.h / 6.0, -corner.h / 6.0), Color::White);
    page.scene.shapes.push(Shape::Picture(place, logo));
}
