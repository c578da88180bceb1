//! `larkpilot demo`: a sample chat, played by the sandbox through the real callback, and a
//! page on which to carry it on.

mod sample;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use app::settings::{Policy, Source};
use domain::task::State;
use local::DataFolder;
use sandbox::{App, CHAT_PATH, Message, Person, Sandbox};

use crate::bot::{Ground, listen};
use crate::offline::{Offline, SANDBOX_PATH};
use crate::progress;
use crate::settings::{ModelArgs, PolicyArgs, RuleArgs};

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
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    rules: RuleArgs,
}

pub async fn play(args: Args) -> Result<()> {
    let policy = Policy::from_source(Source(&|name| {
        args.policy.get(name).or_else(|| args.rules.get(name))
    }))?;
    let listener = listen(
        args.listen.unwrap_or((Ipv4Addr::LOCALHOST, if args.once { 0 } else { PORT }).into()),
    )
    .await?;
    let origin = format!("http://{}", listener.local_addr()?);
    let sandbox = Sandbox::new(App::new(String::new()))?;
    sandbox.tenant().origin = format!("{origin}{SANDBOX_PATH}");
    let folder = DataFolder::open(&args.data)?;
    let mut stream = folder.store.stream();
    let ground = Ground::of(&folder, folder.key()?);
    let offline = Offline::start(&sandbox, listener, ground, &args.model, policy).await?;
    let Offline { bot, site, .. } = &offline;

    let request = sample::play(&sandbox).await?;
    let owner = request.sender.as_ref().context("the request has no sender")?;
    let mut task =
        progress::follow(&bot.db, &mut stream, &app::store::task_id(&request.id)).await?;
    if task.state == State::WaitingForUser {
        let question = card_in(&sandbox, &request.chat_id, "orange").await?;
        note!("Asked    the card puts a dispute to the owner, who leaves it open");
        let answer = sandbox.submit(owner, &question, "继续生成", &[]).await?;
        ensure!(answer.body["card"].is_object(), "the click was refused: {answer:?}");
        task = progress::follow(&bot.db, &mut stream, &task.id).await?;
    }
    let card = card_in(&sandbox, &request.chat_id, "green").await?;

    show!("\nThe group received this card:");
    for line in prose(card, owner).lines() {
        show!("  │ {line}");
    }
    show!("\nand these files:");
    {
        let tenant = sandbox.tenant();
        let sent = tenant.sent_by_bot(&request.chat_id);
        for (_, file) in sent.filter_map(|message| tenant.attachment(message)) {
            show!("  {}", file.name);
        }
    }
    show!("\nEvery form of them is saved here; start with index.html:");
    bot.export(&task, &args.data.join("out")).await?;
    if !args.once {
        app::site::share(site, &task, 1, None).await?;
        let link = app::site::share_of(site, &task).await?.context("the link has gone")?;
        show!("\nThe result, as a public page:\n  {}", link.url);
        show!("\nThe site, where you can log in as anyone in the chat:\n  {origin}/");
        show!(
            "\nJoin the chat in a browser. Ctrl-C stops it.\n  {origin}{SANDBOX_PATH}{CHAT_PATH}"
        );
        tokio::signal::ctrl_c().await?;
    }
    Ok(())
}

/// Waits for the bot's card with a header of this colour.
async fn card_in(sandbox: &Sandbox, chat_id: &str, colour: &str) -> Result<Message> {
    let card = sandbox.wait_for(|tenant| {
        tenant.sent_by_bot(chat_id).find(|message| message.colour() == Some(colour)).cloned()
    });
    tokio::time::timeout(Duration::from_secs(30), card)
        .await
        .context("the task's card never arrived")
}

/// A card's words without its buttons and forms, which a terminal cannot offer.
fn prose(mut card: Message, owner: &Person) -> String {
    if let Some(elements) = card.content["body"]["elements"].as_array_mut() {
        elements.retain(|element| element["tag"] == "div" || element["tag"] == "markdown");
    }
    let mention = format!("<at id={}></at>", owner.open_id);
    card.shown().replace(&mention, &format!("@{}", owner.name)).replace("**", "")
}
