//! Changing what was delivered, which must go the same way on every back end.

use std::sync::atomic::Ordering::Relaxed;

use sandbox::Sandbox;

use crate::editing::{delivered, download};
use crate::{AGREED, Browser, Editor, Group, ScriptedModel, text_of};

const DAY: i64 = 24 * 60 * 60 * 1000;
const FLOW: (&str, &str) = ("陈晨", "上线流程：提测 → 验收 → 灰度 → 全量");

impl Group {
    /// The card, once it shows this version as delivered.
    pub async fn version(&self, number: u32) -> sandbox::Message {
        let words = format!("第 {number} 版");
        let shows = |card: &sandbox::Message| {
            card.colour() == Some("green") && card.shown().contains(&words)
        };
        self.bot_message(&words, shows).await
    }

    /// The words of the deck that was sent last.
    pub fn latest_deck(&self) -> String {
        let mut decks = self.files().into_iter().filter(|file| file.name.ends_with("pptx"));
        text_of(&decks.next_back().expect("a deck").bytes)
    }
}

pub async fn a_date_corrected_a_day_later_reaches_everything_in_one_click(
    sandbox: &Sandbox,
    origin: &str,
) {
    let group = Group::new(sandbox);
    group.earlier(&[("李娜", "上线日期定在11月22日"), AGREED[2], AGREED[3]]);
    group.earlier(&[("赵磊", "推广预算60万")]);
    let request = group.say("李娜", "/pilot 三件套").await;
    group.delivered().await;
    let task = format!("/api/tasks/{}", app::store::task_id(&request.id));
    let theirs = group.edit_document(|document| document.type_at(3, "记得通知客服"));
    let before = group.blocks();

    group.time.fetch_add(DAY, Relaxed);
    group.say("陈晨", "支付又延期了，上线日期改到12月6日").await;
    let card = group.card("11月22日 → 12月6日").await;
    let shown = card.shown();
    assert!(["陈晨", "涉及", "文档“", "页"].iter().all(|words| shown.contains(words)), "{shown}");
    assert!(!group.document().contains("12月6日"), "nothing changes unasked");
    group.click("李娜", &card, "全部更新").await;
    group.version(2).await;

    let owner = Browser::logged_in(origin, sandbox, "李娜").await;
    for version in ["2", "live"] {
        for file in ["document.docx", "deck.pptx", "diagram.svg"] {
            let words = download(&owner, &task, version, file).await;
            assert!(words.contains("12月6日"), "{version} {file}: {words}");
        }
    }
    assert!(owner.json(&format!("{task}/brief")).await.to_string().contains("12月6日"));
    assert!(group.latest_deck().contains("12月6日") && group.document().contains("12月6日"));
    assert_eq!(group.documents().len(), 1);
    let after = group.blocks();
    let about_the_date =
        |text: &str| ["11月22日", "上线日期", "[1]"].iter().any(|words| text.contains(words));
    for block in before.iter().filter(|(id, text)| *id == theirs || !about_the_date(text)) {
        assert!(after.contains(block), "{block:?} in {after:#?}");
    }
}

pub async fn an_edit_made_during_a_revision_survives(
    sandbox: &Sandbox,
    origin: &str,
    model: &ScriptedModel,
) {
    let (group, task) = delivered(sandbox, "/pilot 方案和PPT").await;
    let member = Browser::logged_in(origin, sandbox, "陈晨").await;
    let mut editor = Editor::open(&member, &task).await;
    editor.save(&editor.types("改之前写的")).await;

    model.answers("revise", |records, _| {
        let launch = records.iter().find(|record| record["value"] == "11月22日").unwrap();
        format!(
            "@@ replace b1\n# 会员上线汇报\n@@ value {} 12月6日",
            launch["fact"].as_str().unwrap()
        )
    });
    model.holds(Some("revise"));
    group.say("李娜", "/revise 上线日期改到12月6日，起个像会员上线汇报这样的名字").await;
    model.asked("revise").await;
    editor.save(&editor.types("改的时候写的")).await;
    let in_feishu = group.edit_document(|document| document.type_at(3, "在飞书里写的"));
    model.holds(None);
    group.version(2).await;

    editor.pull().await;
    assert!(editor.document().contains("改的时候写的"));
    for version in ["2", "live"] {
        let document = download(&member, &task, version, "document.docx").await;
        for words in ["改之前写的改的时候写的", "12月6日", "会员上线汇报"] {
            assert_eq!(document.matches("改的时候写的").count(), 1, "{document}");
            assert!(document.contains(words), "{words} in {version}: {document}");
        }
    }
    assert_eq!(group.block("在飞书里写的"), in_feishu);
    assert!(group.document().contains("改的时候写的"));
}

pub async fn undo_restores_the_earlier_version(sandbox: &Sandbox, origin: &str) {
    let group = Group::new(sandbox);
    group.earlier(&AGREED);
    group.earlier(&[FLOW]);
    let request = group.say("李娜", "/pilot 三件套").await;
    group.delivered().await;
    let task = format!("/api/tasks/{}", app::store::task_id(&request.id));
    let first = group.document();

    group.ask("李娜", "@LarkPilot 删掉第3页，复购率目标改成30%").await;
    let card = group.version(2).await;
    assert!(group.document().contains("30%") && card.shown().contains("30%"), "{}", card.shown());
    group.click("李娜", &card, "撤销这次修改").await;
    let card = group.version(3).await;

    let owner = Browser::logged_in(origin, sandbox, "李娜").await;
    for file in ["document.md", "deck.pptx", "diagram.svg"] {
        let earlier = download(&owner, &task, "1", file).await;
        assert_eq!(download(&owner, &task, "3", file).await, earlier, "{file}");
        assert_eq!(download(&owner, &task, "live", file).await, earlier, "{file}");
    }
    assert_eq!(group.document(), first);
    assert!(!card.buttons().iter().any(|button| button.contains("撤销")));
    assert!(group.ask("李娜", "/undo").await.shown().contains("没有可撤销"));
}
