//! Turns the times written in a file into wall-clock times, reading each in the light of the rest.

mod stamp;

use std::str::FromStr;

use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;

use crate::error::{Cause, Place, Problem};
use stamp::Day;
pub(crate) use stamp::{Stamp, elapsed, from_serial};

#[derive(Debug, Clone, Copy, PartialEq, Eq, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum DateOrder {
    Dmy,
    Mdy,
    /// For two-digit years, as in WeChat's 26/11/2.
    Ymd,
}

#[derive(Debug, thiserror::Error)]
#[error("the date order is dmy, mdy or ymd")]
pub struct UnknownDateOrder;

impl DateOrder {
    const ALL: [Self; 3] = [Self::Dmy, Self::Mdy, Self::Ymd];

    fn read(self, [first, second, third]: [i16; 3]) -> Option<Date> {
        match self {
            Self::Dmy => stamp::date(third, second, first),
            Self::Mdy => stamp::date(third, first, second),
            Self::Ymd => stamp::date(first, second, third),
        }
    }
}

impl FromStr for DateOrder {
    type Err = UnknownDateOrder;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let named = |order: &Self| name.eq_ignore_ascii_case(&order.to_string());
        Self::ALL.into_iter().find(named).ok_or(UnknownDateOrder)
    }
}

/// One time for each stamp. What a stamp leaves out, its day or its year, comes from the one above.
pub(crate) fn resolve(
    stamps: &[(&Stamp, &Place)],
    order: DateOrder,
    utc_offset: Offset,
) -> Vec<Option<DateTime>> {
    let mut above: Option<Date> = None;
    let times = stamps.iter().map(|(stamp, _)| {
        let date = match &stamp.day {
            None if stamp.clock.is_none() => return None,
            None => above,
            Some(Day::Instant(instant)) => return Some(utc_offset.to_datetime(*instant)),
            Some(Day::Known(date)) => Some(*date),
            Some(Day::Unordered { numbers, .. }) => order.read(*numbers),
            Some(Day::Yearless { month, day }) => above.and_then(|to| nearest(to, *month, *day)),
            Some(Day::Unknowable) => None,
        };
        above = date;
        Some(date?.to_datetime(stamp.clock.unwrap_or_default()))
    });
    times.collect()
}

fn nearest(to: Date, month: i16, day: i16) -> Option<Date> {
    (to.year() - 1..=to.year() + 1)
        .filter_map(|year| stamp::date(year, month, day))
        .min_by_key(|date| date.duration_since(to).abs())
}

/// The order that fits every date. Several may fit only if they agree on all of them.
pub(crate) fn date_order(
    stamps: &[(&Stamp, &Place)],
    given: Option<DateOrder>,
    is_year_last: bool,
) -> Result<DateOrder, Problem> {
    let unordered = stamps.iter().filter_map(|(stamp, place)| match &stamp.day {
        Some(Day::Unordered { numbers, written }) => Some((*numbers, written.as_str(), *place)),
        _ => None,
    });
    let list = |orders: &[DateOrder]| {
        orders.iter().map(DateOrder::to_string).collect::<Vec<_>>().join(" or ")
    };
    let mut orders = given.map_or(DateOrder::ALL.to_vec(), |order| vec![order]);
    orders.retain(|order| given.is_some() || !is_year_last || *order != DateOrder::Ymd);
    for (numbers, written, place) in unordered.clone() {
        if orders.iter().all(|order| order.read(numbers).is_none()) {
            return Err(Cause::DateAgainstOrder(written.into(), list(&orders)).at(place));
        }
        orders.retain(|order| order.read(numbers).is_some());
    }
    for (numbers, written, place) in unordered {
        if orders.iter().any(|order| order.read(numbers) != orders[0].read(numbers)) {
            return Err(Cause::AmbiguousDate(written.into(), list(&orders)).at(place));
        }
    }
    Ok(orders[0])
}
