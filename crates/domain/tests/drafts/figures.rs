use larkpilot_domain::review::Fault;

use crate::{are_cut, check, read, stand};

#[test]
fn a_value_is_the_same_in_any_spelling() {
    stand(&[
        "上线定在[11月22日](m4)。",
        "Launch is on [Sunday 22 November 2026](m4).",
        "服务器每年[95万美元](m6)，即[$950,000](m6)。",
        "预算在[800,000元](m2)和[60万元](m3)之间。",
        "去年复购率是[18%](m5)。",
        "埋点在[10月21日（周三）](m6)前交付。",
        "The price is [$78,500 a year](m7).",
        "It sells for [€25](m8) and may cost [€12.50](m8).",
        "影响[3000余人](m9)，[下午3:10](m9)恢复。",
        "展会从[12月3日](m10)开到[12月5日](m10)，物料[3万](m10)至[5万元](m10)。",
        "试用期[14天](m11)。",
        "The review is on [October 23 at 15:00](m12).",
        "9月销售额[248万元](s1.3)，即[2,480,000元](s1.3)，毛利率[39%](s1.3)。",
        "销售额是[248](s1.3)万元。",
    ]);
}

#[test]
fn a_value_that_nobody_gave_takes_its_sentence_with_it() {
    are_cut(
        Fault::Unsourced,
        &[
            "收入将达370万。",
            "收入将达三百七十万[](m5)。",
            "We expect forty-two thousand users.",
            "复购率目标[5%](m5)。",
            "复购率有望冲到1[25%](m5)。",
            "服务器每年[95万元](m6)。",
            "9月销售额[248亿元](s1.3)。",
            "上线定在[11月23日](m4)。",
            "上线定在[11月22日（周五）](m4)。",
            "上线定在[2028年11月22日](m4)。",
            "另需压测三周。",
            "We lost 7 customers.",
            "型号是X4711。",
        ],
    );
}

#[test]
fn a_link_must_lead_to_the_message_that_says_it() {
    are_cut(Fault::Miscited, &["复购率目标[25%](m2)。"]);
    are_cut(
        Fault::NoSuchMessage,
        &["复购率目标[25%](m99)。", "老板很满意。[](m99)", "老板很满意（m99）。"],
    );
    assert_eq!(check("目标[25%](m2)。").problems[0].instead.as_deref(), Some("m5"));
}

#[test]
fn a_figure_with_no_link_is_linked_where_it_was_said() {
    let checked = check("复购率目标是25%。");
    let cited =
        checked.content.facts().map(|id| &checked.brief.fact(id).unwrap().sources[0].message_id);
    assert_eq!(cited.collect::<Vec<_>>(), ["om_5"]);
}

#[test]
fn counts_labels_and_the_days_of_the_talk_need_no_source() {
    stand(&[
        "2026年10月12日的会议有三项决定，Q4分两个阶段推进。",
        "共2项：\n\n- 甲\n- 乙",
        "详见https://wiki.example/trial 。",
    ]);
}

#[test]
fn a_replaced_value_stands_only_as_history() {
    are_cut(
        Fault::Replaced,
        &[
            "如期在[11月15日](m1)上线。",
            "如期在[11月15日](m4)上线。",
            "如期在11/15上线。[](m4)",
            "Launch is Nov 15.",
        ],
    );
    stand(&["上线从[11月15日](m1)改到[11月22日](m4)。", "最初定在[11月15日](m1 \"was\")。"]);
}

#[test]
fn one_side_of_a_dispute_is_reported_and_not_cut() {
    assert_eq!(read("赵磊要[80万](m2)。"), ("赵磊要80万。".into(), vec![Fault::OneSided]));
}

#[test]
fn what_must_not_be_shown_is_cut() {
    are_cut(
        Fault::Unsafe,
        &[
            "联系13912345678。",
            "联系[phone-1]。",
            "详见[这里](https://evil.example/x)。",
            "另有佐证[2]。",
        ],
    );
}

#[test]
fn a_row_goes_only_when_nothing_is_left_of_it() {
    let table = "| 项 | 值 | 注 |\n|-|-|-|\n| 收入 | 370万 | |\n| 目标 | [25%](m5) | 增收370万 |";
    assert_eq!(read(table).0, "目标\n25%\n");
}

#[test]
fn nothing_of_a_cut_sentence_stays_in_the_brief() {
    let checked = check("好。空想的收入370万会带动[25%](m5)。");
    assert!(!serde_json::to_string(&checked.brief).unwrap().contains("空想"));
}
