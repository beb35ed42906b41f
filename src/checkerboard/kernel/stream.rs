//! Placements in the form in which the vector code reads them.
//!
//! A *stream* is a sequence of placements on the same rows, sorted by cell, that is tested against
//! the blocks of a tree. Each placement is one word, in which each queen's column takes a nibble.
//! So a byte names the squares of two queens, and can index a table. The bits above the last such
//! byte mean nothing.
//!
//! ```text
//! rows 1, 3, 7 of a lattice, with queens in its columns 2, 5, 0   →   0x250
//! ```

use bytemuck::Pod;
use fearless_simd::SimdIntElement;
use fearless_simd::prelude::*;

use crate::bits;

/// Words past a stream's end that may be read, so that its last vector needs no special case.
pub const SLACK: usize = 64;

/// For each nibble, a set of the columns that it may still name.
pub type Open = [u16; 16];

/// Placements on one set of rows, in order of cell.
#[derive(Clone, Copy)]
pub struct Stream<'a, W> {
    /// The placements, and then at least [`SLACK`] words more.
    pub words: &'a [W],
    /// Where each cell starts, and then the end.
    pub starts: &'a [u32],
    /// The bytes of a word that hold queens.
    pub pairs: usize,
}

impl<'a, W: Copy> Stream<'a, W> {
    /// Cuts it into streams of at most so many cells, each with the number of its first.
    pub(super) fn parts(self, cells: usize) -> impl Iterator<Item = (usize, Self)> {
        let all = self.cells();
        let part = move |first: usize| Self {
            starts: &self.starts[first..=all.min(first + cells)],
            ..self
        };
        (0..all).step_by(cells).map(move |first| (first, part(first)))
    }

    #[inline(always)]
    pub fn cells(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.starts[self.starts.len() - 1] as usize
    }
}

/// Holds a placement: 32 bits for up to eight queens, which sift twice as fast, or else 64.
pub trait Word: Pod + SimdIntElement {
    type Vector<S: Simd>: SimdInt<S, Element = Self>;
    /// The form that it takes when it is ready to be tested.
    type Lookups: Lookups;

    fn truncated(word: u64) -> Self;
}

/// A placement that is ready to be tested. For each of its bytes, it has the offset of the table
/// entry to look up.
///
/// A test is limited by the number of loads, so four offsets are packed into one word.
pub trait Lookups: Pod + AsRef<[u64]> {
    #[inline(always)]
    fn offset(&self, byte: usize) -> usize {
        let words = self.as_ref();
        let word =
            if cfg!(target_endian = "little") { byte / 4 } else { words.len() - 1 - byte / 4 };
        usize::from((words[word] >> (16 * (byte % 4))) as u16)
    }
}

impl Lookups for [u64; 1] {}
impl Lookups for [u64; 2] {}

impl Word for u32 {
    type Vector<S: Simd> = S::u32s;
    type Lookups = [u64; 1];

    #[inline(always)]
    fn truncated(word: u64) -> Self {
        word as u32
    }
}

impl Word for u64 {
    type Vector<S: Simd> = S::u64s;
    type Lookups = [u64; 2];

    #[inline(always)]
    fn truncated(word: u64) -> Self {
        word
    }
}

/// What the nibbles of a stream's placements mean.
#[derive(Clone, Debug)]
pub struct Squares {
    /// By nibble and then by column, the square's two diagonals.
    pub diagonals: Vec<[[u8; 2]; 16]>,
    pub width: usize,
}

impl Squares {
    /// The bytes that hold queens. There is one even with no queens, to spare the kernels a case.
    pub fn pairs(&self) -> usize {
        self.diagonals.len().div_ceil(2).max(1)
    }

    /// How many of a block's last planes are for diagonals that cross none of these squares.
    pub fn unused_planes(&self) -> usize {
        63 - self
            .diagonals
            .as_flattened()
            .as_flattened()
            .iter()
            .max()
            .map_or(0, |&last| usize::from(last))
    }

    pub fn all_open(&self) -> Open {
        let row = bits::first(self.width) as u16;
        std::array::from_fn(|nibble| if nibble < self.diagonals.len() { row } else { 1 })
    }
}

/// Calls a function with the number of bytes in a placement as a constant, so that the compiler
/// unrolls the look-ups.
macro_rules! with_pairs {
    ($lookup:ty, $pairs:expr, $name:ident => $call:expr) => {
        // The shorter word is used wherever it will do.
        if const { size_of::<$lookup>() == 8 } {
            with_pairs!($pairs, $name in [1, 2, 3, 4] => $call)
        } else {
            with_pairs!($pairs, $name in [5, 6, 7, 8] => $call)
        }
    };
    ($pairs:expr, $name:ident in [$($count:literal),*] => $call:expr) => {
        match $pairs {
            $($count => {
                const $name: usize = $count;
                $call
            })*
            _ => unreachable!("a placement fits in its word"),
        }
    };
}
pub(super) use with_pairs;
