//! Mutating JSON so that it stays JSON. Most changed bytes would end at the parser.

use libfuzzer_sys::fuzzer_mutate;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::{kind_and_body, text};

/// Three times in four it changes one value, and otherwise any bytes.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut random = SmallRng::seed_from_u64(seed.into());
    let changed = kind_and_body(&data[..size]).filter(|_| random.random_ratio(3, 4)).and_then(
        |(kind, body)| {
            let mut value = serde_json::from_slice(body).ok()?;
            change(&mut value, &mut random)?;
            Some(format!("{kind}\n{value}")).filter(|input| input.len() <= most)
        },
    );
    let Some(changed) = changed else { return fuzzer_mutate(data, size, most) };
    data[..changed.len()].copy_from_slice(changed.as_bytes());
    changed.len()
}

fn pointers(value: &Value, own: String) -> Vec<String> {
    let inner = |(name, inner): (String, &Value)| pointers(inner, format!("{own}/{name}"));
    let mut all: Vec<_> = match value {
        Value::Array(items) => (0..).map(|at| at.to_string()).zip(items).flat_map(inner).collect(),
        Value::Object(fields) => {
            fields.keys().cloned().zip(fields.values()).flat_map(inner).collect()
        }
        _ => Vec::new(),
    };
    all.push(own);
    all
}

fn change(whole: &mut Value, random: &mut SmallRng) -> Option<()> {
    let all = pointers(whole, String::new());
    let other = whole.pointer(all.choose(random)?)?.clone();
    let edges = json!([null, "", [], {}, 0, -1, 1e308, i64::MAX, u64::MAX, i64::MIN.to_string()]);
    match (whole.pointer_mut(all.choose(random)?)?, random.random_range(0..6)) {
        (value, 0) => *value = other,
        (value, 1) => *value = edges.as_array()?.choose(random)?.clone(),
        (Value::Array(items), 2) => drop(items.pop()),
        (Value::Array(items), _) => items.insert(0, items.choose(random)?.clone()),
        (Value::String(words), 2) => words.push_str(other.as_str()?),
        (Value::String(words), _) => {
            let (mut bytes, size) = (words.clone().into_bytes(), words.len());
            bytes.resize(size + 64, 0);
            let size = fuzzer_mutate(&mut bytes, size, size + 64);
            *words = text(&bytes[..size]);
        }
        (value @ Value::Number(_), _) => *value = random.random_range(0..300).into(),
        _ => return None,
    }
    Some(())
}
