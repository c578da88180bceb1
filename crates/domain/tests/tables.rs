//! Tables as people and spreadsheets save them.

use larkpilot_domain::language::Language;
use larkpilot_domain::material::{Excerpt, Locator, Material, MaterialPart, PartBody};

/// A row a line, with bars between its cells.
fn read(table: &str) -> Excerpt {
    let rows = table.lines().map(|line| line.split('|').map(str::to_owned).collect()).collect();
    let at = Locator::Cell { sheet: String::new(), row: 1, column: 1 };
    let parts = vec![MaterialPart { at, body: PartBody::Table(rows) }];
    Material { name: "t.csv".into(), url: None, parts }.excerpt(1, Language::En)
}

/// Each fact's subject, series and meaning, or its words where it has no meaning.
fn facts(table: &str) -> Vec<String> {
    let facts = larkpilot_domain::extract::source_brief(&read(table)).facts.into_iter();
    let line = |fact: larkpilot_domain::facts::Fact| {
        let meaning = fact.normalized.unwrap_or_else(|| format!("“{}”", fact.value));
        format!("{} {} {meaning}", fact.subject, fact.series.unwrap_or_default())
    };
    facts.map(line).collect()
}

#[test]
fn every_spelling_of_a_number_means_the_same() {
    for [a, b, c] in [
        ["1280", "35000.5", "0.25"],
        ["1,280", "35,000.5", "0.25"],
        ["1280", "35000,5", "0,25"],
        ["1.280", "35.000,5", "0,25"],
        ["1 280", "35 000,5", "0,25"],
        ["1\u{a0}280", "35 000.5", "0.25"],
        ["1.28E+03", "3.50005E+04", "2.5E-01"],
    ] {
        let table = format!("City|Sales\nOslo|{a}\nRome|{b}\nBern|{c}");
        assert_eq!(facts(&table), ["Oslo Sales 1280", "Rome Sales 35000.5", "Bern Sales 0.25"]);
        assert!(read(&table).passages[1].text.ends_with(b), "the quote is as it was written");
    }
    assert_eq!(facts("Part|Kg\nBolt|1.280\nNut|0.5"), ["Bolt Kg 1.28", "Nut Kg 0.5"]);
    assert_eq!(facts("Class|Rooms\nArt|1,2\nGym|3")[0], "Art Rooms “1,2”");
}

#[test]
fn the_other_dates_tell_day_from_month_and_otherwise_nothing_is_guessed() {
    for (first, other, meant) in [
        ("03/11/2026", "20/11/2026", "2026-11-03"),
        ("03/11/2026", "11/20/2026", "2026-03-11"),
        ("03.11.2026", "01.12.2026", "2026-11-03"),
        ("03/11/2026", "01/12/2026", "“03/11/2026”"),
    ] {
        let table = format!("Work|Due\nBook|{first}\nPay|{other}");
        assert_eq!(facts(&table)[0], format!("Book Due {meant}"));
    }
}

#[test]
fn a_row_is_named_by_its_words_wherever_they_stand() {
    assert_eq!(
        facts("Sales|Staff|City\n90|3|Oslo\n70|4|Rome")[..2],
        ["Oslo Sales 90", "Oslo Staff 3"]
    );
    assert_eq!(facts("Year|Sales|Note\n2025|90|good\n2026|70|poor")[0], "2025 Sales 90");
    assert_eq!(facts("Age|People|Note\n30|90|\n40|70|few")[0], "30 People 90");
}

#[test]
fn group_names_over_the_header_join_it() {
    let table = "Where||Results|\nCity|Site|Sales|Staff\nOslo|Mall|90|3\n|Port|70|4";
    assert_eq!(facts(table)[2], "Oslo Port Results Sales 70");
    assert_eq!(facts("Where|Results|\nCity|Sales|Staff\nOslo|90|3")[1], "Oslo Results Staff 3");
}

#[test]
fn a_form_is_read_as_pairs_and_a_table_with_such_words_is_not() {
    let form = "Request|||\nProject|Open day|Owner|Ines\nBudget|$9,500|Venue|Hall 3";
    assert_eq!(
        facts(form),
        ["Project  “Open day”", "Owner  “Ines”", "Budget  9500", "Venue  “Hall 3”"]
    );
    assert_eq!(facts("姓 名：|苏晚\n部门：|市场\n人数：|30")[0], "姓 名  “苏晚”");
    assert_eq!(facts("Project|Details\nOwner|Ines\nBudget|900")[1], "Budget Details 900");
    assert_eq!(facts("费用名称|上海\n场地费用|3\n餐饮费用|5")[0], "场地费用 上海 3");
    assert_eq!(facts("Name|Sales|City|Staff\nAmy|90|Oslo|3")[0], "Amy Sales 90");
}

#[test]
fn a_long_report_is_kept_whole_and_a_digest_knows_when_it_leaves_some_out() {
    use larkpilot_domain::extract::{is_quoted_in_part, source_brief};
    use larkpilot_domain::limits::SOURCE_SENTENCES;
    let report = |sentences: usize, words: usize| {
        let text =
            |n| PartBody::Text(format!("Store {n} passed {}its check.", "all ".repeat(words)));
        let parts =
            (0..sentences).map(|n| MaterialPart { at: Locator::Page(1), body: text(n) }).collect();
        let mut report = Material { name: "r.txt".into(), url: None, parts };
        assert!(!report.abridge());
        report.excerpt(1, Language::En)
    };
    let short = report(400, 1);
    assert!(!is_quoted_in_part(&short) && source_brief(&short).facts.len() == 400);
    let long = report(SOURCE_SENTENCES + 1, 120);
    assert!(is_quoted_in_part(&long) && long.passages.len() > SOURCE_SENTENCES);
}
