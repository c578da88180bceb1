//! The owner's changes to an outline.

use serde::{Deserialize, Serialize};

use super::Heading;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Amendment {
    /// The headings that the owner was shown. One of them that is not kept is dropped.
    pub shown: Vec<String>,
    pub kept: Vec<Heading>,
}
