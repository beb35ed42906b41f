//! What each step of a count takes. `scripts/fit-costs.py` rewrites the figures from a benchmark.

use crate::simd::{Kernel, Vectors};

/// A *meeting* is one block with one streamed cell.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// A look-up in a test of the dense tally.
    DenseTest,
    /// The rest of a meeting there.
    DenseCell,
    /// What a meeting gains each time that the matrix doubles, once it outgrows the L2 cache.
    DenseMiss,
    /// Taking 32 bits of a stream past a fork of a deep tree.
    Sifted,
    /// A look-up in a test of the deep tally.
    DeepTest,
    /// The rest of a meeting there.
    DeepCell,
    /// Picking one hit.
    PickedHit,
    /// What a meeting gains if its hits are summed.
    SummedCell,
    /// What that gains each time that the matrix doubles.
    DeepMiss,
    /// One of a block's tables, for each row of the board.
    Table,
    /// Clearing a count, and reading it.
    Count,
    /// Listing a placement from permutations.
    Filtered,
    /// Listing one by backtracking.
    Searched,
    /// Taking a lane down one level of a dense tree.
    DenseLane,
    /// Likewise, of a deep tree.
    DeepLane,
}

/// The nanoseconds that so many steps of each kind take.
pub fn time(steps: &[(Step, f64)], vectors: Vectors) -> f64 {
    steps.iter().map(|&(step, amount)| amount * price(step, vectors)).sum()
}

fn price(step: Step, vectors: Vectors) -> f64 {
    let [avx512, avx2] = match step {
        Step::DenseTest => [0.2, 0.4],
        Step::DenseCell => [5.6, 10.0],
        Step::DenseMiss => [4.6, 4.6],
        Step::Sifted => [0.09, 0.15],
        Step::DeepTest => [0.38, 0.64],
        Step::DeepCell => [7.8, 6.3],
        Step::PickedHit => [1.1, 2.2],
        Step::SummedCell => [11.0, 22.0],
        Step::DeepMiss => [9.5, 7.3],
        Step::Table => [5.7, 6.0],
        Step::Count => [0.076, 0.12],
        Step::Filtered => [4.2, 5.8],
        Step::Searched => [15.0, 16.0],
        Step::DenseLane => [3.4, 3.9],
        Step::DeepLane => [1.0, 1.8],
    };
    // The narrower kernels are slower than AVX2, but in much the same proportions.
    if vectors.kernel == Kernel::Avx512 { avx512 } else { avx2 }
}
