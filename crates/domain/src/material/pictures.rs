//! The scanned pages and large pictures inside a file, and putting a model's copy of them in place.

use super::{Locator, Material, MaterialPart, Omission, PageFault, PartBody, Unreadable};

#[derive(Debug, Default)]
pub struct Pictures {
    /// Each with where it stands.
    pub found: Vec<(Locator, Vec<u8>)>,
    /// There are others: past the limit, cropped, or stored elsewhere.
    pub has_more: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FoundPicture {
    /// Its place among those inside a file.
    pub nth: Option<usize>,
    /// The file's words beside it.
    pub beside: String,
}

fn is_of_pictures(part: &MaterialPart) -> bool {
    matches!(
        part.body,
        PartBody::Omitted(Omission::Pictures | Omission::Pages { fault: PageFault::Scanned, .. })
    )
}

impl Pictures {
    /// Whether a file that was read with this result has any.
    pub fn are_in(read: &Result<Material, Unreadable>) -> bool {
        match read {
            Ok(material) => material.parts.iter().any(is_of_pictures),
            Err(why) => *why == Unreadable::Scanned,
        }
    }
}

impl Material {
    /// Where the parts after that place begin.
    fn after(&self, at: &Locator) -> usize {
        let follows = |part: &MaterialPart| match (&part.at, at) {
            (Locator::Page(own), Locator::Page(place))
            | (Locator::Slide(own), Locator::Slide(place)) => own > place,
            (Locator::Block { number: own, .. }, Locator::Block { number: place, .. }) => {
                own > place
            }
            _ => false,
        };
        self.parts.iter().position(follows).unwrap_or(self.parts.len())
    }

    /// The last words up to that place.
    pub fn words_before(&self, at: &Locator) -> Option<&str> {
        self.parts[..self.after(at)].iter().rev().find_map(|part| match &part.body {
            PartBody::Heading(words) | PartBody::Text(words) => Some(words.as_str()),
            _ => None,
        })
    }

    /// Puts in the words of the picture that stands there.
    pub fn insert(&mut self, at: &Locator, copied: Material) {
        let position = self.after(at);
        let placed = copied.parts.into_iter().map(|part| MaterialPart { at: at.clone(), ..part });
        self.parts.splice(position..position, placed);
    }

    /// Leaves a notice of pictures only if some are still unread.
    pub fn settle_pictures(&mut self, all_read: bool) {
        self.parts.retain(|part| !is_of_pictures(part));
        if let Some(first) = self.parts.first().filter(|_| !all_read) {
            let at = first.at.clone();
            self.parts.push(MaterialPart { at, body: PartBody::Omitted(Omission::Pictures) });
        }
    }
}
