//! One task's open streams.

use std::cell::RefCell;
use std::time::Duration;

use futures_channel::mpsc::{Sender, channel};
use futures_util::{StreamExt, stream};
use worker::{
    Date, Delay, DurableObject, Env, Error, Method, Request, Response, Result, State,
    durable_object, wasm_bindgen,
};

use crate::ticket::{Notice, Ticket};
use crate::{answer, refusal};

const MOST_VIEWERS: usize = 1000;
/// A page catches up whenever its stream opens, so a lost notice is made good within this time.
const STREAM_MILLISECONDS: u64 = 60_000;
const BACKLOG: usize = 16;

#[durable_object(fetch)]
pub struct Hub {
    viewers: RefCell<Vec<Viewer>>,
}

struct Viewer {
    messages: Sender<String>,
    ends_at: u64,
}

impl DurableObject for Hub {
    fn new(_state: State, _env: Env) -> Self {
        Self { viewers: RefCell::default() }
    }

    async fn fetch(&self, request: Request) -> Result<Response> {
        let now = Date::now().as_millis();
        self.viewers
            .borrow_mut()
            .retain(|viewer| now < viewer.ends_at && !viewer.messages.is_closed());
        match request.method() {
            Method::Post => self.tell(&request.query()?),
            _ => self.admit(&request.query()?, now),
        }
    }
}

impl Hub {
    fn tell(&self, notice: &Notice) -> Result<Response> {
        let message = format!("data: {}\n\n", serde_json::to_string(notice)?);
        for viewer in self.viewers.borrow_mut().iter_mut() {
            // A viewer who is behind loses nothing by it: any one notice makes a page fetch all.
            let _ = viewer.messages.try_send(message.clone());
        }
        Ok(answer()?.with_status(204).empty())
    }

    fn admit(&self, ticket: &Ticket, now: u64) -> Result<Response> {
        let mut viewers = self.viewers.borrow_mut();
        if viewers.len() >= MOST_VIEWERS {
            return refusal(503, &format!("a task can have {MOST_VIEWERS} viewers"));
        }
        let lasts = ticket.until.saturating_sub(now).min(STREAM_MILLISECONDS);
        let (messages, received) = channel(BACKLOG);
        viewers.push(Viewer { messages, ends_at: now + lasts });
        let body = stream::iter(["retry: 300\n\n".to_owned()])
            .chain(received)
            .take_until(Delay::from(Duration::from_millis(lasts)));
        answer()?
            .with_header("content-type", "text/event-stream")?
            .from_stream(body.map(Ok::<_, Error>))
    }
}
