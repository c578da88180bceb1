//! A person's superior and department.

use app::Result;
use app::ports::{Department, Standing};
use reqwest::{Method, RequestBuilder};

use super::Client;
use crate::event::text;

/// Someone who is directly under the company is in this one.
const ROOT: &str = "0";

impl Client {
    /// A field that the app has no scope for is simply absent.
    pub(super) async fn look_up(&self, person: &str) -> Result<Standing> {
        let by_open_ids = |request: RequestBuilder| {
            request
                .query(&[("user_id_type", "open_id"), ("department_id_type", "open_department_id")])
        };
        let answer = self
            .transport
            .call(Method::GET, &["contact", "v3", "users", person], by_open_ids)
            .await?;
        let user = &answer["data"]["user"];
        let mut standing =
            Standing { superior: text(&user["leader_user_id"]).map(Into::into), department: None };
        if let Some(id) = text(&user["department_ids"][0]).filter(|id| id != ROOT) {
            let path = ["contact", "v3", "departments", &id];
            let answer = match self
                .transport
                .call(Method::GET, &path, by_open_ids)
                .await
                .map_err(app::Error::from)
            {
                Err(error) if error.is_passing() => return Err(error),
                answer => answer.unwrap_or_default(),
            };
            let found = &answer["data"]["department"];
            let (name, leader) =
                (text(&found["name"]).unwrap_or_default(), text(&found["leader_user_id"]));
            standing.department = Some(Department { id, name, leader: leader.map(Into::into) });
        }
        Ok(standing)
    }
}
