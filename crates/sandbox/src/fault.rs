//! Injected faults.

use std::str::FromStr;

use serde::Deserialize;

use crate::Tenant;
use crate::catalog::check_pattern;

/// Makes the next calls of one kind fail.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Fault {
    /// Part of `METHOD path`, or a catalog method's name.
    pub call: String,
    pub times: usize,
    /// The flag that ends it.
    pub until: Option<String>,
    pub status: u16,
    pub code: i64,
    /// The call takes effect all the same, as when only its answer is lost.
    pub after_effect: bool,
}

impl Default for Fault {
    fn default() -> Self {
        Self {
            call: String::new(),
            times: usize::MAX,
            until: None,
            status: 500,
            code: -1,
            after_effect: false,
        }
    }
}

/// `CALL=N` fails the first N calls, and `CALL=until:FLAG` all until the flag is raised.
impl FromStr for Fault {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unfit = || "write CALL=N or CALL=until:FLAG, as in docx.create=2".to_owned();
        let (call, end) = text.rsplit_once('=').ok_or_else(unfit)?;
        check_pattern(call)?;
        let fault = Self { call: call.to_owned(), ..Self::default() };
        Ok(match end.strip_prefix("until:") {
            Some(flag) => Self { until: Some(flag.to_owned()), ..fault },
            None => Self { times: end.parse().map_err(|_| unfit())?, ..fault },
        })
    }
}

impl Tenant {
    /// Ends the faults that wait for this flag, and says whether there were any.
    pub fn raise(&mut self, flag: &str) -> bool {
        self.faults.extract_if(.., |fault| fault.until.as_deref() == Some(flag)).count() > 0
    }

    /// Uses up one turn of the first fault that fits.
    pub(crate) fn fault_for(&mut self, line: &str, name: Option<&str>) -> Option<Fault> {
        let fits = |fault: &&mut Fault| {
            fault.times > 0 && (line.contains(&fault.call) || name == Some(&fault.call))
        };
        let fault = self.faults.iter_mut().find(fits)?;
        fault.times -= 1;
        Some(fault.clone())
    }
}
