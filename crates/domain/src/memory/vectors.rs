//! Embeddings at two sizes: one bit a dimension to choose candidates, and one byte to rank them.

/// Below this cosine a passage is about something else.
pub const RELATED: f32 = 0.35;

/// Some models give every pair a high cosine, so a hit must also reach this share of the best.
pub const NEAR_BEST: f32 = 0.85;

pub fn signs(vector: &[f32]) -> Vec<u8> {
    let byte =
        |eight: &[f32]| eight.iter().fold(0, |byte, value| byte << 1 | u8::from(*value > 0.0));
    vector.chunks(8).map(byte).collect()
}

pub fn distance(a: &[u8], b: &[u8]) -> u32 {
    a.iter().zip(b).map(|(a, b)| (a ^ b).count_ones()).sum()
}

pub fn rounded(vector: &[f32]) -> Vec<u8> {
    let largest = vector.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    vector.iter().map(|value| ((value / largest * 127.0).round() as i8).cast_unsigned()).collect()
}

pub fn cosine(query: &[f32], rounded: &[u8]) -> f32 {
    let other = || rounded.iter().map(|byte| f32::from(byte.cast_signed()));
    let dot: f32 = query.iter().zip(other()).map(|(a, b)| a * b).sum();
    let lengths = query.iter().map(|a| a * a).sum::<f32>() * other().map(|b| b * b).sum::<f32>();
    dot / lengths.sqrt().max(f32::MIN_POSITIVE)
}
