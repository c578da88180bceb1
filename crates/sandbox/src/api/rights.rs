//! In whose name a call is made, and what they may open.

use serde_json::json;

use super::{Answered, Call, data};
use crate::refusal::{Refusal, ensure, invalid, refusal};
use crate::{Person, Sharing, Tenant, scope};

impl Tenant {
    /// The person whose token the call carries. `None` is the app.
    pub(crate) fn caller(&self, call: &Call) -> Option<&Person> {
        self.hidden.user_tokens.get(call.token.as_ref()?).map(|(person, _)| person)
    }

    /// For a call that the sandbox takes only in a person's name.
    pub(super) fn person_of(&self, call: &Call) -> Result<Person, Refusal> {
        self.caller(call)
            .cloned()
            .ok_or_else(|| refusal(99_991_668, "a user access token is required"))
    }

    /// The token must be live, and both the app and the person must have granted the scope.
    pub(crate) fn admit_person(&self, call: &Call, scope: Option<&str>) -> Result<(), Refusal> {
        let known = call.token.as_ref().and_then(|token| self.hidden.user_tokens.get(token));
        let scope = scope.and_then(|scope| scope::in_a_persons_name(&call.method, scope));
        let (Some((person, until)), Some(scope)) = (known, scope) else {
            return Err(refusal(99_991_668, "user access token not support"));
        };
        if *until <= self.now() {
            return Err(refusal(99_991_677, "Authentication token expired").status(401));
        }
        let consent = (person.open_id.clone(), scope.to_owned());
        let granted = self.grants(scope) && self.hidden.consents.contains(&consent);
        ensure(granted, 99_991_679, &format!("Unauthorized. Required privileges: [{scope}]"))
    }

    /// The app opens what it made, and what is shared with it or with a group that it is in.
    pub(super) fn may_read(&self, call: &Call, token: &str, no: Refusal) -> Result<(), Refusal> {
        let reaches_bot = |id: &String| self.reaches_bot(id);
        let allowed = match self.caller(call) {
            Some(person) => self.can_open(person, token),
            None => self
                .sharing
                .get(token)
                .is_none_or(|sharing| !sharing.personal || sharing.grants.keys().any(reaches_bot)),
        };
        if allowed { Ok(()) } else { Err(no) }
    }

    /// The app changes what it made, and what it was given one of these rights to.
    pub(super) fn may_change(
        &self,
        token: &str,
        rights: &[&str],
        no: Refusal,
    ) -> Result<(), Refusal> {
        let gives =
            |(id, right): (&String, &String)| self.reaches_bot(id) && rights.contains(&&**right);
        let sharing = self.sharing.get(token).filter(|sharing| sharing.personal);
        if sharing.is_none_or(|sharing| sharing.grants.iter().any(gives)) {
            Ok(())
        } else {
            Err(no)
        }
    }

    fn reaches_bot(&self, id: &str) -> bool {
        id == self.app.bot.open_id || self.chats.get(id).is_some_and(|chat| !chat.without_bot)
    }

    fn readable_sharing(&self, call: &Call) -> Result<&Sharing, Refusal> {
        let (library, id) = (&self.library, &call.id);
        let token = match call.param("type").ok_or_else(|| invalid("type"))? {
            "wiki" => library.wiki.get(id).map(|(_, token)| token),
            "docx" => self.documents.iter().map(|document| &document.id).find(|own| *own == id),
            "sheet" => library.spreadsheets.contains_key(id).then_some(id),
            "bitable" => library.bases.contains_key(id).then_some(id),
            "minutes" => library.minutes.contains_key(id).then_some(id),
            _ => None,
        };
        let (token, sharing) = token
            .and_then(|token| self.sharing.get_key_value(token))
            .ok_or_else(|| refusal(1_063_001, "Invalid parameter"))?;
        self.may_read(call, token, refusal(1_063_002, "Permission denied").status(403))?;
        Ok(sharing)
    }
}

pub(super) fn members(tenant: &mut Tenant, call: &Call) -> Answered {
    let listed = |(id, right): (&String, &String)| {
        let kind = if id.starts_with("oc_") { "openchat" } else { "openid" };
        json!({"member_type": kind, "member_id": id, "perm": right})
    };
    let items: Vec<_> = tenant.readable_sharing(call)?.grants.iter().map(listed).collect();
    data(json!({"items": items}))
}

pub(super) fn link(tenant: &mut Tenant, call: &Call) -> Answered {
    let link = tenant.readable_sharing(call)?.link.as_deref().unwrap_or("closed");
    data(json!({"permission_public": {"link_share_entity": link}}))
}
