//! Documents, slides and files, for those who may open them.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value, json};

use super::act::is_in;
use super::view::{people, person};
use super::{Refused, Who, refused};
use crate::{Block, Document, Sandbox, Tenant};

pub(super) async fn show(
    State(sandbox): State<Sandbox>,
    Path(token): Path<String>,
    Query(who): Query<Who>,
) -> Result<Json<Value>, Refused> {
    let tenant = sandbox.tenant();
    let me = who.or_first(&tenant)?;
    let found = tenant.documents.iter().find(|each| each.id == token);
    let found = found.map(|found| document(&tenant, found)).or_else(|| {
        let slides = tenant.slides.iter().find(|each| each.id == token)?;
        Some(json!({"kind": "slides", "title": slides.title, "size": slides.bytes.len()}))
    });
    let mut shown = match found {
        Some(found) if tenant.can_open(&me, &token) => found,
        Some(_) => json!({"kind": "denied"}),
        None => json!({"kind": "missing"}),
    };
    shown["me"] = person(&me);
    shown["people"] = people(&tenant.people);
    Ok(Json(shown))
}

fn document(tenant: &Tenant, document: &Document) -> Value {
    let boards = tenant.boards.iter().filter(|board| board.document_id == document.id);
    let boards: Map<_, _> = boards.map(|board| (board.id.clone(), json!(board.nodes))).collect();
    json!({"kind": "document", "title": document.title, "blocks": blocks(&document.blocks), "boards": boards})
}

fn blocks(list: &[Block]) -> Value {
    let block = |Block { id, kind, payload, children }: &Block| json!({"id": id, "kind": kind, "payload": payload, "children": blocks(children)});
    list.iter().map(block).collect()
}

pub(super) async fn slides(
    State(sandbox): State<Sandbox>,
    Path(token): Path<String>,
    Query(who): Query<Who>,
) -> Result<Response, Refused> {
    let tenant = sandbox.tenant();
    let me = who.among(&tenant)?;
    let slides = tenant.slides.iter().find(|each| each.id == token && tenant.can_open(&me, &token));
    let slides = slides.ok_or_else(not_yours)?;
    Ok(download(&format!("{}.pptx", slides.title.trim_end_matches(".pptx")), &slides.bytes))
}

pub(super) async fn file(
    State(sandbox): State<Sandbox>,
    Path(key): Path<String>,
    Query(who): Query<Who>,
) -> Result<Response, Refused> {
    let tenant = sandbox.tenant();
    let me = who.among(&tenant)?;
    let seen = tenant.messages.iter().filter(|message| is_in(&tenant, &me, &message.chat_id));
    let mut files = seen.filter_map(|message| tenant.attachment(message));
    let (_, file) = files.find(|(own, _)| **own == key).ok_or_else(not_yours)?;
    Ok(download(&file.name, &file.bytes))
}

fn not_yours() -> Refused {
    refused(StatusCode::NOT_FOUND, "no such file was shared with you")
}

fn download(name: &str, bytes: &[u8]) -> Response {
    let name = utf8_percent_encode(name, NON_ALPHANUMERIC);
    let disposition = format!("attachment; filename*=UTF-8''{name}");
    ([(header::CONTENT_DISPOSITION, disposition)], bytes.to_vec()).into_response()
}
