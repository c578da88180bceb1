//! The knowledge base as a source, for a request that names it.

use domain::material::{GivenSource, Locator, Material, MaterialPart, PartBody};
use domain::notice::Notice;

use super::step::Step;
use crate::ports::History;
use crate::{Result, memory, traces};

const PASSAGES: usize = 12;

/// Each document with a passage on the request's subject, or else on the conversation's, becomes a
/// source.
pub(super) async fn draw_on_knowledge(
    step: &Step<'_>,
    history: &mut History,
) -> Result<Option<Notice>> {
    let Some(subject) = step.task.request.subject_in_knowledge() else { return Ok(None) };
    let mut hits = memory::find(step.services, &step.task, &subject, false, (1, PASSAGES)).await?;
    if hits.is_empty() {
        let talk: Vec<_> = history
            .messages
            .iter()
            .rev()
            .take(PASSAGES)
            .map(|message| message.text.as_str())
            .collect();
        hits =
            memory::find(step.services, &step.task, &talk.join("\n"), false, (3, PASSAGES)).await?;
    }
    let (mut materials, mut traces): (Vec<Material>, _) = (Vec::new(), Vec::new());
    for hit in hits {
        let known = materials.iter().position(|material| material.name == hit.title);
        if known.is_none() {
            history.brought.push((history.sources.len() + materials.len(), hit.by.to_string()));
            materials.push(Material { name: hit.title, url: hit.url, parts: Vec::new() });
        }
        let at = known.unwrap_or(materials.len() - 1);
        let parts = &mut materials[at].parts;
        let heading = (!hit.heading.is_empty()).then_some(PartBody::Heading(hit.heading));
        for body in
            heading.into_iter().chain(hit.text.lines().map(|line| PartBody::Text(line.to_owned())))
        {
            parts.push(MaterialPart {
                at: Locator::Block { number: parts.len() + 1, id: None },
                body,
            });
        }
        traces.extend((!traces.contains(&hit.by)).then_some(hit.by));
    }
    step.services
        .db
        .commit_all(traces.iter().map(|person| traces::wrote(person, &step.task)).collect())
        .await?;
    let notice = materials.is_empty().then_some(Notice::NoKnowledge);
    history.sources.extend(materials.into_iter().map(GivenSource::from));
    Ok(notice)
}
