//! The sandbox's own behaviour, over HTTP and with no part of the bot.

mod cards;
mod catalog;
mod clicks;
mod documents;
mod drive;
mod events;
mod gateway;
mod messages;
mod state;
mod streaming;
mod suite;
mod world;
