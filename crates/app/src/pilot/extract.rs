//! Extract: one chunk's facts, by the model with the rules' findings as hints, or by the rules alone.

use domain::extract;
use domain::proposal::claims::{self, Reading};

use super::artifacts::{Chunk, Pack, Part};
use super::{Step, prompts};
use crate::Result;

impl Step<'_> {
    pub(super) async fn extract(&self, number: usize) -> Result<()> {
        let Chunk(messages) = self.artifacts.load(number).await?;
        let by_rules = extract::brief(&messages);
        let mut part = Part { brief: by_rules, outline: Vec::new(), dropped: 0, fell_back: false };
        if let Some(guard) = &self.ports.guard {
            let pack: Pack = self.artifacts.load(0).await?;
            let question =
                prompts::read(&self.task.request, &messages, &part.brief, pack.chunks == 1)?;
            let reading: Option<Reading> = guard.ask(&self.task, &pack.audience, question).await?;
            match reading.map(|reading| claims::verify(&reading, &messages, &part.brief)) {
                // A reading of which most fails is not to be trusted for the rest.
                Some(verified)
                    if verified.brief.facts.len() > verified.dropped
                        || part.brief.facts.is_empty() =>
                {
                    part = Part {
                        brief: verified.brief,
                        outline: verified.outline,
                        dropped: verified.dropped,
                        fell_back: false,
                    };
                }
                _ => part.fell_back = true,
            }
        }
        self.artifacts.save(number, &part).await
    }
}
