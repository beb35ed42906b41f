//! Boards, and their solutions.

use std::sync::Mutex;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use queens::notation::Writer;
use queens::{Cancel, Fault, Solution, Square};

use crate::errors::exception;
use crate::worker::{Worker, attend};

type Pair = (usize, usize);

#[derive(FromPyObject)]
enum Spot {
    Name(String),
    Pair(Pair),
}

#[pyclass(frozen)]
pub struct Board(pub queens::Board);

#[pymethods]
impl Board {
    #[new]
    fn new(size: usize, place: Vec<Spot>, block: Vec<Spot>) -> PyResult<Self> {
        let board = queens::Board::new(size).map_err(exception)?;
        let squares = |argument: &str, spots: Vec<Spot>| {
            let square = |spot| match spot {
                Spot::Pair((row, column)) => Ok(Square::new(row, column)),
                Spot::Name(name) => board
                    .square(&name)
                    .map_err(|error| PyValueError::new_err(format!("{argument}: {error}"))),
            };
            spots.into_iter().map(square).collect::<PyResult<Vec<_>>>()
        };
        let (queens, blocked) = (squares("place", place)?, squares("block", block)?);
        board.given(queens, blocked).map(Self).map_err(exception)
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[pyclass(frozen)]
pub struct Solutions {
    rest: Mutex<queens::Solutions>,
    cancel: Cancel,
}

#[pymethods]
impl Solutions {
    #[new]
    fn new(board: &Board, unique: bool, turn: Option<&str>) -> PyResult<Self> {
        let cancel = Cancel::new();
        let rest = match turn.map(str::parse).transpose().map_err(exception)? {
            Some(turn) => queens::Solutions::symmetric(&board.0, turn, cancel.clone()),
            None => queens::Solutions::new(&board.0, cancel.clone()),
        };
        let rest = if unique { rest.unique() } else { rest };
        Ok(Self { rest: Mutex::new(rest), cancel })
    }

    /// The next solution, with any that were found along with it. None are left if it is empty.
    fn some_more(&self, py: Python<'_>) -> PyResult<Vec<Vec<u32>>> {
        let search = || {
            let rest = &mut *self.rest.lock().expect("a search panicked");
            let first = rest.next();
            let ready = rest.size_hint().0;
            first.into_iter().chain(rest.take(ready)).map(columns).collect()
        };
        attend(py, &self.cancel, search, |_| Ok(()))
    }
}

fn columns(solution: Solution) -> Vec<u32> {
    solution.columns().into()
}

/// The solutions' columns, end to end. Too many are a MemoryError, whoever set the budget.
#[pyfunction]
pub fn solutions_bytes<'py>(
    py: Python<'py>,
    worker: &Worker,
    board: &Board,
    unique: bool,
    turn: Option<&str>,
    limit: Option<u64>,
) -> PyResult<Bound<'py, PyByteArray>> {
    let bytes = worker.run(py, |counter, _| {
        let listing = limit.into_iter().fold(counter.list(&board.0), queens::Listing::limit);
        let listing = if unique { listing.unique() } else { listing };
        let turn = turn.map(str::parse).transpose()?;
        let listing = turn.into_iter().fold(listing, queens::Listing::symmetric);
        // For a moment the array and the vector that it is copied from are both there.
        let gathered = listing.gather(2 * board.0.size(), |batch| {
            batch.iter().flatten().map(|&column| column as u8).collect()
        });
        Ok(gathered)
    })?;
    let bytes = bytes.map_err(exception)?;
    PyByteArray::new_with(py, bytes.len(), |array| {
        array.copy_from_slice(&bytes);
        Ok(())
    })
}

#[pyfunction]
pub fn sample(
    py: Python<'_>,
    worker: &Worker,
    board: &Board,
    count: u64,
    seed: u64,
) -> PyResult<Vec<Vec<u32>>> {
    let drawn = worker.run(py, |counter, _| counter.sample(&board.0, count, seed))?;
    Ok(drawn.into_iter().map(columns).collect())
}

#[pyfunction]
pub fn solve(
    py: Python<'_>,
    worker: &Worker,
    size: usize,
    board: Option<&Board>,
) -> PyResult<Option<Vec<u32>>> {
    let found = worker.run(py, |counter, _| match board.filter(|board| !board.is_empty()) {
        Some(board) => counter.complete(&board.0),
        None => queens::solve(size),
    });
    Ok(found?.map(columns))
}

/// The two queens that attack each other, or the one that is off the board, or none.
#[pyfunction]
pub fn fault(py: Python<'_>, columns: Vec<u32>) -> Vec<Pair> {
    let queens = match py.detach(|| Solution::new(columns)) {
        Ok(_) => vec![],
        Err(Fault::Attack(one, other)) => vec![one, other],
        Err(Fault::OffBoard(queen)) => vec![queen],
        Err(_) => unreachable!("every row has a queen"),
    };
    queens.into_iter().map(|queen| (queen.row, queen.column)).collect()
}

/// A solution in one of the command's formats, with rows and columns numbered from 0.
#[pyfunction]
pub fn draw(columns: Vec<u32>, format: &str) -> PyResult<String> {
    let writer = format.parse().and_then(|format| Writer::new(format, columns.len()));
    let solution = Solution::new(columns).map_err(|fault| {
        let fault = fault.in_words(|queen| format!("({}, {})", queen.row, queen.column));
        PyValueError::new_err(format!("this is no solution: {fault}"))
    })?;
    let text = writer.map_err(exception)?.zero_based().document(&solution, None);
    Ok(String::from_utf8_lossy(&text).trim_end().into())
}

/// None for what is no solution, or is too large to draw.
#[pyfunction]
pub fn picture(columns: Vec<u32>) -> Option<String> {
    queens::notation::picture(&Solution::new(columns).ok()?).ok()
}
