//! What plan 4 adds, to count by the column of the top row's queen.
//!
//! The top row is always among the pivot's rows, and so in the tree. We split each stored cell into
//! several, one for each column in which the top queen can stand. The tests are the same as for a
//! total, and only the matrix has more rows. On an odd board the bottom row is split too, since it
//! stands for the top row of the board upside down. The top and bottom rows are the *edges*.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16, u32x8, u64x4};
use fearless_simd_macros::simd;

use super::join::MatrixRows;
use super::lattices::Lattices;
use super::pivot_batch::{Context, PivotBatch};
use crate::bits;
use crate::board::{ByColour, Colour};
use crate::cancel::{Cancel, Stoppable};
use crate::checkerboard::colour::{Chunk, Matrix, SATURATED, STRIP, Tree, plain};
use crate::plan::Subtotal;
use crate::plan::checkerboard_1::Set;
use crate::plan::checkerboard_4::{Edge, MOST_IN_CHUNK, entry};
use crate::simd::{load, store, transposed_strips};

/// Below this, the 16 products that meet in a lane add up to less than 2^32.
const SMALL: u16 = 1 << 14;

/// One pivot's section of a colour's matrix. A pivot has a section for each edge that this colour
/// holds, or else one section that is not split.
#[derive(Clone, Copy)]
struct Section<'a> {
    pivot: &'a Set,
    colour: Colour,
    /// The place of the recorded row among the rows of the pivot's parity.
    line: Option<usize>,
    first_row: usize,
    /// The rows for each sliced cell.
    split: usize,
}

impl<'a> PivotBatch<'a> {
    fn sections(
        &self,
        context: &Context,
        colour: Colour,
    ) -> impl Iterator<Item = Section<'a>> + use<'a> {
        let inset = context.lattices.inset;
        let (cells, mut end) = (self.sliced_cells(colour).len(), 0);
        let edges_of = move |pivot: &'a Set| {
            let held =
                Edge::of(pivot).iter().filter(move |edge| edge.colour(pivot, inset) == colour);
            let unsplit = held.clone().next().is_none().then_some(None);
            held.map(move |edge| Some(edge.line(pivot, inset)))
                .chain(unsplit)
                .map(move |line| (pivot, line))
        };
        self.pivots.iter().flat_map(edges_of).map(move |(pivot, line)| {
            let split = line.map_or(1, |_| bits::len(pivot.of(colour)));
            end += split * cells;
            Section { pivot, colour, line, first_row: end - split * cells, split }
        })
    }

    pub fn split_rows(&self, context: &Context, colour: Colour) -> usize {
        self.sections(context, colour)
            .map(|section| section.split * self.sliced_cells(colour).len())
            .sum()
    }

    pub fn slice_split(&self, context: &Context, colour: Colour) -> Stoppable<Tree> {
        let (executor, cells) = (&context.executor, self.sliced_cells(colour));
        let lists = executor.crew.each(self.sections(context, colour).collect(), |section| {
            let grid = context.lattices.sliced(colour, &[*section.pivot], cells);
            let whole = executor.list(&grid, &Chunk { row: 0, columns: 0..cells.len() })?;
            let columns = grid.columns.iter().copied();
            let above =
                section.line.map(|line| bits::len(section.pivot.of(colour) & bits::first(line)));
            // A list numbers its queens from the last row up.
            let mut list = match above {
                Some(above) if context.lattices.is_upside_down => whole.split(above, columns),
                Some(above) => whole.split(section.split - 1 - above, columns),
                None => whole,
            };
            list.number_from(section.first_row);
            Ok(list)
        })?;
        executor.grow(lists, self.tallies[colour], &self.streamed(context, colour))
    }

    /// For each column, the sum of weight × black × white over the batch's keys and their
    /// edges.
    pub fn join_split(
        &self,
        context: &Context,
        even_rows: &Set,
        matrices: &ByColour<Matrix>,
    ) -> Stoppable<Subtotal> {
        let (executor, size) = (&context.executor, self.size());
        let mut row = vec![0; size];
        for colour in [Colour::Black, Colour::White] {
            for own in self.sections(context, colour).filter(|section| section.line.is_some()) {
                let is_beside = |other: &Section| std::ptr::eq(other.pivot, own.pivot);
                let other = self
                    .sections(context, colour.other())
                    .find(is_beside)
                    .expect("each has a block");
                let [own, other] = [own, other].map(|section| Side {
                    section,
                    cells: self.sliced_cells(section.colour),
                    part: MatrixRows::new(&matrices[section.colour], section.first_row),
                });
                let sums = match dispatch!(executor.vectors.level, simd => own.join_small(simd, &other))
                {
                    Some(sums) => sums,
                    None => own.join_any(&other, even_rows, size, executor.crew.cancel)?,
                };
                for (column, &sum) in sums.iter().enumerate().filter(|(_, sum)| **sum > 0) {
                    let (index, times) = entry(on_board(colour, column), size);
                    row[index] += times * sum;
                }
            }
        }
        Ok(row.into_iter().collect())
    }

    fn size(&self) -> usize {
        self.tile.class.queens.black + self.tile.class.queens.white
    }
}

/// The board's number for a column of a colour's sliced lattice. The top left square is black.
fn on_board(colour: Colour, column: usize) -> usize {
    2 * column + usize::from(colour == Colour::White)
}

/// The counts in one section: `split` rows for each of its cells, and a column for each cell of the
/// other colour's section.
struct Side<'a> {
    section: Section<'a>,
    cells: &'a [Set],
    part: MatrixRows<'a>,
}

impl Side<'_> {
    /// The sums by the lattice's column of this side's edge queen, unless a count is too large for
    /// vectors.
    #[simd]
    fn join_small<S: Simd>(&self, simd: S, other: &Self) -> Option<[u128; 16]> {
        let (zero, padded) = (u16x16::splat(simd, 0), other.cells.len().next_multiple_of(STRIP));
        let mut transposed = [[0; MOST_IN_CHUNK]; STRIP];
        let (mut sums, mut peak) = ([u64x4::splat(simd, 0); 16], zero);
        let mut rows = self.part.counts.chunks(self.part.stride);

        for (first, strip) in (0..).step_by(STRIP).zip(self.cells.chunks(STRIP)) {
            // The other colour's counts for this strip: added up, weighted, and transposed.
            for (start, cells) in (0..).step_by(STRIP).zip(other.cells.chunks(STRIP)) {
                let mut square = [zero; STRIP];
                for ((cell, set), count) in (start..).zip(cells).zip(&mut square) {
                    for row in cell * other.section.split..(cell + 1) * other.section.split {
                        *count = count.saturating_add(load::<S, u16x16<S>>(
                            simd,
                            other.part.counts,
                            row * other.part.stride + first,
                        ));
                    }
                    if set.copies == 2 {
                        *count = count.saturating_add(*count);
                    }
                    peak = peak.max(*count);
                }
                for (row, counts) in transposed.iter_mut().zip(transposed_strips(square)) {
                    store(counts, row, start);
                }
            }
            for (set, others) in strip.iter().zip(&transposed) {
                for (column, own) in bits::members(set.of(self.section.colour)).zip(&mut rows) {
                    let mut products = u32x8::splat(simd, 0);
                    for (own, others) in
                        own[..padded].as_chunks().0.iter().zip(others.as_chunks().0)
                    {
                        let own = u16x16::load_array_ref(simd, own);
                        let others = u16x16::load_array_ref(simd, others).cast_signed();
                        peak = peak.max(own);
                        products += own.cast_signed().pairwise_dot_product(others).cast_unsigned();
                    }
                    sums[column] += products.pairwise_widening_add() << (set.copies - 1);
                }
            }
        }
        let mut totals = [0; 16];
        for (total, sum) in totals.iter_mut().zip(sums) {
            *total = sum.reduce_sum().into();
        }
        (peak.reduce_max() < SMALL).then_some(totals)
    }

    /// The same sums in plain loops.
    fn join_any(
        &self,
        other: &Self,
        even_rows: &Set,
        size: usize,
        cancel: &Cancel,
    ) -> Stoppable<[u128; 16]> {
        let mut sums = [0; 16];
        for (ours, own_set) in self.cells.iter().enumerate() {
            for (theirs, other_set) in other.cells.iter().enumerate() {
                let exact =
                    |side: &Self, cell: usize, streamed: (usize, &Set), place: usize| match side
                        .part
                        .get(cell * side.section.split + place, streamed.0)
                    {
                        SATURATED => {
                            side.recount(cell, place, [even_rows, streamed.1], size, cancel)
                        }
                        count => Ok(u128::from(count)),
                    };
                let parts = (0..other.section.split)
                    .map(|place| exact(other, theirs, (ours, own_set), place));
                let factor =
                    parts.sum::<Stoppable<u128>>()? * u128::from(own_set.copies * other_set.copies);
                for (place, column) in bits::members(own_set.of(self.section.colour)).enumerate() {
                    sums[column] += factor * exact(self, ours, (theirs, other_set), place)?;
                }
            }
        }
        Ok(sums)
    }

    /// A count that saturated: of a sliced cell with the edge's queen in its `place`th column.
    fn recount(
        &self,
        cell: usize,
        place: usize,
        [rows, columns]: [&Set; 2],
        size: usize,
        cancel: &Cancel,
    ) -> Stoppable<u128> {
        let Section { pivot, colour, line, .. } = self.section;
        let own_columns = self.cells[cell].of(colour);
        let mut allowed = vec![bits::first(size); size];
        if let Some((line, column)) = line.zip(bits::members(own_columns).nth(place)) {
            allowed[2 * line] = 1 << on_board(colour, column);
        }
        let Lattices { even_rows, odd_rows, .. } = Lattices::new(&allowed, true);
        let streamed = even_rows[colour].cell(rows.of(colour), columns.of(colour));
        Ok(plain::count(streamed, odd_rows[colour].cell(pivot.of(colour), own_columns), cancel)?
            .into())
    }
}
