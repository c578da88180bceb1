//! A picture on a slide or on the canvas.

use std::io::Cursor;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::{ImageFormat, ImageReader};
use tiny_skia::{ColorU8, Pixmap};

use super::Rect;

/// A small file can unpack to any size.
const MOST_PIXELS: u64 = 16_000_000;

#[derive(Debug, Clone)]
pub struct Picture {
    format: ImageFormat,
    size: (u32, u32),
    bytes: Arc<[u8]>,
    /// For readers who cannot see it.
    pub alt: String,
}

impl Picture {
    /// It goes by the bytes, whatever type the URL names.
    pub fn from_url(url: &str) -> Option<Self> {
        let bytes = STANDARD.decode(url.split_once(";base64,")?.1).ok()?;
        let format = image::guess_format(&bytes).ok()?;
        let size = ImageReader::with_format(Cursor::new(&bytes), format).into_dimensions().ok()?;
        let is_sound = (1..=MOST_PIXELS).contains(&(u64::from(size.0) * u64::from(size.1)));
        is_sound.then(|| Self { format, size, bytes: bytes.into(), alt: String::new() })
    }

    /// The largest rectangle of its shape that is centred in `room`.
    pub fn within(&self, room: Rect) -> Rect {
        let (w, h) = (self.size.0 as f32, self.size.1 as f32);
        let scale = (room.w / w).min(room.h / h);
        Rect::around(room.center(), w * scale, h * scale)
    }

    pub fn url(&self) -> String {
        format!("data:{};base64,{}", self.format.to_mime_type(), STANDARD.encode(&self.bytes))
    }

    /// Its extension and bytes, in a format that Office and PDF take. `None` if it is damaged.
    pub fn file(&self) -> Option<(&'static str, Vec<u8>)> {
        let pixels = self.pixels()?;
        Some(match self.format {
            ImageFormat::Jpeg => ("jpeg", self.bytes.to_vec()),
            ImageFormat::Png => ("png", self.bytes.to_vec()),
            _ => ("png", pixels.encode_png().ok()?),
        })
    }

    pub fn pixels(&self) -> Option<Pixmap> {
        let image =
            image::load_from_memory_with_format(&self.bytes, self.format).ok()?.into_rgba8();
        let mut pixmap = Pixmap::new(image.width(), image.height())?;
        for (pixel, own) in pixmap.pixels_mut().iter_mut().zip(image.pixels()) {
            *pixel = ColorU8::from_rgba(own[0], own[1], own[2], own[3]).premultiply();
        }
        Some(pixmap)
    }
}
