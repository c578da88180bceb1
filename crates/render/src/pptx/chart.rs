//! A native bar chart and the workbook that holds its data.

use askama::Template;
use oxml_sml::{Column, Workbook};

use crate::RenderError;
use crate::office::{Package, Points};
use crate::palette::Color;
use crate::scene::{Bar, Chart};
use crate::text::Block;
use crate::view::View;

const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

#[derive(Template)]
#[template(path = "render/pptx/chart.xml")]
struct ChartPart<'a> {
    view: &'a View<'a>,
    chart: &'a Chart,
    data: Data,
    workbook_link: String,
}

#[derive(Debug, PartialEq)]
struct Data {
    numbers: Vec<f64>,
    range: (f64, f64),
    /// Prints each number as it was typed. With none, labels are fixed text.
    format: Option<String>,
}

/// Returns the chart's path from a slide.
pub fn add(
    package: &mut Package,
    view: &View,
    chart: &Chart,
    slide: usize,
) -> Result<String, RenderError> {
    let (file, workbook_file) =
        (format!("charts/chart{slide}.xml"), format!("embeddings/chart{slide}.xlsx"));
    let data = Data::of(chart);
    let columns = vec![
        Column::Text {
            header: " ".into(),
            values: chart.bars.iter().map(|bar| bar.label.plain()).collect(),
        },
        Column::Number {
            header: chart.name.clone(),
            values: data.numbers.clone(),
            number_format: data.format.clone(),
        },
    ];
    let workbook = Workbook::new("Sheet1", columns).and_then(|workbook| workbook.to_xlsx_bytes());
    package.binary(&format!("/ppt/{workbook_file}"), XLSX, workbook.map_err(RenderError::write)?);
    let name = format!("/ppt/{file}");
    let workbook_link = package.link(&name, "package", &format!("../{workbook_file}"));
    package.xml(&name, "drawingml.chart", &ChartPart { view, chart, data, workbook_link })?;
    Ok(format!("../{file}"))
}

impl Data {
    fn of(chart: &Chart) -> Self {
        Self::as_typed(chart).unwrap_or_else(|| Self {
            numbers: chart.bars.iter().map(|bar| bar.number).collect(),
            range: chart.range,
            format: None,
        })
    }

    /// Values such as `50万` and `20万` become 50 and 20 with the format `General"万"`, so that the
    /// labels follow when someone edits the data.
    fn as_typed(chart: &Chart) -> Option<Self> {
        let values: Vec<String> = chart.bars.iter().map(|bar| bar.value.plain()).collect();
        let parts: Vec<_> =
            values.iter().map(|value| split_number(value)).collect::<Option<_>>()?;
        let (prefix, _, suffix) = *parts.first()?;
        let numbers = parts.iter().map(|(_, digits, _)| digits.replace(',', "").parse().ok());
        let numbers: Vec<f64> = numbers.collect::<Option<_>>()?;
        let scale = numbers[0] / chart.bars[0].number;
        let is_scaled =
            |(bar, number): (&Bar, &f64)| (bar.number * scale - number).abs() <= number * 1e-9;
        let has = |c: char| parts.iter().any(|(_, digits, _)| digits.contains(c));
        let is_plain = scale > 0.0
            && chart.bars.iter().zip(&numbers).all(is_scaled)
            && parts.iter().all(|part| (part.0, part.2) == (prefix, suffix))
            && !(has(',') && has('.'))
            && !values[0].contains('"');
        let literal =
            |text: &str| if text.is_empty() { String::new() } else { format!("\"{text}\"") };
        let digits = if has(',') { "#,##0" } else { "General" };
        let format = Some(format!("{}{digits}{}", literal(prefix), literal(suffix)));
        is_plain.then_some(Self {
            numbers,
            range: (chart.range.0 * scale, chart.range.1 * scale),
            format,
        })
    }
}

fn split_number(value: &str) -> Option<(&str, &str, &str)> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (start, end) = (value.find(is_digit)?, value.rfind(is_digit)? + 1);
    Some((&value[..start], &value[start..end], &value[end..]))
}

impl ChartPart<'_> {
    fn size(&self, text: &Block) -> i64 {
        text.paras.first().map_or(14.0, |para| para.size).hundredths()
    }

    /// The space between bars, in percent of a bar.
    fn gap(&self) -> u32 {
        ((100.0 / self.chart.bar_share() - 100.0) as u32).min(500)
    }
}

impl Bar {
    fn value_color(&self) -> Color {
        self.value.lines().flat_map(|line| &line.0).next().map_or(Color::Body, |run| run.color)
    }
}
