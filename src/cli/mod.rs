//! The `queens` command: parse the arguments, run one command, map its failure to an exit code.

mod advice;
mod commands;
mod comparison;
mod failure;
mod file_kind;
mod givens;
mod input;
mod launcher;
mod meter;
mod options;
mod output;
mod presentation;
mod results;
mod stop;
mod table;
mod usage_hints;
pub(crate) mod values;
mod verbosity;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};
use commands::{
    audit, bench, check, compare, count, drop, estimate, list, merge, solve, status, stress,
};
use failure::{Failure, Outcome};

/// Counts, lists and checks N-Queens solutions, on every core
#[derive(Parser)]
#[command(
    name = "queens",
    version = queens::VERSION,
    args_conflicts_with_subcommands = true,
    arg_required_else_help = true,
    max_term_width = 100,
    override_usage = "queens [OPTIONS] <N>\n       queens <COMMAND> [OPTIONS]",
    after_help = "\
Examples:
  queens 18                      count the solutions of the 18×18 board
  queens list 8 --format board   show the 92 solutions of the chessboard
  queens estimate 26             what would counting n = 26 take?
  queens bench                   measure this CPU
  queens help list               more on any command

Exit codes:
  0  done                        3         unfinished
  1  the answer is no            4         a result failed verification
  2  bad usage, input or I/O     128 + S   stopped by signal S, like 130 for SIGINT"
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    count: count::Args,
}

// A command's flags are built only when it is run: all of them take as long as counting n = 12.
// A doc comment on a group of flags would replace the command's summary, so those have plain ones.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Count the solutions; `queens N` is short for this
    Count(count::Args),
    /// List every solution in order, or draw some at random
    List(list::Args),
    /// Print one solution, at once even for a huge board
    Solve(solve::Args),
    /// Check whether placements of queens are solutions
    Check(check::Args),
    /// Estimate how long a count would take, by timing a random sample of it
    Estimate(estimate::Args),
    /// Show how far a saved count has come, and which shards are alive; safe while it runs
    Status(status::Args),
    /// Add up the saved parts of a count, check them, and print the total
    Merge(merge::Args),
    /// Remove suspect or damaged work from checkpoints, so that it is counted again; or undo that
    Drop(drop::Args),
    /// Print the partial sums of a count, so that others can check them
    Audit(audit::Args),
    /// Measure this CPU, on one thread and on many
    Bench(bench::Args),
    /// Compare saved benchmark results with the first of them
    Compare(compare::Args),
    /// Load every core with work whose answers are known, to find one that is faulty or slow
    Stress(stress::Args),
    /// Print completions for a shell
    #[command(
        after_help = "Examples:\n  queens completions bash > ~/.local/share/bash-completion/completions/queens"
    )]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Examples:\n  queens man | man -l -")]
    Man,
}

/// Runs the command that these arguments give, and returns its exit code.
pub fn main(arguments: Vec<OsString>) -> u8 {
    launcher::restart_with_few_arenas();
    stop::survive_file_size_limit();
    let words: Vec<_> = arguments.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let outcome =
        match Cli::try_parse_from(["queens".into()].into_iter().chain(arguments)) {
            Ok(cli) => run(cli.command.unwrap_or(Command::Count(cli.count)), words),
            Err(error) => Err(usage_hints::explain(&Cli::command(), &words, &error)
                .unwrap_or_else(|| error.exit())),
        };
    outcome.map_or_else(Failure::report, |()| 0)
}

fn run(command: Command, words: Vec<String>) -> Outcome {
    match command {
        Command::Count(args) => count::run(&args),
        Command::List(args) => list::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Estimate(args) => estimate::run(&args),
        Command::Status(args) => status::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Drop(args) => drop::run(&args),
        Command::Audit(args) => audit::run(&args),
        Command::Bench(args) => bench::run(&args, words),
        Command::Compare(args) => compare::run(&args),
        Command::Stress(args) => stress::run(&args),
        Command::Completions { shell } => commands::manual::completions(Cli::command(), shell),
        Command::Man => commands::manual::man_page(Cli::command()),
    }
}
