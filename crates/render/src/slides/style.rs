//! What a theme decides beside its colours.

use domain::content::Theme;

#[derive(Clone, Copy)]
pub struct Style {
    pub cover: Cover,
    pub heading: Heading,
    /// A table's header is a dark band, and not only ruled off.
    pub fills_headers: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cover {
    /// All in the brand's colour.
    Solid,
    /// Dark, with rings beside the title.
    Orbits,
    /// The title on a dark ground, and the details on a band under it.
    Banded,
    /// Centred, within a frame.
    Framed,
    /// On the slides' own ground.
    Light,
    /// Likewise, beside a dark panel.
    Split,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Heading {
    Plain,
    /// With a bar in the margin.
    Barred,
    /// White, on a dark band.
    Banded,
    Underlined,
    Overlined,
}

impl Style {
    pub fn of(theme: Theme) -> Self {
        let (cover, heading, fills_headers) = match theme {
            Theme::Indigo | Theme::Brand(_) | Theme::Own(_) => {
                (Cover::Solid, Heading::Plain, false)
            }
            Theme::Forest => (Cover::Banded, Heading::Barred, false),
            Theme::Dark => (Cover::Orbits, Heading::Plain, true),
            Theme::Navy => (Cover::Split, Heading::Banded, false),
            Theme::Crimson => (Cover::Framed, Heading::Underlined, true),
            Theme::Paper => (Cover::Light, Heading::Overlined, false),
        };
        Self { cover, heading, fills_headers }
    }
}
