//! `queens check`.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::io::IsTerminal;
use std::path::PathBuf;

use queens::notation::Placement;
use queens::{Board, Checklist, Counter, Error, Review, Total};

use crate::cli::failure::{Failure, Outcome, refuse_any};
use crate::cli::input::{Input, InputFormat};
use crate::cli::meter::Meter;
use crate::cli::options::Threads;
use crate::cli::output::print;
use crate::cli::values::plural;
use crate::cli::verbosity::{ProgressMode, Verbosity, say};

/// The placements that later ones are compared with. They take about 110 MB at the peak.
const REMEMBERED: usize = 7_000_000;
/// `--all` names this many missing solutions, which still fit on a line of a small board.
const NAMED: usize = 3;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  echo 2 4 1 3 | queens check
  queens list 10 --format fen | queens check
  queens check homework.txt
  queens check --all homework.txt
  echo 0 2 1 0 2 3 3 1 | queens check --format pairs

It exits 1 if a placement is no solution, and 2 if the input cannot be read.")]
pub struct Args {
    /// The file to read; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The notation, where the input could be read in two ways
    #[arg(short, long, ignore_case = true)]
    format: Option<InputFormat>,
    /// Also exit 1 unless the list has every solution of its board exactly once, and name a few
    /// that it lacks
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    threads: Threads,
    /// Answer by the exit code alone
    #[arg(short, long)]
    quiet: bool,
}

pub fn run(args: &Args) -> Outcome {
    refuse_any(&[(
        args.threads.given().is_some() && !args.all,
        "--threads needs --all, since only that searches the board",
    )])?;
    if args.file.as_os_str() == "-" && std::io::stdin().is_terminal() && !args.quiet {
        say("type placements like 2 4 1 3, and end with Ctrl-D");
    }
    let mut is_wrong = false;
    let checked = if args.all { args.check_all(&mut is_wrong) } else { args.check(&mut is_wrong) };
    match checked {
        Ok(()) | Err(Failure::ClosedPipe) if is_wrong => Err(Failure::No(None)),
        outcome => outcome,
    }
}

impl Args {
    fn tell(&self, line: String) -> Outcome {
        if self.quiet { Ok(()) } else { print(line) }
    }

    /// Names each faulty placement, and hands every placement to `visit`. Returns how many were
    /// read, and how many of those are faulty.
    fn read(
        &self,
        is_wrong: &mut bool,
        mut visit: impl FnMut(&Placement) -> Outcome,
    ) -> Outcome<(u64, u64)> {
        let (mut read, mut faulty) = (0, 0);
        Input(&self.file).placements(
            self.format,
            Verbosity::without_progress(self.quiet),
            |placement| {
                read += 1;
                visit(&placement)?;
                let Some(fault) = placement.fault_in_words() else { return Ok(()) };
                (faulty, *is_wrong) = (faulty + 1, true);
                self.tell(format!("line {}: {fault}", placement.line()))
            },
        )?;
        Ok((read, faulty))
    }

    fn check(&self, is_wrong: &mut bool) -> Outcome {
        let mut repeats = Repeats::default();
        let (read, faulty) = self.read(is_wrong, |placement| {
            if !self.quiet {
                repeats.add(placement);
            }
            Ok(())
        })?;
        repeats.notes(read).for_each(|note| Verbosity::without_progress(self.quiet).note(note));
        let placements = plural(read, "placement");
        self.tell(format!("{placements} checked: {} valid, {faulty} faulty", read - faulty))
    }

    fn check_all(&self, is_wrong: &mut bool) -> Outcome {
        // A bar would cut into the lines that name faults, so it starts only with the search.
        let mut meter = Meter::waiting("subtrees");
        let counter = self.threads.counter()?.on_progress(meter.observer());
        let mut begun: Option<(Placement, Checklist)> = None;
        self.read(is_wrong, |placement| {
            let (first, list) = match &mut begun {
                Some(begun) => begun,
                None => begun.insert((placement.clone(), checklist(&counter, placement)?)),
            };
            tick_off(placement, first, list)
        })?;
        let (first, list) = begun.expect("a text without a placement is an error");
        meter.show(Verbosity { progress: ProgressMode::Auto, quiet: self.quiet });
        let review = list.review(NAMED)?;
        drop(meter);

        *is_wrong |= review.repeats > 0 || !review.missing.is_empty();
        for [line, earlier] in &review.repeated {
            self.tell(format!("line {line}: the same solution as on line {earlier}"))?;
        }
        self.tell(summary(&review, &first))
    }
}

fn checklist(counter: &Counter, first: &Placement) -> Outcome<Checklist> {
    counter.checklist(first.size()).map_err(|error| match error {
        Error::TooLarge { size, .. } => Failure::usage(format!(
            "--all takes boards up to n = {}, but line {} has n = {size}",
            Board::MAX_SIZE,
            first.line()
        )),
        error => error.into(),
    })
}

/// Adds a placement to the list if it is a solution.
fn tick_off(placement: &Placement, first: &Placement, list: &mut Checklist) -> Outcome {
    let (line, size) = (placement.line(), placement.size());
    if size != list.size() {
        return Err(Failure::usage(format!(
            "--all needs placements of one size, but line {} has n = {} and line {line} has n = {size}",
            first.line(),
            list.size()
        )));
    }
    let added = placement.solution().map_or(Ok(()), |solution| list.add(&solution, line));
    added.map_err(|error| Failure::usage(format!("line {line}: the list is too long: {error}")))
}

fn summary(review: &Review, first: &Placement) -> String {
    let (size, distinct) = (first.size(), review.distinct);
    let (total, lacking) = match review.total {
        Total::Exactly(total) => (plural(total, "solution"), Some(total - u128::from(distinct))),
        Total::About(total) => (format!("roughly {:.2e} solutions", total.solutions), None),
    };
    let mut summary = format!("{distinct} of the {total} of the {size}×{size} board");
    if review.repeats > 0 {
        summary += &format!("; {}", plural(review.repeats, "repeat"));
    }
    let named = Vec::from_iter(review.missing.iter().map(|one| first.in_same_words(one)));
    let more = match lacking.map(|lacking| lacking - named.len() as u128) {
        Some(0) => String::new(),
        Some(more) => format!(", and {more} more"),
        None => ", and many more".into(),
    };
    match named.is_empty() {
        true => summary + "; none missing",
        false => format!("{summary}; missing: {}{more}", named.join(", ")),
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
