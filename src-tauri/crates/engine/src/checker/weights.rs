//! The checker's tensors, and the two kinds of step that are made of them.

use candle_core::{DType, Device, Tensor, quantized::ggml_file::qtensor_from_ggml};
use conclave_kernels::{Cpu, Matrix, MatrixShape, Output};

use crate::{
    Error, Result,
    gguf::{Gguf, TensorInfo},
};

pub struct Weights<'a> {
    pub file: &'a Gguf,
    pub cpu: &'a Cpu,
    pub epsilon: f32,
}

pub struct Linear {
    matrix: Vec<Matrix>,
    bias: Vec<f32>,
}

pub struct Norm {
    weight: Tensor,
    bias: Tensor,
    epsilon: f32,
}

fn find<'a>(file: &'a Gguf, name: &str) -> Result<&'a TensorInfo> {
    file.tensors().get(name).ok_or_else(|| Error::Damaged(format!("it has no tensor {name}")))
}

fn read(file: &Gguf, tensor: &TensorInfo) -> Result<Tensor> {
    let (dtype, shape) = (tensor.dtype, tensor.shape.clone());
    let blocks = shape.iter().product::<usize>() / dtype.block_size();
    let mut bytes = vec![0; blocks * dtype.type_size()];
    file.read(tensor, 0, &mut bytes)?;
    let stored =
        qtensor_from_ggml(dtype.in_candle(), &dtype.for_candle(&bytes), shape, &Device::Cpu)?;
    Ok(stored.dequantize(&Device::Cpu)?)
}

/// One row of a matrix, straight from the file.
pub fn row(file: &Gguf, name: &str, at: usize) -> Result<Tensor> {
    match find(file, name)? {
        table if table.shape.len() == 2 && at < table.shape[0] => read(file, &table.slice(at)),
        _ => Err(Error::Damaged(format!("{name} has no row {at}"))),
    }
}

impl Weights<'_> {
    pub fn whole(&self, name: &str) -> Result<Tensor> {
        read(self.file, find(self.file, name)?)
    }

    pub fn norm(&self, name: &str) -> Result<Norm> {
        let (weight, bias) =
            (self.whole(&format!("{name}.weight"))?, self.whole(&format!("{name}.bias"))?);
        Ok(Norm { weight, bias, epsilon: self.epsilon })
    }

    pub fn linear(&self, name: &str) -> Result<Linear> {
        let tensor = find(self.file, &format!("{name}.weight"))?;
        let bias = self.whole(&format!("{name}.bias"))?.to_vec1()?;
        let shape = match tensor.shape[..] {
            [rows, width] if rows == bias.len() => MatrixShape { dtype: tensor.dtype, rows, width },
            _ => return Err(Error::Damaged(format!("{name} has the wrong shape"))),
        };
        let matrix =
            self.cpu.load_matrices(&[shape], |_, at, bytes| self.file.read(tensor, at, bytes))?;
        Ok(Linear { matrix, bias })
    }
}

impl Linear {
    pub fn apply(&self, cpu: &Cpu, x: &Tensor) -> Result<Tensor> {
        let rows = x.dim(0)?;
        let out = Tensor::zeros((rows, self.bias.len()), DType::F32, &Device::Cpu)?;
        cpu.matmul(&out, Output::Replace, x, rows, &self.matrix)?;
        cpu.add_bias(&out, rows, &self.bias)?;
        Ok(out)
    }
}

impl Norm {
    pub fn apply(&self, x: &Tensor) -> Result<Tensor> {
        Ok(candle_nn::ops::layer_norm(x, &self.weight, &self.bias, self.epsilon)?)
    }
}
