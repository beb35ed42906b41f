//! The instruction sets, and the few vector idioms that the kernels share.
//!
//! A kernel is written once, generic over [`Simd`]. Holding a value of that type proves that the
//! CPU has its instructions, so no kernel needs `unsafe`.

mod kernel;
#[cfg(target_arch = "x86_64")]
mod x86;

use fearless_simd::prelude::*;
pub use kernel::Kernel;
pub(crate) use kernel::Vectors;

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
    #[cfg(target_arch = "x86_64")]
    if let (32, Some(avx2)) = (size_of::<V>(), simd.level().as_avx2()) {
        return x86::packed(avx2, vectors, chosen);
    }
    let _ = simd;
    for vector in &mut vectors {
        *vector = vector.compress(chosen);
    }
    vectors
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
        x86::prefetch(sse2, address.cast());
    }
    let _ = (simd, address);
}
