//! Noto Sans SC and Noto Emoji, which measure all text and are embedded in PDFs. No system font is ever read.

use std::ops::Range;
use std::sync::LazyLock;

use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, GlyphId, MetadataProvider};

static REGULAR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/regular.ttf"));
static BOLD: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/bold.ttf"));
static EMOJI: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/emoji.ttf"));
static FACES: LazyLock<[Face; 3]> = LazyLock::new(|| [REGULAR, BOLD, EMOJI].map(Face::new));

pub struct Face {
    pub data: &'static [u8],
    pub font: FontRef<'static>,
    charmap: Charmap<'static>,
    metrics: GlyphMetrics<'static>,
}

pub struct Glyph {
    pub id: GlyphId,
    pub ems: f32,
    /// It is of the emoji font.
    pub is_emoji: bool,
    /// The bytes of the text that it shows.
    pub text: Range<usize>,
}

pub fn face(bold: bool) -> &'static Face {
    &FACES[usize::from(bold)]
}

pub fn emoji() -> &'static Face {
    &FACES[2]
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

    /// The room that a character needs, whether this font draws it or a viewer's own does.
    pub fn room(&self, c: char) -> f32 {
        let drawn: f32 =
            self.glyphs(c.encode_utf8(&mut [0; 4])).iter().map(|glyph| glyph.ems).sum();
        match self.glyph(c) {
            None if !is_joiner(c) => drawn.max(if c < '\u{1100}' { 0.6 } else { 1.25 }),
            _ => drawn,
        }
    }

    pub fn glyphs(&self, text: &str) -> Vec<Glyph> {
        let mut glyphs = Vec::new();
        for (at, c) in text.char_indices().filter(|(_, c)| !is_joiner(*c)) {
            let placed =
                |(id, ems), is_emoji| Glyph { id, ems, is_emoji, text: at..at + c.len_utf8() };
            if let Some(glyph) = self.glyph(c) {
                glyphs.push(placed(glyph, false));
            } else if let Some(glyph) = emoji().glyph(c) {
                glyphs.push(placed(glyph, true));
            } else {
                let letters = stand_in(c).chars().filter_map(|c| self.glyph(c));
                glyphs.extend(letters.map(|glyph| placed(glyph, false)));
            }
        }
        glyphs
    }
}

/// It changes the emoji before it, and takes no room.
fn is_joiner(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200d}' | '\u{fe00}'..='\u{fe0f}' | '\u{20e3}' | '\u{1f3fb}'..='\u{1f3ff}')
}

/// A PDF has no other font to turn to, so a letter that these lack is transliterated.
fn stand_in(c: char) -> &'static str {
    deunicode::deunicode_char(c).unwrap_or("?").trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_character_is_drawn_as_the_missing_glyph() {
        let count = |text: &str| {
            let glyphs = face(false).glyphs(text);
            assert!(glyphs.iter().all(|glyph| glyph.id != GlyphId::NOTDEF), "{text}");
            glyphs.len()
        };
        assert_eq!(count("王喆→李堃"), 5);
        assert_eq!(count("Łukasz✅"), 7);
        assert_eq!(count("🎉👍🏽"), 2);
        assert!(count("𠮷") > 0);
    }
}
