//! Every way for a command to end other than well, with its exit code.

use std::fmt::{self, Display};
use std::io;

use queens::checkpoint::{CheckpointError, Problem};
use queens::{Bytes, Error};

use super::verbosity::say;

pub(super) type Outcome<T = ()> = Result<T, Failure>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Failure {
    /// The reader of the output has gone, which is no error.
    ClosedPipe,
    /// The answer is no, for this reason or for ones already printed.
    No(Option<String>),
    Usage(String),
    Unfinished(String),
    Verification(String),
    Signal(u8, String),
}

impl Failure {
    pub fn usage(reason: impl Display) -> Self {
        Self::Usage(reason.to_string())
    }

    pub fn io(name: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::usage(format!("{name}: {error}")),
        }
    }

    pub fn code(&self) -> u8 {
        match self {
            Self::ClosedPipe => 0,
            Self::No(_) => 1,
            Self::Usage(_) => 2,
            Self::Unfinished(_) => 3,
            Self::Verification(_) => 4,
            Self::Signal(signal, _) => 128 + signal,
        }
    }

    pub fn report(self) -> u8 {
        if !matches!(self, Self::ClosedPipe | Self::No(None)) {
            say(&self);
        }
        self.code()
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ClosedPipe | Self::No(None) => Ok(()),
            Self::Usage(text) | Self::Verification(text) => write!(f, "error: {text}"),
            Self::No(Some(text)) | Self::Unfinished(text) | Self::Signal(_, text) => {
                f.write_str(text)
            }
        }
    }
}

/// The library gives the facts. The command adds which flag or command mends them.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let text = remedy(&error).map_or(error.to_string(), |remedy| format!("{error}; {remedy}"));
        match error {
            Error::Verification(_) => Self::Verification(text),
            Error::Unfinished { .. }
            | Error::Checkpoint(CheckpointError { problem: Problem::NoWork, .. }) => {
                Self::Unfinished(text)
            }
            _ => Self::Usage(text),
        }
    }
}

fn remedy(error: &Error) -> Option<String> {
    Some(match error {
        Error::Memory { needed, .. } => format!("pass --memory {} or more, or use fewer threads", Bytes(*needed)),
        Error::Ulimit { .. } => "raise `ulimit -v` or `ulimit -d`, or use fewer threads".into(),
        Error::SheetFull(most) => format!("pass --limit {most} or less"),
        Error::Checkpoint(CheckpointError { problem, .. }) => match problem {
            Problem::Damaged { line: ..=2, .. } => "restore a copy of the file, or move it away and count again".into(),
            Problem::Damaged { .. } => {
                "`queens drop --damaged FILE` keeps the sound lines, so that only the rest is redone".into()
            }
            Problem::OtherPlan { found, wanted, .. } => format!(
                "finish one of them, by running its missing shards with --plan {found} or --plan {wanted}"
            ),
            Problem::Displaced { .. } => "name that file with --checkpoint to go on".into(),
            _ => return None,
        },
        _ => return None,
    })
}

pub(super) const UNIQUE_NEEDS_EMPTY: &str =
    "--unique needs an empty board, since a partial one has no symmetry";

/// Refuses the first of the combinations that holds.
pub(super) fn refuse_any(combinations: &[(bool, &str)]) -> Outcome {
    combinations
        .iter()
        .find(|(holds, _)| *holds)
        .map_or(Ok(()), |(_, reason)| Err(Failure::usage(reason)))
}
