use crate::{check, read};

#[test]
fn decisions_requirements_and_risks() {
    check(&[
        ("甲> 根因是连接池耗尽", "根因=连接池耗尽"),
        ("甲> 夜间模式这期做吗 | 乙> 不做", "夜间模式=不做"),
        ("Ann> the venue is Corn Exchange", "Venue=Corn Exchange"),
        ("甲> 赠品必须有质检报告", "赠品=赠品必须有质检报告"),
        ("甲> 我担心梅雨季影响基坑开挖", "梅雨季=梅雨季影响基坑开挖"),
    ]);
}

#[test]
fn small_talk_stays_out_of_facts_and_quotes() {
    check(&[("甲> 奶茶18元一杯 有人拼吗", ""), ("Ann> lunch at 12:30, pizza is $15", "")]);
    let brief = read("甲> 困死了[捂脸] 展位费￥68,000，有事打[phone-1]");
    assert_eq!(brief.facts.len(), 1);
    assert_eq!(brief.facts[0].sources[0].quote, "展位费￥68,000");
}

#[test]
fn only_unanswered_questions_stay_open() {
    let open = |talk| read(talk).questions.into_iter().map(|q| q.text).collect::<Vec<_>>();
    assert_eq!(open("甲> 老会员积分要不要迁移？ | 乙> 不清楚"), ["老会员积分要不要迁移？"]);
    assert_eq!(open("甲> 老会员积分要不要迁移？ | 乙> 要的"), [""; 0]);
}

#[test]
fn the_topic_comes_from_the_opening() {
    let topic = read("甲> 早 | 乙> 滨江店开业的事今天捋一下 | 甲> 开业定11月8号").topic;
    assert_eq!(topic.as_deref(), Some("滨江店开业"));
}

#[test]
fn chatter_on_any_topic_is_known_by_its_lack_of_ties() {
    check(&[
        ("Ann> rent is $3,000 | Bob> my sister ran 26 miles", "Rent=$3,000"),
        ("甲> 房租3万 | 乙> 我表弟结婚随了800块", "房租=3万"),
    ]);
    assert!(read("甲> 房租3万 | 乙> 谁把我的杨枝甘露喝了").questions.is_empty());
}

#[test]
fn a_source_loses_only_the_clause_with_personal_data() {
    use larkpilot_domain::language::Language;
    use larkpilot_domain::material::{Locator, Material, Matter, Part};

    for (sentence, kept) in [
        ("包车费用是6800元，司机电话[phone-1]。", &["包车费用是6800元"][..]),
        ("司机电话[phone-1],包车费用是6,800元", &["包车费用是6,800元"]),
        ("押金500元（打到[card-1]），12月9日出发", &["押金500元", "12月9日出发"]),
        ("The coach costs $1,680, call the driver on [phone-1].", &["The coach costs $1,680"]),
        ("Everyone must wear a helmet; questions to [email-1]", &["Everyone must wear a helmet"]),
        ("如有问题，请拨打[phone-1]。", &[]),
        ("If you need a receipt, write to [email-1].", &[]),
    ] {
        let parts = vec![Part { at: Locator::Page(1), body: Matter::Text(sentence.into()) }];
        let excerpt = Material { name: "a.txt".into(), url: None, parts }.excerpt(1, Language::En);
        let facts = larkpilot_domain::extract::source_brief(&excerpt).facts;
        assert_eq!(facts.iter().map(|fact| &fact.text).collect::<Vec<_>>(), kept);
        assert!(facts.iter().all(|fact| !fact.sources[0].quote.contains('[')), "{sentence}");
    }
}
