//! Settings that are kept in Secrets Manager, as one JSON object.

use std::collections::HashMap;

use app::{Error, Result};

use crate::{Account, ENVIRONMENT, outage};

pub struct Secret(HashMap<String, String>);

impl Secret {
    pub async fn load(account: &Account) -> Result<Self> {
        let request =
            aws_sdk_secretsmanager::Client::new(account.config().await).get_secret_value();
        let secret = request
            .secret_id(ENVIRONMENT.required("LARKPILOT_SECRET")?)
            .send()
            .await
            .map_err(outage)?;
        // The parser's own error could quote the secret.
        let settings = serde_json::from_str(secret.secret_string().unwrap_or_default());
        settings.map(Self).map_err(|_| Error::fatal("the secret is not a JSON object of strings"))
    }

    pub fn get(&self, name: &str) -> Option<String> {
        self.0.get(name).cloned()
    }
}
