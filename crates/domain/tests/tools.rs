use larkpilot_domain::tools::{Entry, Fault, Home, Table, Topic, topics};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn table(text: &str) -> Table {
    let grid = text.lines().map(|row| row.split('|').map(str::to_owned).collect()).collect();
    Table { book: "订单".into(), name: String::new(), home: Home::File, top: 1, grid }
}

fn totals(text: &str) -> Result<Vec<(String, f64)>, Fault> {
    let table = table(text);
    let records = table.records();
    let (by, of) = (records.column("地区")?, records.column("金额")?);
    Ok(records.totals(&records.rows, by, Some(of))?.groups)
}

#[test]
fn a_request_names_its_kind_of_tool() {
    for (text, topic) in [
        ("看看我的未读邮件", Topic::Mail),
        ("Email the supplier that we accept", Topic::Mail),
        ("Send li@example.com an email saying it ships", Topic::Mail),
        ("总结一下我的新邮件", Topic::Mail),
        ("Create a meeting with Gao tomorrow at 3", Topic::Calendar),
        ("What meetings do I have tomorrow", Topic::Calendar),
        ("我明天有会吗", Topic::Calendar),
        ("邀请高远参加明天三点的评审会", Topic::Calendar),
        ("我明天有什么安排", Topic::Calendar),
        ("下个月的日程", Topic::Calendar),
        ("Book a review with Ann on Friday", Topic::Calendar),
        ("把待办建成飞书任务", Topic::Tasks),
        ("在 Wiki 里搜报销制度", Topic::Wiki),
        ("按地区汇总销售额", Topic::Table),
    ] {
        assert!(topics(text).contains(&topic), "{text}");
    }
}

#[test]
fn a_deliverable_about_such_things_is_no_order() {
    for text in [
        "做一份邮件营销方案的PPT",
        "把安排评审会的讨论整理成文档",
        "按地区汇总销售额，做成PPT",
        "把第3页改成表格",
        "I need a deck on our new email product",
        "给我一份PPT，讲一下新邮件系统",
        "Summarize the discussion about the new email campaign",
        "Research new email marketing tools",
        "总结一下今天的讨论，列出下周有什么安排",
        "梳理约定的评审流程",
        "加一节：下周日程",
        "把方案里的第三天日程删掉",
        "按优先级汇总今天的讨论",
        "Is the report available yet",
        "Make a deck on my calendar app",
    ] {
        assert_eq!(topics(text), [], "{text}");
    }
}

#[test]
fn a_table_as_people_keep_it_totals_like_a_clean_one() {
    let clean = totals("地区|金额\nEast|12000\n华南|300\nEast|-500");
    assert_eq!(clean, Ok(vec![("East".into(), 11500.0), ("华南".into(), 300.0)]));
    for kept in [
        "十月订单|\n|\n地区|金额（元）\nEast|1.2万\n华南|３００\n|\nEAST |(500)\n合计|11800",
        "地区|金额\nEast|¥12,000.00\n地区|金额\n华南|300元\neast|−500\n华北|-",
    ] {
        assert_eq!(totals(kept), clean, "{kept}");
    }
}

#[test]
fn what_cannot_be_added_is_named() {
    let fault = Fault::NotANumber { row: 3, text: "待定".into() };
    assert_eq!(totals("地区|金额\n华东|1\n华南|待定"), Err(fault));
    assert_eq!(totals("地区|金额\n华东|$1\n华南|¥2"), Err(Fault::MixedUnits));
    assert!(matches!(totals("地区|金额A|金额B\n华东|1|2"), Err(Fault::NoColumn(..))));
}

#[test]
fn codes_and_formulas_stay_text() {
    let table = table("名称|数量\n甲|1");
    for text in ["007", "13800001234", "=1+1", "70万"] {
        assert_eq!(table.records().entry(1, text), Entry::Text(text.into()));
    }
    assert_eq!(table.records().entry(1, "1,200"), Entry::Number(1200.0));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::default() })]

    #[test]
    fn groups_add_up_to_the_column(rows in prop::collection::vec((0..30u8, -99_999..99_999i32), 1..60)) {
        let lines = rows.iter().map(|(group, amount)| format!("\n区{group}|{amount}"));
        let table = table(&format!("地区|金额{}", lines.collect::<String>()));
        let records = table.records();
        let totals = records.totals(&records.rows, 0, Some(1)).unwrap();
        let sum = f64::from(rows.iter().map(|(_, amount)| amount).sum::<i32>());
        prop_assert_eq!((totals.sum, totals.rows), (sum, rows.len()));
        prop_assert_eq!(totals.groups.iter().map(|(_, sum)| sum).sum::<f64>() + totals.others_sum, sum);
    }

    #[test]
    fn the_subject_of_a_deck_never_calls_a_tool(subject in "(\\PC|发邮件|我的日程|飞书任务|改成|İ){0,8}") {
        prop_assert_eq!(topics(&format!("做一份PPT：{subject}")), []);
    }
}

#[test]
fn a_header_of_two_rows_names_each_column_by_both_and_is_in_no_total() {
    let merged = [
        "地区|金额|\n|2025|2026\n华东|1|2",
        "年报\n地区|金额|金额\n地区|2025|2026\n华东|1|2",
        "地区|金额|||\n|2025|2026|2027|2028\n华东|1|2|3|4",
    ];
    for text in merged {
        assert!(matches!(totals(text), Err(Fault::NoColumn(..))), "which year, in {text}");
        let table = table(text);
        let records = table.records();
        let (by, of) = (records.column("地区").unwrap(), records.column("金额 2026").unwrap());
        let totals = records.totals(&records.rows, by, Some(of)).unwrap();
        assert_eq!(totals.groups, [("华东".to_owned(), 2.0)]);
    }
    assert_eq!(totals("地区|金额|\n华东|1|补录").unwrap(), [("华东".to_owned(), 1.0)]);
}
