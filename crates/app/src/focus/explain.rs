//! Triage of one message that is described, for the command line and the API.

use domain::language::Language;
use domain::triage::{
    Level, MessageContext, Reading, Scores, SenderRole, Thresholds, Triage, triage,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::wording::FocusText;

/// A message that reaches someone in focus.
#[derive(Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Arrival {
    text: String,
    /// superior, vip, peer, occasional, unknown or bot.
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    sender_role: SenderRole,
    /// group or direct.
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    chat: ChatKind,
    #[serde(default)]
    members: u32,
    #[serde(default)]
    mentioned: bool,
    #[serde(default)]
    whitelisted: bool,
    working_on: Option<String>,
    /// Exchanges with the sender in the last week.
    contacts: Option<u32>,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum ChatKind {
    Direct,
    #[default]
    Group,
}

impl Arrival {
    pub fn explain(&self, lines: Thresholds) -> Value {
        let setting = MessageContext {
            role: self.sender_role,
            direct: self.chat == ChatKind::Direct,
            members: self.members,
            mentioned: self.mentioned,
            whitelisted: self.whitelisted,
            working_on: self.working_on.as_deref().unwrap_or_default(),
            contacts: self.contacts,
            ..MessageContext::default()
        };
        let Triage { level, total, scores, reasons, near } =
            triage(&Reading::of(&self.text), &setting, lines);
        let rounded = |score: f32| (f64::from(score) * 1000.0).round() / 1000.0;
        let Scores { role, contact, content, relevance, time, channel } = scores;
        let [role, contact, content, relevance, time, channel] =
            [role, contact, content, relevance, time, channel].map(rounded);
        json!({
            "level": level,
            "reason": FocusText::Reasons(&reasons, false).words(Language::of(&self.text)),
            "reasons": reasons,
            "total": rounded(total),
            "scores": {"role": role, "contact": contact, "content": content, "relevance": relevance, "time": time, "channel": channel},
            "near": near,
            "to_model": near.is_some() && level != Level::P0,
        })
    }
}
