use std::fs;
use std::path::Path;
use std::process::Output;

use crate::run::{folder_with_chat, read};
use crate::{larkpilot, text};

async fn revise(folder: &Path, args: &[&str]) -> Output {
    larkpilot(folder).args(["revise", "out"]).args(args).output().await.unwrap()
}

async fn made() -> tempfile::TempDir {
    let folder = folder_with_chat();
    let args = ["run", "chat.txt", "--ask", "方案和PPT", "--out", "out", "--formats", "md,pptx"];
    assert!(larkpilot(folder.path()).args(args).output().await.unwrap().status.success());
    folder
}

fn document(folder: &Path) -> String {
    fs::read_to_string(folder.join("out/document.md")).unwrap()
}

#[tokio::test]
async fn a_folder_is_revised_and_the_change_undone() {
    let folder = made().await;
    let (path, first) = (folder.path(), document(folder.path()));
    let done = revise(path, &["--ask", "复购率目标改成30%,第3页改成表格"]).await;
    assert!(done.status.success() && text(&done.stderr).contains("30%"), "{}", text(&done.stderr));
    // A table goes on following its facts.
    assert!(revise(path, &["--ask", "推广预算改成70万"]).await.status.success());
    let slides = read(path.join("out/content.json"))["deck"]["slides"].take();
    assert!(slides.as_array().unwrap().iter().any(|slide| slide["layout"] == "table"));
    assert!(["30%", "70万"].iter().all(|value| document(path).contains(value)));
    assert!(!document(path).contains("表格"), "{}", document(path));

    for _ in 0..2 {
        assert!(revise(path, &["--undo"]).await.status.success());
    }
    assert_eq!(document(path), first);
}

#[tokio::test]
async fn what_cannot_be_done_is_named_and_loses_nothing() {
    let folder = made().await;
    let (path, first) = (folder.path(), document(folder.path()));
    for (args, named) in [
        (&["--undo"][..], "nothing to undo"),
        (&["--ask", "写得漂亮一点"], "Nothing was changed"),
        (&["--ask", " "], "--ask is empty"),
        (&["--ask", "/revise "], "--ask is empty"),
        (&["--ask", "上线日期改到11月31日"], "No calendar has that day"),
        (&["--ask", "翻译成英文"], "another language"),
    ] {
        let done = revise(path, args).await;
        assert!(!done.status.success() && text(&done.stderr).contains(named), "{done:?}");
        assert_eq!(document(path), first);
    }

    fs::write(path.join("out/document.md"), "my own words").unwrap();
    assert!(
        text(&revise(path, &["--ask", "删掉第2页"]).await.stderr).contains("document.md is not")
    );
    assert!(revise(path, &["--ask", "删掉第2页", "--out", "other"]).await.status.success());
    assert_eq!(document(path), "my own words");

    fs::write(path.join("out/.larkpilot-task.json"), "{").unwrap();
    assert!(text(&revise(path, &["--undo"]).await.stderr).contains("damaged"));
}

#[tokio::test]
async fn a_folder_of_every_format_version_can_be_revised() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures");
    for format in 1..=app::store::FORMAT {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("out")).unwrap();
        let kept = folder.path().join("out/.larkpilot-task.json");
        fs::copy(fixtures.join(format!("folder-v{format}.json")), kept).unwrap();
        let done = revise(folder.path(), &["--undo"]).await;
        assert!(done.status.success(), "{done:?}");
        assert!(
            document(folder.path()).contains("25%") && !document(folder.path()).contains("30%")
        );
    }
}

#[tokio::test]
async fn a_dispute_in_a_folder_of_format_1_is_settled_everywhere() {
    let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/disputed-v1.json");
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("out")).unwrap();
    fs::copy(kept, folder.path().join("out/.larkpilot-task.json")).unwrap();
    let done = revise(folder.path(), &["--ask", "推广预算改成70万"]).await;
    assert!(done.status.success(), "{done:?}");

    let deck = fs::read(folder.path().join("out/deck.pptx")).unwrap();
    for words in [document(folder.path()), support::text_of(&deck)] {
        assert!(words.contains("70万") && words.contains("11月22日"), "{words}");
        assert!(
            !["待定", "尚无结论", "尚待确定"].iter().any(|open| words.contains(open)),
            "{words}"
        );
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn on_a_full_disk_the_folder_stays_as_it_was() {
    let folder = made().await;
    let path = folder.path();
    let contents = || -> std::collections::BTreeMap<_, _> {
        let files = path.join("out").read_dir().unwrap().map(|file| file.unwrap().path());
        files.map(|file| (file.clone(), fs::read(file).unwrap())).collect()
    };
    let before = contents();
    // Past 4 KiB a write fails, as it does on a full disk.
    let mut full = tokio::process::Command::new("sh");
    full.args([
        "-c",
        r#"trap "" XFSZ; ulimit -f 8; exec "$@""#,
        "sh",
        env!("CARGO_BIN_EXE_larkpilot"),
    ]);
    full.args(["revise", "out", "--ask", "复购率目标改成30%"]).current_dir(path).env_clear();
    let said = text(&full.output().await.unwrap().stderr);

    assert!(said.contains("cannot write"), "{said}");
    assert!(contents() == before);
    assert!(revise(path, &["--ask", "复购率目标改成30%"]).await.status.success());
}

#[tokio::test]
async fn the_deny_list_and_the_hooks_hold_for_what_is_asked() {
    let folder = made().await;
    let path = folder.path();
    let veto = r#"[{"at": "before_reply", "match": "复购率", "veto": true}]"#;
    for (rule, named) in
        [(["--deny", "复购率"], "LARKPILOT_DENY"), (["--hooks", veto], "LARKPILOT_HOOKS")]
    {
        for command in [&["revise", "out"][..], &["run", "chat.txt", "--out", "new"]] {
            let mut asked = larkpilot(path);
            let done = asked.args(command).args(["--ask", "复购率目标改成30%"]).args(rule).output();
            assert!(text(&done.await.unwrap().stderr).contains(named));
        }
    }
    let listed =
        larkpilot(path).args(["ids", "chat.txt", "--deny", "复购率"]).output().await.unwrap();
    assert!(text(&listed.stdout).contains("上线") && !text(&listed.stdout).contains("复购率"));
}

#[tokio::test]
#[ignore = "writes into the repository"]
async fn write_the_fixture_of_a_folder() {
    let name = format!("../../tests/fixtures/folder-v{}.json", app::store::FORMAT);
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    assert!(!fixture.exists(), "a released format's fixture stays as it is");
    let folder = made().await;
    assert!(revise(folder.path(), &["--ask", "复购率目标改成30%"]).await.status.success());
    fs::copy(folder.path().join("out/.larkpilot-task.json"), fixture).unwrap();
}

#[tokio::test]
async fn a_picture_is_put_after_the_slide_that_is_named() {
    let folder = made().await;
    let picture = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/chat.png");
    let done = revise(
        folder.path(),
        &["--ask", "Insert this picture after slide 1", "--picture", picture],
    )
    .await;
    assert!(done.status.success(), "{done:?}");
    let slides = read(folder.path().join("out/content.json"))["deck"]["slides"].take();
    assert_eq!(slides[1]["layout"], "picture");
}
