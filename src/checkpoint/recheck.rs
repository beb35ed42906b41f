//! A *recheck*: counting a random sample of the saved pieces again, in a different way.
//!
//! It finds a host that is often wrong, at a small part of the cost of a second count. The pieces
//! are picked by a published formula from a seed, so that someone else can confirm that they were
//! not chosen by hand. The results are saved like any count's, so a disagreement is never
//! forgotten.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::evidence::in_a_spare_folder;
use super::find::RECHECK_OF;
use super::header::SECOND_OPINION;
use super::saver::UnitsToCount;
use super::{CheckpointError, Header, Notice, Run, Shard, Store, Survey};
use crate::plan::UnitSet;
use crate::{Counter, Engine, Error};

/// The chance that a sample misses what it is said to catch.
const DOUBT: f64 = 1.0 / 20.0;

/// A recheck in which every piece agreed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rechecked {
    /// The pieces of the sample.
    pub pieces: Vec<u64>,
    /// How many of them an earlier run with this seed, host and kernel had finished, and this one
    /// left alone.
    pub earlier: usize,
    /// The host that counted them.
    pub host: String,
    /// And its kernel.
    pub kernel: String,
    /// How many the sample speaks for: those that are finished, and for the backtracker above 0.
    pub among: u64,
    /// Had so many of those been wrong, it would have caught one 19 times in 20.
    pub catches: u64,
    /// Its file.
    pub path: Option<PathBuf>,
}

impl Survey {
    /// Counts up to `pieces` finished pieces again, in as unlike a way as is affordable. The `seed`
    /// picks them, alike on any machine; but while any are in dispute or impossible, it counts
    /// those. A difference is an [`Error::Verification`].
    ///
    /// The work is saved with the survey's first path, as a count's is. If that cannot be written,
    /// it goes to the current folder, or else to a temporary one. The same seed resumes it on the
    /// same host and kernel; on another, it counts afresh and adds an opinion. The counter gives
    /// the threads, kernel, memory, progress and cancelling.
    pub fn recheck(
        &mut self,
        counter: &Counter,
        pieces: usize,
        seed: u64,
        listener: impl Fn(Notice) + Sync,
    ) -> Result<Rechecked, Error> {
        if seed == SECOND_OPINION {
            return Err(Error::invalid(
                "the greatest seed stands for a second opinion; take another",
            ));
        }
        let by = Run::starting(&counter.describe(self.job(), ())?);
        let disputed = self.main.disputes().map(|dispute| dispute.piece);
        let suspect = BTreeSet::from_iter(disputed.chain(self.main.impossible().map(|one| one.0)));
        let mut sample = self.draw(pieces, seed, &by);
        if !suspect.is_empty() {
            sample.pieces = suspect.into_iter().take(pieces).collect();
        }

        let mut store = self.open_recheck(&self.home, seed, &by).or_else(|error| {
            // Anyone may recheck what they can only read.
            let spare = in_a_spare_folder(|folder| self.open_recheck(folder, seed, &by).ok());
            spare.inspect(|_| listener(Notice::UnsavedRecheck(error.clone()))).ok_or(error)
        })?;
        store.warnings().for_each(&listener);
        sample.path = Some(store.path().into());
        let earlier: BTreeSet<_> = store.ledger.whole_pieces().map(|(piece, _)| piece).collect();
        sample.earlier = sample.pieces.iter().filter(|piece| earlier.contains(piece)).count();
        let ours: UnitSet =
            sample.pieces.iter().map(|&piece| self.main.pieces.units_of(piece)).collect();
        let to_count = UnitsToCount {
            driver: &*self.main.driver,
            todo: ours.without(&store.ledger.done),
            ours,
        };
        let counted = counter.in_pool(|| to_count.count(&mut store, counter, &listener));

        // A recheck that was stopped may have found something already.
        self.main
            .add(store.path(), &store.ledger, None)
            .map_err(|problem| problem.at(store.path()))?;
        let is_saved = !matches!(counted, Err(Error::Checkpoint(_)));
        self.leave_evidence(&store, is_saved)?;
        counted.map(|()| sample)
    }

    /// The first file for this seed that is new, or is the work of this host and kernel alone.
    fn open_recheck(&self, home: &Path, seed: u64, by: &Run) -> Result<Store, CheckpointError> {
        let mut stem = match home.is_dir() {
            true => home
                .join(Header::file_name(self.board(), self.job().by_column, Shard::WHOLE))
                .into_os_string(),
            false => home.into(),
        };
        stem.push(format!("{RECHECK_OF}{seed}"));
        let is_ours = |(run, _): &(Run, f64)| (&run.host, &run.kernel) == (&by.host, &by.kernel);
        let try_name = |number: u32| {
            let mut name = stem.clone();
            name.push(if number == 1 { String::new() } else { format!("-{number}") });
            let is_taken = Path::new(&name).exists();
            match Store::open(name.as_ref(), &self.main.header(Some(seed))) {
                Ok(store) => store.ledger.runs.values().all(is_ours).then_some(Ok(store)),
                Err(_) if is_taken => None,
                Err(error) => Some(Err(error)),
            }
        };
        (1..).find_map(try_name).expect("some name is free")
    }

    /// Most of a backtracker's pieces come to 0, and say little, so they get at most a quarter of
    /// the draws while there are others.
    fn draw(&self, count: usize, seed: u64, by: &Run) -> Rechecked {
        let mut all: Vec<u64> = self.main.finished.keys().copied().collect();
        all.sort_by_cached_key(|&piece| lot(seed, piece));
        let says_little = |piece: &u64| {
            self.job().engine() == Engine::Backtrack
                && self.main.finished[piece][0].subtotal.sum() == 0
        };
        let (mut empty, full): (Vec<_>, Vec<_>) = all.into_iter().partition(says_little);
        let spare = empty.split_off(empty.len().min(count / 4));
        let among = full.len() as u64;
        let catches = least_caught(among.min((count - empty.len()) as u64), among);
        let mut pieces: Vec<_> = empty.into_iter().chain(full).chain(spare).take(count).collect();
        pieces.sort();
        let (host, kernel) = (by.host.clone(), by.kernel.clone());
        Rechecked { pieces, earlier: 0, host, kernel, among, catches, path: None }
    }
}

/// The sort key of a piece: those with the least keys are rechecked. It is output number `piece`,
/// from 0, of Vigna's SplitMix64. `docs/verifying.md` publishes the formula, so it can never
/// change.
fn lot(seed: u64, piece: u64) -> u64 {
    let state = seed.wrapping_add((piece + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

/// The fewest wrong pieces that a sample would miss with a chance of at most [`DOUBT`].
fn least_caught(drawn: u64, among: u64) -> u64 {
    let mut missed = 1.0;
    let is_caught = |wrong: &u64| {
        let unspoiled = among + 1 - wrong;
        missed *= unspoiled.saturating_sub(drawn) as f64 / unspoiled as f64;
        missed <= DOUBT + 1e-12
    };
    (1..=among).find(is_caught).unwrap_or(among)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lots_are_those_of_splitmix64() {
        assert_eq!([lot(0, 0), lot(0, 1)], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    }

    #[test]
    fn a_sample_claims_what_it_can_catch() {
        // 59 draws catch a share of 5% from very many: the "rule of three".
        assert!((4_900..5_000).contains(&least_caught(59, 100_000)));
        assert_eq!([least_caught(1, 20), least_caught(19, 20), least_caught(20, 20)], [19, 1, 1]);
        assert_eq!([least_caught(5, 10), least_caught(0, 0)], [4, 0]);
    }
}
