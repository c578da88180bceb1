//! Feishu's wire protocol.

pub mod content;
