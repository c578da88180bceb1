//! The asker's calendar, and other people's free time.

pub mod busy;
pub mod create;
pub mod read;

use app::ports::DAY;
use app::tools::Gate;
use domain::tools::Fault;
use jiff::civil::DateTime;

const LONGEST: i64 = 31 * DAY;

fn moment(gate: &Gate, text: &str) -> Result<i64, Fault> {
    let time: DateTime = text.trim().parse().map_err(|_| Fault::BadTime)?;
    Ok(gate.policy().instant(time))
}

/// An end that is a bare day takes that day in. With no end it is a day long.
fn span(gate: &Gate, from: &str, until: Option<&str>) -> Result<(i64, i64), Fault> {
    let from = moment(gate, from)?;
    let until = match until {
        Some(until) => moment(gate, until)? + if until.contains(':') { 0 } else { DAY },
        None => from + DAY,
    };
    (1..=LONGEST).contains(&(until - from)).then_some((from, until)).ok_or(Fault::BadTime)
}
