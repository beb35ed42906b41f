//! `queens list`.

use std::io::{BufRead, Write};
use std::ops::ControlFlow;

use crate::board::is_least_of_class;
use crate::cli::failure::{Failure, Outcome, UNIQUE_NEEDS_EMPTY, refuse_any};
use crate::cli::meter::Meter;
use crate::cli::options::{Givens, KernelChoice, Presentation, Threads};
use crate::cli::output::Output;
use crate::cli::stop::Stop;
use crate::cli::values::{self, plural};
use crate::cli::voice::{ProgressMode, Voice};
use crate::list::{self, Found};
use crate::notation::{self, Format, Notation, Selection};
use crate::{Board, Progress};

/// The boards on a sheet, unless `--limit` asks for more, and the most that it may ask for.
const SHEET: u64 = 1000;
const LARGEST_SHEET: u64 = 100_000;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens list 8                           92 lines, each row's column
  queens list 8 --format board --limit 1  the first one, drawn
  queens list 8 --step                    one at a time
  queens list 8 --unique --format svg -o twelve.svg
  queens list 8 --place b4,d5             the completions of a partial board")]
pub struct Args {
    /// The size of the board, 0 to 32
    #[arg(value_name = "N", value_parser = values::size, allow_negative_numbers = true)]
    size: Option<usize>,
    #[command(flatten)]
    presentation: Presentation,
    /// Stop after K solutions
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| text.parse::<u64>().map_err(|_| "it must be a whole number, 0 or more"))]
    limit: Option<u64>,
    /// Only the least of each class of rotations and reflections
    #[arg(long)]
    unique: bool,
    /// Show one board at a time, and ask whether to go on
    #[arg(long, conflicts_with = "output")]
    step: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    kernel: KernelChoice,
    #[command(flatten)]
    voice: Voice,
    #[command(flatten)]
    givens: Givens,
}

pub fn run(args: &Args) -> Outcome {
    let is_one_document = matches!(args.presentation.format, Some(Format::Json | Format::Svg));
    refuse_any(&[
        (args.unique && args.givens.is_any(), UNIQUE_NEEDS_EMPTY),
        (
            args.step && is_one_document,
            "--step cannot show a json or svg document a board at a time",
        ),
    ])?;
    let board = args.givens.board(args.size, args.voice)?;
    let notation = args.presentation.notation(
        board.size(),
        if args.step { Format::Board } else { Format::Columns },
        args.voice,
    )?;
    let mut output = Output::open(args.presentation.output.as_deref())?;
    // Otherwise signals keep their usual effect, which also ends a write that is stuck.
    let stop = Stop::default();
    if output.has_draft() {
        stop.also_on_signals()?;
    }

    let is_shown = output.is_terminal() || args.step;
    let voice = Voice {
        progress: if is_shown { ProgressMode::None } else { args.voice.progress },
        ..args.voice
    };
    let listing = Listing { args, board: &board, stop: &stop, voice };
    let tally = match notation.format {
        Format::Svg => listing.draw(notation, &mut output),
        _ if args.step => listing.step(notation, &mut output),
        _ => listing.write(notation, &mut output),
    }?;
    output.finish()?;

    let given = if args.givens.is_any() { board.summary() + ": " } else { String::new() };
    let noun = if args.unique { "unique solution" } else { "solution" };
    let ending = if tally.is_all { "" } else { " listed; there may be more" };
    args.voice.note(format_args!("{given}{}{ending}", plural(tally.solutions, noun)));
    Ok(())
}

struct Tally {
    solutions: u64,
    is_all: bool,
}

struct Listing<'a> {
    args: &'a Args,
    board: &'a Board,
    stop: &'a Stop,
    voice: Voice,
}

impl Listing<'_> {
    fn write(&self, notation: Notation, output: &mut Output) -> Outcome<Tally> {
        let render = |found: &Found| {
            let mut text = Vec::new();
            for columns in found.iter() {
                text.extend(notation.separator());
                notation.write(&mut text, columns);
            }
            text
        };
        output.write(&notation.header())?;
        let mut unwanted = notation.separator().len();
        let tally = self.search(self.args.limit, render, |text| {
            output.write(&text[std::mem::take(&mut unwanted)..]).map(ControlFlow::Continue)
        })?;
        output.write(notation.footer(tally.solutions == 0)).map(|()| tally)
    }

    fn step(&self, notation: Notation, output: &mut Output) -> Outcome<Tally> {
        let mut shown = 0;
        let mut tally = self.search(self.args.limit, Found::solutions, |solutions| {
            for solution in solutions {
                if shown > 0 && !wants_more(shown) {
                    return Ok(ControlFlow::Break(()));
                }
                let mut text =
                    if shown == 0 { notation.header() } else { notation.separator().into() };
                notation.write(&mut text, solution.columns());
                output.write(&text)?;
                shown += 1;
            }
            Ok(ControlFlow::Continue(()))
        })?;
        tally.solutions = shown;
        Ok(tally)
    }

    fn draw(&self, notation: Notation, output: &mut Output) -> Outcome<Tally> {
        let (mut all, most) =
            (Vec::new(), if self.args.limit.is_some() { LARGEST_SHEET } else { SHEET });
        let limit = self.args.limit.unwrap_or(u64::MAX).min(most + 1);
        let tally = self.search(Some(limit), Found::solutions, |solutions| {
            all.extend(solutions);
            Ok(ControlFlow::Continue(()))
        })?;
        if tally.solutions > most {
            return Err(Failure::usage(format!(
                "that is over {most} boards for one sheet; pass --limit {most} or less"
            )));
        }
        let selection = Selection::Listed { is_all: tally.is_all, is_unique: self.args.unique };
        output
            .write(notation::sheet(notation.size, Some(self.board), &all, selection).as_bytes())
            .map(|()| tally)
    }

    /// Has the workers `render` up to `limit` solutions, some at a time, for `accept` to take in
    /// order.
    fn search<T: Send>(
        &self,
        limit: Option<u64>,
        render: impl Fn(&Found) -> T + Sync,
        mut accept: impl FnMut(T) -> Outcome<ControlFlow<()>> + Send,
    ) -> Outcome<Tally> {
        let (vectors, limit) = (self.args.kernel.vectors()?, limit.unwrap_or(u64::MAX));
        if limit == 0 {
            return Ok(Tally { solutions: 0, is_all: false });
        }
        let mut board = self.board.clone();
        if self.args.unique {
            // A first queen right of the middle has a lesser mirror image.
            (board.size().div_ceil(2)..board.size())
                .try_for_each(|column| board.block(crate::Square::new(0, column)).map(drop))?;
        }
        let prepare = |mut found: Found| {
            if self.args.unique {
                found.retain(is_least_of_class);
            }
            (render(&found), found)
        };

        let meter = Meter::start(self.voice, "subtrees");
        let (show, mut solutions) = (meter.observer(), 0);
        let take = |(mut rendered, mut found): (T, Found), progress: Progress| {
            if found.len() as u64 > limit - solutions {
                found.truncate((limit - solutions) as usize);
                rendered = render(&found);
            }
            solutions += found.len() as u64;
            show(Progress {
                fraction: progress.fraction.max(solutions as f64 / limit as f64),
                ..progress
            });
            match if found.len() == 0 { Ok(ControlFlow::Continue(())) } else { accept(rendered) } {
                Ok(ControlFlow::Continue(())) if solutions < limit => ControlFlow::Continue(()),
                other => ControlFlow::Break(other.map(drop)),
            }
        };
        let listed = self
            .args
            .threads
            .install(|| Ok(list::in_order(&board, vectors, &self.stop.cancel, prepare, take)))?;
        let ending = self.stop.explain(listed, "the output file is as it was")?.break_value();
        Ok(Tally { solutions, is_all: ending.transpose()?.is_none() })
    }
}

fn wants_more(shown: u64) -> bool {
    let _ = write!(std::io::stderr(), "That was solution {shown}. Another? [Y/n] ");
    let mut answer = Vec::new();
    let is_ended =
        std::io::stdin().lock().read_until(b'\n', &mut answer).is_err() || answer.is_empty();
    if is_ended {
        crate::cli::voice::say("");
    }
    !is_ended && !matches!(answer.trim_ascii().first(), Some(b'n' | b'N' | b'q' | b'Q'))
}
