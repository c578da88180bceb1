use domain::tools::{Edit, Entry, Fault};
use larkpilot_ingest::{edit_table, read_tables};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn edit(row: usize, column: usize, entry: Entry) -> [Edit; 1] {
    [Edit { sheet: "Sheet1".into(), row, column, entry }]
}

fn workbook() -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row_matrix(0, 0, [["名称", "备注", "数量"], ["甲", "旧", "1"]]).unwrap();
    sheet.write_formula(2, 2, "=SUM(C2:C2)").unwrap();
    book.save_to_buffer().unwrap()
}

#[test]
fn a_csv_keeps_its_separator_mark_line_ends_and_other_rows() {
    for (saved, edited) in [
        ("名称,数量\n\"甲\",1\n乙,2\n", "名称,数量\n\"甲\",1\n乙,2.5\n"),
        ("\u{feff}名称\t数量\r\n甲\t1\r\n乙\t2", "\u{feff}名称\t数量\r\n甲\t1\r\n乙\t2.5"),
        ("名称;数量\n甲;1,5\n乙;2\n", "名称;数量\n甲;1,5\n乙;2,5\n"),
    ] {
        let bytes = edit_table(saved.as_bytes(), &edit(3, 2, Entry::Number(2.5))).unwrap();
        assert_eq!(String::from_utf8(bytes).unwrap(), edited);
    }
}

#[test]
fn the_row_that_was_read_is_the_row_that_changes() {
    let saved = "十月订单\n\n名称,备注\n甲,\"两\n行\"\n\n乙,旧\n丙,旧\n".as_bytes();
    let table = read_tables("a.csv", saved).unwrap().remove(0);
    let row = table.records().matching(&[(None, "乙")])[0].0;
    let bytes = edit_table(saved, &edit(row, 2, Entry::Text("=1+1".into()))).unwrap();
    assert_eq!(bytes, "十月订单\n\n名称,备注\n甲,\"两\n行\"\n\n乙,'=1+1\n丙,旧\n".as_bytes());
}

#[test]
fn a_formula_is_not_overwritten() {
    let fault = edit_table(&workbook(), &edit(3, 3, Entry::Number(1.0)));
    assert_eq!(fault, Err(Fault::Formula("C3".into())));
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_comes_back_from_its_cell_alone(text in "[a-z甲](<|&|\"|,|;|=|]]>|_x0041_|</c>|[a-z乙]){0,8}") {
        let csv = "名称,备注,数量\n甲,旧,1\n".as_bytes().to_vec();
        for (name, saved) in [("a.xlsx", workbook()), ("a.csv", csv)] {
            let bytes = edit_table(&saved, &edit(2, 2, Entry::Text(text.clone()))).unwrap();
            let grid = read_tables(name, &bytes).unwrap().remove(0).grid;
            prop_assert_eq!(&grid[..2], [["名称", "备注", "数量"], ["甲", &text, "1"]]);
        }
    }
}
