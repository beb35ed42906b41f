//! Memory that passes from one tile to the next.
//!
//! On boards up to about n = 22, fresh pages for each tile's counts would take a tenth of the time.

use std::sync::Mutex;

use crate::checkerboard::colour::Pages;

/// Empty and closed while tiles are too large for the budget to have room for spares.
#[derive(Default)]
pub(super) struct Spares(Mutex<Option<Vec<Pages<u16>>>>);

impl Spares {
    pub fn allow(&self, is_allowed: bool) {
        let mut spares = self.0.lock().expect("a worker panicked");
        *spares = is_allowed.then(|| spares.take().unwrap_or_default());
    }

    /// Room for at least `len` counts, which may hold an earlier tile's.
    pub fn take(&self, len: usize) -> Pages<u16> {
        let mut locked = self.0.lock().expect("a worker panicked");
        let Some(spares) = &mut *locked else { return Pages::new(len) };
        spares.sort_by_key(|pages| pages.len());
        if let Some(fitting) = spares.iter().position(|pages| pages.len() >= len) {
            return spares.remove(fitting);
        }
        let outgrown = spares.pop();
        // Other workers need not wait while it goes back to the system.
        drop((locked, outgrown));
        // Later tiles are larger, and pages cost nothing until they are written.
        Pages::new(2 * len)
    }

    pub fn give(&self, pages: Pages<u16>) {
        if let Some(spares) = &mut *self.0.lock().expect("a worker panicked") {
            spares.push(pages);
        }
    }
}
