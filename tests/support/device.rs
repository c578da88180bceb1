//! Answering the link of a device flow, as a person does in Feishu.

use sandbox::{Message, Sandbox};

use crate::Group;

async fn open(url: String) {
    let browser = reqwest::Client::builder().no_proxy().build().unwrap();
    browser.get(url).send().await.unwrap().error_for_status().unwrap();
}

pub async fn agree(sandbox: &Sandbox, link: &str, name: &str) {
    let person = sandbox.tenant().person(name);
    open(format!("{link}&person={}", person.open_id)).await
}

pub async fn refuse(link: &str) {
    open(format!("{link}&refuse=true")).await
}

impl Group {
    /// The login link that the bot has sent to this private chat, and that nobody has answered.
    pub async fn login_link(&self) -> String {
        let link = |card: &Message| {
            card.shown().lines().find(|line| line.contains("user_code=")).map(str::to_owned)
        };
        link(&self.bot_message("a login link", |card| link(card).is_some()).await).unwrap()
    }
}
