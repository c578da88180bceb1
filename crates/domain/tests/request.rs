use larkpilot_domain::content::Deliverable::{Deck, Diagram, Document};
use larkpilot_domain::content::Theme;
use larkpilot_domain::language::Language;
use larkpilot_domain::request::{Request, Shape, Window};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn only_the_deliverables_asked_for_are_made() {
    for (ask, expected) in [
        (
            "把这两天聊的整理成会员上线方案，再出一份给老板看的PPT和开卡流程图",
            &[Document, Deck, Diagram][..],
        ),
        ("做一份Q3销售复盘PPT，各区的数据要有图", &[Deck]),
        ("把这个方案做成ＰＰＴ", &[Deck]),
        ("写个纪要，不要PPT", &[Document]),
        ("画个审批的图", &[Diagram]),
        ("三件套", &[Document, Deck, Diagram]),
        ("a plan document and a deck", &[Document, Deck]),
        ("don't make slides, write minutes", &[Document]),
        ("PPT就不用了，写个方案", &[Document]),
        ("不用做流程图和PPT", &[Document]),
        ("三件套，不要流程图", &[Document, Deck]),
        ("a deck without a diagram or doc", &[Deck]),
        ("不要太长的PPT，别忘了流程图", &[Deck, Diagram]),
        ("no more than 8 slides", &[Deck]),
        ("a timeline please", &[Diagram]),
        ("整理成纪要\n李娜：PPT下周做，按《采购办法》走", &[Document]),
        ("发布\n请做成PPT", &[Deck]),
        ("整理一下", &[Document]),
        ("出一份改版brief和review用的slides，onboarding画个flow", &[Document, Deck, Diagram]),
        ("make a deck about the hiring plan", &[Deck]),
        ("a plan doc and slides, no diagram", &[Document, Deck]),
        ("diagram of how the doctor plans a visit", &[Diagram]),
    ] {
        assert_eq!(Request::parse(ask).deliverables, expected, "{ask}");
    }
}

#[test]
fn the_request_names_the_work() {
    for (ask, title) in [
        ("把这两天聊的整理成会员上线方案，再出一份PPT", Some("会员上线方案")),
        ("做一份8页的Q3销售复盘PPT", Some("Q3销售复盘")),
        ("写一份故障复盘文档，带上流程图", Some("故障复盘")),
        ("把换供应商的事整理成汇报材料", Some("换供应商汇报")),
        ("做个关于年会的PPT", Some("年会")),
        ("写个文档，标题叫《冬季菜单》", Some("冬季菜单")),
        ("Turn this into a hiring plan doc and a short deck", Some("Hiring plan")),
        ("make a 6-slide deck about the office move", Some("Office move")),
        ("把今天的讨论整理成方案", None),
        ("做个给老板看的PPT", None),
        ("做一份8-10页的PPT", None),
        ("做个PPT，重点讲“预算”", None),
        ("做个PPT，标题是会员上线", Some("会员上线")),
        ("make a deck called Q4 Review", Some("Q4 Review")),
        ("make a deck for the boss", None),
    ] {
        assert_eq!(Request::parse(ask).title.as_deref(), title, "{ask}");
    }
}

#[test]
fn pages_shape_theme_window_and_language_are_read() {
    for (ask, pages) in [
        ("做8页PPT", Some(8)),
        ("十二页的幻灯片", Some(12)),
        ("an eight-slide deck", Some(8)),
        ("一页纸和PPT", None),
        ("做个PPT，每个议题一页", None),
        ("做个PPT，最后一页放风险", None),
        ("做个PPT，放2张照片", None),
        ("make a deck, one slide per topic", None),
        ("a twenty-five slide deck", Some(25)),
        ("一百页PPT", Some(100)),
        ("做个PPT\n6页", Some(6)),
    ] {
        assert_eq!(Request::parse(ask).pages, pages, "{ask}");
    }
    assert_eq!(Request::parse("写一份故障复盘").shape, Shape::PostMortem);
    assert_eq!(Request::parse("Meeting minutes please").shape, Shape::Minutes);
    assert_eq!(Request::parse("深色主题的PPT").theme, Theme::Dark);
    assert_eq!(Request::parse("不要深色主题，做PPT").theme, Theme::Indigo);
    assert_eq!(Request::parse("PPT").language, Language::Zh);
    assert_eq!(Request::parse("a deck on dark mode").theme, Theme::Indigo);
    assert_eq!(Request::parse("总结昨天和今天的讨论").window, Some(Window::SinceYesterday));
    assert_eq!(Request::parse("做个PPT，今天下班前给我").window, None);
    assert_eq!(Request::parse("I need a deck today").window, None);
    assert_eq!(Request::parse("summarize today's talk").window, Some(Window::Today));
    assert_eq!(Request::parse("做个 review 用的 slides").language, Language::Zh);
    assert_eq!(Request::parse("做个英文版PPT").language, Language::En);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_words_make_a_request_for_something(text in "(\\PC|PPT|整理成|页|十|9|不要|把|的事| deck )*") {
        let request = Request::parse(&text);
        prop_assert!(!request.deliverables.is_empty());
        prop_assert_ne!(request.pages, Some(0));
    }
}
