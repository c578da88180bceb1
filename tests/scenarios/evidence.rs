//! The forwarded document is clean, and a citation on the site opens its message among its neighbours.

use app::ports::MINUTE;
use serde_json::Value;
use support::{Browser, Group};

use crate::bot::TestBot;

const CITED: &str = "上线日期定在11月22日，大家按这个排";

/// Returns the small talk that follows the cited message.
async fn talk(group: &Group) -> sandbox::Message {
    group.earlier(&[
        ("赵磊", "早"),
        ("赵磊", "来了"),
        ("王喆", "电话13812345678"),
        ("李娜", CITED),
    ]);
    let aside = group.say("陈晨", "哈哈哈哈").await;
    group.say("王喆", "复购率目标25%").await;
    aside
}

async fn context_of(browser: &Browser, version: &str) -> String {
    let version = browser.json(version).await;
    let mut citations = version["citations"].as_array().unwrap().iter();
    let cited = citations.find(|cited| cited["quote"].as_str().unwrap().contains("11月22日"));
    cited.unwrap()["context"].as_str().unwrap().to_owned()
}

async fn texts(browser: &Browser, context: &str) -> Vec<String> {
    let text = |message: &Value| message["text"].as_str().unwrap().to_owned();
    browser.json(context).await["messages"].as_array().unwrap().iter().map(text).collect()
}

#[tokio::test]
async fn a_citation_opens_its_whole_message_among_those_that_still_stand() {
    let bot = TestBot::start().await;
    let group = bot.group();
    let aside = talk(&group).await;
    let request = group.say("李娜", "/pilot 写个方案").await;
    group.delivered().await;
    let document = group.document();
    assert!(document.contains("11月22日") && document.contains("[1]"), "{document}");
    assert!(!document.contains("现行"), "{document}");

    let task = format!("/api/tasks/{}", app::store::task_id(&request.id));
    let reader = bot.browser("赵磊").await;
    let context = context_of(&reader, &format!("{task}/versions/1")).await;
    let around = ["来了", "电话[phone-1]", CITED, "哈哈哈哈", "复购率目标25%"];
    assert_eq!(texts(&reader, &context).await, around);
    assert_eq!(reader.json(&context).await["messages"][2]["cited"], true);
    assert_eq!(bot.browser("路人").await.get(&context).await.status(), 404);
    for nothing in ["0", "99"] {
        assert_eq!(
            reader.get(&format!("{task}/versions/1/citations/{nothing}")).await.status(),
            404
        );
    }
    let page = reader.download(&format!("{task}/versions/1/files/index.html")).await;
    assert!(!String::from_utf8(page).unwrap().contains("哈哈"), "a stored file outlives a recall");

    bot.sandbox.recall(&aside.id).await.unwrap();
    group.say("李娜", "@LarkPilot 标题改成会员方案").await;
    group.version(2).await;
    for version in ["1", "2", "live"] {
        let context = context_of(&reader, &format!("{task}/versions/{version}")).await;
        let texts = texts(&reader, &context).await;
        assert!(texts.contains(&CITED.into()) && !texts.contains(&"哈哈哈哈".into()), "{texts:?}");
    }
}

#[tokio::test]
async fn a_private_task_shows_no_more_of_a_group_that_its_owner_has_left() {
    let bot = TestBot::start().await;
    let group = bot.group();
    group.chat(|chat| chat.name = "会员项目群".into());
    talk(&group).await;
    let private = group.private("李娜");
    let request = private.say("李娜", "把会员项目群的讨论写个方案").await;
    private.delivered().await;
    let owner = bot.browser("李娜").await;
    let version = format!("/api/tasks/{}/versions/1", app::store::task_id(&request.id));
    let context = context_of(&owner, &version).await;
    assert!(texts(&owner, &context).await.contains(&CITED.into()));

    group.chat(|chat| chat.members.retain(|member| member.name != "李娜"));
    bot.jump(11 * MINUTE);
    assert_eq!(owner.get(&version).await.status(), 200);
    assert_eq!(owner.get(&context).await.status(), 404);
}
