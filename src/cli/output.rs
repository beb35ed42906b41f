//! Where results go: standard output, or a file that is replaced only once it is complete.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use queens::Replacement;
use queens::checkpoint::is_checkpoint;
use same_file::Handle;

use super::failure::{Failure, Outcome, refuse_any};
use super::file_kind::{FileKind, UNWRITABLE, extension};

/// Writes a line of the result.
pub(super) fn print(line: impl Display) -> Outcome {
    Output::standard().put(format!("{line}\n").as_bytes())
}

pub(super) fn print_by_column(counts: &[u128]) -> Outcome {
    (1..).zip(counts).try_for_each(|(column, count)| print(format_args!("{column} {count}")))
}

/// A line for each row, in columns of one width.
pub(super) fn print_by_square(rows: &[Vec<u128>]) -> Outcome {
    let width = rows.iter().flatten().max().map_or(0, |most| most.to_string().len());
    let line = |row: &Vec<u128>| Vec::from_iter(row.iter().map(|count| format!("{count:width$}")));
    rows.iter().try_for_each(|row| print(line(row).join(" ")))
}

/// Counts as JSON has them.
pub(super) fn decimals(counts: &[u128]) -> Vec<String> {
    counts.iter().map(u128::to_string).collect()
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
    pub fn standard() -> Self {
        Self { name: "standard output".into(), sink: Sink::Standard }
    }

    /// It may replace a file of the given `kinds`, but never a checkpoint or one of the command's
    /// `inputs`. It fails at once if the path cannot be written, so call it before the work.
    pub fn file(path: &Path, kinds: &[FileKind], inputs: &[PathBuf]) -> Outcome<Self> {
        if path == "-" {
            return Ok(Self::standard());
        }
        let name = format!("cannot write {}", path.display());
        if UNWRITABLE.contains(&&*extension(path)) {
            let reason = format!(
                "no format is {}; pictures are .svg, and the rest is text",
                extension(path)
            );
            return Err(Failure::usage(format!("{name}: {reason}")));
        }
        let sink = Sink::open(path, kinds, inputs).map_err(|error| Failure::io(&name, &error))?;
        Ok(Self { name, sink })
    }

    /// The file that `--plot` names.
    pub fn plot(path: &Path, inputs: &[PathBuf]) -> Outcome<Self> {
        refuse_any(&[(
            path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("svg")),
            "--plot draws an SVG; name a file that ends in .svg",
        )])?;
        Self::file(path, &[FileKind::Svg], inputs)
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

    pub fn put(&mut self, bytes: &[u8]) -> Outcome {
        self.write_all(bytes).map_err(|error| self.failure(&error))
    }

    pub fn failure(&self, error: &io::Error) -> Failure {
        Failure::io(&self.name, error)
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

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.sink {
            Sink::Standard => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())?,
            Sink::Direct(file) => file.write_all(bytes)?,
            Sink::Replacing(replacement) => replacement.file().write_all(bytes)?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink {
    fn open(path: &Path, kinds: &[FileKind], inputs: &[PathBuf]) -> io::Result<Self> {
        // These name a file that is open already, perhaps for appending.
        let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
            .iter()
            .any(|start| path.starts_with(start));
        let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let exists = match File::options().append(true).open(path) {
            Ok(file) if is_descriptor || !file.metadata()?.is_file() => {
                return Ok(Self::Direct(file));
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound || names_folder => {
                return Err(error);
            }
            opened => opened.is_ok(),
        };
        let victim = match exists {
            false if is_checkpoint(path) => {
                return Err(io::Error::other("a .ckpt file would be taken for a checkpoint"));
            }
            false => None,
            true if is_checkpoint(path) => Some("a checkpoint".into()),
            true if is_among(path, inputs)? => Some("this command's own input".into()),
            true => FileKind::of(path)?
                .filter(|kind| !kinds.contains(kind))
                .map(|kind| kind.to_string()),
        };
        match victim {
            Some(victim) => {
                Err(io::Error::other(format!("it would overwrite {victim}; name a new file")))
            }
            None => Replacement::new(path).map(Self::Replacing),
        }
    }
}

/// By any name or link, and as standard input too.
fn is_among(path: &Path, inputs: &[PathBuf]) -> io::Result<bool> {
    let target = Handle::from_path(path)?;
    let handle = |input: &PathBuf| match input == "-" {
        true => Handle::stdin().ok(),
        // Opening a pipe again would wait for another writer.
        false => input.is_file().then(|| Handle::from_path(input).ok())?,
    };
    Ok(inputs.iter().filter_map(handle).any(|input| input == target))
}
