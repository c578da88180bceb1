//! An upload cannot be changed in place, so each person's changes to one are kept, and made again
//! whenever they go on with it.

use domain::id::PersonId;
use domain::tools::{Edit, Table};

use crate::context::Services;
use crate::ports::{DAY, Expect, Item, Key};
use crate::store::{decode, encode, person_item};
use crate::vault::Sealed;
use crate::{Result, hash};

/// Stands for a formula's result, which a change drops until a spreadsheet works it out again.
const UNKNOWN: &str = "=…";

fn key(person: &PersonId, upload: &str) -> Key {
    person_item(person, format!("copy#{}", hash::short(upload)))
}

pub(super) async fn edits(
    services: &Services,
    person: &PersonId,
    upload: &str,
) -> Result<Vec<Edit>> {
    match services.db.unexpired(&key(person, upload), 1).await?.pop() {
        Some(item) => decode(services.vault.open(person, &item.value::<Sealed>()?)?.as_bytes()),
        None => Ok(Vec::new()),
    }
}

pub(super) async fn keep_edits(
    services: &Services,
    person: &PersonId,
    upload: &str,
    all: &[Edit],
) -> Result<()> {
    let item = Item::new(key(person, upload), &services.vault.seal(person, &encode(&all))?);
    let item = item.expiring(services.db.now() + DAY);
    services.db.commit(vec![item.put(Expect::Anything)]).await
}

/// So that a total does not pass over such cells as empty.
pub(super) fn mark_dropped_results(copy: &mut [Table], upload: &[Table]) {
    for (copy, upload) in copy.iter_mut().zip(upload) {
        for (row, before) in copy.grid.iter_mut().zip(&upload.grid) {
            row.resize(row.len().max(before.len()), String::new());
            for (cell, before) in row.iter_mut().zip(before) {
                if cell.is_empty() && !before.is_empty() {
                    UNKNOWN.clone_into(cell);
                }
            }
        }
    }
}
