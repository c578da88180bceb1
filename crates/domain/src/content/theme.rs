//! The looks that a deck can have.

use serde::{Deserialize, Serialize};

use super::look::{Look, Rgb};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    Indigo,
    Forest,
    Dark,
    Navy,
    Crimson,
    Paper,
    /// The usual theme in a company's colour.
    Brand(Rgb),
    /// The chat's own template.
    Own(Look),
}

impl Theme {
    /// Each with the names that people call it by. The first is its own.
    pub const NAMED: [(Self, &[&str]); 6] = [
        (Self::Indigo, &["indigo", "blue", "light", "default", "蓝色", "浅色", "默认"]),
        (Self::Forest, &["forest", "green", "绿色"]),
        (Self::Dark, &["dark", "深色", "暗色", "黑色"]),
        (Self::Navy, &["navy", "藏青", "商务"]),
        (Self::Crimson, &["crimson", "red", "红色"]),
        (Self::Paper, &["paper", "米色", "暖色"]),
    ];

    /// By a name, or by a colour such as `#E4572E`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase();
        if let Some(digits) = name.strip_prefix('#').filter(|digits| digits.len() == 6) {
            let [_, rgb @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
            return Some(Self::Brand(Rgb(rgb)));
        }
        Self::NAMED.iter().find(|(_, names)| names.contains(&&*name)).map(|(theme, _)| *theme)
    }

    /// What [`Self::named`] takes. A template has none.
    pub fn name(self) -> Option<String> {
        if let Self::Brand(Rgb([red, green, blue])) = self {
            return Some(format!("#{red:02x}{green:02x}{blue:02x}"));
        }
        Self::NAMED.iter().find(|(theme, _)| *theme == self).map(|(_, names)| names[0].to_owned())
    }

    pub fn look(&self) -> Option<&Look> {
        if let Self::Own(look) = self { Some(look) } else { None }
    }
}
