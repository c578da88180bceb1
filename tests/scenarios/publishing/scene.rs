//! A group that has talked, and what its tasks left in the tenant.

use app::tasks::Tasks;
use domain::task::{Delivery, State, Task};
use sandbox::{Block, Document, Fault, Message};
use support::{Group, eventually};

use crate::bot::TestBot;

/// A correction, figures, an action and a process. Nothing is disputed.
pub const TALK: [(&str, &str); 6] = [
    ("李娜", "上线日期定在11月15日"),
    ("赵磊", "推广预算80万"),
    ("陈晨", "支付对接延期了，上线日期改到11月22日"),
    ("李娜", "复购率目标25%"),
    ("陈晨", "埋点方案我来写，10月30日前给"),
    ("王芳", "收货流程：先过秤，再查检疫票，然后入冷库，最后库管签字"),
];
pub const DOCUMENT_AND_DIAGRAM: &str = "/pilot 写个方案，再画个流程图";
pub const CREATE: &str = "POST /docx/v1/documents";

pub struct Scene {
    pub bot: TestBot,
    pub group: Group,
}

impl Scene {
    pub async fn new() -> Self {
        let bot = TestBot::start().await;
        let group = bot.group();
        group.earlier(&TALK);
        Self { bot, group }
    }

    pub fn fail(&self, call: &str, times: usize, status: u16, code: i64) {
        let fault =
            Fault { call: call.into(), times, status, code, until: None, after_effect: false };
        self.bot.sandbox.tenant().faults.push(fault);
    }

    pub fn lose_answer(&self, call: &str) {
        let fault = Fault {
            call: call.into(),
            times: 1,
            status: 500,
            code: 1,
            until: None,
            after_effect: true,
        };
        self.bot.sandbox.tenant().faults.push(fault);
    }

    /// The process dies with one more such call made than `before`, and its outcome unsaved.
    pub async fn restarted_after(self, call: &str, before: usize) -> Self {
        let made = |tenant: &sandbox::Tenant| {
            tenant.calls.iter().filter(|each| each.contains(call)).nth(before).cloned()
        };
        eventually(call, self.bot.sandbox.wait_for(made)).await;
        Self { bot: self.bot.restarted().await, group: self.group }
    }

    /// Adds material to the delivered task, and returns the card of that version.
    pub async fn add(&self, text: &str, version: u32) -> String {
        self.group.say("李娜", &format!("/add {text}")).await;
        self.version(version).await
    }

    pub async fn version(&self, number: u32) -> String {
        self.group.card(&format!("第 {number} 版")).await.shown()
    }

    pub fn withhold(&self, scope: &'static str) {
        self.bot.sandbox.tenant().withheld_scopes.push(scope);
    }

    pub async fn reaches(&self, request: &Message, states: &[State]) -> Task {
        let reached = async {
            loop {
                let task =
                    Tasks(&self.bot.db).get(&app::store::task_id(&request.id)).await.unwrap();
                match task.filter(|task| states.contains(&task.state)) {
                    Some(task) => return task,
                    None => tokio::time::sleep(std::time::Duration::from_millis(10)).await,
                }
            }
        };
        eventually("the task's end", reached).await
    }

    pub async fn delivery(&self, request: &Message) -> Delivery {
        let task = self.reaches(request, &[State::Delivered, State::Failed]).await;
        task.delivery.unwrap_or_else(|| panic!("{:?}", task.failure))
    }

    pub async fn ask(&self, text: &str) -> (Message, Delivery) {
        let request = self.group.say("李娜", text).await;
        let delivery = self.delivery(&request).await;
        (request, delivery)
    }

    pub fn only_document(&self) -> Document {
        let tenant = self.bot.sandbox.tenant();
        assert_eq!(tenant.documents.len(), 1);
        tenant.documents[0].clone()
    }

    pub fn extensions(&self) -> Vec<String> {
        let files = self.group.files();
        files.iter().map(|file| file.name.rsplit('.').next().unwrap().to_owned()).collect()
    }

    pub fn calls(&self, parts: &[&str]) -> usize {
        let tenant = self.bot.sandbox.tenant();
        tenant.calls.iter().filter(|call| parts.iter().any(|part| call.contains(part))).count()
    }

    pub async fn file(&self, request: &Message, name: &str) -> String {
        let files = self.bot.files(request).await;
        String::from_utf8(files.into_iter().find(|file| file.0 == name).unwrap().1).unwrap()
    }

    /// The document has the Markdown file's words and citation numbers, in the same order.
    pub async fn assert_reads_like_the_file(&self, request: &Message) {
        let bare = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
        let markdown = self.file(request, "document.md").await;
        let without_diagrams: String = markdown.split("```").step_by(2).collect();
        let lines = without_diagrams.lines().map(|line| match line.split_once(". ") {
            Some((number, step)) if number.parse::<u32>().is_ok() => step,
            _ => line,
        });
        let document = self.only_document();
        let mut shown = document.title.clone();
        let mut last_header = String::new();
        for block in &document.blocks {
            let cells = block.payload["property"]["column_size"].as_u64().unwrap_or(0) as usize;
            let (header, body) = block.children.split_at(cells);
            let header = words(header);
            // The parts of a long table each repeat its header.
            if header != last_header {
                shown += &header;
            }
            last_header = header;
            shown += &(block.text() + &words(body));
        }
        assert_eq!(bare(&shown), bare(&lines.collect::<String>()));
    }
}

fn words(blocks: &[Block]) -> String {
    blocks.iter().flat_map(Block::walk).map(Block::text).collect()
}
