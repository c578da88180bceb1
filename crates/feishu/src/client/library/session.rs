//! Calls in one person's name, and what each refusal means for a source.

use std::time::Duration;

use app::Error;
use domain::limits::SOURCE_BYTES;
use domain::material::{MaterialPart, Unreadable};
use domain::task::Cause;
use reqwest::{Method, RequestBuilder};
use serde_json::Value;

use crate::client::Client;
use crate::client::transport::{Fault, bytes_in, json_in};
use crate::event::{entries, text};

const DOWNLOAD_TIME: Duration = Duration::from_mins(2);

pub(super) enum Miss {
    Unread(Unreadable),
    /// A passing fault, which another try may not meet.
    Failed(Error),
}

pub(super) type Reading<T> = Result<T, Miss>;
/// A title, and what is under it.
pub(super) type Titled = Reading<(String, Vec<MaterialPart>)>;

pub(super) struct Session<'a> {
    pub client: &'a Client,
    /// `None` is the app, which is how a chat's uploads are fetched.
    pub token: Option<&'a str>,
}

impl From<Unreadable> for Miss {
    fn from(why: Unreadable) -> Self {
        Self::Unread(why)
    }
}

impl From<Fault> for Miss {
    fn from(fault: Fault) -> Self {
        match (reason(fault.code), Error::from(fault)) {
            (None, error) if error.is_passing() => Self::Failed(error),
            (why, _) => Self::Unread(why.unwrap_or(Unreadable::Unreachable)),
        }
    }
}

/// What one of Feishu's codes says of the thing that was asked for.
pub(super) fn reason(code: i64) -> Option<Unreadable> {
    Some(match code {
        99_991_668 | 99_991_677 => Unreadable::NeedsLogin,
        99_991_672 | 99_991_679 => Unreadable::NoScope,
        // Docs, Wiki, Sheets in two versions, any file in Drive, Bitable, Minutes, sharing, uploads.
        1_770_032 | 131_006 | 1_310_213 | 90_213 | 91_403 | 1_254_302 | 2_091_005 | 1_063_002
        | 1_063_004 | 234_009 | 234_038 | 234_040 => Unreadable::NoAccess,
        1_770_002 | 1_770_003 | 131_005 | 1_310_214 | 1_310_249 | 90_214 | 91_402 | 1_254_003
        | 1_254_040 | 1_254_041 | 1_254_042 | 2_091_002 | 2_091_004 | 1_063_001 | 1_063_005
        | 230_110 | 234_003 => Unreadable::NotFound,
        90_221 | 234_037 => Unreadable::TooLarge,
        234_043 => Unreadable::Unsupported,
        _ => return None,
    })
}

impl Session<'_> {
    /// The answer's `data`.
    pub async fn get(&self, path: &[&str], query: &[(&str, &str)]) -> Reading<Value> {
        self.call(Method::GET, path, |request| request.query(query)).await
    }

    pub async fn call(
        &self,
        method: Method,
        path: &[&str],
        fill: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Reading<Value> {
        let answer = self.client.transport.call_as(self.token, method, path, fill, json_in).await;
        Ok(answer?["data"].take())
    }

    /// Every page's items, and too large as soon as they pass `most`. With a body it is a POST.
    pub async fn all(
        &self,
        path: &[&str],
        query: &[(&str, &str)],
        body: Option<&Value>,
        most: usize,
    ) -> Reading<Vec<Value>> {
        let method = if body.is_some() { Method::POST } else { Method::GET };
        let (mut items, mut token) = (Vec::new(), None);
        loop {
            let fill = |request: RequestBuilder| {
                let request = request.query(query).query(&[("page_token", &token)]);
                body.into_iter().fold(request, RequestBuilder::json)
            };
            let page = self.call(method.clone(), path, fill).await?;
            items.extend(entries(&page["items"]).cloned());
            if items.len() > most {
                return Err(Unreadable::TooLarge.into());
            }
            match text(&page["page_token"]).filter(|_| page["has_more"] == true) {
                None => return Ok(items),
                next if next == token => {
                    let why = "a listing repeats its page";
                    return Err(Miss::Failed(Error::transient(Cause::FeishuUnavailable, why)));
                }
                next => token = next,
            }
        }
    }

    pub async fn file(&self, path: &[&str], query: &[(&str, &str)]) -> Reading<Vec<u8>> {
        let fill = |request: RequestBuilder| request.query(query).timeout(DOWNLOAD_TIME);
        let read = |response| bytes_in(response, SOURCE_BYTES);
        let bytes =
            self.client.transport.call_as(self.token, Method::GET, path, fill, read).await?;
        Ok(bytes.ok_or(Unreadable::TooLarge)?)
    }
}
