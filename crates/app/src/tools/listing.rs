//! `/mcp`: the tools that there are, and what each would take.

use super::Toolbox;
use std::sync::Arc;

use domain::tools::Topic;

use super::chain::admit;
use super::tool::Tool;
use super::turn;
use crate::Result;
use crate::card::{Card, Part};
use crate::context::JobRun;
use crate::wording::Tools;

pub(crate) async fn list_tools(run: &JobRun<'_>, toolbox: &dyn Toolbox) -> Result<()> {
    let (language, policy) = (run.language(), &run.services.policy);
    let entry = |tool: &Arc<dyn Tool>| {
        let spec = tool.spec();
        let leave = admit(&policy.rules, spec, &mut serde_json::json!({}), false).ok();
        (spec.title[language as usize].clone(), Tools::Leave(leave).words(language))
    };
    let mut parts = vec![Part::Entries(toolbox.own().iter().map(entry).collect())];
    for name in policy.servers.keys() {
        parts.push(Part::Heading(format!("MCP · {name}")));
        parts.push(match turn::of_topics(toolbox, &[Topic::Server(name.clone())]).await {
            Ok(tools) if !tools.is_empty() => Part::Entries(tools.iter().map(entry).collect()),
            _ => Part::Text(Tools::ServerDown.words(language)),
        });
    }
    let note = Tools::ToolboxNote { servers: policy.servers.len(), site: run.task.site.as_deref() };
    parts.push(Part::Note(note.words(language)));
    run.end(vec![run.show(Card::plain(Tools::ToolboxTitle.words(language), parts))]).await
}
