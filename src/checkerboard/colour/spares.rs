//! Memory that passes from one tree or tile to the next.
//!
//! The system must clear every fresh page, which on boards up to about n = 22 would take a tenth of
//! the time. So arrays that are no longer needed are kept, up to an allowance.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex};

use bytemuck::Pod;

use crate::checkerboard::kernel::Pages;

/// Arrays to lend. All that they take beyond what borrowers asked for stays within the allowance.
#[derive(Clone, Default)]
pub struct Spares(Arc<Mutex<Stock>>);

#[derive(Default)]
struct Stock {
    /// The oldest first.
    idle: Vec<Pages<u8>>,
    /// The bytes of lent arrays that nobody asked for.
    excess: usize,
    allowance: usize,
}

/// An array that may hold anything at first, and goes back when it is dropped.
pub struct Lent<T> {
    pages: Pages<T>,
    excess: usize,
    lender: Spares,
}

impl Spares {
    pub fn new(allowance: f64) -> Self {
        Self(Arc::new(Mutex::new(Stock { allowance: allowance as usize, ..Stock::default() })))
    }

    pub(super) fn take_idle(&self) -> Vec<Pages<u8>> {
        std::mem::take(&mut self.0.lock().expect("a worker panicked").idle)
    }

    /// Room for at least `len` items.
    pub fn lend<T>(&self, len: usize) -> Lent<T> {
        let bytes = len * size_of::<T>();
        let mut stock = self.0.lock().expect("a worker panicked");
        // A much longer array is better left for something that needs it.
        let sizes = stock.idle.iter().map(|pages| pages.len()).enumerate();
        let fitting =
            sizes.filter(|&(_, size)| (bytes..=8 * bytes).contains(&size)).min_by_key(|one| one.1);
        let room = stock.allowance.saturating_sub(stock.excess);
        // Later tiles are larger, and pages cost nothing until they are written.
        let size = fitting.map_or(if bytes <= room / 2 { 2 * bytes } else { bytes }, |one| one.1);
        let spare = fitting.map(|(index, _)| stock.idle.remove(index));
        stock.excess += size - bytes;
        let unwanted = stock.trim();
        // Other workers need not wait while the system takes memory back, or hands it out.
        drop((stock, unwanted));
        let pages = spare.unwrap_or_else(|| Pages::new(size));
        Lent { pages: pages.cast(), excess: size - bytes, lender: self.clone() }
    }
}

impl Stock {
    /// Takes out the oldest arrays, until the rest are within the allowance.
    fn trim(&mut self) -> Vec<Pages<u8>> {
        let mut bytes = self.excess + self.idle.iter().map(|pages| pages.len()).sum::<usize>();
        let is_too_much = |pages: &mut Pages<u8>| {
            let is_too_much = bytes > self.allowance;
            bytes -= pages.len();
            is_too_much
        };
        self.idle.extract_if(.., is_too_much).collect()
    }
}

impl<T> Drop for Lent<T> {
    fn drop(&mut self) {
        let pages = std::mem::replace(&mut self.pages, Pages::new(0)).cast::<u8>();
        let mut stock = self.lender.0.lock().expect("a worker panicked");
        stock.excess -= self.excess;
        // One that could never be kept should not push the others out.
        let place = if pages.len() > stock.allowance { 0 } else { stock.idle.len() };
        stock.idle.insert(place, pages);
        let unwanted = stock.trim();
        drop((stock, unwanted));
    }
}

impl<T: Pod> Deref for Lent<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.pages
    }
}

impl<T: Pod> DerefMut for Lent<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.pages
    }
}

#[test]
fn arrays_are_reused_within_the_allowance() {
    let spares = Spares::new(10_000.0);
    spares.lend::<u8>(1000)[0] = 7;
    assert_eq!(spares.lend::<u16>(900)[0].to_ne_bytes(), [7, 0]);
    let lent = Vec::from_iter((1..20).map(|size| spares.lend::<u8>(1024 * size)));
    assert!(lent.iter().map(|array| array.excess).sum::<usize>() <= 10_000);
    drop(lent);
    let stock = spares.0.lock().unwrap();
    assert!(stock.idle.iter().map(|pages| pages.len()).sum::<usize>() <= 10_000);
}
