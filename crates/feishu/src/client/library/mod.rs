//! Reading what people keep in Feishu, in their name. It serves the app's [`Library`] port.

mod base;
mod calendar;
mod cell;
mod document;
mod minutes;
mod session;
mod sheets;

use app::ports::{Appointment, Fetched, Library, Permitted, Upload};
use app::{Error, Result};
use async_trait::async_trait;
use domain::link::{Link, Target};
use domain::material::{Locator, Material, MaterialPart, PartBody, Unreadable};
use domain::speech::{Recording, SpeechError};
use domain::tools::{Home, Table};
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use session::{Miss, Reading, Session, reason};

use super::transport::json_in;
use super::{Client, READING_SCOPES, voice};
use crate::event::{entries, text};

fn settled<T>(reading: Reading<T>) -> Fetched<T> {
    match reading {
        Ok(read) => Ok(Ok(read)),
        Err(Miss::Unread(why)) => Ok(Err(why)),
        Err(Miss::Failed(error)) => Err(error),
    }
}

/// The book's name, and those of its tables that hold anything.
fn titled(tables: Vec<Table>) -> (String, Vec<MaterialPart>) {
    let book = tables.first().map(|table| table.book.clone()).unwrap_or_default();
    let part = |Table { name, home, grid, .. }| {
        let at = Locator::Cell { sheet: name, row: 1, column: 1 };
        let heading_rows = usize::from(matches!(home, Home::Base { .. }));
        (grid.len() > heading_rows).then_some(MaterialPart { at, body: PartBody::Table(grid) })
    };
    (book, tables.into_iter().filter_map(part).collect())
}

impl Session<'_> {
    /// Its kind and its token. That in a wiki link is a node's, which only names what it holds.
    async fn object(&self, link: &Link) -> Reading<[String; 2]> {
        let kind = match link.target {
            Target::Document => "docx",
            Target::Spreadsheet => "sheet",
            Target::Base => "bitable",
            Target::Minutes => "minutes",
            Target::Wiki => {
                let path = ["wiki", "v2", "spaces", "get_node"];
                let node = self.get(&path, &[("token", &link.token)]).await?;
                return Ok(["obj_type", "obj_token"]
                    .map(|name| text(&node["node"][name]).unwrap_or_default()));
            }
            Target::Other | Target::Task => return Err(Unreadable::Unsupported.into()),
        };
        Ok([kind.to_owned(), link.token.clone()])
    }

    async fn tables(&self, link: &Link) -> Reading<Vec<Table>> {
        let [kind, token] = self.object(link).await?;
        match &*kind {
            "sheet" => self.spreadsheet(&token, link.tab.as_deref(), true).await,
            "bitable" => self.base(&token, link, false).await,
            _ => Ok(Vec::new()),
        }
    }

    async fn material(&self, link: &Link, group: Option<&str>) -> Reading<Material> {
        let object = self.object(link).await?;
        let [kind, token] = object.each_ref().map(String::as_str);
        if let Some(group) = group {
            let kind = if link.target == Target::Wiki { "wiki" } else { kind };
            if !self.is_given_to(group, kind, &link.token).await? {
                return Err(Unreadable::OtherAudience.into());
            }
        }
        let (name, parts) = match kind {
            "docx" => self.document(token).await?,
            "sheet" => titled(self.spreadsheet(token, link.tab.as_deref(), false).await?),
            "bitable" => titled(self.base(token, link, group.is_some()).await?),
            "minutes" => self.minutes(token).await?,
            _ => return Err(Unreadable::Unsupported.into()),
        };
        if parts.is_empty() {
            return Err(Unreadable::Empty.into());
        }
        let name = if name.is_empty() { link.url.clone() } else { name };
        Ok(Material { name, url: Some(link.url.clone()), parts })
    }

    /// Whether it is shared with the group itself, or by a link that all its members can open.
    async fn is_given_to(&self, group: &str, kind: &str, token: &str) -> Reading<bool> {
        let query = [("type", kind)];
        let members =
            match self.get(&["drive", "v1", "permissions", token, "members"], &query).await {
                // A reader need not have the right to see who else can read.
                Err(Miss::Unread(Unreadable::NoAccess)) => Value::Null,
                members => members?,
            };
        if entries(&members["items"]).any(|member| member["member_id"] == group) {
            return Ok(true);
        }
        let public = self.get(&["drive", "v2", "permissions", token, "public"], &query).await?;
        match text(&public["permission_public"]["link_share_entity"]).as_deref() {
            Some("anyone_readable" | "anyone_editable") => Ok(true),
            Some("tenant_readable" | "tenant_editable") => {
                let path = ["im", "v1", "chats", group];
                let chat = self.client.transport.call(Method::GET, &path, |request| request).await;
                Ok(chat?["data"]["external"] == false)
            }
            _ => Ok(false),
        }
    }
}

#[async_trait]
impl Library for Client {
    async fn read(
        &self,
        link: &Link,
        token: &str,
        only_if_given_to: Option<&str>,
    ) -> Fetched<Material> {
        let session = Session { client: self, token: Some(token) };
        match session.material(link, only_if_given_to).await {
            // Feishu has one answer for a scope that the person did not grant, and for one that the
            // app could not ask for. A new login helps only with the first.
            Err(Miss::Unread(Unreadable::NoScope))
                if self.reading_scopes().await?.len() == READING_SCOPES.len() =>
            {
                Ok(Err(Unreadable::NeedsLogin))
            }
            reading => settled(reading),
        }
    }

    async fn tables(&self, link: &Link, token: &str) -> Fetched<Vec<Table>> {
        settled(Session { client: self, token: Some(token) }.tables(link).await)
    }

    async fn call(&self, call: &Permitted) -> Fetched<Value> {
        let method: Method = call.method.parse().map_err(Error::fatal)?;
        let path: Vec<_> = call.path.iter().map(String::as_str).collect();
        // A gateway may refuse a POST that has no body.
        let body = call.body.clone().or_else(|| (method == Method::POST).then(|| json!({})));
        let fill = |request: RequestBuilder| {
            body.iter().fold(request.query(&call.query), RequestBuilder::json)
        };
        match self.transport.call_as(call.token.as_deref(), method, &path, fill, json_in).await {
            Ok(mut answer) => Ok(Ok(answer["data"].take())),
            Err(fault) => reason(fault.code).map(Err).ok_or_else(|| fault.into()),
        }
    }

    async fn appointments(&self, token: &str, from: i64, until: i64) -> Fetched<Vec<Appointment>> {
        settled(Session { client: self, token: Some(token) }.appointments(from, until).await)
    }

    async fn download(&self, message_id: &str, upload: &Upload) -> Fetched<Vec<u8>> {
        let path = ["im", "v1", "messages", message_id, "resources", &upload.key];
        let kind = if upload.name.is_some() { "file" } else { "image" };
        settled(Session { client: self, token: None }.file(&path, &[("type", kind)]).await)
    }

    async fn recording(
        &self,
        message_id: &str,
        key: &str,
    ) -> Result<std::result::Result<Recording, SpeechError>> {
        let sound = Upload { key: key.to_owned(), name: Some(String::new()) };
        match self.download(message_id, &sound).await? {
            Ok(ogg) => match tokio::task::spawn_blocking(move || voice::decode(&ogg)).await {
                Err(error) if error.is_panic() => Ok(Err(SpeechError::Corrupt)),
                decoded => decoded.map_err(Error::fatal),
            },
            Err(Unreadable::TooLarge) => Ok(Err(SpeechError::TooLong)),
            Err(_) => Ok(Err(SpeechError::Unfetched)),
        }
    }
}
