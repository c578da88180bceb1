//! A draft of slides or a diagram, which is also the chat that it cites: checked, laid out and written.

#![no_main]

use std::sync::LazyLock;

use domain::content::{Folder, Format};
use domain::draft::{Corpus, Draft, Manuscript};
use domain::facts::Brief;
use larkpilot_fuzz::work::{Work, talk};
use libfuzzer_sys::fuzz_target;
use render::RenderError;

static EMPTY: LazyLock<Work> = LazyLock::new(|| Work::of(Brief::new(Vec::new(), Vec::new())));

fuzz_target!(|input: &[u8]| {
    let text = larkpilot_fuzz::text(input);
    let corpus = Corpus::new(&talk(&text.replace('\n', " ")), &[]);
    let made = Manuscript::new(&[Draft::new(&text)]).check(&corpus, &EMPTY.brief, &EMPTY.content);
    render::misfits(&made.brief, &made.content);
    render::page(&made.brief, &made.content);
    for format in [Format::DeckPptx, Format::DiagramSvg, Format::DiagramMermaid] {
        let file = render::render(format, &made.brief, &made.content, &Folder::default(), None);
        assert!(matches!(file, Ok(_) | Err(RenderError::Absent(_))), "{file:?}");
    }
});
