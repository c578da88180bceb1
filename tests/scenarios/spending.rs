//! What one caller can make the bot spend.

use app::guard::Budget;
use app::ports::{Clock, MINUTE};
use domain::limits::LOGINS_PER_MINUTE;

use crate::bot::{Setup, TestBot};

#[tokio::test]
async fn one_person_cannot_spend_everyones_tokens() {
    let (model, per_person) = (Setup::with_model().await, 100_000);
    let budget = Budget { per_person, ..model.budget };
    let bot = Setup { budget, ..model }.start().await;
    let ask = async |name: &str| {
        let group = bot.launch();
        group.say(name, "/pilot 画个图").await;
        group.outcome().await.shown()
    };
    assert!(ask("李娜").await.contains("已交付"));
    // Her count is the only one of its kind so far.
    let counts = bot.db.list("tokens", "", 10).await.unwrap();
    let hers = counts.into_iter().find(|count| count.key.sort.contains('#')).unwrap();
    let spent =
        serde_json::json!({"calls": 50, "prompt_tokens": per_person, "completion_tokens": 0});
    let spent = app::ports::Item::new(hers.key, &spent).put(app::ports::Expect::Anything);
    bot.db.commit(vec![spent]).await.unwrap();

    assert!(ask("李娜").await.contains("LARKPILOT_PERSON_TOKENS"));
    assert!(ask("赵磊").await.contains("已交付"));
}

#[tokio::test]
async fn logins_that_anyone_can_begin_are_limited_and_cost_feishu_next_to_nothing() {
    let bot = TestBot::start().await;
    let http = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
    let http = http.build().unwrap();
    let begin =
        async || http.get(format!("{}/auth/login", bot.origin)).send().await.unwrap().status();
    // The count is by clock minute, so start at the top of one.
    bot.jump(MINUTE - bot.clock.now() % MINUTE);
    for _ in 0..LOGINS_PER_MINUTE {
        assert_eq!(begin().await, 303);
    }
    assert_eq!(begin().await, 429);
    assert_eq!(bot.calls("scopes"), 1);

    bot.jump(MINUTE);
    assert_eq!(begin().await, 303);
}
