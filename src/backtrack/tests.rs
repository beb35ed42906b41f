use fastrand::Rng;

use super::*;
use crate::simd::Vectors;
use crate::testing::{blocked_board, setup, subtotal, total};
use crate::{Square, published};

const SYMMETRIES: [Symmetry; 3] = [Symmetry::Full, Symmetry::Mirror, Symmetry::None];

fn driver(size: usize, symmetry: Symmetry, depth: usize) -> Backtracker {
    Backtracker::new(&Board::new(size).unwrap(), symmetry, depth)
}

#[test]
fn the_reference_gives_the_published_totals() {
    for size in 0..=11 {
        let count = reference::count(&Board::new(size).unwrap().allowed());
        assert_eq!(Some(count.into()), published::total(size), "n = {size}");
    }
}

#[test]
fn agrees_with_the_reference_on_random_masks_up_to_32_columns() {
    let random = &mut Rng::with_seed(2);
    for size in (1..=32).flat_map(|size| [size; 4]) {
        // One solution is kept, and about three squares more in each row.
        let kept = crate::solve(size).unwrap();
        let spare = |square: Square| {
            kept.iter().any(|kept| kept.columns()[square.row] as usize == square.column)
        };
        let board = blocked_board(size, 1.0 - 3.5 / size as f64, spare, random);
        let expected = u128::from(reference::count(&board.allowed()));
        assert_eq!(expected > 0, kept.is_some());
        let driver = Backtracker::new(&board, Symmetry::None, random.usize(1..=8));
        for vectors in Vectors::available() {
            for method in [Method::Fastest, Method::SecondOpinion, Method::Recheck] {
                assert_eq!(
                    total(&driver, &setup(vectors, method)),
                    expected,
                    "{board:?} {vectors:?}"
                );
            }
        }
    }
}

#[test]
fn any_cut_of_the_units_adds_up() {
    let (random, setup) = (&mut Rng::with_seed(3), setup(Vectors::widest(), Method::Fastest));
    for (symmetry, depth) in
        SYMMETRIES.into_iter().flat_map(|symmetry| [1, 2, 3, 5, 8].map(|depth| (symmetry, depth)))
    {
        let driver = driver(10, symmetry, depth);
        let mut cuts: Vec<_> = (0..300)
            .map(|_| random.u64(..driver.numbering().units()))
            .chain([0, driver.numbering().units()])
            .collect();
        cuts.sort_unstable();
        let sum: u128 =
            cuts.windows(2).map(|ends| subtotal(&driver, ends[0]..ends[1], &setup)).sum();
        assert_eq!(sum, 724, "{symmetry} at depth {depth}");
    }
}

#[test]
fn the_shallow_splits_are_the_first_row_and_the_first_two() {
    assert_eq!(driver(17, Symmetry::Full, 1).plan.units(), 17);
    assert_eq!(driver(17, Symmetry::Full, 2).plan.units(), 16 * 15);
}

#[test]
fn the_units_under_a_head_share_its_weight_evenly() {
    let [heads, units] = [2, 3].map(|depth| driver(10, Symmetry::Full, depth).plan.split);
    assert_eq!((units.share_before(0), units.share_before(units.units())), (0.0, 1.0));
    for head in 0..heads.units() {
        let middle = heads.share_before(head).midpoint(heads.share_before(head + 1));
        assert!((units.share_before(10 * head + 5) - middle).abs() < 1e-12);
    }
}

#[test]
fn a_total_must_divide_into_classes() {
    assert_eq!(turns::fundamental(8, 92, &Cancel::new()), Ok(12));
    assert!(matches!(turns::fundamental(8, 96, &Cancel::new()), Err(Error::Verification(_))));
}
