//! Data folders as each format version wrote them. They are never edited.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use app::guard::AuditEntry;
use app::ports::{Item, Store};
use app::store::{FORMAT, task_id};
use app::tasks::LogEntry;
use app::vault::Vault;
use local::DataFolder;
use sandbox::{Message, Sandbox};
use serde_json::json;
use support::editing::download;
use support::{Editor, Group, LAUNCH, ScriptedModel};

use crate::bot::{Setup, TestBot};
use crate::forgetting::holds_none;
use crate::memory::all_stored;

const CHAT: &str = "oc_fixture";
const REQUEST: &str = "om_fixture";

fn fixture(format: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("fixtures/data-v{format}"))
}

/// A delivered task that people have edited: a snapshot of its edit log, and rows after that.
fn edited_fixture() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/edits-v1")
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

/// The bot on a folder, in a sandbox that holds the talk and the request.
async fn open(folder: &DataFolder, model: ScriptedModel) -> (TestBot, Group, Message) {
    let setup = Setup {
        model: Some(model),
        database: folder.store.clone(),
        blobs: Arc::new(folder.blobs()),
        key: folder.key().unwrap(),
        ..Setup::default()
    };
    let sandbox = Sandbox::new(setup.app.clone()).unwrap();
    let group = Group { id: CHAT.into(), ..Group::new(&sandbox) };
    group.earlier(&LAUNCH);
    let request = Message { id: REQUEST.into(), ..group.typed("李娜", "/pilot 三件套") };
    group.remember(request.clone());
    (setup.start_in(sandbox).await, group, request)
}

#[tokio::test]
async fn a_task_stored_midway_by_any_format_version_is_delivered() {
    // By format: a slide's title, and how many entries its audit has.
    let held: [_; FORMAT as usize] = [("修好的标题", 12), ("埋点有人牵头", 10)];
    for (format, (title, audited)) in (1..).zip(held) {
        let path = tempfile::tempdir().unwrap();
        copy(&fixture(format), path.path());
        let folder = DataFolder::open(path.path()).unwrap();
        let (bot, group, _) = open(&folder, ScriptedModel::start().await).await;

        // Its card is in a sandbox that is long gone, so the outcome comes as text.
        group.bot_message("the outcome", |message| message.shown().contains("已交付")).await;
        assert!(group.read("pptx").contains(title) && group.document().contains("由陈晨牵头"));
        assert!(bot.model().calls().is_empty());

        let task = task_id(REQUEST);
        let log = bot.store.list(&format!("task#{task}"), "event#", 100).await.unwrap();
        assert!(log.len() > 9 && log.iter().all(|item| LogEntry::of(item).is_some()));
        assert_eq!(AuditEntry::of_task(&bot.db, &task).await.unwrap().len(), audited);
        let vault = Vault::new(bot.db.clone(), folder.key().unwrap());
        assert_eq!(vault.reveal(&CHAT.into(), "[phone-1]").await.unwrap().unwrap(), "13800001234");
    }
}

#[tokio::test]
async fn a_stored_edit_log_opens_and_takes_more_edits() {
    let path = tempfile::tempdir().unwrap();
    copy(&edited_fixture(), path.path());
    let folder = DataFolder::open(path.path()).unwrap();
    let (bot, ..) = open(&folder, ScriptedModel::start().await).await;
    let (member, task) = (bot.browser("李娜").await, format!("/api/tasks/{}", task_id(REQUEST)));

    let editor = Editor::open(&member, &task).await;
    let typed: String = (0..70).map(|word| format!("字{word}")).collect();
    assert!(editor.number == 72 && editor.document().contains(&typed), "{}", editor.document());
    editor.save(&editor.types("又一句")).await;
    let document = download(&member, &task, "live", "document.docx").await;
    assert!(
        document.contains(&format!("{typed}又一句")) && document.contains("11月22日"),
        "{document}"
    );
    assert!(download(&member, &task, "live", "deck.pptx").await.contains("会员上线待审"));
    assert!(download(&member, &task, "live", "diagram.svg").await.contains("陈晨"));
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let error = app::store::decode::<u32>(
        json!({"format": FORMAT + 1, "data": "?"}).to_string().as_bytes(),
    )
    .unwrap_err();
    assert!(error.to_string().contains("needs a newer LarkPilot"));
}

/// After raising `FORMAT`: `cargo test --workspace write_the_fixture -- --ignored`.
#[tokio::test]
#[ignore = "writes into the repository"]
async fn write_the_fixture_of_this_format() {
    let path = fixture(FORMAT);
    assert!(!path.exists(), "a released format's fixture stays as it is");
    let model = ScriptedModel::start().await;
    model.knows_the_launch();
    let folder = DataFolder::open(&path).unwrap();
    let mut written = folder.store.stream();
    let (bot, group, request) = open(&folder, model).await;
    bot.sandbox.deliver(&request).await.unwrap();
    group.go_on().await;

    let at_render = |item: Item| item.key.partition == "executions" && item.body.contains("Render");
    while !at_render(written.recv().await.unwrap()) {}
    bot.store.commits_left.store(0, SeqCst);
    folder.store.purge(0).await.unwrap();
    fs::remove_file(path.join("lock")).unwrap();
}

#[tokio::test]
#[ignore = "writes into the repository"]
async fn write_the_edited_fixture() {
    let path = edited_fixture();
    assert!(!path.exists(), "a released format's fixture stays as it is");
    let model = ScriptedModel::start().await;
    model.knows_the_launch();
    let folder = DataFolder::open(&path).unwrap();
    let (bot, group, request) = open(&folder, model).await;
    bot.sandbox.deliver(&request).await.unwrap();
    group.delivered().await;
    let owner = bot.browser("李娜").await;
    let editor = Editor::open(&owner, &format!("/api/tasks/{}", task_id(REQUEST))).await;
    for word in 0..70 {
        editor.save(&editor.types(&format!("字{word}"))).await;
    }
    editor.save(&editor.types_in_title("cover", "待审")).await;

    bot.settled(&group).await;
    bot.store.commits_left.store(0, SeqCst);
    // Logins and whatever else expires, and the files, which the live copy does not need.
    folder.store.purge(i64::MAX).await.unwrap();
    let blobs = path.join("blobs/tasks").join(&*task_id(REQUEST));
    for spent in ["replies", "r1-a1/files"] {
        fs::remove_dir_all(blobs.join(spent)).unwrap();
    }
    fs::remove_file(path.join("lock")).unwrap();
}

#[tokio::test]
async fn a_stored_task_loses_what_is_recalled_or_erased_and_keeps_its_edits() {
    let path = tempfile::tempdir().unwrap();
    copy(&edited_fixture(), path.path());
    let folder = DataFolder::open(path.path()).unwrap();
    let (bot, group, _) = open(&folder, ScriptedModel::start().await).await;
    let talk = path.path().join(format!("blobs/tasks/{}/r1-a1/chunk-0.json", task_id(REQUEST)));
    let talk: Vec<domain::chat::Message> = app::store::decode(&fs::read(talk).unwrap()).unwrap();
    let moved = talk.iter().find(|message| message.text.contains("支付对接")).unwrap();
    bot.sandbox.tenant().messages.retain(|message| message.id != moved.id);
    group.remember(Message { id: moved.id.clone(), ..group.typed("陈晨", &moved.text) });
    bot.sandbox.recall(&moved.id).await.unwrap();
    bot.settled(&group).await;
    holds_none(&all_stored(&bot, &path).await, &["支付对接", "11月22日"]);

    let (member, task) = (bot.browser("王芳").await, format!("/api/tasks/{}", task_id(REQUEST)));
    let editor = Editor::open(&member, &task).await;
    editor.save(&editor.types("。")).await;
    let desk = group.private("王芳");
    desk.click("王芳", &desk.ask("王芳", "删除我的数据").await, "确认删除").await;
    desk.heard("已删除你的数据").await;
    holds_none(&all_stored(&bot, &path).await, &["只能给", "60万"]);
    let document = download(&bot.browser("李娜").await, &task, "live", "document.docx").await;
    assert!(document.contains("字68字69") && document.contains("埋点方案"), "{document}");
}
