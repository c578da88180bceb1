//! Sharing what the app has made, and looking up its URL.

use serde_json::json;

use super::{Answered, Call, data};
use crate::card::items;
use crate::refusal::{Refusal, ensure, invalid, refusal, valid};
use crate::{Sharing, Tenant};

const BAD_PARAM: i64 = 1_063_001;

impl Tenant {
    /// Title and URL, if the token is of that type.
    fn drive_file(&self, token: &str, kind: &str) -> Option<(&String, &String)> {
        match kind {
            "docx" => self
                .documents
                .iter()
                .find(|file| file.id == token)
                .map(|file| (&file.title, &file.url)),
            "slides" => self
                .slides
                .iter()
                .find(|file| file.id == token)
                .map(|file| (&file.title, &file.url)),
            _ => None,
        }
    }

    fn sharing_of(&mut self, call: &Call) -> Result<&mut Sharing, Refusal> {
        let kind = call.param("type").ok_or_else(|| invalid("type"))?;
        ensure(
            self.drive_file(&call.id, kind).is_some(),
            BAD_PARAM,
            "Invalid parameter: no such token of this type",
        )?;
        self.may_change(
            &call.id,
            &["full_access"],
            refusal(1_063_002, "Permission denied").status(403),
        )?;
        Ok(self.sharing.entry(call.id.clone()).or_default())
    }
}

pub(super) fn grant(tenant: &mut Tenant, call: &Call) -> Answered {
    let (member, right) = (call.text("member_id")?, call.text("perm")?);
    valid(["view", "edit", "full_access"].contains(&right), "perm")?;
    let kind = match call.text("member_type")? {
        "openid" => ensure(
            tenant.person_by_id(member).is_some(),
            BAD_PARAM,
            "Invalid parameter: no such person",
        )
        .map(|()| "user")?,
        "openchat" => ensure(
            !tenant.bot_chat(member, 1_063_003)?.private,
            BAD_PARAM,
            "Invalid parameter: the chat is not a group",
        )
        .map(|()| "chat")?,
        _ => return Err(invalid("member_type")),
    };
    ensure(
        call.optional("type", usize::MAX)?.is_none_or(|given| given == kind),
        BAD_PARAM,
        "Invalid parameter: type does not fit member_type",
    )?;
    tenant.sharing_of(call)?.grants.insert(member.to_owned(), right.to_owned());
    data(
        json!({"member": {"member_type": call.body["member_type"], "member_id": member, "perm": right, "type": kind}}),
    )
}

pub(super) fn share_link(tenant: &mut Tenant, call: &Call) -> Answered {
    let link = call.text("link_share_entity")?;
    valid(
        ["closed", "tenant_readable", "tenant_editable", "anyone_readable", "anyone_editable"]
            .contains(&link),
        "link_share_entity",
    )?;
    tenant.sharing_of(call)?.link = Some(link.to_owned());
    data(json!({"permission_public": {"link_share_entity": link}}))
}

pub(super) fn metas(tenant: &mut Tenant, call: &Call) -> Answered {
    let asked = items(&call.body["request_docs"]);
    valid((1..=200).contains(&asked.len()), "request_docs")?;
    let (mut metas, mut failed) = (Vec::new(), Vec::new());
    for file in asked {
        let (token, kind) = file["doc_token"]
            .as_str()
            .zip(file["doc_type"].as_str())
            .ok_or_else(|| invalid("request_docs"))?;
        match tenant.drive_file(token, kind) {
            Some((title, url)) => metas.push(json!({
                "doc_token": token, "doc_type": kind, "title": title, "owner_id": tenant.app.bot.open_id,
                "url": if call.body["with_url"] == true { url } else { "" },
            })),
            None => failed.push(json!({"token": token, "code": 970_005})),
        }
    }
    data(json!({"metas": metas, "failed_list": failed}))
}

pub(super) fn delete(tenant: &mut Tenant, call: &Call) -> Answered {
    tenant.sharing_of(call)?;
    tenant.sharing.remove(&call.id);
    tenant.documents.retain(|document| document.id != call.id);
    tenant.slides.retain(|slides| slides.id != call.id);
    data(json!({}))
}
