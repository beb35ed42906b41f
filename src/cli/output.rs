//! Where results go: standard output, or a file that is replaced only once it is complete.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::failure::{Failure, Outcome};
use crate::checkpoint::starts_like_checkpoint;
use crate::replace::{Replacement, names_folder};

/// Writes a line of the result.
pub(super) fn print(line: impl Display) -> Outcome {
    Output::open(None)?.write(format!("{line}\n").as_bytes())
}

pub(super) fn print_json(value: &impl serde::Serialize) -> Outcome {
    print(serde_json::to_string(value).map_err(Failure::usage)?)
}

pub(super) struct Output {
    name: String,
    sink: Sink,
}

enum Sink {
    Standard,
    /// A device or a pipe, which must not be replaced.
    Direct(File),
    Replacing(Replacement),
}

impl Output {
    /// Fails at once if the path cannot be written, so call it before the work.
    pub fn open(path: Option<&Path>) -> Outcome<Self> {
        let Some(path) = path.filter(|&path| path != "-") else {
            return Ok(Self { name: "standard output".into(), sink: Sink::Standard });
        };
        let name = format!("cannot write {}", path.display());
        Ok(Self { sink: Sink::open(path).map_err(|error| Failure::io(&name, &error))?, name })
    }

    pub fn is_terminal(&self) -> bool {
        match &self.sink {
            Sink::Standard => io::stdout().is_terminal(),
            Sink::Direct(file) => file.is_terminal(),
            Sink::Replacing(_) => false,
        }
    }

    /// Whether a draft must be cleared away if the command is stopped.
    pub fn has_draft(&self) -> bool {
        matches!(self.sink, Sink::Replacing(_))
    }

    pub fn write(&mut self, bytes: &[u8]) -> Outcome {
        let written = match &mut self.sink {
            Sink::Standard => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Sink::Direct(file) => file.write_all(bytes),
            Sink::Replacing(replacement) => replacement.file().write_all(bytes),
        };
        written.map_err(|error| Failure::io(&self.name, &error))
    }

    pub fn finish(self) -> Outcome {
        match self.sink {
            Sink::Replacing(replacement) => {
                replacement.commit().map(drop).map_err(|error| Failure::io(&self.name, &error))
            }
            _ => Ok(()),
        }
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        // These name a file that is open already, perhaps for appending.
        let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
            .iter()
            .any(|start| path.starts_with(start));
        match File::options().append(true).open(path) {
            Ok(file) if is_descriptor || !file.metadata()?.is_file() => Ok(Self::Direct(file)),
            Err(error) if error.kind() != io::ErrorKind::NotFound || names_folder(path) => {
                Err(error)
            }
            Ok(_) if starts_like_checkpoint(path) => {
                Err(io::Error::other("it would overwrite a checkpoint; name a new file"))
            }
            _ => Replacement::new(path).map(Self::Replacing),
        }
    }
}
