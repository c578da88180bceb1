//! Importing a PPTX as Slides.

use serde_json::{Value, json};

use super::{Answered, Call, MEGABYTE, data};
use crate::refusal::{ensure, refusal, valid};
use crate::tenant::{new_id, new_token};
use crate::{File, Slides, Tenant};

const BAD_UPLOAD: i64 = 1_061_002;
const BAD_IMPORT: i64 = 1_069_904;

pub(crate) enum Import {
    Queued(File),
    Running(File),
    /// The `result` of every further poll.
    Ended(Value),
}

pub(super) fn upload(tenant: &mut Tenant, call: &Call) -> Answered {
    let name = call.text("file_name")?;
    ensure(name.chars().count() <= 250, BAD_UPLOAD, "params error: file_name")?;
    ensure(
        call.text("parent_type")? == "ccm_import_open",
        BAD_UPLOAD,
        "params error: parent_type",
    )?;
    let extra: Value = serde_json::from_str(call.text("extra")?).unwrap_or_default();
    ensure(
        extra["obj_type"].is_string() && extra["file_extension"].is_string(),
        BAD_UPLOAD,
        "params error: extra",
    )?;
    ensure(!call.file.is_empty(), BAD_UPLOAD, "params error: the file is empty")?;
    ensure(call.file.len() <= 20 * MEGABYTE, 1_061_043, "file size beyond limit")?;
    ensure(
        call.text("size")?.parse() == Ok(call.file.len()),
        1_062_009,
        "the actual size is inconsistent with the declared size",
    )?;
    let token = new_token("boxcn");
    tenant
        .hidden
        .medias
        .insert(token.clone(), File { name: name.to_owned(), bytes: call.file.clone() });
    data(json!({"file_token": token}))
}

pub(super) fn start(tenant: &mut Tenant, call: &Call) -> Answered {
    let (extension, point) = (call.text("file_extension")?, &call.body["point"]);
    valid(point["mount_type"] == 1 && point["mount_key"].is_string(), "point")?;
    let file = tenant
        .hidden
        .medias
        .get(call.text("file_token")?)
        .ok_or_else(|| refusal(BAD_IMPORT, "invalid param: file_token"))?;
    let stem = file
        .name
        .strip_suffix(&format!(".{extension}"))
        .ok_or_else(|| refusal(1_069_910, "import file extension not match"))?;
    let supported =
        call.text("type")? == "slides" && extension == "pptx" && !tenant.refuses_slides_import;
    ensure(supported, BAD_IMPORT, "invalid param: type")?;
    ensure(point["mount_key"] == "", 1_069_908, "mount point not found or no permission")?;
    let name = call.optional("file_name", usize::MAX)?.unwrap_or(stem).to_owned();
    let (ticket, file) = (new_id(""), File { name, bytes: file.bytes.clone() });
    tenant.hidden.imports.insert(ticket.clone(), Import::Queued(file));
    data(json!({"ticket": ticket}))
}

pub(super) fn poll(tenant: &mut Tenant, call: &Call) -> Answered {
    let import = tenant
        .hidden
        .imports
        .remove(&call.id)
        .ok_or_else(|| refusal(BAD_IMPORT, "invalid param: ticket"))?;
    let status = |status: u8, message: &str| json!({"ticket": call.id, "type": "slides", "job_status": status, "job_error_msg": message});
    let next = match import {
        Import::Queued(file) => Import::Running(file),
        Import::Running(file) if file.bytes.starts_with(b"PK") => {
            let id = new_token("sldcn");
            let url = format!("{}/slides/{id}", tenant.origin);
            let mut result = status(0, "success");
            (result["token"], result["url"]) = (json!(id), json!(url));
            tenant.slides.push(Slides { id, title: file.name, url, bytes: file.bytes });
            Import::Ended(result)
        }
        Import::Running(_) => Import::Ended(status(3, "the file is not a presentation")),
        ended @ Import::Ended(_) => ended,
    };
    let result = if let Import::Ended(result) = &next { result.clone() } else { status(2, "") };
    tenant.hidden.imports.insert(call.id.clone(), next);
    data(json!({"result": result}))
}
