use larkpilot_domain::command::{Command, TABLE, Verb};
use larkpilot_domain::compose::Heading;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn verb(text: &str) -> Verb {
    Command::parse(text, true).unwrap().verb
}

fn wide(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_ascii_graphic() { char::from_u32(c as u32 + 0xfee0).unwrap() } else { c })
        .collect()
}

#[test]
fn every_row_works_by_slash_and_in_words_in_any_case_and_width() {
    for row in TABLE {
        let slashes = row.slashes.iter().map(|slash| format!("/{slash} 做个PPT"));
        for text in slashes.chain(row.examples.map(str::to_owned)) {
            for variant in [text.to_uppercase(), wide(&text), format!(" {text}。"), text.clone()] {
                assert_eq!(verb(&variant), row.verb, "{variant}");
            }
            assert_eq!(Command::parse(&text, false).is_some(), text.starts_with('/'), "{text}");
        }
    }
}

#[test]
fn a_commands_word_inside_a_request_is_no_command() {
    for (text, expected) in [
        ("把项目进度整理成文档", Verb::WriteUp),
        ("写个活动取消的复盘", Verb::WriteUp),
        ("做个质量报告PPT", Verb::WriteUp),
        ("make a status report", Verb::WriteUp),
        ("好的，帮我做个PPT", Verb::WriteUp),
        ("谢谢，再画个图", Verb::WriteUp),
        ("辛苦总结一下今天的讨论", Verb::WriteUp),
        ("好的，生成PPT", Verb::WriteUp),
        ("ok, write it up", Verb::WriteUp),
        ("OKR讨论总结成文档", Verb::WriteUp),
        ("据此做 PPT", Verb::WriteUp),
        ("整理得不错", Verb::Thank),
        ("取消这个PPT", Verb::Cancel),
        ("cancel the deck", Verb::Cancel),
        ("PPT的进度如何", Verb::Status),
        ("文档打不开", Verb::Status),
        ("继续生成PPT", Verb::Go),
        ("开始整理", Verb::Go),
        ("提纲没问题，确认", Verb::Go),
        ("Yes please", Verb::Yes),
        ("哈哈哈", Verb::Unknown),
        ("先暂停一下吧", Verb::Pause),
        ("PPT好了没", Verb::Status),
        ("谢谢，PPT不错", Verb::Thank),
        ("Hi!", Verb::Greet),
        ("/deploy now", Verb::Unknown),
        ("/planet", Verb::Unknown),
        ("", Verb::Help),
    ] {
        assert_eq!(verb(text), expected, "{text}");
    }
    assert_eq!(Command::parse("/deploy now", false), None);
    assert_eq!(Command::parse("／PILOT：做个PPT", false).unwrap().text, "做个PPT");
    assert_eq!(Command::parse("补充：预算：70万", true).unwrap().text, "预算：70万");
}

#[test]
fn a_request_that_opens_like_a_revision_is_a_request() {
    let requests = [
        "不要PPT，写成《研修安排》文档就行",
        "PPT不要了，只要文档",
        "不要文档，做成PPT",
        "不要太长，写成纪要",
        "不要PPT只要文档",
        "Drop the deck, just write a doc",
        "Make slides",
        "Please create slides",
        "Make eight slides",
        "make 8 slides, use the dark theme",
    ];
    let revisions = [
        "不要第3页，文档写短一点",
        "不要风险那一节",
        "去掉风险，文档写短一点",
        "Make it 8 slides",
        "Make slides 3 and 4 a table",
        "Make the slides shorter",
        "Drop slide 2, just keep the deck short",
    ];
    for (texts, expected) in [(&requests[..], Verb::WriteUp), (&revisions, Verb::Revise)] {
        assert_eq!(
            texts.iter().filter(|text| verb(text) != expected).collect::<Vec<_>>(),
            [&""; 0]
        );
    }
}

#[test]
fn an_outline_is_matched_by_words_first_and_then_by_number() {
    let shown = ["结论", "时间线", "分工"].map(String::from);
    let read = Heading::read("1. 分工\n2、排期\n- 结论\n\n2.0 版本\n分工", &shown);
    let read: Vec<_> =
        read.iter().map(|heading| (&*heading.text, heading.was.as_deref())).collect();
    assert_eq!(
        read,
        [
            ("分工", Some("分工")),
            ("排期", Some("时间线")),
            ("结论", Some("结论")),
            ("2.0 版本", None)
        ]
    );
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_words_to_the_bot_are_some_command(text in "(\\PC|/|／|pilot|offers |补充|：|\n|İ|1\\. ){0,12}") {
        prop_assert!(text.contains(Command::parse(&text, true).unwrap().text));
        let shown = ["pilot".to_owned(), "补充".to_owned()];
        let kept = Heading::read(&text, &shown);
        for heading in shown {
            prop_assert!(kept.iter().filter(|kept| kept.was.as_ref() == Some(&heading)).count() <= 1);
        }
    }
}
