//! Opening a ZIP archive that may be a bomb.

use std::io::{self, Cursor, Read};

use domain::limits::INFLATED_BYTES;
use zip::ZipArchive;

pub(crate) const SIGNATURE: &[u8] = b"PK\x03\x04";

pub(crate) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Whether all of it inflates within the limit. Nothing is kept meanwhile.
pub(crate) fn is_within_limit(archive: &mut Archive) -> io::Result<bool> {
    if archive.decompressed_size().is_some_and(|declared| declared > INFLATED_BYTES.into()) {
        return Ok(false);
    }
    // The declared sizes can be missing or false.
    let mut room = INFLATED_BYTES;
    for index in 0..archive.len() {
        let size = io::copy(&mut archive.by_index(index)?.take(room + 1), &mut io::sink())?;
        let Some(left) = room.checked_sub(size) else { return Ok(false) };
        room = left;
    }
    Ok(true)
}
