use larkpilot_domain::chat::Message;
use larkpilot_domain::command::{Command, Verb};
use larkpilot_domain::language::Language;
use larkpilot_domain::limits::{LINKS, QUERY_CHARS};
use larkpilot_domain::request::Extra::{Debate, Outlines, Research, Swarm};
use larkpilot_domain::request::Request;
use larkpilot_domain::research::{AvailableInput, Inquiry, query};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn a_request_turns_on_only_the_stages_that_it_orders() {
    for (text, stages, topic) in [
        ("/research 固态电池", &[Research][..], Some("固态电池")),
        ("@资料员 帮我查一下固态电池，做成PPT", &[Research], Some("固态电池")),
        ("请调研一下欧洲充电桩市场并写成报告", &[Research], Some("欧洲充电桩市场")),
        ("Please research heat pumps and make a deck", &[Research], Some("heat pumps")),
        ("整理成方案，再上网查一下资料", &[Research], None),
        ("调研一下这个方案", &[Research], None),
        ("/swarm Should we open a warehouse?", &[Swarm], Some("Should we open a warehouse")),
        ("写个方案，对比几个提纲，加一场辩论", &[Outlines, Debate], None),
        ("把用户调研整理成文档", &[], None),
        ("写个辩论赛的方案", &[], None),
        ("Research findings into a deck", &[], None),
        ("写个方案，不要辩论一下", &[], None),
        ("做个关于固态电池的PPT", &[], Some("固态电池")),
    ] {
        let extras = Request::parse(text).extras;
        assert_eq!((&extras.stages()[..], extras.topic.as_deref()), (stages, topic), "{text}");
    }
}

#[test]
fn neither_a_call_nor_a_link_decides_the_language_or_the_form() {
    let request = Request::parse("/researcher 电池 https://example.com/slides/a_(b).html。");
    assert_eq!((request.language, request.pages), (Language::Zh, None));
    assert_eq!(request.deliverables, Request::parse("文档").deliverables);
    assert_eq!(request.extras.links, ["https://example.com/slides/a_(b).html"]);
    assert_eq!(Command::parse("/debate", false).unwrap().language, None);
    assert_eq!(Command::parse("调研一下电池，先出提纲", true).unwrap().verb, Verb::Plan);
    assert_eq!(Command::in_reply("调研一下他们的报价"), None);
}

#[test]
fn talk_is_set_aside_only_for_a_topic_that_it_does_not_cover() {
    let talk = ["上线日期定在11月15日", "推广预算要80万"].map(|text| Message {
        id: text.into(),
        sender: "李娜".into(),
        time: None,
        text: text.into(),
        reply_to: None,
    });
    for (text, handed, can_search, alone) in [
        ("做个关于固态电池的PPT", false, true, Some(true)),
        ("做个关于固态电池的PPT", false, false, None),
        ("做个关于固态电池的PPT", true, true, None),
        ("做个关于固态电池的PPT，不要联网", false, true, None),
        ("@撰稿人 做个关于固态电池的PPT", false, true, None),
        ("做个关于推广预算的PPT", false, true, None),
        ("写个会员体系方案", false, true, None),
        ("make a deck about marketing costs", false, true, None),
        ("调研一下推广预算", false, true, Some(false)),
        ("调研一下固态电池", false, false, Some(true)),
    ] {
        let inquiry = Inquiry::of(
            &Request::parse(text),
            AvailableInput { messages: &talk, has_material: handed, can_search },
        );
        assert_eq!(inquiry.map(|inquiry| inquiry.alone), alone, "{text}");
    }
}

#[test]
fn a_query_holds_no_personal_data_link_or_order_to_the_engine() {
    let words = "!! 电池 13800001234 [email-1] @李娜 https://a.example/?x=1 !g 成本";
    assert_eq!(query(words).unwrap(), "电池 g 成本");
    assert_eq!(query("[phone-1] ？"), None);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_words_give_bounded_extras(text in "(\\PC|/swarm |@researcher|调研一下|关于|https://a.example/|İ|\n|，){0,14}") {
        let extras = Request::parse(&text).extras;
        prop_assert!(extras.links.len() <= LINKS && extras.links.iter().all(|link| text.contains(link)));
        prop_assert!(extras.topic.is_none_or(|topic| topic.chars().count() <= QUERY_CHARS));
        prop_assert!(query(&text).is_none_or(|query| !query.contains("https://a.example/")));
    }
}
