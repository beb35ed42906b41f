//! `queens check`.

use std::io::IsTerminal;
use std::path::PathBuf;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::input::Input;
use crate::cli::output::print;
use crate::cli::values::plural;
use crate::cli::voice::Voice;
use crate::cli::voice::say;
use crate::notation::Purpose;

/// Check placements, in any text format that `list` writes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  echo 2 4 1 3 | queens check
  queens list 10 --format fen | queens check
  queens check homework.txt

It exits 1 if a placement is no solution, and 2 if the input cannot be read.")]
pub struct Args {
    /// The file to read; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Answer by the exit code alone
    #[arg(short, long)]
    quiet: bool,
}

pub fn run(args: &Args) -> Outcome {
    if args.file.as_os_str() == "-" && std::io::stdin().is_terminal() && !args.quiet {
        say("type placements like 2 4 1 3, and end with Ctrl-D");
    }
    let tell = |line: String| if args.quiet { Ok(()) } else { print(line) };
    let (mut read, mut faulty) = (0u64, 0u64);
    let checked =
        Input(&args.file).read(Purpose::Check, Voice::without_progress(args.quiet), |placement| {
            read += 1;
            let Some(fault) = placement.fault() else { return Ok(()) };
            faulty += 1;
            tell(format!("line {}: {fault}", placement.place.line))
        });
    let summary =
        format!("{} checked: {} valid, {faulty} faulty", plural(read, "placement"), read - faulty);
    match checked.and_then(|()| tell(summary)) {
        Ok(()) | Err(Failure::ClosedPipe) if faulty > 0 => Err(Failure::No(None)),
        outcome => outcome,
    }
}
