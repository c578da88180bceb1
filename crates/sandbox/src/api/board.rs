//! Drawing on a document's whiteboard.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{Answered, Call, data};
use crate::card::items;
use crate::refusal::{Refusal, ensure, refusal, valid};
use crate::{Board, Tenant};

const BAD_FORMAT: i64 = 2_890_001;
const BAD_ARGUMENT: i64 = 2_890_002;

impl Tenant {
    fn board(&mut self, id: &str) -> Result<&mut Board, Refusal> {
        if self.slow_boards && self.hidden.settled_boards.insert(id.to_owned()) {
            return Err(refusal(4_003_101, "doc is applying").status(200));
        }
        self.boards
            .iter_mut()
            .find(|board| board.id == id)
            .ok_or_else(|| refusal(2_890_003, "record missing"))
    }
}

fn is_absent_or(value: &Value, allowed: &[&str]) -> bool {
    value.is_null() || allowed.iter().any(|word| value == word)
}

fn check_node(node: &Value) -> Result<(), Refusal> {
    let text = node["text"]["text"].as_str().unwrap_or_default();
    valid(text.chars().count() <= 1024, "text")?;
    valid(["x", "y"].iter().all(|key| node.get(key).is_none_or(Value::is_number)), "x, y")?;
    valid(
        ["width", "height"]
            .iter()
            .all(|key| node.get(key).is_none_or(|size| size.as_f64() >= Some(0.0))),
        "width, height",
    )?;
    match node["type"].as_str() {
        Some("composite_shape") => ensure(
            node["composite_shape"]["type"].is_string(),
            BAD_ARGUMENT,
            "a shape needs composite_shape.type",
        ),
        Some("connector") => {
            ensure(
                node.get("text").is_none(),
                BAD_ARGUMENT,
                "a connector takes no top-level text",
            )?;
            valid(
                is_absent_or(
                    &node["connector"]["shape"],
                    &["straight", "polyline", "curve", "right_angled_polyline"],
                ),
                "connector.shape",
            )
        }
        kind => {
            valid(matches!(kind, Some("text_shape" | "sticky_note" | "section" | "group")), "type")
        }
    }
}

/// Points both ends of a connector at the board's own ids.
fn attach(node: &mut Value, real_id: impl Fn(&str) -> Option<String>) -> Result<(), Refusal> {
    for side in ["start", "end"] {
        let end = node
            .pointer_mut(&format!("/connector/{side}"))
            .ok_or_else(|| refusal(BAD_ARGUMENT, "a connector needs a start and an end"))?;
        let Some(object) = end.get_mut("attached_object") else {
            ensure(
                end["position"].is_object(),
                BAD_ARGUMENT,
                "an end needs an attached_object or a position",
            )?;
            continue;
        };
        valid(
            is_absent_or(&object["snap_to"], &["auto", "top", "right", "bottom", "left"]),
            "snap_to",
        )?;
        let id = object["id"].as_str().and_then(&real_id);
        object["id"] =
            json!(id.ok_or_else(|| refusal(BAD_ARGUMENT, "a connector is attached to no node"))?);
    }
    Ok(())
}

pub(super) fn draw(tenant: &mut Tenant, call: &Call) -> Answered {
    let token = call.param("client_token");
    valid(token.is_none_or(|token| (10..=64).contains(&token.len())), "client_token")?;
    tenant.once(call, |tenant| {
        let given = items(&call.body["nodes"]);
        valid((1..=3000).contains(&given.len()), "nodes")?;
        let before = tenant.hidden.nodes_drawn.get(&call.id).copied().unwrap_or(0);
        let board = tenant.board(&call.id)?;
        let ids: Vec<_> = (1..=given.len()).map(|at| format!("o1:{}", before + at)).collect();
        let mut renamed = HashMap::new();
        for (node, id) in given.iter().zip(&ids) {
            check_node(node)?;
            ensure(
                node["id"].as_str().is_none_or(|own| renamed.insert(own, id).is_none()),
                BAD_ARGUMENT,
                "two nodes have one id",
            )?;
        }
        let real_id = |id: &str| {
            let earlier = || board.nodes.iter().any(|node| node["id"] == id).then(|| id.to_owned());
            renamed.get(id).map(|real| (*real).clone()).or_else(earlier)
        };
        let mut nodes = given.to_vec();
        for (node, id) in nodes.iter_mut().zip(&ids) {
            node["id"] = json!(id);
            if node["type"] == "connector" {
                attach(node, real_id)?;
            }
        }
        board.nodes.extend(nodes);
        tenant.hidden.settled_boards.remove(&call.id);
        tenant.hidden.nodes_drawn.insert(call.id.clone(), before + given.len());
        data(json!({"ids": ids, "client_token": token.unwrap_or_default()}))
    })
}

pub(super) fn erase(tenant: &mut Tenant, call: &Call) -> Answered {
    tenant.once(call, |tenant| {
        let (board, ids) = (tenant.board(&call.id)?, items(&call.body["ids"]));
        valid((1..=100).contains(&ids.len()), "ids")?;
        let stands = |id: &Value| board.nodes.iter().any(|node| node["id"] == *id);
        ensure(ids.iter().all(stands), 2_890_003, "record missing")?;
        board.nodes.retain(|node| !ids.contains(&node["id"]));
        tenant.hidden.settled_boards.remove(&call.id);
        data(json!({"client_token": call.param("client_token").unwrap_or_default()}))
    })
}

pub(super) fn import(tenant: &mut Tenant, call: &Call) -> Answered {
    let board = tenant.board(&call.id)?;
    let source = call.text("plant_uml_code")?;
    let first_word = source.split_whitespace().next().unwrap_or_default();
    let openings: &[&str] = match call.body["syntax_type"].as_i64().unwrap_or(1) {
        1 => &["@start"],
        2 => {
            ensure(
                call.body["style_type"] != 2,
                BAD_ARGUMENT,
                "style_type 2 is for PlantUML only",
            )?;
            &[
                "%%",
                "---",
                "flowchart",
                "graph",
                "sequenceDiagram",
                "classDiagram",
                "stateDiagram",
                "erDiagram",
                "gantt",
                "pie",
                "mindmap",
            ]
        }
        _ => return Err(refusal(BAD_ARGUMENT, "syntax_type is 1 or 2")),
    };
    ensure(
        openings.iter().any(|opening| first_word.starts_with(opening)),
        BAD_FORMAT,
        "the code is not of that syntax_type",
    )?;
    board.sources.push(source.to_owned());
    data(json!({"node_id": format!("t1:{}", board.sources.len())}))
}

pub(super) fn list(tenant: &mut Tenant, call: &Call) -> Answered {
    data(json!({"nodes": tenant.board(&call.id)?.nodes}))
}
