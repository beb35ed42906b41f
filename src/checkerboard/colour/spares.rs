//! Memory that passes from one tree or tile to the next.
//!
//! The system must clear every fresh page, which on boards up to about n = 22 would take a tenth of
//! the time. So arrays that are no longer needed are kept, as far as the budget has room.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex};

use bytemuck::Pod;

use crate::checkerboard::kernel::Pages;

/// A pool of arrays to lend. The default pool keeps none once it is returned.
#[derive(Clone, Default)]
pub struct Spares(Arc<Mutex<Stock>>);

#[derive(Default)]
struct Stock {
    /// With their sizes in bytes, the oldest first.
    idle: Vec<(usize, Pages<u8>)>,
    /// The bytes of the arrays that are lent, and the part of those that nobody asked for.
    lent: usize,
    excess: usize,
    /// The limits on all the arrays together, and on the part that nobody asked for.
    most: usize,
    most_excess: usize,
}

/// An array that may hold anything at first, and goes back when it is dropped.
pub struct Lent<T> {
    pages: Pages<T>,
    size: usize,
    excess: usize,
    lender: Spares,
}

impl Spares {
    /// The borrowers must not ask for more than `asked` bytes at a time. The pool then holds at
    /// most `excess` bytes beyond that.
    pub fn new(asked: f64, excess: f64) -> Self {
        let (most, most_excess) = ((asked + excess) as usize, excess as usize);
        Self(Arc::new(Mutex::new(Stock { most, most_excess, ..Stock::default() })))
    }

    pub(super) fn take_idle(&self) -> Vec<impl Send + use<>> {
        std::mem::take(&mut self.0.lock().expect("a worker panicked").idle)
    }

    /// Room for at least `len` items.
    pub fn lend<T>(&self, len: usize) -> Lent<T> {
        let bytes = len * size_of::<T>();
        let mut stock = self.0.lock().expect("a worker panicked");
        // A much longer array is better left for something that needs it.
        let longest = (8 * bytes).min(bytes + stock.most_excess - stock.excess);
        let sizes = || stock.idle.iter().map(|(size, _)| *size).enumerate();
        let fitting =
            sizes().filter(|one| (bytes..=longest).contains(&one.1)).min_by_key(|one| one.1);
        // Later tiles are larger, and pages cost nothing until they are written. So a new array is
        // twice as long as it need be, and takes the place of one that has been outgrown.
        let outgrown =
            sizes().filter(|one| (bytes / 8..bytes).contains(&one.1)).min_by_key(|one| one.1);
        let size = fitting.map_or(longest.min(2 * bytes), |one| one.1);
        let taken = fitting.or(outgrown).map(|(index, _)| stock.idle.remove(index).1);
        (stock.lent, stock.excess) = (stock.lent + size, stock.excess + size - bytes);
        let unwanted = stock.trim();
        // Other workers need not wait while the system takes memory back, or hands it out.
        drop((stock, unwanted));
        let pages = taken.filter(|_| fitting.is_some()).unwrap_or_else(|| Pages::new(size));
        Lent { pages: pages.cast(), size, excess: size - bytes, lender: self.clone() }
    }
}

impl Stock {
    /// Takes out the oldest idle arrays, until the rest fit.
    fn trim(&mut self) -> Vec<(usize, Pages<u8>)> {
        let mut bytes = self.lent + self.idle.iter().map(|(size, _)| size).sum::<usize>();
        let is_too_much = |(size, _): &mut (usize, _)| {
            let is_too_much = bytes > self.most;
            bytes -= *size;
            is_too_much
        };
        self.idle.extract_if(.., is_too_much).collect()
    }
}

impl<T> Drop for Lent<T> {
    fn drop(&mut self) {
        let pages = std::mem::replace(&mut self.pages, Pages::new(0)).cast::<u8>();
        let mut stock = self.lender.0.lock().expect("a worker panicked");
        (stock.lent, stock.excess) = (stock.lent - self.size, stock.excess - self.excess);
        stock.idle.push((self.size, pages));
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
fn arrays_are_reused_within_the_budget() {
    let spares = Spares::new(5000.0, 10_000.0);
    spares.lend::<u8>(1000)[0] = 7;
    assert_eq!(spares.lend::<u16>(900)[0].to_ne_bytes(), [7, 0]);
    let lent = Vec::from_iter((1..20).map(|size| spares.lend::<u8>(1024 * size)));
    assert!(lent.iter().map(|array| array.excess).sum::<usize>() <= 10_000);
    drop(lent);
    let stock = spares.0.lock().unwrap();
    assert!(stock.idle.iter().map(|(size, _)| size).sum::<usize>() <= 15_000);
}
