//! Which rows of a slide have the accent.

use domain::content::{Item, Text};
use domain::facts::Fact;

use super::page::Page;
use super::values::is_same;

/// Those whose name the writer made bold. To make all bold singles out none.
pub fn bold_rows(page: &Page) -> Vec<bool> {
    let marks: Vec<_> = page.items.iter().map(Item::is_highlighted).collect();
    if marks.contains(&false) { marks } else { vec![false; marks.len()] }
}

/// Of a chart. With no bold name and no bold heading, it is those that the title names, or else
/// those that the takeaway begins with or takes a value from.
pub fn highlighted(page: &Page) -> Vec<bool> {
    let (bold, names) = (bold_rows(page), page.exhibit.names());
    if bold.contains(&true) || page.slide.columns.iter().any(Text::is_bold) {
        return bold;
    }
    let holds = |item: &Item, facts: &[&Fact]| {
        let own = page.view.facts(item.facts.first().into_iter().chain(item.head.facts()));
        own.iter().any(|own| facts.iter().any(|fact| is_same(fact, own)))
    };
    let named_by = |(text, anywhere): (&Text, bool)| -> Vec<bool> {
        let (facts, words) = (page.printed(text), page.view.plain(text));
        let is_named = |(item, name): (&Item, &&str)| {
            // "North East" does not name "North".
            let longer = names.iter().filter(|other| *other != name && other.contains(name));
            let words = longer.fold(words.clone(), |words, name| words.replace(name, " "));
            holds(item, &facts) || mentions(&words, name) && (anywhere || words.starts_with(name))
        };
        page.items.iter().zip(&names).map(is_named).collect()
    };
    let lead = &page.slide.lead;
    let by_facts =
        page.items.iter().map(|item| holds(item, &page.view.facts(&lead.facts))).collect();
    let mut choices = [(&page.slide.title, true), (&lead.head, false), (&lead.detail, false)]
        .into_iter()
        .map(named_by)
        .chain([by_facts]);
    choices.find(|named| named.contains(&true) && named.contains(&false)).unwrap_or(bold)
}

/// As a whole word or number: `11月` does not mention `1月`. Case counts only in `A` or `IT`.
fn mentions(words: &str, name: &str) -> bool {
    let fold = |text: &str| if name.len() > 3 { text.to_lowercase() } else { text.to_owned() };
    let (words, name) = (fold(words), fold(name));
    let is_latin = |c: char| c.is_ascii_alphanumeric();
    let stands_alone = |(at, _): (usize, &str)| {
        let runs_in = name.starts_with(is_latin) && words[..at].ends_with(is_latin);
        let runs_on = name.ends_with(is_latin) && words[at + name.len()..].starts_with(is_latin);
        !runs_in && !runs_on
    };
    !name.is_empty() && words.match_indices(&name).any(stands_alone)
}
