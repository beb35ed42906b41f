//! Counting some saved pieces again, in another way.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::SystemTime;

use oorandom::Rand64;

use super::{Run, Survey};
use crate::run::{Finished, Method};
use crate::{Counter, Error};

impl Survey {
    /// Counts up to `pieces` random finished pieces again, in as unlike a way as is affordable, and
    /// returns how many. A difference is an [`Error::Verification`].
    ///
    /// The counter gives the threads, kernel, memory, progress and cancelling.
    pub fn recheck(&self, counter: &Counter, pieces: usize) -> Result<usize, Error> {
        self.check_agreement()?;
        let chosen = self.draw(pieces);
        let sums = Mutex::new(BTreeMap::<u64, u128>::new());
        let add = |Finished { units, subtotal }: &Finished, progress| {
            let piece = (units.end - 1) / self.pieces.length;
            *sums.lock().expect("a worker panicked").entry(piece).or_default() += subtotal;
            counter.tell(progress);
        };
        let todo = chosen.iter().map(|&piece| self.pieces.units_of(piece)).collect();
        counter.in_pool(|| {
            counter.run(&self.job, &*self.driver, &todo, Method::SecondOpinion, &add)
        })?;

        let sums = sums.into_inner().expect("a worker panicked");
        for &piece in &chosen {
            let saved = self.opinion(&self.whole[&piece]);
            let again = sums.get(&piece).copied().unwrap_or(0);
            if again != saved.subtotal {
                return Err(Error::Verification(format!(
                    "piece {piece} was saved as {saved}, but comes to {again} when rechecked on {}; \
                     recheck on a third machine to see which is wrong, and `queens drop --host` \
                     removes the faulty host's work",
                    Run::this_host().escape_debug()
                )));
            }
        }
        Ok(chosen.len())
    }

    /// Other pieces each time, so that repeated rechecks add up. Most of a backtracker's pieces come
    /// to 0, and say little, so they get at most a quarter of the draws while there are others.
    fn draw(&self, count: usize) -> Vec<u64> {
        let mut random =
            Rand64::new(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos()));
        let mut pieces: Vec<u64> = self.whole.keys().copied().collect();
        pieces.sort_by_cached_key(|_| random.rand_u64());
        let (mut empty, full): (Vec<_>, Vec<_>) =
            pieces.into_iter().partition(|piece| self.whole[piece].subtotal == 0);
        let spare = empty.split_off(empty.len().min(count / 4));
        empty.into_iter().chain(full).chain(spare).take(count).collect()
    }
}
