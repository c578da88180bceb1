//! Making a picture fit for a slide.

use std::io::Cursor;

use domain::material::Unreadable;
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult};

const LONGEST_SIDE: u32 = 1600;
/// Up to this size a picture stays a PNG, which keeps a screenshot's text sharp.
const PNG_BYTES: usize = 400 * 1024;
const JPEG_QUALITY: u8 = 82;

/// Upright, no larger than a slide needs, and without metadata, such as where a photo was taken.
pub fn slide_picture(bytes: &[u8]) -> Result<Vec<u8>, Unreadable> {
    redrawn(bytes).map_err(|error| match error {
        ImageError::Limits(_) => Unreadable::TooLarge,
        ImageError::Unsupported(_) => Unreadable::Unsupported,
        _ => Unreadable::Corrupt,
    })
}

fn redrawn(bytes: &[u8]) -> ImageResult<Vec<u8>> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let is_photo = reader.format() == Some(ImageFormat::Jpeg);
    let mut decoder = reader.into_decoder()?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    if image.width().max(image.height()) > LONGEST_SIDE {
        image = image.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
    }
    image.apply_orientation(orientation);
    let mut file = Vec::new();
    if !is_photo {
        let pixels = image.to_rgba8();
        pixels.write_to(&mut Cursor::new(&mut file), ImageFormat::Png)?;
        if file.len() <= PNG_BYTES || pixels.pixels().any(|pixel| pixel[3] < u8::MAX) {
            return Ok(file);
        }
        file.clear();
    }
    image.to_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY))?;
    Ok(file)
}
