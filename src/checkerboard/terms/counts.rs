//! The colour count of every shape in a tile, for one colour.
//!
//! They form one large table, with a row for each shape of the rows and a column for each shape of
//! the columns. All workers fill it together. Each streams a list past a tree into a small matrix
//! of its own, which stays in its cache, and then adds that to the table under a lock for each row.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16};
use fearless_simd_macros::simd;

use super::grid_pair::GridPair;
use super::shapes::Shapes;
use super::tactics::ColourTactics;
use crate::cancel::Stoppable;
use crate::checkerboard::colour::{
    Cell, Chunk, Executor, Lent, Limits, Matrix, Pass, SATURATED, STRIP, Tree, TreeSeries, plain,
};
use crate::run::{PerWorker, Report, parts};

/// Work that should take less than this reports its progress once, at the end, since each report
/// takes a lock.
const LONG_SECONDS: f64 = 0.5;

/// What every tile of a run needs.
pub(super) struct Context<'a> {
    pub executor: Executor<'a>,
    matrices: PerWorker<Matrix>,
}

/// A tree, with the pair of grids that it belongs to, and the numbers that its cells have in the
/// sliced grid.
pub(super) struct Sliced<'a> {
    pub grid_pair: &'a GridPair<'a>,
    pub tree: &'a Tree,
    pub cells: Range<usize>,
}

impl<'a> Context<'a> {
    pub fn new(executor: Executor<'a>) -> Self {
        Self { executor, matrices: PerWorker::new() }
    }

    /// Gives its memory back to the system. That takes a while, so the workers share it.
    pub fn release(self) -> Stoppable<()> {
        let crew = self.executor.crew;
        crew.both(|| crew.discard(self.matrices.into_all()), || self.executor.release()).map(drop)
    }

    /// Streams a chunk past a tree, in up to so many `shares` for workers to take. The counts are
    /// the sum of the matrices that `read` is shown.
    pub fn stream(
        &self,
        Sliced { grid_pair, tree, cells }: &Sliced,
        chunk: &Chunk,
        shares: usize,
        read: impl Fn(&Matrix) -> Stoppable<()> + Sync,
    ) -> Stoppable<()> {
        let list = &self.executor.list(&grid_pair.streamed, chunk)?;
        let shares = shares.clamp(1, Limits::most_parts(tree.lanes() / cells.len()));
        self.executor.crew.each(
            parts(0..tree.len, tree.len.div_ceil(shares)).collect(),
            |blocks| {
                self.matrices.with(|matrix| {
                    matrix.reset(cells.len(), list.cells);
                    self.executor.count(&Pass { tree, blocks, list, cells: list.cells }, matrix)?;
                    read(matrix)
                })
            },
        )?;
        Ok(())
    }
}

/// A row for each shape of the rows, and a column for each shape of the columns.
pub(super) struct Counts {
    pub rows: Shapes,
    pub columns: Shapes,
    /// The counts, row by row. Each row is padded so that vector code may read past its end. An
    /// extra row of zeros comes last.
    small: Lent<u16>,
    stride: usize,
    /// The exact values of the counts that are [`SATURATED`] in `small`, by row and column.
    large: BTreeMap<[usize; 2], u64>,
}

impl Counts {
    /// A count of `ceiling` or more is counted again in plain loops. The `cost` of all the counts
    /// is reported bit by bit.
    pub fn new(
        context: &Context,
        shapes: [Shapes; 2],
        tactics: &ColourTactics,
        ceiling: u16,
        cost: f64,
    ) -> Stoppable<Self> {
        let (executor, limits) = (&context.executor, tactics.limits);
        let crew = &executor.crew;
        let stride = shapes[1].len().next_multiple_of(STRIP) + STRIP;
        let mut small = executor.spares.lend((shapes[0].len() + 1) * stride);
        let stale = |counts| Mutex::new(ShapeCounts { counts, is_stale: true });
        let rows = small.chunks_mut(stride).take(shapes[0].len() + 1).map(stale).collect();
        let writer = Writer { executor, rows, large: Mutex::default(), ceiling };
        let grid_pairs = GridPair::all(&shapes);
        let cost_of_one = cost / grid_pairs.iter().map(GridPair::shapes).sum::<usize>() as f64;
        let is_long = cost > LONG_SECONDS;
        let tree_series = grid_pairs.iter().flat_map(|grid_pair| {
            parts(0..grid_pair.sliced.cells(), tactics.cells_in_tree_series)
                .map(move |cells| (grid_pair, cells))
        });
        crew.at_most(
            tactics.trees_at_once,
            tree_series.collect(),
            |(grid_pair, cells), last_tree| {
                let mut tree_series =
                    TreeSeries::new(&grid_pair.sliced, cells, &grid_pair.streamed, limits);
                while let Some((tree, cells)) = tree_series.next_tree(executor, last_tree)? {
                    let sliced = &Sliced { grid_pair, tree, cells };
                    let mut chunks = grid_pair.streamed.chunks(limits.streamed_chunk);
                    // Lists on one set of rows add to the same counts, so they should not run together.
                    chunks.sort_by_key(|chunk| chunk.columns.start);
                    crew.each(chunks, |chunk| {
                        let counts = (sliced.cells.len() * chunk.columns.len()) as f64;
                        let shares = (counts / tactics.counts_in_task).ceil() as usize;
                        context.stream(sliced, &chunk, shares, |matrix| {
                            writer.add(sliced, &chunk, matrix)
                        })?;
                        is_long.then(|| crew.report(Report::Worked(cost_of_one * counts)));
                        Ok(())
                    })?;
                }
                Ok(())
            },
        )?;
        (!is_long).then(|| crew.report(Report::Worked(cost)));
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

/// The counts for one shape of the rows. They are cleared just before their first use, so that they
/// come into the cache only once.
struct ShapeCounts<'a> {
    counts: &'a mut [u16],
    is_stale: bool,
}

impl ShapeCounts<'_> {
    fn clear_if_stale(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            self.counts.fill(0);
        }
    }
}

/// Gathers the workers' matrices.
struct Writer<'a> {
    executor: &'a Executor<'a>,
    rows: Vec<Mutex<ShapeCounts<'a>>>,
    large: Mutex<BTreeMap<[usize; 2], u64>>,
    ceiling: u16,
}

impl Writer<'_> {
    /// `matrix` has counts of the sliced `cells` against the streamed `chunk`.
    fn add(
        &self,
        Sliced { grid_pair, cells, .. }: &Sliced,
        chunk: &Chunk,
        matrix: &Matrix,
    ) -> Stoppable<()> {
        let sliced = &grid_pair.sliced;
        let width = sliced.columns.len();
        for sliced_row in cells.start / width..cells.end.div_ceil(width) {
            let row = grid_pair.rows.shape(sliced_row, chunk.row);
            let mut locked = self.rows[row].lock().expect("a worker panicked");
            locked.clear_if_stale();
            let to = &mut *locked.counts;
            let first = sliced_row * width;
            let columns = cells.start.max(first) - first..cells.end.min(first + width) - first;
            let start = |column| grid_pair.columns.shape(column, chunk.columns.start);
            let rows = columns.clone().map(|column| (first + column - cells.start, start(column)));
            let peak = dispatch!(self.executor.vectors.level, simd => add_rows(simd, matrix, rows, chunk.columns.len(), to));
            for column in columns.filter(|_| peak >= self.ceiling) {
                for (place, streamed) in (start(column)..).zip(chunk.columns.clone()) {
                    if to[place] >= self.ceiling {
                        to[place] = SATURATED;
                        self.recount(
                            [row, place],
                            sliced.cell(sliced_row, column),
                            grid_pair.streamed.cell(chunk.row, streamed),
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
        let count = plain::count(sliced, streamed, self.executor.crew.cancel)?;
        large().insert(place, count);
        Ok(())
    }
}

/// Adds some rows of a matrix to `sums`, each from its own place. Returns the greatest sum.
#[simd]
#[inline(never)]
fn add_rows<S: Simd>(
    simd: S,
    matrix: &Matrix,
    rows: impl Iterator<Item = (usize, usize)>,
    columns: usize,
    sums: &mut [u16],
) -> u16 {
    // A row of the matrix ends in zeros, so whole strips can be added.
    let length = columns.next_multiple_of(STRIP);
    let mut peak = u16x16::splat(simd, 0);
    for (row, place) in rows {
        let counts = matrix.rows_from(row)[..length].as_chunks().0;
        for (sums, counts) in sums[place..][..length].as_chunks_mut().0.iter_mut().zip(counts) {
            let sum = u16x16::load_array_ref(simd, sums)
                .saturating_add(u16x16::load_array_ref(simd, counts));
            peak = peak.max(sum);
            *sums = *sum;
        }
    }
    peak.reduce_max()
}
