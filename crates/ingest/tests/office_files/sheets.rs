use domain::material::{Omission, PartBody, Unreadable};
use larkpilot_ingest::{read_material, read_tables};
use rust_xlsxwriter::{Format, FormatScript, Formula, Shape, Workbook, Worksheet};

use crate::{fixture, lines, read};

/// A row a line, with bars between its cells.
pub fn workbook(rows: &str, change: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    for (line, row) in rows.lines().zip(0..) {
        for (cell, column) in line.split('|').zip(0..) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, cell).unwrap(),
            };
        }
    }
    change(sheet);
    workbook.save_to_buffer().unwrap()
}

pub fn shown(number: f64, code: &str) -> String {
    let format = Format::new().set_num_format(code);
    let file = workbook("a", |sheet| {
        sheet.write_with_format(0, 1, number, &format).unwrap();
    });
    match &read_material("a.xlsx", &file).unwrap().parts[0].body {
        PartBody::Table(rows) => rows[0][1].clone(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn formats_show_what_a_spreadsheet_does() {
    let cases = [
        (1_285_600.0, r"0\.0,", "128.6"),
        (1_285_600.0, "0!.0,", "128.6"),
        (1_285_600.0, "#,##0,", "1,286"),
        (25_600.0, r#"[>=10000]0\.0,"万";0"#, "2.6万"),
        (1.0, r#"[=1]"是";"否""#, "是"),
        (1.005, "0.00", "1.01"),
        (0.5, "#.##", "0.5"),
        (5.0, "#.##", "5"),
        (0.1 + 0.2, "General", "0.3"),
        (5.5, r#"General"元""#, "5.5元"),
        (12.0, r#"0"%""#, "12%"),
        (-12.5, "0.00;[Red]0.00", "-12.50"),
        (-1200.0, "_($* #,##0_);_($* (#,##0)", "-$1,200"),
        (5.0, ";;;", ""),
        (46_082.0, "d/m/yy", "2026-03-01"),
        (46_082.0, "mmm-yy", "Mar 2026"),
        (46_082.5, "yyyy/m/d h:mm", "2026-03-01 12:00"),
    ];
    let read = cases.map(|(number, code, _)| (code, shown(number, code)));
    assert_eq!(read, cases.map(|(_, code, text)| (code, text.to_owned())));
}

#[test]
fn what_is_hidden_parts_no_table() {
    let file = workbook(
        "Item|Price|Cost|Owner|Stock\nA|9|1|Amy|3\nB|8|2|Bo|4\nC|open|3|Cy|none",
        |sheet| {
            sheet.set_row_hidden(2).unwrap().set_column_hidden(2).unwrap();
        },
    );
    let rows = ["A · Price 9 · Owner Amy · Stock 3", "C · Price open · Owner Cy · Stock none"];
    assert_eq!(lines("a.xlsx", &file), rows);
    assert!(!read_tables("a.xlsx", &file).unwrap()[0].grid.concat().contains(&"Cost".to_owned()));
}

#[test]
fn a_spacer_column_parts_no_table_and_a_title_joins_none() {
    let spaced = "City|2025||2026|Plan\nOslo|9||8|7\nRome|6||5|4";
    assert_eq!(lines("a.csv", spaced.replace('|', ",").as_bytes()).len(), 2);
    let file = workbook("\nCity|Sales||Way|Orders\nOslo|9||App|80\nRome|6", |sheet| {
        sheet.merge_range(0, 0, 0, 4, "Q3", &Format::new()).unwrap();
    });
    assert_eq!(lines("a.xlsx", &file), ["Oslo · Sales 9", "Rome · Sales 6", "App · Orders 80"]);
}

#[test]
fn runs_text_boxes_and_figures_merged_across_are_read() {
    let (plain, raised) = (Format::new(), Format::new().set_font_script(FormatScript::Superscript));
    let file = workbook("Item|Q1|Q2\nR&D\nRent", |sheet| {
        sheet.write_rich_string(1, 1, &[(&plain, "10"), (&raised, "6")]).unwrap();
        sheet.merge_range(2, 1, 2, 2, "", &plain).unwrap().write(2, 1, 30).unwrap();
        sheet.insert_shape(5, 0, &Shape::textbox().set_text("Rent rises 5% in May")).unwrap();
    });
    assert_eq!(
        lines("a.xlsx", &file),
        ["R&D · Q1 10⁶", "Rent · Q1、Q2 30", "Rent rises 5% in May"]
    );
}

#[test]
fn a_zero_that_a_library_saved_for_a_formula_is_no_value() {
    let with = |formula: Formula| {
        let file = workbook("Item|Count|Sum\nA|4", |sheet| {
            sheet.write_formula(1, 2, formula).unwrap();
        });
        (
            lines("a.xlsx", &file).concat(),
            read("a.xlsx", &file).omissions.contains(&Omission::Formulas),
        )
    };
    assert_eq!(with(Formula::new("B2*3")), ("A · Count 4".to_owned(), true));
    assert_eq!(
        with(Formula::new("B2*3").set_result("12")),
        ("A · Count 4 · Sum 12".to_owned(), false)
    );
}

#[test]
fn a_long_sheet_is_totalled_from_unrounded_numbers() {
    let file = workbook("Order|Amount", |sheet| {
        let whole = Format::new().set_num_format("#,##0");
        for row in 1..=2000 {
            sheet.write(row, 0, format!("A{row}")).unwrap();
            sheet.write_with_format(row, 1, 1.4, &whole).unwrap();
        }
    });
    assert_eq!(lines("a.xlsx", &file)[1], "合计 · Amount 2800");
}

#[test]
fn an_xls_is_read_as_what_it_holds() {
    let page =
        "<table><tr><td>City</td><td>Sales</td></tr><tr><td>Oslo</td><td>9</td></tr></table>";
    for text in [page, "City\tSales\nOslo\t9"] {
        assert_eq!(lines("a.xls", text.as_bytes()), ["Oslo · Sales 9"]);
    }
    assert_eq!(read_material("a.xls", &fixture("hidden.xls")[..1500]), Err(Unreadable::Corrupt));
}
