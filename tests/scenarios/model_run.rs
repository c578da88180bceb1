//! A model's own replies to a whole chat, played back by purpose. They are right, so anything that
//! is dropped or sent for repair here is a false alarm.

use serde_json::{Value, json};

use crate::bot::TestBot;

const CHAT: &str = include_str!("../cases/chats/membership-launch.chat.json");
const EXPECTED: &str = include_str!("../cases/chats/membership-launch.expect.json");
const REPLIES: [(&str, &str); 4] = [
    ("deck", include_str!("../fixtures/model-run/deck.json")),
    ("document", include_str!("../fixtures/model-run/document.json")),
    ("read", include_str!("../fixtures/model-run/read.json")),
    ("review", include_str!("../fixtures/model-run/review.json")),
];

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[tokio::test]
async fn a_recorded_run_passes_whole_in_four_calls() {
    let bot = TestBot::with_model().await;
    for (purpose, reply) in REPLIES {
        bot.model().says(purpose, parsed(reply));
    }
    let (group, expected) = (bot.group(), parsed(EXPECTED));
    for message in parsed(CHAT)["messages"].as_array().unwrap() {
        group.earlier(&[(text(&message["sender"]), text(&message["text"]))]);
    }
    let request = group.say("简晓岚", &format!("/pilot {}", text(&expected["ask"]))).await;
    group.delivered().await;

    assert_eq!(bot.model().calls(), REPLIES.map(|(purpose, _)| purpose));
    let manifest = bot.json(&request, "manifest.json").await;
    let summary = ["mode", "facts", "corrections", "disputes", "notices"].map(|key| &manifest[key]);
    assert_eq!(json!(summary), json!(["model", 20, 3, 1, []]));
    assert_eq!(manifest["review"]["rounds"], 1);
    let question = &bot.json(&request, "brief.json").await["questions"][0];
    assert_eq!(question["text"], "推广预算按80万还是55万执行？");
    assert_eq!(question["decider"], "老板");

    let (document, deck) = (group.document(), group.read("pptx"));
    assert!(document.contains("会员体系定于11月23日上线，首批覆盖杭州24家门店"));
    assert!(deck.contains("推广预算80万还是55万，请老板拍板") && deck.contains("是老储值用户？"));
    for absent in expected["absent"].as_array().unwrap().iter().map(text) {
        assert!(!document.contains(absent) && !deck.contains(absent), "{absent}");
    }
}
