//! The native half of `fastqueens`: the library's calls, for `fastqueens/*.py` to dress as Python's.

#[path = "../../src/bench/mod.rs"]
mod bench;
#[path = "../../src/cli/mod.rs"]
mod cli;

mod boards;
mod counts;
mod errors;
mod worker;

/// Runs the `queens` command, and returns its exit code.
#[pyo3::pyfunction]
fn command(py: pyo3::Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| cli::main(arguments))
}

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::boards::{Board, Solutions, draw, fault, picture, sample, solutions_bytes, solve};
    #[pymodule_export]
    use super::command;
    #[pymodule_export]
    use super::counts::{
        count, count_by_square, count_long, count_symmetric, estimate, merge, status, unique_of,
    };
    #[pymodule_export]
    use super::worker::Worker;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
