//! Plain arrays, which the compiler turns into the baseline's vectors, such as SSE2.

use std::array::from_fn;

use super::Floats;

#[derive(Clone, Copy)]
pub struct Portable;

impl Floats for Portable {
    type F = [f32; 4];
    const LANES: usize = 4;

    #[inline(always)]
    fn splat(self, x: f32) -> Self::F {
        [x; 4]
    }

    #[inline(always)]
    fn load(self, from: &[f32]) -> Self::F {
        let from = &from[..4];
        from_fn(|i| from[i])
    }

    #[inline(always)]
    fn load_f16(self, from: &[u8]) -> Self::F {
        // Put the fields where an f32 has them; the product by 2^112 corrects the exponent's bias.
        let from = &from[..8];
        from_fn(|i| {
            let half = i32::from(i16::from_le_bytes([from[2 * i], from[2 * i + 1]]));
            f32::from_bits((half << 13) as u32 & 0x8fff_e000) * f32::from_bits(0x7780_0000)
        })
    }

    #[inline(always)]
    fn store(self, x: Self::F, to: &mut [f32]) {
        to[..4].copy_from_slice(&x);
    }

    #[inline(always)]
    fn fma(self, a: Self::F, b: Self::F, c: Self::F) -> Self::F {
        // Without the instruction, a fused product is a library call.
        from_fn(|i| a[i] * b[i] + c[i])
    }

    #[inline(always)]
    fn add(self, a: Self::F, b: Self::F) -> Self::F {
        from_fn(|i| a[i] + b[i])
    }

    #[inline(always)]
    fn mul(self, a: Self::F, b: Self::F) -> Self::F {
        from_fn(|i| a[i] * b[i])
    }

    #[inline(always)]
    fn div(self, a: Self::F, b: Self::F) -> Self::F {
        from_fn(|i| a[i] / b[i])
    }

    #[inline(always)]
    fn max(self, a: Self::F, b: Self::F) -> Self::F {
        from_fn(|i| if a[i] > b[i] { a[i] } else { b[i] })
    }

    #[inline(always)]
    fn max_lane(self, x: Self::F) -> f32 {
        x[0].max(x[1]).max(x[2].max(x[3]))
    }

    #[inline(always)]
    fn sum_lanes(self, x: Self::F) -> f32 {
        (x[0] + x[1]) + (x[2] + x[3])
    }

    #[inline(always)]
    fn shift_exponent(self, x: Self::F, rounded: Self::F) -> Self::F {
        from_fn(|i| f32::from_bits(x[i].to_bits().wrapping_add(rounded[i].to_bits() << 23)))
    }

    #[inline(always)]
    fn prefetch(self, _: *const u8) {}
}
