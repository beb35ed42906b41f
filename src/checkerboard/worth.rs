//! What one placement of a colour adds to the total: its key's weight times the other colour's
//! count.

use fearless_simd::prelude::*;

use super::class::Lines;
use super::join::{Keys, Part};
use super::lattice::Shade;
use super::matrix::{Matrix, Tally};
use crate::cancel::Stoppable;
use crate::simd::vectorized;

/// Up to here a count is exact in either kind of counter, and times a weight it fits in 32 bits.
const GREATEST: u64 = u16::MAX as u64 - 1;

impl Keys<'_> {
    /// Writes the worth of these keys from `first_column` on, given the counts of the `known`
    /// colour. A key whose count is too great gets no worth: it is counted the plain way instead,
    /// and the sum over such keys is returned.
    pub fn appraise<S: Simd, C: Tally>(
        &self,
        simd: S,
        (known, counts): (Shade, Part<C>),
        (worth, first_column): (&mut Matrix<u32>, usize),
    ) -> Stoppable<u128> {
        let (rows, columns) = match known {
            Shade::Black => (self.odd_columns, self.even_columns),
            Shade::White => (self.even_columns, self.odd_columns),
        };
        let mut weights = Vec::new();
        let (mut weighed_for, mut plain_sum): (Option<&Lines>, _) = (None, 0);
        for (index, row) in rows.iter().enumerate() {
            if !weighed_for.is_some_and(|last| last.weighs_like(row, self.pivot)) {
                weights.clear();
                weights.extend(columns.iter().map(|column| self.weight(row, column) as u32));
                weighed_for = Some(row);
            }
            let counts = counts.row(index, columns.len());
            let worth = &mut worth.row_mut(index)[first_column..][..columns.len()];
            if vectorized!(simd, weigh(counts, &weights, worth)).into() <= GREATEST {
                continue;
            }
            for ((worth, &count), column) in worth.iter_mut().zip(counts).zip(columns) {
                if count.into() > GREATEST {
                    *worth = 0;
                    plain_sum += match known {
                        Shade::Black => self.count_plainly(column, row)?,
                        Shade::White => self.count_plainly(row, column)?,
                    };
                }
            }
        }
        Ok(plain_sum)
    }
}

/// Multiplies, and returns the greatest count.
#[inline(always)]
fn weigh<C: Tally>(counts: &[C], weights: &[u32], worth: &mut [u32]) -> C {
    let mut greatest = C::default();
    for ((worth, &count), &weight) in worth.iter_mut().zip(counts).zip(weights) {
        *worth = (count.into() as u32).wrapping_mul(weight);
        greatest = greatest.max(count);
    }
    greatest
}
