//! Putting a picture in a deck without a writer.

use super::Reviser;
use super::clauses::pattern;
use crate::content::{Item, Layout, Slide, Text};
use crate::facts::Fact;
use crate::language::patterns::{caseless, patterns};
use crate::request::Request;

patterns! { pattern:
    SLIDE = "<slide>";
}

patterns! { caseless:
    LOGO = "logo|徽标|标志|标识";
    PICTURE = r"[这那][张个幅]图|图片|照片|截图|配图|\b(?:picture|photo|image|screenshot)s?\b";

    ADDS = r"[插放加用换]|\b(?:insert|add|put|use|replace|show)\b";
    REMOVES = r"删|去掉|拿掉|不要|不用|别|\b(?:remove|delete|drop|without|no|not)\b";
    INSERTS = "^请?(?:插入|加上|放上)(?:这张图片?|这张照片|这个 ?logo)|^请?把这张(?:图片?|照片)[插放加]|^(?:please )?(?:insert|add|put) this (?:picture|photo|image|logo)";
}

/// The short phrases that work with no model.
pub(super) fn inserts_a_picture(words: &str) -> bool {
    INSERTS.is_match(words)
}

pub fn means_a_logo(words: &str) -> bool {
    LOGO.is_match(words)
}

pub fn means_a_picture(words: &str) -> bool {
    PICTURE.is_match(words) || means_a_logo(words)
}

/// Whether code may place a picture on these words, with no model to read them.
pub fn adds_a_picture(clause: &str) -> bool {
    means_a_picture(clause) && ADDS.is_match(clause) && !REMOVES.is_match(clause)
}

/// A logo goes on the cover. Any other picture joins the slide that the words name, if that has
/// room, or gets one of its own: after that slide, or before the closing ones.
pub fn place_picture(reviser: &mut Reviser, picture: Fact, words: &str) {
    let plain = crate::language::folded(words);
    let named = SLIDE.find(&plain).and_then(|slide| reviser.slides_named(slide.as_str())?.pop());
    let Some(deck) = &mut reviser.content.deck else { return };
    let (name, source) =
        (picture.subject.clone(), picture.sources.first().cloned().unwrap_or_default());
    let known = reviser.brief.picture(&name).map(|fact| fact.id.clone());
    let facts = vec![known.unwrap_or_else(|| reviser.brief.add(picture))];
    if means_a_logo(words) || means_a_logo(&source.sender) {
        let covers = deck.slides.iter_mut().filter(|slide| slide.layout == Layout::Cover);
        return covers.for_each(|cover| cover.lead.facts.clone_from(&facts));
    }
    let has_room = |slide: &&mut Slide| {
        matches!(slide.layout, Layout::Points | Layout::Picture)
            && Layout::Picture.capacity().contains(&slide.items.len())
    };
    if let Some(slide) = named.and_then(|at| deck.slides.get_mut(at)).filter(has_room) {
        (slide.layout, slide.lead.facts, slide.lead.label) =
            (Layout::Picture, facts, Text::default());
        return;
    }
    let is_body = |slide: &Slide| {
        !matches!(
            slide.layout,
            Layout::Closing | Layout::Actions | Layout::Decisions | Layout::Sources
        )
    };
    let after = named.or_else(|| deck.slides.iter().rposition(is_body));
    let stem = source.sender.rsplit_once('.').map_or(&*source.sender, |(stem, _)| stem);
    let title = Request::parse(words).given_title().unwrap_or(stem).to_owned();
    let slide = Slide {
        title: Text::words(title),
        lead: Item { facts, ..Item::default() },
        ..Slide::new(&format!("picture-{name}"), Layout::Picture)
    };
    deck.slides.insert(after.map_or(0, |at| at + 1), slide);
}
