//! One colour's count for every shape of a tile.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

use super::shapes::{Case, Sets, Shapes};
use super::tactics::ColourTactics;
use crate::bits;
use crate::cancel::Stoppable;
use crate::checkerboard::colour::{Chunk, Executor, Forest, Grid, Lattice, Matrix, Pages, plain};

/// A row for each shape of the rows, and a column for each shape of the columns.
pub(super) struct Counts {
    pub rows: Shapes,
    pub columns: Shapes,
    small: Pages<u16>,
    /// By row and column, the counts that reached the ceiling, counted again.
    large: BTreeMap<[usize; 2], u64>,
}

/// One case of the rows with one of the columns: a grid to slice, and a grid to stream.
pub(super) struct Quarter<'a> {
    rows: &'a Case,
    columns: &'a Case,
    sliced: Lattice,
    streamed: Lattice,
}

impl<'a> Quarter<'a> {
    /// Those that hold any shapes.
    pub fn all(size: usize, [rows, columns]: &'a [Shapes; 2]) -> Vec<Self> {
        let board = vec![bits::first(size); size];
        let lattice =
            |rows: &Sets, columns: &Sets| Lattice::new(&board, rows.parity, columns.parity);
        let pairs = rows
            .cases
            .iter()
            .flat_map(|rows| columns.cases.iter().map(move |columns| (rows, columns)));
        let quarters = pairs.map(|(rows, columns)| Self {
            rows,
            columns,
            sliced: lattice(&rows.sliced, &columns.sliced),
            streamed: lattice(&rows.streamed, &columns.streamed),
        });
        quarters.filter(|quarter| quarter.shapes() > 0).collect()
    }

    pub fn shapes(&self) -> usize {
        self.rows.shapes() * self.columns.shapes()
    }

    pub fn sliced(&self) -> Grid<'_> {
        Grid {
            lattice: &self.sliced,
            rows: &self.rows.sliced.sets,
            columns: &self.columns.sliced.sets,
        }
    }

    pub fn streamed(&self) -> Grid<'_> {
        Grid {
            lattice: &self.streamed,
            rows: &self.rows.streamed.sets,
            columns: &self.columns.streamed.sets,
        }
    }
}

impl Counts {
    /// A count of `ceiling` or more is not trusted.
    pub fn new(
        executor: &Executor,
        size: usize,
        shapes: [Shapes; 2],
        tactics: &ColourTactics,
        ceiling: u16,
    ) -> Stoppable<Self> {
        let mut small = Pages::new(shapes[0].len() * shapes[1].len());
        let rows = small.chunks_mut(shapes[1].len()).map(Mutex::new).collect();
        let writer = Writer { executor, rows, large: Mutex::default(), ceiling };
        for quarter in Quarter::all(size, &shapes) {
            let mut forest = Forest::new(quarter.sliced(), tactics.limits);
            let streamed = quarter.streamed();
            while let Some((tree, cells)) = forest.next_tree(executor)? {
                executor.each(streamed.chunks(tactics.limits.streamed_chunk), |chunk| {
                    let write = |matrix: &Matrix| writer.write(&quarter, &cells, &chunk, matrix);
                    streamed.stream(executor, &chunk, (&tree, cells.len()), write)
                })?;
            }
        }
        let large = writer.large.into_inner().expect("a worker panicked");
        let [rows, columns] = shapes;
        Ok(Self { rows, columns, small, large })
    }

    /// A row, unless some count in it is too large for 16 bits.
    pub fn small_row(&self, row: usize) -> Option<&[u16]> {
        let width = self.columns.len();
        let has_large = self.large.range([row, 0]..[row + 1, 0]).next().is_some();
        (!has_large).then(|| &self.small[row * width..][..width])
    }

    pub fn get(&self, row: usize, column: usize) -> u64 {
        let small = self.small[row * self.columns.len() + column];
        self.large.get(&[row, column]).copied().unwrap_or(small.into())
    }
}

/// Gathers the workers' matrices.
struct Writer<'a> {
    executor: &'a Executor<'a>,
    rows: Vec<Mutex<&'a mut [u16]>>,
    large: Mutex<BTreeMap<[usize; 2], u64>>,
    ceiling: u16,
}

impl Writer<'_> {
    /// `matrix` has the counts of the sliced `cells` against the streamed `chunk`.
    fn write(
        &self,
        quarter: &Quarter,
        cells: &Range<usize>,
        chunk: &Chunk,
        matrix: &Matrix,
    ) -> Stoppable<()> {
        let sliced = quarter.sliced();
        let width = sliced.columns.len();
        for sliced_row in cells.start / width..cells.end.div_ceil(width) {
            let row = quarter.rows.shape(sliced_row, chunk.row);
            let mut to = self.rows[row].lock().expect("a worker panicked");
            let first = sliced_row * width;
            for cell in cells.start.max(first)..cells.end.min(first + width) {
                let counts = &matrix.rows_from(cell - cells.start)[..chunk.columns.len()];
                let start = quarter.columns.shape(cell - first, chunk.columns.start);
                to[start..][..counts.len()].copy_from_slice(counts);
                if !counts.iter().fold(false, |any, &count| any | (count >= self.ceiling)) {
                    continue;
                }
                for (index, _) in
                    counts.iter().enumerate().filter(|&(_, &count)| count >= self.ceiling)
                {
                    let one = sliced.cell(sliced_row, cell - first);
                    let other = quarter.streamed().cell(chunk.row, chunk.columns.start + index);
                    let count = plain::count(one, other, self.executor.cancel)?;
                    self.large
                        .lock()
                        .expect("a worker panicked")
                        .insert([row, start + index], count);
                }
            }
        }
        Ok(())
    }
}
