//! Just enough IMAP and SMTP, on loopback, to hold an inbox and to misbehave. `tests/mail` has a real server.

use std::sync::{Arc, Mutex};

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

#[derive(Clone)]
pub struct SmallMail {
    pub imap: String,
    pub smtp: String,
    pub state: Arc<Mutex<Post>>,
}

#[derive(Default)]
pub struct Post {
    pub inbox: Vec<String>,
    /// Each with its envelope's recipients first.
    pub sent: Vec<String>,
    /// It takes a mail, and hangs up without saying so.
    pub cuts_off: bool,
    /// How many copies were put in the sent folder.
    pub copies: usize,
}

/// Like NetEase, it opens no folder before `ID`. Like QQ, it finds a mail for any header.
#[derive(Default)]
struct Session {
    is_named: bool,
    /// The tag of an `APPEND`, and the bytes still to come.
    appending: Option<(String, usize)>,
}

/// `answer` gives what to say to a line, or `None` to hang up.
async fn listen<F>(greeting: &'static str, answerer: impl Fn() -> F + Send + 'static) -> u16
where
    F: FnMut(&str) -> Option<String> + Send + 'static,
{
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    let talk = move |stream: TcpStream, mut answer: F| async move {
        let (reading, mut writing) = stream.into_split();
        let (mut lines, mut said) = (BufReader::new(reading).lines(), greeting.to_owned());
        loop {
            writing.write_all(said.as_bytes()).await.ok()?;
            said = answer(&lines.next_line().await.ok()??)?;
        }
    };
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let _talk: tokio::task::JoinHandle<Option<()>> = tokio::spawn(talk(stream, answerer()));
        }
    });
    port
}

fn imap(post: &mut Post, session: &mut Session, line: &str) -> String {
    if let Some((tag, left)) = session.appending.take() {
        session.appending = left.checked_sub(line.len() + 2).map(|left| (tag.clone(), left));
        post.copies += usize::from(session.appending.is_none());
        return if session.appending.is_some() {
            String::new()
        } else {
            format!("{tag} OK kept\r\n")
        };
    }
    let words: Vec<_> = line.split(' ').collect();
    session.is_named |= words[1] == "ID";
    let untagged = match words[1..] {
        ["ID", ..] => "* ID (\"name\" \"small\")\r\n".to_owned(),
        ["EXAMINE", ..] if !session.is_named => return format!("{} NO Unsafe Login\r\n", words[0]),
        ["APPEND", .., size] => {
            let size = size.trim_matches(['{', '}']).parse().unwrap();
            session.appending = Some((words[0].to_owned(), size));
            return "+ go on\r\n".to_owned();
        }
        ["UID", "SEARCH", "HEADER", ..] => "* SEARCH 1\r\n".to_owned(),
        ["UID", "SEARCH", ..] => format!(
            "* SEARCH{}\r\n",
            String::from_iter((1..=post.inbox.len()).map(|n| format!(" {n}")))
        ),
        ["UID", "FETCH", numbers, ..] => {
            String::from_iter(numbers.split(',').filter_map(|number| {
                let mail = post.inbox.get(number.parse::<usize>().ok()?.checked_sub(1)?)?;
                let part = if line.contains("HEADER") { "HEADER" } else { "" };
                Some(format!(
                    "* {number} FETCH (UID {number} BODY[{part}] {{{}}}\r\n{mail})\r\n",
                    mail.len()
                ))
            }))
        }
        _ => String::new(),
    };
    format!("{untagged}{} OK done\r\n", words[0])
}

impl SmallMail {
    pub async fn start() -> Self {
        let state = Arc::<Mutex<Post>>::default();
        let (read, written) = (state.clone(), state.clone());
        let imap = listen("* OK ready\r\n", move || {
            let (post, mut session) = (read.clone(), Session::default());
            move |line: &str| Some(imap(&mut post.lock().unwrap(), &mut session, line))
        });
        let smtp = listen("220 ready\r\n", move || {
            let (post, mut mail, mut in_data) = (written.clone(), String::new(), false);
            move |line: &str| {
                if in_data || line.starts_with("RCPT") {
                    mail += &format!("{line}\n");
                }
                let said = match line.split(' ').next()? {
                    "." if in_data => {
                        let mut post = post.lock().unwrap();
                        post.sent.push(std::mem::take(&mut mail));
                        in_data = false;
                        (!post.cuts_off).then_some("250 taken\r\n")?
                    }
                    _ if in_data => "",
                    "EHLO" => "250-hello\r\n250 AUTH PLAIN\r\n",
                    "AUTH" => "235 welcome\r\n",
                    "DATA" => {
                        in_data = true;
                        "354 go on\r\n"
                    }
                    _ => "250 ok\r\n",
                };
                Some(said.to_owned())
            }
        });
        Self {
            imap: format!("imap://127.0.0.1:{}", imap.await),
            smtp: format!("smtp://127.0.0.1:{}", smtp.await),
            state,
        }
    }

    /// `headers` are whole lines.
    pub fn receives(&self, headers: &str, body: &str) {
        let mail = format!("{headers}\nContent-Type: text/plain; charset=utf-8\n\n{body}\n");
        self.state.lock().unwrap().inbox.push(mail.replace('\n', "\r\n"));
    }

    pub fn sent(&self) -> Vec<String> {
        self.state.lock().unwrap().sent.clone()
    }
}
