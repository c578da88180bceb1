//! The app's token, bot and scopes.

use serde_json::json;

use super::{Answered, Call, data};
use crate::refusal::refusal;
use crate::tenant::{MINUTE, new_id};
use crate::{SCOPES, Tenant};

pub(super) fn token(tenant: &mut Tenant, call: &Call) -> Answered {
    if call.body["app_id"] != *tenant.app.id || call.body["app_secret"] != *tenant.app.secret {
        return Err(refusal(10_014, "app secret invalid").status(200));
    }
    let now = tenant.now();
    let lasting = tenant
        .hidden
        .token_expiry
        .iter()
        .find(|(token, end)| tenant.tokens.contains(*token) && **end - now >= 30 * MINUTE);
    let (token, end) = lasting
        .map_or_else(|| (new_id("t-"), now + 120 * MINUTE), |(token, end)| (token.clone(), *end));
    tenant.tokens.insert(token.clone());
    tenant.hidden.token_expiry.insert(token.clone(), end);
    Ok(json!({"code": 0, "msg": "ok", "tenant_access_token": token, "expire": (end - now) / 1000}))
}

pub(super) fn bot(tenant: &mut Tenant, _: &Call) -> Answered {
    let bot = &tenant.app.bot;
    Ok(
        json!({"code": 0, "msg": "ok", "bot": {"open_id": bot.open_id, "app_name": bot.name, "activate_status": 2}}),
    )
}

pub(super) fn scopes(tenant: &mut Tenant, _: &Call) -> Answered {
    let listed = |scope| json!({"scope_name": scope, "scope_type": "tenant", "grant_status": if tenant.grants(scope) { 1 } else { 2 }});
    data(json!({"scopes": SCOPES.map(listed)}))
}
