//! `queens check`.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::io::IsTerminal;
use std::path::PathBuf;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::input::{Input, InputFormat};
use crate::cli::output::print;
use crate::cli::values::plural;
use crate::cli::voice::{Voice, say};
use queens::notation::Placement;

/// The placements that later ones are compared with. They take about 110 MB at the peak.
const REMEMBERED: usize = 7_000_000;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  echo 2 4 1 3 | queens check
  queens list 10 --format fen | queens check
  queens check homework.txt
  echo 0 2 1 0 2 3 3 1 | queens check --format pairs

It exits 1 if a placement is no solution, and 2 if the input cannot be read.")]
pub struct Args {
    /// The file to read; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The notation, where the input could be read in two ways
    #[arg(short, long, ignore_case = true)]
    format: Option<InputFormat>,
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
    let voice = Voice::without_progress(args.quiet);
    let mut repeats = Repeats::default();
    let checked = Input(&args.file).placements(args.format, voice, |placement| {
        read += 1;
        if !args.quiet {
            repeats.add(&placement);
        }
        let Some(fault) = placement.fault_in_words() else { return Ok(()) };
        faulty += 1;
        tell(format!("line {}: {fault}", placement.line()))
    });
    checked.iter().flat_map(|()| repeats.notes(read)).for_each(|note| voice.note(note));
    let summary =
        format!("{} checked: {} valid, {faulty} faulty", plural(read, "placement"), read - faulty);
    match checked.and_then(|()| tell(summary)) {
        Ok(()) | Err(Failure::ClosedPipe) if faulty > 0 => Err(Failure::No(None)),
        outcome => outcome,
    }
}

/// Finds placements that came before, by a hash of each.
#[derive(Default)]
struct Repeats {
    seen: HashSet<u64>,
    count: u64,
    first_line: Option<usize>,
}

impl Repeats {
    fn add(&mut self, placement: &Placement) {
        let (size, queens) = (placement.size(), placement.queens());
        let squares = queens.iter().map(|queen| (queen.row * size + queen.column) as u64);
        let hash = self.seen.hasher().hash_one((size, Vec::from_iter(squares)));
        let has_room = self.seen.len() < REMEMBERED;
        let is_repeat = if has_room { !self.seen.insert(hash) } else { self.seen.contains(&hash) };
        if is_repeat {
            self.count += 1;
            self.first_line.get_or_insert(placement.line());
        }
    }

    fn notes(&self, read: u64) -> impl Iterator<Item = String> {
        let repeated = self.first_line.map(|line| {
            let [repeats, distinct] = [plural(self.count, "repeat"), (read - self.count).to_string()];
            format!("note: {repeats} of an earlier placement, the first on line {line}; {distinct} distinct")
        });
        let limit = format!("note: only repeats of the first {REMEMBERED} placements were sought");
        repeated.into_iter().chain((self.seen.len() == REMEMBERED).then_some(limit))
    }
}
