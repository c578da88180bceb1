//! The folder that holds everything one installation keeps.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use app::vault::DataKey;
use app::{Error, Result};

use crate::blobs::write_once;
use crate::{FolderBlobs, SqliteStore};

pub(crate) const DATABASE: &str = "larkpilot.db";
pub(crate) const BLOBS: &str = "blobs";
pub(crate) const KEY: &str = "data.key";
pub(crate) const KEY_CHECK: &str = "key.check";

/// Open for one process at a time, which lets a restart take over every lease and execution.
pub struct DataFolder {
    path: PathBuf,
    pub store: SqliteStore,
    _lock: File,
}

impl DataFolder {
    pub fn open(path: &Path) -> Result<Self> {
        let unusable = |cause: &dyn std::fmt::Display| {
            Error::fatal(format!("cannot use the data folder {}: {cause}", path.display()))
        };
        if path.join(BLOBS).exists() && !path.join(DATABASE).exists() {
            return Err(unusable(&format!(
                "it has no {DATABASE}, like a backup that was cut short"
            )));
        }
        let lock = create_private(path)
            .and_then(|()| File::create(path.join("lock")))
            .map_err(|error| unusable(&error))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => unusable(&"another LarkPilot is using it"),
            TryLockError::Error(error) => unusable(&error),
        })?;
        let store = SqliteStore::open(&path.join(DATABASE)).map_err(|error| unusable(&error))?;
        Ok(Self { path: path.to_owned(), store, _lock: lock })
    }

    /// The store alone, without the lock, for a process that runs no jobs.
    pub fn visit(path: &Path) -> Result<SqliteStore> {
        let file = path.join(DATABASE);
        if !file.is_file() {
            return Err(Error::fatal(format!(
                "{} holds no LarkPilot data; name the folder with --data",
                path.display()
            )));
        }
        SqliteStore::open(&file)
    }

    pub fn blobs(&self) -> FolderBlobs {
        FolderBlobs(self.path.join(BLOBS))
    }

    /// The key that is given, or else the folder's own. It must be the one that was used before.
    pub fn checked_key(&self, given: Option<DataKey>) -> Result<DataKey> {
        let (key, file) = (given.map_or_else(|| self.key(), Ok)?, self.path.join(KEY_CHECK));
        let first = write_once(&file, key.fingerprint().as_bytes())
            .and_then(|()| fs::read_to_string(&file));
        if first
            .map_err(|error| Error::fatal(format!("cannot read {}: {error}", file.display())))?
            != key.fingerprint()
        {
            return Err(Error::fatal(format!(
                "{} was sealed with another data key. Set LARKPILOT_DATA_KEY as it was, or delete {} to give up what was sealed",
                self.path.display(),
                file.display()
            )));
        }
        Ok(key)
    }

    /// The folder's own key, made on first use and readable by its owner only.
    pub fn key(&self) -> Result<DataKey> {
        let file = self.path.join(KEY);
        let unreadable = |cause: &dyn std::fmt::Display| {
            Error::fatal(format!("cannot read {}: {cause}", file.display()))
        };
        let text = write_once(&file, DataKey::random().to_hex().as_bytes())
            .and_then(|()| fs::read_to_string(&file));
        text.map_err(|error| unreadable(&error))?.parse().map_err(|error| unreadable(&error))
    }
}

/// For its owner alone, since it will hold people's talk.
pub(crate) fn create_private(path: &Path) -> std::io::Result<()> {
    let mut folder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(path)
}
