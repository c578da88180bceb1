//! What the targets share.

mod json;
pub mod work;

pub use json::mutate;

/// An input's first line says what kind of thing the rest is.
pub fn kind_and_body(input: &[u8]) -> Option<(&str, &[u8])> {
    let end = input.iter().position(|byte| *byte == b'\n')?;
    Some((str::from_utf8(&input[..end]).ok()?, &input[end + 1..]))
}

/// Less any broken characters, so that few mutations are wasted.
pub fn text(bytes: &[u8]) -> String {
    bytes.utf8_chunks().map(|chunk| chunk.valid()).collect()
}
