//! Placements as the kernels read them.
//!
//! A placement is one word. Each queen's column takes a nibble, so that a byte names the squares
//! of two rows. In a word of 64 bits, the bits above the last such byte hold the placement's cell.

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
    /// Where each cell starts, and then the end. Words that hold their cell are all of one.
    pub starts: &'a [u32],
    /// The bytes of a word that hold queens.
    pub pairs: usize,
}

impl<W> Stream<'_, W> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.starts[self.starts.len() - 1] as usize
    }
}

/// Holds a placement: 32 bits for up to eight queens, which sift twice as fast, or else 64.
pub trait Word: Pod + SimdIntElement {
    type Vector<S: Simd>: SimdInt<S, Element = Self>;

    fn truncated(word: u64) -> Self;
}

impl Word for u32 {
    type Vector<S: Simd> = S::u32s;

    #[inline(always)]
    fn truncated(word: u64) -> Self {
        word as u32
    }
}

impl Word for u64 {
    type Vector<S: Simd> = S::u64s;

    #[inline(always)]
    fn truncated(word: u64) -> Self {
        word
    }
}

/// What the nibbles of a stream's placements mean.
#[derive(Debug)]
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

    pub fn all_open(&self) -> Open {
        let row = bits::first(self.width) as u16;
        std::array::from_fn(|nibble| if nibble < self.diagonals.len() { row } else { 1 })
    }

    /// The cell that a placement of 64 bits names.
    #[inline(always)]
    pub fn cell_of(&self, word: u64) -> usize {
        word.unbounded_shr(8 * self.pairs() as u32) as usize
    }
}

/// Calls a kernel with a placement's number of bytes as a constant, so that its look-ups unroll.
macro_rules! with_pairs {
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
