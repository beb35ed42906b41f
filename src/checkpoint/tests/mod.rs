mod merging;
mod plans;
mod writing;

use std::fs;
use std::io::Read;
use std::path::Path;

use fastrand::Rng;
use tempfile::tempdir;

use super::format::{JobRecord, Record};
use super::*;
use crate::count::{Job, JobOptions};
use crate::plan::UnitSet;
use crate::run::{self, Crew, Finished, Method};
use crate::simd::Vectors;
use crate::testing::{setup, subtotal};
use crate::{Board, Cancel, Counter, Engine, Error, Square, Symmetry};

fn header(size: usize, engine: Engine, depth: Option<usize>) -> Header {
    let job =
        Job::new(&Board::new(size).unwrap(), JobOptions { engine, depth, ..JobOptions::default() })
            .unwrap();
    Header {
        pieces: Pieces::new(job.driver().numbering().units()),
        job,
        shard: Shard::WHOLE,
        seed: None,
    }
}

fn by(host: &str) -> Run {
    Run {
        host: host.into(),
        kernel: "portable".into(),
        version: "0".into(),
        threads: 1,
        started: 0,
    }
}

fn open(path: &Path, header: &Header) -> Store {
    Store::open(path, header).unwrap()
}

/// Counts some units into a file, as a run on `host`.
fn count(path: &Path, header: &Header, host: &str, units: impl Into<UnitSet>) {
    let (mut store, finished) = (open(path, header), std::sync::Mutex::new(Vec::new()));
    let keep = |done: &Finished| finished.lock().unwrap().push(done.clone());
    run::run(
        &*header.job.driver(),
        &units.into(),
        &setup(Vectors::widest(), Method::Fastest),
        Crew::new(&Cancel::new()),
        &keep,
        &drop,
    )
    .unwrap();
    let run = store.begin(by(host)).unwrap();
    store.save(run, &finished.into_inner().unwrap(), 1.5).unwrap();
}

/// A small file that is half finished, by two runs.
fn sample() -> (Header, Vec<u8>) {
    let (folder, header) = (tempdir().unwrap(), header(8, Engine::Backtrack, None));
    let path = folder.path().join("sample");
    count(&path, &header, "a", 0..3);
    count(&path, &header, "b", 5..9);
    (header, fs::read(path).unwrap())
}

/// If `bytes` load at all, what they hold must be right.
fn assert_never_wrong(header: &Header, bytes: &[u8], on_damage: OnDamage) -> bool {
    let Ok(loaded) = Ledger::load(bytes, on_damage) else { return false };
    for ledger in loaded.ledgers {
        let truth = subtotal(
            &*header.job.driver(),
            ledger.done,
            &setup(Vectors::widest(), Method::Fastest),
        );
        assert_eq!((&ledger.header, ledger.sum), (header, truth), "{}", bytes.escape_ascii());
    }
    true
}

#[test]
fn a_file_cut_at_any_byte_loses_only_its_tail() {
    let (header, bytes) = sample();
    for length in 0..=bytes.len() {
        assert!(assert_never_wrong(&header, &bytes[..length], OnDamage::Refuse), "cut at {length}");
    }
}

#[test]
fn a_change_to_any_byte_is_refused_or_harmless() {
    let (header, bytes) = sample();
    for index in 0..bytes.len() {
        for byte in [bytes[index] ^ 1, bytes[index] ^ 0x20, 0, b'\n', b' ', 0xff] {
            let mut changed = bytes.clone();
            changed[index] = byte;
            let loads = assert_never_wrong(&header, &changed, OnDamage::Refuse);
            assert!(
                !loads || byte == bytes[index] || index == bytes.len() - 1,
                "byte {index} to {byte}"
            );
            assert_never_wrong(&header, &changed, OnDamage::Skip);
        }
    }
}

#[test]
fn random_damage_never_gives_a_wrong_sum() {
    let ((header, bytes), random) = (sample(), &mut Rng::with_seed(8));
    for _ in 0..crate::testing::fuzz_rounds(3000) {
        let damaged = crate::testing::mutated(&bytes, &[b"\n", b"\r\n", b"0", b"[", b"\0"], random);
        assert_never_wrong(
            &header,
            &damaged,
            if random.bool() { OnDamage::Refuse } else { OnDamage::Skip },
        );
    }
}

#[test]
fn lines_with_good_checksums_must_still_make_sense() {
    let (header, bytes) = sample();
    let ledger = Ledger::load(&bytes, OnDamage::Refuse).unwrap().ledgers[0].clone();
    let with = |record: Record| {
        let (mut bytes, seal) = ledger.to_bytes();
        seal.write(&mut bytes, &record);
        Ledger::load(&bytes, OnDamage::Refuse).map(|loaded| loaded.ledgers[0].sum)
    };
    let work = |run, piece, units: &[[u64; 2]], subtotal: &str| Record::Work {
        run,
        piece,
        units: units.into(),
        subtotal: subtotal.into(),
    };
    assert_eq!(with(work(1, 4, &[[4, 5]], "7")).unwrap(), ledger.sum + 7);
    for record in [
        work(1, 0, &[[0, 1]], "0"),
        work(9, 4, &[[4, 5]], "0"),
        work(1, 4, &[[3, 5]], "0"),
        work(1, 10, &[[10, 12]], "0"),
        work(1, 4, &[[4, 4]], "0"),
        work(1, 4, &[], "7"),
        work(1, u64::MAX, &[[4, 5]], "0"),
        work(1, 4, &[[4, 5]], "-1"),
        work(1, 4, &[[4, 5]], "1,1"),
        work(1, 4, &[[4, 5]], &((1u128 << 120) - ledger.sum).to_string()),
        Record::Time { run: 9, cpu_seconds: 1.0 },
        Record::Run { id: 1, by: by("c") },
        Record::Job(header.to_record()),
    ] {
        assert!(matches!(with(record.clone()), Err(Problem::Damaged { .. })), "{record:?}");
    }

    let job = header.to_record();
    assert!(matches!(
        Header::from_record(&JobRecord { plan_version: 2, ..job.clone() }),
        Err(Problem::Newer(_))
    ));
    for record in [
        JobRecord { n: 33, ..job.clone() },
        JobRecord { shard: [0, 0], ..job.clone() },
        JobRecord { units_per_piece: 2, ..job },
    ] {
        assert!(matches!(Header::from_record(&record), Err(Problem::Damaged { line: 2, .. })));
    }
    assert!(Header { pieces: Pieces::new(41), ..header }.driver().is_err());
}

#[test]
fn a_later_format_is_not_taken_for_damage() {
    let load = |bytes: &[u8]| Ledger::load(bytes, OnDamage::Refuse).map(drop);
    assert!(matches!(load(b"queens-checkpoint 3\n"), Err(Problem::Newer(_))));
    assert!(matches!(load(b"queens-checkpoint 0\n"), Err(Problem::Damaged { line: 1, .. })));
}

#[test]
fn a_file_of_a_hundred_megabytes_is_read_whole() {
    let (length, (_, start)) = (100 << 20, sample());
    let file = start.chain(std::io::repeat(b'\n')).take(length);
    assert_eq!(format::read_bytes(file).unwrap().len() as u64, length);
}

#[test]
fn survives_being_copied_through_windows() {
    let (_, bytes) = sample();
    let copied =
        format!("\u{feff}{}\r\n", String::from_utf8(bytes.clone()).unwrap().replace('\n', "\r\n"));
    let load = |bytes: &[u8]| {
        Ledger::load(&format::read_bytes(bytes).unwrap(), OnDamage::Refuse).unwrap().ledgers[0]
            .clone()
    };
    assert_eq!(load(copied.as_bytes()), load(&bytes));
    assert_eq!(load(bytes.trim_ascii_end()), load(&bytes));
}

#[test]
fn shortening_a_file_keeps_its_work_and_its_lock() {
    let (folder, header) = (tempdir().unwrap(), header(12, Engine::Backtrack, Some(8)));
    let path = folder.path().join("file");
    let mut store = open(&path, &header);
    let run = store.begin(by("a")).unwrap();
    store.slack = 1000;
    for unit in 0..200 {
        store
            .save(run, &[Finished { units: unit..unit + 1, subtotal: 2.into() }], unit as f64)
            .unwrap();
    }
    assert!(fs::metadata(&path).unwrap().len() < 2000);
    let ledger = Ledger::open(&path, OnDamage::Refuse).unwrap().ledgers[0].clone();
    assert_eq!((ledger.sum, ledger.cpu_seconds(), ledger.whole_pieces().count()), (400, 199.0, 0));
    assert!(matches!(
        Store::open(&path, &header),
        Err(CheckpointError { problem: Problem::InUse, .. })
    ));
}

#[test]
fn a_damaged_run_line_costs_none_of_its_work() {
    let (_, bytes) = sample();
    let damaged = String::from_utf8(bytes.clone()).unwrap().replacen("portable", "potable", 1);
    let lost: String =
        damaged.split_inclusive('\n').filter(|line| !line.contains("potable")).collect();
    let [sound, salvaged @ ..] = [&bytes, damaged.as_bytes(), lost.as_bytes()]
        .map(|bytes| Ledger::load(bytes, OnDamage::Skip).unwrap());
    assert_eq!(sound.damaged_lines, 0);
    for salvaged in salvaged {
        assert_eq!(salvaged.damaged_lines, 1);
        assert_eq!(salvaged.ledgers[0].parts, sound.ledgers[0].parts);
    }
}

#[test]
fn a_file_joined_to_one_cut_at_any_byte_reads_whole() {
    let (_, bytes) = sample();
    let whole = Ledger::load(&bytes, OnDamage::Refuse).unwrap().ledgers;
    for length in "queens-checkpoint 1\n".len()..=bytes.len() {
        let alone = Ledger::load(&bytes[..length], OnDamage::Refuse).unwrap().ledgers;
        for mark in ["", "\u{feff}"] {
            let joined = [&bytes[..length], mark.as_bytes(), &bytes].concat();
            let ledgers = Ledger::load(&joined, OnDamage::Refuse).unwrap().ledgers;
            assert_eq!(ledgers, [&alone[..], &whole].concat(), "cut at {length}");
        }
    }
}
