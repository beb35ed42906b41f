use fastrand::Rng;

use super::*;
use crate::backtrack::reference;
use crate::count::{Job, JobOptions};
use crate::run::Method;
use crate::simd::Vectors;
use crate::testing::{blocked_board, setup, subtotal, total};
use crate::{Counter, Engine};

fn random_boards() -> impl Iterator<Item = Board> {
    let mut random = Rng::with_seed(16);
    let board = move |size: usize| {
        let open = [1.5, 3.0, 4.0, 5.0][random.usize(..4)];
        let mut board = blocked_board(size, 1.0 - open / size as f64, |_| false, &mut random);
        let _ = board.place(Square::new(random.usize(..size), random.usize(..size)));
        board
    };
    (1..=20).flat_map(|size| [size; 6]).map(board).filter(|board| !board.is_empty())
}

#[test]
fn all_eight_orientations_become_one_board_with_the_same_count() {
    let mut fruitful = 0;
    for board in random_boards() {
        let tight = Tight::new(&board).board;
        for orientation in Orientation::all() {
            assert_eq!(
                Tight::new(&Board::allowing(&orientation.turn(&board.allowed()))).board,
                tight
            );
        }
        let expected = u128::from(reference::count(&board.allowed()));
        fruitful += usize::from(expected > 0);
        let checkerboard = (board.size() < 16).then_some((Engine::Checkerboard, None));
        for (engine, depth) in
            [1, 2, 5].map(|depth| (Engine::Backtrack, Some(depth))).into_iter().chain(checkerboard)
        {
            let job =
                Job::new(&board, JobOptions { engine, depth, ..JobOptions::default() }).unwrap();
            for method in [Method::Fastest, Method::SecondOpinion, Method::Recheck] {
                let found = total(&*job.driver(), &setup(Vectors::widest(), method));
                assert_eq!((job.plan_version(), found), (3, expected), "{job}\n{board}");
            }
        }
    }
    assert!(fruitful > 10);
}

#[test]
fn too_few_columns_or_diagonals_leave_nothing() {
    let mut crowded = vec![u32::MAX; 32];
    crowded[20..].fill(0x7ff << 9);
    let banded = (0..32).map(|row| (u64::from(u32::MAX >> 1) << row >> 15) as u32).collect();
    assert_eq!([tighten(crowded), tighten(banded)], [[0; 32]; 2]);
}

#[test]
fn a_completion_is_found_where_there_is_one_and_alike_on_any_threads() {
    for board in random_boards() {
        let complete = |threads| Counter::new().threads(threads).complete(&board).unwrap();
        let found = complete(1);
        assert_eq!(found, complete(3));
        assert_eq!(found.is_some(), reference::count(&board.allowed()) > 0, "{board}");
        assert!(found.is_none_or(|found| crate::solutions(&board).any(|one| one == found)));
    }
}

/// The fixture was written by this test's own line, and is never edited once released.
#[test]
fn plan_3_is_as_released() {
    let mut lines = String::new();
    for (size, blocked) in
        [(9, 0.1), (14, 0.05), (16, 0.0), (18, 0.5), (21, 0.1), (26, 0.6), (32, 0.02)]
    {
        let mut board = Board::new(size).unwrap();
        let random = &mut oorandom::Rand64::new(size as u128);
        for square in (2..size * size).map(|at| Square::new(at / size, at % size)) {
            if random.rand_float() < blocked {
                board.block(square).unwrap();
            }
        }
        board.place(Square::new(0, 1)).unwrap();
        for engine in [Engine::Auto, Engine::Backtrack] {
            let job = Job::new(&board, JobOptions { engine, ..JobOptions::default() }).unwrap();
            let driver = job.driver();
            let units = driver.numbering().units();
            let first_third =
                || subtotal(&*driver, 0..units / 3, &setup(Vectors::widest(), Method::Fastest));
            lines += &format!("{job}: {units} units, {:?}\n", (size < 20).then(first_third));
        }
    }
    assert!(lines == include_str!("../../../tests/fixtures/plans-v3.txt"), "\n{lines}");
}
