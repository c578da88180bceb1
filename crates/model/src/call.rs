//! One call to the model: its tries, and the requests that continue a reply that was cut off.

use std::time::Duration;

use app::guard::{Answer, Prompt, Reply, Usage};
use app::{Error, Result};
use domain::task::Cause;
use tokio::time::{Instant, sleep, sleep_until};

use crate::pulse::Pulse;
use crate::request::Dialect;
use crate::response::{Completion, Fault, Reader};
use crate::{Client, WATCHED_TRIES, text};

const CONTINUATIONS: u32 = 3;
/// The pause between tries doubles this many times.
const DOUBLINGS: u32 = 5;
/// On AWS a step may run for 15 minutes. A longer deadline on silence lengthens this too.
const LONGEST_CALL: Duration = Duration::from_mins(13);
const LONGEST_RETRY_AFTER: Duration = Duration::from_mins(10);
const LONGEST_UNWATCHED: Duration = Duration::from_secs(30);

pub(crate) struct Call<'a> {
    client: &'a Client,
    prompt: &'a Prompt,
    pulse: &'a Pulse,
    tries: u32,
    dialect: Dialect,
    ends: Instant,
    usage: Usage,
    /// The whole lines of a text reply so far.
    written: String,
}

/// One request's share of a reply, without reasoning.
enum Part {
    Last(String),
    Cut(String),
    Filtered,
}

impl<'a> Call<'a> {
    pub fn new(client: &'a Client, prompt: &'a Prompt, pulse: &'a Pulse, tries: u32) -> Self {
        Self {
            client,
            prompt,
            pulse,
            tries,
            dialect: client.dialect.lock().expect("no holder panics").clone(),
            ends: Instant::now() + LONGEST_CALL.max(client.settings.deadline),
            usage: Usage::default(),
            written: String::new(),
        }
    }

    pub async fn reply(mut self) -> Result<Reply> {
        let answer = match self.prompt.schema {
            Some(_) => self.json().await?,
            None => self.text().await?,
        };
        Ok(Reply { answer, usage: self.usage })
    }

    async fn json(&mut self) -> Result<Answer> {
        Ok(match self.part().await? {
            Part::Last(text) => match text::json_part(&text) {
                Some(json) => Answer::Text(json.to_owned()),
                None => Answer::Unusable("holds no JSON object".into()),
            },
            Part::Cut(_) => Answer::Unusable("cut off".into()),
            Part::Filtered => Answer::Unusable("filtered".into()),
        })
    }

    async fn text(&mut self) -> Result<Answer> {
        for _ in 0..=CONTINUATIONS {
            let more = match self.part().await {
                Ok(Part::Last(more)) if !more.trim().is_empty() => {
                    let whole = text::joined(&self.written, &more);
                    return Ok(Answer::Text(text::unfenced(&whole).to_owned()));
                }
                Ok(Part::Cut(more)) => more,
                _ if !self.written.is_empty() => break,
                Ok(Part::Last(_)) => return Ok(Answer::Unusable("empty".into())),
                Ok(Part::Filtered) => return Ok(Answer::Unusable("filtered".into())),
                Err(error) => return Err(error),
            };
            let longer = text::whole_lines(&text::joined(&self.written, &more)).to_owned();
            if longer.len() <= self.written.len() {
                break;
            }
            self.written = longer;
            if Instant::now() >= self.ends {
                break;
            }
        }
        Ok(match text::unfenced(&self.written) {
            "" => Answer::Unusable("cut off".into()),
            start => Answer::Cut(start.to_owned()),
        })
    }

    async fn part(&mut self) -> Result<Part> {
        let client = self.client;
        let gives_up = self.ends.min(Instant::now() + client.settings.deadline);
        let mut failures = 0;
        loop {
            let (mut completion, mut retry_after) = (Completion::default(), None);
            let outcome = self.exchange(&mut completion, &mut retry_after).await;
            if outcome.is_ok() || !completion.content.is_empty() {
                self.count(&completion);
            }
            let words = text::without_reasoning(&completion.content).to_owned();
            let detail = match outcome {
                Ok(()) => {
                    self.keep_dialect();
                    let is_cut = completion.reached_the_cap();
                    return Ok(if is_cut { Part::Cut(words) } else { Part::Last(words) });
                }
                Err(Fault::Filtered) => return Ok(Part::Filtered),
                Err(Fault::BadRequest(detail)) => {
                    if self.dialect.give_way(&detail, self.prompt) {
                        continue;
                    }
                    return Err(Error::rejected(Cause::ModelRefused, client.printable(&detail)));
                }
                Err(Fault::Final(cause, detail)) => {
                    return Err(Error::rejected(cause, client.printable(&detail)));
                }
                Err(Fault::Busy(detail)) => detail,
            };
            if self.prompt.schema.is_none() && !text::whole_lines(words.trim_start()).is_empty() {
                return Ok(Part::Cut(words));
            }
            self.pulse.failed();
            failures += 1;
            if !self.pause(failures, retry_after, gives_up).await {
                return Err(Error::transient(Cause::ModelUnavailable, client.printable(&detail)));
            }
        }
    }

    /// Waits before another try, and says whether to make it. A long `Retry-After` is waited out
    /// even so, for the sake of the step's next try, but only while someone is told of the delay.
    pub async fn pause(
        &self,
        failures: u32,
        retry_after: Option<Duration>,
        gives_up: Instant,
    ) -> bool {
        let doubled = self.client.settings.pause * (1 << (failures - 1).min(DOUBLINGS));
        let pause = doubled.mul_f64(rand::random_range(0.75..1.25));
        let pause = pause.max(retry_after.unwrap_or_default());
        let longest =
            if self.tries == WATCHED_TRIES { LONGEST_RETRY_AFTER } else { LONGEST_UNWATCHED };
        if failures == self.tries || pause > longest || Instant::now() >= gives_up {
            return false;
        }
        sleep(pause.min(self.ends - Instant::now())).await;
        Instant::now() < gives_up
    }

    async fn exchange(
        &self,
        completion: &mut Completion,
        retry_after: &mut Option<Duration>,
    ) -> std::result::Result<(), Fault> {
        let settings = &self.client.settings;
        let body = self.dialect.body(settings, self.prompt, &self.written);
        let answer = async {
            let response = self.client.post().json(&body).send().await?;
            let header = response.headers().get("retry-after");
            let seconds = header.and_then(|value| value.to_str().ok()?.parse().ok());
            *retry_after = seconds.map(Duration::from_secs);
            let on_words = &|so_far: &str| {
                let is_first_text = self.prompt.schema.is_none() && self.written.is_empty();
                self.pulse.heard_words(if is_first_text { so_far } else { "" });
            };
            Reader { provider: settings.provider, completion, on_words }.read(response).await
        };
        let attended = async {
            tokio::select! {
                outcome = answer => outcome,
                () = self.pulse.silence(settings.deadline) => {
                    Err(Fault::Busy(format!("no answer within {} s", settings.deadline.as_secs())))
                }
            }
        };
        // Waiting for a place is no silence of the model's.
        let admitted = async {
            match &self.client.limits {
                Some(limits) => {
                    limits.hold(attended).await.map_err(|error| Fault::Busy(error.to_string()))?
                }
                None => attended.await,
            }
        };
        tokio::select! {
            outcome = admitted => outcome,
            () = sleep_until(self.ends) => Err(Fault::Busy("the answer took too long".into())),
        }
    }

    fn count(&mut self, completion: &Completion) {
        let Prompt { instructions, data, task, .. } = self.prompt;
        let sent = [instructions, data, task, &self.written].map(|text| Usage::estimate(text));
        self.usage.prompt_tokens += completion.prompt_tokens.unwrap_or(sent.iter().sum());
        self.usage.completion_tokens +=
            completion.completion_tokens.unwrap_or(Usage::estimate(&completion.content));
    }

    /// What the picture model takes says nothing of the other.
    fn keep_dialect(&self) {
        if self.prompt.picture.is_none() {
            self.client.dialect.lock().expect("no holder panics").clone_from(&self.dialect);
        }
    }
}
