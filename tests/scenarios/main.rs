//! Conversations with the bot on one machine, from the signed callback to the delivered files.

mod bot;
mod callback;
mod commands;
mod delivery;
mod durability;
mod editing;
mod earlier_tasks;
mod feishu_faults;
mod feishu_sources;
mod field_reports;
mod guard;
mod messages;
mod model_run;
mod offers;
mod owners;
mod plans;
mod private;
mod publishing;
mod review;
mod shares;
mod site;
mod stored_formats;
mod stores;
mod streaming;
mod uploads;
mod voice;
