//! How much a command says on standard error: `--quiet` and `--progress`.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

/// Writes a line to standard error, in one piece. If that fails there is nobody left to tell.
pub(super) fn say(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum ProgressMode {
    /// A bar on a terminal, else log
    Auto,
    /// A bar, where the terminal can draw one
    Bar,
    /// A plain line every 30 seconds
    Log,
    /// A JSON object every second, in place of all notes
    Json,
    /// No progress
    None,
}

// What goes to standard error.
#[derive(Clone, Copy, clap::Args)]
pub(super) struct Verbosity {
    /// How to show progress
    #[arg(long, value_name = "MODE", default_value = "auto", ignore_case = true)]
    pub progress: ProgressMode,
    /// Print nothing but the result and errors
    #[arg(short, long)]
    pub quiet: bool,
}

impl Verbosity {
    /// For a command that has `-q` but no progress to show.
    pub fn without_progress(quiet: bool) -> Self {
        Self { progress: ProgressMode::None, quiet }
    }

    pub fn note(self, line: impl Display) {
        if !self.quiet && self.progress != ProgressMode::Json {
            say(line);
        }
    }

    pub fn warn(self, line: impl Display) {
        if !self.quiet {
            say(format_args!("warning: {line}"));
        }
    }

    /// Whether someone is watching, or asked for a log.
    pub fn is_heard(self) -> bool {
        std::io::stderr().is_terminal() || self.progress == ProgressMode::Log
    }
}
