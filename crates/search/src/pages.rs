//! Fetching a page, with every hop checked before it is connected to.

use std::error::Error;
use std::time::Duration;

use app::guard::Download;
use domain::material::Unreadable;
use encoding_rs::{Encoding, UTF_8};
use mime::Mime;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::header::{ACCEPT, CONTENT_TYPE, LOCATION};
use reqwest::redirect::Policy;
use reqwest::{Client, Response};
use tokio::sync::OnceCell;
use url::{Origin, Url};

use crate::bounded;
use crate::target::{Route, are_public, route};

const PAGE_BYTES: usize = 5 * 1024 * 1024;
const REDIRECTS: usize = 5;
/// For one page, with its redirects.
const PATIENCE: Duration = Duration::from_secs(15);

pub(crate) struct Pages {
    allowed: Vec<Origin>,
    /// Made on first use, since most tasks read no page.
    public: OnceCell<Client>,
    listed: OnceCell<Client>,
}

#[derive(Debug, thiserror::Error)]
#[error("the name leads to an address that is not public")]
struct NotPublic;

/// The client connects to the very addresses that were checked here, so a name cannot change between.
struct PublicOnly;

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let resolved: Vec<_> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            if !are_public(&resolved) {
                return Err(NotPublic.into());
            }
            Ok(Box::new(resolved.into_iter()) as Addrs)
        })
    }
}

impl Pages {
    pub fn new(allowed: Vec<Origin>) -> Self {
        Self { allowed, public: OnceCell::new(), listed: OnceCell::new() }
    }

    pub async fn fetch(&self, address: &str) -> Result<Download, Unreadable> {
        let url: Url = address.parse().map_err(|_| Unreadable::Unsupported)?;
        let page = tokio::time::timeout(PATIENCE, self.page(url)).await;
        page.unwrap_or(Err(Unreadable::Unreachable))
    }

    /// A redirect is not followed.
    pub async fn post(&self, address: &str, json: &serde_json::Value) -> Result<(), Unreadable> {
        let url: Url = address.parse().map_err(|_| Unreadable::Unsupported)?;
        let request = self.client(route(&url, &self.allowed)?).await?.post(url).json(json);
        let response = request.timeout(PATIENCE).send().await.map_err(|error| why(&error))?;
        response.status().is_success().then_some(()).ok_or(Unreadable::NoAccess)
    }

    async fn page(&self, url: Url) -> Result<Download, Unreadable> {
        let response = self.follow(url.clone()).await?;
        match response.status().as_u16() {
            200..=299 => {}
            401 | 403 | 451 => return Err(Unreadable::NoAccess),
            404 | 410 => return Err(Unreadable::NotFound),
            _ => return Err(Unreadable::Unreachable),
        }
        let kind = response.headers().get(CONTENT_TYPE);
        let kind: Mime = kind
            .and_then(|kind| kind.to_str().ok()?.parse().ok())
            .ok_or(Unreadable::Unsupported)?;
        let extension = match kind.essence_str() {
            "text/html" | "application/xhtml+xml" => "html",
            "text/markdown" => "md",
            "text/plain" => "txt",
            "application/pdf" => "pdf",
            _ => return Err(Unreadable::Unsupported),
        };
        let mut bytes = bounded(response, PAGE_BYTES).await?;
        let charset = kind.get_param(mime::CHARSET).filter(|_| extension != "pdf");
        let encoding = charset.and_then(|name| Encoding::for_label(name.as_str().as_bytes()));
        if let Some(encoding) = encoding.filter(|encoding| *encoding != UTF_8) {
            // The byte order mark outranks a charset that the markup still names.
            bytes = format!("\u{feff}{}", encoding.decode(&bytes).0).into_bytes();
        }
        Ok(Download { name: format!("{}.{extension}", url.host_str().unwrap_or_default()), bytes })
    }

    async fn follow(&self, mut url: Url) -> Result<Response, Unreadable> {
        let mut allowed = &self.allowed[..];
        for _ in 0..=REDIRECTS {
            let route = route(&url, allowed)?;
            // A public page must not lead into the operator's own network.
            if route == Route::Public {
                allowed = &[];
            }
            let client = self.client(route).await?;
            let request = client.get(url.clone()).header(ACCEPT, "text/html, */*;q=0.8");
            let response = request.send().await.map_err(|error| why(&error))?;
            if !response.status().is_redirection() {
                return Ok(response);
            }
            let location = response.headers().get(LOCATION);
            let next = location.and_then(|location| url.join(location.to_str().ok()?).ok());
            url = next.ok_or(Unreadable::Unreachable)?;
        }
        Err(Unreadable::Unreachable)
    }

    async fn client(&self, route: Route) -> Result<&Client, Unreadable> {
        // A proxy would resolve the name itself, unchecked.
        let builder = Client::builder()
            .no_proxy()
            .redirect(Policy::none())
            .user_agent(concat!("LarkPilot/", env!("CARGO_PKG_VERSION")));
        let (cell, builder) = match route {
            Route::Public => (&self.public, builder.dns_resolver(PublicOnly)),
            Route::Listed => (&self.listed, builder),
        };
        cell.get_or_try_init(|| async { builder.build() })
            .await
            .map_err(|_| Unreadable::Unreachable)
    }
}

fn why(error: &(dyn Error + 'static)) -> Unreadable {
    let mut causes = std::iter::successors(Some(error), |&error| error.source());
    if causes.any(|cause| cause.is::<NotPublic>()) {
        Unreadable::PrivateAddress
    } else {
        Unreadable::Unreachable
    }
}
