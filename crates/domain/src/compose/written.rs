//! Values in the form that a report gives them.

use crate::facts::{Brief, Fact, Kind};
use crate::language::Language;

/// Sets [`Fact::display`] wherever the typed value would read badly outside the chat.
pub fn formalize(brief: &mut Brief, language: Language) {
    for fact in &mut brief.facts {
        let written = match fact.kind {
            Kind::Date => with_its_day(fact),
            Kind::Amount | Kind::Metric if language == Language::Zh => in_ten_thousands(fact),
            _ => None,
        };
        fact.display = written.filter(|written| *written != fact.value);
    }
    for at in 0..brief.questions.len() {
        let sides = brief.questions[at].facts.iter().filter_map(|id| brief.fact(id));
        let text = sides.fold(brief.questions[at].text.clone(), |text, side| {
            text.replacen(&side.value, side.shown(), 1)
        });
        brief.questions[at].text = text;
    }
}

/// A reader next week cannot know which day 下周三 was.
fn with_its_day(date: &Fact) -> Option<String> {
    let day = date.normalized.as_deref()?.get(5..10)?;
    (!date.value.contains(|c: char| c.is_ascii_digit())).then(|| format!("{} ({day})", date.value))
}

/// 4.5万 for 4.5w, and 80万 for 八十万.
fn in_ten_thousands(figure: &Fact) -> Option<String> {
    let spelled = |c: char| c.is_ascii_digit() || ".一二两三四五六七八九十百千".contains(c);
    let (number, unit) = figure.value.split_once(['w', 'W', '万'])?;
    let only_a_figure =
        number.chars().all(spelled) && !unit.contains(|c: char| spelled(c) || c.is_ascii());
    let size = figure.number().filter(|size| only_a_figure && *size >= 1e4)?;
    Some(format!("{}万{unit}", size / 1e4))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_reads_badly_is_rewritten() {
        for (kind, value, normalized, shown) in [
            (Kind::Metric, "4.5w人", "45000", "4.5万人"),
            (Kind::Amount, "八十万", "800000", "80万"),
            (Kind::Amount, "1万5", "15000", "1万5"),
            (Kind::Metric, "3weeks", "3", "3weeks"),
            (Kind::Date, "下周三", "2026-10-14", "下周三 (10-14)"),
            (Kind::Date, "10月14日", "2026-10-14", "10月14日"),
        ] {
            let fact =
                Fact { normalized: Some(normalized.into()), ..Fact::new(kind, "x", value, value) };
            let mut brief = Brief::new(vec![fact], Vec::new());
            formalize(&mut brief, Language::Zh);
            assert_eq!(brief.facts[0].shown(), shown);
        }
    }
}
