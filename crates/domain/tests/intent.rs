use larkpilot_domain::chat::Message;
use larkpilot_domain::content::Deliverable::{self, Deck, Diagram, Document};
use larkpilot_domain::intent::{ImpliedRequest, WINDOW, judge, same_topic};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases");

fn case_file(name: &str) -> String {
    std::fs::read_to_string(format!("{CASES}/{name}")).unwrap()
}

fn talk(texts: &[impl AsRef<str>]) -> Vec<Message> {
    let message = |(at, text): (usize, &str)| Message {
        id: at.to_string(),
        sender: ["许岚", "方旭"][at % 2].to_owned(),
        time: None,
        text: text.to_owned(),
        reply_to: None,
    };
    texts.iter().map(AsRef::as_ref).enumerate().map(message).collect()
}

fn talk_in(case: &Value) -> Vec<Message> {
    let messages = case["messages"].as_array().unwrap().iter();
    talk(&messages.map(|message| message["text"].as_str().unwrap()).collect::<Vec<_>>())
}

fn implied(texts: &[&str]) -> Option<ImpliedRequest> {
    judge(&talk(texts)).request
}

/// The messages that voice a wish, as a bot finds them that judges each one on arrival.
fn offers(chat: &[Message]) -> Vec<&str> {
    let wishes = (1..=chat.len()).filter_map(|end| judge(&chat[..end]).request);
    let mut places: Vec<_> = wishes.map(|implied| implied.message).collect();
    places.sort_unstable();
    places.dedup();
    places.into_iter().map(|at| chat[at].text.as_str()).collect()
}

#[test]
fn labelled_wishes_are_heard_and_mentions_are_not() {
    for (file, least_percent) in [("intent.jsonl", 97), ("intent-more.jsonl", 90)] {
        let cases: Vec<Value> =
            case_file(file).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        for label in [true, false] {
            let labelled: Vec<_> = cases.iter().filter(|case| case["task"] == label).collect();
            let is_missed = |case: &&&Value| judge(&talk_in(case)).request.is_some() != label;
            let missed: Vec<_> =
                labelled.iter().filter(is_missed).map(|case| &case["id"]).collect();
            let right = labelled.len() - missed.len();
            assert!(right > 0 && right * 100 >= labelled.len() * least_percent, "{missed:?}");
        }
    }
}

#[test]
fn under_one_in_a_thousand_lines_of_small_talk_brings_an_offer() {
    let text = case_file("small-talk.txt");
    let lines: Vec<_> = text.lines().collect();
    assert!(lines.len() >= 1200);
    // The second order gives each line neighbours from other subjects.
    for stride in [1, 37] {
        let order: Vec<_> = (0..lines.len()).map(|at| lines[at * stride % lines.len()]).collect();
        let chat = talk(&order);
        let offers = offers(&chat);
        assert!(offers.len() * 1000 < lines.len(), "{offers:?}");
    }
}

#[test]
fn talk_about_work_seldom_brings_an_offer() {
    let (mut messages, mut offered) = (0, 0);
    for file in std::fs::read_dir(format!("{CASES}/chats")).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        if name.ends_with(".chat.json") {
            let chat =
                talk_in(&serde_json::from_str(&case_file(&format!("chats/{name}"))).unwrap());
            messages += chat.len();
            offered += offers(&chat).len();
        }
    }
    assert!(offered > 0 && offered * 40 < messages, "{offered} of {messages}");
}

#[test]
fn a_wish_names_its_forms() {
    let cases: [(&str, &[Deliverable]); 7] = [
        ("得做个复盘ＰＰＴ！", &[Deck]),
        ("把这个文档做成幻灯片吧", &[Deck]),
        ("写个文档，再画个流程图", &[Document, Diagram]),
        ("写个文档吧，不用做PPT", &[Document]),
        ("We NEED a deck about the plan", &[Deck]),
        ("审批流程绕晕了 能画出来就好了", &[Diagram]),
        ("下周答辩，咱们还没准备", &[]),
    ];
    for (text, forms) in cases {
        assert_eq!(
            implied(&[text]).map(|implied| implied.deliverables).as_deref(),
            Some(forms),
            "{text}"
        );
    }
}

#[test]
fn a_wish_has_the_talks_own_topic_or_none() {
    for (text, topic) in [
        ("下周一要给老板汇报会员项目，得弄个PPT", Some("会员项目")),
        ("can someone make a deck about the Q3 roadmap", Some("Q3 roadmap")),
        ("得做个PPT", None),
    ] {
        assert_eq!(implied(&[text]).unwrap().topic.as_deref(), topic, "{text}");
    }
}

#[test]
fn a_source_is_talk_that_is_pointed_to_or_a_link() {
    assert!(implied(&["把刚才讨论的整理成文档"]).unwrap().has_source);
    assert!(implied(&["https://example.com/a?b=1", "得做个PPT"]).unwrap().has_source);
    assert!(!implied(&["得做个PPT"]).unwrap().has_source);
}

#[test]
fn a_later_message_ends_a_wish_or_leaves_it() {
    for reply in
        ["算了", "不用做了", "我已经做好了", "我来做", "小王在做了", "下周再说", "never mind"]
    {
        assert_eq!(implied(&["得做个PPT", reply]), None, "{reply}");
    }
    for reply in ["好", "不用太长", "数据已经齐了", "中午吃啥", "文档不用写"] {
        assert_eq!(
            implied(&["得做个PPT", reply]).map(|implied| implied.message),
            Some(0),
            "{reply}"
        );
    }
}

#[test]
fn a_time_several_people_and_a_link_do_not_suffice() {
    assert_eq!(implied(&["周五下午三点截止", "https://example.com/a", "收到", "明天见"]), None);
}

#[test]
fn only_the_last_messages_and_the_ends_of_a_long_one_are_read() {
    let mut texts = vec!["嗯"; WINDOW];
    texts.insert(0, "得做个PPT");
    assert_eq!(implied(&texts), None);
    texts.push("得做个PPT");
    assert_eq!(implied(&texts).unwrap().message, WINDOW + 1);
    let padding = "嗯。".repeat(100_000);
    assert!(implied(&[&format!("{padding}得做个PPT")]).is_some());
    assert_eq!(implied(&[&format!("{padding}得做个PPT。{padding}")]), None);
}

#[test]
fn topics_are_the_same_by_their_subject_and_not_their_form() {
    assert!(same_topic("会员项目", "得给会员项目做个PPT"));
    assert!(same_topic("Q3 roadmap", "the q3 Roadmap deck"));
    assert!(same_topic("得做个PPT", "做个ppt吧"));
    assert!(!same_topic("会员项目", "搬迁项目"));
    assert!(!same_topic("Q3 roadmap", "Q4 budget"));
    assert!(!same_topic("得做个PPT", "会员项目"));
}

/// Any characters, mixed with words that the rules know.
fn any_text() -> impl Strategy<Value = String> {
    let piece = "\\PC{0,3}|[ ,?@\\n'-]|得|要|做|写|不|个|了|还没|成|页|会|总结|PPT|图|老板|need |a |deck |https://";
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_talk_gets_a_reason_and_a_wish_lies_in_the_window(
        texts in prop::collection::vec(any_text(), 0..20),
    ) {
        let judgement = judge(&talk(&texts));
        prop_assert!(!judgement.reasons.is_empty());
        if let Some(implied) = judgement.request {
            prop_assert!((texts.len().saturating_sub(WINDOW)..texts.len()).contains(&implied.message));
        }
    }

    #[test]
    fn sameness_is_reflexive_and_symmetric(a in any_text(), b in any_text()) {
        prop_assert!(same_topic(&a, &a));
        prop_assert_eq!(same_topic(&a, &b), same_topic(&b, &a));
    }
}
