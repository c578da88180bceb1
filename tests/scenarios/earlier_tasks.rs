//! Earlier tasks as sources.

use sandbox::Message;
use support::office::cited;
use support::{Group, SITE};

use crate::bot::TestBot;

fn page(request: &Message) -> String {
    format!("{SITE}/#/t/{}", app::store::task_id(&request.id))
}

/// The card that answers this request, once it has this colour.
async fn ended(chat: &Group, request: &Message, colour: &str) -> String {
    let answers = |card: &Message| {
        card.parent_id.as_ref() == Some(&request.id) && card.colour() == Some(colour)
    };
    chat.bot_message(colour, answers).await.shown()
}

#[tokio::test]
async fn the_last_plan_is_found_by_its_words_and_cited_without_what_it_corrected() {
    let bot = TestBot::start().await;
    let group = bot.agreed();
    let first = group.say("李娜", "@LarkPilot 整理成《会员上线》方案").await;
    group.delivered().await;
    group.say("王芳", "年会预算是9万").await;
    let request = group.say("赵磊", "@LarkPilot 根据上次的方案做个PPT").await;

    ended(&group, &request, "green").await;
    let brief = bot.json(&request, "brief.json").await;
    let [name, _, url] = cited(&brief, "11月22日");
    assert_eq!([name, url], ["会员上线", &page(&first)]);
    let deck = group.read("pptx");
    assert!(deck.contains("陈晨") && !deck.contains("11月15日") && !deck.contains("9万"), "{deck}");
    assert_eq!(group.documents().len(), 1);
}

#[tokio::test]
async fn a_groups_task_reaches_its_members_in_private_and_no_other_group() {
    let bot = TestBot::start().await;
    let (group, other) = (bot.agreed(), bot.group());
    let first = group.say("李娜", "@LarkPilot 整理成方案").await;
    group.delivered().await;
    let words = format!("/pilot 把 {} 做成PPT", page(&first));

    for (chat, name) in [(&other, "李娜"), (&group.private("路人"), "路人")] {
        let card = ended(chat, &chat.say(name, &words).await, "red").await;
        assert!(card.contains("属于别的会话"), "{card}");
    }
    let private = group.private("陈晨");
    ended(&private, &private.say("陈晨", &words).await, "green").await;
    assert!(private.read("pptx").contains("11月22日"));
}
