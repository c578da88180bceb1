//! Reading a folder without marking anything as read, and keeping a copy of what was sent.

use std::sync::Arc;

use app::tools::{Api, Attempt, Gate};
use async_imap::error::Error;
use async_imap::types::NameAttribute;
use async_imap::{Client, Session};
use domain::language::excerpt;
use domain::tools::Fault;
use futures_util::TryStreamExt;
use rustls_platform_verifier::ConfigVerifierExt;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::ClientConfig;

use super::{PATIENCE, account};

/// Of a whole mail, this much is fetched.
const WHOLE: &str = "(UID BODY.PEEK[]<0.500000>)";
const HEADERS: &str = "(UID BODY.PEEK[HEADER])";
pub const NEWEST: usize = 200;

trait Stream: AsyncRead + AsyncWrite + Unpin + Send + std::fmt::Debug {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send + std::fmt::Debug> Stream for T {}

type Open = Session<Box<dyn Stream>>;

/// Runs `work` in a session, within a time limit.
async fn with<T, F: Future<Output = Result<T, Error>>>(
    gate: &Gate<'_>,
    work: impl FnOnce(Open) -> F,
) -> Attempt<T> {
    let (servers, mailbox) = account(gate, Api::ReadMail).await?;
    let session = async {
        let (host, port) = (servers.imap.host, servers.imap.port);
        let plain = TcpStream::connect((&*host, port)).await?;
        let stream: Box<dyn Stream> = if servers.imap.tls {
            let settings = ClientConfig::with_platform_verifier().map_err(std::io::Error::other)?;
            let name = host.try_into().map_err(std::io::Error::other)?;
            Box::new(TlsConnector::from(Arc::new(settings)).connect(name, plain).await?)
        } else {
            Box::new(plain)
        };
        let mut client = Client::new(stream);
        client.read_response().await?;
        let login = client.login(&mailbox.address, &mailbox.password).await;
        let mut session = login.map_err(|(error, _)| error)?;
        // NetEase opens no folder for a client that has not named itself. Others may refuse the command.
        match session.run_command_and_check_ok(r#"ID ("name" "LarkPilot")"#).await {
            Ok(()) | Err(Error::No(_) | Error::Bad(_)) => work(session).await,
            Err(error) => Err(error),
        }
    };
    Ok(match tokio::time::timeout(PATIENCE, session).await {
        Ok(Err(Error::No(why) | Error::Bad(why))) => {
            // The library wraps the server's words in its own debugging form.
            Err(Fault::Refused(format!(
                "IMAP {}",
                excerpt(why.split('"').nth(1).unwrap_or(&why), 200)
            )))
        }
        done => done.ok().and_then(Result::ok).ok_or(Fault::Unreachable),
    }?)
}

async fn sent_folder(session: &mut Open) -> Result<String, Error> {
    let folders: Vec<_> = session.list(None, Some("*")).await?.try_collect().await?;
    let marked = folders.iter().find(|folder| folder.attributes().contains(&NameAttribute::Sent));
    Ok(marked.map_or("Sent", |folder| folder.name()).to_owned())
}

/// The headers of the newest that fit a search, each with its number. Newest first.
pub async fn headers(gate: &Gate<'_>, sent: bool, search: String) -> Attempt<Vec<(u32, Vec<u8>)>> {
    with(gate, |mut session| async move {
        let folder = if sent { sent_folder(&mut session).await? } else { "INBOX".to_owned() };
        session.examine(folder).await?;
        let mut numbers = Vec::from_iter(session.uid_search(search).await?);
        numbers.sort_unstable();
        let newest: Vec<_> = numbers.iter().rev().take(NEWEST).map(u32::to_string).collect();
        if newest.is_empty() {
            return Ok(Vec::new());
        }
        let fetched: Vec<_> =
            session.uid_fetch(newest.join(","), HEADERS).await?.try_collect().await?;
        let mut all: Vec<_> =
            fetched.iter().filter_map(|mail| Some((mail.uid?, mail.header()?.to_vec()))).collect();
        all.sort_unstable_by(|a, b| b.cmp(a));
        Ok(all)
    })
    .await
}

/// One mail of the inbox.
pub async fn whole(gate: &Gate<'_>, number: u32) -> Attempt<Vec<u8>> {
    let found = with(gate, |mut session| async move {
        session.examine("INBOX").await?;
        let fetched: Vec<_> =
            session.uid_fetch(number.to_string(), WHOLE).await?.try_collect().await?;
        Ok(fetched.iter().find_map(|mail| mail.body().map(<[u8]>::to_vec)))
    });
    Ok(found.await?.ok_or(Fault::NoRow)?)
}

/// Some servers keep a copy by themselves.
pub async fn keep_sent(gate: &Gate<'_>, message_id: &str, mail: Vec<u8>) -> Attempt<()> {
    with(gate, |mut session| async move {
        let folder = sent_folder(&mut session).await?;
        session.examine(&folder).await?;
        // QQ ignores the search and lists every mail, so the newest hit is looked at.
        let hits = session.uid_search(format!("HEADER Message-ID \"{message_id}\"")).await?;
        if let Some(newest) = hits.into_iter().max() {
            let fetched: Vec<_> =
                session.uid_fetch(newest.to_string(), HEADERS).await?.try_collect().await?;
            let mut headers = fetched.iter().filter_map(|mail| mail.header());
            if headers.any(|header| String::from_utf8_lossy(header).contains(message_id)) {
                return Ok(());
            }
        }
        session.append(folder, Some(r"(\Seen)"), None, mail).await
    })
    .await
}
