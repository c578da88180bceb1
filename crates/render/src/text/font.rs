//! Noto Sans SC, which measures all text and is embedded in PDFs. No system font is ever read.

use std::ops::Range;
use std::sync::LazyLock;

use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, GlyphId, MetadataProvider};

static REGULAR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/regular.ttf"));
static BOLD: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/bold.ttf"));
static FACES: LazyLock<[Face; 2]> = LazyLock::new(|| [REGULAR, BOLD].map(Face::new));

pub struct Face {
    pub data: &'static [u8],
    pub font: FontRef<'static>,
    charmap: Charmap<'static>,
    metrics: GlyphMetrics<'static>,
}

pub struct Glyph {
    pub id: GlyphId,
    pub ems: f32,
    /// The bytes of the text that it shows.
    pub text: Range<usize>,
}

pub fn face(bold: bool) -> &'static Face {
    &FACES[usize::from(bold)]
}

pub fn ems(text: &str, bold: bool) -> f32 {
    face(bold).glyphs(text).iter().map(|glyph| glyph.ems).sum()
}

impl Face {
    fn new(data: &'static [u8]) -> Self {
        let font = FontRef::new(data).expect("the lock file pins this font");
        let metrics = font.glyph_metrics(Size::new(1000.0), LocationRef::default());
        Self { data, charmap: font.charmap(), metrics, font }
    }

    fn glyph(&self, c: char) -> Option<(GlyphId, f32)> {
        let id = self.charmap.map(c)?;
        Some((id, self.metrics.advance_width(id)? / 1000.0))
    }

    /// What a page shows for a character. Emoji are left out, since a viewer may draw them as boxes.
    pub fn shown(&self, c: char, is_latin: bool) -> Option<char> {
        match c {
            // The font's curly quotes are a full em wide, which tears an English word apart.
            '‘' | '’' if is_latin => Some('\''),
            '“' | '”' if is_latin => Some('"'),
            '✅' | '✔' | '☑' => Some('✓'),
            '❌' | '✖' | '❎' => Some('×'),
            '\u{200b}'..='\u{200d}' | '\u{fe00}'..='\u{fe0f}' | '\u{20e3}' => None,
            _ => (c < '\u{2190}' || c.is_alphanumeric() || self.glyph(c).is_some()).then_some(c),
        }
    }

    /// The room that a character needs, whether this font draws it or a viewer's own does.
    pub fn room(&self, c: char) -> f32 {
        match self.glyph(c) {
            Some((_, ems)) => ems,
            None => {
                let drawn = stand_in(c).chars().filter_map(|c| self.glyph(c)).map(|(_, ems)| ems);
                drawn.sum::<f32>().max(if c < '\u{1100}' { 0.6 } else { 1.25 })
            }
        }
    }

    pub fn glyphs(&self, text: &str) -> Vec<Glyph> {
        let mut glyphs = Vec::new();
        for (at, c) in text.char_indices() {
            let placed = |(id, ems)| Glyph { id, ems, text: at..at + c.len_utf8() };
            match self.glyph(c) {
                Some(glyph) => glyphs.push(placed(glyph)),
                None => {
                    glyphs.extend(stand_in(c).chars().filter_map(|c| self.glyph(c)).map(placed))
                }
            }
        }
        glyphs
    }
}

/// A PDF has no other font to turn to, so a letter that this one lacks is transliterated.
fn stand_in(c: char) -> &'static str {
    deunicode::deunicode_char(c).unwrap_or("?").trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_character_is_drawn_as_the_missing_glyph() {
        let count = |text: &str| {
            let shown: String = text.chars().filter_map(|c| face(false).shown(c, false)).collect();
            let glyphs = face(false).glyphs(&shown);
            assert!(glyphs.iter().all(|glyph| glyph.id != GlyphId::NOTDEF), "{text}");
            glyphs.len()
        };
        assert_eq!(count("王喆→李堃"), 5);
        assert_eq!(count("Łukasz✅"), 7);
        assert_eq!(count("🎉👍🏽"), 0);
        assert!(count("𠮷") > 0);
    }
}
