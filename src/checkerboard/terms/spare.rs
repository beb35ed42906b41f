//! Memory that passes from one tile to the next.
//!
//! On boards up to about n = 22, fresh pages for each tile's counts would take a tenth of the time.

use std::sync::Mutex;

use crate::cancel::Stoppable;
use crate::checkerboard::colour::{Executor, Pages};

/// Counts that one worker clears at a time.
const STRETCH: usize = 1 << 20;

/// Empty and closed while tiles are too large for the budget to have room for spares.
#[derive(Default)]
pub(super) struct Spares(Mutex<Option<Vec<Pages<u16>>>>);

impl Spares {
    pub fn allow(&self, is_allowed: bool) {
        let mut spares = self.0.lock().expect("a worker panicked");
        *spares = is_allowed.then(|| spares.take().unwrap_or_default());
    }

    /// At least `len` zeros.
    pub fn take(&self, len: usize, executor: &Executor) -> Stoppable<Pages<u16>> {
        let spare = self.0.lock().expect("a worker panicked").as_mut().and_then(|spares| {
            spares.sort_by_key(|pages| pages.len());
            let fitting = spares.partition_point(|pages| pages.len() < len);
            Some(spares.remove(fitting.min(spares.len().checked_sub(1)?)))
        });
        let Some(mut pages) = spare.filter(|pages| pages.len() >= len) else {
            return Ok(Pages::new(len));
        };
        executor.each(pages[..len].chunks_mut(STRETCH).collect(), |counts| {
            counts.fill(0);
            Ok(())
        })?;
        Ok(pages)
    }

    pub fn give(&self, pages: Pages<u16>) {
        if let Some(spares) = &mut *self.0.lock().expect("a worker panicked") {
            spares.push(pages);
        }
    }
}
