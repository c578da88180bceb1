//! The chat page and the site in Chromium, against this build of the binary.
#![cfg(unix)]

use std::process::Command;

#[test]
fn the_pages_work_in_chromium() {
    let output = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/browser/run"))
        .env("LARKPILOT", env!("CARGO_BIN_EXE_larkpilot"))
        .output()
        .expect("bash starts");
    let [report, errors] = [&output.stdout, &output.stderr].map(|out| String::from_utf8_lossy(out));
    assert!(output.status.success(), "{report}\n{errors}");
}
