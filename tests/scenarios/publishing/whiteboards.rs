//! A later version on the same whiteboard.

use serde_json::{Value, json};

use super::scene::Scene;

const LATER: &str = "上线日期改到12月12日";

/// A timeline of three dates is delivered.
async fn drawn() -> Scene {
    let scene = Scene::new().await;
    scene.group.earlier(&[("王芳", "内测日期定在10月20日")]);
    scene.ask("/pilot 画个时间线的图").await;
    scene
}

fn shows(node: &Value, words: &str) -> bool {
    node["text"]["text"].as_str().is_some_and(|text| text.contains(words))
}

impl Scene {
    fn on_the_timeline<T>(&self, act: impl FnOnce(&mut Vec<Value>) -> T) -> T {
        let mut tenant = self.bot.sandbox.tenant();
        let mut boards = tenant.boards.iter_mut().map(|board| &mut board.nodes);
        act(boards.find(|nodes| nodes.iter().any(|node| shows(node, "10月20日"))).unwrap())
    }

    fn timeline(&self) -> Vec<Value> {
        self.on_the_timeline(|nodes| nodes.clone())
    }

    fn assert_redrawn(&self, before: &[Value]) {
        let after = self.timeline();
        assert_eq!(after.len(), before.len());
        assert_eq!(after.iter().filter(|node| shows(node, "12月12日")).count(), 1);
        assert!(!after.iter().any(|node| shows(node, "11月22日")));
        assert!(
            before.iter().filter(|node| shows(node, "10月20日")).all(|node| after.contains(node))
        );
        for line in after.iter().filter(|node| node["type"] == "connector") {
            for end in ["start", "end"] {
                let id = &line["connector"][end]["attached_object"]["id"];
                assert!(after.iter().any(|node| node["id"] == *id), "{line}");
            }
        }
    }
}

#[tokio::test]
async fn only_the_changed_node_is_redrawn_and_peoples_work_elsewhere_stays() {
    let scene = drawn().await;
    let note = json!({"id": "n9:1", "type": "sticky_note", "text": {"text": "问一下法务"}});
    scene.on_the_timeline(|nodes| {
        nodes.iter_mut().find(|node| shows(node, "10月20日")).unwrap()["y"] = json!(-90);
        nodes.push(note.clone());
    });
    let (before, calls) = (scene.timeline(), scene.calls(&["/board/"]));
    scene.add(LATER, 2).await;

    scene.assert_redrawn(&before);
    assert!(scene.timeline().contains(&note) && scene.extensions().is_empty());
    assert_eq!(scene.calls(&["/board/"]) - calls, 3);
}

#[tokio::test]
async fn a_node_that_someone_worked_on_keeps_the_board_as_it_is() {
    type Change = fn(&mut Vec<Value>, usize);
    let changes: [Change; 3] = [
        |nodes, at| nodes[at]["text"] = json!({"text": "日期再议"}),
        |nodes, at| nodes[at]["style"]["fill_color"] = json!("#ff0000"),
        |nodes, at| {
            let start = json!({"attached_object": {"id": nodes[at]["id"]}});
            nodes.push(json!({"id": "c9:1", "type": "connector", "connector": {"start": start}}));
        },
    ];
    for change in changes {
        let scene = drawn().await;
        scene.on_the_timeline(|nodes| {
            let at = nodes.iter().position(|node| shows(node, "11月22日")).unwrap();
            change(nodes, at);
        });
        let before = scene.timeline();
        let card = scene.add(LATER, 2).await;

        assert_eq!(scene.timeline(), before);
        assert!(card.contains("画板有人改过") && card.contains("新的内容：12月12日"), "{card}");
        assert!(scene.group.read("svg").contains("12月12日"));
    }
}

#[tokio::test]
async fn without_the_scope_to_erase_nothing_is_drawn_over() {
    let scene = drawn().await;
    scene.withhold("board:whiteboard:node:delete");
    let before = scene.timeline();
    assert!(scene.add(LATER, 2).await.contains("board:whiteboard:node:delete"));
    assert_eq!((scene.timeline(), scene.extensions()), (before.clone(), vec!["svg".to_owned()]));

    scene.bot.sandbox.tenant().withheld_scopes.clear();
    scene.add("中午吃火锅", 3).await;
    scene.assert_redrawn(&before);
}

#[tokio::test]
async fn a_redrawing_whose_answers_are_lost_doubles_nothing() {
    let scene = drawn().await;
    let before = scene.timeline();
    scene.lose_answer("DELETE /board/");
    scene.lose_answer("POST /board/");
    assert!(!scene.add(LATER, 2).await.contains("有人"));

    assert!(scene.bot.sandbox.tenant().faults.iter().all(|fault| fault.times == 0));
    scene.assert_redrawn(&before);
}

#[tokio::test]
async fn the_chat_is_told_that_work_on_a_whiteboard_is_not_in_the_files() {
    let scene = Scene::new().await;
    scene.group.earlier(&[("王芳", "内测日期定在10月20日")]);
    let (request, _) = scene.ask("/pilot 画个时间线的图").await;
    let owner = scene.bot.browser("李娜").await;
    scene.bot.sandbox.tenant().boards[0].nodes.pop();
    owner.json(&format!("/api/tasks/{}/versions/live", app::store::task_id(&request.id))).await;

    let told = |tenant: &sandbox::Tenant| {
        let mut said = tenant.messages.iter().map(|message| message.content.to_string());
        said.find(|words| words.contains("只留在那里"))
    };
    assert!(
        support::eventually("the notice", scene.bot.sandbox.wait_for(told)).await.contains("画板")
    );
}
