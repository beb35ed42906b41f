//! `queens audit`.

use queens::Audit;
use serde::Serialize;

use crate::cli::failure::{Outcome, refuse_any};
use crate::cli::givens::Givens;
use crate::cli::options::Resources;
use crate::cli::output::{print, print_json};
use crate::cli::values;

#[derive(clap::Args)]
#[command(mut_args(|flag| {
    // A partial board is parsed only so that its refusal can say why.
    let is_refused = flag.get_help_heading() == Some("Partial boards");
    flag.hide(is_refused)
}))]
#[command(after_help = "\
Examples:
  queens audit 8 --term 1010,1010,1100,1100    136
  queens audit 22                              how many pieces there are
  queens audit 22 --piece 4000                 its terms, weights and values

docs/verifying.md defines a term.")]
pub struct Args {
    /// The size of the empty board, 4 to 32
    #[arg(value_name = "N", value_parser = values::size, allow_negative_numbers = true)]
    size: usize,
    /// Compute one partial sum, or term. It is named by four strings of 0 and 1, which say where
    /// queens stand
    #[arg(long, value_name = "A,B,C,D", conflicts_with = "piece")]
    term: Option<String>,
    /// Compute every term of this piece, from 0, and print a JSON object for each
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    piece: Option<u64>,
    #[command(flatten)]
    resources: Resources,
    /// Print nothing but the result and errors
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    givens: Givens,
}

#[derive(Serialize)]
struct PlanJson {
    n: usize,
    plan_version: u32,
    pieces: u64,
    units: String,
    units_per_piece: u64,
}

#[derive(Serialize)]
struct TermJson {
    term: String,
    weight: String,
    value: String,
}

pub fn run(args: &Args) -> Outcome {
    refuse_any(&[(args.givens.is_any(), "only an empty board has terms to audit")])?;
    let audit = Audit::new(args.size)?;
    let counter = args.resources.counter()?;
    match (&args.term, args.piece) {
        (Some(term), _) => print(audit.term(term, &counter)?),
        (_, Some(piece)) => {
            let terms = audit.piece(piece, &counter)?;
            terms.into_iter().try_for_each(|one| {
                let value = one.value.to_string();
                print_json(&TermJson { term: one.term, weight: one.weight.to_string(), value })
            })
        }
        (None, None) => print_json(&PlanJson {
            n: args.size,
            plan_version: 2,
            pieces: audit.pieces(),
            units: audit.units().to_string(),
            units_per_piece: audit.units_per_piece(),
        }),
    }
}
