//! The asker's own mailbox, on the servers that the operator has set.

mod imap;
pub mod list;
pub mod read;
pub mod send;

use std::time::Duration;

use app::settings::MailServers;
use app::tools::{Api, Attempt, Gate, Mailbox};
use domain::tools::Fault;
use mail_parser::Address;

const PATIENCE: Duration = Duration::from_secs(30);

async fn account(gate: &Gate<'_>, api: Api) -> Attempt<(MailServers, Mailbox)> {
    Ok((gate.policy().mail.clone().ok_or(Fault::NoMailServer)?, gate.mailbox(api).await?))
}

/// Each with their name, if the mail gives one.
fn people(addresses: Option<&Address>) -> String {
    let each = addresses.into_iter().flat_map(Address::iter).map(|person| {
        format!("{} {}", person.name().unwrap_or_default(), person.address().unwrap_or_default())
            .trim()
            .to_owned()
    });
    each.collect::<Vec<_>>().join(", ")
}
