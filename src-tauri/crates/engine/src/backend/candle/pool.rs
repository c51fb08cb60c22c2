//! The pages of every sequence, side by side in two tensors for each layer. Recurrent states have a pool of
//! their own, in which a page is one state.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::mpsc,
};

use candle_core::{DType, Device, Result, Tensor};
use conclave_kernels::{Delta, Heads, Lease, Memory, PAGE_TOKENS};

use super::packed;
use crate::spec::{Attention, Mixer, Spec};

pub struct Pool {
    /// By a layer's offset, its keys and its values, as `[head, slot, width]`. They are f32 so that they
    /// can be multiplied where they lie: a product of f16s is an f16, which is too coarse.
    tensors: BTreeMap<usize, [Tensor; 2]>,
    pages: usize,
    /// In a page.
    slots: usize,
    /// The numbers of the pages that nobody holds.
    free: BTreeSet<usize>,
    returned: (mpsc::Sender<usize>, mpsc::Receiver<usize>),
}

/// Where in the pool a sequence's positions are, page by page.
pub fn slots(memory: &Memory, positions: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    (positions.start / PAGE_TOKENS..positions.end.div_ceil(PAGE_TOKENS)).map(move |index| {
        let (first, slot) = (index * PAGE_TOKENS, memory.lent_page(index) * PAGE_TOKENS);
        slot + positions.start.saturating_sub(first)..slot + PAGE_TOKENS.min(positions.end - first)
    })
}

/// The offset and the heads of each layer that keeps keys and values.
fn keepers(spec: &Spec) -> impl Iterator<Item = (usize, &Heads)> {
    spec.mixers.iter().filter(|mixer| mixer.remembers()).filter_map(|mixer| match mixer {
        Mixer::Attention(Attention { heads, sight, .. }) => Some((sight.offset, heads)),
        _ => None,
    })
}

/// Made here and sent over, since candle rounds what it allocates on Metal up to a power of two.
fn zeros(shape: (usize, usize, usize), device: &Device) -> Result<Tensor> {
    Tensor::zeros(shape, DType::F32, &Device::Cpu)?.to_device(device)
}

/// What a page of cache takes on a device.
pub fn page_bytes(spec: &Spec) -> usize {
    let values: usize = keepers(spec).map(|(_, heads)| heads.groups * heads.width).sum();
    2 * PAGE_TOKENS * values * size_of::<f32>()
}

impl Pool {
    pub fn of_pages(device: &Device, spec: &Spec, pages: usize) -> Result<Self> {
        let layers =
            keepers(spec).map(|(offset, heads)| (offset, [(heads.groups, heads.width); 2]));
        Self::new(device, layers, pages, PAGE_TOKENS)
    }

    /// A layer's parts are its last rows and its matrices, each flat.
    pub fn of_states<'a>(
        device: &Device,
        layers: impl Iterator<Item = &'a Delta>,
        states: usize,
    ) -> Result<Self> {
        let layers = layers
            .map(|it| (it.offset, [(1, it.taps * it.blended()), (1, it.out_width() * it.width)]));
        Self::new(device, layers, states, 1)
    }

    /// Each layer is its offset, and the heads and the width of its parts.
    fn new(
        device: &Device,
        layers: impl Iterator<Item = (usize, [(usize, usize); 2])>,
        pages: usize,
        slots: usize,
    ) -> Result<Self> {
        let part = |(heads, width)| zeros((heads, pages * slots, width), device);
        let layers =
            layers.map(|(offset, [first, second])| Ok((offset, [part(first)?, part(second)?])));
        Ok(Self {
            tensors: layers.collect::<Result<_>>()?,
            pages,
            slots,
            free: (0..pages).collect(),
            returned: mpsc::channel(),
        })
    }

    /// A page that nobody else holds, with a copy of the `original` in it. It is the lowest, which
    /// keeps what is read together close together.
    pub fn lend(&mut self, original: Option<usize>) -> Result<Lease> {
        self.free.extend(self.returned.1.try_iter());
        if self.free.is_empty() {
            self.grow()?;
        }
        let page = self.free.pop_first().expect("it has grown");
        let lease = Lease::new(page, self.returned.0.clone());
        if let Some(original) = original {
            for tensor in self.tensors.values().flatten() {
                let copy = tensor.narrow(1, original * self.slots, self.slots)?;
                tensor.slice_set(&copy.force_contiguous()?, 1, page * self.slots)?;
            }
        }
        Ok(lease)
    }

    /// One tensor at a time, so that little is held twice. After an error some are longer already.
    fn grow(&mut self) -> Result<()> {
        let pages = self.pages + self.pages.div_ceil(8);
        for tensor in self.tensors.values_mut().flatten() {
            let (heads, _, width) = tensor.dims3()?;
            let grown = zeros((heads, pages * self.slots, width), tensor.device())?;
            grown.slice_set(tensor, 1, 0)?;
            *tensor = grown;
            // Metal frees the old one only now.
            tensor.device().synchronize()?;
        }
        self.free.extend(std::mem::replace(&mut self.pages, pages)..pages);
        Ok(())
    }

    /// Stores a layer's two parts, each `[head, row, width]`, in `slots`, row after row.
    pub fn write(&self, offset: usize, parts: [Tensor; 2], slots: &[Range<usize>]) -> Result<()> {
        for (tensor, part) in self.tensors[&offset].iter().zip(parts) {
            let mut row = 0;
            for stretch in slots {
                let rows = packed(part.narrow(1, row, stretch.len())?)?;
                tensor.slice_set(&rows, 1, stretch.start)?;
                row += stretch.len();
            }
        }
        Ok(())
    }

    /// A layer's two parts in `slots`. Nothing is copied.
    pub fn view(&self, offset: usize, slots: &Range<usize>) -> Result<[Tensor; 2]> {
        let view = |at: usize| self.tensors[&offset][at].narrow(1, slots.start, slots.len());
        Ok([view(0)?, view(1)?])
    }
}
