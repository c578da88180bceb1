//! Handing a delivered file to a browser.

use super::Shelf;
use crate::Result;

pub enum Download {
    /// Whoever has it can fetch the file, for a short while.
    Address(String),
    Bytes(Vec<u8>),
}

impl Shelf<'_> {
    /// `None` if that version has no such file.
    pub async fn download(&self, number: u32, name: &str) -> Result<Option<Download>> {
        let Some(artifacts) = self.delivered(number).filter(|_| self.file_names().contains(&name))
        else {
            return Ok(None);
        };
        Ok(Some(match self.blobs.download_address(&artifacts.file_path(name), name).await? {
            Some(address) => Download::Address(address),
            None => Download::Bytes(artifacts.file(name).await?),
        }))
    }
}
