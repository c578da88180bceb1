use crate::{assert_refused, launch, read};

const FIRST: &str =
    r#"{"sender":"张三","time":"2026-11-20T09:30:00+08:00","text":"上线改到11月22日"}"#;
const SECOND: &str = r#"{"sender":"Amy Li","time":"2026-11-20 14:05","text":"好的\r\n预算：50万"}"#;

#[test]
fn wrapped_bare_and_line_by_line_are_the_same_chat() {
    for text in [
        format!(r#"{{"name":"项目群","messages":[{FIRST},{SECOND}]}}"#),
        format!(r#"{{"msg":"ok","Data":{{"Items":[{FIRST},{SECOND}]}}}}"#),
        format!("[{FIRST},{SECOND}]"),
        format!("{FIRST}\r\n\r\n{SECOND}"),
    ] {
        assert_eq!(read("chat.txt", &text), launch(), "{text}");
    }
}

#[test]
fn newest_first_is_turned_round_before_ids_are_given() {
    assert_eq!(read("chat.json", format!("[{SECOND},{FIRST}]")), launch());
}

#[test]
fn other_key_names_are_read_and_the_surest_wins() {
    let text = r#"[
        {"userId":"u1","Sender_Name":"张三","createdAt":1795138200,"CONTENT":"上线改到11月22日"},
        {"from":{"id":7,"name":"Amy Li"},"日期":"2026/11/20","时间":"14:05","内容":"好的\n预算：50万"}]"#;
    assert_eq!(read("chat.json", text), launch());
}

#[test]
fn numeric_ids_keep_every_digit() {
    let text = r#"[{"id":73000000000000000000001,"sender":"a","text":42},
                   {"id":2.0,"sender":"b","text":"y","replyTo":73000000000000000000001}]"#;
    let messages = read("chat.json", text);
    assert_eq!((&*messages[0].id, &*messages[0].text), ("73000000000000000000001", "42"));
    assert_eq!((&*messages[1].id, messages[1].reply_to.as_ref()), ("2", Some(&messages[0].id)));
}

#[test]
fn a_made_up_id_avoids_the_given_ones() {
    let messages =
        read("c.json", r#"[{"id":"m2","sender":"a","text":"x"},{"sender":"b","text":"y"}]"#);
    assert_eq!([&messages[0].id, &messages[1].id], ["m2", "m2b"]);
}

#[test]
fn a_bad_message_is_named_by_number_and_line() {
    for (second, cause) in [
        (r#"{"id":1,"sender":"b","text":"y"}"#, "\"1\" is also used at message 1 (line 1)"),
        (r#"{"sender":" ","text":"y"}"#, "no sender"),
        (r#"{"sender":"b","txet":"y"}"#, "no text"),
        (r#"{"sender":"b","text":["y"]}"#, "\"text\" holds neither"),
        (r#"{"sender":"b","text":"y","time":"2026-02-30"}"#, "\"2026-02-30\" is not a date"),
    ] {
        let text = format!("[{{\"id\":1,\"sender\":\"a\",\"text\":\"x\"}},\n\n{second}]");
        assert_refused("chat.json", text, &["message 2 (line 3)", cause]);
    }
}

#[test]
fn json_that_is_broken_or_no_chat_is_refused() {
    assert_refused("chat.jsonl", format!("{FIRST}\n{{\"sender\" 1}}"), &["line 2, column 11"]);
    assert_refused("chat.json", "张三: 你好", &["line 1", "malformed"]);
    assert_refused("chat.json", r#"{"version":1}"#, &["not a message"]);
    assert_refused("chat.json", r#"{"messages":[]}"#, &["no messages"]);
    assert_refused("chat.json", "[".repeat(100) + &"]".repeat(100), &["not a message"]);
}
