//! Outlines that were made apart, and a judge's choice among them.

use crate::draft::Checker;
use crate::language::excerpt;

const REASON_CHARS: usize = 200;

/// From a reply such as `2 | It leads with the ask`: the winner's position, and the reason.
pub fn pick(reply: &str, outlines: usize, checker: &mut Checker) -> Option<(usize, String)> {
    let (number, reason) = reply.split_once(['|', '｜'])?;
    let winner = number.trim().parse::<usize>().ok()?.checked_sub(1).filter(|at| *at < outlines)?;
    Some((winner, excerpt(&checker.lines(reason).into_iter().next()?, REASON_CHARS)))
}
