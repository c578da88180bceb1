//! A Bitable base's tables, each with its fields' names as the first row.

use domain::limits::SOURCE_RECORDS;
use domain::link::Link;
use domain::material::Unreadable;
use domain::tools::{Home, Table};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::cell::{decimal, plain};
use super::session::{Reading, Session};
use crate::event::text;

/// Feishu's own limit on the tables in a base and the fields in a table.
const MOST: usize = 300;
/// A date, and when a record was made and changed.
const DATES: [i64; 3] = [5, 1001, 1002];

impl Session<'_> {
    /// With advanced permissions, the reader may see records that the rest of a group may not.
    pub(super) async fn base(
        &self,
        token: &str,
        link: &Link,
        as_all_see_it: bool,
    ) -> Reading<Vec<Table>> {
        let about = self.get(&["bitable", "v1", "apps", token], &[]).await?;
        if as_all_see_it && about["app"]["is_advanced"] != false {
            return Err(Unreadable::OtherAudience.into());
        }
        let path = ["bitable", "v1", "apps", token, "tables"];
        let mut tables = self.all(&path, &[("page_size", "100")], None, MOST).await?;
        tables.retain(|table| link.tab.as_ref().is_none_or(|id| table["table_id"] == **id));
        if tables.is_empty() {
            return Err(Unreadable::NotFound.into());
        }
        let view = link.view.as_deref().filter(|_| link.tab.is_some());
        let (mut read, mut left) = (Vec::new(), SOURCE_RECORDS);
        let book = text(&about["app"]["name"]).unwrap_or_default();
        for table in tables {
            let id = text(&table["table_id"]).unwrap_or_default();
            let (fields, records) = self.records(&[&path[..], &[&id]].concat(), view, left).await?;
            left -= records.len();
            let home = Home::Base {
                token: token.to_owned(),
                id,
                records: records.iter().map(|record| plain(&record["record_id"])).collect(),
                kinds: fields
                    .iter()
                    .map(|field| field["type"].as_i64().unwrap_or_default())
                    .collect(),
            };
            let (name, grid) =
                (text(&table["name"]).unwrap_or_default(), self.grid(&fields, &records));
            read.push(Table { book: book.clone(), name, home, top: 1, grid });
        }
        Ok(read)
    }

    /// The fields, and the records.
    async fn records(
        &self,
        table: &[&str],
        view: Option<&str>,
        most: usize,
    ) -> Reading<(Vec<Value>, Vec<Value>)> {
        let query: Vec<_> =
            view.map(|id| ("view_id", id)).into_iter().chain([("page_size", "100")]).collect();
        let mut fields = self.all(&[table, &["fields"]].concat(), &query, None, MOST).await?;
        fields.retain(|field| field["is_hidden"] != true);
        let body = view.map_or_else(|| json!({}), |id| json!({"view_id": id}));
        let path = [table, &["records", "search"]].concat();
        Ok((fields, self.all(&path, &[("page_size", "500")], Some(&body), most).await?))
    }

    fn grid(&self, fields: &[Value], records: &[Value]) -> Vec<Vec<String>> {
        let names: Vec<_> = fields.iter().map(|field| plain(&field["field_name"])).collect();
        let row = |record: &Value| {
            let cell =
                |(field, name): (&Value, &String)| self.shown(field, &record["fields"][name]);
            fields.iter().zip(&names).map(cell).collect()
        };
        std::iter::once(names.clone()).chain(records.iter().map(row)).collect()
    }

    /// A number means what its field makes of it: a day, a share or a sum of money.
    fn shown(&self, field: &Value, value: &Value) -> String {
        // A formula or a lookup wraps its result, with the result's type.
        let (kind, inner) = match value["value"].get(0) {
            Some(result) => (&value["type"], result),
            None => (&field["type"], value),
        };
        let Some(number) = inner.as_f64() else { return plain(value) };
        let property = &field["property"];
        if DATES.iter().any(|date| kind == date) {
            let day = |time| self.client.utc_offset.to_datetime(time).date().to_string();
            return Timestamp::from_millisecond(number as i64).map(day).unwrap_or_default();
        }
        match (property["formatter"].as_str(), property["currency_code"].as_str()) {
            _ if value["value"].get(1).is_some() => plain(value),
            (Some(format), _) if format.ends_with('%') => format!("{}%", decimal(number * 100.0)),
            (_, Some("CNY")) => format!("¥{}", decimal(number)),
            (_, Some("USD")) => format!("${}", decimal(number)),
            (_, Some(code)) if !code.is_empty() => format!("{} {code}", decimal(number)),
            _ => decimal(number),
        }
    }
}
