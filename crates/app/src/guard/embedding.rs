//! The only way to an embedding endpoint: masking, the budget and the audit.

use std::ops::Deref;

use domain::guard::injection::Verdict;
use domain::guard::personal::redact;
use domain::task::{Cause, Task};

use super::audit::{AuditEntry, Outcome};
use super::model::Usage;
use super::{Budget, Embedder};
use crate::store::Db;
use crate::{Error, Result, hash};

/// The fewest that a provider takes in one call.
const AT_ONCE: usize = 10;

/// Texts that have passed the chain. Nothing outside this module can make them.
pub struct Masked(Vec<String>);

impl Deref for Masked {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

/// The model's name, and a vector for each text.
pub(crate) async fn embed(
    db: &Db,
    embedder: &dyn Embedder,
    budget: Budget,
    task: &Task,
    texts: Vec<String>,
) -> Result<(String, Vec<Vec<f32>>)> {
    let texts: Vec<_> = texts.iter().map(|text| redact(text)).collect();
    let usage = Usage {
        prompt_tokens: texts.iter().map(|text| Usage::estimate(text)).sum(),
        completion_tokens: 0,
    };
    budget.check(db, task, usage.total()).await?;
    let entry = AuditEntry::new(
        db,
        embedder.name(),
        "embed",
        &hash::sha256(texts.join("\0")),
        Verdict::Allow,
    );
    entry.append(db, &task.id, Outcome::Sent).await?;
    let calls = async {
        let mut vectors = Vec::new();
        for batch in texts.chunks(AT_ONCE) {
            vectors.extend(embedder.embed(&Masked(batch.to_vec())).await?);
        }
        let fits = vectors.len() == texts.len()
            && vectors.iter().all(|vector| !vector.is_empty() && vector.len() == vectors[0].len());
        if fits {
            Ok(vectors)
        } else {
            Err(Error::rejected(Cause::ModelRefused, "the vectors do not fit the texts"))
        }
    };
    let vectors = calls.await;
    let outcome = match &vectors {
        Ok(_) => Outcome::Answered { usage, output: String::new() },
        Err(error) => Outcome::Failed { cause: error.clone().into_failure().cause },
    };
    entry.settle(db, task, outcome).await?;
    Ok((embedder.name().to_owned(), vectors?))
}
