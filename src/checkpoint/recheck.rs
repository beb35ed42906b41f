//! Counting a sample of the saved pieces again, in another way, and keeping the evidence.

use std::path::PathBuf;

use super::find::recheck_of;
use super::{Header, Notice, Problem, Reading, Shard, Store, Survey, saver};
use crate::plan::UnitSet;
use crate::{Counter, Engine, Error};

/// The chance that a sample misses what it is said to catch.
const DOUBT: f64 = 1.0 / 20.0;

/// A recheck in which every piece agreed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rechecked {
    /// The pieces that were counted again.
    pub pieces: Vec<u64>,
    /// How many the sample speaks for: those that are finished, and for the backtracker above 0.
    pub among: u64,
    /// Had so many of those been wrong, it would have caught one 19 times in 20.
    pub catches: u64,
    /// Its file, unless it could not be saved.
    pub path: Option<PathBuf>,
}

impl Survey {
    /// Counts up to `pieces` finished pieces again, in as unlike a way as is affordable. The `seed`
    /// picks them, alike on any machine; but while any are in dispute, it counts those.
    /// A difference is an [`Error::Verification`].
    ///
    /// The work is saved with the survey's first path, as a count's is, and the same seed resumes it.
    /// The counter gives the threads, kernel, memory, progress and cancelling.
    pub fn recheck(
        &mut self,
        counter: &Counter,
        pieces: usize,
        seed: u64,
        listener: impl Fn(Notice) + Sync,
    ) -> Result<Rechecked, Error> {
        let disputed: Vec<_> = self.disputes().map(|dispute| dispute.piece).take(pieces).collect();
        let mut sample = self.draw(pieces, seed);
        if !disputed.is_empty() {
            sample.pieces = disputed;
        }
        let ours: UnitSet =
            sample.pieces.iter().map(|&piece| self.pieces.units_of(piece)).collect();

        let open = |path: &PathBuf| {
            let wanted = self.header(Some(seed));
            let claim = Store::claim(path, Reading::Strict)?;
            match claim.ledger.as_ref().filter(|found| found.header != wanted) {
                Some(found) => Err(Problem::other_job(&found.header, &wanted).at(path)),
                None => claim.into_store(&wanted),
            }
        };
        let file = self.recheck_file(seed);
        let scratch;
        let mut store = match open(&file) {
            Ok(store) => {
                store.warnings().for_each(&listener);
                sample.path = Some(file.clone());
                store
            }
            // Anyone may recheck what they can only read.
            Err(error) => {
                listener(Notice::UnsavedRecheck(error));
                let at = std::env::temp_dir();
                scratch =
                    tempfile::tempdir_in(&at).map_err(|error| Problem::from(error).at(&at))?;
                open(&scratch.path().join("recheck"))?
            }
        };
        let todo = ours.without(&store.ledger.done);
        counter.in_pool(|| {
            saver::resume(&mut store, &*self.driver, (&ours, &todo), counter, &listener)
        })?;
        self.add(file, &store.ledger)?;
        self.check_agreement().map(|()| sample)
    }

    fn recheck_file(&self, seed: u64) -> PathBuf {
        match self.home.is_dir() {
            true => {
                let whole = self.home.join(Header::file_name(&self.job.board, Shard::WHOLE));
                recheck_of(&whole, seed)
            }
            false => recheck_of(&self.home, seed),
        }
    }

    /// Most of a backtracker's pieces come to 0, and say little, so they get at most a quarter of
    /// the draws while there are others.
    fn draw(&self, count: usize, seed: u64) -> Rechecked {
        let mut all: Vec<u64> = self.whole.keys().copied().collect();
        all.sort_by_cached_key(|&piece| lot(seed, piece));
        let says_little = |piece: &u64| {
            self.job.engine() == Engine::Backtrack && self.whole[piece][0].subtotal == 0
        };
        let (mut empty, full): (Vec<_>, Vec<_>) = all.into_iter().partition(says_little);
        let spare = empty.split_off(empty.len().min(count / 4));
        let among = full.len() as u64;
        let catches = least_caught(among.min((count - empty.len()) as u64), among);
        let mut pieces: Vec<_> = empty.into_iter().chain(full).chain(spare).take(count).collect();
        pieces.sort();
        Rechecked { pieces, among, catches, path: None }
    }
}

/// The least lots are drawn. This is output number `piece`, from 0, of Vigna's SplitMix64, which
/// anyone can repeat; so it never changes.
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
