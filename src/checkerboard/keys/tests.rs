use fastrand::Rng;

use super::join::{Keys, MatrixRows};
use super::pivot_batch::PivotBatch;
use super::*;
use crate::backtrack::Backtracker;
use crate::board::ByColour;
use crate::checkerboard::colour::{Matrix, SATURATED, Tally};
use crate::plan::Subtotal;
use crate::run::{self, Columns, Method};
use crate::simd::Vectors;
use crate::testing::{blocked_board, setup, subtotal, total};
use crate::{Square, published};

const METHODS: [Method; 3] = [Method::Fastest, Method::SecondOpinion, Method::Recheck];

fn driver(size: usize) -> KeyDriver {
    KeyDriver::new(&Board::new(size).unwrap(), Symmetry::Full)
}

#[test]
fn all_methods_give_the_published_totals_on_every_kernel() {
    for size in 0..=17 {
        for (vectors, method) in
            Vectors::available().flat_map(|vectors| METHODS.map(|method| (vectors, method)))
        {
            let found = total(&driver(size), &setup(vectors, method));
            assert_eq!(Some(found), published::total(size), "n = {size}, {vectors:?}, {method:?}");
        }
    }
}

#[test]
fn agrees_with_the_backtracker_on_hundreds_of_blocked_boards() {
    let (random, kernels) = (&mut Rng::with_seed(5), Vectors::available().collect::<Vec<_>>());
    for trial in 0..400 {
        let (size, chance) = (random.usize(1..=14), 0.4 * random.f64());
        let board = blocked_board(size, chance, |_| false, random);
        let setup = setup(kernels[trial / 2 % kernels.len()], METHODS[trial % 2]);
        let expected = total(&Backtracker::new(&board, Symmetry::None, 1), &setup);
        assert_eq!(total(&KeyDriver::new(&board, Symmetry::None), &setup), expected, "{board:?}");
    }
}

/// Most rows and columns keep to the colour that a known solution gives them, or the engine would
/// have all 2^n sets of rows to go through.
#[test]
fn agrees_with_the_backtracker_on_heavily_blocked_large_boards() {
    let random = &mut Rng::with_seed(6);
    for size in 23..=32 {
        let kept = crate::solve(size).unwrap().unwrap();
        let queens: Vec<_> = (kept.columns().iter().enumerate())
            .map(|(row, &column)| Square::new(row, column as usize))
            .collect();
        let is_loose: Vec<bool> = (0..size).map(|row| row % 5 < 2).collect();
        let colour = |square: Square| (square.row + square.column) % 2;
        let mut board = blocked_board(size, 0.3, |square| queens.contains(&square), random);
        for square in
            queens.iter().flat_map(|a| queens.iter().map(|b| Square::new(a.row, b.column)))
        {
            let lines = queens
                .iter()
                .filter(|queen| queen.row == square.row || queen.column == square.column);
            let is_astray =
                lines.clone().any(|&queen| !is_loose[queen.row] && colour(queen) != colour(square));
            let is_pinned = lines.clone().any(|queen| queen.row % 5 == 4 && *queen != square);
            if is_astray || is_pinned {
                board.block(square).unwrap();
            }
        }
        let expected = total(
            &Backtracker::new(&board, Symmetry::None, 2),
            &setup(Vectors::widest(), Method::Fastest),
        );
        assert!(expected > 0);
        for method in METHODS {
            let found =
                total(&KeyDriver::new(&board, Symmetry::None), &setup(Vectors::widest(), method));
            assert_eq!(found, expected, "n = {size}");
        }
    }
}

#[test]
fn a_unit_is_the_same_on_any_budget_by_either_method_and_alone() {
    let (driver, mut tight) = (driver(18), setup(Vectors::widest(), Method::Fastest));
    let (roomy, other) = (tight, Setup { method: Method::SecondOpinion, ..tight });
    tight.memory = driver.memory_needed(rayon::current_num_threads());
    assert_eq!(total(&driver, &tight), 666_090_624);
    for first in (0..driver.plan.units() - 3).step_by(97) {
        let alone: u128 =
            (first..first + 3).map(|unit| subtotal(&driver, unit..unit + 1, &roomy)).sum();
        assert_eq!(
            [tight, other].map(|setup| subtotal(&driver, first..first + 3, &setup)),
            [alone; 2]
        );
    }
}

/// The sum over a board's first tile, if every count were the same.
fn joined(driver: &KeyDriver, count: u16) -> u128 {
    let cancel = &Cancel::new();
    let tile = &driver.plan.tilings[0].tiles_from(0).next().unwrap();
    let mut matrix = Matrix::default();
    let side = tile.even_columns.len().max(tile.odd_columns.len());
    matrix.reset(side, side);
    matrix.counts_mut().fill(count);
    let parts = ByColour::from_fn(|_| MatrixRows::new(&matrix, 0));
    let join = |(pivot, even_rows)| {
        let keys = Keys::new(&driver.lattices, tile, pivot, even_rows);
        keys.join(&Executor::new(Vectors::widest(), Crew::new(cancel)), parts).unwrap()
    };
    let with_rows = |pivot| tile.class.even_rows.iter().map(move |rows| (pivot, rows));
    tile.pivots.iter().flat_map(with_rows).map(join).sum()
}

/// The odd board fills whole squares of products, most with two copies.
#[test]
fn large_counts_multiply_exactly() {
    for driver in &[10, 15].map(driver) {
        for count in [8191, 8192, 40_000, 65_534] {
            assert_eq!(joined(driver, count), joined(driver, 1) * u128::from(count).pow(2));
        }
    }
}

#[test]
fn saturated_counts_are_counted_again() {
    let driver = driver(10);
    let tile = &driver.plan.tilings[0].tiles_from(0).next().unwrap();
    let truth = subtotal(&driver, tile.units.clone(), &setup(Vectors::widest(), Method::Fastest));
    assert!(truth > 0);
    assert_eq!(joined(&driver, SATURATED), truth);
}

fn row(driver: &dyn Driver, setup: &Setup) -> Vec<u128> {
    let all = (0..driver.numbering().units()).into();
    let sum =
        run::run(driver, &all, setup, run::Crew::new(&Cancel::new()), &|_| {}, &drop).unwrap();
    (0..16).map(|column| driver.numbering().total(sum.entry(column)).unwrap()).collect()
}

#[test]
fn plan_4_agrees_with_a_backtracker_for_each_column_on_every_kernel() {
    for size in 4..=15 {
        let of_column = |board: &Board| Box::new(Backtracker::new(board, Symmetry::None, 2)) as _;
        let columns = Columns::new(&Board::new(size).unwrap(), size.div_ceil(2), of_column);
        let expected = row(&columns, &setup(Vectors::widest(), Method::Fastest));
        for vectors in Vectors::available() {
            for method in METHODS {
                let found = row(&KeyDriver::by_column(size), &setup(vectors, method));
                assert_eq!(found, expected, "n = {size}, {vectors:?}, {method:?}");
            }
        }
    }
}

#[test]
fn large_split_counts_multiply_exactly_and_saturated_ones_are_counted_again() {
    for size in [10, 11] {
        let (driver, cancel) = (KeyDriver::by_column(size), Cancel::new());
        let context = driver
            .context(Executor::new(Vectors::widest(), Crew::alone(&cancel)), Method::SecondOpinion);
        let tile = &driver.plan.tilings[0].tiles_from(0).next().unwrap();
        let pivot_batch =
            PivotBatch { tile, pivots: tile.pivots, tallies: ByColour::from_fn(|_| Tally::Dense) };
        let sum = |count: u16| {
            let matrices = ByColour::from_fn(|colour| {
                let (mut matrix, cells) = (Matrix::default(), tile.streamed_cells(colour).len());
                matrix.reset(pivot_batch.split_rows(&context, colour), cells);
                let stride = matrix.stride;
                matrix.counts_mut().chunks_mut(stride).for_each(|row| row[..cells].fill(count));
                matrix
            });
            let rows = tile
                .class
                .even_rows
                .iter()
                .map(|rows| pivot_batch.join_split(&context, rows, &matrices).unwrap());
            Vec::from_iter(rows).iter().sum::<Subtotal>()
        };
        for count in [2000, 8191, 16_384, 65_534] {
            assert_eq!(sum(count).sum(), sum(1).sum() * u128::from(count).pow(2));
        }
        let setup = &setup(Vectors::widest(), Method::Fastest);
        let truth = run::run(
            &driver,
            &tile.units.clone().into(),
            setup,
            run::Crew::new(&cancel),
            &|_| {},
            &drop,
        );
        assert!(sum(SATURATED).sum() > 0);
        assert_eq!(Ok(sum(SATURATED)), truth);
    }
}
