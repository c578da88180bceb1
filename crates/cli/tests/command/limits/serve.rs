//! The limits that `larkpilot serve` meets.

use app::guard::Usage;
use app::ports::{Clock, DAY, MINUTE, SystemClock};
use domain::limits::{
    CALLBACK_BYTES, DIAGRAM_NODES, MESSAGES, REQUESTS_PER_MINUTE, SOURCE_BYTES, TOOL_STEPS,
};
use sandbox::{App, Sandbox, Sealed};
use serde_json::{Value, json};
use support::tools::call;
use support::{AGREED, Browser, Editor, Group, SITE, ScriptedModel};
use tempfile::TempDir;
use tokio::process::Child;

use super::{capped, endless_talk};
use crate::serve::{as_app, listening};

pub const DOCX: &[u8] = include_bytes!("../../../../../tests/fixtures/uploads/python-docx.docx");

struct Bot {
    sandbox: Sandbox,
    process: Child,
    _folder: TempDir,
}

impl Bot {
    async fn start(settings: &[(&str, &str)]) -> Self {
        let (sandbox, folder) = (Sandbox::new(App::new(String::new())), tempfile::tempdir());
        let (sandbox, folder) = (sandbox.unwrap(), folder.unwrap());
        let (feishu, mut command) = (support::serve(sandbox.router()).await, capped(folder.path()));
        as_app(&mut command, &sandbox, &feishu).envs(settings.iter().copied());
        command.env("LARKPILOT_SITE_URL", SITE);
        let mut process = listening(&mut command, &sandbox).await;
        // Progress that nobody reads would fill the pipe.
        let mut progress = process.stderr.take().unwrap();
        tokio::spawn(async move { tokio::io::copy(&mut progress, &mut tokio::io::sink()).await });
        Self { sandbox, process, _folder: folder }
    }

    async fn with_model(model: &ScriptedModel, settings: &[(&str, &str)]) -> Self {
        let named = [("LARKPILOT_MODEL_URL", &*model.url), ("LARKPILOT_MODEL", "scripted")];
        Self::start(&[&named, settings].concat()).await
    }

    async fn browser(&self, name: &str) -> Browser {
        let origin = self.sandbox.tenant().app.callback_url.replace(api::CALLBACK_PATH, "");
        Browser::logged_in(&origin, &self.sandbox, name).await
    }

    fn group(&self) -> Group {
        let group = Group::new(&self.sandbox);
        group.earlier(&AGREED);
        group
    }

    /// A request after so many messages, itself included.
    async fn asked_after(&self, messages: usize) -> Group {
        let group = Group::new(&self.sandbox);
        for (at, (_, text)) in endless_talk().take(messages - 1).enumerate() {
            group.earlier(&[(["李娜", "赵磊", "王芳"][at % 3], &text)]);
        }
        group.say("李娜", "/pilot 写个方案").await;
        group
    }
}

impl Drop for Bot {
    /// For `--nocapture`.
    fn drop(&mut self) {
        let status = format!("/proc/{}/status", self.process.id().unwrap_or_default());
        let status = std::fs::read_to_string(status).unwrap_or_default();
        println!("{}", status.lines().find(|line| line.starts_with("VmHWM")).unwrap_or_default());
    }
}

#[tokio::test]
async fn a_callback_is_taken_up_to_its_size() {
    let bot = Bot::start(&[]).await;
    let token = bot.sandbox.tenant().app.verification_token.clone();
    let challenge = json!({"type": "url_verification", "token": token, "challenge": "c"});
    let challenge = bot.sandbox.tenant().seal(&challenge).body;
    for (bytes, status, answer) in [
        (CALLBACK_BYTES, 200, json!({"challenge": "c"})),
        (CALLBACK_BYTES + 1, 413, json!({"error": "the body is over the limit of 512 KiB"})),
    ] {
        let body = challenge.clone() + &" ".repeat(bytes - challenge.len());
        let answered = bot.sandbox.post(Sealed { headers: Vec::new(), body }).await.unwrap();
        assert_eq!((answered.status, answered.body), (status, answer));
    }

    // Base64 takes a quarter of the room.
    let group = bot.group();
    let long = group.typed("赵磊", &"好的，".repeat((CALLBACK_BYTES / 4 * 3 - 1024) / 9));
    let event = bot.sandbox.tenant().message_event(&long);
    let sealed = bot.sandbox.tenant().seal(&event);
    assert!(sealed.body.len() > CALLBACK_BYTES - 1024);
    assert_eq!(bot.sandbox.post(sealed).await.unwrap().status, 200);
    assert!(group.transcript().await.is_empty());
}

#[tokio::test]
#[ignore = "heavy; see docs/testing.md"]
async fn a_group_is_read_up_to_the_most_messages() {
    let bot = Bot::start(&[]).await;
    let refusal = bot.asked_after(MESSAGES + 1).await.outcome().await.shown();
    assert!(refusal.contains("20000 条的上限"), "{refusal}");
    // The bot's own card is one more.
    let card = bot.asked_after(MESSAGES - 1).await.delivered().await;
    assert!(card.contains("条消息"), "{card}");
}

/// A small document in a file of this size.
pub fn document_of(bytes: usize) -> Vec<u8> {
    let mut document = DOCX.to_vec();
    // A ZIP archive is read from its end, so what lies before it is carried along unread.
    document.splice(..0, [b"PK\x03\x04".to_vec(), vec![0; bytes - document.len() - 4]].concat());
    document
}

#[tokio::test]
async fn an_attachment_is_read_up_to_its_size() {
    let bot = Bot::start(&[]).await;
    let private = bot.group().private("李娜");
    for (name, bytes) in [("刚好.docx", SOURCE_BYTES), ("太大.docx", SOURCE_BYTES + 1)] {
        private.send(private.carrying("李娜", "file", name, &document_of(bytes))).await;
    }
    private.say("李娜", "写个方案").await;

    let card = private.delivered().await;
    assert!(card.contains("“太大.docx”：超过了") && card.contains("30 MiB"), "{card}");
    assert!(!card.contains("“刚好.docx”：") && private.document().contains("场地费用"), "{card}");
}

#[tokio::test]
async fn people_draw_up_to_the_most_nodes() {
    let bot = Bot::start(&[]).await;
    let (_, task) = support::editing::delivered(&bot.sandbox, "/pilot 画个时间线图").await;
    let owner = bot.browser("李娜").await;
    let editor = Editor::open(&owner, &task).await;

    // The timeline has two dates of its own.
    editor.save(&editor.draws("timeline", 2..DIAGRAM_NODES)).await;
    let (status, problem) = editor.post(&editor.draws("timeline", 0..1)).await;
    assert!(status == 413 && problem.to_string().contains("200 nodes"), "{status} {problem}");
}

#[tokio::test]
async fn a_request_to_the_tools_may_take_the_most_steps() {
    let model = ScriptedModel::start().await;
    let bot = Bot::with_model(&model, &[]).await;
    for (asker, steps, words) in
        [("秦风", TOOL_STEPS, "青禾最多"), ("沈月", TOOL_STEPS + 1, "走了 30 步")]
    {
        let group = Group::of(&bot.sandbox, "销售", &[asker]);
        bot.browser(asker).await;
        let mut moves = vec![call("table_read", json!({})); steps as usize - 1];
        moves.push(json!({"answer": "青禾最多"}));
        model.plays(&moves);
        let ask = format!("@LarkPilot 查询订单 {}", group.orders(asker).url);
        let answer = group.answer(asker, &ask).await;
        assert!(answer.contains(words), "{answer}");
    }
    assert_eq!(model.calls().len(), 2 * TOOL_STEPS as usize);
}

/// Counts start anew with each period of the clock, so a try that runs into the next is made again.
async fn within_one<T>(period: i64, attempt: impl AsyncFn() -> T) -> T {
    loop {
        let (began, outcome) = (SystemClock.now() / period, attempt().await);
        if began == SystemClock.now() / period {
            return outcome;
        }
    }
}

#[tokio::test]
async fn one_request_too_many_in_a_minute_is_refused() {
    let flood = async || {
        let bot = Bot::start(&[]).await;
        let group = bot.group();
        for _ in 0..=REQUESTS_PER_MINUTE {
            group.say("赵磊", "/help").await;
        }
        group.transcript().await
    };
    let answers = support::eventually("a flood", within_one(MINUTE, flood)).await;
    let refused = answers.iter().position(|answer| answer.shown().contains("每分钟最多 60 次"));
    assert_eq!(refused, Some(REQUESTS_PER_MINUTE as usize));
}

#[tokio::test]
async fn the_days_tasks_stop_when_its_budget_is_spent() {
    let model = ScriptedModel::start().await;
    let outcomes = async |budget: u64, tasks: usize| {
        let bot = Bot::with_model(
            &model,
            &[
                ("LARKPILOT_DAY_TOKENS", &budget.to_string()),
                ("LARKPILOT_PERSON_TOKENS", "9999999"),
            ],
        )
        .await;
        let mut shown = Vec::new();
        for _ in 0..tasks {
            let group = Group::new(&bot.sandbox);
            group.earlier(&support::LAUNCH);
            group.say("李娜", "/pilot 画个图").await;
            shown.push(group.outcome().await.shown());
        }
        shown
    };
    model.knows_the_launch();
    let refusal = outcomes(1, 1).await.remove(0);
    assert!(refusal.contains("LARKPILOT_DAY_TOKENS is 1") && model.calls().is_empty());

    // Which of two parallel calls is refused first is chance, so the prompts are measured instead.
    outcomes(1_000_000, 1).await;
    let size = |request: &Value| {
        let texts = [0, 1].map(|at| request["messages"][at]["content"].as_str().unwrap());
        (!texts[1].contains("<task name=\"edit\""))
            .then(|| texts.map(Usage::estimate).iter().sum::<u64>())
    };
    // Each scripted call spends 110.
    let budget = model.requests().iter().filter_map(size).max().unwrap() + 300;
    let shown = within_one(DAY, async || outcomes(budget, 4).await).await;
    assert!(shown[0].contains("已交付") && shown[3].contains("LARKPILOT_DAY_TOKENS"), "{shown:?}");
}
