//! What a task leaves in Feishu, as the people in and outside the group find it.

mod fallbacks;
mod intake;
mod repeats;
mod scene;
mod updates;
mod whiteboards;

use app::tasks::Tasks;
use domain::chat::Place;
use domain::content::Deliverable;
use domain::request::Request;
use domain::task::{Link, Task};
use sandbox::Document;

use self::scene::{CREATE, DOCUMENT_AND_DIAGRAM, Scene, TALK};
use crate::bot::TestBot;

fn kinds(document: &Document) -> Vec<&'static str> {
    document.blocks.iter().map(|block| block.kind).collect()
}

#[tokio::test]
async fn report_19_the_document_is_in_reading_order_with_real_blocks() {
    let scene = Scene::new().await;
    scene.group.remember(scene.group.carrying("赵磊", "file", "报价.pdf", b"damaged"));
    let (request, _) = scene.ask(DOCUMENT_AND_DIAGRAM).await;

    scene.assert_reads_like_the_file(&request).await;
    let document = scene.only_document();
    for kind in ["heading2", "table", "callout", "board"] {
        assert!(kinds(&document).contains(&kind), "{kind} in {:?}", kinds(&document));
    }
    assert_eq!(document.headings().last().unwrap(), "来源");
    assert!(document.text().contains("[1] 14:00"), "{}", document.text());
}

#[tokio::test]
async fn report_20_the_asker_and_members_can_edit_and_an_outsider_cannot_open() {
    let scene = Scene::new().await;
    let (request, delivery) = scene.ask("/pilot 三件套").await;

    let document = scene.only_document();
    let slides = scene.bot.sandbox.tenant().slides[0].clone();
    let links = [
        Link { deliverable: Deliverable::Document, url: document.url },
        Link { deliverable: Deliverable::Deck, url: slides.url },
    ];
    assert_eq!(delivery.links, links);
    assert_eq!(scene.bot.json(&request, "manifest.json").await["links"], serde_json::json!(links));
    assert_eq!(scene.extensions(), ["pptx"]);
    assert_eq!(scene.group.files()[0].bytes, slides.bytes);

    let (asker, member) = (scene.group.member("李娜"), scene.group.member("赵磊"));
    let outsider = scene.bot.group().member("路人");
    let tenant = scene.bot.sandbox.tenant();
    for token in [&document.id, &tenant.boards[0].id, &slides.id] {
        assert!(tenant.can_edit(&asker, token) && tenant.can_edit(&member, token));
        assert!(!tenant.can_open(&outsider, token));
    }
}

#[tokio::test]
async fn a_private_task_is_for_its_owner_alone() {
    let scene = Scene::new().await;
    let (owner, other) = (scene.group.member("李娜"), scene.group.member("赵磊"));
    let asked = scene.group.typed("李娜", "/pilot 三件套");
    scene.group.remember(asked.clone());
    let place = Place {
        chat_id: scene.group.id.clone().into(),
        message_id: asked.id.clone(),
        thread_id: None,
    };
    let (id, at) = (
        app::store::task_id(&asked.id),
        scene.group.time.load(std::sync::atomic::Ordering::SeqCst),
    );
    let task = Task::new(id, owner.open_id.clone().into(), place, Request::parse("三件套"), at);
    Tasks(&scene.bot.db).open(&Task { private: true, ..task }).await.unwrap();

    assert_eq!(scene.delivery(&asked).await.links.len(), 2);
    let tenant = scene.bot.sandbox.tenant();
    for token in [&tenant.documents[0].id, &tenant.slides[0].id] {
        assert!(tenant.can_edit(&owner, token) && !tenant.can_open(&other, token));
    }
}

#[tokio::test]
async fn a_diagram_alone_is_a_whiteboard_above_its_sources() {
    let scene = Scene::new().await;
    let (request, delivery) = scene.ask("/pilot 画个流程图").await;

    let document = scene.only_document();
    assert_eq!(
        delivery.links,
        [Link { deliverable: Deliverable::Diagram, url: document.url.clone() }]
    );
    assert_eq!(kinds(&document)[..5], ["text", "heading2", "board", "text", "heading2"]);
    assert_eq!(document.headings(), ["收货流程", "来源"]);
    assert!(scene.extensions().is_empty());

    let content = scene.bot.json(&request, "content.json").await;
    let diagram: domain::content::Diagram =
        serde_json::from_value(content["diagrams"][0].clone()).unwrap();
    let nodes = scene.bot.sandbox.tenant().boards[0].nodes.clone();
    let (shapes, lines) = nodes.split_at(diagram.nodes.len());
    assert_eq!(shapes[0]["text"]["text"], "过秤");
    assert_eq!(lines.len(), diagram.edges.len());
    for (line, edge) in lines.iter().zip(&diagram.edges) {
        let line = &line["connector"];
        for (end, node) in [("start", &edge.from), ("end", &edge.to)] {
            let at = diagram.nodes.iter().position(|each| each.id == *node).unwrap();
            assert_eq!(line[end]["attached_object"]["id"], shapes[at]["id"]);
        }
        assert_eq!(line["captions"]["data"][0]["text"].as_str(), edge.label.as_deref());
    }
    let mut origins: Vec<_> = shapes.iter().map(|shape| (&shape["x"], &shape["y"])).collect();
    origins.dedup();
    assert_eq!(origins.len(), shapes.len());
}

#[tokio::test]
async fn a_diagram_that_no_block_places_stands_before_the_sources() {
    let bot = TestBot::start().await;
    let scene = Scene { group: bot.group(), bot };
    scene.group.earlier(&TALK[..5]);
    scene.ask(DOCUMENT_AND_DIAGRAM).await;

    let kinds = kinds(&scene.only_document());
    let sources = kinds.iter().rposition(|kind| *kind == "heading2").unwrap();
    assert_eq!(kinds[sources - 2..sources], ["board", "text"]);
    assert!(scene.bot.sandbox.tenant().boards.iter().all(|board| !board.nodes.is_empty()));
}

#[tokio::test]
async fn a_long_document_is_written_in_batches_and_keeps_its_order() {
    let scene = Scene::new().await;
    let letter = |at: usize| char::from_u32(0x4e80 + at as u32).unwrap();
    for at in 0..180 {
        let text = format!("{}{}我来写，11月{}日前给", letter(at), letter(at + 200), at % 28 + 1);
        scene.group.earlier(&[(&format!("同事{}", letter(at)), &text)]);
    }
    scene.bot.sandbox.tenant().rate_limits = true;
    let (request, delivery) = scene.ask("/pilot 写个方案").await;

    assert_eq!(delivery.links.len(), 1, "{:?}", delivery.notices);
    assert!(scene.only_document().walk().len() > 1000);
    assert!(scene.calls(&["descendant"]) > 1);
    scene.assert_reads_like_the_file(&request).await;
}

#[tokio::test]
async fn markup_in_the_chat_stays_text() {
    let scene = Scene::new().await;
    let markup = "**加粗**<at id=all></at>";
    scene.group.earlier(&[(&format!("<b>周</b>{markup}"), "海报我来做")]);
    scene.ask("/pilot 写个方案").await;

    let document = scene.only_document();
    assert!(document.text().contains(markup), "{}", document.text());
    assert!(document.text().contains("<b>周</b>"));
    for block in document.walk() {
        assert!(block.links().is_empty());
        let mut elements = block.payload["elements"].as_array().into_iter().flatten();
        assert!(elements.all(|element| element["text_run"].is_object()));
    }
}

#[tokio::test]
async fn links_are_the_tenants_own_on_lark_too() {
    let scene = Scene::new().await;
    scene.bot.sandbox.tenant().origin = "https://example.larksuite.com".into();
    let (_, delivery) = scene.ask("/pilot 三件套").await;

    assert_eq!(delivery.links.len(), 2);
    assert!(
        delivery.links.iter().all(|link| link.url.starts_with("https://example.larksuite.com/"))
    );
}

#[tokio::test]
async fn publishing_keeps_to_its_share_of_the_calls() {
    let office = ["/docx/", "/board/", "/drive/"];
    let scene = Scene::new().await;
    scene.ask(DOCUMENT_AND_DIAGRAM).await;
    assert_eq!(scene.bot.sandbox.tenant().boards.len(), 1);
    assert_eq!(scene.calls(&office), 5);

    let scene = Scene::new().await;
    scene.ask("/pilot 做个PPT").await;
    assert_eq!((scene.calls(&office), scene.calls(&["/im/v1/files"])), (5, 1));
    assert_eq!(scene.calls(&[CREATE]), 0);
}
