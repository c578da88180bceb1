//! `larkpilot doctor --live`: a real task in a test group, and a report of how Feishu took each call.

use app::ports::Directory;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use app::settings::TaskDefaults;
use app::tasks::Tasks;
use domain::chat::Place;
use domain::id::{ChatId, PersonId};
use domain::request::Request;
use domain::task::{Act, Addition, Task};
use feishu::client::{Client, Finding, Settings};
use serde_json::json;

use crate::bot::{Bot, Ground};
use crate::progress::{self, in_words};
use crate::settings::ModelArgs;

const REQUEST: &str = "整理成《LarkPilot 自检》，三件套";
const MATERIAL: [&str; 3] = ["上线日期定在11月15日", "推广预算是60万", "复购率目标25%"];
const CORRECTION: &str = "上线日期改到11月22日";
const GROUPS_SEARCHED: usize = 100;
const PATIENCE: Duration = Duration::from_mins(5);

pub async fn try_in(chat: &str, settings: Settings) -> Result<()> {
    let host = settings.base_url.host_str().unwrap_or_default().to_owned();
    let client = Arc::new(Client::for_trial(settings)?);
    let chat_id = find_group(&client, chat).await?;
    let tried = tokio::select! {
        tried = tokio::time::timeout(PATIENCE, make_and_revise(&client, chat_id)) => {
            tried.unwrap_or_else(|_| Err(anyhow!("it did not end within {} s", PATIENCE.as_secs())))
        }
        _ = tokio::signal::ctrl_c() => Err(anyhow!("it was interrupted")),
    };
    let findings = client.findings();
    let removals = client.clean_up().await;

    show!(
        "LarkPilot {} at {host}. This report holds no secret, and nothing from the chat.",
        env!("CARGO_PKG_VERSION")
    );
    let mut is_well = tried.is_ok();
    match tried {
        Ok(notices) => {
            show!("ok    Task: two versions were delivered; notices: [{}]", notices.join(", "))
        }
        Err(error) => show!("FAIL  Task: {error:#}"),
    }
    for Finding { area, calls, refusals } in findings {
        match (calls, refusals.is_empty()) {
            (0, _) => show!("skip  {area:?}: the task did not get that far"),
            (_, true) => show!("ok    {area:?}: every call was taken ({calls})"),
            (_, false) => refusals.iter().for_each(|refusal| show!("FAIL  {area:?}: {refusal}")),
        }
        is_well &= refusals.is_empty();
    }
    let removed = removals.iter().filter(|(_, outcome)| outcome.is_ok()).count();
    show!("ok    Clean-up: removed {removed} of {} messages and files", removals.len());
    for (kind, error) in
        removals.into_iter().filter_map(|(kind, outcome)| Some((kind, outcome.err()?)))
    {
        let fix = if kind == "message" {
            ""
        } else {
            "; `larkpilot setup --with doctor` asks for the scope"
        };
        show!("left  Clean-up: one {kind} ({}){fix}", error.into_failure().detail);
    }
    ensure!(is_well, "the trial met a fault; please send us the report above");
    Ok(())
}

async fn find_group(client: &Client, chat: &str) -> Result<ChatId> {
    if chat.starts_with("oc_") {
        return Ok(chat.into());
    }
    let mut groups = client.groups(GROUPS_SEARCHED).await.map_err(in_words)?;
    groups.retain(|group| group.name == chat);
    ensure!(
        groups.len() < 2,
        "several groups are named {chat}; give the id, which starts with oc_"
    );
    Ok(groups
        .pop()
        .with_context(|| format!("the bot is in no group named {chat}; add it to one first"))?
        .id)
}

/// With no model, so that nothing leaves the tenant. Returns the kinds of the last version's notices.
async fn make_and_revise(client: &Arc<Client>, chat_id: ChatId) -> Result<Vec<String>> {
    let members = client.members(&chat_id).await.map_err(in_words)?;
    let owner = members.into_keys().next().context("the group has no member")?;
    let ground = Ground::in_memory(Arc::default())?;
    let mut stream = ground.database.stream();
    let (no_model, defaults) = (ModelArgs::default(), TaskDefaults::default());
    let bot = Bot::start(ground, client.clone(), Some(client.clone()), &no_model, defaults).await?;

    let now = bot.db.now();
    let place = Place { chat_id, message_id: String::new(), thread_id: None };
    let mut task = Task::new(
        app::store::task_id(&format!("trial-{now}")),
        owner,
        place,
        Request::parse(REQUEST),
        now,
    );
    // Nobody said these, so they bear no name.
    task.sources.additions = MATERIAL
        .map(|text| Addition { by: PersonId::default(), at: now, text: text.into() })
        .into();
    (task.unattended, task.streams) = (true, true);
    Tasks(&bot.db).open(&task).await?;
    let delivered = async {
        progress::follow(&bot.db, &mut stream, &task.id).await?;
        bot.machine.catch_up().await?;
        Tasks(&bot.db).operate(&task.id, Act::Add(CORRECTION.into())).await?;
        progress::follow(&bot.db, &mut stream, &task.id).await
    };
    let delivered = delivered.await;
    // The last card is drawn after the task has ended.
    bot.machine.catch_up().await?;
    let notices = delivered?.delivery.into_iter().flat_map(|delivery| delivery.notices);
    Ok(notices.filter_map(|notice| json!(notice)["code"].as_str().map(str::to_owned)).collect())
}
