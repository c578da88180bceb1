//! The clean view of what is forwarded, and the evidence view beside it.

use domain::chat::Message;
use domain::content::page::{Element, plain};
use domain::content::{Body, Folder, Format, Layout};
use domain::facts::{Kind, Status};
use domain::language::Language;

use super::build::{Sample, table};
use super::files::{assert_holds, text};
use super::geometry::scenes;
use super::package::{open, part};
use super::written::{self, SLANG, SPEAKER, prose};
use crate::scene::Shape;
use crate::{Edition, page, public_page, render, slide_picture};

const FIRST: Edition = Edition { number: 1, is_outdated: false };

#[test]
fn what_is_forwarded_has_no_quote_speaker_badge_or_struck_value() {
    for sample in [written::english(), written::chinese()] {
        let Sample { brief, content } = &sample;
        let (deck, slides) = (open(&sample, Format::DeckPptx), scenes(&sample).len());
        let entries = page(brief, content).entries;
        let mut files = vec![
            text(&sample, Format::DocumentMarkdown),
            part(&open(&sample, Format::DocumentDocx), "/word/document.xml"),
            entries.iter().flat_map(|entry| entry.element.lines()).map(plain).collect(),
            public_page(brief.clone(), content.clone(), FIRST).unwrap(),
            slide_picture(brief, content, 1).unwrap(),
        ];
        files.extend((1..=slides).map(|at| part(&deck, &format!("/ppt/slides/slide{at}.xml"))));
        let audit = [SLANG, SPEAKER, "~~", "strike", "<s>", "<s ", "Corrected", "已更正", "现行"];
        for (file, sign) in files.iter().flat_map(|file| audit.map(|sign| (file, sign))) {
            assert!(!file.contains(sign), "{sign} in {file}");
        }
    }
}

#[test]
fn a_public_page_withholds_a_quote_and_its_speaker_inside_a_sentence() {
    let mut sample = Sample::new(Language::En, "Fees", "");
    sample.figure("Fee|$5|Ann|five bucks then", 5.0, "USD");
    sample.section("", vec![Body::Paragraph(prose("{f1}: {f1.owner} said {f1.quote}"))]);
    sample.fact(Kind::Statement, "||Bo|in no text").status = Status::Quoted;
    let shown = public_page(sample.brief, sample.content, FIRST).unwrap();
    assert!(shown.contains("A member said quote withheld") && !shown.contains("five bucks"));
}

#[test]
fn a_written_document_reads_as_it_was_written() {
    let expected = [
        "**We have a verbal price of $78,500 a year and aim to sign on November 25.**[2][19] That is $17,500 below the opening quote.[1][2] We passed on three years because we may replatform.[13][14][15] Signing moved from November 20 because of your travel.[18]\n",
        "\nTwo points are open, and only the first can delay us.\n\n### Still open\n",
        "- **Onboarding fee:** $4,000 was mentioned, and is unconfirmed.[6]\n",
        "> **Suggestion**: Settle the liability cap",
        "| Step | Owner | Due |\n",
        "| Security questionnaire (Progress: Half done[15]) | IT | November 12[8] |\n",
        "## Sources\n\n- Chat 2026-10-12: [1] 14:05; [2] 14:06; [6] 14:10;",
    ];
    let markdown = text(&written::english(), Format::DocumentMarkdown);
    assert_holds(&markdown, &expected);
    assert!(!markdown.contains("[16]"), "a source with no mark is not listed");

    let Sample { brief, content } = written::chinese();
    let entries = page(&brief, &content).entries;
    let has = |is_it: fn(&Element) -> bool| entries.iter().any(|entry| is_it(&entry.element));
    assert!(has(|it| matches!(it, Element::Subheading(line) if plain(line) == "下一步")));
    assert!(has(|it| matches!(it, Element::Aside(line) if plain(line).starts_with("建议：先"))));
    assert!(has(|it| matches!(it, Element::Paragraph(line) if line[0].bold && line[1].bold)));
}

#[test]
fn marks_wait_for_the_real_end_of_a_sentence() {
    let mut sample = Sample::new(Language::En, "Marks", "");
    sample.figure("Fee|$4.5k|Ann|4.5k", 4500.0, "USD");
    sample.fact(Kind::Date, "Day|Nov. 5|Bo|Nov. 5");
    let passages = [
        ("Pay {f1} to Dr. Ng, e.g. By card. Then rest.", "By card.[1] Then rest."),
        ("It is {f1}. It stays {f1}. Due {f2}.", "$4.5k. It stays $4.5k.[1] Due Nov. 5.[2]"),
        ("他说「就{f1}。」{f2.cite}别的再议。", "。」[1][2]别的再议。"),
    ];
    sample.section("", passages.iter().map(|(text, _)| Body::Paragraph(prose(text))).collect());
    assert_holds(&text(&sample, Format::DocumentMarkdown), &passages.map(|(_, shown)| shown));
}

#[test]
fn a_column_stays_if_half_of_it_is_filled_or_it_is_one_of_two() {
    let mut sample = Sample::new(Language::En, "Tables", "");
    let tables = vec![
        table("A|B|C|D", &["a|b|c|", "a|b||Not in the chat"]),
        table("E|F", &["e|f", "e|", "e|"]),
    ];
    sample.section("", tables);
    assert_holds(&text(&sample, Format::DocumentMarkdown), &["| A | B | C |\n", "| E | F |\n"]);
}

#[test]
fn the_evidence_has_every_quote_state_and_formula() {
    let sample = written::english();
    let worked = ["96000-78500", "Worked out from: subject $96,000 [1]; subject $78,500 [2]"];
    let notes = part(&open(&sample, Format::DeckPptx), "/ppt/notesSlides/notesSlide2.xml");
    for file in [text(&sample, Format::Index), text(&sample, Format::BriefMarkdown), notes] {
        assert_holds(&file, &worked);
        assert_holds(&file, &["lol ok $78,500", SPEAKER, "Quoted", "Corrected"]);
    }
    assert_holds(&text(&sample, Format::Index), &["#source-17", "November 20</s>"]);
}

#[test]
fn the_page_of_a_run_has_each_cited_message_whole_and_its_neighbours_once() {
    let mut sample = Sample::new(Language::En, "Fees", "");
    for id in ["m4", "m5"] {
        sample.figure("Fee|$5|Ann|$5", 5.0, "USD").sources[0].message_id = id.into();
    }
    sample.section("", vec![Body::Paragraph(prose("It is {f1} or {f2}.")); 50]);
    let message = |at| Message {
        id: format!("m{at}"),
        sender: "Ann".into(),
        time: None,
        text: format!("<all of {at}> says $5"),
        reply_to: None,
    };
    let folder = Folder { files: Vec::new(), messages: (1..=9).map(message).collect() };
    let page = render(Format::Index, &sample.brief, &sample.content, &folder, None).unwrap();
    let page = String::from_utf8(page).unwrap();
    let times: Vec<_> = (1..=9).map(|at| page.matches(&format!("all of {at}")).count()).collect();
    assert_eq!(times, [0, 1, 1, 1, 1, 1, 1, 0, 0]);
    assert!(!page.contains("<all"));
}

fn highlighted(title: &str, lead: &str) -> Vec<String> {
    let mut sample = Sample::new(Language::En, "Sales", "");
    for number in [9.0, 5.0, 2.0, 1.0] {
        sample.figure(&format!("Sales|{number}k|Ann|sold"), number, "USD");
    }
    let bars = ["North|{f1}", "North East|{f2}", "1月|{f3}", "West|{f4}"];
    sample.slide(Layout::Chart, "", title, lead, &bars);
    super::exhibits::accented(&scenes(&sample)[0])
}

#[test]
fn a_chart_highlights_what_the_slide_names() {
    assert_eq!(highlighted("The west lags", "|North leads"), ["West"]);
    assert_eq!(highlighted("North East grew", ""), ["North East"]);
    assert_eq!(highlighted("Sales", "|One region sold only {f4}"), ["West"]);
    assert_eq!(highlighted("Sales", "|||f3"), ["1月"]);
    assert_eq!(highlighted("11月 was best in the Northwest", ""), [""; 0]);
}

#[test]
fn a_table_takes_its_headers_from_a_lead_that_names_columns() {
    let headers = |lead: &str, rows: &[&str]| -> Vec<String> {
        let mut sample = Sample::new(Language::En, "Plan", "");
        sample.slide(Layout::Table, "", "Plan", lead, rows);
        let cells = scenes(&sample).remove(0).shapes.into_iter().flat_map(|shape| match shape {
            Shape::Table(mut table) => table.rows.remove(0).cells,
            _ => Vec::new(),
        });
        cells.map(|cell| cell.plain()).collect()
    };
    assert_eq!(headers("Step|Owner|Due", &["a|b|c"]), ["Step", "Owner", "Due"]);
    assert_eq!(headers("Step|Owner|Due", &["a|b|c", "a|b", "a|b"]), ["Step", "Owner"]);
    assert_eq!(headers("|All is on time", &["a|b|c"]), ["Item", "What", "Note"]);
}
