//! The limits that `larkpilot run` meets.

use std::fs;

use domain::limits::{
    CHAT_FILE_BYTES, CHAT_TEXT_BYTES, CHAT_TEXT_PIECES, DIAGRAM_NODES, DRAFT_BYTES, INFLATED_BYTES,
    MESSAGES, SLIDES, SOURCE_BYTES, SOURCES,
};
use serde_json::{Value, json};
use support::templates::Package;
use support::{LAUNCH, ScriptedModel};
use tempfile::TempDir;

use super::{MEMORY_BYTES, capped_at, endless_talk, name};
use crate::run::read;
use crate::text;

const DOCUMENT: [&str; 5] = ["chat", "--ask", "写个方案", "--formats", "md"];

struct Run {
    folder: TempDir,
    succeeded: bool,
    said: String,
}

impl Run {
    async fn on(file: &str, bytes: impl AsRef<[u8]>, arguments: &[&str]) -> Self {
        Self::within(MEMORY_BYTES, file, bytes, arguments).await
    }

    async fn within(
        memory: usize,
        file: &str,
        bytes: impl AsRef<[u8]>,
        arguments: &[&str],
    ) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(file), bytes).unwrap();
        let done =
            capped_at(memory, folder.path()).args(["run", "--out", "out"]).args(arguments).output();
        let done = done.await.unwrap();
        assert!(done.status.code().is_some(), "it crashed: {}", text(&done.stderr));
        Self { folder, succeeded: done.status.success(), said: text(&done.stderr) }
    }

    fn made(&self, file: &str) -> Value {
        assert!(self.succeeded, "{}", self.said);
        read(self.folder.path().join("out").join(file))
    }

    fn assert_refused(&self, limit: &str) {
        assert!(!self.succeeded && self.said.contains(limit), "{}", self.said);
        assert!(!self.folder.path().join("out/manifest.json").exists());
    }
}

fn chat(talk: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Vec<u8> {
    let messages = talk.into_iter();
    let messages = messages.map(|(by, text)| json!({"sender": by.as_ref(), "text": text.as_ref()}));
    json!({"messages": messages.collect::<Value>()}).to_string().into()
}

fn padded(mut chat: Vec<u8>, bytes: u64) -> Vec<u8> {
    assert!(chat.len() as u64 <= bytes);
    chat.extend(b" ".repeat(bytes as usize - chat.len()));
    chat
}

#[tokio::test]
async fn one_message_too_many_is_refused() {
    let over = Run::on("chat", chat(endless_talk().take(MESSAGES + 1)), &DOCUMENT).await;
    over.assert_refused("limit of 20000 messages");
}

#[tokio::test]
#[ignore = "heavy; see docs/testing.md"]
async fn the_most_messages_give_all_three() {
    let talk = chat(endless_talk().take(MESSAGES));
    let manifest = Run::on("chat", talk, &["chat", "--ask", "三件套"]).await.made("manifest.json");
    assert!(manifest["messages"].as_u64().unwrap() > 19_900, "{}", manifest["messages"]);
}

#[tokio::test]
async fn a_chat_file_is_read_up_to_its_size() {
    let at = Run::on("chat", padded(chat(LAUNCH), CHAT_FILE_BYTES), &DOCUMENT).await;
    assert_eq!(at.made("manifest.json")["messages"], LAUNCH.len());
    let over = Run::on("chat", padded(chat(LAUNCH), CHAT_FILE_BYTES + 1), &DOCUMENT).await;
    over.assert_refused("limit of 32 MiB");
}

/// Messages of about this many bytes each, from the sample chats.
fn long_talk(bytes: usize) -> impl Iterator<Item = (String, String)> {
    let mut talk = endless_talk();
    std::iter::repeat_with(move || {
        let (sender, mut words) = talk.next().unwrap();
        while words.len() < bytes {
            words = words + "\n" + &talk.next().unwrap().1;
        }
        (sender, words)
    })
}

#[tokio::test]
async fn too_much_talk_is_refused_before_it_is_read() {
    for words in [
        "a".repeat(CHAT_TEXT_BYTES),
        "好。".repeat(CHAT_TEXT_PIECES + 1),
        "1 ".repeat(CHAT_TEXT_PIECES),
    ] {
        let over = Run::on("chat", chat([("李娜", words)]), &DOCUMENT).await;
        over.assert_refused("8 MiB of text, or 400000 sentences and figures");
    }
}

#[tokio::test]
async fn the_page_grows_no_faster_than_one_long_message() {
    let run = Run::on("chat", chat(long_talk(58_000).take(1)), &DOCUMENT).await;
    let page = fs::metadata(run.folder.path().join("out/index.html")).unwrap();
    assert!(page.len() < 20 * 58_000, "{}", page.len());
}

/// More tables of figures than a task has room for.
fn tables() -> String {
    let row = |row: usize| {
        let cells = (0..13).map(|column| format!("{}|", 1 + (row * 31 + column * 17) % 999));
        format!("|{}|{}\n", name(row), cells.collect::<String>())
    };
    let header: String = (0..14).map(|column| format!("{}|", name(100 + column))).collect();
    format!("|{header}\n|{}\n{}\n", "-|".repeat(14), (0..59).map(row).collect::<String>())
        .repeat(130)
}

#[tokio::test]
#[ignore = "heavy; see docs/testing.md"]
async fn the_most_talk_and_the_most_sources_together_give_all_three() {
    let (model, files) = (ScriptedModel::start().await, tempfile::tempdir().unwrap());
    model.knows_the_launch();
    let file = |name: &str, text: &str| {
        let path = files.path().join(name);
        fs::write(&path, text).unwrap();
        path.to_str().unwrap().to_owned()
    };
    let (source, draft) =
        (file("a.md", &tables()), file("draft.md", "# 方案\n\n上线改到11月22日。"));
    let launch = LAUNCH.map(|(by, text)| (by.to_owned(), text.to_owned()));
    let talk = chat(long_talk(370).take(MESSAGES - launch.len()).chain(launch));
    let with_model = [
        "--ask",
        "三件套",
        "--model",
        "scripted",
        "--model-url",
        &model.url,
        "--task-tokens",
        "9000000",
    ];
    for way in [&["--ask", "三件套"][..], &with_model, &["--draft", &draft]] {
        let arguments = [&["chat"][..], way, &["--source", &source].repeat(SOURCES)].concat();
        let manifest =
            Run::within(2 * MEMORY_BYTES, "chat", &talk, &arguments).await.made("manifest.json");
        assert!(manifest["messages"].as_u64().unwrap() > 19_900, "{}", manifest["messages"]);
    }
}

#[tokio::test]
async fn the_most_sources_of_the_largest_size_are_read_one_at_a_time() {
    let arguments = [&DOCUMENT[1..], &["--source", "a.docx"].repeat(SOURCES)].concat();
    let run = Run::on("a.docx", super::serve::document_of(SOURCE_BYTES), &arguments).await;
    assert_eq!(run.made("manifest.json")["sources"].as_array().unwrap().len(), SOURCES);
}

/// A document whose parts add up to this, with a picture as large as it takes.
fn inflating_to(bytes: u64) -> Vec<u8> {
    let mut package = Package::open(super::serve::DOCX);
    let rest: usize = package.0.values().map(Vec::len).sum();
    package.0.insert("word/media/scan.bmp".into(), vec![0; bytes as usize - rest]);
    package.bytes()
}

#[tokio::test]
#[ignore = "heavy; see docs/testing.md"]
async fn a_source_is_read_up_to_its_inflated_size() {
    let arguments = ["--source", "a.docx", "--ask", "写个方案", "--formats", "md"];
    let at = Run::on("a.docx", inflating_to(INFLATED_BYTES), &arguments).await;
    assert!(at.made("brief.json").to_string().contains("场地费用"));
    let over = Run::on("a.docx", inflating_to(INFLATED_BYTES + 1), &arguments).await;
    over.assert_refused("解压后 200 MiB");
}

#[tokio::test]
async fn a_deck_has_the_most_slides_and_says_so_when_asked_for_more() {
    let risk = |at| ("李娜", format!("{}的{}可能延期{at}天", name(at), name(255 - at)));
    let budget = |at| ("赵磊", format!("{}预算{}万", name(at), at + 10));
    let talk = chat((0..200).flat_map(|at| [risk(at), budget(at)]));
    for pages in [SLIDES, SLIDES + 1] {
        let ask = format!("做一份{pages}页的PPT");
        let run = Run::on("chat", &talk, &["chat", "--ask", &ask, "--formats", "pptx"]).await;
        let manifest = run.made("manifest.json");
        assert_eq!(manifest["slides"], SLIDES);
        assert_eq!(manifest["notices"].to_string().contains("上限是 60 页"), pages > SLIDES);
    }
}

#[tokio::test]
async fn a_process_is_drawn_up_to_the_most_nodes() {
    for steps in [DIAGRAM_NODES, DIAGRAM_NODES + 1] {
        let names: Vec<_> = (0..steps).map(name).collect();
        let talk = chat([("李娜", format!("配送流程：{}", names.join("→")))]);
        let run = Run::on("chat", talk, &["chat", "--ask", "画个流程图"]).await;
        let nodes = run.made("content.json")["diagrams"][0]["nodes"].as_array().unwrap().len();
        let notices = run.made("manifest.json")["notices"].to_string();
        assert_eq!(nodes == steps, steps == DIAGRAM_NODES, "{nodes} of {steps}");
        assert_eq!(notices.contains("200 个节点的上限"), steps > DIAGRAM_NODES, "{notices}");
    }
}

async fn with_model(model: &ScriptedModel, more: &[&str]) -> Run {
    let arguments = [&DOCUMENT[..], &["--model", "scripted", "--model-url", &model.url], more];
    Run::on("chat", chat(LAUNCH), &arguments.concat()).await
}

#[tokio::test]
async fn a_draft() {
    for (bytes, fits) in [(DRAFT_BYTES, true), (DRAFT_BYTES + 1, false)] {
        let folder = crate::run::folder_with_chat();
        let text = "# Title\n\nThe target is [25%](m6).";
        std::fs::write(
            folder.path().join("draft.md"),
            format!("{text}{}", "\n".repeat(bytes - text.len())),
        )
        .unwrap();
        let arguments =
            ["run", "chat.txt", "--draft", "draft.md", "--out", "out", "--formats", "md"];
        let done = crate::larkpilot(folder.path()).args(arguments).output().await.unwrap();

        assert_eq!(done.status.success(), fits);
        assert_eq!(crate::text(&done.stderr).contains("over the limit"), !fits);
    }
}

/// As the refusal of a call gives them.
fn tokens_spent_and_needed(refusal: &str) -> [u64; 2] {
    let figures = regex::Regex::new(r"(\d+) spent and about (\d+) more").unwrap();
    let (_, figures) = figures.captures(refusal).expect(refusal).extract::<2>();
    figures.map(|figure| figure.parse().unwrap())
}

#[tokio::test]
async fn a_task_makes_a_call_only_if_its_budget_has_room_for_it() {
    let within = async |budget: u64| {
        let model = ScriptedModel::start().await;
        model.knows_the_launch();
        (with_model(&model, &["--task-tokens", &budget.to_string()]).await, model)
    };
    // Each refusal says what a call needs. What was spent by then depends on the calls beside it.
    let (mut budget, mut largest_call) = (1, 0);
    let (run, model) = loop {
        let (run, model) = within(budget).await;
        if run.succeeded {
            break (run, model);
        }
        let [spent, needed] = tokens_spent_and_needed(&run.said);
        (budget, largest_call) = (spent + needed, largest_call.max(needed));
    };
    let calls = model.calls().len();
    assert_eq!(run.made("manifest.json")["model"]["calls"], calls);

    let (run, model) = within(largest_call - 1).await;
    run.assert_refused(&format!("LARKPILOT_TASK_TOKENS is {}", largest_call - 1));
    assert!(model.calls().len() < calls);
}
