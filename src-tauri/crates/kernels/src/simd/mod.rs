//! Vector instructions as traits, so that each kernel is written once.
//!
//! A value of a type that implements them proves that the processor has its instructions. Kernels
//! and all that they call are `#[inline(always)]` and hold no closures over vectors: only code
//! inlined into an entry point is compiled with that entry point's instructions.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

/// The vector instructions in use. Only sets that this processor has can be constructed.
#[derive(Debug, Clone, Copy)]
pub struct Isa(Kind);

/// Defines `Isa` from the sets that have integer kernels, fastest first.
macro_rules! instruction_sets {
    ($($kind:ident($proof:ty) = $name:literal),*) => {
        #[derive(Debug, Clone, Copy)]
        enum Kind {
            $($kind($proof),)*
            Portable,
        }

        impl Isa {
            /// What this processor can run, fastest first.
            pub fn available() -> Vec<Self> {
                let kinds = [$(<$proof>::detect().map(Kind::$kind),)* Some(Kind::Portable)];
                kinds.into_iter().flatten().map(Self).collect()
            }

            pub fn name(self) -> &'static str {
                match self.0 {
                    $(Kind::$kind(_) => $name,)*
                    Kind::Portable => "portable",
                }
            }

            /// Lanes and rows of the integer kernels, where this set has any.
            pub(crate) fn int_shape(self) -> Option<(usize, usize)> {
                match self.0 {
                    $(Kind::$kind(_) => Some((<$proof>::LANES, <$proof>::ROWS)),)*
                    Kind::Portable => None,
                }
            }

            pub(crate) fn run(self, kernel: impl Kernel) {
                match self.0 {
                    $(Kind::$kind(s) => s.run(kernel),)*
                    Kind::Portable => kernel.run(portable::Portable),
                }
            }

            pub(crate) fn run_ints(self, kernel: impl IntKernel) {
                match self.0 {
                    $(Kind::$kind(s) => s.run_ints(kernel),)*
                    Kind::Portable => unreachable!("only sets with an `int_shape` have tiles"),
                }
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
instruction_sets!(
    Avx512(avx512::Avx512) = "avx512",
    Vnni(avx2::Avx2<true>) = "avx-vnni",
    Avx2(avx2::Avx2<false>) = "avx2"
);
#[cfg(target_arch = "aarch64")]
instruction_sets!(DotProduct(neon::Neon<true>) = "dotprod", Neon(neon::Neon<false>) = "neon");
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
instruction_sets!();

pub trait Kernel {
    fn run<S: Floats>(self, s: S);
}

pub trait IntKernel {
    fn run<S: Ints>(self, s: S);
}

pub trait Floats: Copy {
    type F: Copy;
    const LANES: usize;

    fn splat(self, x: f32) -> Self::F;
    fn load(self, from: &[f32]) -> Self::F;
    /// Loads finite little-endian halves.
    fn load_f16(self, from: &[u8]) -> Self::F;
    fn store(self, x: Self::F, to: &mut [f32]);
    /// `a * b + c`
    fn fma(self, a: Self::F, b: Self::F, c: Self::F) -> Self::F;
    fn add(self, a: Self::F, b: Self::F) -> Self::F;
    fn mul(self, a: Self::F, b: Self::F) -> Self::F;
    fn div(self, a: Self::F, b: Self::F) -> Self::F;
    /// `b` where either is NaN.
    fn max(self, a: Self::F, b: Self::F) -> Self::F;
    fn max_lane(self, x: Self::F) -> f32;
    fn sum_lanes(self, x: Self::F) -> f32;
    /// `x` times two to the integer that `ROUNDER` has left in `rounded`.
    fn shift_exponent(self, x: Self::F, rounded: Self::F) -> Self::F;
    /// Fetches into the second-level cache, which keeps more requests in flight than the first. A
    /// hint; the address need not be valid.
    fn prefetch(self, address: *const u8);

    #[inline(always)]
    fn abs(self, x: Self::F) -> Self::F {
        self.max(x, self.mul(x, self.splat(-1.0)))
    }

    /// e to the `x`, to about 3 parts in a million, for `x` under 80. It never falls below e to the
    /// -40: that counts for nothing, and less would make slow subnormal products.
    #[inline(always)]
    fn exp(self, x: Self::F) -> Self::F {
        let x = self.max(x, self.splat(-40.0));
        let rounded = self.fma(x, self.splat(std::f32::consts::LOG2_E), self.splat(ROUNDER));
        let whole = self.add(rounded, self.splat(-ROUNDER));
        let rest = self.fma(whole, self.splat(-std::f32::consts::LN_2), x);
        let mut series = self.splat(1.0 / 120.0);
        for coefficient in [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
            series = self.fma(series, rest, self.splat(coefficient));
        }
        self.shift_exponent(series, rounded)
    }

    /// As e^min(x, 0) / (1 + e^-|x|), in which nothing can overflow.
    #[inline(always)]
    fn sigmoid(self, x: Self::F) -> Self::F {
        let minus = self.splat(-1.0);
        let above = self.exp(self.mul(self.max(self.mul(x, minus), self.splat(0.0)), minus));
        self.div(above, self.add(self.splat(1.0), self.exp(self.mul(self.abs(x), minus))))
    }
}

pub const MOST_LANES: usize = 16;
/// Adding this leaves the nearest integer in the low bits of a float.
const ROUNDER: f32 = 12_582_912.0;

/// Vectors of 32-bit lanes, each of which may hold four bytes.
pub trait Ints: Floats {
    type I: Copy;
    /// Rows of activations that a matrix kernel can keep in registers.
    const ROWS: usize;
    /// Whether `dot` keeps two wrapping 16-bit sums a lane, one for each pair of bytes, and not one
    /// 32-bit sum.
    const PAIRED: bool;
    /// Whether the processor's products take the weights' bytes as signed.
    const SIGNED: bool = false;

    fn splat_i(self, x: i32) -> Self::I;
    fn load_i(self, from: &[u8]) -> Self::I;
    /// Loads 16 unsigned bits for each lane.
    fn load_u16(self, from: &[u8]) -> Self::I;
    fn store_i(self, x: Self::I, to: &mut [u8]);
    fn and(self, a: Self::I, b: Self::I) -> Self::I;
    fn or(self, a: Self::I, b: Self::I) -> Self::I;
    /// Puts its entry in the place of each byte, which has to be under 16.
    fn look_up(self, table: [i8; 16], indices: Self::I) -> Self::I;
    fn shl(self, a: Self::I, bits: usize) -> Self::I;
    fn shr(self, a: Self::I, bits: usize) -> Self::I;
    fn shr_signed(self, a: Self::I, bits: usize) -> Self::I;
    fn mul_i(self, a: Self::I, b: Self::I) -> Self::I;
    fn add_i(self, a: Self::I, b: Self::I) -> Self::I;
    fn sum_lanes_i(self, x: Self::I) -> i32;
    fn round(self, x: Self::F) -> Self::I;
    /// Stores a byte for each lane, which has to fit one.
    fn store_bytes(self, x: Self::I, to: &mut [u8]);
    fn to_float(self, a: Self::I) -> Self::F;
    /// Adds the products of unsigned bytes `w` and signed bytes `x` to a sum. `w` is at most 63 if
    /// `PAIRED` or `SIGNED`.
    fn dot(self, sum: Self::I, w: Self::I, x: Self::I) -> Self::I;
    /// The same for any `w`, to a 32-bit sum. If `PAIRED`, each pair of `x` has to add up to at most 128
    /// either side of zero. If `SIGNED`, each `w` counts as 128 less.
    fn dot_whole(self, sum: Self::I, w: Self::I, x: Self::I) -> Self::I;
    /// Exchanges each even lane with the next.
    fn swap_pairs(self, x: Self::F) -> Self::F;
    /// Adds the products of signed 16-bit halves to a 32-bit sum.
    fn dot_halves(self, sum: Self::I, a: Self::I, b: Self::I) -> Self::I;
    /// A scale that fits 16 bits, as `add_scaled` takes it.
    #[inline(always)]
    fn for_scaling(self, scale: Self::I) -> Self::I {
        scale
    }
    /// `total + sum * scale`, for a sum made by `dot`.
    fn add_scaled(self, total: Self::I, sum: Self::I, scale: Self::I) -> Self::I;
}

/// Defines trait methods whose bodies are intrinsics.
macro_rules! intrinsics {
    ($(fn $name:ident($($arg:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($arg: $type),*) $(-> $result)? {
            // SAFETY: `self` exists only if the processor has these instructions, and each pointer
            // that is read or written comes from a slice just cut to the vector's size.
            unsafe { $body }
        }
    )*};
}

/// Makes `$name` a proof that the processor has `$feature`s, with the entry points compiled with them.
macro_rules! feature_proof {
    ($name:ty: $($feature:tt),*) => {
        impl $name {
            pub fn detect() -> Option<Self> {
                #[cfg(target_arch = "aarch64")]
                use std::arch::is_aarch64_feature_detected as has;
                #[cfg(target_arch = "x86_64")]
                use std::arch::is_x86_feature_detected as has;
                ($(has!($feature))&&*).then_some(Self(()))
            }

            pub fn run(self, kernel: impl super::Kernel) {
                $(#[target_feature(enable = $feature)])*
                fn enter(s: $name, kernel: impl super::Kernel) {
                    kernel.run(s);
                }
                // SAFETY: `detect` found every feature that `enter` is compiled with.
                unsafe { enter(self, kernel) }
            }

            pub fn run_ints(self, kernel: impl super::IntKernel) {
                $(#[target_feature(enable = $feature)])*
                fn enter(s: $name, kernel: impl super::IntKernel) {
                    kernel.run(s);
                }
                // SAFETY: `detect` found every feature that `enter` is compiled with.
                unsafe { enter(self, kernel) }
            }
        }
    };
}

use {feature_proof, intrinsics};
