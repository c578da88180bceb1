use std::fs;
use std::sync::LazyLock;

use domain::chat::Message;
use domain::compose::Composer;
use domain::content::page::Page;
use domain::content::{Body, CONTENT_VERSION, Content, Item, Layout, Slide, Text};
use domain::extract;
use domain::facts::Brief;
use domain::request::Request;
use larkpilot_live::{Live, Refused};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

/// A real chat's three deliverables, and their first update.
static MADE: LazyLock<(Brief, Content, Vec<u8>)> = LazyLock::new(|| {
    let file = "/../../tests/cases/chats/membership-launch.chat.json";
    let chat = fs::read(format!("{}{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let messages = serde_json::from_slice::<Value>(&chat).unwrap()["messages"].take();
    let brief = extract::brief(&serde_json::from_value::<Vec<Message>>(messages).unwrap());
    let request = Request::parse("三件套");
    let composer = Composer::new(&brief, &request);
    let content = Content {
        version: CONTENT_VERSION,
        language: request.language,
        title: composer.title(),
        byline: String::new(),
        notices: Vec::new(),
        document: Some(composer.document()),
        deck: Some(composer.deck()),
        diagrams: composer.diagrams().0,
    }
    .joined();
    let seed =
        Live::seed(&brief, &content, &Page { title: String::new(), entries: Vec::new() }).unwrap();
    (brief, content, seed)
});

fn read(updates: &[Vec<u8>]) -> Content {
    Live::open(updates).unwrap().content(&MADE.0, &MADE.1).unwrap()
}

fn update_to(content: &Content) -> Vec<u8> {
    Live::open(std::slice::from_ref(&MADE.2)).unwrap().revise(&MADE.0, content).unwrap()
}

fn first_line(content: &mut Content) -> &mut Text {
    content.document.as_mut().unwrap().sections[0].blocks[0].body.texts_mut().remove(0)
}

#[test]
fn it_reads_as_it_was_seeded_and_writing_the_same_adds_nothing() {
    let (_, content, seed) = &*MADE;
    let held = [seed.clone()];
    assert_eq!(read(&held), *content);
    assert_eq!(Live::accept(&held, &update_to(content)), Ok(None));
}

#[test]
fn two_changes_to_one_line_both_stand() {
    let (mut before, mut after) = (MADE.1.clone(), MADE.1.clone());
    let line = first_line(&mut before);
    *line = Text::words("先说😀").then(line.clone());
    let line = first_line(&mut after);
    *line = line.clone().then(Text::words("后说"));
    after.deck.as_mut().unwrap().slides.swap(1, 3);

    let mut merged = read(&[MADE.2.clone(), update_to(&before), update_to(&after)]);
    let line = first_line(&mut merged).markup();
    assert!(line.starts_with("先说😀") && line.ends_with("后说"), "{line}");
    assert_eq!(merged.deck, after.deck);
}

#[test]
fn bold_comes_and_goes_within_a_line() {
    let mut updates = vec![MADE.2.clone()];
    for parts in [
        ["价格😀", "八万", "元"],
        ["", "价格😀八", "万元"],
        ["价格😀八万", "", "整"],
        ["价", "格", "八"],
    ] {
        let mut wanted = MADE.1.clone();
        let [before, bold, after] = parts;
        *first_line(&mut wanted) =
            Text::words(before).then(Text::bold(bold)).then(Text::words(after)).joined();
        updates.push(Live::open(&updates).unwrap().revise(&MADE.0, &wanted).unwrap());
        assert_eq!(read(&updates), wanted);
    }
}

#[test]
fn a_value_nested_without_end_is_refused() {
    // One item in `images`, whose value is an array in an array, and so on.
    let item = [&[1, 1, 9, 0, 0x28, 1, 6][..], b"images", &[1, b'x', 1]].concat();
    for (depth, why) in [(40_000, Refused::Malformed), (200_000, Refused::UpdateTooLarge)] {
        let update = [item.clone(), [117, 1].repeat(depth), vec![126, 0]].concat();
        assert_eq!(Live::accept(&[], &update), Err(why));
    }
    assert!(Live::accept(&[], &[item, vec![117, 1, 126, 0]].concat()).unwrap().is_some());
}

fn changed(changes: &[(usize, usize, String)]) -> Content {
    let mut content = MADE.1.clone();
    for (kind, at, words) in changes {
        let sections = &mut content.document.as_mut().unwrap().sections;
        let (section, slides) = (at % sections.len(), &mut content.deck.as_mut().unwrap().slides);
        let slide = at % slides.len();
        match kind {
            0 => drop(slides.remove(slide)),
            1 => slides.swap(slide, 0),
            // The opening has no heading, so it stays first and keeps its block.
            2 => sections.swap(section.max(1), 1),
            3 => drop(sections[section.max(1)].blocks.pop()),
            4 => sections[section].blocks.iter_mut().for_each(|block| {
                let text = Text::words(words).then(Text::bold(words));
                block.body = [Body::Callout, Body::Suggestion, Body::Subheading][at % 3](text);
            }),
            5 => slides[slide].title = Text::words(words),
            _ => {
                let mut texts = slides[slide].texts_mut();
                let text = texts.swap_remove(at % texts.len());
                *text = Text::bold(words).then(text.clone());
            }
        }
    }
    content.joined()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_revision_reads_back_as_written(
        changes in prop::collection::vec((0..8usize, 0..99usize, "[a<&字😀 ]{0,6}"), 1..5),
    ) {
        let wanted = changed(&changes);
        prop_assert_eq!(read(&[MADE.2.clone(), update_to(&wanted)]), wanted);
    }

    #[test]
    fn a_damaged_update_is_refused_or_leaves_a_copy_that_reads(at in 0..999usize, byte: u8) {
        let mut update = update_to(&changed(&[(4, 1, "改".into()), (5, 2, "题".into())]));
        let at = at % update.len();
        update[at] = byte;
        if let Ok(Some(added)) = Live::accept(std::slice::from_ref(&MADE.2), &update) {
            prop_assert!(read(&[MADE.2.clone(), added]).document.is_some());
        }
    }
}

#[test]
fn a_slides_table_and_a_documents_chart_come_back_as_they_were_written() {
    let mut content = MADE.1.clone();
    let row = |cells: &str| cells.split('|').map(Text::words).collect::<Vec<_>>();
    content.deck.as_mut().unwrap().slides.push(Slide {
        title: Text::words("销售"),
        columns: row("月份|实际|目标|说明"),
        items: ["7月|210||淡季", "8月|225|230|"].map(|cells| Item::of(row(cells))).into(),
        aside: vec![Item::of(row("合计|435"))],
        ..Slide::new("chart", Layout::Columns)
    });
    let table = |chart| Body::Table {
        header: vec!["月份".into(), "实际".into()],
        rows: vec![row("7月|210")],
        chart,
    };
    let mut held = vec![MADE.2.clone()];
    for chart in [Some(Layout::Line), None] {
        content.document.as_mut().unwrap().sections[0].blocks[0].body = table(chart);
        held.push(Live::open(&held).unwrap().revise(&MADE.0, &content).unwrap());
        assert_eq!(read(&held), content);
    }
}
