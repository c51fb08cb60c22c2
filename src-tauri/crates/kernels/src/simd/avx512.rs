use std::arch::x86_64::*;

use super::{Floats, Ints, feature_proof, intrinsics};

#[derive(Debug, Clone, Copy)]
pub struct Avx512(());

feature_proof!(Avx512: "avx512f", "avx512bw", "avx512vl", "avx512dq", "avx512vnni");

impl Floats for Avx512 {
    type F = __m512;
    const LANES: usize = 16;

    intrinsics! {
        fn splat(x: f32) -> __m512 { _mm512_set1_ps(x) }
        fn load(from: &[f32]) -> __m512 { _mm512_loadu_ps(from[..16].as_ptr()) }
        fn load_f16(from: &[u8]) -> __m512 {
            _mm512_cvtph_ps(_mm256_loadu_si256(from[..32].as_ptr().cast()))
        }
        fn store(x: __m512, to: &mut [f32]) { _mm512_storeu_ps(to[..16].as_mut_ptr(), x) }
        fn fma(a: __m512, b: __m512, c: __m512) -> __m512 { _mm512_fmadd_ps(a, b, c) }
        fn add(a: __m512, b: __m512) -> __m512 { _mm512_add_ps(a, b) }
        fn mul(a: __m512, b: __m512) -> __m512 { _mm512_mul_ps(a, b) }
        fn div(a: __m512, b: __m512) -> __m512 { _mm512_div_ps(a, b) }
        fn max(a: __m512, b: __m512) -> __m512 { _mm512_max_ps(a, b) }
        fn max_lane(x: __m512) -> f32 { _mm512_reduce_max_ps(x) }
        fn sum_lanes(x: __m512) -> f32 { _mm512_reduce_add_ps(x) }
        fn shift_exponent(x: __m512, rounded: __m512) -> __m512 {
            let exponent = _mm512_slli_epi32::<23>(_mm512_castps_si512(rounded));
            _mm512_castsi512_ps(_mm512_add_epi32(_mm512_castps_si512(x), exponent))
        }
        fn prefetch(address: *const u8) { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
    }
}

impl Ints for Avx512 {
    type I = __m512i;
    const ROWS: usize = 6;
    const PAIRED: bool = false;

    intrinsics! {
        fn splat_i(x: i32) -> __m512i { _mm512_set1_epi32(x) }
        fn load_i(from: &[u8]) -> __m512i { _mm512_loadu_si512(from[..64].as_ptr().cast()) }
        fn load_u16(from: &[u8]) -> __m512i {
            _mm512_cvtepu16_epi32(_mm256_loadu_si256(from[..32].as_ptr().cast()))
        }
        fn store_i(x: __m512i, to: &mut [u8]) { _mm512_storeu_si512(to[..64].as_mut_ptr().cast(), x) }
        fn and(a: __m512i, b: __m512i) -> __m512i { _mm512_and_si512(a, b) }
        fn or(a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
        fn look_up(table: [i8; 16], indices: __m512i) -> __m512i {
            let table = _mm512_broadcast_i32x4(_mm_loadu_si128(table.as_ptr().cast()));
            _mm512_shuffle_epi8(table, indices)
        }
        fn shl(a: __m512i, bits: usize) -> __m512i {
            _mm512_sllv_epi32(a, _mm512_set1_epi32(bits as i32))
        }
        fn shr(a: __m512i, bits: usize) -> __m512i {
            _mm512_srlv_epi32(a, _mm512_set1_epi32(bits as i32))
        }
        fn shr_signed(a: __m512i, bits: usize) -> __m512i {
            _mm512_srav_epi32(a, _mm512_set1_epi32(bits as i32))
        }
        fn mul_i(a: __m512i, b: __m512i) -> __m512i { _mm512_mullo_epi32(a, b) }
        fn add_i(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi32(a, b) }
        fn sum_lanes_i(x: __m512i) -> i32 { _mm512_reduce_add_epi32(x) }
        fn round(x: __m512) -> __m512i { _mm512_cvtps_epi32(x) }
        fn store_bytes(x: __m512i, to: &mut [u8]) {
            _mm_storeu_si128(to[..16].as_mut_ptr().cast(), _mm512_cvtepi32_epi8(x))
        }
        fn to_float(a: __m512i) -> __m512 { _mm512_cvtepi32_ps(a) }
        fn dot(sum: __m512i, w: __m512i, x: __m512i) -> __m512i { _mm512_dpbusd_epi32(sum, w, x) }
        fn dot_whole(sum: __m512i, w: __m512i, x: __m512i) -> __m512i {
            _mm512_dpbusd_epi32(sum, w, x)
        }
        fn swap_pairs(x: __m512) -> __m512 { _mm512_permute_ps::<0b1011_0001>(x) }
        fn dot_halves(sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
            _mm512_dpwssd_epi32(sum, a, b)
        }
        fn add_scaled(total: __m512i, sum: __m512i, scale: __m512i) -> __m512i {
            _mm512_add_epi32(total, _mm512_mullo_epi32(sum, scale))
        }
    }
}
