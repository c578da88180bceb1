//! Feishu's wire protocol.

#[cfg(feature = "callback")]
pub mod callback;
#[cfg(feature = "callback")]
pub mod card;
#[cfg(feature = "client")]
pub mod client;
#[cfg(feature = "connection")]
pub mod connection;
pub mod content;
#[cfg(feature = "callback")]
mod event;
#[cfg(feature = "registration")]
pub mod registration;
