//! `larkpilot demo`: a sample chat, played by the sandbox through the real callback.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use feishu::callback::Verifier;
use feishu::client::{Client, Settings};
use jiff::Timestamp;
use local::DataFolder;
use sandbox::{App, Sandbox};
use serde::Deserialize;

use crate::bot::{Bot, listen};
use crate::progress;
use crate::settings::ModelArgs;

const SAMPLE: &str = include_str!("../../../tests/cases/chats/membership-launch.chat.json");
const REQUEST: &str =
    "@LarkPilot 把这两天聊的整理成会员上线方案，再出一份给老板看的PPT和开卡流程图";
const SANDBOX_PATH: &str = "/sandbox";
const PORT: u16 = 8787;

#[derive(clap::Args)]
#[group(id = "demo")]
pub struct Args {
    /// Exit after the delivery, instead of serving on
    #[arg(long)]
    once: bool,
    /// Where to listen [default: 127.0.0.1:8787, or any free port with --once]
    #[arg(long, value_name = "ADDR")]
    listen: Option<SocketAddr>,
    /// The folder that holds the database and the files
    #[arg(long, value_name = "DIR", default_value = ".larkpilot/demo")]
    data: PathBuf,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Deserialize)]
struct Sample {
    messages: Vec<Line>,
}

#[derive(Deserialize)]
struct Line {
    id: String,
    sender: String,
    time: Timestamp,
    text: String,
    reply_to: Option<String>,
}

pub async fn play(args: Args) -> Result<()> {
    let listener = listen(
        args.listen.unwrap_or((Ipv4Addr::LOCALHOST, if args.once { 0 } else { PORT }).into()),
    )
    .await?;
    let origin = format!("http://{}", listener.local_addr()?);
    let app = App::new(format!("{origin}{}", api::CALLBACK_PATH));
    let sandbox = Sandbox::new(app.clone())?;
    let client = Client::new(Settings {
        base_url: format!("{origin}{SANDBOX_PATH}").parse()?,
        app_id: app.id.clone(),
        app_secret: app.secret,
        utc_offset: jiff::tz::offset(8),
    })?;
    let folder = DataFolder::open(&args.data)?;
    let mut stream = folder.store.stream();
    let client = Arc::new(client);
    let bot = Bot::start(
        &folder.store,
        Arc::new(folder.blobs()),
        folder.key()?,
        client.clone(),
        Some(client),
        &args.model,
        true,
    )
    .await?;
    let verifier = Verifier {
        app_id: app.id,
        verification_token: app.verification_token,
        encrypt_key: Some(app.encrypt_key),
    };
    let routes = api::router(verifier, bot.ledger.clone()).nest(SANDBOX_PATH, sandbox.router());
    tokio::spawn(axum::serve(listener, routes).into_future());

    let chat_id = sandbox.tenant().open_chat(false);
    let request_id = talk(&sandbox, &chat_id).await?;
    let task = progress::follow(&bot.ledger, &mut stream, &app::task_id(&request_id)).await?;
    let task = if task.state == domain::task::State::WaitingForUser {
        let asking = sandbox.wait_for(|tenant| {
            tenant.sent_by_bot(&chat_id).find(|message| message.colour() == Some("orange")).cloned()
        });
        let card = asking.await;
        let owner =
            sandbox.tenant().message(&request_id).and_then(|request| request.sender.clone());
        note!("Asked    the card puts a dispute to the owner, who leaves it open");
        sandbox
            .submit(&owner.context("the request has no sender")?, &card, "继续生成", &[])
            .await?;
        progress::follow(&bot.ledger, &mut stream, &task.id).await?
    } else {
        task
    };
    let delivered = sandbox.wait_for(|tenant| {
        tenant.sent_by_bot(&chat_id).find(|message| message.colour() == Some("green")).cloned()
    });
    let card = tokio::time::timeout(Duration::from_secs(30), delivered)
        .await
        .context("the delivery card never arrived")?;

    show!("\nThe group received this card:");
    for line in card.shown().lines().filter(|line| !line.starts_with("<at ")) {
        show!("  │ {line}");
    }
    show!("\nand these files:");
    {
        let tenant = sandbox.tenant();
        for (key, file) in
            tenant.sent_by_bot(&chat_id).filter_map(|message| tenant.attachment(message))
        {
            let link = if args.once {
                String::new()
            } else {
                format!("  {origin}{SANDBOX_PATH}/files/{key}")
            };
            show!("  {}{link}", file.name);
        }
    }
    show!("\nEvery form of them is saved here; start with index.html:");
    bot.export(&task, &args.data.join("out")).await?;
    if !args.once {
        show!("\nServing on {origin} until Ctrl-C.");
        tokio::signal::ctrl_c().await?;
    }
    Ok(())
}

/// Sends the sample's messages and then the request, whose id it returns.
async fn talk(sandbox: &Sandbox, chat_id: &str) -> Result<String> {
    let mut lines = serde_json::from_str::<Sample>(SAMPLE)?.messages;
    let last = lines.last().context("the sample is empty")?;
    note!(
        "An offline Feishu plays {} messages of an invented group chat. Then {} asks:\n  {REQUEST}\n",
        lines.len(),
        last.sender
    );
    lines.push(Line {
        id: "request".into(),
        sender: last.sender.clone(),
        time: last.time + Duration::from_mins(1),
        text: REQUEST.into(),
        reply_to: None,
    });

    let mut sent = std::collections::HashMap::new();
    for line in lines {
        let mut message =
            sandbox.tenant().typed(chat_id, &line.sender, &line.text, line.time.as_millisecond());
        message.parent_id = line.reply_to.and_then(|id| sent.get(&id).cloned());
        let answer = sandbox.send(&message).await?;
        ensure!(answer.status == 200, "the callback answered {}", answer.status);
        sent.insert(line.id, message.id);
    }
    sent.remove("request").context("the request was not sent")
}
