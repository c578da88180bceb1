//! Answering the link of a device flow, as a person does in Feishu.

use sandbox::Sandbox;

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
