//! CSV files and workbooks whose columns have the usual names.

use crate::table::{Header, Table};

pub(super) const TABLE: Table = Table {
    header: Header::usual,
    row: |row, chat| chat.push_record(row.place, |field| Ok(row.field(field))),
};
