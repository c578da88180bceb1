//! Every layout, at every item count, around one text.

use domain::content::{Body, Layout, Run, Text};
use domain::facts::Kind;
use domain::language::Language;

use super::build::{Sample, flow, item};

pub const MARKUP: &str = "<script>alert(\"x\")</script> & ]]> [a](b) ![c](d) `e` *f* | g %%{init}%% \u{0}\u{8}\u{ffff}\n# h 🎉";

pub fn sample(words: &str) -> Sample {
    let mut s = Sample::new(Language::of(words), words, words);
    s.content.notices.push(words.into());
    s.figure("|||", 1.0, "x");
    s.figure("|||", -20.0, "x");
    s.correct(words);
    s.figure("|||", 3e9, "x");
    s.figure("|||", 0.0, "x");
    s.dispute(words, words);
    s.fact(Kind::Action, "|||").due = Some("f2".into());
    s.fact(Kind::Process, "|||").flow =
        flow("a|b?|c", &[(0, 1, words), (1, 2, ""), (1, 0, words), (2, 2, ""), (2, 9, "")]);
    for fact in &mut s.brief.facts {
        (fact.subject, fact.text, fact.owner) = (words.into(), words.into(), Some(words.into()));
        fact.value = words.chars().take(domain::limits::VALUE_CHARS).collect();
        (fact.sources[0].sender, fact.sources[0].quote) = (words.into(), words.into());
        fact.flow
            .iter_mut()
            .flat_map(|flow| &mut flow.steps)
            .for_each(|step| step.label = words.into());
    }

    let text = Text(vec![Run::Words(words.into())]);
    let filled = |facts: &str| domain::content::Item {
        label: text.clone(),
        head: text.clone(),
        detail: text.clone(),
        ..item(&format!("|||{facts}"))
    };
    for &layout in
        Layout::ALL.iter().filter(|layout| **layout == Layout::Chart || !layout.is_chart())
    {
        for count in layout.capacity() {
            let slide = s.slide(layout, words, "Title ", "", super::build::NO_ITEMS);
            slide.title = slide.title.clone().then(text.clone());
            slide.notes = text.clone();
            slide.lead = filled(match layout {
                Layout::Process => "f6",
                Layout::Timeline if count % 2 == 0 => "",
                Layout::Timeline => "f1 f2",
                _ => "f3 f4",
            });
            slide.items =
                (0..count).map(|at| filled(&format!("f{} f2", (at + count) % 5 + 1))).collect();
        }
    }
    let cited = text.clone().then(Text::parse("{f1.was}{f2}"));
    let table = Body::Table {
        header: vec![words.into()],
        rows: vec![vec![cited.clone(), Text::default()], Vec::new()],
        chart: None,
    };
    let picture = s.flow_diagram("f6");
    s.section(
        "",
        vec![
            Body::Paragraph(cited.clone()),
            Body::Callout(text),
            Body::Steps(vec![cited]),
            table,
            picture,
        ],
    );
    s
}
