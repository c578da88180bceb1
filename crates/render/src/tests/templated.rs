//! Slides on a template, at the edges of what is accepted as one.

use domain::content::Theme;
use domain::content::look::{Edge, Frame, Holder, Look, Rgb, Spot};
use domain::language::Language;
use domain::limits::TEMPLATE_ROOM;
use proptest::prelude::*;

use super::{chinese, english, exhibits};
use crate::palette::Color;
use crate::scene::{Rect, Role, Shape};
use crate::slides::scenes;
use crate::view::View;

fn look(ground: Rgb, ink: Rgb, accent: Rgb) -> Look {
    let spot = |area, holder| Spot {
        area,
        inset: [7, 4],
        size: 40,
        bold: true,
        across: Edge::Start,
        down: Edge::Middle,
        paint: ink.into(),
        holder,
        index: 0,
    };
    let [width, height] = TEMPLATE_ROOM;
    let title = spot([200, 60, width, 80], Holder::Title);
    let text = spot([200, 160, width, height], Holder::Body);
    let frame = Frame { layout: 0, ground, title, text };
    Look {
        file: 0,
        cover: frame,
        section: frame,
        body: frame,
        is_busy: false,
        page_number: None,
        accent: accent.into(),
        dark: accent.into(),
    }
}

#[test]
fn every_layout_stays_whole_and_inside_the_least_room() {
    let look = look(Rgb::WHITE, Rgb::BLACK, Rgb([200, 0, 0]));
    let room = Rect::new(200.0, 160.0, TEMPLATE_ROOM[0].into(), TEMPLATE_ROOM[1].into());
    for sample in [
        chinese::sample(),
        english::sample(),
        exhibits::sample(Language::Zh),
        exhibits::sample(Language::En),
    ] {
        let sample = sample.themed(Theme::Own(look));
        assert_eq!(crate::misfits(&sample.brief, &sample.content), []);
        let view = View::new(&sample.brief, &sample.content);
        let all = scenes(&view, sample.content.deck.as_ref().unwrap());
        for shape in all.iter().flat_map(|scene| &scene.shapes) {
            match shape {
                Shape::Panel(panel) if panel.role == Role::Held(Holder::Title, 0) => {}
                Shape::Panel(panel) => {
                    let (text, area) = (&panel.text, panel.text_area());
                    assert!(room.contains(panel.rect), "{panel:?}");
                    assert!(text.height() <= area.h + 0.5, "{panel:?}");
                    assert!(text.lines().flat_map(|line| &line.0).all(|run| run.size >= 9.0));
                }
                Shape::Connector(line) => {
                    assert!(line.points.iter().all(|at| room.contains(Rect::around(*at, 0.0, 0.0))))
                }
                Shape::Table(table) => assert!(room.contains(table.rect)),
                Shape::Chart(chart) => assert!(room.contains(chart.rect)),
                Shape::Picture(rect, _) | Shape::Icon(rect, ..) => assert!(room.contains(*rect)),
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(7), cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn text_is_legible_whatever_the_templates_colours(ground: [u8; 3], ink: [u8; 3], accent: [u8; 3]) {
        use Color::*;
        let theme = Theme::Own(look(Rgb(ground), Rgb(ink), Rgb(accent)));
        for (text, ground) in [
            (Ink, Surface), (Body, Surface), (Muted, Surface), (Accent, Surface), (AmberText, Surface),
            (Ink, Wash), (Body, Wash), (Muted, Wash), (Accent, Wash), (Accent, Tint), (Ink, AmberWash),
            (White, Brand), (White, Night), (Mist, Night), (Glow, Night),
        ] {
            let contrast = Rgb(text.rgb(theme)).contrast(Rgb(ground.rgb(theme)));
            prop_assert!(contrast >= 4.0, "{text:?} on {ground:?}: {contrast}");
        }
    }
}
