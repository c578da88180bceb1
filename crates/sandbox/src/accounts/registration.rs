//! Making an app by QR code. The tenant has one app, so that is the one that is made.

use axum::Json;
use axum::extract::State;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use flate2::read::GzDecoder;
use serde_json::{Value, json};

use super::{Fields, field, form};
use crate::address::Address;
use crate::card::items;
use crate::refusal::{Refusal, oauth};
use crate::{SCOPES, Sandbox, Tenant, USER_SCOPES};

pub(super) async fn step(
    State(sandbox): State<Sandbox>,
    address: Address,
    body: String,
) -> Result<Json<Value>, Refusal> {
    let (mut tenant, asked) = (sandbox.tenant(), form(&body));
    let answer = match ["action", "archetype", "auth_method"].map(|name| field(&asked, name)) {
        ["init", ..] => json!({"supported_auth_methods": ["client_secret"]}),
        ["begin", "PersonalAgent", "client_secret"] => tenant.issue_code(&address, None),
        ["poll", ..] => {
            let (person, _) = tenant.redeem_device(field(&asked, "device_code"), false)?;
            let user = json!({"open_id": person.open_id, "tenant_brand": "feishu"});
            json!({"client_id": tenant.app.id, "client_secret": tenant.app.secret, "user_info": user})
        }
        _ => {
            return Err(oauth("invalid_request", "The action, archetype or auth_method is wrong."));
        }
    };
    Ok(Json(answer))
}

impl Tenant {
    /// Does what the link's parameters ask. A new app's withheld scopes stay so, as if they awaited approval.
    pub(super) fn register(&mut self, link: &Fields) -> Option<()> {
        let addons: Value = match link.get("addons") {
            Some(addons) => serde_json::from_reader(GzDecoder::new(
                &*BASE64_URL_SAFE_NO_PAD.decode(addons).ok()?,
            ))
            .ok()?,
            None => Value::Null,
        };
        let is_asked = |scope: &str| {
            let kind = if USER_SCOPES.contains(&scope) { "user" } else { "tenant" };
            items(&addons["scopes"][kind]).iter().any(|asked| asked == scope)
        };
        match link.get("clientID") {
            Some(id) if *id != self.app.id => return None,
            Some(_) => self.withheld_scopes.retain(|scope| !is_asked(scope)),
            None if addons["preset"] == false => {
                self.withheld_scopes
                    .extend(SCOPES.into_iter().chain(USER_SCOPES).filter(|scope| !is_asked(scope)));
                self.subscribed = Some(Vec::new());
            }
            None => {}
        }
        let events = items(&addons["events"]["items"]["tenant"])
            .iter()
            .chain(items(&addons["callbacks"]["items"]));
        if let Some(subscribed) = &mut self.subscribed {
            subscribed.extend(events.filter_map(Value::as_str).map(str::to_owned));
        }
        Some(())
    }
}
