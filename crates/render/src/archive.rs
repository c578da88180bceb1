//! Files in a zip.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use crate::RenderError;

/// The same files give the same bytes, in whatever order and at whatever time they come.
pub fn archive(mut files: Vec<(String, Vec<u8>)>) -> Result<Vec<u8>, RenderError> {
    files.sort();
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default());
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, options).map_err(RenderError::write)?;
        zip.write_all(&bytes).map_err(RenderError::write)?;
    }
    Ok(zip.finish().map_err(RenderError::write)?.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_archive_reads_back_and_does_not_depend_on_order() {
        let files = vec![("方案.md".to_owned(), b"plan".to_vec()), ("a.json".into(), vec![])];
        let bytes = archive(files.clone()).unwrap();
        assert_eq!(bytes, archive(files.into_iter().rev().collect()).unwrap());
        let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
        assert_eq!(zip.len(), 2);
        assert_eq!(std::io::read_to_string(zip.by_name("方案.md").unwrap()).unwrap(), "plan");
    }
}
