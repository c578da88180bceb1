use std::fs;

use support::SmallWeb;

use crate::{larkpilot, text};

#[tokio::test]
async fn a_topic_needs_no_chat_and_its_pages_are_cited_by_address() {
    let (folder, web) = (tempfile::tempdir().unwrap(), SmallWeb::about_batteries().await);
    let args = ["run", "--ask", "调研一下固态电池", "--out", ".", "--formats", "md"];

    let unset = larkpilot(folder.path()).args(args).output().await.unwrap();
    assert!(!unset.status.success() && text(&unset.stderr).contains("LARKPILOT_SEARCH"));

    let mut command = larkpilot(folder.path());
    let done = command.args(args).envs(web.settings("searxng")).output().await.unwrap();
    assert!(done.status.success(), "{}", text(&done.stderr));
    let document = fs::read_to_string(folder.path().join("document.md")).unwrap();
    assert!(document.contains(&format!("{}/density", web.origin)), "{document}");
}
