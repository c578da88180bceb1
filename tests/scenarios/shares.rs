//! A public link shows the clean view of what its owner sees, for as long as its maker may see it.

use app::ports::MINUTE;
use serde_json::{Value, json};
use support::{Browser, Editor, Group, text_of};

use crate::bot::TestBot;

/// A delivered task's group and path, and its owner's link.
async fn shared(bot: &TestBot) -> (Group, String, String) {
    let group = bot.agreed();
    let request = group.say("李娜", "/pilot 写个方案").await;
    group.delivered().await;
    let task = format!("/api/tasks/{}", app::store::task_id(&request.id));
    let owner = Browser::logged_in(&bot.origin, &bot.sandbox, "李娜").await;
    let view = owner.post(&format!("{task}/share"), json!({"days": 1})).await.1;
    let link = view["share"]["url"].as_str().unwrap().to_owned();
    assert_eq!(Browser::new(&bot.origin).get(&link).await.status(), 200);
    (group, task, link)
}

#[tokio::test]
async fn a_link_ends_when_its_maker_leaves_the_chat() {
    let bot = TestBot::start().await;
    let (group, _, link) = shared(&bot).await;
    group.chat(|chat| chat.members.retain(|member| member.name != "李娜"));
    bot.jump(11 * MINUTE);
    assert_eq!(Browser::new(&bot.origin).get(&link).await.status(), 404);
}

#[tokio::test]
async fn a_link_outlasts_a_handover_and_still_depends_on_its_maker() {
    let bot = TestBot::start().await;
    let (group, task, link) = shared(&bot).await;
    group.member("陈晨");
    group.ask("李娜", "@LarkPilot 交给 @陈晨").await;
    group.ask("陈晨", "/accept").await;
    let owner = Browser::logged_in(&bot.origin, &bot.sandbox, "陈晨").await;
    assert_eq!(owner.json(&task).await["share"]["url"], link);

    group.chat(|chat| chat.members.retain(|member| member.name != "李娜"));
    bot.jump(11 * MINUTE);
    assert_eq!(owner.json(&task).await["share"], Value::Null);
    assert_eq!(Browser::new(&bot.origin).get(&link).await.status(), 404);
}

async fn public(bot: &TestBot, link: &str) -> String {
    Browser::new(&bot.origin).get(link).await.error_for_status().unwrap().text().await.unwrap()
}

#[tokio::test]
async fn a_public_digest_has_what_was_stated_and_no_speaker_time_or_quote() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    group.earlier(&[("赵磊", "供应商不太靠谱，报价比别家高了12万")]);
    let request = group.say("李娜", "/pilot 三件套").await;
    group.delivered().await;
    let task = format!("/api/tasks/{}", app::store::task_id(&request.id));
    let owner = Browser::logged_in(&bot.origin, &bot.sandbox, "李娜").await;
    let view = owner.post(&format!("{task}/share"), json!({"days": 1})).await.1;
    let page = public(&bot, view["share"]["url"].as_str().unwrap()).await;

    let (words, own) = (text_of(page.as_bytes()), owner.json(&format!("{task}/versions/1")).await);
    for private in ["赵磊", "王芳", "李娜", "不太靠谱", "只能给", " · 10-12", "14:0"]
    {
        assert!(own.to_string().contains(private), "the owner sees {private}");
        assert!(!page.contains(private) && !words.contains(private), "{private} in {words}");
    }
    for stated in ["11月22日", "80万", "60万", "陈晨", "原话不公开"] {
        assert!(words.contains(stated), "{stated} in {words}");
    }
}

#[tokio::test]
async fn a_link_follows_edits_and_versions_until_it_is_pinned() {
    let bot = TestBot::start().await;
    let (group, task) = support::editing::delivered(&bot.sandbox, "/pilot 三件套").await;
    let owner = Browser::logged_in(&bot.origin, &bot.sandbox, "李娜").await;
    let slides = owner.json(&format!("{task}/versions/1")).await["slides"].take();
    let editor = Editor::open(&owner, &task).await;
    editor.save(&editor.sets(slides[1]["id"].as_str().unwrap(), "removed", true)).await;
    let view = owner.post(&format!("{task}/share"), json!({"days": 1})).await.1;
    let link = view["share"]["url"].as_str().unwrap();
    let title = |at: usize| format!("<title>{}</title>", slides[at]["title"].as_str().unwrap());
    let page = public(&bot, link).await;
    assert!(!page.contains(&title(1)) && page.contains(&title(2)), "{page}");
    editor.save(&editor.types("之后加的")).await;
    assert!(public(&bot, link).await.contains("之后加的"));

    let path = format!("{task}/share/pin");
    let pin = async |pinned: bool| owner.post(&path, json!({"pinned": pinned})).await;
    let (status, refusal) = pin(true).await;
    assert!(status == 409 && refusal["error"].as_str().unwrap().contains("同步到飞书"));
    owner.post(&format!("{task}/acts"), json!({"act": "publish"})).await;
    group.card("第 2 版").await;
    let share = pin(true).await.1["share"].take();
    assert_eq!((&share["pinned"], &share["url"]), (&json!(2), &json!(link)));

    owner
        .post(&format!("{task}/acts"), json!({"act": "revise", "text": "复购率目标改成30%"}))
        .await;
    group.card("第 3 版").await;
    let page = public(&bot, link).await;
    assert!(page.contains(">25%") && !page.contains(">30%") && page.contains("之后已有新版本"));
    pin(false).await;
    let page = public(&bot, link).await;
    assert!(page.contains(">30%") && page.contains("第 3 版") && !page.contains("之后已有新版本"));
}

#[tokio::test]
async fn written_work_that_was_only_opened_can_be_pinned() {
    let bot = TestBot::with_model().await;
    let (_, task) = support::editing::delivered(&bot.sandbox, "/pilot 三件套").await;
    let owner = Browser::logged_in(&bot.origin, &bot.sandbox, "李娜").await;
    Editor::open(&owner, &task).await;
    let view = owner.post(&format!("{task}/share"), json!({"days": 1, "pinned": true})).await.1;
    assert_eq!(view["share"]["pinned"], 1, "{view}");
}
