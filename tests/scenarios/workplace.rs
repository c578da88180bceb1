//! A bot with every tool set up, and 林夏, who has tables, a mailbox and a login.

use std::collections::HashMap;

use app::settings::{Policy, Source};
use sandbox::{Made, Message};
use serde_json::{Value, json};
use support::{Browser, Group, SmallMail, SmallServer, SmallWeb};

use crate::bot::{Setup, TestBot};

pub struct Workplace {
    pub bot: TestBot,
    pub group: Group,
    /// Her chat with the bot.
    pub desk: Group,
    pub browser: Browser,
    pub sales: Made,
    pub orders: Made,
    pub mail: SmallMail,
    pub server: SmallServer,
    pub web: SmallWeb,
}

impl Workplace {
    pub async fn start() -> Self {
        Self::with(Setup::with_model().await, &[]).await
    }

    pub async fn with(setup: Setup, more: &[(&'static str, &str)]) -> Self {
        let (mail, server, web) = (
            SmallMail::start().await,
            SmallServer::start().await,
            SmallWeb::about_batteries().await,
        );
        let servers =
            json!({"tickets": {"url": server.url, "read_only": ["find"], "cues": ["工单"]}});
        let mut settings: HashMap<_, _> = web.settings("searxng");
        settings.extend([
            ("LARKPILOT_MAIL_IMAP", mail.imap.clone()),
            ("LARKPILOT_MAIL_SMTP", mail.smtp.clone()),
            ("LARKPILOT_MCP_SERVERS", servers.to_string()),
        ]);
        settings.extend(more.iter().map(|(name, value)| (*name, (*value).to_owned())));
        let policy = Policy::from_source(Source(&|name| settings.get(name).cloned())).unwrap();
        let bot = Setup { policy, web: settings, ..setup }.start().await;
        let group = bot.team();
        let (desk, browser) =
            (group.private("林夏"), Browser::logged_in(&bot.origin, &bot.sandbox, "林夏").await);
        let login = json!({"address": "linxia@corp.example", "password": "mail-secret"});
        assert_eq!(browser.post("/api/mailbox", login).await.0, 204);
        desk.bot_message("the trial of her mailbox", |_| true).await;
        Self {
            sales: group.sales("林夏"),
            orders: group.orders("林夏"),
            bot,
            group,
            desk,
            browser,
            mail,
            server,
            web,
        }
    }

    /// With `<sales>` and `<orders>` as links.
    pub fn linked(&self, words: &str) -> String {
        words.replace("<sales>", &self.sales.url).replace("<orders>", &self.orders.url)
    }

    /// She asks in private, and the model makes these moves.
    pub async fn asks(&self, words: &str, moves: &[Value]) -> Message {
        self.bot.setup.model.iter().for_each(|model| model.plays(moves));
        self.desk.ask("林夏", &self.linked(words)).await
    }

    /// Approves, and waits for the card to take this title.
    pub async fn approves(&self, card: &Message, title: &str) -> String {
        self.desk.click("林夏", card, "批准").await;
        self.desk.becomes(card, title).await.shown()
    }

    /// All that a tool could have changed, or told the outside.
    pub fn world(&self) -> String {
        let tenant = self.bot.sandbox.tenant();
        let files = tenant
            .messages
            .iter()
            .filter(|message| message.sender.is_none() && message.kind == "file")
            .count();
        let mut calls = self.server.calls.lock().unwrap().clone();
        calls.retain(|call| !call.starts_with("find"));
        format!(
            "{:?}",
            (&tenant.library, &tenant.appointments, &tenant.todos, files, self.mail.sent(), calls)
        )
    }
}
