use serde_json::{Value, json};

use crate::world::*;

#[tokio::test]
async fn a_document_opens_only_to_those_it_was_shared_with() {
    let world = World::new().await;
    let doc = world.document().await;
    let people = ["Ann", "Bo", "Outsider"].map(|name| world.sandbox.tenant().person(name));
    let rights = || {
        let tenant = world.sandbox.tenant();
        people
            .each_ref()
            .map(|person| (tenant.can_open(person, &doc), tenant.can_edit(person, &doc)))
    };
    let grant = async |file: &str, kind: &str, id: &str, perm: &str| {
        let body = json!({"member_type": kind, "member_id": id, "perm": perm});
        world.post(&format!("drive/v1/permissions/{doc}/members?type={file}"), body).await["code"]
            .take()
    };
    assert_eq!(grant("docx", "open_id", &world.ann.open_id, "edit").await, INVALID);
    assert_eq!(grant("slides", "openid", &world.ann.open_id, "edit").await, 1_063_001);
    assert_eq!(grant("docx", "openchat", "oc_other", "edit").await, 1_063_003);
    assert_eq!(rights(), [(false, false); 3]);

    grant("docx", "openchat", &world.chat, "view").await;
    grant("docx", "openid", &world.ann.open_id, "edit").await;
    assert_eq!(rights(), [(true, true), (true, false), (false, false)]);
    world
        .call(
            "PATCH",
            &format!("drive/v2/permissions/{doc}/public?type=docx"),
            json!({"link_share_entity": "tenant_readable"}),
        )
        .await;
    assert_eq!(rights()[2], (true, false));
}

#[tokio::test]
async fn metas_give_the_url_when_asked_and_list_the_misses() {
    let world = World::new().await;
    world.sandbox.tenant().origin = "https://team.example".into();
    let doc = world.document().await;
    let asked =
        json!([{"doc_token": doc, "doc_type": "docx"}, {"doc_token": "gone", "doc_type": "docx"}]);
    for (with_url, url) in
        [(true, format!("https://team.example/docx/{doc}")), (false, String::new())]
    {
        let answer = world
            .post(
                "drive/v1/metas/batch_query",
                json!({"request_docs": asked, "with_url": with_url}),
            )
            .await;
        assert_eq!(column(&answer["data"]["metas"], "/url"), [url]);
        assert_eq!(column(&answer["data"]["failed_list"], "/token"), ["gone"]);
    }
}

#[tokio::test]
async fn a_deck_becomes_slides_after_one_pending_poll_unless_the_tenant_refuses() {
    let world = World::new().await;
    let upload = async |size: &str| {
        let extra = r#"{"obj_type":"slides","file_extension":"pptx"}"#;
        let fields = [
            ("file_name", "复盘.pptx"),
            ("parent_type", "ccm_import_open"),
            ("size", size),
            ("extra", extra),
        ];
        world.upload("drive/v1/medias/upload_all", &fields, b"PK").await
    };
    assert_eq!(upload("3").await["code"], 1_062_009);
    let token = text(&upload("2").await, "/data/file_token");
    let import = async |extension: &str| -> Value {
        let body = json!({"file_extension": extension, "file_token": token, "type": "slides", "point": {"mount_type": 1, "mount_key": ""}});
        world.post("drive/v1/import_tasks", body).await
    };
    assert_eq!(import("ppt").await["code"], 1_069_910);
    let poll = format!("drive/v1/import_tasks/{}", text(&import("pptx").await, "/data/ticket"));
    for status in [2, 0, 0] {
        assert_eq!(world.get(&poll).await["data"]["result"]["job_status"], status);
    }
    let [slides] = world.sandbox.tenant().slides.clone().try_into().unwrap();
    assert_eq!(
        (slides.title, slides.url),
        ("复盘".into(), text(&world.get(&poll).await, "/data/result/url"))
    );

    world.sandbox.tenant().refuses_slides_import = true;
    assert_eq!(import("pptx").await["code"], 1_069_904);
}
