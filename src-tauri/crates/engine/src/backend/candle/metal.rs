//! The product by chosen experts on Metal. candle ships the shader, and nothing that calls it.

use candle_core::{
    CpuStorage, CustomOp2, DType, Device, Layout, MetalError, MetalStorage, Result, Shape,
    backend::BackendStorage,
    bail,
    quantized::{GgmlDType, QStorage, metal::QMetalStorage},
};
use candle_metal_kernels::{
    Output, metal::ComputeCommandEncoder, source::Source, utils::set_param,
};
use conclave_kernels::MatrixShape;
use objc2_metal::MTLSize;

use super::matrix::ROW_GROUP;

/// The threads of one of Metal's SIMD groups.
const LANES: usize = 32;

pub struct Experts {
    weights: QMetalStorage,
    /// Of one expert.
    shape: MatrixShape,
    count: usize,
    shader: Shader,
}

struct Shader {
    name: String,
    /// In each group of threads: its SIMD groups, and the outputs that they give between them.
    simd_groups: usize,
    outputs: usize,
}

impl Shader {
    fn of(dtype: GgmlDType) -> Option<Self> {
        let (name, simd_groups, outputs) = match dtype {
            GgmlDType::Q4_0 => ("q4_0", 2, 8),
            GgmlDType::Q4_1 => ("q4_1", 2, 8),
            GgmlDType::Q5_0 => ("q5_0", 2, 8),
            GgmlDType::Q5_1 => ("q5_1", 2, 8),
            GgmlDType::Q8_0 => ("q8_0", 2, 8),
            GgmlDType::Q2K => ("q2_K", 2, 8),
            GgmlDType::Q3K => ("q3_K", 2, 4),
            GgmlDType::Q4K => ("q4_K", 1, 4),
            GgmlDType::Q5K => ("q5_K", 2, 4),
            GgmlDType::Q6K => ("q6_K", 2, 2),
            _ => return None,
        };
        Some(Self { name: format!("kernel_mul_mv_id_{name}_f32"), simd_groups, outputs })
    }
}

impl Experts {
    /// Nothing, unless this is a Metal device and it has a shader for them.
    pub fn new(shape: &MatrixShape, bytes: &[u8], device: &Device) -> Result<Option<Self>> {
        if device.is_metal()
            && shape.rows.is_multiple_of(ROW_GROUP)
            && let Some(shader) = Shader::of(shape.dtype.in_candle())
            && let QStorage::Metal(weights) = shape.storage(bytes, device)?
        {
            let count = bytes.len() / (shape.rows * shape.row_bytes());
            return Ok(Some(Self { weights, shape: *shape, count, shader }));
        }
        Ok(None)
    }
}

/// Takes packed inputs as `[row, visit or 1, input]`, and the chosen experts as `[row, visit]`.
impl CustomOp2 for Experts {
    fn name(&self) -> &'static str {
        "chosen-experts"
    }

    fn cpu_fwd(
        &self,
        _: &CpuStorage,
        _: &Layout,
        _: &CpuStorage,
        _: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        bail!("these experts are on a Metal device")
    }

    fn metal_fwd(
        &self,
        x: &MetalStorage,
        x_layout: &Layout,
        chosen: &MetalStorage,
        chosen_layout: &Layout,
    ) -> Result<(MetalStorage, Shape)> {
        let (device, MatrixShape { rows: outputs, width, .. }) = (x.device(), self.shape);
        let ((rows, visits), inputs) = (chosen_layout.shape().dims2()?, x_layout.dims()[1]);
        let shape = Shape::from((rows, visits, outputs));
        let out = device.new_buffer(shape.elem_count(), DType::F32, self.name())?;
        let (block, word) = (self.weights.dtype().type_size(), size_of::<f32>());
        let row = width / self.weights.dtype().block_size() * block;
        // For each tensor, innermost first: its sizes, and then its strides in bytes.
        let numbers: [&[usize]; 4] = [
            &[visits, rows, word * visits],
            &[width, outputs, self.count, block, row, row * outputs],
            &[width, inputs, rows, 1, word, word * width, word * width * inputs],
            &[outputs, visits, word * outputs],
        ];

        let pipeline = device
            .kernels()
            .load_pipeline(device.device(), Source::Quantized, self.shader.name.clone())
            .map_err(MetalError::from)?;
        let guard = device.command_encoder()?;
        let encoder: &ComputeCommandEncoder = guard.as_ref();
        encoder.set_compute_pipeline_state(&pipeline);
        set_param(encoder, 0, self.weights.buffer());
        set_param(encoder, 1, x.buffer());
        set_param(encoder, 2, Output::new(&out));
        set_param(encoder, 3, chosen.buffer());
        for (place, number) in (4..).zip(numbers.concat()) {
            set_param(encoder, place, number as u64);
        }
        // The shader declares this memory, which it uses only for other types.
        encoder.set_threadgroup_memory_length(0, 16);
        encoder.dispatch_thread_groups(
            MTLSize { width: outputs / self.shader.outputs, height: 1, depth: rows * visits },
            MTLSize { width: LANES, height: self.shader.simd_groups, depth: 1 },
        );
        Ok((MetalStorage::new(out, device.clone(), shape.elem_count(), DType::F32), shape))
    }
}
