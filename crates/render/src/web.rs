//! Pictures and pages for the site.

use domain::content::Content;
use domain::facts::Brief;

use crate::document::{Chart, Purpose};
use crate::view::View;
use crate::wording::Label;
use crate::{RenderError, index, slides};

/// `None` if there is no such slide.
pub fn slide_picture(brief: &Brief, content: &Content, at: usize) -> Option<String> {
    let (view, deck) = (View::new(brief, content), content.deck.as_ref()?);
    let slide = deck.slides.get(at)?;
    Some(index::slide_svg(&view, slide, &slides::scene(&view, slide, at + 1)).to_string())
}

pub fn diagram_picture(brief: &Brief, content: &Content, at: usize) -> Option<String> {
    Some(index::diagram_svg(&View::new(brief, content), content.diagrams.get(at)?).to_string())
}

/// The chart of the document's table at that position among its blocks. `None` if it has none.
pub fn chart_picture(brief: &Brief, content: &Content, at: usize) -> Option<String> {
    let (view, block) = (View::new(brief, content), content.document.as_ref()?.blocks().nth(at)?);
    let chart = Chart::new(&view, Purpose::Forwarding, &block.body)?;
    Some(index::chart_svg(&view, &chart).to_string())
}

/// Which version a public page shows.
#[derive(Debug, Clone, Copy)]
pub struct Edition {
    pub number: u32,
    /// Its link is pinned to it, and the task has a later one.
    pub is_outdated: bool,
}

/// The deliverables alone, for people outside the chat.
pub fn public_page(
    mut brief: Brief,
    content: Content,
    Edition { number, is_outdated }: Edition,
) -> Result<String, RenderError> {
    let mut content = content.unquoted(&brief);
    let language = content.language;
    // For a sentence that refers to a quote or to its speaker.
    let [withheld, member] = [Label::Withheld, Label::Member].map(|label| label.words(language));
    for source in brief.facts.iter_mut().flat_map(|fact| &mut fact.sources) {
        source.quote.clone_from(&withheld);
        if !source.is_material() {
            source.sender.clone_from(&member);
        }
    }
    content.byline = format!("{} · {}", Label::Version(number).words(language), content.byline);
    content.notices.extend(is_outdated.then(|| Label::Outdated.words(language)));
    index::public_html(&View::new(&brief, &content))
}
