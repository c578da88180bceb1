//! Recalled and erased words leave everything that is stored, and everyone else's work stays.

use app::ports::{DAY, MINUTE};
use app::settings::Policy;
use app::store::task_id;
use app::tasks::Tasks;
use sandbox::Message;
use serde_json::json;
use support::editing::download;
use support::{Browser, Editor, Group};

use crate::bot::{Setup, TestBot};
use crate::memory::{all_stored, delivery_of, on_disk};

const VENUE: &str = "琥珀厅的场地费用是37万元";
/// In the words of [`VENUE`], and in a writer's.
const OF_THE_VENUE: [&str; 2] = ["琥珀厅", "37万"];
const OTHERS: [&str; 2] = ["11月22日", "25%"];

/// With no model, and with one that rewords, and names the venue in a title and in advice that cites nothing.
async fn setups() -> [Setup; 2] {
    let written = Setup::with_model().await;
    let model = written.model.as_ref().unwrap();
    model.writes(
        "read",
        "topic | 年会
date | 上线日期 | 11月22日 | ‹11月22日›
amount | 琥珀厅租金 | 37万元 | ‹37万›
metric | 复购率目标 | 25% | ‹25%›",
    );
    model.writes(
        "document",
        "# 琥珀厅年会方案

## 结论

上线定在«11月22日»。
租下琥珀厅要花«37万元»。
复购率目标是«25%»。

## 场地

会场已经看好。[](‹琥珀厅›)

> [!TIP]
> 建议尽快和琥珀厅签约。",
    );
    model.writes(
        "deck",
        "# 琥珀厅年会方案
日期已定

## 上线定在«11月22日» {figures: 目标}
- 上线日期 | «11月22日»
- 复购率目标 | «25%»
- 场地 | «37万元»
Notes: 先讲琥珀厅。",
    );
    model.writes("diagram", "# 安排\n\n```mermaid\nflowchart TD\nA[\"订琥珀厅，«37万元»\"] --> B[\"«11月22日»上线\"]\n```");
    [Setup::default(), written]
}

/// Returns the message about the venue.
async fn talk(group: &Group) -> Message {
    group.say("林夏", "上线日期定在11月22日").await;
    let venue = group.say("高远", VENUE).await;
    group.say("周总", "复购率目标25%").await;
    venue
}

pub async fn erase(group: &Group, name: &str) -> (String, String) {
    let desk = group.private(name);
    let asked = desk.ask(name, "删除我的数据").await;
    desk.click(name, &asked, "确认删除").await;
    (asked.shown(), desk.heard("已删除你的数据").await.shown())
}

#[track_caller]
pub fn holds_none(text: &str, gone: &[&str]) {
    for words in gone {
        if let Some(at) = text.find(words) {
            let around =
                text.floor_char_boundary(at.saturating_sub(240))..text.ceil_char_boundary(at + 120);
            panic!("{words} is left in {:?}", &text[around]);
        }
    }
}

#[track_caller]
fn holds_all(text: &str, kept: &[&str]) {
    assert!(kept.iter().all(|words| text.contains(words)), "{kept:?} in {text}");
}

fn cards(group: &Group) -> String {
    let tenant = group.sandbox.tenant();
    tenant
        .sent_by_bot(&group.id)
        .filter(|sent| sent.colour().is_some())
        .map(Message::shown)
        .collect()
}

/// 林夏's task in two versions, with a sentence that 周总 typed. Returns its path and its public page.
async fn edited_task(bot: &TestBot, group: &Group) -> (String, String) {
    let (request, _) = delivery_of(group, "林夏", "/pilot 三件套").await;
    let task = format!("/api/tasks/{}", task_id(&request.id));
    let boss = bot.browser("周总").await;
    let editor = Editor::open(&boss, &task).await;
    editor.save(&editor.types("记得通知客服")).await;
    group.ask("林夏", "/revise 换成深色主题").await;
    group.version(2).await;
    let shared =
        bot.browser("林夏").await.post(&format!("{task}/share"), json!({"days": 1})).await.1;
    (task, shared["share"]["url"].as_str().unwrap().to_owned())
}

async fn only_the_venue_has_gone(bot: &TestBot, group: &Group, task: &str, page: &str) {
    let owner = bot.browser("林夏").await;
    for version in ["1", "2", "live"] {
        for file in ["document.docx", "deck.pptx"] {
            let words = download(&owner, task, version, file).await;
            holds_none(&words, &OF_THE_VENUE);
            holds_all(&words, &OTHERS);
        }
    }
    holds_all(&download(&owner, task, "live", "document.docx").await, &["记得通知客服"]);
    let page = Browser::new(&bot.origin).get(page).await.text().await.unwrap();
    for shown in [page, group.document()] {
        holds_none(&shown, &OF_THE_VENUE);
        holds_all(&shown, &OTHERS);
    }
    holds_none(&cards(group), &OF_THE_VENUE);
}

#[tokio::test]
async fn a_recalled_message_leaves_every_version_and_undo_does_not_bring_it_back() {
    for setup in setups().await {
        let (bot, path) = on_disk(setup).await;
        let group = bot.team();
        let venue = talk(&group).await;
        let (task, page) = edited_task(&bot, &group).await;
        holds_all(&group.document(), &["37万"]);

        bot.sandbox.recall(&venue.id).await.unwrap();
        let card = group.card("消息已撤回").await;
        bot.settled(&group).await;
        holds_none(&all_stored(&bot, &path).await, &OF_THE_VENUE);
        only_the_venue_has_gone(&bot, &group, &task, &page).await;

        group.click("林夏", &card, "全部更新").await;
        group.version(3).await;
        holds_none(&group.latest_deck(), &OF_THE_VENUE);
        for _ in 0..2 {
            group.ask("林夏", "/undo").await;
            bot.settled(&group).await;
        }
        holds_none(&all_stored(&bot, &path).await, &OF_THE_VENUE);
        only_the_venue_has_gone(&bot, &group, &task, &page).await;
    }
}

#[tokio::test]
async fn an_erasure_takes_one_persons_words_out_of_a_colleagues_task_and_keeps_the_rest() {
    for setup in setups().await {
        let (bot, path) = on_disk(setup).await;
        let group = bot.team();
        talk(&group).await;
        group.say("高远", "楼下的鲸落咖啡不错，有事打13800001234").await;
        let (task, page) = edited_task(&bot, &group).await;
        let (his, phone) = (bot.browser("高远").await, "[phone-1]");
        let editor = Editor::open(&his, &task).await;
        editor.save(&editor.types("青鸾乐队也要请")).await;
        let vault = app::vault::Vault::new(bot.db.clone(), bot.setup.key.clone());
        assert!(vault.reveal(&group.id.clone().into(), phone).await.unwrap().is_some());
        let boss = bot.browser("周总").await;
        let mut open_page = Editor::open(&boss, &task).await;

        // The talk was stamped a second apart, and so ahead of the clock.
        bot.jump(MINUTE);
        let (warning, done) = erase(&group, "高远").await;
        holds_all(&warning, &["没有任务会被整个删除", "另有 1 个任务"]);
        holds_all(&done, &["另外 1 个任务保留"]);
        group.heard("其余内容都在").await;
        bot.settled(&group).await;
        let his_words = ["琥珀厅", "37万", "鲸落", "青鸾"];
        holds_none(&all_stored(&bot, &path).await, &his_words);
        only_the_venue_has_gone(&bot, &group, &task, &page).await;
        assert_eq!(vault.reveal(&group.id.clone().into(), phone).await.unwrap(), None);

        open_page.save(&open_page.types("横幅也要做")).await;
        open_page.pull().await;
        holds_none(&open_page.document(), &his_words);
        holds_all(&download(&boss, &task, "live", "document.docx").await, &["横幅也要做"]);

        bot.browser("高远").await;
        assert_eq!(his.get(&task).await.status(), 401, "a new login revives no old session");
        if let Some(model) = &bot.setup.model {
            model.only_copies();
        }
        delivery_of(&group, "周总", "/pilot 写个纪要").await;
        holds_none(&all_stored(&bot, &path).await, &his_words);
    }
}

#[tokio::test]
async fn their_own_task_goes_unless_a_colleague_has_worked_on_it() {
    let bot = TestBot::start().await;
    let group = bot.team();
    talk(&group).await;
    let (alone, _) = delivery_of(&group, "高远", "/pilot 整理成《独自》方案").await;
    let (together, _) = delivery_of(&group, "高远", "/pilot 写个纪要").await;
    let (task, boss) = (format!("/api/tasks/{}", task_id(&together.id)), bot.browser("周总").await);
    let editor = Editor::open(&boss, &task).await;
    editor.save(&editor.types("记得通知客服")).await;

    holds_all(&erase(&group, "高远").await.0, &["1 个任务会整个删除：独自"]);
    assert!(Tasks(&bot.db).get(&task_id(&alone.id)).await.unwrap().is_none());
    holds_all(&download(&boss, &task, "live", "document.docx").await, &["记得通知客服", "25%"]);
}

#[tokio::test]
async fn a_file_goes_with_its_sender_or_its_message_and_no_other_file_does() {
    let (bot, path) = on_disk(Setup::default()).await;
    let group = bot.team();
    let files = [
        ("高远", "玳瑁.md", VENUE),
        ("周总", "物料.md", "朱鹮海报的印刷费是8万元"),
        ("林夏", "目标.md", "复购率目标25%"),
    ];
    let mut sent = Vec::new();
    for (sender, name, text) in files {
        sent.push(group.send(group.carrying(sender, "file", name, text.as_bytes())).await);
    }
    delivery_of(&group, "林夏", "/pilot 写个方案").await;

    erase(&group, "高远").await;
    bot.settled(&group).await;
    holds_none(&all_stored(&bot, &path).await, &["琥珀厅", "37万", "玳瑁"]);
    holds_all(&group.document(), &["朱鹮", "25%"]);
    bot.sandbox.recall(&sent[1].id).await.unwrap();
    bot.settled(&group).await;
    holds_none(&all_stored(&bot, &path).await, &["朱鹮"]);
    holds_all(&group.document(), &["25%"]);
}

#[tokio::test]
async fn a_recall_reaches_a_private_task_and_those_that_drew_on_the_first() {
    let (bot, path) = on_disk(Setup::default()).await;
    let group = bot.team();
    let venue = talk(&group).await;
    let desk = group.private("林夏");
    delivery_of(&desk, "林夏", "把支付项目的讨论整理成纪要").await;
    delivery_of(&group, "林夏", "/pilot 写个方案").await;
    let (deck, _) = delivery_of(&group, "周总", "@LarkPilot 根据上次的方案做个PPT").await;
    holds_all(&group.latest_deck(), &["37万"]);

    bot.sandbox.recall(&venue.id).await.unwrap();
    bot.settled(&group).await;
    holds_none(&all_stored(&bot, &path).await, &OF_THE_VENUE);
    holds_none(&desk.document(), &OF_THE_VENUE);
    holds_all(&desk.document(), &OTHERS);
    holds_all(&bot.json(&deck, "brief.json").await.to_string(), &OTHERS);
}

#[tokio::test]
async fn what_is_recalled_while_the_editor_works_is_never_delivered() {
    let [_, written] = setups().await;
    let (bot, path) = on_disk(written).await;
    let group = bot.team();
    let venue = talk(&group).await;
    bot.model().holds(Some("edit"));
    group.say("林夏", "/pilot 方案和PPT").await;
    bot.model().asked("edit").await;
    bot.model().only_copies();
    bot.sandbox.recall(&venue.id).await.unwrap();
    let marked = async {
        while !all_stored(&bot, &path).await.contains("forget#") {
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        }
    };
    support::eventually("the task has heard", marked).await;
    bot.model().holds(None);

    group.delivered().await;
    bot.settled(&group).await;
    for words in [group.document(), group.read("pptx")] {
        holds_none(&words, &OF_THE_VENUE);
        holds_all(&words, &OTHERS);
    }
    holds_none(&all_stored(&bot, &path).await, &OF_THE_VENUE);
}

#[tokio::test]
async fn a_block_that_someone_edited_in_feishu_loses_only_the_recalled_sentence() {
    let bot = TestBot::start().await;
    let group = bot.team();
    let venue = talk(&group).await;
    delivery_of(&group, "林夏", "/pilot 写个方案").await;
    group.edit_block("37万", "琥珀厅的场地费用是37万元。合同我来跟。");

    bot.sandbox.recall(&venue.id).await.unwrap();
    bot.settled(&group).await;
    holds_none(&group.document(), &OF_THE_VENUE);
    holds_all(&group.document(), &["合同我来跟"]);
}

#[tokio::test]
async fn a_recalled_instruction_is_taken_back() {
    let (bot, path) = on_disk(Setup::default()).await;
    let group = bot.team();
    talk(&group).await;
    delivery_of(&group, "林夏", "/pilot 写个方案").await;
    let order = group.say("林夏", "/revise 复购率目标改成43%").await;
    group.version(2).await;

    bot.sandbox.recall(&order.id).await.unwrap();
    bot.settled(&group).await;
    holds_none(&all_stored(&bot, &path).await, &["改成43%"]);
    holds_none(&group.document(), &["43%"]);
    holds_all(&group.document(), &["25%", "37万"]);
}

#[tokio::test]
async fn an_erased_correction_does_not_make_the_old_value_true_again() {
    let bot = TestBot::start().await;
    let group = bot.team();
    talk(&group).await;
    group.say("高远", "上线日期改到12月6日").await;
    let (request, _) = delivery_of(&group, "林夏", "/pilot 写个方案").await;

    erase(&group, "高远").await;
    let brief = bot.json(&request, "brief.json").await;
    let dates = brief["facts"].as_array().unwrap().iter().filter(|fact| fact["kind"] == "date");
    assert_eq!(dates.map(|date| &date["status"]).collect::<Vec<_>>(), ["superseded"]);
}

#[tokio::test]
async fn a_sources_text_goes_with_the_retention_and_the_task_can_still_be_revised() {
    let policy = Policy { keep_days: 7, ..Policy::default() };
    let (bot, path) = on_disk(Setup { policy, ..setups().await.into_iter().last().unwrap() }).await;
    let group = bot.team();
    talk(&group).await;
    group.send(group.carrying("周总", "file", "杂记.md", "玳瑁手册放在前台。".as_bytes())).await;
    delivery_of(&group, "林夏", "/pilot 方案和PPT").await;
    holds_all(&all_stored(&bot, &path).await, &["玳瑁"]);

    bot.jump(8 * DAY);
    let pruned = async {
        while all_stored(&bot, &path).await.contains("玳瑁") {
            tokio::time::sleep(std::time::Duration::from_millis(100)).await;
        }
    };
    support::eventually("no source's text is left", pruned).await;
    group.ask("林夏", "/revise 换成深色主题").await;
    group.version(2).await;
    holds_all(&group.latest_deck(), &["37万", "25%"]);
}

#[tokio::test]
async fn what_the_search_tool_found_goes_with_the_retention() {
    let web = support::SmallWeb::start().await;
    let bot = Setup { web: web.settings("tavily"), ..Setup::default() }.start().await;
    bot.team().private("林夏").ask("林夏", "/do 搜一下固态电池").await;
    let stored = async || bot.setup.blobs.list("tasks/").await.unwrap().len();
    assert_eq!(stored().await, 1);

    bot.jump(31 * DAY);
    let pruned = async {
        while stored().await > 0 {
            tokio::time::sleep(std::time::Duration::from_millis(100)).await;
        }
    };
    support::eventually("no result is left", pruned).await;
}

#[tokio::test]
async fn a_digests_heading_loses_the_keywords_that_only_they_said() {
    let (bot, path) = on_disk(Setup::default()).await;
    let group = bot.team();
    for (speaker, subject) in [("高远", "收银"), ("林夏", "海报")] {
        for (at, part) in
            ["方案", "报价", "样品", "合同", "联调", "验收", "付款"].iter().enumerate()
        {
            group.earlier(&[(speaker, &format!("{subject}那边说{part}要等到10月1{at}日才给"))]);
        }
    }
    delivery_of(&group, "林夏", "/pilot 写个方案").await;
    let headings = || group.documents()[0].headings().join("\n");
    holds_all(&headings(), &["收银"]);

    erase(&group, "高远").await;
    holds_none(&all_stored(&bot, &path).await, &["收银"]);
    holds_all(&headings(), &["海报"]);
    holds_all(&group.document(), &["10月16日"]);
}
