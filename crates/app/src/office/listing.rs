//! `/mcp`: the tools that there are, and what each would take.

use std::sync::Arc;

use domain::office::Topic;

use crate::Result;
use crate::card::{Card, Part};
use crate::errand::Run;
use crate::guard::admit;
use crate::ports::Tool;
use crate::wording::Tools;

impl Run<'_> {
    pub async fn list_tools(&self) -> Result<()> {
        let (language, policy) = (self.language(), &self.ports.policy);
        let entry = |tool: &Arc<dyn Tool>| {
            let spec = tool.spec();
            let leave = admit(&policy.rules, spec, &mut serde_json::json!({}), false).ok();
            (spec.title[language as usize].clone(), Tools::Leave(leave).words(language))
        };
        let mut parts = vec![Part::Entries(self.ports.tools.own().iter().map(entry).collect())];
        for name in policy.servers.keys() {
            parts.push(Part::Heading(format!("MCP · {name}")));
            parts.push(match self.tools(&[Topic::Server(name.clone())]).await {
                Ok(tools) if !tools.is_empty() => Part::Entries(tools.iter().map(entry).collect()),
                _ => Part::Text(Tools::ServerDown.words(language)),
            });
        }
        let note =
            Tools::ToolboxNote { servers: policy.servers.len(), site: self.task.site.as_deref() };
        parts.push(Part::Note(note.words(language)));
        self.end(vec![self.show(Card::plain(Tools::ToolboxTitle.words(language), parts))]).await
    }
}
