//! Copying a data folder while a bot is using it.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use app::ports::{Blobs, SystemClock};
use app::store::Db;
use app::{Error, Result};

use crate::blobs::write_once;
use crate::data_folder::{BLOBS, DATABASE, KEY, KEY_CHECK};
use crate::{DataFolder, FolderBlobs, SqliteStore};

const TRIES: usize = 5;

/// When each blob was written, by its path.
type Stamps = HashMap<String, SystemTime>;

pub struct Backup {
    pub blobs: usize,
    /// The folder has none if the key is a setting.
    pub has_key: bool,
}

/// Makes `out` a data folder that holds `data` as it is now.
pub async fn back_up(data: &Path, out: &Path) -> Result<Backup> {
    let failed = |cause: &dyn std::fmt::Display| {
        Error::fatal(format!("cannot back up into {}: {cause}", out.display()))
    };
    let store = DataFolder::visit(data)?;
    crate::data_folder::create_private(out).map_err(|error| failed(&error))?;
    if fs::read_dir(out).map_err(|error| failed(&error))?.next().is_some() {
        return Err(failed(&"it is not empty; name a new folder"));
    }
    let mut copied = Stamps::new();
    let mut tries = 0..TRIES;
    let draft = loop {
        tries.next().ok_or_else(|| failed(&"data kept being deleted meanwhile; try again"))?;
        let before = stamps(data).await.map_err(|error| failed(&error))?;
        // Like every file here, it is readable by its owner only.
        let draft = tempfile::Builder::new().prefix("unfinished-").tempfile_in(out);
        let draft = draft.map_err(|error| failed(&error))?;
        let file = std::path::absolute(draft.path()).map_err(|error| failed(&error))?;
        let name = file.to_str().ok_or_else(|| failed(&"its name is not UTF-8"))?;
        store.snapshot(name.to_owned()).await.map_err(|error| failed(&error))?;

        // A blob is written before the item that names it, so all that the snapshot needs is there by now.
        let copying = copy_blobs(SqliteStore::open(&file)?, data, out, &mut copied);
        copying.await.map_err(|error| failed(&error))?;
        // Unless an erasure, a recall or the retention has removed or rewritten one.
        let after = stamps(data).await.map_err(|error| failed(&error))?;
        if before.iter().chain(&copied).all(|(path, stamp)| after.get(path) == Some(stamp)) {
            break draft;
        }
    };
    let has_key = copy_if_there(KEY, data, out).map_err(|error| failed(&error))?;
    copy_if_there(KEY_CHECK, data, out).map_err(|error| failed(&error))?;

    // The database gets its name last, so a copy that was cut short is no data folder.
    draft.as_file().sync_all().map_err(|error| failed(&error))?;
    draft.persist_noclobber(out.join(DATABASE)).map_err(|error| failed(&error))?;
    if cfg!(unix) {
        File::open(out).and_then(|folder| folder.sync_all()).map_err(|error| failed(&error))?;
    }
    Ok(Backup { blobs: copied.len(), has_key })
}

async fn stamps(data: &Path) -> Result<Stamps> {
    let folder = data.join(BLOBS);
    let paths = FolderBlobs(folder.clone()).list("").await?.into_iter();
    let stamped = |path: String| {
        let written = fs::metadata(folder.join(&path)).and_then(|file| file.modified()).ok()?;
        Some((path, written))
    };
    // A name with a dot in front is that of a blob still being written.
    Ok(paths.filter(|path| !path.contains("/.")).filter_map(stamped).collect())
}

/// A further try copies only what differs from what is `copied`.
async fn copy_blobs(
    snapshot: SqliteStore,
    data: &Path,
    out: &Path,
    copied: &mut Stamps,
) -> Result<()> {
    let db = Db::new(Arc::new(snapshot), Arc::new(SystemClock));
    let (from, to) = (FolderBlobs(data.join(BLOBS)), FolderBlobs(out.join(BLOBS)));
    let now = stamps(data).await?;
    let outdated: Vec<_> = copied.extract_if(|path, stamp| now.get(path) != Some(stamp)).collect();
    for (path, _) in outdated {
        to.remove(&path).await?;
    }
    for (path, stamp) in now {
        if !copied.contains_key(&path)
            && app::writeups::is_accounted_for(&db, &path).await?
            && let Some(bytes) = from.get(&path).await?
        {
            to.put(&path, bytes).await?;
            copied.insert(path, stamp);
        }
    }
    Ok(())
}

fn copy_if_there(name: &str, data: &Path, out: &Path) -> std::io::Result<bool> {
    match fs::read(data.join(name)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        bytes => write_once(&out.join(name), &bytes?).map(|()| true),
    }
}
