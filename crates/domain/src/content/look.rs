//! A group's own PPTX template, as much of it as laying out a slide needs.

use serde::{Deserialize, Serialize};

/// Lengths are points on a page of 960 × 540, to which every template is scaled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Look {
    /// Names the stored file, which holds the master itself.
    pub file: u64,
    pub cover: Frame,
    pub section: Frame,
    pub body: Frame,
    /// A picture or a drawing is behind the body's text, so its ground must be painted.
    pub is_busy: bool,
    pub page_number: Option<Spot>,
    pub accent: Paint,
    /// The theme's second dark colour.
    pub dark: Paint,
}

/// One of the template's layouts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    /// Its position under the master, from 0.
    pub layout: u8,
    /// What lies behind `text`.
    pub ground: Rgb,
    pub title: Spot,
    pub text: Spot,
}

/// A place for text, and how text is set there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    /// Left, top, width and height.
    pub area: [u16; 4],
    pub inset: [u8; 2],
    pub size: u8,
    pub bold: bool,
    pub across: Edge,
    pub down: Edge,
    pub paint: Paint,
    pub holder: Holder,
    /// With `holder`, how a slide names the layout's placeholder.
    pub index: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edge {
    Start,
    Middle,
    End,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    Title,
    CoverTitle,
    Subtitle,
    Body,
    PageNumber,
    /// The layout has no placeholder there.
    Free,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Paint {
    pub rgb: Rgb,
    /// Its position in [`Paint::SLOTS`], if it is one of the theme's colours unchanged.
    pub slot: Option<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rgb(pub [u8; 3]);

/// Why a file cannot be a template.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unfit {
    /// No upload was found that could be meant.
    Missing,
    Unfetched,
    NotPptx,
    Encrypted,
    Corrupt,
    TooLarge,
    NotWide,
    /// No layout has a title.
    NoLayout,
    /// No layout leaves [`crate::limits::TEMPLATE_ROOM`] under its title.
    Cramped,
}

impl Paint {
    pub const SLOTS: [&str; 10] = [
        "dk1", "lt1", "dk2", "lt2", "accent1", "accent2", "accent3", "accent4", "accent5",
        "accent6",
    ];

    pub fn slot_name(self) -> Option<&'static str> {
        Self::SLOTS.get(usize::from(self.slot?)).copied()
    }
}

impl From<Rgb> for Paint {
    fn from(rgb: Rgb) -> Self {
        Self { rgb, slot: None }
    }
}

impl Rgb {
    pub const BLACK: Self = Self([0; 3]);
    pub const WHITE: Self = Self([255; 3]);

    /// `share` of the way to the other colour.
    #[must_use]
    pub fn towards(self, other: Self, share: f32) -> Self {
        let mixed = |at: usize| {
            let (from, to) = (f32::from(self.0[at]), f32::from(other.0[at]));
            (from + (to - from) * share).round() as u8
        };
        Self([0, 1, 2].map(mixed))
    }

    /// The WCAG ratio, from 1 to 21.
    pub fn contrast(self, other: Self) -> f32 {
        let (a, b) = (self.luminance() + 0.05, other.luminance() + 0.05);
        a.max(b) / a.min(b)
    }

    pub fn is_dark(self) -> bool {
        self.contrast(Self::WHITE) > self.contrast(Self::BLACK)
    }

    /// Lightened or darkened just enough to have this contrast with the ground.
    #[must_use]
    pub fn against(self, ground: Self, contrast: f32) -> Self {
        let end = if ground.is_dark() { Self::WHITE } else { Self::BLACK };
        let mut steps = (0..25_u8).map(|step| self.towards(end, f32::from(step) / 25.0));
        steps.find(|color| color.contrast(ground) >= contrast).unwrap_or(end)
    }

    fn luminance(self) -> f32 {
        let [red, green, blue] = self.0.map(|byte| match f32::from(byte) / 255.0 {
            low if low <= 0.04045 => low / 12.92,
            high => ((high + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }
}
