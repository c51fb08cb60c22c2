//! How a tensor's values are stored: in one of candle's ways, or in one that candle cannot read.

use std::{borrow::Cow, fmt};

use candle_core::quantized::GgmlDType;
use half::f16;

/// What each nibble of an IQ4 block stands for.
pub(crate) const IQ4_LEVELS: [i8; 16] =
    [-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TensorType {
    Candle(GgmlDType),
    Iq4Nl,
    Iq4Xs,
}

impl From<GgmlDType> for TensorType {
    fn from(dtype: GgmlDType) -> Self {
        Self::Candle(dtype)
    }
}

impl fmt::Display for TensorType {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Candle(dtype) => write!(out, "{dtype:?}"),
            Self::Iq4Nl => out.write_str("IQ4_NL"),
            Self::Iq4Xs => out.write_str("IQ4_XS"),
        }
    }
}

impl TensorType {
    /// Values in a block.
    pub fn block_size(self) -> usize {
        match self {
            Self::Candle(dtype) => dtype.block_size(),
            Self::Iq4Nl => 32,
            Self::Iq4Xs => 256,
        }
    }

    /// Bytes in a block.
    pub fn type_size(self) -> usize {
        match self {
            Self::Candle(dtype) => dtype.type_size(),
            Self::Iq4Nl => 18,
            Self::Iq4Xs => 136,
        }
    }

    /// For a whole number of blocks.
    pub fn bytes(self, values: usize) -> usize {
        values / self.block_size() * self.type_size()
    }

    /// What candle holds for a matrix. It widens every float to 32 bits.
    pub fn bytes_in_candle(self, values: usize) -> usize {
        let held = if self.block_size() == 1 { GgmlDType::F32 } else { self.in_candle() };
        Self::Candle(held).bytes(values)
    }

    /// The type that candle is given in this one's place.
    pub fn in_candle(self) -> GgmlDType {
        if let Self::Candle(dtype) = self { dtype } else { GgmlDType::Q8_0 }
    }

    /// Whole blocks, as that type. The levels stay exact, and IQ4_XS's scales are rounded to halves.
    pub fn for_candle(self, bytes: &[u8]) -> Cow<'_, [u8]> {
        if let Self::Candle(_) = self {
            return bytes.into();
        }
        let mut wide = Vec::with_capacity(2 * bytes.len());
        let mut widen = |scale: f16, nibbles: &[u8]| {
            wide.extend(scale.to_le_bytes());
            for shift in [0, 4] {
                let level = |byte: &u8| IQ4_LEVELS[usize::from(byte >> shift & 0xf)] as u8;
                wide.extend(nibbles.iter().map(level));
            }
        };
        for block in bytes.chunks_exact(self.type_size()) {
            let scale = f16::from_le_bytes([block[0], block[1]]);
            if self == Self::Iq4Nl {
                widen(scale, &block[2..]);
                continue;
            }
            for (part, nibbles) in block[8..].chunks_exact(16).enumerate() {
                let high = block[2 + part / 4] >> (2 * (part % 4)) & 3;
                let low = block[4 + part / 2] >> (4 * (part % 2)) & 0xf;
                widen(f16::from_f32(scale.to_f32() * (f32::from(high << 4 | low) - 32.0)), nibbles);
            }
        }
        wide.into()
    }
}
