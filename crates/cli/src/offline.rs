//! The bot, its site and an offline Feishu, wired to each other at one address.

use std::sync::Arc;

use anyhow::Result;
use api::site::Pace;
use app::settings::{Policy, TaskDefaults};
use app::site::Site;
use feishu::callback::Verifier;
use feishu::client::{Client, Settings};
use jiff::tz::Offset;
use sandbox::Sandbox;
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use crate::assets;
use crate::bot::{Bot, Ground};
use crate::settings::ModelArgs;

pub const SANDBOX_PATH: &str = "/sandbox";
/// The sandbox's tenant is in China.
pub const UTC_OFFSET: Offset = jiff::tz::offset(8);

/// Stops listening once it is dropped.
pub struct Offline {
    pub bot: Bot,
    pub site: Site,
    _server: JoinSet<std::io::Result<()>>,
}

impl Offline {
    pub async fn start(
        sandbox: &Sandbox,
        listener: TcpListener,
        ground: Ground,
        model: &ModelArgs,
        policy: Policy,
    ) -> Result<Self> {
        let origin = format!("http://{}", listener.local_addr()?);
        let app = {
            let mut tenant = sandbox.tenant();
            tenant.app.callback_url = format!("{origin}{}", api::CALLBACK_PATH);
            tenant.login_redirects.push(format!("{origin}/auth/callback"));
            tenant.app.clone()
        };
        let client = Arc::new(Client::new(Settings {
            base_url: format!("{origin}{SANDBOX_PATH}").parse()?,
            app_id: app.id.clone(),
            app_secret: app.secret,
            utc_offset: UTC_OFFSET,
        })?);
        let defaults = TaskDefaults { streaming: true, site: Some(origin.clone()), policy };
        let bot = Bot::start(ground, client.clone(), Some(client.clone()), model, defaults).await?;
        let verifier = Verifier {
            app_id: app.id,
            verification_token: app.verification_token,
            encrypt_key: app.encrypt_key,
            clock: bot.db.clock.clone(),
        };
        let site = || bot.site(client.clone(), &origin);
        let routes = api::router(verifier, bot.db.clone())
            .nest(SANDBOX_PATH, sandbox.router().merge(sandbox.page()))
            .merge(api::site::router(site(), Pace::ONE_MACHINE, assets::routes()));
        let mut server = JoinSet::new();
        server.spawn(axum::serve(listener, routes).into_future());
        Ok(Self { site: site(), bot, _server: server })
    }
}
