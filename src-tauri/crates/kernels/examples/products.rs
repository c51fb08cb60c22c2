//! Times the product with one matrix of SmolLM3-3B's size, for each tensor type and set of kernels.

use std::time::Instant;

use candle_core::{DType, Device, Tensor, quantized::GgmlDType};
use conclave_kernels::{Cpu, Isa, MatrixShape, Output, TensorType, default_threads};

const WIDTH: usize = 2048;
const OUTPUTS: usize = 11008;
const ROWS: usize = 192;
const RUNS: usize = 30;

/// In thousands of millions of products a second, at best.
fn rate(cpu: &Cpu, dtype: TensorType) -> candle_core::Result<f64> {
    let shape = MatrixShape { dtype, rows: OUTPUTS, width: WIDTH };
    let matrices = cpu.load_matrices(&[shape], |_, _, bytes| {
        bytes.fill(0x21);
        Ok(())
    })?;
    let x = Tensor::randn(0f32, 1.0, (ROWS, WIDTH), &Device::Cpu)?;
    let out = Tensor::zeros((ROWS, OUTPUTS), DType::F32, &Device::Cpu)?;
    let mut least = f64::MAX;
    for _ in 0..RUNS {
        let began = Instant::now();
        cpu.matmul(&out, Output::Replace, &x, ROWS, &matrices)?;
        least = least.min(began.elapsed().as_secs_f64());
    }
    Ok((ROWS * WIDTH * OUTPUTS) as f64 / least / 1e9)
}

fn main() -> candle_core::Result<()> {
    let types = [GgmlDType::Q4K, GgmlDType::Q5K, GgmlDType::Q6K, GgmlDType::Q8_0];
    let types =
        [&types.map(TensorType::from)[..], &[TensorType::Iq4Xs, TensorType::Iq4Nl]].concat();
    println!(
        "| kernels | Q4_K | Q5_K | Q6_K | Q8_0 | IQ4_XS | IQ4_NL |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for isa in Isa::available().into_iter().filter(|isa| isa.name() != "portable") {
        let cpu = Cpu::new(isa, default_threads())?;
        print!("| `{}` |", isa.name());
        for &dtype in &types {
            print!(" {:.0} |", rate(&cpu, dtype)?);
        }
        println!();
    }
    Ok(())
}
