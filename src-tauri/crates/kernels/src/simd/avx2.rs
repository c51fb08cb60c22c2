//! 256-bit vectors. Laptops from Intel since 2021 have a dot product of bytes for them, AVX-VNNI.

use std::arch::x86_64::*;

use super::{Floats, Ints, feature_proof, intrinsics};

#[derive(Debug, Clone, Copy)]
pub struct Avx2<const VNNI: bool>(());

feature_proof!(Avx2<false>: "avx2", "fma", "f16c");
feature_proof!(Avx2<true>: "avx2", "fma", "f16c", "avxvnni");

impl<const VNNI: bool> Floats for Avx2<VNNI> {
    type F = __m256;
    const LANES: usize = 8;

    intrinsics! {
        fn splat(x: f32) -> __m256 { _mm256_set1_ps(x) }
        fn load(from: &[f32]) -> __m256 { _mm256_loadu_ps(from[..8].as_ptr()) }
        fn load_f16(from: &[u8]) -> __m256 {
            _mm256_cvtph_ps(_mm_loadu_si128(from[..16].as_ptr().cast()))
        }
        fn store(x: __m256, to: &mut [f32]) { _mm256_storeu_ps(to[..8].as_mut_ptr(), x) }
        fn fma(a: __m256, b: __m256, c: __m256) -> __m256 { _mm256_fmadd_ps(a, b, c) }
        fn add(a: __m256, b: __m256) -> __m256 { _mm256_add_ps(a, b) }
        fn mul(a: __m256, b: __m256) -> __m256 { _mm256_mul_ps(a, b) }
        fn div(a: __m256, b: __m256) -> __m256 { _mm256_div_ps(a, b) }
        fn max(a: __m256, b: __m256) -> __m256 { _mm256_max_ps(a, b) }
        fn max_lane(x: __m256) -> f32 {
            let x = _mm_max_ps(_mm256_castps256_ps128(x), _mm256_extractf128_ps::<1>(x));
            let x = _mm_max_ps(x, _mm_movehl_ps(x, x));
            _mm_cvtss_f32(_mm_max_ss(x, _mm_movehdup_ps(x)))
        }
        fn sum_lanes(x: __m256) -> f32 {
            let x = _mm_add_ps(_mm256_castps256_ps128(x), _mm256_extractf128_ps::<1>(x));
            let x = _mm_add_ps(x, _mm_movehl_ps(x, x));
            _mm_cvtss_f32(_mm_add_ss(x, _mm_movehdup_ps(x)))
        }
        fn shift_exponent(x: __m256, rounded: __m256) -> __m256 {
            let exponent = _mm256_slli_epi32::<23>(_mm256_castps_si256(rounded));
            _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(x), exponent))
        }
        fn prefetch(address: *const u8) { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
    }
}

/// Hides a sum from the compiler, which would otherwise regroup a chain of additions into a tree that
/// needs more registers than there are.
#[inline]
#[target_feature(enable = "avx2")]
fn in_order(mut sum: __m256i) -> __m256i {
    // SAFETY: it is only a comment, and runs no instruction.
    unsafe {
        std::arch::asm!("/* {} */", inout(ymm_reg) sum, options(pure, nomem, nostack, preserves_flags))
    };
    sum
}

impl<const VNNI: bool> Ints for Avx2<VNNI> {
    type I = __m256i;
    const ROWS: usize = 4;
    const PAIRED: bool = !VNNI;

    intrinsics! {
        fn splat_i(x: i32) -> __m256i { _mm256_set1_epi32(x) }
        fn load_i(from: &[u8]) -> __m256i { _mm256_loadu_si256(from[..32].as_ptr().cast()) }
        fn load_u16(from: &[u8]) -> __m256i {
            _mm256_cvtepu16_epi32(_mm_loadu_si128(from[..16].as_ptr().cast()))
        }
        fn store_i(x: __m256i, to: &mut [u8]) { _mm256_storeu_si256(to[..32].as_mut_ptr().cast(), x) }
        fn and(a: __m256i, b: __m256i) -> __m256i { _mm256_and_si256(a, b) }
        fn or(a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
        fn look_up(table: [i8; 16], indices: __m256i) -> __m256i {
            let table = _mm256_broadcastsi128_si256(_mm_loadu_si128(table.as_ptr().cast()));
            _mm256_shuffle_epi8(table, indices)
        }
        fn shl(a: __m256i, bits: usize) -> __m256i {
            _mm256_sllv_epi32(a, _mm256_set1_epi32(bits as i32))
        }
        fn shr(a: __m256i, bits: usize) -> __m256i {
            _mm256_srlv_epi32(a, _mm256_set1_epi32(bits as i32))
        }
        fn shr_signed(a: __m256i, bits: usize) -> __m256i {
            _mm256_srav_epi32(a, _mm256_set1_epi32(bits as i32))
        }
        fn mul_i(a: __m256i, b: __m256i) -> __m256i { _mm256_mullo_epi32(a, b) }
        fn add_i(a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi32(a, b) }
        fn sum_lanes_i(x: __m256i) -> i32 {
            let x = _mm_add_epi32(_mm256_castsi256_si128(x), _mm256_extracti128_si256::<1>(x));
            let x = _mm_add_epi32(x, _mm_unpackhi_epi64(x, x));
            _mm_cvtsi128_si32(_mm_add_epi32(x, _mm_shuffle_epi32::<1>(x)))
        }
        fn round(x: __m256) -> __m256i { _mm256_cvtps_epi32(x) }
        fn store_bytes(x: __m256i, to: &mut [u8]) {
            let x = _mm_packs_epi32(_mm256_castsi256_si128(x), _mm256_extracti128_si256::<1>(x));
            _mm_storel_epi64(to[..8].as_mut_ptr().cast(), _mm_packs_epi16(x, x))
        }
        fn to_float(a: __m256i) -> __m256 { _mm256_cvtepi32_ps(a) }
        fn dot(sum: __m256i, w: __m256i, x: __m256i) -> __m256i {
            if VNNI {
                return _mm256_dpbusd_avx_epi32(sum, w, x);
            }
            in_order(_mm256_add_epi16(sum, _mm256_maddubs_epi16(w, x)))
        }
        fn dot_whole(sum: __m256i, w: __m256i, x: __m256i) -> __m256i {
            if VNNI {
                return _mm256_dpbusd_avx_epi32(sum, w, x);
            }
            let pairs = _mm256_maddubs_epi16(w, x);
            in_order(_mm256_add_epi32(sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1))))
        }
        fn swap_pairs(x: __m256) -> __m256 { _mm256_permute_ps::<0b1011_0001>(x) }
        fn dot_halves(sum: __m256i, a: __m256i, b: __m256i) -> __m256i {
            if VNNI {
                return _mm256_dpwssd_avx_epi32(sum, a, b);
            }
            _mm256_add_epi32(sum, _mm256_madd_epi16(a, b))
        }
        fn for_scaling(scale: __m256i) -> __m256i {
            if VNNI { scale } else { _mm256_blend_epi16::<0xaa>(scale, _mm256_slli_epi32::<16>(scale)) }
        }
        fn add_scaled(total: __m256i, sum: __m256i, scale: __m256i) -> __m256i {
            let scaled = if VNNI { _mm256_mullo_epi32(sum, scale) } else { _mm256_madd_epi16(sum, scale) };
            _mm256_add_epi32(total, scaled)
        }
    }
}
