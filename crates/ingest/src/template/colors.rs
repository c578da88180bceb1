//! What a colour or a fill comes to, under a theme and a colour map.

use domain::content::look::{Paint, Rgb};
use roxmltree::Node;

use crate::material::package::Element;

/// The most contrast within a gradient that still passes for one colour.
const EVEN: f32 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct Colors<'a> {
    pub theme: Node<'a, 'a>,
    /// Says which of the theme's colours `bg1`, `tx1` and the like are.
    pub map: Option<Node<'a, 'a>>,
}

impl Colors<'_> {
    pub fn named(self, name: &str) -> Option<Paint> {
        let name = self.map.and_then(|map| map.value(name)).unwrap_or(name);
        let scheme = self.theme.at(&["themeElements", "clrScheme"])?;
        let rgb =
            literal(scheme.children().find(|slot| slot.name() == name)?.first_element_child()?)?;
        let slot = Paint::SLOTS.iter().zip(0..).find(|(slot, _)| **slot == name);
        Some(Paint { rgb, slot: slot.map(|(_, at)| at) })
    }

    /// The fill among an element's children. A gentle gradient counts as its mean. A steep one, or a
    /// picture, is unknown.
    pub fn fill(self, holder: Node) -> Option<Paint> {
        if let Some(solid) = holder.at(&["solidFill"]) {
            return self.inside(solid);
        }
        let stops =
            holder.at(&["gradFill", "gsLst"])?.all("gs").map(|stop| Some(self.inside(stop)?.rgb));
        let stops: Vec<Rgb> = stops.collect::<Option<_>>()?;
        let mean = stops.first()?.towards(*stops.last()?, 0.5);
        stops.iter().all(|stop| stop.contrast(mean) < EVEN).then(|| mean.into())
    }

    /// The colour that is an element's child. One that lets others through is unknown.
    pub fn inside(self, holder: Node) -> Option<Paint> {
        let color = holder.first_element_child()?;
        let mut paint = match color.name() {
            "schemeClr" => self.named(color.value("val")?)?,
            _ => literal(color)?.into(),
        };
        let share = |name| Some(color.at(&[name])?.value("val")?.parse::<f32>().ok()? / 100_000.0);
        if share("alpha").is_some_and(|alpha| alpha < 0.95) {
            return None;
        }
        let (times, plus) = (share("lumMod").unwrap_or(1.0), share("lumOff").unwrap_or(0.0));
        let rgb = relit(paint.rgb, |lightness| lightness * times + plus)
            .towards(Rgb::WHITE, 1.0 - share("tint").unwrap_or(1.0))
            .towards(Rgb::BLACK, 1.0 - share("shade").unwrap_or(1.0));
        if rgb != paint.rgb {
            paint = rgb.into();
        }
        Some(paint)
    }
}

fn literal(color: Node) -> Option<Rgb> {
    let digits = match color.value("lastClr").or(color.value("val"))? {
        "white" | "window" => "FFFFFF",
        "black" | "windowText" => "000000",
        digits => digits,
    };
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(Rgb([red, green, blue]))
}

/// With another lightness, and the same hue and saturation.
fn relit(Rgb(bytes): Rgb, change: impl Fn(f32) -> f32) -> Rgb {
    let [red, green, blue] = bytes.map(|byte| f32::from(byte) / 255.0);
    let old = f32::midpoint(red.max(green).max(blue), red.min(green).min(blue));
    let new = change(old).clamp(0.0, 1.0);
    let reach = |lightness: f32| 1.0 - (2.0 * lightness - 1.0).abs();
    let stretch = if reach(old) > 0.0 { reach(new) / reach(old) } else { 0.0 };
    Rgb([red, green, blue].map(|part| ((new + (part - old) * stretch) * 255.0).round() as u8))
}
