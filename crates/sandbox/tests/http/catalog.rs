use larkpilot_sandbox::catalog::{Invocation, METHODS, Method};
use larkpilot_sandbox::{App, File, Journal, Sandbox};
use serde_json::{Value, json};

pub const OFFICE: &str = include_str!("office.json");

fn office() -> Sandbox {
    let sandbox = Sandbox::new(App::new(String::new())).unwrap();
    sandbox.tenant().load(OFFICE).unwrap();
    sandbox.tenant().log = None;
    sandbox.tenant().journal = Some(Journal::default());
    sandbox
}

pub fn invoke(
    sandbox: &Sandbox,
    person: &str,
    method: &str,
    arguments: Value,
) -> Result<Value, String> {
    let invocation = json!({"method": method, "as": person, "arguments": arguments});
    sandbox.tenant().invoke(&serde_json::from_value::<Invocation>(invocation).unwrap())
}

fn example(method: &str) -> Value {
    Method::named(method).unwrap().example.clone().into()
}

#[test]
fn every_example_works() {
    let sandbox = office();
    let made = |method, arguments, pointer| {
        let answer = invoke(&sandbox, "Ann", method, arguments).unwrap();
        answer.pointer(pointer).unwrap_or_else(|| panic!("{answer}")).clone()
    };
    let mut card = example("messages.send");
    card["body"]["msg_type"] = json!("interactive");
    card["body"]["content"] = example("messages.update_card")["body"]["content"].take();
    let upload = {
        let mut tenant = sandbox.tenant();
        let (message, file) =
            (tenant.typed("oc_team", "Bo", "", 0), File { name: "a".into(), bytes: vec![0xff] });
        let upload = tenant.carrying(message, "file", file);
        tenant.messages.push(upload.clone());
        upload
    };
    let ids = [
        ("om_text", made("messages.send", example("messages.send"), "/data/message_id")),
        ("om_card", made("messages.send", card, "/data/message_id")),
        ("doxOwn", made("docx.create", example("docx.create"), "/data/document/document_id")),
        ("wb1", made("docx.add", example("docx.add"), "/data/children/1/board/token")),
        ("om_2", json!(upload.id)),
        ("file_1", upload.content["file_key"].clone()),
    ];
    for method in METHODS.iter() {
        let text = ids.iter().fold(example(&method.name).to_string(), |text, (stand_in, id)| {
            text.replace(&format!("{stand_in:?}"), &id.to_string())
        });
        let answer = invoke(&sandbox, "Ann", &method.name, text.parse().unwrap()).unwrap();
        assert_eq!(answer["code"], 0, "{}: {answer}", method.name);
    }
    for area in
        "messages chats contacts docx drive wiki sheets bitable calendar tasks minutes board"
            .split(' ')
    {
        assert!(METHODS.iter().any(|method| method.answers_to(area)), "{area}");
    }
}

#[test]
fn the_acting_user_has_their_own_rights_and_the_journal_says_what_changed() {
    let sandbox = office();
    let code =
        |person, method| invoke(&sandbox, person, method, example(method)).unwrap()["code"].clone();
    assert_eq!(
        [code("Bo", "sheets.read"), code("Bo", "sheets.write"), code("Ann", "sheets.write")],
        [0, 90_213, 0]
    );
    assert_eq!(code("Cy", "tasks.list"), 99_991_668, "Cy has not logged in");
    let mut grant = example("drive.grant");
    grant["token"] = json!("doxPlan");
    assert_eq!(invoke(&sandbox, "Ann", "drive.grant", grant).unwrap()["code"], 1_063_002);

    let journal = json!(sandbox.tenant().journal.take().unwrap().records);
    assert_eq!((&journal[1]["as"], &journal[1]["changes"]), (&json!("Bo"), &json!([])));
    let row = json!({"kind": "row", "id": "shtCosts/s1/2", "in": "shtCosts", "text": "Posters | 900", "readers": ["Ann", "Bo"], "removed": false});
    assert_eq!(journal[2]["changes"], json!([row]));
}

#[test]
fn a_fault_lasts_for_its_calls_or_until_its_flag() {
    let sandbox = office();
    sandbox.tenant().faults =
        ["chats.list=2", "POST /docx=until:mended"].map(|fault| fault.parse().unwrap()).into();
    let works = |method| invoke(&sandbox, "Ann", method, example(method)).unwrap()["code"] == 0;
    assert_eq!([(); 3].map(|()| works("chats.list")), [false, false, true]);
    assert_eq!([(); 3].map(|()| works("docx.create")), [false; 3]);
    assert!(!sandbox.tenant().raise("another") && sandbox.tenant().raise("mended"));
    assert!(works("docx.create"));
}

#[test]
fn a_call_that_cannot_be_made_says_why() {
    for (person, method, arguments, why) in [
        ("Ann", "docx.read", json!({}), "there is no method"),
        ("Di", "chats.list", json!({}), "nobody here is called"),
        ("Ann", "docx.text", json!({}), r#"needs "document_id", as in {"document_id""#),
        ("Ann", "docx.create", json!({"title": "Plan"}), r#"takes no such "title""#),
        ("Ann", "messages.upload", json!({"file": "%"}), "base64"),
    ] {
        let error = invoke(&office(), person, method, arguments).unwrap_err();
        assert!(error.contains(why), "{error}");
    }
}
