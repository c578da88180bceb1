//! Files as sources and as templates. `tests/fixtures/uploads/make.py` says who wrote each.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use domain::limits::{INFLATED_BYTES, SOURCE_BYTES};
use serde_json::Value;
use support::templates::Package;
use tempfile::TempDir;

use crate::{larkpilot, text};

fn upload(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/uploads").join(name)
}

struct Run {
    folder: TempDir,
}

impl Run {
    fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap() }
    }

    fn file(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        path
    }

    async fn attempt(&self, ask: &str, files: &[(&str, PathBuf)]) -> Output {
        let mut command = larkpilot(self.folder.path());
        command.args(["run", "--ask", ask, "--out", "out", "--formats", "pptx,md"]);
        for (flag, path) in files {
            command.arg(flag).arg(path);
        }
        command.output().await.unwrap()
    }

    /// Returns what it said on the way.
    async fn deck(&self, sources: impl IntoIterator<Item = PathBuf>) -> String {
        let sources: Vec<_> = sources.into_iter().map(|path| ("--source", path)).collect();
        let done = self.attempt("做成PPT", &sources).await;
        assert!(done.status.success(), "{sources:?}: {}", text(&done.stderr));
        text(&done.stderr)
    }

    fn made(&self, name: &str) -> Vec<u8> {
        fs::read(self.folder.path().join("out").join(name)).unwrap()
    }

    /// Each as its subject, series, value and place.
    fn facts(&self) -> Vec<String> {
        let brief: Value = serde_json::from_slice(&self.made("brief.json")).unwrap();
        let line = |fact: &Value| {
            let place = &fact["sources"][0]["place"];
            let parts = [&fact["subject"], &fact["series"], &fact["value"], place];
            parts.into_iter().filter_map(Value::as_str).collect::<Vec<_>>().join("|")
        };
        brief["facts"].as_array().unwrap().iter().map(line).collect()
    }

    fn assert_holds(&self, expected: &[&str], file: &str) {
        let facts = self.facts();
        for fact in expected {
            assert!(facts.iter().any(|read| read == fact), "{file}: {fact} in {facts:#?}");
        }
        assert!(!facts.concat().contains("99万"), "{file}: what is hidden is not read");
    }

    /// The bars of the deck's first chart.
    fn bars(&self) -> Vec<String> {
        let deck = Package::open(&self.made("deck.pptx"));
        assert!(deck.0.keys().any(|name| name.starts_with("ppt/embeddings/")));
        let chart = deck.text("ppt/charts/chart");
        let data = chart.split("<c:cat>").nth(1).unwrap().split("</c:val>").next().unwrap();
        let values = data.split("<c:v>").skip(1).map(|value| value.split('<').next().unwrap());
        values.map(str::to_owned).collect()
    }
}

const BARS: [&str; 6] = ["华东 上海", "华东 杭州", "华南 深圳", "128", "96", "74"];

async fn reads(files: &[&str], expected: &[&str]) {
    for file in files {
        let run = Run::new();
        run.deck([upload(file)]).await;
        run.assert_holds(expected, file);
        assert_eq!(run.bars(), BARS, "{file}");
    }
}

#[tokio::test]
async fn documents_are_cited_to_their_paragraph_and_row() {
    let facts =
        ["场地费用|3万元|第3段", "彩排日期|12月3日|第5段", "华东 杭州|报名人数 线下|35|表1第5行"];
    reads(&["python-docx.docx", "libreoffice.docx"], &facts).await;
}

#[tokio::test]
async fn workbooks_are_cited_to_their_cell_and_read_as_they_are_shown() {
    let facts = [
        "华东 杭州|报名人数 线下|35|报名!E6",
        "到场率|数值|87.5%|概况!B2",
        "场地费用|数值|¥30,000|概况!B3",
        "彩排日期|数值|2026-12-03|概况!B4",
    ];
    reads(&["openpyxl.xlsx", "libreoffice.xlsx"], &facts).await;
}

#[tokio::test]
async fn decks_are_cited_to_their_slide_with_the_data_of_their_charts() {
    let facts =
        ["场地费用|3万元|第2张", "华东 杭州|报名人数 线下|35|第3张", "三等奖|奖品份数|210|第4张"];
    reads(&["python-pptx.pptx", "libreoffice.pptx"], &facts).await;
}

#[tokio::test]
async fn a_pdf_is_cited_to_its_page() {
    let facts =
        ["场地费用|3万元|第1页", "彩排日期|12月3日|第2页", "华东 杭州|报名人数 线下|35|第2页"];
    reads(&["libreoffice.pdf"], &facts).await;
}

#[tokio::test]
async fn a_csv_saved_from_merged_cells_reads_like_its_workbook() {
    let rows = "\u{feff}各区报名情况;;;\r\n\r\n区域;城市;报名人数;\r\n;;线上;线下\r\n华东;上海;128;41\r\n;杭州;96;35\r\n华南;深圳;74;22\r\n";
    let run = Run::new();
    run.deck([run.file("报名.csv", rows)]).await;
    run.assert_holds(&["华东 杭州|报名人数 线下|35|D6"], "csv");
    assert_eq!(run.bars(), BARS);
}

#[tokio::test]
async fn markdown_pasted_with_no_break_spaces_keeps_its_headings_and_lists() {
    let run = Run::new();
    run.deck([run.file("年会.md", support::office::PLAN.replace(' ', "\u{a0}"))]).await;
    run.assert_holds(&["场地费用|3万元|第2段", "彩排日期|12月3日|第4段"], "md");
}

#[tokio::test]
async fn what_cannot_be_read_is_listed_with_its_reason_and_the_rest_is_used() {
    let run = Run::new();
    let half = |name: &str| {
        let bytes = fs::read(upload(name)).unwrap();
        run.file(&format!("half-{name}"), &bytes[..bytes.len() / 2])
    };
    let bad = [
        (upload("encrypted.xlsx"), "it is encrypted"),
        (upload("encrypted.pdf"), "it is encrypted"),
        (upload("scanned.pdf"), "it is a scan"),
        (upload("garbled.pdf"), "its text cannot be decoded"),
        (run.file("gbk.csv", b"\xC7\xF8\xD3\xF2,1\n"), "its text cannot be decoded"),
        (half("python-docx.docx"), "it is damaged"),
        (half("openpyxl.xlsx"), "it is damaged"),
        (half("python-pptx.pptx"), "it is damaged"),
        (half("libreoffice.pdf"), "it is damaged"),
        (run.file("empty.md", ""), "it holds no text"),
        (run.file("cut.png", b"\x89PNG\r\n\x1a\n"), "it is damaged"),
        (run.file("old.doc", b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"), "that kind of file is not"),
        (run.file("large.txt", vec![b'a'; SOURCE_BYTES + 1]), "it is past the limit of 30 MiB"),
    ];
    let files = bad.iter().map(|(path, _)| path.clone());
    let said = run.deck(files.chain([upload("python-docx.docx")])).await;

    for (path, reason) in &bad {
        let line = format!("Did not read “{}”: {reason}", path.file_name().unwrap().display());
        assert!(said.contains(&line), "{line} in {said}");
    }
    run.assert_holds(&["场地费用|3万元|第3段"], "the good one");
}

#[tokio::test]
async fn a_picture_or_a_scan_is_read_by_the_model_that_is_set_for_it() {
    let (run, model) = (Run::new(), support::ScriptedModel::start().await);
    model.only_copies();
    model.writes("read", "amount | 场地费用 | 3万元 | ‹3万元›");
    model.says("picture", serde_json::json!({"markdown": support::office::PLAN}));
    let url = &model.url;
    run.file(
        ".env",
        format!("LARKPILOT_MODEL_URL={url}\nLARKPILOT_MODEL=m\nLARKPILOT_PICTURE_MODEL=v"),
    );
    let said = run.deck([run.file("IMG_01.JPG", b"\xFF\xD8\xFF\xE0")]).await;

    assert!(said.contains("A model read what is pictured in “IMG_01.JPG”"), "{said}");
    run.assert_holds(&["场地费用|3万元|第2段"], "the picture");

    let scan = include_bytes!("../../../../tests/fixtures/uploads/scanned.pdf");
    let said = run.deck([run.file("scan.pdf", scan)]).await;
    assert!(said.contains("A model read what is pictured in “scan.pdf”"), "{said}");
    run.assert_holds(&["场地费用|3万元|第1页"], "the scan");
}

#[tokio::test]
async fn with_nothing_readable_no_files_are_made_and_a_wrong_path_is_named() {
    let run = Run::new();
    for (path, words) in
        [(upload("garbled.pdf"), "cannot be decoded"), ("gone.docx".into(), "gone.docx")]
    {
        let done = run.attempt("a deck", &[("--source", path)]).await;
        assert!(done.status.code() == Some(1) && text(&done.stderr).contains(words), "{done:?}");
    }
    let bare = run.attempt("a deck", &[]).await;
    assert!(bare.status.code() == Some(2) && text(&bare.stderr).contains("--source"), "{bare:?}");
    assert!(!run.folder.path().join("out/manifest.json").exists());
}

/// The reader alone, as the bot starts it, with less memory than the file inflates to.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_file_that_inflates_past_the_limit_is_refused_in_little_time_and_memory() {
    let mut package = Package::open(&fs::read(upload("python-docx.docx")).unwrap());
    package.0.insert("word/document.xml".into(), vec![b' '; INFLATED_BYTES as usize + 1]);
    let honest = package.bytes();
    // The same, with every mention of that size made small.
    let (mut lying, size) = (honest.clone(), (INFLATED_BYTES as u32 + 1).to_le_bytes());
    while let Some(at) = lying.windows(4).position(|window| window == size) {
        lying[at..at + 4].copy_from_slice(&100_u32.to_le_bytes());
    }
    assert!(honest.len() < 1 << 20 && honest != lying);

    let run = Run::new();
    for (bomb, arguments, why) in [
        (&honest, "--read-source a.docx", "too_large"),
        (&lying, "--read-source a.docx", "corrupt"),
        (&honest, "--read-template", "too_large"),
    ] {
        let script = format!(r#"ulimit -d 65536 && ulimit -t 10 && exec "$0" {arguments} < "$1""#);
        let mut shell = tokio::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_larkpilot")]).arg(run.file("bomb", bomb));
        let done = shell.output().await.unwrap();
        assert_eq!(text(&done.stdout).trim(), format!(r#"{{"Err":"{why}"}}"#), "{done:?}");
    }
    let said = run.deck([run.file("bomb.docx", honest), upload("python-docx.docx")]).await;
    assert!(
        said.contains("“bomb.docx”: it is past the limit of 30 MiB a file and 200 MiB unpacked")
    );
}

#[tokio::test]
async fn a_template_dresses_the_deck_and_a_bad_one_stops_the_run_with_its_reason() {
    let run = Run::new();
    let with = |template| [("--source", upload("openpyxl.xlsx")), ("--template", upload(template))];
    for (ask, template, words) in [
        (
            "a deck",
            "python-pptx.pptx",
            "python-pptx.pptx: The template was not set: its slides are not 16:9",
        ),
        ("a deck", "libreoffice.pdf", "that is not a PPTX"),
        ("a deck", "gone.pptx", "cannot read --template"),
        ("minutes", "template.pptx", "--template is for a deck"),
    ] {
        let done = run.attempt(ask, &with(template)).await;
        assert!(done.status.code() == Some(1) && text(&done.stderr).contains(words), "{done:?}");
        assert!(!run.folder.path().join("out").exists());
    }

    assert!(run.attempt("a deck", &with("template.pptx")).await.status.success());
    let deck = run.made("deck.pptx");
    assert!(Package::open(&deck).is_on_the_template() && run.bars() == BARS);
    assert!(text(&run.made("index.html")).contains("#B3122B"), "the page shows its colours");
    run.attempt("a deck", &with("template.pptx")).await;
    assert!(run.made("deck.pptx") == deck, "the same input gives the same bytes");
}
