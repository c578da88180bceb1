//! A chart's title, and the values that it caches as tables.

use std::collections::BTreeMap;

use domain::material::{Locator, Omission};
use roxmltree::Node;

use super::drawing::{self, Links};
use super::grid::{Rows, set};
use super::number::{Format, Precision};
use super::package::{Element, Package, is_on, parse};
use super::{COLUMNS, Outcome, Parts};

/// By their position in the series.
type Points = BTreeMap<u32, String>;

/// `at` gives each part its place.
pub(super) fn read(
    reference: Node,
    package: &mut Package,
    links: &Links,
    at: &dyn Fn(&Parts) -> Locator,
    parts: &mut Parts,
) -> Outcome {
    let part = reference.value("id").and_then(|id| links.get(id)).filter(|part| package.has(part));
    let text = part.map_or(Ok("<none/>".to_owned()), |part| package.text(part))?;
    let document = parse(&text)?;
    let chart = document.root_element();
    // Those of the axes often hold the unit.
    for title in chart.descendants().filter(|node| node.name() == "title") {
        let Some(body) = title.at(&["tx", "rich"]) else { continue };
        parts.text(at(parts), None, &drawing::run_text(body, " ").text)?;
    }
    let tables = tables(chart);
    if tables.is_empty() {
        parts.omit(Omission::Objects);
    }
    for rows in tables {
        rows.iter().flatten().try_for_each(|cell| parts.charge(cell))?;
        parts.table(at(parts), rows);
    }
    Ok(())
}

/// `axis` is the format of an axis of dates, for a cache that has none.
fn points(cache: Node, in_1904: bool, axis: Option<&str>) -> Points {
    let own = cache.at(&["formatCode"]).and_then(|code| code.text()).unwrap_or_default();
    let own = Format::new(own, in_1904);
    let format = axis.filter(|_| !own.is_date()).map_or(own, |code| Format::new(code, in_1904));
    let point = |point: Node| {
        let text = point.at(&["v"])?.text()?;
        let number = text.parse().ok().filter(|_| cache.name().starts_with("num"));
        let shown = number.map(|number| match point.value("formatCode") {
            Some(code) => Format::new(code, in_1904).show(number, Precision::Shown),
            None => format.show(number, Precision::Shown),
        });
        Some((point.value("idx")?.parse().ok()?, shown.unwrap_or_else(|| text.to_owned())))
    };
    cache.all("pt").filter_map(point).collect()
}

/// Categories may have levels, the innermost first. An outer name holds until the next.
fn cached(holder: Option<Node>, in_1904: bool, axis: Option<&str>) -> Points {
    let caches = holder.iter().flat_map(Node::descendants).filter(|n| n.at(&["pt"]).is_some());
    let mut levels = caches.map(|cache| points(cache, in_1904, axis));
    let mut inner = levels.next().unwrap_or_default();
    for outer in levels {
        for (at, name) in &mut inner {
            if let Some((_, group)) = outer.range(..=at).next_back() {
                *name = format!("{group} {name}");
            }
        }
    }
    inner
}

/// A row for each category and a column for each series. Series with other categories get another.
fn tables(chart: Node) -> Vec<Rows> {
    let in_1904 = is_on(chart.at(&["date1904"]));
    let axis = chart.descendants().find(|node| node.name() == "dateAx").map(|axis| {
        let code = axis.at(&["numFmt"]).and_then(|format| format.value("formatCode"));
        code.filter(|code| Format::new(code, false).is_date()).unwrap_or("yyyy-mm-dd")
    });
    let mut tables: Vec<(Points, Rows)> = Vec::new();
    for series in chart.descendants().filter(|node| node.name() == "ser") {
        let either = |a, b| series.at(&[a]).or(series.at(&[b]));
        let values = cached(either("val", "yVal"), in_1904, None);
        let mut names = cached(either("cat", "xVal"), in_1904, axis);
        if values.is_empty() {
            continue;
        }
        if names.is_empty() {
            let numbered =
                || values.keys().map(|at| (*at, format!("#{}", u64::from(*at) + 1))).collect();
            names = tables.last().map_or_else(numbered, |(names, _)| names.clone());
        }
        if tables.last().is_none_or(|(own, rows)| *own != names || rows[0].len() == COLUMNS) {
            let rows = std::iter::once(String::new()).chain(names.values().cloned());
            tables.push((names.clone(), rows.map(|name| vec![name]).collect()));
        }
        let Some((_, rows)) = tables.last_mut() else { continue };
        let name = series.all("tx").flat_map(|name| name.descendants()).find(|n| n.name() == "v");
        let column = rows[0].len();
        rows[0].push(name.and_then(|name| name.text()).unwrap_or_default().to_owned());
        for (at, row) in names.keys().zip(1..) {
            set(rows, row, column, values.get(at).cloned().unwrap_or_default());
        }
    }
    tables.into_iter().map(|(_, rows)| rows).collect()
}
