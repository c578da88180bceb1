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
