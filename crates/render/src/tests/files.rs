//! Each format through the public functions.

use std::path::Path;

use domain::content::{Body, Deliverable, Folder, Format, Text, Theme};
use domain::facts::Kind;
use domain::language::Language;
use quick_xml::events::Event;

use super::build::{Sample, texts};
use super::{chinese, english, exhibits, extremes, written};
use crate::{RenderError, render};

pub fn bytes(sample: &Sample, format: Format) -> Vec<u8> {
    let folder = Folder { files: Format::ALL.into(), ..Folder::default() };
    render(format, &sample.brief, &sample.content, &folder, None).unwrap()
}

pub fn text(sample: &Sample, format: Format) -> String {
    String::from_utf8(bytes(sample, format)).unwrap()
}

pub fn assert_holds(file: &str, parts: &[&str]) {
    for part in parts {
        assert!(file.contains(part), "no {part:?} in:\n{file}");
    }
}

pub fn assert_well_formed(xml: &str) {
    assert!(
        !xml.contains("<script")
            && !xml.contains(['\u{0}', '\u{8}', '\u{ffff}'])
            && !xml.contains(" & ")
    );
    let mut reader = quick_xml::Reader::from_str(xml);
    while reader.read_event().unwrap() != Event::Eof {}
}

/// With `LARKPILOT_SAMPLES=DIR`, the files are kept there for the validators and for a look.
#[test]
fn every_format_is_made_and_is_the_same_twice() {
    let mut samples =
        vec![("zh", chinese::sample()), ("en", english::sample().themed(Theme::Forest))];
    let kept = std::env::var_os("LARKPILOT_SAMPLES");
    if kept.is_some() {
        samples.extend([("written-en", written::english()), ("written-zh", written::chinese())]);
        let themes = Theme::NAMED.into_iter().zip([Language::Zh, Language::En].into_iter().cycle());
        samples.extend(themes.map(|((theme, names), language)| {
            (names[0], exhibits::sample(language).themed(theme))
        }));
        samples.push(("odd-data", exhibits::odd("<a> & b")));
        samples.push(("markup", extremes::sample(extremes::MARKUP)));
        samples.push(("long", extremes::sample(&"会员满60减15，launch 在11月22日。".repeat(6))));
    }
    for (name, sample) in &samples {
        let has_diagram = !sample.content.diagrams.is_empty();
        let is_made =
            |format: &Format| has_diagram || format.deliverable() != Some(Deliverable::Diagram);
        for format in Format::ALL.into_iter().filter(is_made) {
            let file = bytes(sample, format);
            assert!(file == bytes(sample, format), "{name} {format:?} differs");
            if let Some(folder) = kept.as_ref().map(|kept| Path::new(kept).join(name)) {
                std::fs::create_dir_all(&folder).unwrap();
                std::fs::write(folder.join(format.file_name()), file).unwrap();
            }
        }
    }
}

#[test]
fn a_deliverable_that_is_absent_is_an_error() {
    let Sample { brief, content } = Sample::new(Language::En, "Empty", "");
    for format in Format::ALL {
        let is_absent = matches!(
            render(format, &brief, &content, &Folder::default(), None),
            Err(RenderError::Absent(_))
        );
        assert_eq!(is_absent, format.deliverable().is_some(), "{format:?}");
    }
}

#[test]
fn the_markdown_cites_its_sources() {
    let expected = [
        "# 星河会员 2.0\n\n整理自",
        "\n\n> 未使用模型",
        "提到 25%。[1][2]因支付对接延期，上线改到 11月22日，原定的 11月15日不再有效。[3][4]\n",
        "\n- 投放 50万[7]\n- 积分",
        "\n1. 下单[14]\n2. 发积分\n",
        "| 事项 | 负责人 | 期限 |\n| --- | --- | --- |\n| 埋点方案 | 陈晨[11] | 10月30日[10] |\n",
        "```mermaid\nflowchart LR\n",
        "\n- 群聊 2026-10-12：[1] 14:05；[2] 14:06；",
    ];
    assert_holds(&text(&chinese::sample(), Format::DocumentMarkdown), &expected);
}

#[test]
fn the_brief_shows_history_and_open_questions() {
    let expected = [
        "## Open questions\n\n- Where will the backend hires work?\n  - 3 days in office · Felix Marrow",
        "- Referral bonus: $2,500 · Corrected · f3",
        "  - Replaces: $1,500\n  - Reason: nobody referred",
        "- Referral bonus: ~~$1,500~~ · Superseded · f2",
        "  - Owner: Priya Raghunathan\n  - Due: Jan 20",
    ];
    assert_holds(&text(&english::sample(), Format::BriefMarkdown), &expected);
}

#[test]
fn the_page_is_self_contained_and_its_links_lead_somewhere() {
    let sample = chinese::sample();
    let page = render(
        Format::Index,
        &sample.brief,
        &sample.content,
        &Folder { files: vec![Format::DeckPptx, Format::Index], ..Folder::default() },
        None,
    )
    .unwrap();
    let page = String::from_utf8(page).unwrap();
    assert_eq!(page.matches("<svg ").count(), 16 + 4);
    assert!(!page.contains("src=") && !page.contains("url("));
    for target in page.split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        match target.strip_prefix('#') {
            Some(id) => assert!(page.contains(&format!("id=\"{id}\"")), "{id}"),
            None => assert!(["deck.pptx", "data:,"].contains(&target), "{target}"),
        }
    }
}

#[test]
fn markup_stays_text() {
    let sample = extremes::sample(extremes::MARKUP);
    assert_well_formed(&text(&sample, Format::DiagramSvg));
    assert!(!text(&sample, Format::Index).contains("<script"));
    let mermaid = text(&sample, Format::DiagramMermaid);
    assert!(
        !mermaid.contains(['<', '`', '\u{0}'])
            && !mermaid.contains("%%{")
            && !mermaid.contains("\"x\""),
        "{mermaid}"
    );
    for format in [Format::DocumentMarkdown, Format::BriefMarkdown] {
        let markdown = text(&sample, format);
        assert_holds(
            &markdown,
            &[r#"\<script>alert("x")\</script> \& ]]> [a]\(b) ![c]\(d) \`e\` \*f\* \| g"#],
        );
        assert!(!markdown.contains("\n# h") && !markdown.contains('\u{0}'));
    }
    for format in [Format::DocumentPdf, Format::DeckPdf] {
        assert!(bytes(&sample, format).starts_with(b"%PDF"));
    }
}

#[test]
fn text_cannot_open_a_markdown_block() {
    let mut sample = Sample::new(Language::Zh, "题", "");
    sample.figure("率|25%|李娜|25%", 25.0, "%");
    sample.section(
        "",
        vec![
            Body::Bullets(texts("- 甲|1. 乙|1.5万|    丙|[phone-1]|原为{f1.was}的")),
            Body::Paragraph(written::prose("增长*{f1}：*是*（约） *的")),
        ],
    );
    let expected = "- \\- 甲\n- 1\\. 乙\n- 1.5万\n- 丙\n- [phone-1]\n- 原为25%的[1]\n\n增长**25%：** 是 **（约）** 的[1]";
    assert_holds(&text(&sample, Format::DocumentMarkdown), &[expected]);
}

#[test]
fn a_long_document_runs_over_pages_with_its_font_embedded() {
    let mut sample = Sample::new(Language::Zh, "长文", "");
    let rows = (1..=120).map(|n| {
        sample.fact(Kind::Risk, "风险|延期|李娜|支付对接可能延期");
        texts(&format!("{{f{n}.text}}|{{f{n}}}"))
    });
    let table = Body::Table { header: vec!["风险".into()], rows: rows.collect(), chart: None };
    sample.section(
        "风险",
        vec![Body::Paragraph(Text::words("支付对接可能延期。".repeat(300))), table],
    );
    let pdf = String::from_utf8_lossy(&bytes(&sample, Format::DocumentPdf)).into_owned();
    assert!(pdf.matches("/MediaBox").count() >= 6);
    assert!(pdf.contains("NotoSansSC") && pdf.contains("/FontFile2"));
}
