//! What the chat gets when Feishu will not publish.

use domain::content::Deliverable;
use domain::notice::{Notice, Obstacle};
use domain::task::{Cause, State};

use super::scene::{CREATE, DOCUMENT_AND_DIAGRAM, Scene};

const ALWAYS: usize = usize::MAX;

fn answer(code: i64) -> Obstacle {
    Obstacle::Answer(format!("{code}: injected fault"))
}

#[tokio::test]
async fn report_20_a_failed_grant_is_never_shown_as_a_link() {
    let scene = Scene::new().await;
    scene.fail("/permissions/", ALWAYS, 403, 1_063_002);
    let (request, delivery) = scene.ask("/pilot 三件套").await;

    assert_eq!(delivery.links, []);
    for deliverable in [Deliverable::Document, Deliverable::Deck] {
        let notice = Notice::NotGranted { deliverable, obstacle: answer(1_063_002) };
        assert!(delivery.notices.contains(&notice), "{:?}", delivery.notices);
    }
    assert_eq!(scene.extensions(), ["docx", "svg", "pptx"]);
    assert!(scene.group.delivered().await.contains("1063002"));
    let said = format!("{:?}", scene.group.transcript().await);
    let manifest = scene.file(&request, "manifest.json").await;
    let slides = scene.bot.sandbox.tenant().slides[0].id.clone();
    for token in [scene.only_document().id, slides] {
        assert!(!said.contains(&token) && !manifest.contains(&token));
    }
    assert!(manifest.contains("not_granted"));
}

#[tokio::test]
async fn a_document_that_lacks_a_scope_gives_way_to_files_and_names_it() {
    for scope in ["docx:document", "drive:drive.metadata:readonly"] {
        let scene = Scene::new().await;
        scene.withhold(scope);
        let (request, delivery) = scene.ask(DOCUMENT_AND_DIAGRAM).await;

        let notice = Notice::DocumentNotMade { obstacle: Obstacle::Scope(scope.into()) };
        assert_eq!((delivery.links, delivery.notices.last()), (vec![], Some(&notice)));
        assert_eq!(scene.extensions(), ["docx", "svg"]);
        assert!(scene.group.read("docx").contains("11月22日"));
        let manifest = scene.bot.json(&request, "manifest.json").await;
        assert_eq!(
            manifest["notices"].as_array().unwrap().last().unwrap()["text"],
            format!("没能创建飞书文档，已改发文件。应用缺少权限 {scope}。")
        );
    }
}

#[tokio::test]
async fn a_document_whose_blocks_are_refused_is_shared_with_nobody() {
    let scene = Scene::new().await;
    scene.fail("descendant", ALWAYS, 400, 1_770_004);
    let (_, delivery) = scene.ask("/pilot 写个方案").await;

    assert!(delivery.notices.contains(&Notice::DocumentNotMade { obstacle: answer(1_770_004) }));
    assert_eq!(scene.extensions(), ["docx"]);
    assert_eq!(scene.calls(&["/permissions/"]), 0);
}

#[tokio::test]
async fn a_board_that_is_not_drawn_comes_as_a_picture() {
    let scope = "board:whiteboard:node:create";
    for (ask, links) in [(DOCUMENT_AND_DIAGRAM, 1), ("/pilot 画个流程图", 0)] {
        let scene = Scene::new().await;
        scene.withhold(scope);
        let (_, delivery) = scene.ask(ask).await;

        let notice = Notice::BoardsNotDrawn { boards: 1, obstacle: Obstacle::Scope(scope.into()) };
        assert_eq!((delivery.links.len(), delivery.notices.last()), (links, Some(&notice)));
        assert_eq!(scene.extensions(), ["svg"]);
    }
}

#[tokio::test]
async fn a_board_whose_nodes_are_refused_is_drawn_more_plainly() {
    let scene = Scene::new().await;
    scene.fail("POST /board/v1/whiteboards/", 1, 400, 2_890_002);
    scene.ask(DOCUMENT_AND_DIAGRAM).await;
    assert!(scene.extensions().is_empty());
    assert_eq!(scene.calls(&["POST /board/v1/whiteboards/"]), 2);
}

#[tokio::test]
async fn the_file_stands_when_slides_are_not_imported() {
    type Setback = fn(&Scene);
    let setbacks: [(Setback, &str); 4] = [
        (|scene| scene.bot.sandbox.tenant().refuses_slides_import = true, "1069904"),
        (|scene| scene.withhold("docs:document.media:upload"), "docs:document.media:upload"),
        (|scene| scene.withhold("docs:document:import"), "docs:document:import"),
        (|scene| scene.fail("import_tasks", ALWAYS, 500, 1_069_901), "1069901"),
    ];
    for (setback, reason) in setbacks {
        let scene = Scene::new().await;
        setback(&scene);
        let (_, delivery) = scene.ask("/pilot 做个PPT").await;

        assert!(matches!(delivery.notices.last(), Some(Notice::SlidesNotImported { .. })));
        assert!(scene.group.delivered().await.contains(reason), "{:?}", delivery.notices);
        assert_eq!((delivery.links, scene.extensions()), (vec![], vec!["pptx".to_owned()]));
    }
}

#[tokio::test]
async fn an_import_that_never_ends_is_given_up() {
    let scene = Scene::new().await;
    // A success that holds no result.
    scene.fail("GET /drive/v1/import_tasks/", ALWAYS, 200, 0);
    let (_, delivery) = scene.ask("/pilot 做个PPT").await;

    assert!(delivery.notices.contains(&Notice::SlidesNotImported { obstacle: Obstacle::TooSlow }));
    assert_eq!(scene.calls(&["GET /drive/v1/import_tasks/"]), 6);
    assert_eq!(scene.extensions(), ["pptx"]);
}

#[tokio::test]
async fn with_neither_document_nor_file_the_task_fails() {
    let scene = Scene::new().await;
    scene.withhold("docx:document");
    scene.withhold("im:resource");
    let request = scene.group.say("李娜", "/pilot 写个方案").await;

    let task = scene.reaches(&request, &[State::Delivered, State::Failed]).await;
    assert_eq!((task.failure.unwrap().cause, task.delivery), (Cause::FeishuScope, None));
}

#[tokio::test]
async fn a_lasting_outage_fails_the_task_and_sends_no_files() {
    let scene = Scene::new().await;
    scene.fail(CREATE, ALWAYS, 503, 1_771_005);
    let request = scene.group.say("李娜", "/pilot 写个方案").await;

    let task = scene.reaches(&request, &[State::Delivered, State::Failed]).await;
    assert_eq!(task.failure.unwrap().cause, Cause::FeishuUnavailable);
    assert!(scene.extensions().is_empty());
}
