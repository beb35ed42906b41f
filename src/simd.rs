//! The instruction sets, and the few vector idioms that the kernels share.
//!
//! A kernel is written once, generic over [`Simd`]. Holding a value of that type proves that the
//! CPU has its instructions, so no kernel needs `unsafe`.

use std::fmt;

use fearless_simd::Level;
use fearless_simd::prelude::*;

use crate::Error;

/// The instruction set that the vector kernels run on. It never changes a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kernel {
    /// The widest that this CPU has.
    #[default]
    Auto,
    /// Runs anywhere, on 128-bit vectors where there are any.
    Portable,
    /// x86-64 with AVX2.
    Avx2,
    /// x86-64 with the AVX-512 of Ice Lake, Zen 4 or later.
    Avx512,
    /// 64-bit Arm.
    Neon,
}

impl Kernel {
    const WIDEST_FIRST: [Self; 4] = [Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];

    /// Whether this CPU can run the kernel.
    pub fn is_available(self) -> bool {
        self.level().is_some()
    }

    fn level(self) -> Option<Level> {
        let best = Level::new();
        match self {
            Self::Auto => Some(best),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Portable => Some(best.as_sse4_2().map_or(Level::baseline(), Level::Sse4_2)),
            #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
            Self::Portable => Some(Level::baseline()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => best.as_avx2().map(Level::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => best.as_avx512().map(Level::Avx512),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => best.as_neon().map(Level::Neon),
            _ => None,
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        })
    }
}

/// A kernel that this CPU is known to have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vectors {
    pub kernel: Kernel,
    pub level: Level,
}

impl Vectors {
    pub fn new(kernel: Kernel) -> Result<Self, Error> {
        Self::available()
            .find(|vectors| kernel == Kernel::Auto || kernel == vectors.kernel)
            .ok_or(Error::KernelUnavailable(kernel))
    }

    /// Every kernel that this CPU has, widest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let detect = |kernel: Kernel| Some(Self { kernel, level: kernel.level()? });
        Kernel::WIDEST_FIRST.into_iter().filter_map(detect)
    }

    pub fn widest() -> Self {
        Self::available().next().expect("the portable kernel runs anywhere")
    }
}

/// Compiles `$body` for the instruction set of `$simd`, as a function of its own.
///
/// Whatever the body calls must be `#[inline(always)]`, or it is compiled for the baseline.
macro_rules! vectorized {
    ($simd:expr, $body:expr) => {
        $simd.vectorize(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use vectorized;

/// The vector at `from[at..]`.
#[inline(always)]
pub(crate) fn load<S: Simd, V: SimdBase<S>>(simd: S, from: &[V::Element], at: usize) -> V {
    V::from_slice(simd, &from[at..at + V::LEN])
}

/// Writes a whole vector at `to[at..]`.
#[inline(always)]
pub(crate) fn store<S: Simd, V: SimdBase<S>>(vector: V, to: &mut [V::Element], at: usize) {
    vector.store_slice(&mut to[at..at + V::LEN]);
}

/// How many lanes are set.
#[inline(always)]
pub(crate) fn population<S: Simd>(mask: impl SimdMask<S>) -> usize {
    mask.to_bitmask().count_ones() as usize
}

/// Moves each vector's chosen lanes to its front. What the other lanes then hold is arbitrary.
#[inline(always)]
pub(crate) fn packed<S: Simd, V: SimdBase<S>, const N: usize>(
    simd: S,
    mut vectors: [V; N],
    chosen: V::Mask,
) -> [V; N] {
    // The portable operation also clears the other lanes, which on AVX2 triples its cost.
    #[cfg(target_arch = "x86_64")]
    if let (32, Some(avx2)) = (size_of::<V>(), simd.level().as_avx2()) {
        use std::arch::x86_64::{__m256i, _mm256_permutevar8x32_epi32};

        use fearless_simd::{u8x32, u32x8};
        fearless_simd::kernel!(
            #[inline(always)]
            fn permute(avx2: Avx2, vector: __m256i, order: __m256i) -> __m256i {
                _mm256_permutevar8x32_epi32(vector, order)
            }
        );
        let orders = const { &packing_orders(V::LEN) };
        let order = u32x8::load_array_ref(avx2, &orders.0[chosen.to_bitmask() as usize % 256]);
        for vector in &mut vectors {
            let mut bytes = vector.to_bytes();
            let permuted =
                permute(avx2, u8x32::from_slice(avx2, bytes.as_slice()).into(), order.into());
            u8x32::simd_from(avx2, permuted).store_slice(bytes.as_mut_slice());
            *vector = V::from_bytes(bytes);
        }
        return vectors;
    }
    for vector in &mut vectors {
        *vector = vector.compress(chosen);
    }
    vectors
}

#[repr(align(32))]
struct Orders([[u32; 8]; 256]);

/// For each choice among `lanes` lanes, the 32-bit words that they consist of.
const fn packing_orders(lanes: usize) -> Orders {
    let (mut orders, mut choice) = ([[0; 8]; 256], 0);
    while choice < 256 {
        let (mut word, mut len) = (0, 0);
        while word < 8 {
            if lanes <= 8 && choice >> (word * lanes / 8) & 1 == 1 {
                orders[choice][len] = word as u32;
                len += 1;
            }
            word += 1;
        }
        choice += 1;
    }
    Orders(orders)
}

/// Which bit is set in each lane, if just one is: its exponent as a float, whose bias is 127.
#[inline(always)]
pub(crate) fn bit_index<S: Simd>(bit: S::u32s) -> S::u32s {
    let float: S::f32s = bit.bitcast::<S::i32s>().to_float();
    ((float.bitcast::<S::u32s>() >> 23) + 1) & 31
}

/// Transposes a square of `N` vectors of `N` lanes, by perfect shuffles.
#[inline(always)]
pub(crate) fn transposed<S: Simd, V: SimdBase<S>, const N: usize>(mut rows: [V; N]) -> [V; N] {
    for _ in 0..N.ilog2() {
        let before = rows;
        for row in 0..N / 2 {
            (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + N / 2]);
        }
    }
    rows
}

/// Whether one instruction counts the bits in each byte.
#[inline(always)]
pub(crate) fn counts_bits_natively<S: Simd>(_: S) -> bool {
    cfg!(target_arch = "aarch64") || S::u8s::LEN == 64
}

/// Asks for what is at `address` to be brought into the cache. Only x86 has a stable way to.
#[inline(always)]
pub(crate) fn prefetch<S: Simd, T>(simd: S, address: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn prefetch(sse2: Sse2, address: *const i8) {
                use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
                _mm_prefetch::<_MM_HINT_T1>(address);
            }
        );
        prefetch(sse2, address.cast());
    }
    let _ = (simd, address);
}
