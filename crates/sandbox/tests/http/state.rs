use larkpilot_sandbox::{App, Sandbox};
use serde_json::json;

fn sandbox() -> Sandbox {
    Sandbox::new(App::new(String::new())).unwrap()
}

#[test]
fn the_example_in_the_manual_loads() {
    let manual = include_str!("../../../../docs/sandbox.md");
    let example = manual.split("```json").nth(1).unwrap().split("```").next().unwrap();
    let sandbox = sandbox();
    let mut tenant = sandbox.tenant();
    tenant.load(example).unwrap();

    assert_eq!(tenant.chats["oc_launch"].owner.as_ref().unwrap().open_id, "ou_lina");
    assert_eq!(tenant.chats["oc_launch"].members.len(), 3);
    assert_eq!(tenant.messages[1].parent_id.as_deref(), Some("om_1"));
    assert_eq!(tenant.messages[1].mentions[0].open_id, "ou_lina");
    assert_eq!((tenant.withheld_scopes.len(), tenant.faults.len()), (1, 1));
}

#[test]
fn a_bad_file_names_the_entry_at_fault() {
    let saying = |extra: &str, value| json!({"chats": [{"messages": [{"sender": "A", "text": "a", extra: value}]}]});
    for (state, error) in [
        (json!({"chat": []}), "unknown field `chat`"),
        (json!({"people": [{"name": "A"}, {"name": "A"}]}), "people[1]: the name"),
        (json!({"chats": [{"id": "launch"}]}), "chats[0]: the id \"launch\" must be oc_"),
        (json!({"chats": [{"id": "oc_1"}, {"id": "oc_1"}]}), "used twice"),
        (json!({"chats": [{"private": true}]}), "exactly one member"),
        (saying("reply_to", json!("om_9")), "chats[0]: messages[0]: reply_to"),
        (saying("time", json!(1_791_784_800)), "milliseconds"),
        (json!({"withheld_scopes": ["im:all"]}), "\"im:all\" is none of"),
        (json!({"faults": [{"call": "", "times": 1, "status": 42, "code": 1}]}), "faults[0]"),
    ] {
        let found = sandbox().tenant().load(&state.to_string()).unwrap_err();
        assert!(found.contains(error), "{found}");
    }
}
