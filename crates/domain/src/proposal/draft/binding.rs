//! From a model's markup to text whose values are references.

use crate::compose::Composer;
use crate::content::{Run, Show, Text};
use crate::extract::values::scan;
use crate::facts::Status;

impl Composer<'_> {
    /// Reads markup, and turns a value that the model copied out into a reference to its fact.
    pub(crate) fn bound(&self, markup: &str) -> Text {
        let bind = |run: Run| {
            let Run::Words(words) = run else { return Text(vec![run]) };
            let (mut text, mut end) = (Text::default(), 0);
            for value in scan(&words, None)
                .into_iter()
                .filter(|value| words[value.span.clone()].contains(|c: char| c.is_ascii_digit()))
            {
                let mut holders =
                    self.brief.facts.iter().filter(|fact| fact.value == words[value.span.clone()]);
                if let (Some(fact), None) = (
                    holders.next().filter(|fact| fact.status != Status::Superseded),
                    holders.next(),
                ) {
                    text = text
                        .then(Text::words(&words[end..value.span.start]))
                        .then(Text::of(fact, Show::Value));
                    end = value.span.end;
                }
            }
            text.then(Text::words(&words[end..]))
        };
        Text::parse(markup.replace("**", "").trim())
            .0
            .into_iter()
            .map(bind)
            .fold(Text::default(), Text::then)
    }
}
