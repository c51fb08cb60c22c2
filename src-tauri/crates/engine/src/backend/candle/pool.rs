//! The pages of every sequence, side by side in two tensors for each layer, so that one op can
//! gather all that a sequence remembers.

use std::{collections::BTreeMap, ops::Range, sync::mpsc};

use candle_core::{DType, Device, Result, Tensor};
use conclave_kernels::{Lease, Memory, PAGE_TOKENS};

use super::packed;
use crate::spec::{Attention, Mixer, Spec};

/// The largest f16. A key or a value beyond it would turn every later score into NaN.
const LARGEST: f32 = 65504.0;

pub struct Pool {
    /// By a layer's offset, its keys and its values, in f16, as `[head, slot, width]`.
    tensors: BTreeMap<usize, [Tensor; 2]>,
    pages: usize,
    /// The numbers of the pages that nobody holds.
    free: (mpsc::Sender<usize>, mpsc::Receiver<usize>),
    bounds: [Tensor; 2],
}

/// Where in the pool each of a sequence's positions is.
pub fn slots(memory: &Memory, positions: Range<usize>) -> impl Iterator<Item = usize> {
    positions.map(|at| memory.lent_page(at / PAGE_TOKENS) * PAGE_TOKENS + at % PAGE_TOKENS)
}

impl Pool {
    pub fn new(device: &Device, spec: &Spec, pages: usize) -> Result<Self> {
        let mut tensors = BTreeMap::new();
        for mixer in spec.mixers.iter().filter(|mixer| mixer.remembers()) {
            if let Mixer::Attention(Attention { heads, sight, .. }) = mixer {
                let shape = (heads.groups, pages * PAGE_TOKENS, heads.width);
                let zeros = || Tensor::zeros(shape, DType::F16, device);
                tensors.insert(sight.offset, [zeros()?, zeros()?]);
            }
        }
        let mut pool = Self {
            tensors,
            pages: 0,
            free: mpsc::channel(),
            bounds: [Tensor::new(-LARGEST, device)?, Tensor::new(LARGEST, device)?],
        };
        pool.count_up_to(pages);
        Ok(pool)
    }

    fn count_up_to(&mut self, pages: usize) {
        for page in std::mem::replace(&mut self.pages, pages)..pages {
            self.free.0.send(page).expect("the pool holds the receiver");
        }
    }

    /// A page that nobody else holds, with a copy of the `original` in it.
    pub fn lend(&mut self, original: Option<usize>) -> Result<Lease> {
        let lease = loop {
            match self.free.1.try_recv() {
                Ok(page) => break Lease::new(page, self.free.0.clone()),
                Err(_) => self.grow()?,
            }
        };
        if let Some(original) = original {
            for tensor in self.tensors.values().flatten() {
                let page = tensor.narrow(1, original * PAGE_TOKENS, PAGE_TOKENS)?;
                tensor.slice_set(&page.force_contiguous()?, 1, lease.page() * PAGE_TOKENS)?;
            }
        }
        Ok(lease)
    }

    /// One tensor at a time, so that little is held twice. After an error some are longer already.
    fn grow(&mut self) -> Result<()> {
        let pages = self.pages + self.pages.div_ceil(8);
        for tensor in self.tensors.values_mut().flatten() {
            *tensor = tensor.pad_with_zeros(1, 0, pages * PAGE_TOKENS - tensor.dim(1)?)?;
        }
        self.count_up_to(pages);
        Ok(())
    }

    /// Stores keys and values, each `[head, row, width]`, in a slot for each row.
    pub fn write(&self, offset: usize, parts: [Tensor; 2], slots: &[usize]) -> Result<()> {
        for (tensor, part) in self.tensors[&offset].iter().zip(parts) {
            let [least, most] = &self.bounds;
            let part = part.broadcast_maximum(least)?.broadcast_minimum(most)?;
            let (part, mut row) = (part.to_dtype(DType::F16)?, 0);
            for stretch in slots.chunk_by(|a, b| a + 1 == *b) {
                tensor.slice_set(&packed(part.narrow(1, row, stretch.len())?)?, 1, stretch[0])?;
                row += stretch.len();
            }
        }
        Ok(())
    }

    /// The keys and the values in `slots`, in f32, whose sums cannot overflow.
    pub fn read(&self, offset: usize, slots: &Tensor) -> Result<[Tensor; 2]> {
        let read =
            |at: usize| self.tensors[&offset][at].index_select(slots, 1)?.to_dtype(DType::F32);
        Ok([read(0)?, read(1)?])
    }
}
