//! A native chart and the workbook that holds its data.

use askama::Template;
use domain::content::Notation;
use rust_xlsxwriter::utility::column_number_to_name;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use crate::RenderError;
use crate::office::{Package, Points};
use crate::palette::Color;
use crate::scene::{Chart, Datum, Plot};
use crate::text::Run;
use crate::view::View;

const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

#[derive(Template)]
#[template(path = "render/pptx/chart.xml")]
struct ChartPart<'a> {
    view: &'a View<'a>,
    chart: &'a Chart,
    workbook_link: String,
}

/// Returns the chart's path from a slide.
pub fn add(
    package: &mut Package,
    view: &View,
    chart: &Chart,
    name: &str,
) -> Result<String, RenderError> {
    let (file, workbook_file) = (format!("charts/{name}.xml"), format!("embeddings/{name}.xlsx"));
    package.binary(
        &format!("/ppt/{workbook_file}"),
        XLSX,
        workbook(chart).map_err(RenderError::write)?,
    );
    let name = format!("/ppt/{file}");
    let workbook_link = package.link(&name, "package", &format!("../{workbook_file}"));
    package.xml(&name, "drawingml.chart", &ChartPart { view, chart, workbook_link })?;
    Ok(format!("../{file}"))
}

/// 50万 is 50 with the format `General"万"`, so that a label follows when someone edits its number.
fn workbook(chart: &Chart) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // The same deck must give the same bytes.
    workbook.set_properties(
        &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
    );
    let (sheet, format) =
        (workbook.add_worksheet(), Format::new().set_num_format(format_code(&chart.notation)));
    for (name, row) in std::iter::once(&chart.axis).chain(&chart.categories).zip(0..) {
        sheet.write_string(row, 0, name)?;
    }
    for (series, column) in chart.series.iter().zip(1..) {
        sheet.write_string(0, column, &series.name)?;
        for (value, row) in
            series.data.iter().zip(1..).filter_map(|(datum, row)| Some((datum.value?, row)))
        {
            sheet.write_number_with_format(
                row,
                column,
                written(value, &chart.notation),
                &format,
            )?;
        }
    }
    workbook.save_to_buffer()
}

/// In the unit that it is written in, without the noise that dividing leaves.
fn written(value: f64, notation: &Notation) -> f64 {
    (value / notation.scale * 1e9).round() / 1e9
}

fn format_code(notation: &Notation) -> String {
    let literal = |text: &str| match crate::text::clean(text).replace('"', "") {
        text if text.is_empty() => text,
        text => format!("\"{text}\""),
    };
    let digits = match (notation.is_grouped, notation.decimals) {
        (false, 0) => "General".to_owned(),
        (true, 0) => "#,##0".to_owned(),
        (is_grouped, decimals) => {
            format!("{}.{}", if is_grouped { "#,##0" } else { "0" }, "0".repeat(decimals))
        }
    };
    format!("{}{digits}{}", literal(&notation.prefix), literal(&notation.suffix))
}

impl ChartPart<'_> {
    fn number(&self, value: &f64) -> f64 {
        written(*value, &self.chart.notation)
    }

    fn format(&self) -> String {
        if self.chart.kind == Plot::Donut {
            let mut labels = self
                .chart
                .series
                .iter()
                .flat_map(|series| &series.data)
                .flat_map(|datum| &datum.label);
            if labels.any(|label| label.text.contains('.')) { "0.0%" } else { "0%" }.to_owned()
        } else {
            format_code(&self.chart.notation)
        }
    }

    fn grid_format(&self) -> String {
        format_code(&self.chart.grid_notation())
    }

    fn column(&self, series: &usize) -> String {
        column_number_to_name(*series as u16 + 1)
    }

    /// Whether the number format cannot give the label, as with 约200万.
    fn is_fixed(&self, datum: &Datum, label: &Run) -> bool {
        let own = self.chart.notation.write(datum.value.unwrap_or_default());
        self.chart.kind != Plot::Donut && own != label.text.replace('-', "−")
    }

    fn label_place(&self, datum: &Datum) -> Option<&'static str> {
        match self.chart.kind {
            Plot::Donut => None,
            Plot::Line => Some(if datum.is_under { "b" } else { "t" }),
            _ => Some(if self.chart.is_stacked() { "ctr" } else { "outEnd" }),
        }
    }

    /// The space between two categories, in percent of a bar.
    fn gap(&self) -> u32 {
        let bars = if self.chart.is_stacked() { 1 } else { self.chart.series.len() };
        ((bars as f32 * (100.0 / self.chart.bar_share - 100.0)).round() as u32).min(500)
    }

    /// Every so many categories have a label.
    fn skip(&self) -> usize {
        self.chart.labels.iter().skip(1).position(|label| !label.is_empty()).map_or(1, |at| at + 1)
    }

    /// In 60,000ths of a degree. LibreOffice ignores `skip` and wraps level labels, but thins out any that are turned.
    fn turn(&self) -> u8 {
        u8::from(self.skip() > 1)
    }

    fn category_size(&self) -> f32 {
        let mut paras = self.chart.labels.iter().flat_map(|label| &label.paras);
        paras.next().map_or(self.chart.text_size, |para| para.size)
    }

    fn has_axis_line(&self) -> bool {
        !matches!(self.chart.kind, Plot::Line | Plot::Bars { stacked: true })
    }
}
