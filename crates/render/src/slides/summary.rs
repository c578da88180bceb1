//! Findings in rows, each with its key figure, over a band with the ask or the conclusion.

use domain::content::Item;
use domain::facts::{Kind, Status};

use super::page::{Page, strong};
use super::table::{self, Rows};
use super::values::{is_figure, large};
use crate::palette::Color;
use crate::text::Para;

pub fn draw(page: &mut Page) {
    let (lead, area) = (&page.slide.lead, page.body);
    let has_lead =
        page.has(&lead.head) || page.has(&lead.detail) || !page.unprinted(lead).is_empty();
    let items: Vec<&Item> = page.items.iter().chain(has_lead.then_some(lead)).collect();
    if items.is_empty() {
        return page.nothing_to_show();
    }
    let size = match items.len() {
        ..=3 => 24.0,
        4 => 21.0,
        5 => 19.0,
        _ => 17.0,
    };
    let row = |(at, item): (usize, &&Item)| {
        let is_ask = at == page.items.len();
        let ink = |color| if is_ask { Color::White } else { color };
        let (head, own) =
            (page.view.rich(&item.head), item.more.first().map(|figure| page.view.plain(figure)));
        let head =
            if is_ask { Para::new(head, size, Color::White).bold() } else { strong(head, size) };
        let figure = own.or_else(|| is_ask.then(|| unsaid(page))).unwrap_or_default();
        let name = item
            .more
            .get(1)
            .filter(|_| !figure.is_empty())
            .map(|name| page.view.rich(name))
            .unwrap_or_default();
        let figure = match is_figure(&figure) {
            true => large(&figure, true, size * 1.55, ink(Color::Accent)).down_to(16.0),
            false => Para::new(figure, size, ink(Color::Accent)).down_to(14.0).bold(),
        };

        vec![
            vec![page.para(&item.label, 16.0, ink(Color::Muted)).down_to(14.0).bold()],
            vec![
                head.down_to(16.0).lines(1),
                page.para(&item.detail, (size - 5.0).max(14.0), ink(Color::Body))
                    .down_to(14.0)
                    .gap(3.0),
            ],
            vec![figure, Para::new(name, 14.0, ink(Color::Muted)).down_to(12.0)],
        ]
    };
    let mut rows = Rows { cells: items.iter().enumerate().map(row).collect(), ..Rows::default() };
    rows.fills =
        (0..items.len()).map(|at| (at == page.items.len()).then_some(Color::Brand)).collect();
    let wanted = rows.wanted();
    let (label, figure) = (
        wanted[0].min(if wanted[0] > 400.0 { 280.0 } else { 150.0 }),
        (wanted[2] * 1.2).min(220.0),
    );
    rows.widths = vec![label, area.w - label - figure, figure];
    page.scene.rule(area, area.y, Color::Ink, 1.0);
    table::place(page, area, rows);
}

/// The values that the lead stands on and does not state.
fn unsaid(page: &Page) -> String {
    let (lead, head) = (&page.slide.lead, page.view.plain(&page.slide.lead.head));
    let mut facts = page.unprinted(lead);
    facts.retain(|fact| fact.status != Status::Superseded && fact.kind != Kind::Process);
    match () {
        () if facts.iter().all(|fact| head.contains(fact.shown())) => String::new(),
        () if facts.iter().all(|fact| fact.status == Status::Disputed) => page.alternatives(&facts),
        () => facts
            .iter()
            .map(|fact| fact.shown())
            .filter(|value| !head.contains(value))
            .collect::<Vec<_>>()
            .join(" · "),
    }
}
