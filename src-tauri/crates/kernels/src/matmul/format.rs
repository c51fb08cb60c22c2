//! GGUF's block formats, read from a tile.
//!
//! A tile is the rows of a matrix that fill two vectors, one row to a lane. Each block of those rows
//! is stored transposed: first its 32-bit words, word by word across the rows, then its f16 scales
//! likewise. So a tile is exactly as large as its rows were in the file, one load gives four weights
//! of every row, and no sum ever has to cross lanes.

use std::{array::from_fn, ops::Range};

use crate::{simd::Ints, tensor_type::IQ4_LEVELS};

/// One vector's worth of rows in one block of a tile.
#[derive(Clone, Copy)]
pub struct Lanes<'a, S> {
    pub s: S,
    pub block: &'a [u8],
    /// Which of the tile's two vectors.
    pub side: usize,
}

impl<'a, S: Ints> Lanes<'a, S> {
    #[inline(always)]
    fn word(self, index: usize) -> S::I {
        self.s.load_i(&self.block[(2 * index + self.side) * 4 * S::LANES..])
    }

    /// `count` words from `first` on. Offsets within them are constants, even where `first` is not.
    #[inline(always)]
    fn words(self, first: usize, count: usize) -> Self {
        Self { block: &self.block[first * 8 * S::LANES..][..count * 8 * S::LANES], ..self }
    }

    /// `(word >> shift) & mask`
    #[inline(always)]
    fn field(self, index: usize, shift: usize, mask: i32) -> S::I {
        self.s.and(self.s.shr(self.word(index), shift), self.s.splat_i(mask))
    }

    #[inline(always)]
    pub fn half<F: Format>(self, index: usize) -> S::F {
        self.s.load_f16(self.half_bytes::<F>(index))
    }

    #[inline(always)]
    fn half_bytes<F: Format>(self, index: usize) -> &'a [u8] {
        let words = (F::BYTES - F::HALVES.len()) * 2 * S::LANES;
        &self.block[words + (2 * index + self.side) * 2 * S::LANES..]
    }
}

const NIBBLES: i32 = 0x0f0f_0f0f;

pub trait Format {
    /// Weights in a block.
    const LEN: usize;
    const BYTES: usize;
    /// Where the file's block has its 16-bit fields.
    const HALVES: Range<usize>;
    /// Parts of a block that are each summed, and then multiplied by an integer scale.
    const PARTS: usize = 1;
    /// How many of them share a scale.
    const PARTS_A_SCALE: usize = 1;
    /// What a stored weight exceeds its value by.
    const OFFSET: i32;
    /// Whether a weight may be over 63.
    const WHOLE_BYTES: bool = false;
    /// Whether each eighth also has a minimum, which is scaled by the second half.
    const MINS: bool = false;

    /// Moves the bits of a file's block to where `weights` finds them with less work.
    fn arrange(_block: &mut [u8]) {}

    /// Moves them back.
    fn restore(_block: &mut [u8]) {}

    /// Weights `4 * group..4 * group + 4` of a part, a byte each.
    fn weights<S: Ints>(at: Lanes<S>, part: usize, group: usize) -> S::I;

    /// Scales `4 * four..4 * four + 4`, a signed byte each.
    #[inline(always)]
    fn scales<S: Ints>(at: Lanes<S>, _four: usize) -> S::I {
        at.s.splat_i(1)
    }

    /// Where `dot` takes any byte, the weights of odd parts may be left this many bits too high, which
    /// saves a shift. Even parts' scales are raised to match, and the block's is lowered.
    const ODD_PARTS_HIGH: usize = 0;

    /// Minimums `4 * four..4 * four + 4`, a byte each.
    #[inline(always)]
    fn mins<S: Ints>(at: Lanes<S>, _four: usize) -> S::I {
        at.s.splat_i(0)
    }
}

pub struct Q4_0;

impl Format for Q4_0 {
    const LEN: usize = 32;
    const BYTES: usize = 18;
    const HALVES: Range<usize> = 0..2;
    const OFFSET: i32 = 8;

    #[inline(always)]
    fn weights<S: Ints>(at: Lanes<S>, _: usize, group: usize) -> S::I {
        at.field(group % 4, 4 * (group / 4), NIBBLES)
    }
}

pub struct Q5_0;

impl Format for Q5_0 {
    const LEN: usize = 32;
    const BYTES: usize = 22;
    const HALVES: Range<usize> = 0..2;
    const OFFSET: i32 = 16;

    #[inline(always)]
    fn weights<S: Ints>(at: Lanes<S>, _: usize, group: usize) -> S::I {
        let s = at.s;
        // The product carries four adjacent bits to bit 4 of four bytes.
        let spread = s.mul_i(at.field(0, 4 * group, 0xf), s.splat_i(0x0204_0810));
        let high = s.and(spread, s.splat_i(0x1010_1010));
        s.or(at.field(1 + group % 4, 4 * (group / 4), NIBBLES), high)
    }
}

pub struct Q8_0;

impl Format for Q8_0 {
    const LEN: usize = 32;
    const BYTES: usize = 34;
    const HALVES: Range<usize> = 0..2;
    const OFFSET: i32 = 128;
    const WHOLE_BYTES: bool = true;

    /// Flipping its top bit makes a signed byte 128 higher.
    fn arrange(block: &mut [u8]) {
        block[Self::HALVES.end..].iter_mut().for_each(|byte| *byte ^= 0x80);
    }

    fn restore(block: &mut [u8]) {
        Self::arrange(block);
    }

    #[inline(always)]
    fn weights<S: Ints>(at: Lanes<S>, _: usize, group: usize) -> S::I {
        at.word(group)
    }
}

pub struct Q4K;

impl Q4K {
    /// Four 6-bit scales (`word` 0) or minimums (`word` 1).
    #[inline(always)]
    fn sixes<S: Ints>(at: Lanes<S>, word: usize, four: usize) -> S::I {
        if four == 0 {
            at.field(word, 0, 0x3f3f_3f3f)
        } else {
            at.s.or(at.field(2, 4 * word, NIBBLES), at.field(word, 2, 0x3030_3030))
        }
    }
}

impl Format for Q4K {
    const LEN: usize = 256;
    const BYTES: usize = 144;
    const HALVES: Range<usize> = 0..4;
    const PARTS: usize = 8;
    const OFFSET: i32 = 0;
    const MINS: bool = true;
    const ODD_PARTS_HIGH: usize = 4;

    #[inline(always)]
    fn weights<S: Ints>(at: Lanes<S>, part: usize, group: usize) -> S::I {
        let (words, shift) = (at.words(3 + part / 2 * 8, 8), 4 * (part % 2));
        if S::PAIRED || S::SIGNED {
            words.field(group, shift, NIBBLES)
        } else {
            words.field(group, 0, NIBBLES << shift)
        }
    }

    #[inline(always)]
    fn scales<S: Ints>(at: Lanes<S>, four: usize) -> S::I {
        Self::sixes(at, 0, four)
    }

    #[inline(always)]
    fn mins<S: Ints>(at: Lanes<S>, four: usize) -> S::I {
        Self::sixes(at, 1, four)
    }
}

/// Q4_K with a fifth bit. The products of 32 such weights could overflow a 16-bit sum.
pub struct Q5K;

impl Format for Q5K {
    const LEN: usize = 256;
    const BYTES: usize = 176;
    const HALVES: Range<usize> = 0..4;
    const PARTS: usize = 16;
    const PARTS_A_SCALE: usize = 2;
    const OFFSET: i32 = 0;
    const MINS: bool = true;

    #[inline(always)]
    fn weights<S: Ints>(at: Lanes<S>, part: usize, group: usize) -> S::I {
        let (eighth, word) = (part / 2, part % 2 * 4);
        let low = at.words(11 + eighth / 2 * 8 + word, 4).field(group, 4 * (eighth % 2), NIBBLES);
        let high = at.words(3 + word, 4).field(group, eighth, 0x0101_0101);
        at.s.or(low, at.s.shl(high, 4))
    }

    #[inline(always)]
    fn scales<S: Ints>(at: Lanes<S>, four: usize) -> S::I {
        Q4K::scales(at, four)
    }

    #[inline(always)]
    fn mins<S: Ints>(at: Lanes<S>, four: usize) -> S::I {
        Q4K::mins(at, four)
    }
}

/// Arranged as three words for each part. Each has a group in its low six bits, and two bits of the
/// fourth group above those.
pub struct Q6K;

impl Q6K {
    const WORDS: usize = 48;

    /// The word and the shift at which a file has a group's low four bits, and its high two.
    fn places(part: usize, group: usize) -> [(usize, usize); 2] {
        let (half, quarter, word) = (part / 8, part % 8 / 2, part % 2 * 4 + group);
        [
            (half * 16 + quarter % 2 * 8 + word, 4 * (quarter / 2)),
            (32 + half * 8 + word, 2 * quarter),
        ]
    }

    fn rewrite(block: &mut [u8], each_part: impl Fn(usize, &[u32], &mut [u32])) {
        let bytes = &mut block.as_chunks_mut().0[..Self::WORDS];
        let (from, mut to): ([_; Self::WORDS], _) =
            (from_fn(|at| u32::from_le_bytes(bytes[at])), [0; Self::WORDS]);
        (0..Self::PARTS).for_each(|part| each_part(part, &from, &mut to));
        bytes.copy_from_slice(&to.map(u32::to_le_bytes));
    }
}

impl Format for Q6K {
    const LEN: usize = 256;
    const BYTES: usize = 210;
    const HALVES: Range<usize> = 208..210;
    const PARTS: usize = 16;
    const OFFSET: i32 = 32;

    fn arrange(block: &mut [u8]) {
        Self::rewrite(block, |part, from, to| {
            let groups: [_; 4] = from_fn(|group| {
                let [low, high] =
                    Self::places(part, group).map(|(word, shift)| from[word] >> shift);
                low & 0x0f0f_0f0f | (high & 0x0303_0303) << 4
            });
            for word in 0..3 {
                to[3 * part + word] = groups[word] | (groups[3] >> (2 * word) & 0x0303_0303) << 6;
            }
        });
    }

    fn restore(block: &mut [u8]) {
        Self::rewrite(block, |part, from, to| {
            let words = &from[3 * part..][..3];
            let fourth = (0..3).map(|word| (words[word] >> 6 & 0x0303_0303) << (2 * word)).sum();
            for (group, bits) in words.iter().chain([&fourth]).enumerate() {
                let [low, high] = Self::places(part, group);
                to[low.0] |= (bits & 0x0f0f_0f0f) << low.1;
                to[high.0] |= (bits >> 4 & 0x0303_0303) << high.1;
            }
        });
    }

    #[inline(always)]
    fn weights<S: Ints>(at: Lanes<S>, part: usize, group: usize) -> S::I {
        let (s, words) = (at.s, at.words(3 * part, 3));
        if group < 3 {
            return words.field(group, 0, 0x3f3f_3f3f);
        }
        let low = s.or(words.field(0, 6, 0x0303_0303), words.field(1, 4, 0x0c0c_0c0c));
        s.or(low, words.field(2, 2, 0x3030_3030))
    }

    #[inline(always)]
    fn scales<S: Ints>(at: Lanes<S>, four: usize) -> S::I {
        at.word(48 + four)
    }
}

pub struct Iq4Nl;

impl Format for Iq4Nl {
    const LEN: usize = 32;
    const BYTES: usize = 18;
    const HALVES: Range<usize> = 0..2;
    const OFFSET: i32 = 128;
    const WHOLE_BYTES: bool = true;

    #[inline(always)]
    fn weights<S: Ints>(at: Lanes<S>, _: usize, group: usize) -> S::I {
        at.s.look_up(IQ4_LEVELS.map(|level| level ^ i8::MIN), Q4_0::weights(at, 0, group))
    }
}

/// Its second 16-bit field holds the two high bits of each scale.
pub struct Iq4Xs;

impl Format for Iq4Xs {
    const LEN: usize = 256;
    const BYTES: usize = 136;
    const HALVES: Range<usize> = 0..4;
    const PARTS: usize = 8;
    const OFFSET: i32 = 128;
    const WHOLE_BYTES: bool = true;

    #[inline(always)]
    fn weights<S: Ints>(at: Lanes<S>, part: usize, group: usize) -> S::I {
        Iq4Nl::weights(at.words(1 + 4 * part, 4), 0, group)
    }

    #[inline(always)]
    fn scales<S: Ints>(at: Lanes<S>, four: usize) -> S::I {
        /// What the high bits add, since a stored scale exceeds its value by 32.
        const HIGH: [i8; 16] = [-32, -16, 0, 16, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
        let s = at.s;
        let high = s.shr(s.load_u16(at.half_bytes::<Self>(1)), 8 * four);
        s.or(spread(s, s.shr(at.word(0), 16 * four), 4), s.look_up(HIGH, spread(s, high, 2)))
    }
}

/// The lowest four fields of `bits` bits each, a byte each.
#[inline(always)]
fn spread<S: Ints>(s: S, fields: S::I, bits: usize) -> S::I {
    let mut bytes = s.splat_i(0);
    for byte in 0..4 {
        let mask = s.splat_i(((1 << bits) - 1) << (8 * byte));
        bytes = s.or(bytes, s.and(s.shl(fields, (8 - bits) * byte), mask));
    }
    bytes
}

/// Evaluates `$body` with `$format` naming the format of `$dtype`, or `$other` if none has a kernel.
macro_rules! with_format {
    ($dtype:expr, $format:ident => $body:expr, _ => $other:expr) => {
        with_format!(@each $dtype, $format, $body, $other, Q4_0 Q5_0 Q8_0 Q4K Q5K Q6K; Iq4Nl Iq4Xs)
    };
    (@each $dtype:expr, $format:ident, $body:expr, $other:expr, $($name:ident)*; $($own:ident)*) => {
        match $dtype {
            $($crate::TensorType::Candle(candle_core::quantized::GgmlDType::$name) => {
                type $format = $crate::matmul::format::$name;
                $body
            })*
            $($crate::TensorType::$own => {
                type $format = $crate::matmul::format::$own;
                $body
            })*
            _ => $other,
        }
    };
}

pub(super) use with_format;

/// Calls `copy(offset in the row, offset in the tile, bytes)` for every field of one row.
#[inline(always)]
pub fn for_each_field<F: Format>(
    tile_rows: usize,
    row: usize,
    blocks: usize,
    mut copy: impl FnMut(usize, usize, usize),
) {
    let word_bytes = F::BYTES - F::HALVES.len();
    let first_word = if F::HALVES.start == 0 { F::HALVES.end } else { 0 };
    for block in 0..blocks {
        let (plain, tiled) = (block * F::BYTES, block * F::BYTES * tile_rows);
        for at in (0..word_bytes).step_by(4) {
            copy(plain + first_word + at, tiled + at * tile_rows + 4 * row, 4);
        }
        for at in (0..F::HALVES.len()).step_by(2) {
            copy(plain + F::HALVES.start + at, tiled + (word_bytes + at) * tile_rows + 2 * row, 2);
        }
    }
}
