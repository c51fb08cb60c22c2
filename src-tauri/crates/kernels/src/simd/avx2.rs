use std::arch::x86_64::*;

use super::{Floats, Ints, feature_proof, intrinsics};

feature_proof!(Avx2: "avx2", "fma", "f16c");

impl Floats for Avx2 {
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
        fn prefetch(address: *const u8) { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }
}

impl Ints for Avx2 {
    type I = __m256i;
    const ROWS: usize = 4;
    const PAIRED: bool = true;

    intrinsics! {
        fn splat_i(x: i32) -> __m256i { _mm256_set1_epi32(x) }
        fn load_i(from: &[u8]) -> __m256i { _mm256_loadu_si256(from[..32].as_ptr().cast()) }
        fn and(a: __m256i, b: __m256i) -> __m256i { _mm256_and_si256(a, b) }
        fn or(a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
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
        fn mul(a: __m256, b: __m256) -> __m256 { _mm256_mul_ps(a, b) }
        fn to_float(a: __m256i) -> __m256 { _mm256_cvtepi32_ps(a) }
        fn dot(sum: __m256i, w: __m256i, x: __m256i) -> __m256i {
            _mm256_add_epi16(sum, _mm256_maddubs_epi16(w, x))
        }
        fn dot_signed(sum: __m256i, w: __m256i, x: __m256i) -> __m256i {
            // Moving the sign onto `x` keeps a pair of products under 16 bits.
            let pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(w), _mm256_sign_epi8(x, w));
            _mm256_add_epi32(sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
        }
        fn dot_halves(sum: __m256i, a: __m256i, b: __m256i) -> __m256i {
            _mm256_add_epi32(sum, _mm256_madd_epi16(a, b))
        }
        fn add_scaled(total: __m256i, sum: __m256i, scale: __m256i) -> __m256i {
            let twice = _mm256_blend_epi16::<0xaa>(scale, _mm256_slli_epi32::<16>(scale));
            _mm256_add_epi32(total, _mm256_madd_epi16(sum, twice))
        }
    }
}
