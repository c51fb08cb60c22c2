//! Plain arrays, which the compiler turns into the baseline's vectors: SSE2 or NEON.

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
        from_fn(|i| self.mul_add(a[i], b[i], c[i]))
    }

    #[inline(always)]
    fn prefetch(self, _: *const u8) {}

    #[inline(always)]
    fn mul_add(self, a: f32, b: f32, c: f32) -> f32 {
        // Without the instruction, a fused product is a library call.
        if cfg!(target_arch = "aarch64") { a.mul_add(b, c) } else { a * b + c }
    }
}
