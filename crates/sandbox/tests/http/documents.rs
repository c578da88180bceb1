use serde_json::{Value, json};

use crate::world::*;

const TOKEN: &str = "client_token=0e2633a3-aa1a-4171-af9e-0768ff863566";

fn line(id: &str) -> Value {
    json!({"block_id": id, "block_type": 2, "text": {"elements": [{"text_run": {"content": id}}]}})
}

fn table(rows: usize, columns: usize, cells: &[&str]) -> Value {
    json!({"block_id": "t", "block_type": 31, "table": {"property": {"row_size": rows, "column_size": columns}}, "children": cells})
}

async fn add(world: &World, doc: &str, call: &str, body: Value) -> Value {
    world.post(&format!("docx/v1/documents/{doc}/blocks/{doc}/{call}"), body).await
}

#[tokio::test]
async fn blocks_land_at_their_index_once_for_each_client_token() {
    let world = World::new().await;
    let doc = world.document().await;
    let body = json!({"children": [line("a"), line("c")]});
    let first = add(&world, &doc, &format!("children?{TOKEN}"), body.clone()).await;
    assert_eq!(add(&world, &doc, &format!("children?{TOKEN}"), body.clone()).await, first);
    assert_eq!(add(&world, &doc, "children?client_token=task-1", body).await["code"], 1_770_001);
    add(&world, &doc, "children", json!({"children": [line("b")], "index": 1})).await;
    assert_eq!(
        world.get(&format!("docx/v1/documents/{doc}/raw_content")).await["data"]["content"],
        "Plan\na\nb\nc\n"
    );

    let delete = format!("docx/v1/documents/{doc}/blocks/{doc}/children/batch_delete");
    world.call("DELETE", &delete, json!({"start_index": 0, "end_index": 2})).await;
    let listed = world.get(&format!("docx/v1/documents/{doc}/blocks")).await;
    assert_eq!(
        column(&listed["data"]["items"], "/block_id"),
        [doc, text(&first, "/data/children/1/block_id")]
    );
}

#[tokio::test]
async fn a_request_past_a_limit_or_out_of_shape_writes_nothing() {
    let world = World::new().await;
    let doc = world.document().await;
    let linked = json!({"block_type": 2, "text": {"elements": [{"text_run": {"content": "a", "text_element_style": {"link": {"url": "https://example.com"}}}}]}});
    for (children, code) in [
        (json!([]), INVALID),
        (json!(vec![line("a"); 51]), INVALID),
        (json!([table(10, 2, &[])]), 1_770_001),
        (json!([line("a"), {"block_type": 22}]), 1_770_001),
        (json!([{"block_type": 3, "text": line("a")["text"]}]), 1_770_001),
        (json!([line(&"😀".repeat(50_001))]), 1_770_033),
        (json!(vec![json!({"block_type": 27, "image": {}}); 21]), 1_770_035),
        (json!([linked]), 1_770_006),
    ] {
        assert_eq!(
            add(&world, &doc, "children", json!({"children": children})).await["code"],
            code
        );
    }
    let cell = |children: &[&str]| json!({"block_id": "c", "block_type": 32, "table_cell": {}, "children": children});
    for (top, all, code) in [
        (vec!["t", "c"], vec![table(1, 1, &["c"]), cell(&["a"]), line("a")], 1_770_006),
        (vec!["t"], vec![table(1, 2, &["c"]), cell(&["a"]), line("a")], 1_770_006),
        (vec!["t"], vec![table(1, 1, &["c"]), cell(&[])], 1_770_041),
        (vec!["t"], vec![table(1, 1, &["t"])], 1_770_006),
        (vec!["t"], vec![table(1, 1, &["a"]), line("a")], 1_770_014),
        (vec!["t"], vec![table(1, 101, &[])], 1_770_010),
        (vec!["t"], vec![table(1001, 2, &[])], 1_770_011),
        (vec!["a"], vec![line("a"), line("b")], 1_770_006),
        (vec!["a"], vec![line("a"); 1001], INVALID),
    ] {
        assert_eq!(
            add(&world, &doc, "descendant", json!({"children_id": top, "descendants": all})).await
                ["code"],
            code
        );
    }
    assert!(world.sandbox.tenant().documents[0].blocks.is_empty());
    assert_eq!(
        world.post("docx/v1/documents", json!({"title": "长".repeat(801)})).await["code"],
        INVALID
    );
}

#[tokio::test]
async fn converted_blocks_come_out_of_order_and_go_in_without_merge_info() {
    let world = World::new().await;
    let doc = world.document().await;
    let content = "# A\n\n- [B](https://example.com/?b=1)\n  - C\n\n|D|E|\n|-|-|\n|F|G|\n";
    let mut converted = world
        .post(
            "docx/v1/documents/blocks/convert",
            json!({"content_type": "markdown", "content": content}),
        )
        .await["data"]
        .take();
    assert_ne!(converted["blocks"][0]["block_id"], converted["first_level_block_ids"][0]);
    let body = |converted: &Value| json!({"children_id": converted["first_level_block_ids"], "descendants": converted["blocks"]});
    assert_eq!(add(&world, &doc, "descendant", body(&converted)).await["code"], 1_770_001);

    let table = converted["blocks"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .find(|block| block["block_type"] == 31)
        .unwrap();
    table["table"]["property"].as_object_mut().unwrap().remove("merge_info");
    let added = add(&world, &doc, "descendant", body(&converted)).await;
    let document = world.sandbox.tenant().documents[0].clone();
    assert_eq!(
        (document.text(), document.headings()),
        ("A\nB\nC\nD\nE\nF\nG".into(), vec!["A".into()])
    );
    assert_eq!(document.blocks[1].links(), ["https://example.com/?b=1"]);
    assert_eq!(
        column(&added["data"]["block_id_relations"], "/block_id").len(),
        document.walk().len()
    );
}

#[tokio::test]
async fn a_board_block_takes_nodes_once_and_diagram_code() {
    let world = World::new().await;
    let doc = world.document().await;
    let added =
        add(&world, &doc, "children", json!({"children": [{"block_type": 43, "board": {}}]})).await;
    let path =
        format!("board/v1/whiteboards/{}/nodes", text(&added, "/data/children/0/board/token"));
    let shape = |id: &str| json!({"id": id, "type": "composite_shape", "composite_shape": {"type": "rect"}, "text": {"text": id}});
    let arrow = json!({"type": "connector", "connector": {"start": {"attached_object": {"id": "a"}}, "end": {"attached_object": {"id": "b"}}}});
    let mut labelled = arrow.clone();
    labelled["text"] = json!({"text": "yes"});
    for (token, nodes, code) in [
        ("short", json!([shape("a")]), INVALID),
        ("0123456789", json!([shape(&"a".repeat(1025))]), INVALID),
        ("0123456789", json!([shape("a"), arrow]), 2_890_002),
        ("0123456789", json!([shape("a"), shape("b"), labelled]), 2_890_002),
        ("0123456789", json!([arrow, shape("a"), shape("b")]), 0),
        ("0123456789", json!([arrow, shape("a"), shape("b")]), 0),
    ] {
        assert_eq!(
            world.post(&format!("{path}?client_token={token}"), json!({"nodes": nodes})).await["code"],
            code
        );
    }
    let nodes = world.get(&path).await["data"]["nodes"].take();
    assert_eq!(nodes.as_array().unwrap().len(), 3);
    assert_eq!(nodes[0]["connector"]["end"]["attached_object"]["id"], nodes[2]["id"]);

    for (syntax, code) in [(1, 2_890_001), (2, 0)] {
        let body = json!({"plant_uml_code": "flowchart TD\na-->b", "syntax_type": syntax});
        assert_eq!(world.post(&format!("{path}/plantuml"), body).await["code"], code);
    }
    assert_eq!(world.get("board/v1/whiteboards/none/nodes").await["code"], 2_890_003);
}

#[tokio::test]
async fn a_batch_of_updates_is_all_or_nothing() {
    let world = World::new().await;
    let doc = world.document().await;
    let body = json!({"children": [line("a"), {"block_type": 22, "divider": {}}]});
    let added = add(&world, &doc, "children", body).await;
    let [words, divider] = [0, 1].map(|at| text(&added, &format!("/data/children/{at}/block_id")));
    let update = |id: &str| json!({"block_id": id, "update_text_elements": line("b")["text"]});
    for (requests, code, shown) in [
        (vec![update(&words); 201], INVALID, "a"),
        (vec![update(&words); 2], 1_770_001, "a"),
        (vec![update(&words), update(&divider)], 1_770_025, "a"),
        (vec![update(&words), update("none")], 1_770_002, "a"),
        (vec![update(&words), update(&doc)], 0, "b"),
    ] {
        let path = format!("docx/v1/documents/{doc}/blocks/batch_update");
        assert_eq!(world.call("PATCH", &path, json!({"requests": requests})).await["code"], code);
        assert_eq!(world.sandbox.tenant().documents[0].text(), shown);
    }
    assert_eq!(world.sandbox.tenant().documents[0].title, "b");
}
