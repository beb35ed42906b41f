//! Released plans must never change. These tests pin the choice of plan, its units, the shard of a
//! spread of pieces and, where it is quick, their subtotals. Never update a line of a fixture.

use super::*;

#[test]
fn plans_1_are_as_released() {
    let mut jobs = Vec::new();
    for size in [5, 11, 12, 13, 14, 16, 17, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32] {
        let mut partial = Board::new(size).unwrap();
        partial.place(Square::new(1, 2)).unwrap().block(Square::new(0, 0)).unwrap();
        let options = |engine, symmetry| JobOptions {
            engine,
            symmetry,
            plan: Some(1),
            ..JobOptions::default()
        };
        jobs.extend(
            [Engine::Auto, Engine::Backtrack]
                .map(|engine| (Board::new(size).unwrap(), options(engine, None))),
        );
        if size <= 24 {
            jobs.push((partial, options(Engine::Auto, None)));
            jobs.push((Board::new(size).unwrap(), options(Engine::Auto, Some(Symmetry::Mirror))));
        }
    }
    assert_lines(jobs, include_str!("../../../tests/fixtures/plans-v1.txt"));
}

#[test]
fn plan_2_is_as_released() {
    let job = |size| {
        let plan = (size < 20).then_some(2);
        (Board::new(size).unwrap(), JobOptions { plan, ..JobOptions::default() })
    };
    assert_lines((4..=32).map(job).collect(), include_str!("../../../tests/fixtures/plans-v2.txt"));
}

#[test]
fn counts_by_column_are_as_released() {
    let job = |size, engine, plan| {
        (
            Board::new(size).unwrap(),
            JobOptions { engine, plan, by_column: true, ..JobOptions::default() },
        )
    };
    let mut jobs = Vec::from_iter((9..=28).map(|size| job(size, Engine::Auto, None)));
    for engine in [Engine::Backtrack, Engine::Checkerboard] {
        let mut partial = job(13, engine, None);
        partial.0.place(Square::new(1, 2)).unwrap();
        jobs.extend([job(14, engine, Some(1)), partial]);
    }
    assert_lines(jobs, include_str!("../../../tests/fixtures/plans-v4.txt"));
}

#[track_caller]
fn assert_lines(jobs: Vec<(Board, JobOptions)>, fixture: &str) {
    let found: Vec<_> = jobs.into_iter().map(describe).collect();
    assert!(found.iter().eq(fixture.lines()), "the plans are now:\n{}", found.join("\n"));
}

fn describe((board, options): (Board, JobOptions)) -> String {
    let job = Job::new(&board, options).unwrap();
    let (driver, mut hash) = (job.driver(), crc32fast::Hasher::new());
    let pieces = Pieces::new(driver.numbering().units());
    for piece in pieces.all().step_by(pieces.all().end as usize / 200 + 1) {
        for shards in [3, 16, 1000] {
            hash.update(&pieces.shard_of(driver.numbering(), piece, shards).to_le_bytes());
        }
    }
    let samples = match (job.engine(), board.size()) {
        (_, ..=14) => 40,
        (_, ..=17) | (Engine::Checkerboard, ..=24) => 3,
        _ => 0,
    };
    for unit in (0..samples)
        .map(|sample| driver.numbering().units() * sample / samples)
        .filter(|&unit| unit < driver.numbering().units())
    {
        let setup = &setup(Vectors::widest(), Method::Fastest);
        let found = run::run(
            &*driver,
            &(unit..unit + 1).into(),
            setup,
            run::Crew::new(&Cancel::new()),
            &|_| {},
            &drop,
        )
        .unwrap();
        (0..job.width()).for_each(|column| hash.update(&found.entry(column).to_le_bytes()));
    }
    format!(
        "{}: {job}: {} units, {:08x}",
        Header::file_name(&job.board, job.by_column, Shard::WHOLE),
        driver.numbering().units(),
        hash.finalize()
    )
}
