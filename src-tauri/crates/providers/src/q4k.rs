//! Quantizes to Q4_K with a search for each part's scale and minimum. candle's quantizer hardly
//! searches, which costs quality, and its variant with importance weights takes many minutes.

use half::f16;

const BLOCK: usize = 256;
const PART: usize = 32;
const TOP: f32 = 15.0;
/// Tried around the scale that just spans a part, as so many levels more or fewer.
const STRETCHES: [f32; 11] = [0.0, -1.0, -0.8, -0.6, -0.4, -0.2, 0.2, 0.4, 0.6, 0.8, 1.0];

type Part = [f32; PART];

/// `values` is a whole number of blocks.
pub fn quantize(values: &[f32]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for block in values.as_chunks::<BLOCK>().0 {
        let parts = block.as_chunks::<PART>().0;
        let fits: [(f32, f32); 8] = std::array::from_fn(|part| fit(&parts[part]));
        let (scale_unit, scales) = six_bits(fits.map(|fit| fit.0));
        let (min_unit, mins) = six_bits(fits.map(|fit| fit.1));
        bytes.extend([scale_unit, min_unit].into_iter().flat_map(f16::to_le_bytes));
        for sixes in [scales, mins] {
            bytes.extend((0..4).map(|i| sixes[i] | sixes[i + 4] >> 4 << 6));
        }
        bytes.extend((4..8).map(|i| scales[i] & 0xf | mins[i] << 4));
        let stored = |part: usize| {
            let scale = scale_unit.to_f32() * f32::from(scales[part]);
            levels(&parts[part], scale, min_unit.to_f32() * f32::from(mins[part]))
        };
        for pair in [0, 2, 4, 6] {
            let nibbles = stored(pair).into_iter().zip(stored(pair + 1));
            bytes.extend(nibbles.map(|(low, high)| low as u8 | (high as u8) << 4));
        }
    }
    bytes
}

fn six_bits(values: [f32; 8]) -> (f16, [u8; 8]) {
    let unit = f16::from_f32(values.into_iter().fold(0.0, f32::max) / 63.0);
    (unit, values.map(|value| ((value / unit.to_f32()).round() as u8).min(63)))
}

/// The nearest `level` for each value, where it stands for `scale * level - min`.
fn levels(values: &Part, scale: f32, min: f32) -> Part {
    // Adding and removing 2^23 rounds, and unlike `round` it vectorizes on every processor.
    const ROUNDER: f32 = 8_388_608.0;
    let inverse = if scale > 0.0 { scale.recip() } else { 0.0 };
    values.map(|value| ((value + min) * inverse).clamp(0.0, TOP) + ROUNDER - ROUNDER)
}

fn dot(a: &Part, b: &Part) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum()
}

/// The scale and the minimum, neither negative, with the least squared error. Larger values weigh more.
fn fit(values: &Part) -> (f32, f32) {
    let (low, high) = values
        .iter()
        .fold((0.0f32, f32::MIN), |(low, high), &value| (low.min(value), high.max(value)));
    let typical = (dot(values, values) / PART as f32).sqrt();
    let weights = values.map(|value| typical + value.abs());
    let (total, mean) = (dot(&weights, &[1.0; PART]), dot(&weights, values));
    let (mut best, mut best_gain) = (((high - low) / TOP, -low), 0.0);
    for stretch in STRETCHES {
        let levels = levels(values, (high - low) / (TOP + stretch), -low);
        let weighted: Part = std::array::from_fn(|i| weights[i] * levels[i]);
        let (sum, squares, cross) =
            (dot(&weights, &levels), dot(&weighted, &levels), dot(&weighted, values));
        // Least squares for these levels. The error is a constant less `gain`.
        let offset = ((squares * mean - sum * cross) / (total * squares - sum * sum)).min(0.0);
        let scale = (cross - offset * sum) / squares;
        let gain = scale * cross + offset * mean;
        if gain > best_gain && gain.is_finite() && scale > 0.0 {
            (best, best_gain) = ((scale, -offset), gain);
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use candle_core::{
        Device, Tensor,
        quantized::{GgmlDType, QTensor, ggml_file::qtensor_from_ggml},
    };

    use super::*;

    fn error(quantized: &QTensor, values: &[f32]) -> f32 {
        let back = quantized.dequantize(&Device::Cpu).unwrap().to_vec1::<f32>().unwrap();
        back.iter().zip(values).map(|(a, b)| (a - b).powi(2)).sum()
    }

    fn ours(values: &[f32]) -> f32 {
        let (bytes, shape) = (quantize(values), vec![values.len()]);
        error(&qtensor_from_ggml(GgmlDType::Q4K, &bytes, shape, &Device::Cpu).unwrap(), values)
    }

    #[test]
    fn candle_reads_it_back_with_less_error_than_its_own() {
        let values: Vec<_> = (0..64 * BLOCK)
            .map(|i| {
                (0..6).map(|k| ((i * i % 9973 + k) as f32 * (k + 1) as f32).sin()).sum::<f32>()
            })
            .collect();
        let candles =
            QTensor::quantize(&Tensor::new(&values[..], &Device::Cpu).unwrap(), GgmlDType::Q4K)
                .unwrap();
        assert!(ours(&values) < error(&candles, &values));
    }

    #[test]
    fn flat_blocks_survive() {
        for value in [0.0, 0.5, -0.5] {
            assert!(ours(&[value; BLOCK]) < 1e-3, "{value}");
        }
    }
}
