//! `larkpilot setup`: from an empty folder to a `.env` that `serve` can start with.

mod env_file;
mod feishu_app;
mod model_choice;
mod prompt;

use anyhow::Result;
use app::settings::Source;
use feishu::callback::Verifier;
use feishu::client::{Feature, Scopes, Settings};
use feishu::registration::{CALLBACK, EVENTS};

use crate::settings::{FeishuArgs, ModelArgs};

#[derive(clap::Args)]
pub struct Args {
    /// Also ask for the scopes of these features. For an app that exists, it shows a QR code that adds what is missing
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    with: Vec<Extra>,
    /// Make a new app, even if one is set
    #[arg(long)]
    new_app: bool,
    /// Neither ask for a model nor try it
    #[arg(long)]
    skip_model: bool,
    #[command(flatten)]
    feishu: FeishuArgs,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Extra {
    /// Only what a write-up needs, which every app is given
    Core,
    /// Feishu's recogniser, for voice messages
    Voice,
    /// Buzzing, managers and departments, and the calendar
    Focus,
    /// Tasks, calendars, sheets, bases and the wiki
    Tools,
    /// Deleting the files that `doctor --live` makes
    Doctor,
    /// Every feature
    All,
}

impl Extra {
    fn features(self) -> &'static [Feature] {
        match self {
            Self::Core => &[],
            Self::Voice => &[Feature::Voice],
            Self::Focus => &[Feature::Focus],
            Self::Tools => &[Feature::Tools],
            Self::Doctor => &[Feature::Doctor],
            Self::All => &[Feature::Voice, Feature::Focus, Feature::Tools, Feature::Doctor],
        }
    }
}

pub async fn set_up(mut args: Args) -> Result<()> {
    let features: Vec<_> = args.with.iter().flat_map(|extra| extra.features()).copied().collect();
    let wanted = Scopes::of(&features);
    let is_new = args.new_app || !feishu_app::is_given(&mut args.feishu)?;
    if is_new {
        feishu_app::register(&mut args.feishu, wanted.clone(), None).await?;
    }
    let (mut settings, mut lacking) = feishu_app::check(&args.feishu, &wanted).await?;
    if !lacking.is_empty() && !args.with.is_empty() && !is_new {
        feishu_app::register(&mut args.feishu, lacking, Some(&settings.app_id)).await?;
        (settings, lacking) = feishu_app::check(&args.feishu, &wanted).await?;
    }
    env_file::save(FeishuArgs::NAMES, |name| args.feishu.get(name))?;
    show!("ok    App: Feishu knows {}, and .env has its settings", settings.app_id);

    if !args.skip_model {
        model_choice::choose(&mut args.model).await?;
    }
    let has_webhook = Verifier::if_set(Source(&|name| args.feishu.get(name)))?.is_some();
    show!(
        "\nNext, run `larkpilot serve`, add the bot to a group, and mention it.\n\nLeft for the console:"
    );
    if is_new && has_webhook {
        show!(
            "- Put the new app's FEISHU_VERIFICATION_TOKEN and FEISHU_ENCRYPT_KEY in .env, or delete both for the long connection."
        );
    }
    left_for_the_console(&settings, &lacking, has_webhook)
        .iter()
        .for_each(|step| show!("- {step}"));
    Ok(())
}

fn left_for_the_console(settings: &Settings, lacking: &Scopes, has_webhook: bool) -> Vec<String> {
    let mut steps = Vec::new();
    for (kind, scopes) in [("tenant", &lacking.tenant), ("user", &lacking.user)] {
        if !scopes.is_empty() {
            let link = settings.console(&format!("auth?token_type={kind}&q={}", scopes.join(",")));
            steps.push(format!(
                "Grant the {kind} scopes {}, or have an administrator approve them. `larkpilot setup --with core` asks again.\n  {link}",
                scopes.join(", ")
            ));
        }
    }
    steps.push(format!(
        "Choose who may use the bot (the availability range), and publish a version.\n  {}",
        settings.console("version")
    ));
    let mode = if has_webhook { "your /feishu/callback address" } else { "the long connection" };
    steps.push(format!(
        "If the bot hears nothing: while `serve` runs, choose {mode} for both events and callbacks,\n  add {} and {CALLBACK}, and publish.\n  {}",
        EVENTS.join(", "),
        settings.console("event")
    ));
    steps
}
