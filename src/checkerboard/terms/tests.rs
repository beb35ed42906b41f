use fastrand::Rng;

use super::shapes::{Roles, Shapes};
use super::tiling::Rectangle;
use super::*;
use crate::checkerboard::colour::{Limits, Spares};
use crate::checkerboard::{naive, reference};
use crate::plan::checkerboard_2::Class;
use crate::published;
use crate::testing::{setup, subtotal, total};

const METHODS: [Method; 3] = [Method::Fastest, Method::SecondOpinion, Method::Recheck];

fn usual() -> Setup {
    setup(Vectors::widest(), Method::Fastest)
}

fn necklace(word: &str) -> Necklace {
    Necklace::new(
        u32::from_str_radix(&word.chars().rev().collect::<String>(), 2).unwrap(),
        word.len(),
    )
}

fn term(driver: &TermDriver, words: [&str; 4], setup: &Setup) -> u128 {
    driver.term(words.map(necklace), setup, &Cancel::new()).unwrap()
}

#[test]
fn all_methods_give_the_published_totals_on_every_kernel() {
    for size in 4..=17 {
        let driver = TermDriver::new(size);
        for vectors in Vectors::available() {
            for method in METHODS {
                let found = total(&driver, &setup(vectors, method));
                assert_eq!(
                    Some(found),
                    published::total(size),
                    "n = {size}, {vectors:?}, {method:?}"
                );
            }
        }
    }
}

/// Whole boards through what only large ones need: Ds in parts, many trees, short lists, and
/// counters that fill. Each tile finds the last one's counts in its memory.
#[test]
fn tiny_tiles_trees_and_counters_give_the_published_totals() {
    let random = &mut Rng::with_seed(12);
    let kernels: Vec<_> = Vectors::available().collect();
    let cancel = &Cancel::new();
    let mut context = Context::new(Executor::new(kernels[0], Crew::new(cancel)));
    context.executor.spares = Spares::new(1e9, 1e9);
    for size in 12..=16 {
        let driver = TermDriver::new(size);
        let todo = (0..driver.plan.units()).into();
        let sum = Mutex::new(0);
        for (_, whole) in
            driver.schedule(&usual()).unwrap().unit_batches(&todo, 0..driver.classes.len())
        {
            for columns in parts(whole.rectangle.columns.clone(), random.usize(1..=3)) {
                let mut tiny = whole.clone();
                tiny.rectangle.columns = columns;
                tiny.ds_in_tile = random.usize(1..=4);
                shrink(&mut tiny.tactics, random);
                context.executor.vectors = kernels[random.usize(..kernels.len())];
                let add = |_, terms: &[Counted]| *sum.lock().unwrap() += Counted::sum(terms);
                driver.count_unit_batch(&context, &tiny, METHODS[random.usize(..3)], add).unwrap();
            }
        }
        assert_eq!(driver.plan.total(sum.into_inner().unwrap()).ok(), published::total(size));
    }
}

fn shrink(tactics: &mut Tactics, random: &mut Rng) {
    tactics.ceiling = [12, 40, 1000][random.usize(..3)];
    for colour in [Colour::Black, Colour::White] {
        tactics.colours[colour].roles =
            Roles { slices_first: random.bool(), streams_once: random.bool() };
        tactics.colours[colour].limits = Limits {
            tally: Tally::ALL[random.usize(..Tally::ALL.len())],
            lanes_in_tree: random.usize(1..3000),
            cells_in_tree: random.usize(1..200),
            sliced_chunk: random.usize(1..20),
            streamed_chunk: random.usize(1..40),
            workers: random.usize(1..20),
        };
        let own = &mut tactics.colours[colour];
        (own.cells_in_tree_series, own.trees_at_once) = (random.usize(1..400), random.usize(1..5));
        tactics.is_both_at_once = random.bool();
    }
}

#[test]
fn two_palindromes_show_about_half_of_the_shapes() {
    let shapes = |words: [&str; 2], streams_once| {
        let [first, second] = words.map(|word| [necklace(word)]);
        Shapes::new(21, [&first, &second], Roles { slices_first: true, streams_once }).len()
    };
    for streams_once in [false, true] {
        // Of 11 × 10 layouts, 6 × 6 can slide.
        assert_eq!(shapes(["11010001100", "1101001000"], streams_once), 74);
        assert_eq!(shapes(["10101010100", "1101001000"], streams_once), 74);
        // Two of the second's four sets that lead are left, and three of the six that follow.
        assert_eq!(shapes(["10101010100", "1110001000"], streams_once), 2 * 11 + 3 * 5);
    }
}

#[test]
fn terms_agree_with_the_definition_on_every_kernel() {
    let random = &mut Rng::with_seed(13);
    let mut terms: Vec<[String; 4]> = [
        // Necklaces that repeat within their length.
        ["1010", "1010", "1100", "1100"],
        ["101010", "110100", "101010", "111000"],
        ["110110", "111010", "110110", "111100"],
        ["101010", "1101100", "110100", "1111000"],
        ["1100100", "11001100", "1110000", "10101010"],
        ["11001100", "10101010", "11101000", "11001100"],
        // A lattice with no queens.
        ["00", "100", "00", "010"],
    ]
    .map(|words| words.map(String::from))
    .into();
    for size in (6..=17).flat_map(|size| [size; 2]) {
        let ones = size / 4 + random.usize(..2) - size % 2;
        let word = |long: usize| {
            let length = (size + long) / 2;
            let chosen = random.choose_multiple(0..length, ones + long * (size % 2));
            (0..length).map(|line| if chosen.contains(&line) { '1' } else { '0' }).collect()
        };
        terms.push([0, 1, 0, 1].map(word));
    }
    let mut above_zero = 0;
    for words in &terms {
        let words = words.each_ref().map(String::as_str);
        let size = words[0].len() + words[1].len();
        let expected = naive::term(size, words);
        above_zero += usize::from(expected > 0);
        let driver = TermDriver::new(size);
        for vectors in Vectors::available() {
            for method in METHODS {
                assert_eq!(term(&driver, words, &setup(vectors, method)), expected, "{words:?}");
            }
        }
    }
    assert!(above_zero > 2 * terms.len() / 3, "{above_zero} of {}", terms.len());
}

/// The values are from a naive program that follows the definition.
#[test]
fn terms_of_large_boards_are_as_known_on_every_kernel() {
    for (words, value) in [
        (["0100111111", "0111101011", "1101101101", "0011111110"], 1068),
        (["1111100111", "0011111111", "1111101101", "0101111111"], 0),
        (["0000000111", "11100000010", "1010010000", "00001011100"], 5444),
        (["11001111011", "10111101011", "11101101110", "11111011100"], 75),
        (["11111010010", "111111001010", "10101011011", "001101101111"], 25_724),
        (["101100101100", "101010101010", "110101001010", "010101010101"], 1440),
        (["101000111010", "1101110100010", "110001100101", "1000010110111"], 13_967_684),
        (["1011001011110", "1001101011110", "0111110001101", "0101110111001"], 22_971_991),
        (["1110000110010", "10100001111001", "0100011001110", "01111010101000"], 128_500_772),
        (["01010101010101", "10001101100110", "00101100111010", "11101100000110"], 191_995_912),
        (["101101011010110", "101011010110101", "101101011010110", "011100111001110"], 14_997_944),
        (
            ["0001011100010111", "1010100110101001", "1010101010101010", "0111001001110010"],
            760_544_434,
        ),
    ] {
        let driver = TermDriver::new(words[0].len() + words[1].len());
        for vectors in Vectors::available() {
            assert_eq!(term(&driver, words, &setup(vectors, Method::Fastest)), value, "{words:?}");
        }
        assert_eq!(term(&driver, words, &setup(Vectors::widest(), Method::Recheck)), value);
    }
}

/// Each rule of the symmetry is broken in turn, by weighing terms as if its map did not halve them,
/// or did where it must not. The published totals of the boards above must notice each.
#[test]
fn a_wrong_weight_under_any_rule_changes_a_total() {
    type Map = fn([Necklace; 4]) -> [Necklace; 4];
    let rules: [(&str, &[usize], Map); 5] = [
        ("upside down", &[14, 15, 16], |[a, b, c, d]| [a.reversed(), b.reversed(), c, d]),
        ("mirror", &[14, 15, 16], |[a, b, c, d]| [a, b, c.reversed(), d.reversed()]),
        ("transpose", &[14, 15, 16], |[a, b, c, d]| [c, d, a, b]),
        ("other lattice", &[14, 16], |[a, b, c, d]| [b, a, d, c]),
        ("other colour", &[12, 16], |[a, b, c, d]| [a, b, d, c].map(Necklace::complement)),
    ];
    for (rule, size, map) in rules
        .iter()
        .flat_map(|&(rule, sizes, map)| sizes.iter().map(move |&size| (rule, size, map)))
    {
        let driver = TermDriver::new(size);
        let found = Mutex::new(Vec::new());
        let keep = |unit, terms: &[Counted]| {
            let class: &Class = &driver.plan.classes[driver.plan.unit_table_of(unit).class];
            found
                .lock()
                .unwrap()
                .extend(terms.iter().map(|one| (class.necklaces(one.term), one.weight, one.value)));
        };
        driver
            .count_terms(
                &(0..driver.plan.units()).into(),
                &usual(),
                &Crew::new(&Cancel::new()),
                keep,
            )
            .unwrap();
        let found = found.into_inner().unwrap();
        let total_if = |is_doubled: &dyn Fn([Necklace; 4]) -> bool| {
            let weighted = found.iter().map(|&(term, weight, value)| {
                (u128::from(weight) * value) << u8::from(is_doubled(term))
            });
            driver.plan.total(weighted.sum()).ok()
        };
        assert_eq!(total_if(&|_| false), published::total(size));
        assert_ne!(
            total_if(&|term| map(term) != term),
            published::total(size),
            "{rule}, n = {size}"
        );
        assert_ne!(
            total_if(&|term| map(term) == term),
            published::total(size),
            "{rule}, n = {size}"
        );

        // And the rule is true.
        let (necklaces, _, value) =
            found.into_iter().rfind(|&(term, _, value)| value > 0 && map(term) != term).unwrap();
        assert_eq!(driver.term(map(necklaces), &usual(), &Cancel::new()), Ok(value), "{rule}");
    }
}

#[test]
fn a_unit_is_the_same_on_any_budget_by_either_method_and_alone() {
    let driver = TermDriver::new(18);
    let tight = Setup { memory: driver.memory_needed(rayon::current_num_threads()), ..usual() };
    assert_eq!(total(&driver, &tight), 666_090_624);
    for first in (0..driver.plan.units() - 9).step_by(53) {
        let alone: u128 =
            (first..first + 9).map(|unit| subtotal(&driver, unit..unit + 1, &usual())).sum();
        let other = Setup { method: Method::SecondOpinion, ..usual() };
        assert_eq!(
            [tight, other].map(|setup| subtotal(&driver, first..first + 9, &setup)),
            [alone; 2]
        );
    }
}

/// Long cells and many workers make trees be grown and streamed in shared parts.
#[test]
fn many_workers_share_one_tile() {
    let words = ["1011001011110", "1001101011110", "0111110001101", "0101110111001"];
    let driver = TermDriver::new(26);
    let [a, b, c, d] = words.map(necklace);
    let ds = Necklace::all(13, 8).filter(|&other| other != d).take(12);
    let tile = Tile { a, bs: vec![b], cs: vec![c], ds: [d].into_iter().chain(ds).collect() };
    let chooser = TacticsChooser::new(Profile::new(26, 8), &usual(), SCRATCH_SHARES[0]);
    let mut tactics = chooser.tactics(Dimensions { bs: 1, cs: 1, ds: 13 });
    let black = &mut tactics.colours.black;
    (black.roles.slices_first, black.counts_in_task) = (false, 100.0);
    (black.limits.lanes_in_tree, black.limits.workers) = (1 << 23, 9);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(9).build().unwrap();
    let values = pool.install(|| {
        let cancel = &Cancel::new();
        values(
            &Context::new(Executor::new(Vectors::widest(), Crew::new(cancel))),
            &tile,
            &tactics,
            0.0,
        )
    });
    assert_eq!(values.unwrap()[0], term(&driver, words, &usual()));
}

#[test]
fn no_solution_has_more_queens_on_a_colour_than_there_is_room_for() {
    let mut tight = 0;
    for size in 4..=11 {
        for solution in crate::solutions(&crate::Board::new(size).unwrap()) {
            for colour in 0..2 {
                let squares =
                    (0..size).zip(solution.columns()).map(|(row, &column)| [row, column as usize]);
                let own = squares.filter(move |[row, column]| (row + column) % 2 == colour);
                let spread = [0, 1]
                    .map(|axis| room::spread(own.clone().map(|square| square[axis])))
                    .iter()
                    .sum();
                let queens = own.count();
                assert!(room::may_hold(spread, queens) && room::could_hold(size, queens));
                tight += usize::from(queens > 1 && !room::may_hold(spread - 1, queens));
            }
        }
    }
    assert!(tight > 0, "the bound is reached");
    assert_eq!((1..=32).rfind(|&queens| room::could_hold(32, queens)), Some(25));
}

#[test]
fn the_tiles_of_n_30_cover_each_unit_once_and_fit_in_the_default_memory() {
    let driver = TermDriver::new(30);
    let roomy = Setup { memory: 512 << 30, workers: 64, ..usual() };
    let schedule = driver.schedule(&roomy).unwrap();
    for class in 0..driver.classes.len() {
        let todo: UnitSet = driver.plan.unit_tables_of(class).last().unwrap().units.clone().into();
        let mut units = Vec::new();
        for (_, one) in schedule.unit_batches(&todo, class..class + 1) {
            let Budget { shared, scratch } = schedule.choosers[class].budget;
            assert!(
                Budget { shared: one.tactics.bytes, scratch }.total(64) <= machine::enough(64) + 16,
                "{shared}: {one:?}"
            );
            units.extend(one.rectangle.units());
        }
        assert_eq!(units.iter().map(|units| units.end - units.start).sum::<u64>(), todo.len());
        assert_eq!(UnitSet::from_iter(units), todo);
    }
}

#[test]
fn rectangles_cover_any_set_of_units_once() {
    let (plan, random) = (TermPlan::new(21), &mut Rng::with_seed(16));
    let unit_table = plan.unit_tables_of(0).last().unwrap();
    for _ in 0..100 {
        let mut run = |_| {
            let start = random.u64(unit_table.units.clone());
            start..unit_table.units.end.min(start + random.u64(1..100))
        };
        let todo: UnitSet = (0..3).map(&mut run).collect();
        let mut units: Vec<_> =
            Rectangle::all(unit_table, &todo).iter().flat_map(Rectangle::units).flatten().collect();
        units.sort();
        assert!(units.into_iter().eq(todo.ranges().flatten()), "{todo:?}");
    }
}

/// The lengths that the model of costs and the memory's limits start from, against real lists.
#[test]
fn a_profile_knows_how_long_real_cells_are() {
    let random = &mut Rng::with_seed(14);
    for (size, ones) in [(18, 5), (21, 6), (24, 7)] {
        let mut lines = || {
            let lines = random.choose_multiple(0..usize::div_ceil(size, 2), ones);
            let mut lines: Vec<_> = lines.into_iter().map(|line| 2 * line).collect();
            lines.sort();
            lines
        };
        let length = |_| reference::colour_count([[&lines(), &lines()], [&[], &[]]]) as f64;
        let real = (0..100).map(length).sum::<f64>() / 100.0;
        let guessed = Profile::new(size, ones).cells.black[0].length;
        assert!((0.8..1.25).contains(&(guessed / real)), "n = {size}: {guessed} for {real}");
    }
}

#[cfg(feature = "checkpoint")]
#[test]
fn every_unit_is_a_multiple_of_its_divisor() {
    let mut of_eight = 0;
    for size in 4..=18 {
        let (driver, found) = (TermDriver::new(size), Mutex::new(Vec::new()));
        let keep =
            |unit, terms: &[Counted]| found.lock().unwrap().push((unit, Counted::sum(terms)));
        let all = (0..driver.plan.units()).into();
        driver.count_terms(&all, &usual(), &Crew::new(&Cancel::new()), keep).unwrap();
        for (unit, subtotal) in found.into_inner().unwrap() {
            let divisor = driver.plan.divisor(unit..unit + 1);
            assert!(subtotal.is_multiple_of(divisor), "n = {size}, unit {unit}");
            of_eight += usize::from(divisor == 8 * driver.plan.denominator());
        }
    }
    assert!(of_eight > 1000);
}

#[test]
fn progress_has_its_total_from_the_start_and_moves_before_a_unit_is_finished() {
    let (cancel, (sender, heard)) = (Cancel::new(), std::sync::mpsc::channel());
    let counter = crate::Counter::new().threads(1).cancel_with(cancel.clone());
    let counter = counter.on_progress(move |progress| {
        (progress.fraction > 0.0).then(|| cancel.cancel());
        sender.send(progress).unwrap();
    });
    assert_eq!(counter.count(&crate::Board::new(24).unwrap()), Err(Error::Cancelled));
    let heard =
        Vec::from_iter(heard.try_iter().map(|one| (one.finished, one.total, one.fraction > 0.0)));
    let units = TermPlan::new(24).units();
    assert_eq!(heard[..2], [(0, units, false), (0, units, true)]);
}

#[test]
fn the_modelled_work_hardly_depends_on_the_number_of_workers() {
    for (size, shards) in [(20, 1), (24, 60), (25, 300), (30, 3000)] {
        let driver = TermDriver::new(size);
        let shard = crate::plan::Shard::new(shards / 2 + 1, shards).unwrap();
        let todo =
            crate::plan::Pieces::new(driver.plan.units()).units_of_shard(&driver.plan, shard);
        let work = |workers| {
            driver.cost_alone(&todo, &Setup { memory: 512 << 30, workers, ..usual() }).unwrap()
        };
        assert!(work(64).max(work(192)) < 1.05 * work(2), "n = {size}");
    }
}
