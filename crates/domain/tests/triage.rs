use larkpilot_domain::triage::Level::{self, P0, P1, P2, P3};
use larkpilot_domain::triage::{
    MessageContext, Reading, Reason, Scores, SenderRole, Thresholds, Triage, triage,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases/triage.jsonl");
const ROLES: [SenderRole; 6] = [
    SenderRole::Superior,
    SenderRole::Vip,
    SenderRole::Peer,
    SenderRole::Occasional,
    SenderRole::Unknown,
    SenderRole::Bot,
];

fn direct(role: SenderRole) -> MessageContext<'static> {
    MessageContext { role, direct: true, members: 2, ..MessageContext::default() }
}

fn group(role: SenderRole) -> MessageContext<'static> {
    MessageContext { role, members: 12, ..MessageContext::default() }
}

fn judged(text: &str, setting: MessageContext) -> Triage {
    triage(&Reading::of(text), &setting, Thresholds::default())
}

#[track_caller]
fn assert_levels(setting: MessageContext, cases: &[(&str, Level)]) {
    for (text, level) in cases {
        assert_eq!(judged(text, setting).level, *level, "{text}");
    }
}

#[test]
fn the_cases_reach_their_targets() {
    let (mut all, mut right, mut near) = (0, 0, 0);
    for line in std::fs::read_to_string(CASES).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let setting = MessageContext {
            role: serde_json::from_value(case["sender_role"].clone()).unwrap(),
            direct: case["chat"] == "direct",
            members: serde_json::from_value(case["members"].clone()).unwrap(),
            mentioned: case["mentioned"] == true,
            whitelisted: case["whitelisted"] == true,
            working_on: case["working_on"].as_str().unwrap(),
            ..MessageContext::default()
        };
        let label: Level = serde_json::from_value(case["level"].clone()).unwrap();
        let answer = judged(case["text"].as_str().unwrap(), setting);
        assert!(label != P0 || answer.level <= P1, "held: {line}");
        all += 1;
        right += usize::from(answer.level == label);
        near += usize::from(answer.near.is_some());
    }
    assert!(right * 100 >= all * 85, "{right} of {all} are right");
    assert!((all * 2..all * 9).contains(&(near * 100)), "{near} of {all} are near a line");
}

#[test]
fn harm_counts_unless_it_is_negated_settled_or_supposed() {
    assert_levels(
        direct(SenderRole::Peer),
        &[
            ("数据库被删了", P0),
            ("不紧急", P2),
            ("线上宕机了", P0),
            ("昨晚线上宕机了，已经恢复了", P2),
            ("线上宕机了，还没恢复", P0),
            ("刚修好了，结果线上又宕机了", P0),
            ("下周演练一下数据库宕机", P2),
            ("ＰＲＯＤ IS DOWN", P0),
            ("prod is down and still not fixed", P0),
            ("not an emergency, the prod dashboard has a typo", P2),
        ],
    );
}

#[test]
fn a_deadline_outweighs_no_rush_only_if_it_is_near() {
    assert_levels(
        direct(SenderRole::Superior),
        &[
            ("不急，今天下班前发我就行", P1),
            ("不急，下周三下午发我就行", P2),
            ("No rush, but please sign it by 5pm", P1),
        ],
    );
}

#[test]
fn an_unknown_message_is_told_only_if_it_is_meant_for_the_person() {
    let text = "那个蓝色的老周挪去东边靠墙那排了";
    assert_eq!(judged(text, direct(SenderRole::Peer)).level, P1);
    assert!(judged(text, group(SenderRole::Peer)).level >= P2);
}

#[test]
fn a_direct_request_is_told_at_once() {
    assert_levels(direct(SenderRole::Superior), &[("OKR 进度更新一下", P1)]);
    assert_levels(direct(SenderRole::Peer), &[("can you push the fix before midnight please", P1)]);
}

#[test]
fn caps_hold_against_any_shift() {
    let raised = |setting| MessageContext { shift: 0.2, ..setting };
    let notice = "报销流程有调整，详见文档";
    assert_levels(raised(group(SenderRole::Peer)), &[(notice, P1), ("哈哈哈", P3)]);
    assert_levels(raised(group(SenderRole::Bot)), &[(notice, P2)]);
    assert_levels(
        raised(MessageContext { broadcast: true, ..group(SenderRole::Peer) }),
        &[(notice, P2)],
    );
    assert_levels(raised(direct(SenderRole::Unknown)), &[("限时特惠，点击领取", P3)]);
    for everyone in ["@所有人", "@All", "＠all"] {
        let capped = judged(&format!("{everyone} {notice}"), raised(group(SenderRole::Peer)));
        assert_eq!((capped.level, capped.near), (P2, None));
        assert!(capped.reasons.contains(&Reason::Broadcast));
    }
    assert!(
        !judged("@Allen 文档更新了", group(SenderRole::Peer)).reasons.contains(&Reason::Broadcast)
    );
}

#[test]
fn an_emergency_escapes_the_caps_and_is_never_held() {
    let outage = "[告警] 支付网关不可用，已持续3分钟";
    assert_levels(group(SenderRole::Bot), &[(outage, P0)]);
    let lowered = MessageContext { shift: -0.2, broadcast: true, ..group(SenderRole::Unknown) };
    assert_levels(lowered, &[(outage, P1), ("仓库着火了", P0)]);
}

#[test]
fn the_whitelist_is_always_p0() {
    let answer =
        judged("哈哈", MessageContext { whitelisted: true, shift: -0.2, ..group(SenderRole::Bot) });
    assert_eq!((answer.level, answer.reasons[0], answer.near), (P0, Reason::Whitelisted, None));
}

#[test]
fn feedback_moves_a_level_and_says_so() {
    let text = "今天帮我看下这份合同";
    for (shift, level) in [(0.15, P0), (0.0, P1), (-0.15, P2)] {
        let answer = judged(text, MessageContext { shift, ..direct(SenderRole::Peer) });
        assert_eq!(answer.level, level);
        assert_eq!(answer.reasons[0] == Reason::Feedback, level != P1);
    }
}

#[test]
fn the_lines_are_settings() {
    let lines = Thresholds { p0: 0.9, p1: 0.7, p2: 0.3 };
    assert_eq!(
        triage(&Reading::of("今天帮我看下合同"), &direct(SenderRole::Peer), lines).level,
        P2
    );
}

#[test]
fn the_work_in_hand_and_recent_contact_add_weight() {
    let total = |setting| judged("结算接口的字段改了", setting).total;
    let plain = group(SenderRole::Peer);
    assert!(total(MessageContext { working_on: "写结算接口", ..plain }) > total(plain));
    assert_eq!(total(MessageContext { working_on: "做海报", ..plain }), total(plain));
    assert!(total(MessageContext { contacts: Some(30), ..plain }) > total(plain));
}

#[test]
fn reasons_put_the_text_before_the_sender() {
    use Reason::*;
    let reasons = |text, setting| judged(text, setting).reasons;
    let asked = reasons("下班前把排期发我", direct(SenderRole::Superior));
    assert_eq!(asked, [AsksYou, DueToday, Superior, Direct]);
    assert_eq!(reasons("线上支付全挂了", group(SenderRole::Peer)), [Emergency]);
    assert_eq!(reasons("接口的问题已经修好了", group(SenderRole::Peer)), [Resolved]);
    assert_eq!(reasons("@老周 接口文档发我一份", group(SenderRole::Peer)), [ForOthers]);
}

#[test]
fn only_the_first_2000_characters_are_read() {
    let start = "字".repeat(2000);
    assert_eq!(Reading::of(&format!("{start}着火了")), Reading::of(&start));
}

fn any_text() -> impl Strategy<Value = String> {
    let words =
        "不 紧急 线上 挂了 着火 好了 今天 下周 帮我 哈哈 限时 @所有人 ， ？ [ ] 5 down not it's";
    let word = prop::sample::select(words.split(' ').map(String::from).collect::<Vec<_>>());
    prop::collection::vec(prop_oneof![3 => word, 1 => ".{0,3}"], 0..12).prop_map(|all| all.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_message_is_scored_and_a_higher_shift_never_lowers_it(
        (text, working_on) in (any_text(), any_text()),
        role in prop::sample::select(&ROLES[..]),
        (direct, mentioned, broadcast) in any::<(bool, bool, bool)>(),
        (members, contacts) in any::<(u32, Option<u32>)>(),
        (shift, rise) in (-0.3f32..0.3, 0f32..0.3),
    ) {
        let working_on = &working_on;
        let setting = MessageContext {
            role, direct, members, mentioned, broadcast, working_on, contacts, shift,
            whitelisted: false,
        };
        let answer = judged(&text, setting);
        let Scores { role, contact, content, relevance, time, channel } = answer.scores;
        for score in [role, contact, content, relevance, time, channel, answer.total] {
            prop_assert!((0.0..=1.0).contains(&score));
        }
        prop_assert!((1..=4).contains(&answer.reasons.len()));
        prop_assert_ne!(answer.near, Some(answer.level));
        let raised = judged(&text, MessageContext { shift: shift + rise, ..setting });
        prop_assert!(raised.level <= answer.level);
    }
}
