//! A PPTX file into Feishu Slides: an upload, a job, and asking after it.

use std::time::{Duration, Instant};

use app::ports::Imported;
use app::{Error, Result};
use domain::language::excerpt;
use domain::task::Cause;
use reqwest::Method;
use reqwest::multipart::{Form, Part};
use serde_json::json;

use super::web_address;
use crate::client::{Client, required};

const IMPORT: &str = "docs:document:import";
const UPLOAD_BYTES: usize = 20 * 1024 * 1024;
const NAME_CHARS: usize = 200;
/// The first pause is this many round trips, so that a nearby sandbox is not waited for.
const ROUND_TRIPS: u32 = 60;
const LONGEST_FIRST_PAUSE: Duration = Duration::from_secs(7);
/// In seconds, a minute in all. They are few, since every poll counts against the tenant's quota.
const LATER_PAUSES: [u64; 4] = [6, 12, 18, 24];

const DONE: i64 = 0;
const PENDING: [i64; 2] = [1, 2];

impl Client {
    /// The upload expires within minutes, so it is never kept for a later try.
    pub(super) async fn start_import(&self, title: &str, pptx: &[u8]) -> Result<String> {
        if pptx.len() > UPLOAD_BYTES {
            return Err(Error::rejected(Cause::FeishuRefused, "over the limit of 20 MB"));
        }
        let form = || {
            Form::new()
                .text("file_name", "deck.pptx")
                .text("parent_type", "ccm_import_open")
                .text("size", pptx.len().to_string())
                .text("extra", json!({"obj_type": "slides", "file_extension": "pptx"}).to_string())
                .part("file", Part::bytes(pptx.to_vec()).file_name("deck.pptx"))
        };
        let (scope, path) = ("docs:document.media:upload", ["drive", "v1", "medias", "upload_all"]);
        let upload =
            self.call_with_scope(scope, Method::POST, &path, |call| call.multipart(form())).await?;
        let job = json!({
            "file_extension": "pptx",
            "file_token": required(&upload["file_token"], "file token")?,
            "type": "slides",
            "file_name": excerpt(title, NAME_CHARS),
            "point": {"mount_type": 1, "mount_key": ""},
        });
        let data = self.post_with_scope(IMPORT, &["drive", "v1", "import_tasks"], &[], job).await?;
        required(&data["ticket"], "ticket")
    }

    pub(super) async fn await_import(&self, ticket: &str) -> Result<Option<Imported>> {
        let asked = Instant::now();
        let mut imported = self.poll(ticket).await?;
        let first = (asked.elapsed() * ROUND_TRIPS).min(LONGEST_FIRST_PAUSE);
        for pause in std::iter::once(first).chain(LATER_PAUSES.map(Duration::from_secs)) {
            if imported.is_some() {
                break;
            }
            tokio::time::sleep(pause).await;
            imported = self.poll(ticket).await?;
        }
        Ok(imported)
    }

    async fn poll(&self, ticket: &str) -> Result<Option<Imported>> {
        let path = ["drive", "v1", "import_tasks", ticket];
        let data = self.call_with_scope(IMPORT, Method::GET, &path, |call| call).await?;
        let job = &data["result"];
        match job["job_status"].as_i64() {
            Some(DONE) => {
                let token = required(&job["token"], "token")?;
                Ok(Some(Imported { token, url: web_address(&job["url"])? }))
            }
            Some(status) if !PENDING.contains(&status) => {
                let why = job["job_error_msg"].as_str().unwrap_or_default();
                Err(Error::rejected(Cause::FeishuRefused, format!("{status}: {why}")))
            }
            _ => Ok(None),
        }
    }
}
