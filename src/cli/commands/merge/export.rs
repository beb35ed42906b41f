//! A finished count as a table, with a row for each piece.

use std::collections::BTreeSet;
use std::path::Path;

use crate::checkpoint::{Attested, Run, Survey};
use crate::cli::failure::{Outcome, refuse_any};
use crate::cli::output::Output;
use crate::cli::table::Table;

/// Fails at once if the export could not be written.
pub fn check_target(path: &Path) -> Outcome {
    Output::open(Some(path))?;
    let is_ckpt = path.extension().is_some_and(|extension| extension == "ckpt");
    refuse_any(&[
        (path == "-", "--export needs a file, since the total goes to standard output"),
        (is_ckpt, "--export writes CSV, but a .ckpt file would be taken for a checkpoint"),
    ])
}

pub fn write(survey: &Survey, path: &Path) -> Outcome {
    let job = &survey.job;
    let board = if job.board.is_empty() { "empty" } else { "partial" };
    let plan = format!("{} {}", job.engine(), job.plan_version());
    let row = |Attested { piece, share, runs, opinions }| {
        let all = |name: fn(&Run) -> &str| {
            Vec::from_iter(BTreeSet::from_iter(runs.iter().map(|run| name(run)))).join("; ")
        };
        vec![
            piece.to_string(),
            share.to_string(),
            all(|run| &run.host),
            all(|run| &run.kernel),
            all(|run| &run.version),
            opinions.to_string(),
            job.board.size().to_string(),
            board.into(),
            plan.clone(),
        ]
    };
    let mut table = Table::new(&[
        "piece", "subtotal", "host", "kernel", "version", "opinions", "n", "board", "plan",
    ]);
    table.0.extend(survey.attested().map(row));
    let mut output = Output::open(Some(path))?;
    output.write((table.csv() + "\n").as_bytes())?;
    output.finish()
}
