//! How a table spells its numbers and dates. One cell can be read two ways, so the others decide.

use jiff::civil::Date;

use super::patterns::{caseless, patterns};

patterns! { caseless:
    NUMBER = r"^([-+(]?[$¥€£]? ?)([0-9][0-9., ]*[0-9])( ?[%€]?\)?)$";
    COMMA_DECIMALS = r"^(?:[0-9]+|[0-9]{1,3}(?:[. ][0-9]{3})+),(?:[0-9]{1,2}|[0-9]{4,})$";
    POINT_DECIMALS = r"\.(?:[0-9]{1,2}|[0-9]{4,})$";
    COMMA_STYLE = r"^(?:[0-9]+|[0-9]{1,3}(?:[. ][0-9]{3})+)(?:,[0-9]+)?$";
    SPACED = r"^[0-9]{1,3}(?: [0-9]{3})+(?:\.[0-9]+)?$";
    EXPONENT = r"^-?[0-9](?:\.[0-9]+)?e[-+][01]?[0-9]$";
    YEAR_LAST = r"^([0-9]{1,2})([-/.])([0-9]{1,2})[-/.]((?:19|20)[0-9]{2})$";
}

#[derive(Default)]
pub(crate) struct Notation {
    decimal_comma: bool,
    /// `None` where the dates do not tell, or disagree.
    day_first: Option<bool>,
}

/// The first two numbers, the mark between them, and the year.
fn year_last(cell: &str) -> Option<(i8, i8, &str, i16)> {
    let (_, [first, mark, second, year]) = YEAR_LAST.captures(cell)?.extract();
    Some((first.parse().ok()?, second.parse().ok()?, mark, year.parse().ok()?))
}

impl Notation {
    pub fn of(rows: &[Vec<String>]) -> Self {
        let cells = || rows.iter().flatten();
        let digits = || cells().filter_map(|cell| Some(NUMBER.captures(cell)?.get(2)?.as_str()));
        let dates = || cells().filter_map(|cell| year_last(cell));
        let day_first = dates().any(|(first, _, mark, _)| first > 12 || mark == ".");
        let month_first = dates().any(|(_, second, ..)| second > 12);
        Self {
            // One alone may be a list, as in 1,2.
            decimal_comma: digits().filter(|digits| COMMA_DECIMALS.is_match(digits)).count() > 1
                && !digits().any(|digits| POINT_DECIMALS.is_match(digits)),
            day_first: (day_first != month_first).then_some(day_first),
        }
    }

    /// A date such as 03/11/2026 that nothing settles. It is kept as words.
    pub fn is_ambiguous(&self, cell: &str) -> bool {
        year_last(cell).is_some_and(|(first, second, ..)| first != second)
            && self.day_first.is_none()
    }

    /// The cell with any date in ISO form, and any number with a decimal point and no spaces.
    pub fn plain(&self, cell: &str) -> String {
        self.date(cell).or_else(|| self.number(cell)).unwrap_or_else(|| cell.to_owned())
    }

    fn date(&self, cell: &str) -> Option<String> {
        let (first, second, _, year) = year_last(cell)?;
        let (day, month) = if self.day_first? { (first, second) } else { (second, first) };
        Some(Date::new(year, month, day).ok()?.to_string())
    }

    fn number(&self, cell: &str) -> Option<String> {
        if EXPONENT.is_match(cell) {
            return Some(cell.parse::<f64>().ok()?.to_string());
        }
        let (_, [before, digits, after]) = NUMBER.captures(cell)?.extract();
        let digits = match digits {
            _ if self.decimal_comma && COMMA_STYLE.is_match(digits) => {
                digits.replace(['.', ' '], "").replace(',', ".")
            }
            _ if SPACED.is_match(digits) => digits.replace(' ', ""),
            _ => return None,
        };
        Some([before, &digits, after.trim()].concat())
    }
}
