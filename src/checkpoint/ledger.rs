//! The contents of one checkpoint, which we call a *ledger*: which run counted which units, and
//! what their subtotals were.
//!
//! A *run* is one start of the program. Work is recorded under its run, so that the work of a
//! faulty host can be found and dropped later. A file may have been damaged or edited, so every
//! record is checked against the ones before it. In particular, no unit may appear twice.

use std::collections::BTreeMap;
use std::path::Path;

use super::format::{self, OnDamage, Record, Run, Seal};
use super::{CheckpointError, Header, Problem};
use crate::plan::{Subtotal, UnitSet};
use crate::run::Finished;

/// Four times any total, since even 32! is less than 2^118. Sums below it cannot overflow.
const MAX_SUM: u128 = 1 << 120;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Ledger {
    pub header: Header,
    /// By number, each run and its CPU seconds.
    pub runs: BTreeMap<u32, (Run, f64)>,
    /// By piece and run.
    pub parts: BTreeMap<(u64, u32), PieceWork>,
    pub done: UnitSet,
    /// The sum of all its subtotals, over all columns.
    pub sum: u128,
}

/// What one run counted of one piece.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct PieceWork {
    pub units: UnitSet,
    pub subtotal: Subtotal,
}

/// A file as it was found.
#[derive(Default)]
pub(super) struct Loaded {
    /// There is usually one. There is none if the file was cut off inside its first record, and
    /// there are several if files were joined.
    pub ledgers: Vec<Ledger>,
    /// Whether it ends in a whole line of the last ledger, so that more can follow.
    pub is_open_ended: bool,
    pub damaged_lines: usize,
    /// The CPU time of the last run, at each of its saves.
    times: Vec<f64>,
}

impl Loaded {
    /// The CPU seconds between two of the latest saves. The median passes over a suspension.
    pub fn pace(&self) -> Option<f64> {
        let mut steps: Vec<_> =
            self.times.windows(2).rev().take(5).map(|pair| pair[1] - pair[0]).collect();
        steps.sort_by(f64::total_cmp);
        steps.get(steps.len() / 2).copied()
    }
}

impl Ledger {
    pub fn new(header: Header) -> Self {
        Self {
            header,
            runs: BTreeMap::new(),
            parts: BTreeMap::new(),
            done: UnitSet::default(),
            sum: 0,
        }
    }

    pub fn is_count(&self) -> bool {
        self.header.is_count()
    }

    /// Reads a file without locking it, which is safe while a count appends to it.
    pub(super) fn open(path: &Path, on_damage: OnDamage) -> Result<Loaded, CheckpointError> {
        let load = || Self::load(&format::read_bytes(std::fs::File::open(path)?)?, on_damage);
        load().map_err(|problem| problem.at(path))
    }

    pub(super) fn load(bytes: &[u8], on_damage: OnDamage) -> Result<Loaded, Problem> {
        let mut loaded = Loaded { is_open_ended: bytes.ends_with(b"\n"), ..Loaded::default() };
        let (mut job_seal, mut lost_runs) = (Seal::default(), 0);
        for line in format::lines(bytes) {
            let line = line?;
            let outcome = match (loaded.ledgers.last_mut(), job_seal.read(line.text)) {
                (Some(ledger), Ok((record, _))) => {
                    match record {
                        Record::Run { .. } => loaded.times.clear(),
                        Record::Time { cpu_seconds, .. } => loaded.times.push(cpu_seconds),
                        // The line that described this run was damaged. Its work is still sound, so
                        // keep it under an unknown host.
                        Record::Work { run, .. }
                            if on_damage == OnDamage::Skip && !ledger.runs.contains_key(&run) =>
                        {
                            ledger.runs.insert(run, (Run::unknown(), 0.0));
                            lost_runs += 1;
                        }
                        _ => {}
                    }
                    ledger.apply(&record).map_err(String::from)
                }
                // Only a job's line has a checksum that does not depend on an earlier line. Each
                // job starts a new ledger.
                (_, read) => match Seal::default().read(line.text) {
                    Ok((Record::Job(job), seal)) => {
                        job_seal = seal;
                        loaded.ledgers.push(Self::new(Header::from_record(&job)?));
                        Ok(())
                    }
                    _ if !line.is_ended => {
                        loaded.is_open_ended = false;
                        Ok(())
                    }
                    _ => Err(read.err().unwrap_or("the job should come first".into())),
                },
            };
            match outcome {
                Ok(()) => {}
                // Without its job, a checkpoint's sound lines would all look damaged.
                Err(_) if line.is_first && !loaded.ledgers.is_empty() => {
                    return Err(Problem::DamagedJoin { line: line.number });
                }
                Err(_) if on_damage == OnDamage::Skip && !line.is_first => {
                    loaded.damaged_lines += 1
                }
                Err(reason) => return Err(Problem::Damaged { line: line.number, reason }),
            }
        }
        loaded.damaged_lines = loaded.damaged_lines.max(lost_runs);
        Ok(loaded)
    }

    /// Adds a record to the ledger. If the record is refused, the ledger is left unchanged.
    pub(super) fn apply(&mut self, record: &Record) -> Result<(), &'static str> {
        match record {
            Record::Job(_) => return Err("it is a second job"),
            Record::Run { id, .. } if self.runs.contains_key(id) || *id == u32::MAX => {
                return Err("it repeats a run");
            }
            Record::Run { id, by } => drop(self.runs.insert(*id, (by.clone(), 0.0))),
            Record::Time { run, cpu_seconds } => {
                self.runs.get_mut(run).ok_or("its run is unknown")?.1 = *cpu_seconds
            }
            Record::Work { run, piece, units, subtotal } => {
                let pieces = self.header.pieces;
                let whole = pieces
                    .all()
                    .contains(piece)
                    .then(|| pieces.units_of(*piece))
                    .ok_or("there is no such piece")?;
                let is_inside = |&[start, end]: &[u64; 2]| {
                    whole.start <= start && start < end && end <= whole.end
                };
                if units.is_empty() || !units.iter().all(is_inside) {
                    return Err("its units are not those of its piece");
                }
                if units.iter().any(|&[start, end]| self.done.within(start..end).next().is_some()) {
                    return Err("its units were counted before");
                }
                if !self.runs.contains_key(run) {
                    return Err("its run is unknown");
                }
                let subtotal = subtotal.parse().ok().filter(|subtotal: &Subtotal| {
                    subtotal.width() <= self.header.job.width()
                        && subtotal.sum() < MAX_SUM - self.sum
                });
                let subtotal = subtotal.ok_or("its subtotal is impossible")?;
                let part = self.parts.entry((*piece, *run)).or_default();
                for &[start, end] in units {
                    part.units.insert(start..end);
                    self.done.insert(start..end);
                }
                part.subtotal += &subtotal;
                self.sum += subtotal.sum();
            }
        }
        Ok(())
    }

    /// One record for each piece that the finished units touch.
    pub(super) fn records_for(&self, run: u32, finished: &[Finished]) -> Vec<Record> {
        let mut parts = BTreeMap::<u64, PieceWork>::new();
        for Finished { units, subtotal } in finished {
            for (piece, cut) in self.header.pieces.cut(units.clone()) {
                let part = parts.entry(piece).or_default();
                if cut.end == units.end {
                    part.subtotal += subtotal;
                }
                part.units.insert(cut);
            }
        }
        parts.iter().map(|(&piece, part)| part.record(piece, run)).collect()
    }

    /// The shortest file that holds this ledger, and the seal with which further lines can be
    /// appended to it.
    pub(super) fn to_bytes(&self) -> (Vec<u8>, Seal) {
        let job = self.header.to_record();
        let mut bytes = format::first_line(&job);
        let seal = Seal::default().write(&mut bytes, &Record::Job(job));
        for (&id, (by, cpu_seconds)) in &self.runs {
            seal.write(&mut bytes, &Record::Run { id, by: by.clone() });
            seal.write(&mut bytes, &Record::Time { run: id, cpu_seconds: *cpu_seconds });
        }
        for (&(piece, run), part) in &self.parts {
            seal.write(&mut bytes, &part.record(piece, run));
        }
        // A damaged last line looks just like one that a crash cut short, and is dropped without an
        // error. So end with a line that holds no work.
        if let Some((&run, &(_, cpu_seconds))) = self.runs.last_key_value() {
            seal.write(&mut bytes, &Record::Time { run, cpu_seconds });
        }
        (bytes, seal)
    }

    /// The shortest file that holds all of these.
    pub fn joined<'a>(ledgers: impl IntoIterator<Item = &'a Self>) -> Vec<u8> {
        ledgers.into_iter().flat_map(|ledger| ledger.to_bytes().0).collect()
    }

    /// Forgets the runs that `is_suspect` picks, and all their work.
    pub fn drop_runs(&mut self, is_suspect: impl Fn(&Run) -> bool) {
        self.runs.retain(|_, (run, _)| !is_suspect(run));
        self.keep_pieces(|_| true);
    }

    /// Forgets the work on all other pieces, and any whose run is gone.
    pub fn keep_pieces(&mut self, is_kept: impl Fn(u64) -> bool) {
        self.parts.retain(|&(piece, run), _| is_kept(piece) && self.runs.contains_key(&run));
        self.done = self.parts.values().flat_map(|part| part.units.ranges()).collect();
        self.sum = self.parts.values().map(|part| part.subtotal.sum()).sum();
    }

    pub fn next_run(&self) -> u32 {
        self.runs.last_key_value().map_or(1, |(last, _)| last + 1)
    }

    /// What each run counted of a piece.
    pub fn parts_of(&self, piece: u64) -> impl Iterator<Item = (u32, &PieceWork)> {
        self.parts.range((piece, 0)..(piece + 1, 0)).map(|(&(_, run), part)| (run, part))
    }

    /// Whether one of the `others` has all of its work, from the same runs.
    pub fn is_within<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> bool {
        let is_same = |ours: &Run, theirs: &Run| ours == theirs || *ours == Run::unknown();
        others.into_iter().any(|other| {
            let has_run = |(id, (run, _)): (&u32, &(Run, f64))| {
                other.runs.get(id).is_some_and(|(theirs, _)| is_same(run, theirs))
            };
            let has_part = |(key, part): (&(u64, u32), &PieceWork)| {
                other.parts.get(key).is_some_and(|theirs| {
                    theirs == part
                        || theirs.units != part.units
                            && part.units.without(&theirs.units).is_empty()
                })
            };
            other.header == self.header
                && self.runs.iter().all(has_run)
                && self.parts.iter().all(has_part)
        })
    }

    /// Each piece that is finished, with its subtotal.
    pub fn whole_pieces(&self) -> impl Iterator<Item = (u64, Subtotal)> {
        let mut sums = BTreeMap::<_, Subtotal>::new();
        self.parts
            .iter()
            .for_each(|(&(piece, _), part)| *sums.entry(piece).or_default() += &part.subtotal);
        sums.into_iter().filter(|&(piece, _)| {
            let units = self.header.pieces.units_of(piece);
            self.done.within(units.clone()).eq([units])
        })
    }

    pub fn cpu_seconds(&self) -> f64 {
        self.runs.values().fold(0.0, |sum, (_, cpu_seconds)| sum + cpu_seconds)
    }
}

impl PieceWork {
    pub(super) fn record(&self, piece: u64, run: u32) -> Record {
        let units = self.units.ranges().map(|range| [range.start, range.end]).collect();
        Record::Work { run, piece, units, subtotal: self.subtotal.to_string() }
    }
}
