use larkpilot_domain::draft::{Checked, Manuscript};
use larkpilot_domain::edit::{Edit, Op};
use larkpilot_domain::facts::Source;
use larkpilot_domain::request::Request;
use larkpilot_domain::review::Fault;
use larkpilot_domain::revise::Reviser;

use crate::{are_cut, check, corpus, read, stand, words};

#[test]
fn a_formula_is_worked_out_from_its_messages() {
    stand(&[
        r#"We save [$17,500](m7 "96000-78500"), or [18.2%](m7 "1-78.5/96")."#,
        r#"In all it costs [$235,500](m7 "$78,500 × 3"), or [$6,542](m7 "78500/12") a month."#,
        r#"Q3合计[683万元](s1.1-s1.3 "sum(销售额)")，完成[100.4%](s1.1-s1.3 "sum(销售额)/sum(目标)")。"#,
        r#"9月比8月多[23万元](s1.2,s1.3 "248-225")，毛利率高[2个百分点](s1.2,s1.3 "0.39-0.37")。"#,
        r#"7月比9月低[15.3%](s1.1,s1.3 "210/248-1")。"#,
        r#"故障持续[68分钟](m9 "15:10-14:02")，即[1小时8分钟](m9 "15:10-14:02")。"#,
        r#"从[11月15日](m1)改到[11月22日](m4)，推迟[7天](m1,m4 "2026-11-22-2026-11-15")。"#,
        r#"试用到[12月6日](m4,m11 "2026-11-22+14")。"#,
    ]);
}

#[test]
fn a_result_may_be_used_before_it_is_worked_out() {
    stand(&[
        "## 合计683万元\n\n月均[227.7万元](s1.1-s1.3 \"683/3\")。\n\n合计[683万元](s1.1-s1.3 \"210+225+248\")。",
    ]);
}

#[test]
fn a_slip_is_corrected_and_anything_worse_is_cut() {
    assert_eq!(
        read(r#"We save [$18,500](m7 "96000-78500")."#),
        ("We save $17,500.".into(), vec![Fault::Recomputed])
    );
    are_cut(
        Fault::Formula,
        &[
            r#"省了[$175,000](m7 "96000-78500")。"#,
            r#"省了[$21,500](m7 "100000-78500")。"#,
            r#"合计[683亿元](s1.1-s1.3 "sum(销售额)")。"#,
            r#"收入[370万](m5 "370")。"#,
            r#"目标[30%](m5 "25+5")。"#,
            r#"比值[3](m7 "96000/0")。"#,
            r#"合计[683万元](s1.1-s1.3 "sum(利润)")。"#,
        ],
    );
}

fn corrected(markdown: &str, old: &str, new: &str) -> String {
    let Checked { brief, content, problems, .. } = check(markdown);
    assert_eq!(problems, []);
    let id = brief.listed().find(|fact| fact.shown() == old).unwrap().id.clone();
    let mut reviser = Reviser {
        brief,
        content,
        request: Request::parse("方案"),
        by_rules: None,
        notices: Vec::new(),
    };
    let said =
        Source { message_id: "instruction-1".into(), quote: new.into(), ..Source::default() };
    assert_eq!(reviser.apply(&[Edit::new(Op::Value, &id, new)], &said), 0);
    words(&reviser.brief, &reviser.content)
}

#[test]
fn a_correction_reaches_every_spelling_and_every_result() {
    let price = r#"It is [$78,500](m7), or [78.5k](m7): [$17,500](m7 "96000-78500") and [18.2%](m7 "17500/96000") off."#;
    assert_eq!(corrected(price, "$78,500", "80k"), "It is $80,000, or 80k: $16,000 and 16.7% off.");

    let sales = r#"9月[248万元](s1.3)，合计[683万元](s1.1-s1.3 "sum(销售额)")。"#;
    assert_eq!(corrected(sales, "248万元", "250.5万"), "9月250.5万元，合计685.5万元。");

    let dates = r#"[11月22日](m4)上线（[Nov 22](m4)），比[11月15日](m1)晚[7天](m1,m4 "2026-11-22-2026-11-15")。"#;
    assert_eq!(corrected(dates, "11月22日", "12月6号"), "12月6日上线（Dec 6），比11月15日晚21天。");
}

#[test]
fn a_result_keeps_the_message_whose_time_it_uses() {
    let checked = check(r#"告警后[123分钟](m9,m5 "16:05-14:02")才有人提。"#);
    assert_eq!(checked.problems, []);
    let printed = Manuscript::of(&checked.content, &checked.brief, &corpus()).drafts();
    stand(&[&printed[0].markdown]);
}

#[test]
fn a_total_is_100_percent_only_where_its_shares_come_to_that() {
    let table = |rest: &str| {
        format!("| 项 | 占比 |\n|-|-|\n| 甲 | [25%](m5) |\n| 乙 | {rest} |\n| 合计 | 100% |")
    };
    stand(&[&table(r#"[75%](m5 "1-0.25")"#)]);
    assert_eq!(read(&table("[18%](m5)")).1, [Fault::Unsourced]);
}
