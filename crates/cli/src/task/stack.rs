//! Reaching a stack through the AWS CLI, which knows the operator's credentials. This binary links no AWS SDK.

use anyhow::{Context, Result, anyhow, ensure};
use app::operator::{Answer, Request};
use serde_json::json;
use tokio::process::Command;

pub async fn ask(stack: &str, request: &Request) -> Result<Answer> {
    let folder = tempfile::tempdir()?;
    let (sent, received) = (folder.path().join("request"), folder.path().join("answer"));
    std::fs::write(&sent, json!({"operator": request}).to_string())?;
    let done = Command::new("aws")
        .args(["lambda", "invoke", &format!("--function-name={stack}-dispatch")])
        .args(["--payload", &format!("fileb://{}", sent.display())])
        .arg(&received)
        .output()
        .await
        .context("--stack needs the AWS CLI; install it, so that `aws` is on the PATH")?;
    ensure!(
        done.status.success(),
        "cannot reach the stack {stack}; check its name, AWS_PROFILE and the region. {}",
        String::from_utf8_lossy(&done.stderr).trim()
    );
    let answer: Result<Answer, String> = serde_json::from_slice(&std::fs::read(received)?)
        .with_context(|| {
            format!("{stack}-dispatch failed, or is of another version; see its log")
        })?;
    answer.map_err(|refusal| anyhow!(refusal))
}
