//! Work on the canvas reaches every download, and outlasts later versions.

use serde_json::json;
use support::editing::download;
use support::{Editor, Group, searchable};

use crate::bot::TestBot;

/// Red, 2 by 2.
const PICTURE: &str = "iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAEElEQVR4nGP4z8AARAwQCgAf7gP9i18U1AAAAABJRU5ErkJggg==";

async fn delivered(bot: &TestBot) -> (Group, String) {
    let group = bot.agreed();
    group.earlier(&[("王芳", "收货流程：先过秤，再查检疫票，然后入冷库，最后库管签字")]);
    let request = group.say("李娜", "/pilot 三件套").await;
    group.delivered().await;
    (group, format!("/api/tasks/{}", app::store::task_id(&request.id)))
}

/// The XML of the slide that draws the process.
fn process_slide(pptx: Vec<u8>) -> String {
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(pptx)).unwrap();
    let slide = |number| {
        std::io::read_to_string(zip.by_name(&format!("ppt/slides/slide{number}.xml")).unwrap())
            .unwrap()
    };
    (1..).map(slide).find(|xml| xml.contains("<p:cxnSp") && xml.contains(">入冷库<")).unwrap()
}

#[tokio::test]
async fn a_deleted_node_leaves_the_deck() {
    let bot = TestBot::start().await;
    let (group, task) = delivered(&bot).await;
    let owner = bot.browser("李娜").await;
    let editor = Editor::open(&owner, &task).await;
    editor.save(&editor.puts(&editor.shape("过秤").0, json!({"isDeleted": true}))).await;
    editor
        .save(&editor.puts(
            &format!("{}.label", editor.shape("库管签字").0),
            json!({"originalText": "主管签字"}),
        ))
        .await;

    group.say("李娜", "/add 场地费用是3万元").await;
    group.version(2).await;
    for version in ["live", "2"] {
        let slide = process_slide(
            owner.download(&format!("{task}/versions/{version}/files/deck.pptx")).await,
        );
        assert!(
            slide.contains("主管签字") && !slide.contains("过秤") && !slide.contains("库管"),
            "{slide}"
        );
    }
}

#[tokio::test]
async fn places_notes_tables_and_pictures_reach_the_files() {
    let bot = TestBot::start().await;
    let (group, task) = delivered(&bot).await;
    let owner = bot.browser("李娜").await;
    let editor = Editor::open(&owner, &task).await;
    let file = async |version: &str, name: &str| {
        owner.download(&format!("{task}/versions/{version}/files/{name}")).await
    };
    let svg = async |version| String::from_utf8(file(version, "diagram.svg").await).unwrap();
    let height_of = |svg: &str, words: &str| -> f32 {
        let line = svg.lines().find(|line| line.contains(&format!(">{words}</tspan>"))).unwrap();
        line.split('"').nth(3).unwrap().parse().unwrap()
    };
    assert_eq!(svg("live").await, svg("1").await, "an untouched canvas changes nothing");

    let (first, diagram) = editor.shape("过秤");
    editor.save(&editor.puts(&first, json!({"y": 300}))).await;
    let moved = svg("live").await;
    assert!(height_of(&moved, "过秤") > height_of(&moved, "入冷库") + 100.0, "{moved}");

    let (note, cell) = (
        json!({"strokeColor": "#f5a623", "backgroundColor": "#ffec99"}),
        json!({"groupIds": ["t"], "strokeColor": "#000"}),
    );
    for (at, (words, look)) in
        [("雨天<改>室内", &note), ("冷库温度", &cell), ("零下18度", &cell)].into_iter().enumerate()
    {
        let place = json!({"type": "rectangle", "diagram": diagram, "x": 300 + 130 * at, "y": 200 + 100 * at.min(1), "width": 130, "height": 60});
        let label = json!({"type": "text", "diagram": diagram, "containerId": format!("own{at}"), "originalText": words});
        for (id, fields) in [("own", place), ("own", look.clone()), ("label", label)] {
            editor.save(&editor.puts(&format!("{id}{at}"), fields)).await;
        }
    }
    editor.save(&editor.stores_image("red", &format!("data:image/png;base64,{PICTURE}"))).await;
    let picture = json!({"type": "image", "diagram": diagram, "fileId": "red", "x": 600, "y": 160, "width": 90, "height": 90});
    editor.save(&editor.puts("picture", picture)).await;

    group.say("李娜", "@LarkPilot 上线日期改到12月6日").await;
    assert!(group.version(2).await.shown().contains("没有放进飞书画板"));
    for version in ["live", "2"] {
        let drawn = svg(version).await;
        assert!(drawn.contains(PICTURE) && drawn.contains("零下18度") && drawn.contains("#FFEC99"));
        let slide = process_slide(file(version, "deck.pptx").await);
        assert!(slide.contains("<p:pic>") && slide.contains("零下18度"), "{slide}");
        assert!(searchable(&file(version, "document.docx").await).contains("冷库温度 | 零下18度"));
        for pdf in ["document.pdf", "deck.pdf"] {
            assert!(String::from_utf8_lossy(&file(version, pdf).await).contains("/Image"), "{pdf}");
        }
        let mermaid = String::from_utf8(file(version, "diagram.mmd").await).unwrap();
        assert!(mermaid.contains("note0>\"雨天#60;改#62;室内\"]"), "a note is no step: {mermaid}");
        assert!(download(&owner, &task, version, "index.html").await.contains("零下18度"));
    }
    assert!(json!(bot.sandbox.tenant().boards[0].nodes).to_string().contains("零下18度"));
}
