//! Totals and formulas over a table that is too long to list.

use larkpilot_domain::draft::{Checked, Corpus, Draft, Manuscript};
use larkpilot_domain::facts::Brief;
use larkpilot_domain::language::Language;
use larkpilot_domain::material::{Excerpt, Locator, Material, MaterialPart, Omission, PartBody};
use larkpilot_domain::review::Fault;

use crate::{frame, words};

/// Every third order is from 华东 and for 3万, and the others are for 1.5万. The first 300 are from January.
fn orders(change: impl Fn(&mut Vec<Vec<String>>)) -> Material {
    let order = |n: usize| {
        let (region, amount) =
            if n.is_multiple_of(3) { ("华东", "3") } else { ("华南", "1.5") };
        format!("SO{n},2026-0{}-15,{region},138{n:08},{amount}", if n < 300 { 1 } else { 2 })
    };
    let lines =
        ["订单号,日期,区域,电话,金额（万元）".to_owned()].into_iter().chain((0..900).map(order));
    let lines = lines.chain(["合计,,,,1800".to_owned()]);
    let mut rows = lines.map(|line| line.split(',').map(str::to_owned).collect()).collect();
    change(&mut rows);
    let at = Locator::Cell { sheet: "订单".into(), row: 1, column: 1 };
    Material {
        name: "a.xlsx".into(),
        url: None,
        parts: vec![MaterialPart { at, body: PartBody::Table(rows) }],
    }
}

fn excerpt(mut material: Material) -> Excerpt {
    assert!(!material.abridge());
    material.redact_long_tables();
    material.excerpt(1, Language::Zh)
}

fn corpus() -> Corpus {
    let stored = serde_json::to_string(&excerpt(orders(|_| {}))).unwrap();
    Corpus::new(&[], &[serde_json::from_str(&stored).unwrap()])
}

fn check(corpus: &Corpus, markdown: &str) -> Checked {
    let brief = Brief::new(Vec::new(), Vec::new());
    Manuscript::new(&[Draft::new(markdown)]).check(corpus, &brief, &frame())
}

#[test]
fn a_writer_sees_totals_and_the_first_rows() {
    let listing = corpus().listing();
    for line in [
        "s1.1 全表共900行",
        "合计 · 金额（万元） 1800\n",
        "2026-01 · 金额（万元） 600 · 行数 300",
        "华东 · 金额（万元） 900 · 行数 300",
        "前60行（共900行）",
    ] {
        assert!(listing.contains(line), "{line} in {listing}");
    }
    assert!(listing.contains("SO59 ") && !listing.contains("SO60 ") && !listing.contains("按电话"));
    let read = excerpt(orders(|_| {}));
    assert!(read.omissions.contains(&Omission::Rows));
    assert!(!serde_json::to_string(&read).unwrap().contains("13800000899"));
}

#[test]
fn code_gives_the_result_of_a_formula_over_every_row() {
    let corpus = corpus();
    for (written, formula, result) in [
        ("1800万元", "sum(金额)", "1800万元"),
        ("0万元", "sum(金额, 区域=华东, 日期=2026-02)", "600万元"),
        ("0.00亿元", "sum(金额（万元）, 区域!=华东)", "0.09亿元"),
        ("0单", "count(金额>2, 日期<2026-02-01)", "100单"),
        ("0.0万元", "avg(金额)", "2.0万元"),
        ("0.0%", "count(区域=华东)/count()", "33.3%"),
        ("0万元", "sum(金额, 日期=2026-02)-sum(金额, 日期=2026-01)", "600万元"),
    ] {
        let checked = check(&corpus, &format!("结果是[{written}](s1.1 \"{formula}\")。"));
        let Checked { brief, content, problems, .. } = checked;
        assert_eq!(words(&brief, &content), format!("结果是{result}。"), "{formula}: {problems:?}");
        let kept = brief.facts.iter().find_map(|fact| fact.formula.as_ref()).unwrap();
        assert_eq!(kept.expression, formula, "so that the saved draft can be checked again");
    }
}

#[test]
fn a_formula_that_names_nothing_is_cut() {
    let corpus = corpus();
    for formula in
        ["sum(利润)", "sum(金额, 区域=华北)", "sum(金额, 区域!=华北)", "sum(区域)", "sum(金额)+77"]
    {
        let Checked { problems, .. } = check(&corpus, &format!("是[5万元](s1.1 \"{formula}\")。"));
        assert!(problems.iter().any(|problem| problem.fault == Fault::Formula), "{formula}");
    }
}

#[test]
fn a_column_with_a_figure_that_cannot_be_read_is_not_totalled() {
    let total = |cell: &str| {
        let mut read = excerpt(orders(|rows| rows[700][4] = cell.to_owned()));
        read.passages.retain(|passage| passage.section.ends_with("全表"));
        read.passages
            .into_iter()
            .map(|passage| passage.text)
            .find(|text| text.starts_with("合计 · 金额"))
    };
    assert_eq!(total("n/a").unwrap(), "合计 · 金额（万元） 1797");
    assert_eq!(total("约3到4"), None);
}

#[test]
fn the_cells_of_long_tables_are_shared_out() {
    let (mut room, mut first, mut second) = (4000, orders(|_| {}), orders(|_| {}));
    assert!(!first.keep_cells(&mut room) && second.keep_cells(&mut room));
}
