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

fn imap(post: &Post, line: &str) -> String {
    let words: Vec<_> = line.split(' ').collect();
    let untagged = match words[1..] {
        // A copy in Sent is always there already.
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
            let post = read.clone();
            move |line: &str| Some(imap(&post.lock().unwrap(), line))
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
