//! The app's token, bot and scopes.

use serde_json::json;

use super::{Answered, Call, data};
use crate::refusal::refusal;
use crate::tenant::{MINUTE, new_id};
use crate::{SCOPES, Tenant, USER_SCOPES};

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
    let listed = |scope, kind| json!({"scope_name": scope, "scope_type": kind, "grant_status": if tenant.grants(scope) { 1 } else { 2 }});
    let own = SCOPES.into_iter().map(|scope| listed(scope, "tenant"));
    let all: Vec<_> = own.chain(USER_SCOPES.map(|scope| listed(scope, "user"))).collect();
    data(json!({"scopes": all}))
}
