use crate::{check, read};

#[test]
fn what_matters_is_quoted_as_a_whole_sentence() {
    check(&[
        ("甲> 根因是连接池耗尽", "\"根因是连接池耗尽"),
        ("甲> 我担心梅雨季影响基坑开挖", "\"我担心梅雨季影响基坑开挖"),
        ("甲> 采茶工要多少 | 乙> 80人", "\"采茶工要多少; \"80人"),
        ("Ann> We could rent for $900. Just kidding.", "\"We could rent for $900. Just kidding"),
    ]);
}

#[test]
fn small_talk_and_personal_data_stay_out() {
    check(&[
        ("甲> 奶茶18元一杯 有人拼吗", ""),
        ("Ann> lunch at 12:30, pizza is $15", ""),
        ("甲> 房租3万 | 乙> 我表弟结婚随了800块", "房租=3万"),
        (
            "Ann> rent is $3,000 | Bob> A fox got into the allotment and dug up 30 leeks",
            "Rent=$3,000",
        ),
        ("甲> 展位费谈下来￥68,000，有事打[phone-1]", "\"展位费谈下来￥68,000"),
    ]);
}

#[test]
fn a_long_talk_is_cut_into_topics_that_keep_its_order() {
    let about =
        |thing: &str| (1..=6).map(|n| format!("Ann> {thing} came to ${n}00")).collect::<Vec<_>>();
    let facts = read(&[about("lighting"), about("catering")].concat().join(" | ")).facts;
    let topics: Vec<_> = facts.iter().map(|fact| &*fact.subject).collect();
    assert_eq!(topics, [["Lighting"; 6], ["Catering"; 6]].concat());
    assert!(facts.iter().zip(1..).all(|(fact, n)| fact.sources[0].message_id == format!("m{n}")));
}

#[test]
fn a_source_loses_only_the_clause_with_personal_data() {
    use larkpilot_domain::language::Language;
    use larkpilot_domain::material::{Locator, Material, MaterialPart, PartBody};

    for (sentence, kept) in [
        ("包车费用是6800元，司机电话[phone-1]。", &["包车费用是6800元"][..]),
        ("司机电话[phone-1],包车费用是6,800元", &["包车费用是6,800元"]),
        ("押金500元（打到[card-1]），12月9日出发", &["押金500元", "12月9日出发"]),
        ("The coach costs $1,680, call the driver on [phone-1].", &["The coach costs $1,680"]),
        ("Everyone must wear a helmet; questions to [email-1]", &["Everyone must wear a helmet"]),
        ("如有问题，请拨打[phone-1]。", &[]),
        ("If you need a receipt, write to [email-1].", &[]),
    ] {
        let parts =
            vec![MaterialPart { at: Locator::Page(1), body: PartBody::Text(sentence.into()) }];
        let excerpt = Material { name: "a.txt".into(), url: None, parts }.excerpt(1, Language::En);
        let facts = larkpilot_domain::extract::source_brief(&excerpt).facts;
        assert_eq!(facts.iter().map(|fact| &fact.text).collect::<Vec<_>>(), kept);
        assert!(facts.iter().all(|fact| !fact.sources[0].quote.contains('[')), "{sentence}");
    }
}
