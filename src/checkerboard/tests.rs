use fastrand::Rng;
use fearless_simd::dispatch;

use super::class::Lines;
use super::dense::Dense;
use super::join::{Keys, Part};
use super::lanes::Lanes;
use super::lattice::Shade;
use super::matrix::{Matrix, Tally};
use super::placements::{Lister, Placements};
use super::sift::Sifter;
use super::tiling::Tile;
use super::tree::Tree;
use super::worker::{Band, Meeting, Worker};
use super::*;
use crate::backtrack::{self, Backtracker};
use crate::simd::Vectors;
use crate::testing::{self, blocked_board, means, subtotal, total};
use crate::{Square, published};

const METHODS: [Method; 2] = [Method::Fastest, Method::SecondOpinion];

fn plan(size: usize) -> Checkerboard {
    Checkerboard::new(&Board::new(size).unwrap(), Symmetry::Full)
}

#[test]
fn the_formula_agrees_with_backtracking() {
    let random = &mut Rng::with_seed(4);
    for (size, chance) in (0..=7).flat_map(|size| [(size, 0.0), (size, 0.1), (size, 0.2)]) {
        let allowed = blocked_board(size, chance, |_| false, random).allowed();
        assert_eq!(
            reference::count(&allowed),
            backtrack::reference::count(&allowed),
            "{allowed:?}"
        );
    }
}

#[test]
fn both_methods_give_the_published_totals_on_every_kernel() {
    for size in 0..=17 {
        for (vectors, method) in
            Vectors::available().flat_map(|vectors| METHODS.map(|method| (vectors, method)))
        {
            let found = total(&plan(size), &means(vectors, method));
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
        let means = means(kernels[trial / 2 % kernels.len()], METHODS[trial % 2]);
        let expected = total(&Backtracker::new(&board, Symmetry::None, 1), &means);
        assert_eq!(
            total(&Checkerboard::new(&board, Symmetry::None), &means),
            expected,
            "{board:?}"
        );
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
            &means(Vectors::widest(), Method::Fastest),
        );
        assert!(expected > 0);
        for method in METHODS {
            let found = total(
                &Checkerboard::new(&board, Symmetry::None),
                &means(Vectors::widest(), method),
            );
            assert_eq!(found, expected, "n = {size}");
        }
    }
}

/// Counts a random cell of a tile with each kernel, and returns whether it holds solutions. If it
/// does, or if `insist`, the reference counts it too.
fn check_cell(plan: &Checkerboard, tile: &Tile, insist: bool, random: &mut Rng) -> bool {
    let mut one_of = |sets: &[Lines]| random.usize(..sets.len());
    let (even, odd) = (one_of(tile.even_columns), one_of(tile.odd_columns));
    let even_rows = &tile.class.even_rows
        [one_of(&tile.class.even_rows[..(tile.units.end - tile.units.start) as usize])];
    let pivot = one_of(tile.pivots);
    let mut tile = tile.clone();
    (tile.even_columns, tile.odd_columns) =
        (&tile.even_columns[even..=even], &tile.odd_columns[odd..=odd]);
    let band = Band { tile: &tile, pivots: &tile.pivots[pivot..=pivot] };

    let context =
        &Context { colours: &plan.colours, vectors: Vectors::widest(), cancel: &Cancel::new() };
    let mut worker = Worker::<u16>::default();
    let streams = &context.stream(&tile, even_rows, &mut worker.lister).unwrap();
    let mut expected = None;
    for sparse_colour in [None, Some(Shade::Black), Some(Shade::White)] {
        let sliced = &context.slice(band, sparse_colour).unwrap();
        let meeting = Meeting { context, band, sliced, even_rows, streams };
        let found = worker.count(meeting).unwrap();
        if found == 0 && expected.is_none() && !insist {
            return false;
        }
        let plainly =
            |keys: Keys| keys.count_plainly(&tile.even_columns[0], &tile.odd_columns[0]).unwrap();
        let expected = *expected.get_or_insert_with(|| meeting.keys().map(plainly).sum());
        assert_eq!(found, expected, "{:?}", tile.class.queens);
    }
    expected > Some(0)
}

/// A cell with no solutions proves little, so this looks for one with some. Only a class with twice
/// as many queens of one colour may have none to find.
fn check_heaviest_tiles(is_wanted: impl Fn(&Class) -> bool) {
    let random = &mut Rng::with_seed(7);
    for plan in (23..=32).map(plan) {
        let tilings = plan.sections.iter().map(|section| &section.tiling);
        for tiling in tilings.filter(|tiling| is_wanted(&tiling.class)) {
            let (tile, queens) = (tiling.tiles_from(0).next().unwrap(), tiling.class.queens);
            let found = (0..200).any(|nth| check_cell(&plan, &tile, nth == 0, random));
            let Both { black, white } = queens;
            assert!(found || black >= 2 * white || white >= 2 * black, "{queens:?}");
        }
    }
}

#[test]
fn single_cells_of_large_boards_agree_with_the_reference() {
    check_heaviest_tiles(|class| class.fullest_lattice <= 9);
}

/// With thirteen queens on a lattice, one cell already takes the reference up to a minute.
#[test]
#[ignore = "takes minutes: the reference tests every pair of placements"]
fn single_cells_of_lopsided_classes_agree_with_the_reference() {
    check_heaviest_tiles(|class| (10..=12).contains(&class.fullest_lattice));
}

#[test]
fn a_unit_is_the_same_on_any_budget_by_either_method_and_alone() {
    let (plan, mut tight) = (plan(18), means(Vectors::widest(), Method::Fastest));
    let (roomy, other) = (tight, Means { method: Method::SecondOpinion, ..tight });
    tight.memory = plan.memory_needed(rayon::current_num_threads());
    assert_eq!(total(&plan, &tight), 666_090_624);
    for first in (0..plan.units() - 3).step_by(97) {
        let alone: u128 =
            (first..first + 3).map(|unit| subtotal(&plan, unit..unit + 1, &roomy)).sum();
        assert_eq!(
            [tight, other].map(|means| subtotal(&plan, first..first + 3, &means)),
            [alone; 2]
        );
    }
}

/// Repeats one compatible pair until the counters fill.
#[test]
fn full_counters_say_so() {
    let (colours, cancel) = (Both::new(&Board::new(8).unwrap().allowed()), &Cancel::new());
    for vectors in Vectors::available() {
        let repeated = |lattice, [rows, columns]: [u32; 2], times: usize| {
            let list = Lister::default()
                .list(vectors, lattice, rows, [columns].into_iter(), cancel)
                .unwrap();
            Placements { words: list.words.repeat(times), starts: vec![0, times], ..list }
        };
        let count = |sliced: usize, streamed: usize| {
            let (mut lanes, mut matrix) = (Lanes::default(), Matrix::<u16>::default());
            lanes.extend(&repeated(&colours.black.odd_rows, [1, 4], sliced), 0);
            let stream = repeated(&colours.black.even_rows, [1, 1], streamed);
            matrix.reset(1, 1);
            dispatch!(vectors.level, simd => {
                let tree = &Tree::grow::<_, { dense::SLOT }>(simd, lanes, 16, cancel).unwrap();
                Sifter::default().sift(simd, tree, (&stream, 1), &mut Dense { tree, matrix: &mut matrix }, cancel).unwrap();
            });
            matrix.counts()[0]
        };
        assert_eq!([count(1, 254), count(2114, 31)], [254, 65_534]);
        assert_eq!([count(1, 255), count(8, 32)], [u16::SATURATED; 2], "a byte fills");
        assert_eq!(count(2200, 31), u16::SATURATED, "a cell fills");
    }
}

#[test]
fn large_counts_multiply_exactly_and_saturated_ones_are_counted_again() {
    let (plan, cancel) = (plan(10), &Cancel::new());
    let tile = plan.sections[0].tiling.tiles_from(0).next().unwrap();
    let (class, even_columns, odd_columns) = (tile.class, tile.even_columns, tile.odd_columns);
    let pivot = tile.pivots.last().unwrap();
    let filled = |count: u16| {
        let mut matrix = Matrix::default();
        matrix.reset(even_columns.len(), odd_columns.len());
        (0..even_columns.len())
            .for_each(|row| matrix.row_mut(row)[..odd_columns.len()].fill(count));
        matrix
    };
    let mut found_any = false;
    for even_rows in &class.even_rows {
        let keys = Keys {
            colours: &plan.colours,
            cancel,
            class,
            pivot,
            even_rows,
            even_columns,
            odd_columns,
        };
        let all =
            || even_columns.iter().flat_map(|even| odd_columns.iter().map(move |odd| (even, odd)));
        let weights: u128 = all().map(|(even, odd)| u128::from(keys.weight(even, odd))).sum();
        let truth: u128 = all().map(|(even, odd)| keys.count_plainly(even, odd).unwrap()).sum();
        found_any |= truth > 0;
        dispatch!(Vectors::widest().level, simd => {
            let join = |black, white| keys.join(simd, Both { black: Part::new(&filled(black), 0), white: Part::new(&filled(white), 0) });
            for count in [2047, 2048, 40_000, 65_534] {
                assert_eq!(join(count, count), Ok(weights * u128::from(count).pow(2)));
            }
            assert_eq!([join(u16::MAX, 1), join(1, u16::MAX)], [Ok(truth); 2]);

            for known in [Shade::Black, Shade::White] {
                let appraise = |count| {
                    let mut worth = Matrix::default();
                    worth.reset(even_columns.len(), odd_columns.len());
                    let plain = keys.appraise(simd, (known, Part::new(&filled(count), 0)), (&mut worth, 0)).unwrap();
                    (plain, worth.counts().iter().map(|&worth| u128::from(worth)).sum())
                };
                assert_eq!([appraise(65_534), appraise(u16::MAX)], [(0, weights * 65_534), (truth, 0)]);
            }
        });
    }
    assert!(found_any);
}

/// Tiles are walked for boards far too large to count: their keys' weights must add up to all keys.
#[test]
fn the_weights_of_all_tiles_cover_every_key_once() {
    for size in 2..=25 {
        let plan = plan(size);
        let mut thirds = 0;
        for tile in plan.sections.iter().flat_map(|section| section.tiling.tiles_from(0)) {
            let rows = &tile.class.even_rows[..(tile.units.end - tile.units.start) as usize];
            for pivot in tile.pivots {
                let kinds = |sets: &[Lines]| {
                    let alike = sets.chunk_by(|a, b| a.weighs_like(b, pivot));
                    alike.map(|run| (run[0], run.len() as u64)).collect::<Vec<_>>()
                };
                let [rows, evens, odds] = [rows, tile.even_columns, tile.odd_columns].map(kinds);
                for ((a, many_a), (b, many_b)) in
                    rows.iter().flat_map(|a| evens.iter().map(move |b| (a, b)))
                {
                    let weigh = |(c, many_c): &(Lines, u64)| {
                        u64::from(tile.class.weight(pivot, [a, b, c])) * many_c
                    };
                    thirds += many_a * many_b * odds.iter().map(weigh).sum::<u64>();
                }
            }
        }
        assert_eq!(thirds, 3 * extent(&Board::new(size).unwrap().allowed()).1, "n = {size}");
    }
}

#[test]
#[ignore = "a timed simulation; run it alone, with --release"]
fn keeps_256_workers_busy() {
    use std::collections::HashMap;
    use std::ptr;

    use super::stage::{SharedTile, Task};
    use crate::testing::Timed;

    let (plan, cancel, mut worker) = (plan(21), &Cancel::new(), Worker::<u16>::default());
    let context = &Context { colours: &plan.colours, vectors: Vectors::widest(), cancel };
    let means = &Means { memory: 64 << 30, ..means(context.vectors, Method::Fastest) };
    let todo = (0..plan.units()).into();
    let (mut pending, mut work, mut end) = (plan.assignments(&todo).peekable(), 0.0, 0.0);
    while let Some(stage) = Stage::take(&mut pending, means, 256) {
        let (tiles, mut numbers) = (stage.share(), HashMap::new());
        let timed = stage::tasks(&tiles).map(|task| match task {
            Task::Slice(band) => {
                numbers.insert(ptr::from_ref(band), numbers.len());
                Timed { lead: testing::seconds(|| band.sliced(context)).0, ..Timed::default() }
            }
            Task::Count(pass) => {
                let bands = pass.tiles.iter().flat_map(|tile| &tile.bands);
                let needs = bands.map(|band| numbers[&ptr::from_ref(band)]).collect();
                let (lead, streams) =
                    testing::seconds(|| pass.stream(context, &mut worker).unwrap());
                let time = |tile: &&SharedTile| {
                    testing::seconds(|| tile.count(context, pass.row, &streams, &mut worker)).0
                };
                Timed { needs, lead, parts: pass.tiles.iter().map(time).collect() }
            }
        });
        let (stage_work, stage_end) = testing::simulate(256, timed);
        (work, end) = (work + stage_work, end + stage_end);
    }
    println!("n = 21: {:.1}% busy", 100.0 * work / (256.0 * end));
    assert!(work / (256.0 * end) > testing::BUSY);
}
