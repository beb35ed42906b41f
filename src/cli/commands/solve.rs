//! `queens solve`.

use queens::Solution;
use queens::notation::Format;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::givens::Givens;
use crate::cli::options::Threads;
use crate::cli::presentation::Presentation;
use crate::cli::values;
use crate::cli::verbosity::Verbosity;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens solve 1000000 | queens check
  queens solve 8 --format board
  queens solve 20 --place a1,t2         complete a partial board, by search")]
pub struct Args {
    /// The size of the board: up to 10000000, or 32 for a partial board
    #[arg(value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| values::whole_number(text, 0..=Solution::MAX_SIZE))]
    size: Option<usize>,
    #[command(flatten)]
    presentation: Presentation,
    #[command(flatten)]
    threads: Threads,
    /// Print nothing but the result and errors
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    givens: Givens,
}

pub fn run(args: &Args) -> Outcome {
    let verbosity = Verbosity::without_progress(args.quiet);
    let (size, board) = match args.size {
        Some(size) if !args.givens.is_any() => (size, None),
        size => args.givens.board(size, verbosity).map(|board| (board.size(), Some(board)))?,
    };
    let writer = args.presentation.writer(size, Format::Columns)?;
    // The path is tried before the search, but holds no draft while that can be interrupted.
    let open = || args.presentation.open(args.givens.files());
    let kept = Some(open()?).filter(|output| !output.has_draft());

    board.iter().for_each(|board| verbosity.note(board.summary()));
    let solution = match &board {
        Some(board) if !board.is_empty() => args.threads.counter()?.complete(board)?,
        _ => queens::solve(size)?,
    };
    let none = || {
        Failure::No(
            (!args.quiet).then(|| format!("no solution exists for this {size}×{size} board")),
        )
    };
    let solution = solution.ok_or_else(none)?;

    let mut output = kept.map_or_else(open, Ok)?;
    output.put(&writer.document(&solution, board.as_ref()))?;
    output.finish()
}
