//! `queens list`.

use std::io::{BufRead, Write};
use std::ops::ControlFlow;

use queens::notation::{Format, Writer};
use queens::{Board, Counter, Error, Listed, Listing, Solution, SolutionBatch, Turn};

use crate::cli::failure::{Failure, Outcome, UNIQUE_NEEDS_EMPTY, refuse_any};
use crate::cli::givens::Givens;
use crate::cli::meter::Meter;
use crate::cli::options::Resources;
use crate::cli::output::Output;
use crate::cli::presentation::Presentation;
use crate::cli::stop::Stop;
use crate::cli::values::{self, plural};
use crate::cli::verbosity::{ProgressMode, Verbosity, say};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens list 8                           92 lines, each row's column
  queens list 8 --format board --limit 1  the first one, drawn
  queens list 8 --step                    one at a time
  queens list 8 --unique -o twelve.svg
  queens list 20 --random 5 --seed 7      five, each as likely as any other
  queens list 8 --place b4,d5             the completions of a partial board")]
pub struct Args {
    /// The size of the board, 0 to 32
    #[arg(value_name = "N", value_parser = values::size, allow_negative_numbers = true)]
    size: Option<usize>,
    #[command(flatten)]
    presentation: Presentation,
    /// Stop after K solutions
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    #[arg(value_parser = values::any_whole_number)]
    limit: Option<u64>,
    /// Draw K solutions independently and uniformly at random. It takes a few times as long as a
    /// count
    #[arg(long, value_name = "K", value_parser = values::any_whole_number, allow_negative_numbers = true)]
    random: Option<u64>,
    /// The same seed draws the same solutions on any machine [default: a new one, which is shown]
    #[arg(long, value_name = "S", value_parser = values::any_whole_number, allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Only the fundamental solutions: of those that differ by a rotation or reflection, just the
    /// first
    #[arg(long)]
    unique: bool,
    /// Only those that this turn of the board leaves unchanged
    #[arg(long, value_name = "TURN", ignore_case = true, value_parser = values::one_of::<Turn>())]
    symmetric: Option<Turn>,
    /// Show one board at a time, and ask whether to go on
    #[arg(long, conflicts_with = "output")]
    step: bool,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    verbosity: Verbosity,
    #[command(flatten)]
    givens: Givens,
}

pub fn run(args: &Args) -> Outcome {
    args.refuse_contradictions()?;
    let counter = args.resources.counter()?;
    let board = args.givens.board(args.size, args.verbosity)?;
    let writer = args
        .presentation
        .writer(board.size(), if args.step { Format::Board } else { Format::Columns })?;
    let mut output = args.presentation.open(args.givens.files())?;
    // Otherwise signals keep their usual effect, which also ends a write that is stuck.
    let stop = Stop::default();
    if output.has_draft() {
        stop.also_on_signals()?;
    }

    let counter = counter.cancel_with(stop.cancel.clone());
    let summary = match args.random {
        Some(count) => args.draw(count, counter, &board, writer, &mut output),
        None => args.list(counter, &board, writer, &mut output).map(Some),
    };
    let summary = match summary {
        Err(Error::Write { kind, message, .. }) => {
            Err(output.failure(&std::io::Error::new(kind, message)))
        }
        Err(Error::SheetFull(most)) if args.random.is_some() => Err(Failure::usage(format!(
            "an svg sheet holds at most {most} boards; ask --random for fewer"
        ))),
        summary => stop.explain(summary, "the output file is as it was"),
    }?;
    let size = board.size();
    let none = || format!("no solution exists for this {size}×{size} board");
    let summary = summary.ok_or_else(|| Failure::No((!args.verbosity.quiet).then(none)))?;
    output.finish()?;

    let given = if args.givens.is_any() { board.summary() + ": " } else { String::new() };
    args.verbosity.note(format_args!("{given}{summary}"));
    Ok(())
}

impl Args {
    fn refuse_contradictions(&self) -> Outcome {
        let is_one_document =
            matches!(self.presentation.format(), Some(Format::Json | Format::Svg));
        let is_random = self.random.is_some();
        refuse_any(&[
            (self.unique && self.givens.is_any(), UNIQUE_NEEDS_EMPTY),
            (
                self.step && is_one_document,
                "--step cannot show a json or svg document a board at a time",
            ),
            (
                is_random && self.limit.is_some(),
                "--random already says how many solutions to list; leave --limit out",
            ),
            (
                is_random && (self.unique || self.symmetric.is_some()),
                "--random draws from all of a board's solutions, so it takes no --unique or --symmetric",
            ),
            (
                self.seed.is_some() && !is_random,
                "--seed needs --random, since a plain list is always in the same order",
            ),
            (
                self.resources.memory.is_some() && !is_random,
                "--memory needs --random, since a plain list keeps only a few solutions at a time",
            ),
        ])
    }

    /// Writes the solutions in order, and returns a few words about them.
    fn list(
        &self,
        counter: Counter,
        board: &Board,
        writer: Writer,
        output: &mut Output,
    ) -> Result<String, Error> {
        let is_shown = output.is_terminal() || self.step;
        let progress = if is_shown { ProgressMode::None } else { self.verbosity.progress };
        let meter = Meter::start(Verbosity { progress, ..self.verbosity }, "subtrees");
        let listing = counter.on_progress(meter.observer()).list(board);
        let listing = self.limit.into_iter().fold(listing, Listing::limit);
        let listing = if self.unique { listing.unique() } else { listing };
        let listing = self.symmetric.into_iter().fold(listing, Listing::symmetric);
        let listed = if self.step {
            let mut steps = Steps { writer, output, shown: 0 };
            let mut listed: Listed =
                listing.in_order(SolutionBatch::solutions, |some| steps.show(&some))?;
            listed.solutions = steps.shown;
            listed
        } else {
            listing.write(writer, output)?
        };

        let unique = if self.unique { "unique " } else { "" };
        let symmetric = if self.symmetric.is_some() { "symmetric " } else { "" };
        let ending = if listed.is_all { "" } else { " listed; there may be more" };
        Ok(plural(listed.solutions, &format!("{unique}{symmetric}solution")) + ending)
    }

    /// Writes random solutions, and returns a few words about them, unless the board has none.
    fn draw(
        &self,
        count: u64,
        counter: Counter,
        board: &Board,
        writer: Writer,
        output: &mut Output,
    ) -> Result<Option<String>, Error> {
        writer.check_room(count)?;
        let seed = self.seed.unwrap_or_else(values::new_seed);
        if self.seed.is_none() {
            // Even -q shows it, since the same solutions could not be had again without it.
            say(match self.verbosity.progress {
                ProgressMode::Json => format!(r#"{{"seed":"{seed}"}}"#),
                _ => format!("drawing with --seed {seed}"),
            });
        }
        let meter = Meter::start(self.verbosity, "units");
        let solutions = counter.on_progress(meter.observer()).sample(board, count, seed)?;
        drop(meter);
        if solutions.is_empty() && count > 0 {
            return Ok(None);
        }
        let mut shown = count;
        if self.step {
            let mut steps = Steps { writer, output, shown: 0 };
            let _ = steps.show(&solutions)?;
            shown = steps.shown;
        } else {
            writer.write_sample(&solutions, board, seed, output)?;
        }
        Ok(Some(plural(shown, "random solution")))
    }
}

/// Shows one board at a time, and asks before each further one.
struct Steps<'a> {
    writer: Writer,
    output: &'a mut Output,
    shown: u64,
}

impl Steps<'_> {
    fn show(&mut self, solutions: &[Solution]) -> Result<ControlFlow<()>, Error> {
        let Self { writer, output, shown } = self;
        for solution in solutions {
            if *shown > 0 && !wants_more(*shown) {
                return Ok(ControlFlow::Break(()));
            }
            let mut text = if *shown == 0 { writer.header() } else { writer.separator().into() };
            text.extend(writer.entry(solution));
            output.write_all(&text)?;
            *shown += 1;
        }
        Ok(ControlFlow::Continue(()))
    }
}

fn wants_more(shown: u64) -> bool {
    let _ = write!(std::io::stderr(), "That was solution {shown}. Another? [Y/n] ");
    let mut answer = Vec::new();
    let is_ended =
        std::io::stdin().lock().read_until(b'\n', &mut answer).is_err() || answer.is_empty();
    if is_ended {
        say("");
    }
    !is_ended && !matches!(answer.trim_ascii().first(), Some(b'n' | b'N' | b'q' | b'Q'))
}
