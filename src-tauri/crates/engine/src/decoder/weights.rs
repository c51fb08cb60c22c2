//! Takes a file's tensors by name and shape, and then loads what was taken.

use std::{collections::BTreeSet, io, ops::Range};

use candle_core::Device;
use conclave_kernels::MatrixShape;

use crate::{
    Error, Result, Stop,
    backend::Backend,
    gguf::{Gguf, TensorInfo},
};

/// Indices into [`Weights::matrices`], of matrices that take the same input.
pub type Matrices = Range<usize>;
/// An index into [`Weights::stacks`].
pub type Stack = usize;
/// An index into [`Weights::vectors`].
pub type Vector = usize;

pub struct Weights<B: Backend> {
    pub matrices: Vec<B::Matrix>,
    pub stacks: Vec<B::Stack>,
    pub vectors: Vec<B::Vector>,
    /// The vectors that the decoder reads itself.
    pub numbers: Vec<Vec<f32>>,
}

/// Where a vector's values come from.
pub enum Source {
    /// One after another.
    Tensors(Vec<TensorInfo>),
    Transposed(TensorInfo),
    Scaled(TensorInfo, f32),
    Ones(usize),
}

/// What has been taken. Making one reads no weights.
#[derive(Default)]
pub struct Claimed {
    /// Each is stretches of one tensor's rows, one after another.
    matrices: Vec<Vec<TensorInfo>>,
    /// Each is tensors that have a matrix for each expert.
    stacks: Vec<Vec<TensorInfo>>,
    vectors: Vec<Source>,
    numbers: Vec<Source>,
}

impl Claimed {
    /// `progress` is told the bytes read so far.
    pub fn load<B: Backend>(
        &self,
        gguf: &Gguf,
        backend: &B,
        stop: &Stop,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Weights<B>> {
        let shapes: Vec<_> = self.matrices.iter().map(|parts| shape(parts)).collect();
        let mut done = 0;
        let mut read = |tensor: &TensorInfo, at, buffer: &mut [u8]| {
            stop.check().map_err(io::Error::other)?;
            done += buffer.len() as u64;
            progress(done.min(gguf.bytes()));
            gguf.read(tensor, at, buffer)
        };
        let matrices = backend.matrices(&shapes, &mut |index, mut at, mut buffer| {
            for part in &self.matrices[index] {
                let bytes = part.shape[0] * shapes[index].row_bytes();
                let (own, rest) = buffer.split_at_mut(buffer.len().min(bytes.saturating_sub(at)));
                read(part, at, own)?;
                (at, buffer) = (at.saturating_sub(bytes), rest);
            }
            Ok(())
        });
        stop.check()?;
        let matrices = matrices?;
        let stack = |parts: &Vec<TensorInfo>| {
            let shapes: Vec<_> = parts.iter().map(expert_shape).collect();
            let count = parts[0].values() / (shapes[0].rows * shapes[0].width);
            backend.stack(count, &shapes, &mut |part, at, buffer| read(&parts[part], at, buffer))
        };
        let stacks = self.stacks.iter().map(stack).collect::<candle_core::Result<_>>();
        stop.check()?;
        let vector = |source: &Source| Ok(backend.vector(source.values(gguf)?)?);
        Ok(Weights {
            matrices,
            stacks: stacks?,
            vectors: self.vectors.iter().map(vector).collect::<Result<_>>()?,
            numbers: self
                .numbers
                .iter()
                .map(|source| source.values(gguf))
                .collect::<Result<_>>()?,
        })
    }

    /// How many values these hold.
    pub fn parameters(&self, matrices: Matrices) -> u64 {
        let shapes = self.matrices[matrices].iter().map(|parts| shape(parts));
        shapes.map(|shape| (shape.rows * shape.width) as u64).sum()
    }

    /// How many values one expert of it holds.
    pub fn expert_parameters(&self, stack: Stack) -> u64 {
        let shapes = self.stacks[stack].iter().map(expert_shape);
        shapes.map(|shape| (shape.rows * shape.width) as u64).sum()
    }
}

fn expert_shape(tensor: &TensorInfo) -> MatrixShape {
    let [.., rows, width] = tensor.shape[..] else { unreachable!("it was taken by its shape") };
    MatrixShape { dtype: tensor.dtype, rows, width }
}

fn shape(parts: &[TensorInfo]) -> MatrixShape {
    let rows = parts.iter().map(|part| part.shape[0]).sum();
    MatrixShape { dtype: parts[0].dtype, rows, width: parts[0].shape[1] }
}

impl Source {
    fn values(&self, gguf: &Gguf) -> Result<Vec<f32>> {
        let read = |tensor: &TensorInfo| -> Result<Vec<f32>> {
            let row = MatrixShape { dtype: tensor.dtype, rows: 1, width: tensor.values() };
            let mut bytes = vec![0; row.row_bytes()];
            gguf.read(tensor, 0, &mut bytes)?;
            let values = row.quantized(&bytes, &Device::Cpu)?.dequantize(&Device::Cpu)?;
            Ok(values.flatten_all()?.to_vec1()?)
        };
        Ok(match self {
            Self::Tensors(parts) => parts.iter().map(read).collect::<Result<Vec<_>>>()?.concat(),
            Self::Transposed(tensor) => {
                let (values, width) = (read(tensor)?, tensor.shape[1]);
                (0..width)
                    .flat_map(|column| values[column..].iter().step_by(width).copied())
                    .collect()
            }
            Self::Scaled(tensor, by) => read(tensor)?.iter().map(|value| value * by).collect(),
            Self::Ones(count) => vec![1.0; *count],
        })
    }
}

pub struct Claims<'a> {
    gguf: &'a Gguf,
    unclaimed: BTreeSet<&'a str>,
    claimed: Claimed,
}

impl<'a> Claims<'a> {
    pub fn new(gguf: &'a Gguf) -> Self {
        let unclaimed = gguf.tensors().keys().map(String::as_str).collect();
        Self { gguf, unclaimed, claimed: Claimed::default() }
    }

    /// Running without a tensor that the model has, a bias say, would be silently wrong.
    pub fn finish(self) -> Result<Claimed> {
        match self.unclaimed.first() {
            Some(name) => Err(Error::Unsupported {
                found: format!("the tensor {name:?}"),
                supported: "text models of this architecture without that tensor",
            }),
            None => Ok(self.claimed),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.unclaimed.contains(name)
    }

    /// Lets the file have tensors whose names begin so.
    pub fn pass_over(&mut self, beginning: &str) {
        let alike =
            self.unclaimed.range(beginning..).take_while(|name| name.starts_with(beginning));
        for name in alike.map(|name| name.to_string()).collect::<Vec<_>>() {
            self.unclaimed.remove(name.as_str());
        }
    }

    pub fn tensor(&mut self, name: &str, shape: &[usize]) -> Result<&'a TensorInfo> {
        self.unclaimed.remove(name);
        match self.gguf.tensors().get(name) {
            Some(tensor) if tensor.shape == shape => Ok(tensor),
            // Some converters leave a vector as a matrix of one row.
            Some(tensor) if shape.len() == 1 && tensor.shape == [1, shape[0]] => Ok(tensor),
            Some(tensor) => {
                Err(Error::Damaged(format!("tensor {name} is {:?}, not {shape:?}", tensor.shape)))
            }
            None => Err(Error::Damaged(format!("tensor {name} is missing"))),
        }
    }

    /// Each part is a name and a number of rows.
    pub fn matrices(
        &mut self,
        parts: &[(impl AsRef<str>, usize)],
        width: usize,
    ) -> Result<Matrices> {
        let whole = |(name, rows): &(_, usize)| {
            Ok(vec![self.tensor(AsRef::as_ref(name), &[*rows, width])?.clone()])
        };
        let matrices = parts.iter().map(whole).collect::<Result<Vec<_>>>()?;
        Ok(self.cut(matrices))
    }

    /// Each matrix is stretches of rows, of a tensor that has been taken.
    pub fn cut(&mut self, matrices: impl IntoIterator<Item = Vec<TensorInfo>>) -> Matrices {
        let first = self.claimed.matrices.len();
        self.claimed.matrices.extend(matrices);
        first..self.claimed.matrices.len()
    }

    /// Each part is a name and one expert's number of rows. A lone expert has no `count`.
    pub fn stack(
        &mut self,
        count: Option<usize>,
        parts: &[(String, usize)],
        width: usize,
    ) -> Result<Stack> {
        let tensors = parts.iter().map(|(name, rows)| {
            self.tensor(name, &Vec::from_iter(count.into_iter().chain([*rows, width]))).cloned()
        });
        let tensors = tensors.collect::<Result<_>>()?;
        self.claimed.stacks.push(tensors);
        Ok(self.claimed.stacks.len() - 1)
    }

    /// Each part is a name and a length.
    pub fn vector(&mut self, parts: &[(impl AsRef<str>, usize)]) -> Result<Vector> {
        let tensors =
            parts.iter().map(|(name, length)| self.tensor(name.as_ref(), &[*length]).cloned());
        let source = Source::Tensors(tensors.collect::<Result<_>>()?);
        Ok(self.made(source))
    }

    pub fn made(&mut self, source: Source) -> Vector {
        self.claimed.vectors.push(source);
        self.claimed.vectors.len() - 1
    }

    /// An index into [`Weights::numbers`], if the file has this tensor.
    pub fn numbers(&mut self, name: &str, length: usize) -> Result<Option<usize>> {
        if !self.has(name) {
            return Ok(None);
        }
        let source = Source::Tensors(vec![self.tensor(name, &[length])?.clone()]);
        self.claimed.numbers.push(source);
        Ok(Some(self.claimed.numbers.len() - 1))
    }
}
