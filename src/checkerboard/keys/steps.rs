//! The two steps that differ between a total and a count by column: growing the trees, and counting
//! a unit against them.

use super::pivot_batch::{Context, PivotBatch};
use crate::board::ByColour;
use crate::cancel::Stoppable;
use crate::checkerboard::colour::{List, Tree};
use crate::plan::Subtotal;
use crate::plan::checkerboard_1::Set;

impl PivotBatch<'_> {
    /// Stores the placements on the pivots' rows in a tree for each colour.
    pub fn slice(&self, context: &Context) -> Stoppable<ByColour<Tree>> {
        match context.lattices.by_column {
            true => ByColour::try_from_fn(|colour| self.slice_split(context, colour)),
            false => self.slice_whole(context),
        }
    }

    /// The sum of weight × black × white over the keys with these pivots and one set of even rows.
    pub fn count(
        &self,
        context: &Context,
        trees: &ByColour<Tree>,
        even_rows: &Set,
        lists: &ByColour<List>,
    ) -> Stoppable<Subtotal> {
        if even_rows.rank > self.highest().rank {
            Ok(Subtotal::default())
        } else if context.lattices.by_column {
            let rows = ByColour::from_fn(|colour| self.split_rows(context, colour));
            self.with_matrices(context, rows, trees, lists, |matrices| {
                self.join_split(context, even_rows, matrices)
            })
        } else {
            self.with_matrices(context, self.whole_rows(), trees, lists, |matrices| {
                let keys = self.keys(context, even_rows, matrices);
                let sums = keys.map(|(keys, parts)| keys.join(&context.executor, parts));
                sums.sum::<Stoppable<u128>>().map(Subtotal::from)
            })
        }
    }
}
