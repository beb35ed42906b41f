//! The two intrinsics that measure faster than anything portable.

use std::arch::x86_64::{__m256i, _MM_HINT_T1, _mm_prefetch, _mm256_permutevar8x32_epi32};

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, u8x32, u32x8};

fearless_simd::kernel!(
    #[inline(always)]
    pub(super) fn prefetch(sse2: Sse2, address: *const i8) {
        _mm_prefetch::<_MM_HINT_T1>(address);
    }
);

fearless_simd::kernel!(
    #[inline(always)]
    fn permuted(avx2: Avx2, vector: __m256i, order: __m256i) -> __m256i {
        _mm256_permutevar8x32_epi32(vector, order)
    }
);

/// Packs vectors of 32 bytes. The portable `compress` also clears the lanes left over, which
/// takes two more instructions for each.
#[inline(always)]
pub(super) fn packed<S: Simd, V: SimdBase<S>, const N: usize>(
    avx2: Avx2,
    mut vectors: [V; N],
    chosen: V::Mask,
) -> [V; N] {
    let orders = const { &Orders::for_lanes(V::LEN) };
    let order = u32x8::load_array_ref(avx2, &orders.0[chosen.to_bitmask() as usize % 256]);
    for vector in &mut vectors {
        let mut bytes = vector.to_bytes();
        let packed = permuted(avx2, u8x32::from_slice(avx2, bytes.as_slice()).into(), order.into());
        u8x32::simd_from(avx2, packed).store_slice(bytes.as_mut_slice());
        *vector = V::from_bytes(bytes);
    }
    vectors
}

/// For each choice of lanes, the 32-bit words that they consist of.
#[repr(align(32))]
struct Orders([[u32; 8]; 256]);

impl Orders {
    const fn for_lanes(lanes: usize) -> Self {
        let (mut orders, mut choice) = ([[0; 8]; 256], 0);
        while choice < 256 {
            let (mut word, mut len) = (0, 0);
            while word < 8 {
                if choice >> (word * lanes / 8) & 1 == 1 {
                    orders[choice][len] = word as u32;
                    len += 1;
                }
                word += 1;
            }
            choice += 1;
        }
        Self(orders)
    }
}
