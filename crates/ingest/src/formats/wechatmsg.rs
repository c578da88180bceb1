//! WeChatMsg's (留痕, MemoTrace) tables, with the older English header or the newer Chinese one. Its
//! text export is in `wechat_text`.

use crate::error::Problem;
use crate::raw::{RawChat, RawMessage};
use crate::table::{Header, Row, Table};
use crate::time::Stamp;
use crate::wordless::MessageKind;

pub(super) const TABLE: Table = Table { header, row };

fn header(row: &[&str]) -> Option<Header> {
    Header::naming(row, "StrContent", &["Type"])
        .or_else(|| Header::naming(row, "内容", &["消息ID", "类型", "发送人", "备注", "昵称"]))
}

fn row(row: &Row, chat: &mut RawChat) -> Result<(), Problem> {
    let kind = row.first(&["Type", "类型"]);
    if kind.is_empty() && row.text().is_empty() {
        return Ok(());
    }
    // WeChat shows the remark, which is the exporting person's own name for a contact.
    let name = row.first(&["Remark", "备注", "NickName", "昵称"]);
    let sender = chat.people.meet(row.first(&["Sender", "发送人"]), name);
    let stamp = Stamp::read(row.first(&["StrTime", "时间", "CreateTime"]), row.place)?;
    let is_reply = kind == "49" && row.first(&["SubType"]) == "57" && !row.text().starts_with('<');
    let kind = if is_reply { MessageKind::Words } else { MessageKind::of(kind) };
    chat.push_as(kind, RawMessage::new(row.place, &sender, stamp, row.text()))
}
