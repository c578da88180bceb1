//! Links in what people type, and what a request says of its sources.

use larkpilot_domain::content::Deliverable::{Deck, Document};
use larkpilot_domain::language::Language;
use larkpilot_domain::link::{Target, links_in, without_links};
use larkpilot_domain::request::Request;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const TOKEN: &str = "Iow7sNNEphp3WbtnbCscPqabcef";

#[test]
fn a_link_keeps_its_token_and_its_tab_and_nothing_else() {
    let text = format!(
        "看https://acme.feishu.cn/base/{TOKEN}?table=tbl1&from=share&view=vew2，和[周报](https://a.sg.larksuite.com/wiki/{TOKEN}#part)。"
    );
    let links: Vec<_> = links_in(&text).collect();
    assert_eq!([links[0].target, links[1].target], [Target::Base, Target::Wiki]);
    assert_eq!(links[0].url, format!("https://acme.feishu.cn/base/{TOKEN}?table=tbl1&view=vew2"));
    assert_eq!((links[0].tab.as_deref(), &*links[1].token), (Some("tbl1"), TOKEN));
    assert_eq!(without_links(&text), "看 ，和 。");
    for host in ["feishu.cn.example.com", "notfeishu.cn", "feishu.cn@example.com"] {
        assert_eq!(links_in(&format!("https://{host}/docx/{TOKEN}")).count(), 0, "{host}");
    }
}

#[test]
fn a_source_is_no_deliverable_and_says_whether_the_talk_is_meant() {
    let link = format!("https://acme.feishu.cn/minutes/{TOKEN}");
    for (words, talk, earlier) in [
        (format!("做个PPT {link}"), false, None),
        (format!("根据这份报告做个PPT {link}"), false, None),
        (format!("结合这个文档和讨论做个PPT {link}"), true, None),
        (format!("Make a deck from this report {link}"), false, None),
        ("把上次的方案做成PPT".to_owned(), false, Some(Document)),
        ("Update the last deck".to_owned(), true, Some(Deck)),
        ("把上次的方案讨论做成PPT".to_owned(), true, None),
    ] {
        let request = Request::parse(&words);
        assert_eq!(request.language == Language::En, words.is_ascii(), "{words}");
        assert_eq!((request.wants_chat_too(), request.earlier_work()), (talk, earlier), "{words}");
        assert!(request.deliverables == [Deck] || words.contains("方案讨论"), "{words}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn a_link_is_found_in_any_words(before in "\\PC{0,20}", token in "[A-Za-z0-9]{24,27}", after in "[，。 ）一-龥]{0,5}") {
        let text = format!("{before}https://acme.feishu.cn/docx/{token}{after}");
        prop_assert_eq!(links_in(&text).map(|link| link.token).collect::<Vec<_>>(), [token]);
    }
}
