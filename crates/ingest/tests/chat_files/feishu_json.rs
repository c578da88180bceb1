use serde_json::{Value, json};

use crate::{assert_refused, message, read, turns};

/// 2026-11-20 09:30 at UTC+8.
const START: u64 = 1_795_138_200_000;

fn item(number: u64, sender: &str, text: &str) -> Value {
    json!({"message_id": format!("om_{number}"), "msg_type": "text", "deleted": false,
           "create_time": (START + number).to_string(),
           "sender": {"id": sender, "id_type": "open_id", "sender_type": "user"},
           "body": {"content": json!({"text": text}).to_string()}})
}

fn page(items: &[&Value]) -> Value {
    json!({"code": 0, "msg": "success", "data": {"has_more": false, "items": items}})
}

fn event(message: Value) -> Value {
    json!({"schema": "2.0", "header": {"event_type": "im.message.receive_v1"},
           "event": {"sender": {"sender_id": {"open_id": "ou_a"}, "sender_type": "user"},
                     "message": message}})
}

#[test]
fn pages_in_any_order_come_out_oldest_first_and_overlaps_count_once() {
    let [a, b, c] = [item(1, "ou_a", "一"), item(2, "ou_b", "二"), item(3, "ou_a", "三")];
    let empty = json!({"code": 0, "data": {"has_more": false}});
    for text in [
        json!([page(&[&a, &b]), page(&[&c]), empty]).to_string(),
        format!("{}\n{}", page(&[&c, &b]), page(&[&b, &a])),
        format!("{:#}{:#}", page(&[&c]), page(&[&a, &b])),
    ] {
        let messages = read("history.json", text);
        assert_eq!(turns(&messages), [("ou_a", "一"), ("ou_b", "二"), ("ou_a", "三")]);
        assert_eq!(messages[0], message("om_1", "ou_a", "2026-11-20T09:30", "一"));
    }
}

#[test]
fn a_later_mention_names_a_sender() {
    let mut reply = item(2, "ou_b", "@_user_1 收到");
    reply["mentions"] = json!([{"key": "@_user_1", "id": "ou_a", "name": "张三"}]);
    reply["sender"]["sender_name"] = json!("李四");
    reply["parent_id"] = json!("om_1");
    let messages = read("history.json", page(&[&item(1, "ou_a", "周五上线"), &reply]).to_string());
    assert_eq!(turns(&messages), [("张三", "周五上线"), ("李四", "@张三 收到")]);
    assert_eq!(messages[1].reply_to.as_deref(), Some("om_1"));
}

#[test]
fn recalled_system_and_bot_messages_are_left_out() {
    let [kept, mut recalled, mut system, mut bot] = [1, 2, 3, 4].map(|n| item(n, "ou_a", "好"));
    recalled["deleted"] = json!(true);
    recalled["body"]["content"] = json!("This message was recalled");
    system["msg_type"] = json!("system");
    bot["sender"]["sender_type"] = json!("app");
    let messages = read("history.json", page(&[&kept, &recalled, &system, &bot]).to_string());
    assert_eq!(turns(&messages), [("ou_a", "好")]);
}

#[test]
fn events_give_rich_text_and_other_events_are_passed_over() {
    let post = json!({"title": "", "content": [[{"tag": "text", "text": "预算50万"}]]});
    let received = event(json!({"message_id": "om_1", "message_type": "post",
        "create_time": START.to_string(), "content": post.to_string()}));
    let reaction = json!({"header": {"event_type": "im.message.reaction.created_v1"}, "event": {}});
    let messages = read("events.jsonl", format!("{received}\n{reaction}\n{received}\n"));
    assert_eq!(messages, [message("om_1", "ou_a", "2026-11-20T09:30", "预算50万")]);
}

#[test]
fn what_hides_messages_is_refused() {
    assert_refused("e.json", r#"{"encrypt":"AAAA"}"#, &["encrypted"]);
    assert_refused("h.json", r#"{"code":230027,"msg":"no scope","data":{}}"#, &["code 230027"]);
    let clash = page(&[&item(1, "ou_a", "一"), &item(1, "ou_a", "二")]);
    assert_refused("h.json", clash.to_string(), &["message 2", "\"om_1\" is also used"]);
    let mut mangled = item(1, "ou_a", "一");
    mangled["msg_type"] = json!("text.");
    assert_refused("h.json", mangled.to_string(), &["\"text.\" is no message type"]);
    let mut cut = item(1, "ou_a", "");
    cut["body"]["content"] = json!("{\"text\":\"周五");
    assert_refused("h.json", cut.to_string(), &["message 1", "malformed"]);
}
