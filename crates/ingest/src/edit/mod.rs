//! Changing a few cells of an uploaded table, and nothing else in it.

mod csv;
mod xlsx;

use domain::material::Unreadable;
use domain::tools::{Edit, Fault};

use crate::archive;

/// The file with those cells changed. It survives a panic, as [`crate::read_material`] does.
pub fn edit_table(bytes: &[u8], edits: &[Edit]) -> Result<Vec<u8>, Fault> {
    let edit = || match bytes.starts_with(archive::SIGNATURE) {
        true => xlsx::edit(bytes, edits),
        false => csv::edit(bytes, edits),
    };
    std::panic::catch_unwind(edit).unwrap_or(Err(Unreadable::Corrupt.into()))
}
