//! `task_list`

use app::tools::{Api, Attempt, Gate, Prepared};
use app::wording::Tools;
use async_trait::async_trait;
use domain::guard::rules::{Permission, Risk};
use domain::tools::{Finding, Line, Topic};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::own::{LINES, Own, items, said, text};

const LIST: Api = Api::Read("GET task/v2/tasks");

/// Lists the asker's Feishu tasks, each with when it is due or was completed.
#[derive(Deserialize, JsonSchema)]
pub struct List {
    #[serde(default)]
    completed: bool,
}

#[async_trait]
impl Own for List {
    const NAME: &str = "task_list";
    const TITLE: [&str; 2] = ["查看飞书任务", "List Feishu tasks"];
    const TOPIC: Topic = Topic::Tasks;
    const RISK: Risk = Risk::Read;
    const PERMISSION: Permission = Permission::Read;
    const APIS: &[Api] = &[LIST];

    fn guess(_: &Gate, words: &str) -> Option<Value> {
        said::<0>("我的(?:待办|飞书任务)|my (?:to-?dos?|(?:feishu|lark) tasks)", words)
            .map(|_| json!({}))
    }

    async fn prepare(self, gate: &Gate) -> Attempt<Prepared> {
        let query = [
            ("type", "my_tasks"),
            ("page_size", "100"),
            ("completed", &self.completed.to_string()),
        ];
        let found = gate.feishu(LIST, &[], &query, None).await?;
        let line = |task: &Value| {
            let at = if self.completed { &task["completed_at"] } else { &task["due"]["timestamp"] };
            Line {
                text: text(&task["summary"]),
                url: task["url"].as_str().map(str::to_owned),
                at: text(at).parse().ok(),
            }
        };
        let title = Tools::Label("tasks").words(gate.language());
        Ok(Prepared::Found(Finding::of(title, items(&found["items"]).map(line), LINES)))
    }
}
