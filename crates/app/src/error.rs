//! Errors, sorted by who must react.

use domain::task::{Cause, Failure};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A person must change something. Trying again will not help.
    #[error("{:?}: {}", .0.cause, .0.detail)]
    Rejected(Failure),
    /// A passing fault.
    #[error("{:?}: {}", .0.cause, .0.detail)]
    Transient(Failure),
    /// A fault of our own.
    #[error("{0}")]
    Fatal(String),
    /// Another writer came first.
    #[error("a conditional write lost its race")]
    Conflict,
    /// The task has left this execution behind, which ends it quietly.
    #[error("the task has moved on")]
    Stale,
}

impl Error {
    pub fn rejected(cause: Cause, detail: impl ToString) -> Self {
        Self::Rejected(Failure { cause, detail: detail.to_string() })
    }

    pub fn transient(cause: Cause, detail: impl ToString) -> Self {
        Self::Transient(Failure { cause, detail: detail.to_string() })
    }

    pub fn fatal(detail: impl ToString) -> Self {
        Self::Fatal(detail.to_string())
    }

    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Transient(_) | Self::Conflict)
    }

    pub fn into_failure(self) -> Failure {
        match self {
            Self::Rejected(failure) | Self::Transient(failure) => failure,
            Self::Conflict => Failure { cause: Cause::Storage, detail: self.to_string() },
            Self::Fatal(_) | Self::Stale => {
                Failure { cause: Cause::Internal, detail: self.to_string() }
            }
        }
    }
}

impl From<askama::Error> for Error {
    fn from(error: askama::Error) -> Self {
        Self::fatal(error)
    }
}
