//! Maps of fields, each of which merges by itself.

use yrs::{Any, Map, MapPrelim, MapRef, Out, TransactionMut};

pub fn entry(txn: &mut TransactionMut, map: &MapRef, id: &str) -> MapRef {
    match map.get(txn, id) {
        Some(Out::YMap(fields)) => fields,
        _ => map.insert(txn, id, MapPrelim::default()),
    }
}

/// Writing the same value again would compete with a person's change to it.
pub fn set(txn: &mut TransactionMut, fields: &MapRef, name: &str, value: Any) {
    if fields.get(txn, name) != Some(Out::Any(value.clone())) {
        fields.insert(txn, name, value);
    }
}
