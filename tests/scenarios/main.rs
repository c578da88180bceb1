//! Conversations with the bot on one machine, from the signed callback to the delivered files.

mod bot;
mod callback;
mod delivery;
mod durability;
mod feishu_faults;
mod guard;
mod model_run;
mod publishing;
mod review;
mod stored_formats;
mod stores;
