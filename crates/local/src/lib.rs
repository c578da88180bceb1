//! LarkPilot on one machine: SQLite for the table, a folder for blobs, and a runner for workflows.

mod backup;
mod blobs;
mod data_folder;
mod drains;
mod machine;
mod renderer;
mod runner;
mod sqlite;

use app::{Error, Result};
pub use backup::{Backup, back_up};
pub use blobs::{FolderBlobs, MemoryBlobs};
pub use data_folder::DataFolder;
use domain::task::Cause;
pub use machine::{Machine, Parts};
pub use renderer::FileRenderer;
pub use sqlite::SqliteStore;

fn storage_fault(error: impl ToString) -> Error {
    Error::transient(Cause::Storage, error)
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    match tokio::task::spawn_blocking(work).await {
        // The process is shutting down. That is no fault of the work, which the next start resumes.
        Err(error) if error.is_cancelled() => std::future::pending().await,
        done => done.map_err(Error::fatal)?,
    }
}
