use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet};

use crate::{assert_refused, launch, read};

#[test]
fn separators_headers_and_titles_make_no_difference() {
    for table in [
        "sender,time,text\n张三,2026-11-20 09:30,{1}\nAmy Li,2026-11-20 14:05,{2}\n",
        "\u{feff}sep=;\r\n消息内容;发送人;发送时间(UTC+8)\r\n{1};张三;2026/11/20 9:30\r\n;;\r\n{2};Amy Li;2026/11/20 14:05",
        "项目群\n导出人\t王五\n\nDATE\tTime\t From \tMessage\n20.11.2026\t09:30\t张三\t{1}\n20.11.2026\t2:05 pm\tAmy Li\t{2}\t",
        "发送人,时间,内容\nsender,time,text\nAmy Li,1795154700000,{2}\n# page 2\n张三,1795138200000,{1}\n合计,,",
        "|name|time|text|\n|---|---|---|\n|张三|2026-11-20 09:30|{1}|\n|Amy Li|14:05|{2}|",
    ] {
        let text = table.replace("{1}", "上线改到11月22日").replace("{2}", "\"好的\n预算：50万\"");
        assert_eq!(read("chat.csv", &text), launch(), "{text}");
    }
}

#[test]
fn a_row_that_would_lose_text_is_refused() {
    let table = |rows| format!("sender,text\na,\"x\ny\"\n\n{rows}");
    assert_refused("c.csv", table("b,预算12,000"), &["line 5", "this row has 3", "double quotes"]);
    assert_refused("c.csv", table("b,first\nsecond"), &["line 6", "double quotes"]);
    assert_refused("c.csv", table("b,\"open\nc,swallowed\n"), &["line 5", "never closed"]);
    assert_refused("c.csv", table(",who said this"), &["line 5", "no sender"]);
    assert_refused("c.csv", "张三,09:30,你好", &["no header row", "发送人,时间,内容"]);
}

fn chat_sheet<'a>(workbook: &'a mut Workbook, name: &str) -> &'a mut Worksheet {
    let sheet = workbook.add_worksheet().set_name(name).unwrap();
    sheet.write(0, 0, "项目群聊天记录").unwrap();
    sheet.write_row(2, 1, ["发送人", "内容", "日期", "时间"]).unwrap();
    let day = ExcelDateTime::from_ymd(2026, 11, 20).unwrap();
    for (row, message) in [3, 5].into_iter().zip(launch()) {
        let time = message.time.unwrap();
        let clock = ExcelDateTime::from_hms(time.hour() as u16, time.minute() as u8, 0).unwrap();
        sheet.write_row(row, 1, [message.sender, message.text]).unwrap();
        sheet.write_with_format(row, 3, &day, &Format::new().set_num_format("d/m/yy")).unwrap();
        sheet.write_with_format(row, 4, &clock, &Format::new().set_num_format("h:mm")).unwrap();
    }
    sheet
}

#[test]
fn a_later_sheet_with_date_cells_and_a_far_stray_cell_is_read() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "说明").unwrap();
    chat_sheet(&mut workbook, "记录").write(1_048_575, 16_383, "x").unwrap();
    assert_eq!(read("chat.xlsx", workbook.save_to_buffer().unwrap()), launch());
}

#[test]
fn workbook_errors_name_the_sheet() {
    let mut workbook = Workbook::new();
    chat_sheet(&mut workbook, "记录").write(5, 3, "改天").unwrap();
    let bytes = workbook.save_to_buffer().unwrap();
    assert_refused("chat.xlsx", &bytes, &["sheet \"记录\", row 6", "\"改天\""]);
    assert_refused("chat.xlsx", &bytes[..bytes.len() / 2], &["damaged"]);

    let mut workbook = Workbook::new();
    chat_sheet(&mut workbook, "一月");
    chat_sheet(&mut workbook, "二月");
    assert_refused("chat.xlsx", workbook.save_to_buffer().unwrap(), &["\"一月\" and \"二月\""]);
}
