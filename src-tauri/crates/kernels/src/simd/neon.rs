//! 64-bit ARM. Every such processor has NEON, and most since 2018 have a dot product of bytes too.

use std::arch::{aarch64::*, asm};

use super::{Floats, Ints, feature_proof, intrinsics};

#[derive(Debug, Clone, Copy)]
pub struct Neon<const DOT_PRODUCT: bool>(());

feature_proof!(Neon<false>: "neon");
feature_proof!(Neon<true>: "neon", "dotprod");

impl<const DOT_PRODUCT: bool> Floats for Neon<DOT_PRODUCT> {
    type F = float32x4_t;
    const LANES: usize = 4;

    intrinsics! {
        fn splat(x: f32) -> float32x4_t { vdupq_n_f32(x) }
        fn load(from: &[f32]) -> float32x4_t { vld1q_f32(from[..4].as_ptr()) }
        fn load_f16(from: &[u8]) -> float32x4_t {
            vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(from[..8].as_ptr())))
        }
        fn store(x: float32x4_t, to: &mut [f32]) { vst1q_f32(to[..4].as_mut_ptr(), x) }
        fn fma(a: float32x4_t, b: float32x4_t, c: float32x4_t) -> float32x4_t { vfmaq_f32(c, a, b) }
        fn add(a: float32x4_t, b: float32x4_t) -> float32x4_t { vaddq_f32(a, b) }
        fn mul(a: float32x4_t, b: float32x4_t) -> float32x4_t { vmulq_f32(a, b) }
        fn div(a: float32x4_t, b: float32x4_t) -> float32x4_t { vdivq_f32(a, b) }
        fn max(a: float32x4_t, b: float32x4_t) -> float32x4_t { vbslq_f32(vcgtq_f32(a, b), a, b) }
        fn abs(x: float32x4_t) -> float32x4_t { vabsq_f32(x) }
        fn max_lane(x: float32x4_t) -> f32 { vmaxnmvq_f32(x) }
        fn sum_lanes(x: float32x4_t) -> f32 { vaddvq_f32(x) }
        fn shift_exponent(x: float32x4_t, rounded: float32x4_t) -> float32x4_t {
            let exponent = vshlq_n_s32::<23>(vreinterpretq_s32_f32(rounded));
            vreinterpretq_f32_s32(vaddq_s32(vreinterpretq_s32_f32(x), exponent))
        }
        fn prefetch(address: *const u8) {
            asm!("prfm pldl2keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags))
        }
    }
}

/// Stable Rust has no intrinsic for this instruction.
#[inline]
#[target_feature(enable = "dotprod")]
fn signed_dot(mut sum: int32x4_t, w: int8x16_t, x: int8x16_t) -> int32x4_t {
    // SAFETY: it works on these three registers alone.
    unsafe {
        asm!(
            "sdot {:v}.4s, {:v}.16b, {:v}.16b",
            inout(vreg) sum, in(vreg) w, in(vreg) x,
            options(pure, nomem, nostack, preserves_flags)
        )
    };
    sum
}

impl<const DOT_PRODUCT: bool> Ints for Neon<DOT_PRODUCT> {
    type I = int32x4_t;
    const ROWS: usize = 6;
    const PAIRED: bool = false;
    const SIGNED: bool = true;

    intrinsics! {
        fn splat_i(x: i32) -> int32x4_t { vdupq_n_s32(x) }
        fn load_i(from: &[u8]) -> int32x4_t { vreinterpretq_s32_u8(vld1q_u8(from[..16].as_ptr())) }
        fn load_u16(from: &[u8]) -> int32x4_t {
            vreinterpretq_s32_u32(vmovl_u16(vreinterpret_u16_u8(vld1_u8(from[..8].as_ptr()))))
        }
        fn store_i(x: int32x4_t, to: &mut [u8]) {
            vst1q_u8(to[..16].as_mut_ptr(), vreinterpretq_u8_s32(x))
        }
        fn and(a: int32x4_t, b: int32x4_t) -> int32x4_t { vandq_s32(a, b) }
        fn or(a: int32x4_t, b: int32x4_t) -> int32x4_t { vorrq_s32(a, b) }
        fn look_up(table: [i8; 16], indices: int32x4_t) -> int32x4_t {
            vreinterpretq_s32_s8(vqtbl1q_s8(vld1q_s8(table.as_ptr()), vreinterpretq_u8_s32(indices)))
        }
        fn shl(a: int32x4_t, bits: usize) -> int32x4_t { vshlq_s32(a, vdupq_n_s32(bits as i32)) }
        fn shr(a: int32x4_t, bits: usize) -> int32x4_t {
            vreinterpretq_s32_u32(vshlq_u32(vreinterpretq_u32_s32(a), vdupq_n_s32(-(bits as i32))))
        }
        fn shr_signed(a: int32x4_t, bits: usize) -> int32x4_t {
            vshlq_s32(a, vdupq_n_s32(-(bits as i32)))
        }
        fn mul_i(a: int32x4_t, b: int32x4_t) -> int32x4_t { vmulq_s32(a, b) }
        fn add_i(a: int32x4_t, b: int32x4_t) -> int32x4_t { vaddq_s32(a, b) }
        fn sum_lanes_i(x: int32x4_t) -> i32 { vaddvq_s32(x) }
        fn round(x: float32x4_t) -> int32x4_t { vcvtnq_s32_f32(x) }
        fn store_bytes(x: int32x4_t, to: &mut [u8]) {
            let halves = vmovn_s32(x);
            let bytes = vreinterpret_s32_s8(vmovn_s16(vcombine_s16(halves, halves)));
            to[..4].copy_from_slice(&vget_lane_s32::<0>(bytes).to_le_bytes())
        }
        fn to_float(a: int32x4_t) -> float32x4_t { vcvtq_f32_s32(a) }
        fn dot(sum: int32x4_t, w: int32x4_t, x: int32x4_t) -> int32x4_t {
            let (w, x) = (vreinterpretq_s8_s32(w), vreinterpretq_s8_s32(x));
            if DOT_PRODUCT {
                return signed_dot(sum, w, x);
            }
            // A pair of products fits 16 bits, since no `x` is -128.
            vpadalq_s16(sum, vpaddq_s16(vmull_s8(vget_low_s8(w), vget_low_s8(x)), vmull_high_s8(w, x)))
        }
        fn dot_whole(sum: int32x4_t, w: int32x4_t, x: int32x4_t) -> int32x4_t {
            Self(()).dot(sum, veorq_s32(w, vreinterpretq_s32_u8(vdupq_n_u8(0x80))), x)
        }
        fn swap_pairs(x: float32x4_t) -> float32x4_t { vrev64q_f32(x) }
        fn dot_halves(sum: int32x4_t, a: int32x4_t, b: int32x4_t) -> int32x4_t {
            let (a, b) = (vreinterpretq_s16_s32(a), vreinterpretq_s16_s32(b));
            let low = vmull_s16(vget_low_s16(a), vget_low_s16(b));
            vaddq_s32(sum, vpaddq_s32(low, vmull_high_s16(a, b)))
        }
        fn add_scaled(total: int32x4_t, sum: int32x4_t, scale: int32x4_t) -> int32x4_t {
            vmlaq_s32(total, sum, scale)
        }
    }
}
