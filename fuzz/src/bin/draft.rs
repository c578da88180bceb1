//! A draft, a formula, a reading or an editor's reply: checked, printed again, and corrected.

#![no_main]

use std::sync::LazyLock;

use domain::draft::{Corpus, Draft, Edits, Manuscript, Reading};
use domain::edit::{Edit, Op};
use domain::facts::Brief;
use larkpilot_fuzz::work::{LAUNCH, Work, assert_quotes_are_true, instruction};
use libfuzzer_sys::fuzz_target;

const READING: &str = include_str!("../../../tests/fixtures/model-run/read.md");
const DOCUMENT: &str = include_str!("../../../tests/fixtures/model-run/document.md");

static CORPUS: LazyLock<Corpus> = LazyLock::new(|| Corpus::new(&LAUNCH, &[]));
static READ: LazyLock<Work> =
    LazyLock::new(|| Work::of(Reading::of(READING, &CORPUS).unwrap().brief));
static DELIVERED: LazyLock<Work> = LazyLock::new(|| checked(&written(DOCUMENT), &READ.brief));

fn written(markdown: &str) -> Manuscript {
    Manuscript::new(&[Draft::new(markdown)])
}

fn checked(manuscript: &Manuscript, brief: &Brief) -> Work {
    let checked = manuscript.check(&CORPUS, brief, &READ.content);
    Work { brief: checked.brief, content: checked.content, request: READ.request.clone() }
}

fn work(kind: &str, text: &str) -> Option<Work> {
    Some(match kind {
        "draft" => checked(&written(text), &READ.brief),
        "formula" => checked(&written(&format!("相差[25万](m1-m52 \"{text}\")")), &READ.brief),
        "read" => checked(&written("11月9日"), &Reading::of(text, &CORPUS)?.brief),
        "edit" => {
            let mut manuscript = Manuscript::of(&DELIVERED.content, &DELIVERED.brief, &CORPUS);
            manuscript.apply(&Edits::read(text, false)?);
            checked(&manuscript, &DELIVERED.brief)
        }
        _ => return None,
    })
}

fuzz_target!(|input: &[u8]| {
    let Some((kind, body)) = larkpilot_fuzz::kind_and_body(input) else { return };
    let Some(work) = work(kind, &larkpilot_fuzz::text(body)) else { return };
    assert_quotes_are_true(&work.brief, &LAUNCH);
    Manuscript::of(&work.content, &work.brief, &CORPUS).drafts();
    let operands = work
        .brief
        .facts
        .iter()
        .flat_map(|fact| &fact.formula)
        .flat_map(|formula| &formula.operands);
    let edits: Vec<_> =
        operands.flatten().take(2).map(|id| Edit::new(Op::Value, id, "70万")).collect();
    work.revised(|reviser| _ = reviser.apply(&edits, &instruction("70万"))).review();
});
