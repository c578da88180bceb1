//! Every layout that draws a table, at every count of rows, in every theme.

use domain::content::{Body, Format, ICONS, Item, Layout, Needs, Slide, Text, Theme};
use domain::facts::Kind;
use domain::language::Language;

use super::build::{NO_ITEMS, Sample, flow, item, table, texts};
use super::files::{assert_holds, assert_well_formed, text};
use super::geometry::{assert_tidy, scenes};
use super::package::{open, part};
use crate::draw::{Drawing, Mark};
use crate::misfits;
use crate::palette::Color;
use crate::scene::{Chart, Icon, Scene, Shape};

/// Cells are set apart by `|`, and one that starts with `*` is bold.
fn cells(row: &str) -> Vec<Text> {
    row.split('|')
        .map(|cell| cell.strip_prefix('*').map_or_else(|| Text::parse(cell), Text::bold))
        .collect()
}

fn add<'s>(
    sample: &'s mut Sample,
    layout: Layout,
    title: &str,
    rows: &[impl AsRef<str>],
) -> &'s mut Slide {
    let slide = sample.slide(layout, "", title, "", NO_ITEMS);
    slide.columns = cells(rows[0].as_ref());
    slide.items = rows[1..].iter().map(|row| Item::of(cells(row.as_ref()))).collect();
    slide
}

/// The header and so many rows that suit the layout. The second is highlighted.
fn rows(layout: Layout, count: usize, language: Language) -> Vec<String> {
    let say = |zh: &'static str, en| if language == Language::Zh { zh } else { en };
    let names: Vec<_> = say(
        "华东|华南|华北|西南|西北|东北|华中|海外|线上|团购|加盟|直营",
        "East|South|North|Midlands|West|Islands|Central|Export|Online|Trade|Partners|Own shops",
    )
    .split('|')
    .collect();
    let row = |at: usize| {
        let (name, size) = (names[at % names.len()], 240 + at * 37 % 90);
        let period = format!("{}{}", say("第", "Wk "), at + 1) + say("周", "");
        let day = |days: usize| {
            let (month, day) = (1 + days / 28, 1 + days % 28);
            format!("2027-{month:02}-{day:02}")
        };
        let level = |at: usize| [say("高", "High"), say("中", "Medium"), say("低", "Low")][at % 3];
        let row = match layout {
            Layout::Line if count > 6 => format!(
                "{period}|{size}|{}|{}",
                150 + at,
                if at == 1 {
                    say("接入第二家外卖平台", "A second platform joins")
                } else {
                    ""
                }
            ),
            Layout::Trends => format!("{period}|{size}|{}|{}%", 31 + at, 38 - at % 5),
            Layout::Stacked => format!("{period}|{size}|{}|40", 90 + 12 * at),
            Layout::Line | Layout::Columns => format!("{period}|{size}|280"),
            Layout::Chart | Layout::Bullet => format!("{name}|{size}|280"),
            Layout::Waterfall if at == 0 => format!("{}|800", say("第三季度", "Last quarter")),
            Layout::Waterfall if at + 1 == count => format!(
                "{}|{}",
                say("第四季度", "This quarter"),
                800 + (1..at).map(|at| if at % 2 == 0 { 70 } else { -130 }).sum::<i32>()
            ),
            Layout::Waterfall => {
                format!("{name}|{}", if at.is_multiple_of(2) { "+70" } else { "-130" })
            }
            Layout::Funnel => format!("{name}|{}", 9000 / (at + 1)),
            Layout::Gantt => format!(
                "{name}|{}|{}|{}",
                say("工程部", "Works"),
                day(at * 9),
                if at == 2 { String::new() } else { day(at * 9 + 20) }
            ),
            Layout::Status => format!(
                "{name}|{}|{size}|{}",
                [say("滞后", "Late"), say("关注", "At risk"), say("正常", "On track")][at.min(2)],
                say("产能见顶，须改造吧台", "The counter is at capacity")
            ),
            Layout::Risks => format!(
                "{name}|{}|{}|{}|{}",
                level(at / 2),
                level(at),
                say("合同写明交期，另备供应商", "Name a second supplier"),
                say("采购部", "Buying")
            ),
            Layout::Layers => format!("{name}|{}", names[..2 + at].join(say("、", ", "))),
            Layout::Closing => format!(
                "{}|{}|{}",
                day(at * 9),
                say("签订设备合同并下单", "Sign and place the order"),
                say("采购部", "Buying")
            ),
            Layout::Options | Layout::Table => format!(
                "{name}|{size}|{}|{}",
                say("每店增加两名兼职", "Two more staff"),
                say("另开外卖专营店", "A delivery kitchen")
            ),
            _ => format!("{name}|{size}"),
        };
        format!("{}{row}", if at == 1 && layout != Layout::Options { "*" } else { "" })
    };
    let header = match layout {
        Layout::Line if count > 6 => say("周|华东|其他区域|事件", "Week|East|Others|Event"),
        Layout::Trends => {
            say("周|营收（万元）|新客户|*毛利率", "Week|Revenue ($k)|New customers|*Margin")
        }
        Layout::Line | Layout::Columns | Layout::Chart | Layout::Bullet => {
            say("区域|实际|目标", "Region|Actual|Target")
        }
        Layout::Stacked => say("周|自取|*外卖|团购", "Week|Pickup|*Delivery|Trade"),
        Layout::Gantt => say("任务|负责|开始|结束", "Task|Owner|Start|End"),
        Layout::Status => say("事项|状态|本季|说明", "Item|Status|Now|Note"),
        Layout::Risks => say("风险|可能性|影响|应对|负责", "Risk|Likelihood|Impact|Response|Owner"),
        Layout::Closing => say("时间|事项|负责", "When|What|Who"),
        Layout::Options | Layout::Table => say(
            "比较项|高峰加人|*双线出杯|外卖专营",
            "Criterion|More staff|*Second line|New kitchen",
        ),
        _ => say("区域|营收（万元）", "Region|Revenue ($k)"),
    };
    std::iter::once(header.to_owned()).chain((0..count).map(row)).collect()
}

fn drawn_from_tables() -> impl Iterator<Item = Layout> {
    Layout::ALL.iter().copied().filter(|layout| !matches!(layout.needs(), Needs::Items(_)))
}

pub fn sample(language: Language) -> Sample {
    let say = |zh: &'static str, en| if language == Language::Zh { zh } else { en };
    let title = say(
        "华南少完成两成，其余区域合计略超目标",
        "The South is a fifth short, and the rest are just ahead",
    );
    let mut s = Sample::new(
        language,
        say("第四季度经营回顾", "Fourth-quarter review"),
        say("来源：群聊", "From the chat"),
    );
    let name = s.content.title.clone();
    s.slide(
        Layout::Cover,
        "",
        &name,
        &format!("|{title}"),
        &[say("汇报对象|经营管理委员会", "For|The board"), say("日期|1月6日", "Date|6 January")],
    );
    let lead = say(
        "各区域营收|问题出在华南的供货，而不是需求。",
        "Revenue by region|The trouble is supply in the South, not demand.",
    );
    for layout in drawn_from_tables() {
        // A line's rows are too many to try each.
        for count in layout.capacity().filter(|count| *count <= 12 || count % 12 == 0) {
            let slide = add(&mut s, layout, title, &rows(layout, count, language));
            slide.section = say("业绩", "Results").into();
            if count % 2 == 1 && count < 9 {
                slide.lead = item(lead);
            }
            if layout == Layout::Closing && count > 1 {
                let ask = say(
                    "预算|批准改造华东门店|设备须在月中前下单，否则完工拖到四月。",
                    "Budget|Approve the refit|The order must be in by mid-month.",
                );
                slide.aside = vec![item(ask); 1 + count % 2];
            } else if count == 5
                && matches!(
                    layout,
                    Layout::Columns | Layout::Line | Layout::Chart | Layout::Waterfall
                )
            {
                slide.aside = vec![
                    item(say("目标达成率|84%", "Of target|84%")),
                    item(say("累计差额|-360万元", "Gap so far|-$360k")),
                ];
            }
        }
    }
    for count in Layout::Features.capacity() {
        let point = say(
            "取餐|门口设取餐柜|顾客扫码即取，店员不再叫号找杯。",
            "Pickup|Lockers at the door|Customers scan and go, and nobody calls names.",
        );
        let point = |icon| Item::of(texts(&format!("{point}|{icon}")));
        s.slide(Layout::Features, "", title, "", NO_ITEMS).items =
            ["package", "truck", "clock", "no such"][..count].iter().map(point).collect();
    }
    let steps = say(
        "下单付款|接单|是外卖？|逐单制作|合单制作|扫码取餐",
        "Order|Accept|Delivery?|Make singly|Make in batches|Collect",
    );
    let mut process = flow(
        steps,
        &[(0, 1, ""), (1, 2, ""), (2, 3, say("否", "No")), (2, 4, say("是", "Yes")), (3, 5, "")],
    );
    let lanes =
        say("顾客|系统|系统|自取线|外卖线|顾客", "Customer|System|System|Counter|Kitchen|Customer")
            .split('|');
    process
        .iter_mut()
        .flat_map(|flow| &mut flow.steps)
        .zip(lanes)
        .for_each(|(step, lane)| step.lane = Some(lane.into()));
    s.fact(Kind::Process, "a|b|c|d").flow = process;
    s.slide(Layout::Process, "", title, "|||f1", NO_ITEMS);
    let chart = |layout: Layout| {
        let rows = rows(layout, 4, language);
        let header =
            rows[0].split('|').map(|name| name.trim_start_matches('*').to_owned()).collect();
        Body::Table {
            header,
            rows: rows[1..].iter().map(|row| cells(row)).collect(),
            chart: Some(layout),
        }
    };
    let bodies = drawn_from_tables()
        .filter(|layout| layout.is_chart())
        .map(chart)
        .chain([s.flow_diagram("f1")])
        .collect();
    s.section(title, bodies);
    s
}

/// Negative numbers, zeros, gaps and vast differences, under these names.
pub fn odd(words: &str) -> Sample {
    let (mut s, words) =
        (Sample::new(Language::of(words), "Odd", ""), words.replace(['|', '{'], " "));
    let columns = [
        ["-5", "0", "12"],
        ["0", "0", "0"],
        ["-8", "-3", "-11"],
        ["7", "", "9"],
        ["3000000000", "0.01", "0"],
        ["10", "-25", "-15"],
    ];
    for layout in drawn_from_tables() {
        for values in columns {
            let rows = values.map(|value| {
                format!(
                    "{words}|{value}|{}",
                    if layout == Layout::Waterfall { &words } else { "4" }
                )
            });
            add(
                &mut s,
                layout,
                "Title",
                &[&[format!("{words}|{words}|{words}")], &rows[..]].concat(),
            )
            .lead = item(&format!("{words}|{words}"));
        }
        let mut rows = rows(layout, *layout.capacity().end(), Language::En);
        rows.iter_mut().for_each(|row| row.replace_range(..row.find('|').unwrap(), &words));
        add(&mut s, layout, "Title", &rows).aside =
            vec![item(&format!("{words}|{words}|{words}")); 3];
    }
    s.section("", vec![table("a", &["b"])]);
    s
}

fn chart(scene: &Scene) -> Option<&Chart> {
    scene
        .shapes
        .iter()
        .find_map(|shape| if let Shape::Chart(chart) = shape { Some(chart) } else { None })
}

/// The categories that have the accent.
pub fn accented(scene: &Scene) -> Vec<String> {
    let chart = chart(scene).unwrap();
    let is_accented = |at: &usize| {
        chart.series.iter().any(|series| series.data[*at].color == Some(Color::Accent))
    };
    (0..chart.categories.len()).filter(is_accented).map(|at| chart.categories[at].clone()).collect()
}

fn drawn(layout: Layout, rows: &[&str]) -> Scene {
    let mut sample = Sample::new(Language::En, "Sales", "");
    add(&mut sample, layout, "September was the best", rows);
    scenes(&sample).remove(0)
}

fn lines(scene: &Scene) -> Vec<String> {
    let words = |mark| if let Mark::Text { line, .. } = mark { Some(line.plain()) } else { None };
    Drawing::of(scene).marks.into_iter().filter_map(words).collect()
}

#[test]
fn every_layout_fits_at_every_count_in_every_theme() {
    for language in [Language::Zh, Language::En] {
        for (theme, _) in Theme::NAMED {
            let sample = sample(language).themed(theme);
            for (slide, scene) in
                sample.content.deck.iter().flat_map(|deck| &deck.slides).zip(scenes(&sample))
            {
                assert_tidy(&scene);
                assert_eq!(scene.cut, [""; 0], "{:?} of {}", slide.layout, slide.items.len());
                let is_plotted = slide.layout.is_chart()
                    && !matches!(slide.layout, Layout::Gantt | Layout::Risks);
                assert_eq!(
                    chart(&scene).is_some(),
                    is_plotted,
                    "{:?} of {}",
                    slide.layout,
                    slide.items.len()
                );
            }
        }
    }
}

#[test]
fn no_data_and_no_name_breaks_a_layout() {
    for words in ["", "好", super::extremes::MARKUP, &"会员满60减15，11月22日上线。".repeat(4)]
    {
        scenes(&odd(words)).iter().for_each(assert_tidy);
    }
    let deck = open(&odd(super::extremes::MARKUP), Format::DeckPptx);
    for name in deck.parts.keys().filter(|name| name.ends_with(".xml")) {
        let xml = part(&deck, name);
        assert_well_formed(&xml);
        assert!(
            !xml.contains("NaN")
                && !xml.contains("\"inf\"")
                && !xml.contains("cx=\"-")
                && !xml.contains("cy=\"-"),
            "{name}"
        );
    }
}

#[test]
fn the_writer_picks_the_highlight_whatever_the_title_names_or_is_largest() {
    let scene = drawn(Layout::Columns, &["Month|Margin", "September|39%", "*November|33%"]);
    assert_eq!(accented(&scene), ["November"]);
}

#[test]
fn code_works_out_gaps_shares_and_rates_in_the_tables_own_notation() {
    for (layout, rows, expected) in [
        (
            Layout::Columns,
            &["Month|Target|Actual", "Nov|$1,300|$2,655", "Dec|$3,200|$2,310"][..],
            &["+$1,355", "−$890"][..],
        ),
        (
            Layout::Bullet,
            &["Region|Actual|Target", "East|1.2亿|1.5亿", "West|9960万|1亿"],
            &["80.0%", "99.6%", "−0.30亿"],
        ),
        (Layout::Donut, &["Channel|Sales", "Shop|7.5万", "Web|2.5万"], &["75%", "25%", "10.0万"]),
        (
            Layout::Stacked,
            &["Option|Licence|Staff", "Keep|$48k|$208k", "Move|$78.5k|–"],
            &["$256.0k", "$78.5k"],
        ),
        (
            Layout::Trends,
            &["Month|Hours", "*Oct|3.1", "Feb|7.7", "*Mar|9.3"],
            &["▲ +200.0%", "vs 3.1 in Oct"],
        ),
        (Layout::Funnel, &["Stage|People", "Came|2,000", "Paid|500"], &["25%", "1,500"]),
        (
            Layout::Trends,
            &["Month|Sales|Margin", "Nov|200|33%", "Dec|150|36%"],
            &["▼ −25.0%", "▲ +3 pts"],
        ),
    ] {
        let lines = lines(&drawn(layout, rows));
        assert!(
            expected.iter().all(|own| lines.iter().any(|line| line == own)),
            "{expected:?} in {lines:?}"
        );
    }
}

#[test]
fn a_waterfall_bar_that_crosses_zero_spans_both_sides() {
    let scene = drawn(Layout::Waterfall, &["Step|Profit", "Before|10", "Refunds|-25", "After|-15"]);
    let values = |at: usize| {
        Vec::from_iter(chart(&scene).unwrap().series.iter().map(|own| own.data[at].value.unwrap()))
    };
    assert_eq!(
        [values(0), values(1), values(2)],
        [[0.0, 10.0, 0.0], [0.0, 10.0, -15.0], [0.0, 0.0, -15.0]]
    );
}

#[test]
fn rows_that_no_longer_suit_their_chart_are_a_table() {
    let scene = drawn(Layout::Waterfall, &["Step|Profit", "Before|10", "Refunds|-2", "After|90"]);
    assert!(chart(&scene).is_none() && lines(&scene).contains(&"90".to_owned()));
    assert!(
        chart(&drawn(Layout::Stacked, &["Site|Rent|Staff", "North|10|20", "South|12|"])).is_none()
    );
}

#[test]
fn a_charts_workbook_has_each_series_and_leaves_a_gap_empty() {
    let mut sample = Sample::new(Language::En, "Sales", "");
    add(&mut sample, Layout::Line, "Sales", &["Month|North|South", "=1+1|5万|7万", "May||8万"]);
    let deck = open(&sample, Format::DeckPptx);
    let (_, bytes) = deck.parts.iter().find(|(name, _)| name.ends_with(".xlsx")).unwrap();
    let workbook = oxml_opc::OpcPackage::from_reader(std::io::Cursor::new(&bytes[..])).unwrap();
    let sheet = part(&workbook, "/xl/worksheets/sheet1.xml");
    assert_holds(&sheet, &[r#"r="B2" s="1"><v>5</v>"#, r#"r="C3" s="1"><v>8</v>"#]);
    assert!(!sheet.contains(r#"r="B3""#) && !sheet.contains("<f>"));
}

#[test]
fn points_are_a_real_list_in_the_bodys_placeholder_with_no_hard_break() {
    let mut sample = Sample::new(Language::En, "Plan", "");
    let long = "The counter cannot keep up with two platforms at once. ".repeat(3);
    sample.slide(
        Layout::Points,
        "",
        "Plan",
        "",
        &[format!("Cause|Queues|{long}"), "Fix|A second line".into()],
    );
    assert_eq!(misfits(&sample.brief, &sample.content), []);
    let slide = part(&open(&sample, Format::DeckPptx), "/ppt/slides/slide1.xml");
    assert_holds(&slide, &[r#"<p:ph type="body" idx="1"/>"#, &format!("<a:t>{long}</a:t>")]);
    assert_eq!((slide.matches("<a:buAutoNum").count(), slide.matches("<a:br").count()), (2, 0));
}

#[test]
fn a_document_draws_its_charts_in_every_form() {
    let sample = sample(Language::En);
    let charts = Layout::ALL.iter().filter(|layout| layout.is_chart()).count();
    let word = part(&open(&sample, Format::DocumentDocx), "/word/document.xml");
    assert_eq!(
        (word.matches("<w:drawing>").count(), word.matches("<w:tbl>").count()),
        (charts + 1, 1)
    );
    assert_holds(
        &text(&sample, Format::DocumentMarkdown),
        &["| East | 240 | 280 |", "subgraph d1lane0[\"Customer\"]"],
    );
    assert_holds(&crate::chart_picture(&sample.brief, &sample.content, 2).unwrap(), &[">277<"]);
    let page = crate::page(&sample.brief, &sample.content);
    let board =
        page.entries.iter().find(|entry| entry.id == "c1b2.chart").map(|entry| &entry.element);
    let Some(domain::content::page::Element::Board(board)) = board else { panic!("no board") };
    assert!(
        ["Wk 2", "277", "Target"]
            .iter()
            .all(|words| board.shapes.iter().any(|shape| shape.text() == *words))
    );
}

#[test]
fn every_icon_that_a_writer_is_offered_has_a_path() {
    assert!(
        ICONS.split(' ').all(|name| Icon::named(name).is_some_and(|icon| icon.steps.len() > 2))
    );
}
