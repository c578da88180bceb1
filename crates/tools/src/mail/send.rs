//! `mail_send`

use app::Error;
use app::tools::{Api, Attempt, Gate, Prepared, Stop};
use app::wording::Tools;
use async_trait::async_trait;
use domain::guard::rules::{Permission, Risk};
use domain::task::Cause;
use domain::tools::{Change, Difference, Fault, Finding, Topic, asks_for_a_reply};
use lettre::message::header::ContentType;
use lettre::transport::smtp::authentication::Credentials;
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};
use mail_parser::MessageParser;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::Serialize;
use serde_json::{Value, json};

use super::{PATIENCE, account, imap};
use crate::own::{Own, parsed};

type Smtp = AsyncSmtpTransport<Tokio1Executor>;

/// Sends a mail in plain text from the asker's mailbox.
#[derive(Deserialize, JsonSchema)]
pub struct Send {
    /// Addresses that the asker gave.
    #[serde(default)]
    #[schemars(length(max = 20))]
    to: Vec<String>,
    /// The number of a mail, if the asker wants its sender answered.
    reply_to: Option<u32>,
    subject: String,
    body: String,
}

#[derive(Serialize, Deserialize)]
struct Letter {
    from: String,
    to: Vec<String>,
    subject: String,
    body: String,
    answers: Option<String>,
}

fn invalid(why: impl ToString) -> Fault {
    Fault::Invalid(why.to_string())
}

impl Letter {
    fn message(&self, id: String) -> Result<Message, Fault> {
        let from = self.from.parse().map_err(invalid)?;
        let mut mail = Message::builder().from(from).subject(&self.subject).message_id(Some(id));
        for address in &self.to {
            mail = mail.to(address.parse::<lettre::Address>().map_err(invalid)?.into());
        }
        for id in self.answers.iter().filter(|id| id.bytes().all(|c| c.is_ascii_graphic())) {
            mail = mail.in_reply_to(format!("<{id}>")).references(format!("<{id}>"));
        }
        mail.header(ContentType::TEXT_PLAIN).body(self.body.clone()).map_err(invalid)
    }
}

#[async_trait]
impl Own for Send {
    const NAME: &str = "mail_send";
    const TITLE: [&str; 2] = ["发送邮件", "Send a mail"];
    const TOPIC: Topic = Topic::Mail;
    const RISK: Risk = Risk::Send;
    const PERMISSION: Permission = Permission::Approve;
    const APIS: &[Api] = &[Api::ReadMail, Api::SendMail];

    async fn prepare(self, gate: &Gate) -> Attempt<Prepared> {
        let from = account(gate, Api::ReadMail).await?.1.address;
        let subject = self.subject.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut letter = Letter { from, to: Vec::new(), subject, body: self.body, answers: None };
        if let Some(number) = self.reply_to {
            if !gate.request.words.iter().any(|words| asks_for_a_reply(words)) {
                return Err(Fault::NotNamed(format!("#{number}")).into());
            }
            let bytes = imap::whole(gate, number).await?;
            let mail = MessageParser::new().parse_headers(&bytes).ok_or(Fault::NoRow)?;
            // Never its Reply-To, which would let a mail choose a third party.
            letter.to.extend(
                mail.from().and_then(|from| from.first()?.address()).map(str::to_lowercase),
            );
            letter.answers = mail.message_id().map(str::to_owned);
        }
        for address in self.to {
            if !letter.to.contains(&address) {
                if !address.contains('@') {
                    return Err(Stop::Missing(vec!["to".to_owned()]));
                }
                gate.addressee(&address).await?;
                letter.to.push(address);
            }
        }
        if letter.to.is_empty() {
            return Err(Stop::Missing(vec!["to".to_owned()]));
        }
        letter.message(String::new())?;
        let diff = vec![
            Difference::new("to", letter.to.join(", ")),
            Difference::new("subject", &letter.subject),
            Difference::new("body", &letter.body),
        ];
        Ok(Prepared::Change(Change {
            target: Tools::Label("mail").words(gate.language()),
            diff,
            plan: json!(letter),
        }))
    }

    async fn commit(gate: &Gate, plan: Value) -> Attempt<Finding> {
        let id = format!("<{}.{}@larkpilot>", gate.request.id, gate.request.turns);
        let mail = parsed::<Letter>(plan)?.message(id.clone())?;
        let (servers, mailbox) = account(gate, Api::SendMail).await?;
        let smtp = match (&servers.smtp.host, servers.smtp.tls) {
            (host, true) => Smtp::relay(host).map_err(invalid)?,
            (host, false) if servers.smtp.is_local() => Smtp::builder_dangerous(host),
            (host, false) => Smtp::starttls_relay(host).map_err(invalid)?,
        };
        let login = Credentials::new(mailbox.address, mailbox.password);
        let smtp: Smtp =
            smtp.port(servers.smtp.port).credentials(login).timeout(Some(PATIENCE)).build();
        let refusal = |error: lettre::transport::smtp::Error| {
            error.status().map(|_| Fault::Refused(format!("SMTP {error}")))
        };
        // A failure here is known to have sent nothing. Later, only a refusal is.
        match tokio::time::timeout(PATIENCE, smtp.test_connection()).await {
            Ok(Ok(_)) => {}
            failed => {
                return Err(failed
                    .ok()
                    .and_then(Result::err)
                    .and_then(refusal)
                    .unwrap_or(Fault::Unreachable)
                    .into());
            }
        }
        let copy = mail.formatted();
        match tokio::time::timeout(2 * PATIENCE, smtp.send(mail)).await {
            Ok(Ok(_)) => {}
            failed => {
                let cut_off =
                    || Error::transient(Cause::Stalled, "the mail server did not answer").into();
                return Err(failed
                    .ok()
                    .and_then(Result::err)
                    .and_then(refusal)
                    .map_or_else(cut_off, Stop::from));
            }
        }
        let unkept = imap::keep_sent(gate, &id, copy).await.err();
        let lines =
            Vec::from_iter(unkept.map(|_| Tools::NotKeptInSent.words(gate.language()).into()));
        Ok(Finding { lines, ..Finding::default() })
    }
}
