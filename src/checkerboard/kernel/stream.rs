//! Placements as the kernels read them.
//!
//! A placement is one word. Each queen's column takes a nibble, so that a byte names the squares
//! of two rows. The bits above the last such byte mean nothing.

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
    /// A number for each of its bytes.
    type Probe: Probe;

    fn truncated(word: u64) -> Self;
}

/// A placement that is ready to be tested: for each of its bytes, where that entry lies in a table.
///
/// Loads limit the speed of a test, so four offsets come in one word.
pub trait Probe: Pod + AsRef<[u64]> {
    #[inline(always)]
    fn offset(&self, byte: usize) -> usize {
        let words = self.as_ref();
        let word =
            if cfg!(target_endian = "little") { byte / 4 } else { words.len() - 1 - byte / 4 };
        usize::from((words[word] >> (16 * (byte % 4))) as u16)
    }
}

impl Probe for [u64; 1] {}
impl Probe for [u64; 2] {}

impl Word for u32 {
    type Vector<S: Simd> = S::u32s;
    type Probe = [u64; 1];

    #[inline(always)]
    fn truncated(word: u64) -> Self {
        word as u32
    }
}

impl Word for u64 {
    type Vector<S: Simd> = S::u64s;
    type Probe = [u64; 2];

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

/// Calls a kernel with a placement's number of bytes as a constant, so that its look-ups unroll.
macro_rules! with_pairs {
    ($probe:ty, $pairs:expr, $name:ident => $call:expr) => {
        // The shorter word is used wherever it will do.
        if const { size_of::<$probe>() == 8 } {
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
