//! A picture on a slide or on the canvas.

use super::Rect;
use std::io::Cursor;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image_webp::WebPDecoder;
use imagesize::ImageType;
use tiny_skia::{ColorU8, Pixmap};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

/// A small file can unpack to any size.
const MOST_PIXELS: usize = 16_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Png,
    Jpeg,
    Webp,
}

#[derive(Debug, Clone)]
pub struct Picture {
    kind: Kind,
    size: (u32, u32),
    bytes: Arc<[u8]>,
    /// For readers who cannot see it.
    pub alt: String,
}

impl Picture {
    /// It goes by the bytes, whatever type the URL names.
    pub fn from_url(url: &str) -> Option<Self> {
        let bytes = STANDARD.decode(url.split_once(";base64,")?.1).ok()?;
        let kind = match imagesize::image_type(&bytes).ok()? {
            ImageType::Png => Kind::Png,
            ImageType::Jpeg => Kind::Jpeg,
            ImageType::Webp => Kind::Webp,
            _ => return None,
        };
        let size = imagesize::blob_size(&bytes).ok()?;
        (1..=MOST_PIXELS).contains(&size.width.saturating_mul(size.height)).then(|| Self {
            kind,
            size: (size.width as u32, size.height as u32),
            bytes: bytes.into(),
            alt: String::new(),
        })
    }

    /// The largest rectangle of its shape that is centred in `room`.
    pub fn within(&self, room: Rect) -> Rect {
        let (w, h) = (self.size.0 as f32, self.size.1 as f32);
        let scale = (room.w / w).min(room.h / h);
        Rect::around(room.center(), w * scale, h * scale)
    }

    pub fn url(&self) -> String {
        let kind = match self.kind {
            Kind::Png => "png",
            Kind::Jpeg => "jpeg",
            Kind::Webp => "webp",
        };
        format!("data:image/{kind};base64,{}", STANDARD.encode(&self.bytes))
    }

    /// Its extension and bytes, in a format that Office and PDF take. `None` if it is damaged.
    pub fn file(&self) -> Option<(&'static str, Vec<u8>)> {
        let pixels = self.pixels()?;
        match self.kind {
            Kind::Jpeg => Some(("jpeg", self.bytes.to_vec())),
            Kind::Png => Some(("png", self.bytes.to_vec())),
            Kind::Webp => Some(("png", pixels.encode_png().ok()?)),
        }
    }

    pub fn pixels(&self) -> Option<Pixmap> {
        let source = Cursor::new(&self.bytes[..]);
        let (samples, channels) = match self.kind {
            Kind::Png => return Pixmap::decode_png(&self.bytes).ok(),
            Kind::Jpeg => {
                let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
                (JpegDecoder::new_with_options(source, options).decode().ok()?, 3)
            }
            Kind::Webp => {
                let mut decoder = WebPDecoder::new(source).ok()?;
                let mut samples = vec![0; decoder.output_buffer_size()?.min(4 * MOST_PIXELS)];
                decoder.read_image(&mut samples).ok()?;
                (samples, 3 + usize::from(decoder.has_alpha()))
            }
        };
        let mut pixmap = Pixmap::new(self.size.0, self.size.1)?;
        for (pixel, own) in pixmap.pixels_mut().iter_mut().zip(samples.chunks_exact(channels)) {
            let alpha = own.get(3).copied().unwrap_or(u8::MAX);
            *pixel = ColorU8::from_rgba(own[0], own[1], own[2], alpha).premultiply();
        }
        Some(pixmap)
    }
}
