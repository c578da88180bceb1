//! Colours by their job, and what each theme makes of them.

use domain::content::Theme;
use domain::content::look::{Frame, Paint, Rgb};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Color {
    Surface,
    Wash,
    Ink,
    Body,
    Muted,
    Control,
    /// A bar or a line that is not the subject.
    Pale,
    Rule,
    Accent,
    Tint,
    /// The accent as a ground for white text.
    Brand,
    /// The ground of the cover and of dark panels.
    Night,
    NightRule,
    /// Secondary text on `Night`.
    Glow,
    /// Secondary text on `Brand`.
    Mist,
    White,
    /// Red, amber and green mean a status, and always stand beside its word.
    Red,
    Green,
    Amber,
    AmberText,
    AmberWash,
    OnAmber,
    /// What a template says for one of its placeholders.
    Given(Paint),
}

fn rgb(hex: u32) -> Rgb {
    let [_, rgb @ ..] = hex.to_be_bytes();
    Rgb(rgb)
}

impl Color {
    pub fn rgb(self, theme: Theme) -> [u8; 3] {
        let [indigo, forest, dark]: [u32; 3] = match self {
            Self::Surface => [0xFFFFFF, 0xFFFFFF, 0x0E1320],
            Self::Wash => [0xF4F6FA, 0xF3F7F4, 0x171E2E],
            Self::Ink => [0x101828, 0x0F231C, 0xF2F4F8],
            Self::Body => [0x344054, 0x31453D, 0xC9D0DD],
            Self::Muted => [0x5D6679, 0x586A62, 0x98A2B6],
            Self::Control => [0x7F8AA0, 0x7C8F86, 0x6B7690],
            Self::Pale => [0xBAC1CF, 0xB7C6BE, 0x46506A],
            Self::Red => [0xC0281E, 0xC0281E, 0xFF8A80],
            Self::Green => [0x1B7F4B, 0x1B7F4B, 0x6FD39B],
            Self::Rule => [0xD9DDE5, 0xD6E0DA, 0x2A3347],
            Self::Accent => [0x2549D8, 0x0B6E4F, 0x8FA6FF],
            Self::Tint => [0xEBEFFE, 0xE3F3EB, 0x1E2A55],
            Self::Brand => [0x2549D8, 0x0B6E4F, 0x2549D8],
            Self::Night => [0x101828, 0x0F231C, 0x1A2340],
            Self::NightRule => [0x34405A, 0x2F4D42, 0x3A4768],
            Self::Glow => [0xA9BBFF, 0x9ADBBF, 0xA9BBFF],
            Self::Mist => [0xD6DEFF, 0xD4F0E3, 0xD6DEFF],
            Self::White => [0xFFFFFF; 3],
            Self::Amber => [0xF5A623; 3],
            Self::AmberText => [0x935300, 0x935300, 0xFFC466],
            Self::AmberWash => [0xFFF5E0, 0xFFF5E0, 0x33260D],
            Self::OnAmber => [0x101828; 3],
            Self::Given(paint) => return paint.rgb.0,
        };
        let [_, red, green, blue] = match theme {
            Theme::Indigo => indigo,
            Theme::Forest => forest,
            Theme::Dark => dark,
            Theme::Navy => return self.mixed([0xFFFFFF, 0x0F1F33, 0x0A66B2, 0x0B2545].map(rgb)).0,
            Theme::Crimson => {
                return self.mixed([0xFFFFFF, 0x1F1717, 0xA61B29, 0x4A0D14].map(rgb)).0;
            }
            Theme::Paper => return self.mixed([0xFBF7EF, 0x26211B, 0xA8481A, 0x33291F].map(rgb)).0,
            Theme::Brand(accent) => {
                return self.mixed([Rgb::WHITE, rgb(0x101828), accent, accent]).0;
            }
            Theme::Own(look) => {
                let Frame { ground, text, .. } = look.body;
                return self.mixed([ground, text.paint.rgb, look.accent.rgb, look.dark.rgb]).0;
            }
        }
        .to_be_bytes();
        [red, green, blue]
    }

    /// From a ground, its text, an accent and a dark colour, which move only as far as legibility needs.
    fn mixed(self, [ground, ink, accent, dark]: [Rgb; 4]) -> Rgb {
        let ink = ink.against(ground, 7.0);
        // On a ground of middle tone, a shade towards the text would leave it too little contrast.
        let shade = |color: Rgb, share| ground.towards(color, share).against(ink, 4.6);
        let (wash, tint) = (shade(ink, 0.05), shade(accent, 0.1));
        let on_all = |color: Rgb, contrast| {
            [ground, wash, tint]
                .into_iter()
                .fold(color, |color, under| color.against(under, contrast))
        };
        let night = match ground.is_dark() {
            true => ground.towards(accent, 0.2).against(Rgb::WHITE, 10.0),
            false => dark.against(Rgb::WHITE, 10.0),
        };
        let usual = || Rgb(self.rgb(if ground.is_dark() { Theme::Dark } else { Theme::Indigo }));
        match self {
            Self::Surface => ground,
            Self::Wash => wash,
            Self::Ink => ink,
            Self::Body => on_all(ground.towards(ink, 0.85), 7.0),
            Self::Muted => on_all(ground.towards(ink, 0.6), 4.5),
            Self::Control => ground.towards(ink, 0.4).against(ground, 3.0),
            Self::Pale => ground.towards(ink, 0.27),
            Self::Rule => ground.towards(ink, 0.16),
            Self::Accent => accent.against(ground, 4.5).against(wash, 4.0).against(tint, 4.0),
            Self::Tint => tint,
            Self::Brand => accent.against(Rgb::WHITE, 4.5),
            Self::Night => night,
            Self::NightRule => night.towards(Rgb::WHITE, 0.2),
            Self::Glow => accent.against(night, 6.0),
            Self::Mist => Rgb::WHITE.towards(accent, 0.15),
            Self::AmberText | Self::Red | Self::Green => on_all(usual(), 4.5),
            _ => usual(),
        }
    }

    pub fn hex(self, theme: &Theme) -> String {
        let [red, green, blue] = self.rgb(*theme);
        format!("{red:02X}{green:02X}{blue:02X}")
    }

    /// Its place in an Office theme, so that recolouring the theme recolours the slides.
    pub fn theme_slot(self, theme: &Theme) -> Option<&'static str> {
        if let Theme::Own(look) = theme {
            let given = match self {
                Self::Given(paint) => paint,
                Self::Accent | Self::Brand => look.accent,
                Self::Night => look.dark,
                _ => look.body.text.paint,
            };
            return given.slot_name().filter(|_| given.rgb.0 == self.rgb(*theme));
        }
        Some(match self {
            Self::Surface => "bg1",
            Self::Wash => "bg2",
            Self::Ink => "tx1",
            Self::Body => "tx2",
            Self::Accent => "accent1",
            Self::Brand if self.rgb(*theme) == Self::Accent.rgb(*theme) => "accent1",
            Self::Control => "accent2",
            Self::Amber => "accent3",
            Self::Night => "accent4",
            Self::Glow => "accent5",
            Self::Tint => "accent6",
            _ => return None,
        })
    }
}
