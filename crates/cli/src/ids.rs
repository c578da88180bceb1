//! `larkpilot ids`: the material as a writer sees it.

use anyhow::{Result, ensure};
use app::ports::{Chat, Reader};
use app::wording::Say;
use domain::draft::Corpus;
use domain::guard::injection::{Verdict, screen};
use domain::guard::personal::mask;
use domain::language::Language;
use domain::notice::Notice;

use crate::chat_file::Input;
use crate::settings::RuleArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    rules: RuleArgs,
}

pub async fn list(Args { input, rules }: Args) -> Result<()> {
    ensure!(!input.is_empty(), "give a <CHAT> file or --source FILE");
    let (chat, rules) = (input.read()?, rules.policy()?.rules);
    let (mut history, mut excerpts) = (chat.history.clone(), Vec::new());
    history.messages.retain(|message| screen(&message.text).verdict != Verdict::Block);
    for (at, name) in history.files.into_iter().enumerate() {
        match ingest::ChildReader.read(&name, chat.file(at).await?).await {
            Ok(mut material) => {
                material.abridge();
                material.redact_long_tables();
                material.withhold_instructions();
                let excerpt = material.excerpt(excerpts.len() + 1, Language::En);
                for &omission in &excerpt.omissions {
                    let notice = Notice::SourceOmission { name: name.clone(), omission };
                    note!("{}", Say::Notice(&notice).words(Language::En));
                }
                excerpts.extend((!excerpt.passages.is_empty()).then_some(excerpt));
            }
            Err(reason) => {
                note!("{}", Say::Notice(&Notice::SourceUnread { name, reason }).words(Language::En))
            }
        }
    }
    let listing = Corpus::new(&history.messages, &excerpts).listing();
    let lines: Vec<_> = listing.lines().filter(|line| !rules.denies(line)).collect();
    show!("{}", mask(&lines.join("\n")));
    Ok(())
}
