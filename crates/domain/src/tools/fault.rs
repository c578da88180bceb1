//! Why a call was not carried out.

use serde::{Deserialize, Serialize};

use crate::material::Unreadable;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    // A model may fix these.
    /// What the schema says of the arguments.
    Invalid(String),
    NoObject,
    /// Here and below, with those that there are.
    NoTable(Vec<String>),
    NoColumn(String, Vec<String>),
    NoRow,
    BadTime,

    // These end the request.
    UnknownTool(String),
    NotPermitted,
    Denied,
    Vetoed,
    TooManyCalls,
    /// The tool tried a call that is not on its list.
    OffTheList,
    /// A recipient whom the asker did not name.
    NotNamed(String),
    /// Nobody in the asker's groups has this name, or several do.
    NoSuchPerson(String),
    TooLarge,
    TooManySteps,
    Unread(Unreadable),
    NotATable,
    NotANumber {
        row: usize,
        text: String,
    },
    MixedUnits,
    Formula(String),
    Unwritable(String),
    /// One column is given two values.
    Twice(String),
    Unchanged,
    NoActions,
    NoMailServer,
    NoMailbox,
    /// What the other side said.
    Refused(String),
    Unreachable,
}

impl Fault {
    pub fn can_be_fixed(&self) -> bool {
        use Fault::*;
        matches!(self, Invalid(_) | NoObject | NoTable(_) | NoColumn(..) | NoRow | BadTime)
    }
}

impl From<Unreadable> for Fault {
    fn from(why: Unreadable) -> Self {
        Self::Unread(why)
    }
}
