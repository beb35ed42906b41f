//! One colour's count for every shape of a tile.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16};

use super::shapes::{Case, Sets, Shapes};
use super::spare::Spares;
use super::tactics::ColourTactics;
use crate::bits;
use crate::cancel::Stoppable;
use crate::checkerboard::colour::{
    Cell, Chunk, Executor, Forest, Grid, Lattice, Matrix, Pages, SATURATED, STRIP, plain,
};

/// With so many, little time is lost in waiting for the last.
const TASKS_PER_WORKER: usize = 8;

/// A row for each shape of the rows, and a column for each shape of the columns.
pub(super) struct Counts {
    pub rows: Shapes,
    pub columns: Shapes,
    /// Rows with a strip to spare, and then one of zeros.
    pub small: Pages<u16>,
    stride: usize,
    /// By row and column, the counts that are [`SATURATED`] there, counted again.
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
        (executor, spares): (&Executor, &Spares),
        size: usize,
        shapes: [Shapes; 2],
        tactics: &ColourTactics,
        ceiling: u16,
    ) -> Stoppable<Self> {
        let stride = shapes[1].len().next_multiple_of(STRIP) + STRIP;
        let mut small = spares.take((shapes[0].len() + 1) * stride);
        let stale = |counts| Mutex::new(Row { counts, is_stale: true });
        let rows = small.chunks_mut(stride).take(shapes[0].len() + 1).map(stale).collect();
        let writer = Writer { executor, rows, large: Mutex::default(), ceiling };
        let mut last_tree = None;
        for quarter in Quarter::all(size, &shapes) {
            let mut forest = Forest::new(quarter.sliced(), tactics.limits);
            let streamed = quarter.streamed();
            while let Some((tree, cells)) = forest.next_tree(executor, &mut last_tree)? {
                let chunks = streamed.chunks(tactics.limits.streamed_chunk);
                let parts = (TASKS_PER_WORKER * executor.workers()).div_ceil(chunks.len());
                executor.each(chunks, |chunk| {
                    let add = |matrix: &Matrix| writer.add(&quarter, &cells, &chunk, matrix);
                    streamed.stream(executor, &chunk, (tree, cells.len()), parts, add)
                })?;
            }
        }
        let large = writer.finish();
        let [rows, columns] = shapes;
        Ok(Self { rows, columns, small, stride, large })
    }

    pub fn row(&self, row: usize) -> &[u16] {
        &self.small[row * self.stride..][..self.stride]
    }

    pub fn zeros(&self) -> &[u16] {
        self.row(self.rows.len())
    }

    pub fn get(&self, row: usize, column: usize) -> u64 {
        match self.row(row)[column] {
            SATURATED => self.large[&[row, column]],
            count => count.into(),
        }
    }
}

/// A row of counts is cleared just before its first use, so that it comes into the cache only once.
struct Row<'a> {
    counts: &'a mut [u16],
    is_stale: bool,
}

impl Row<'_> {
    fn clear_if_stale(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            self.counts.fill(0);
        }
    }
}

/// Gathers the workers' matrices.
struct Writer<'a> {
    executor: &'a Executor<'a>,
    rows: Vec<Mutex<Row<'a>>>,
    large: Mutex<BTreeMap<[usize; 2], u64>>,
    ceiling: u16,
}

impl Writer<'_> {
    /// `matrix` has counts of the sliced `cells` against the streamed `chunk`.
    fn add(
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
            let mut locked = self.rows[row].lock().expect("a worker panicked");
            locked.clear_if_stale();
            let to = &mut *locked.counts;
            let first = sliced_row * width;
            let columns = cells.start.max(first) - first..cells.end.min(first + width) - first;
            let start = |column| quarter.columns.shape(column, chunk.columns.start);
            // A row of the matrix ends in zeros, so whole strips can be added.
            let length = chunk.columns.len().next_multiple_of(STRIP);
            let peak = dispatch!(self.executor.vectors.level, simd => {
                let mut peak = u16x16::splat(simd, 0);
                for column in columns.clone() {
                    let counts = matrix.rows_from(first + column - cells.start)[..length].as_chunks().0;
                    for (sums, counts) in to[start(column)..][..length].as_chunks_mut().0.iter_mut().zip(counts) {
                        let sum = u16x16::load_array_ref(simd, sums).saturating_add(u16x16::load_array_ref(simd, counts));
                        peak = peak.max(sum);
                        *sums = *sum;
                    }
                }
                peak.reduce_max()
            });
            for column in columns.filter(|_| peak >= self.ceiling) {
                for (place, streamed) in (start(column)..).zip(chunk.columns.clone()) {
                    if to[place] >= self.ceiling {
                        to[place] = SATURATED;
                        self.recount(
                            [row, place],
                            sliced.cell(sliced_row, column),
                            quarter.streamed().cell(chunk.row, streamed),
                        )?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Clears the rows that nothing was added to, and returns the large counts.
    fn finish(self) -> BTreeMap<[usize; 2], u64> {
        for row in self.rows {
            row.into_inner().expect("a worker panicked").clear_if_stale();
        }
        self.large.into_inner().expect("a worker panicked")
    }

    fn recount(&self, place: [usize; 2], sliced: Cell, streamed: Cell) -> Stoppable<()> {
        let large = || self.large.lock().expect("a worker panicked");
        if large().contains_key(&place) {
            return Ok(());
        }
        let count = plain::count(sliced, streamed, self.executor.cancel)?;
        large().insert(place, count);
        Ok(())
    }
}
