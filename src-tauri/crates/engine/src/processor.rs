//! Where models are loaded: on a GPU if there is one and they fit, else on the CPU.

use conclave_kernels::{Cpu, Isa, MOST_STATES, Memory, PAGE_TOKENS};

use crate::{
    Device, DeviceKind, Engine, Error, ModelFile, Result, Stop,
    backend::{Backend, Candle, page_bytes},
    cache::{Cache, Room},
    decoder::{Batch, Decoder},
    device::without_panic,
    gguf::TensorInfo,
};

/// Names the kernels to use on the CPU in place of the best, to compare them or to rule one out.
const KERNELS_VARIABLE: &str = "CONCLAVE_KERNELS";
const CANDLE: &str = "candle";
/// Left free on a device, for a batch's activations and the libraries' own use.
const WORKING_BYTES: u64 = 1 << 30;
/// The cache on a device holds up to this many whole contexts.
const MOST_CONTEXTS: u64 = 3;
/// And the recurrent states of up to this many sequences, which is more than the voices of most debates.
const MOST_RECURRENT: u64 = 8;
/// One row, a few and many are each multiplied by other kernels.
const TRIAL_ROWS: [usize; 3] = [1, 2, 16];

#[derive(Debug, Clone)]
pub struct Processor {
    pub threads: usize,
    /// With none, models run on Conclave's own kernels.
    pub device: Option<Device>,
    /// Whether a model that the device cannot take is run on the CPU, or refused.
    pub may_fall_back: bool,
}

impl Processor {
    pub fn cpu(threads: usize) -> Self {
        let by_candle = std::env::var(KERNELS_VARIABLE).is_ok_and(|name| name == CANDLE);
        let device = by_candle.then(|| Device::open(DeviceKind::Cpu).ok()).flatten();
        Self { threads, device, may_fall_back: false }
    }

    /// A GPU if there is one. Otherwise the CPU, and why, if this build could have used a GPU.
    pub fn best(threads: usize) -> (Self, Option<String>) {
        match DeviceKind::BUILT.get(1).map(|&kind| Device::open(kind)) {
            Some(Ok(device)) => (Self { threads, device: Some(device), may_fall_back: true }, None),
            missing => (Self::cpu(threads), missing.and_then(|opened| opened.err())),
        }
    }

    /// Keeps a GPU that shares the computer's memory within this much of it.
    pub fn within(mut self, memory_bytes: u64) -> Self {
        if let Some(device @ Device { kind: DeviceKind::Metal, .. }) = &mut self.device {
            device.most_bytes = memory_bytes;
        }
        self
    }

    pub fn kind(&self) -> DeviceKind {
        self.device.as_ref().map_or(DeviceKind::Cpu, |device| device.kind)
    }

    /// The name of the kernels that models run on.
    pub fn kernels(&self) -> Result<&'static str> {
        if self.device.is_some() { Ok(CANDLE) } else { chosen_isa().map(Isa::name) }
    }

    /// Whether the device has room for a model and one sequence of `context` tokens.
    pub fn has_room(&self, file: &ModelFile, context: usize) -> bool {
        self.device.as_ref().is_none_or(|device| Allotment::on(device, file, context).is_ok())
    }

    /// Loads a model for sequences of about `context` tokens. `progress` is told how many of the
    /// file's bytes have been read.
    pub fn load(
        &self,
        file: &ModelFile,
        context: usize,
        stop: &Stop,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Engine> {
        let mut fell_back = None;
        if let Some(device) = &self.device {
            let loaded = without_panic(|| self.load_on(device, file, context, stop, progress));
            let cause = match loaded.unwrap_or_else(|cause| Err(Error::Compute(cause))) {
                Err(Error::Compute(cause)) => cause,
                other => return other,
            };
            let refusal = Error::Device { device: device.kind.title(), cause };
            if !self.may_fall_back {
                return Err(refusal);
            }
            fell_back = Some(refusal.to_string());
        }
        let cpu = start(chosen_isa()?, self.threads)?;
        let processor = Self { device: None, ..self.clone() };
        Ok(Engine { fell_back, ..processor.engine(file, cpu, stop, progress)? })
    }

    fn load_on(
        &self,
        device: &Device,
        file: &ModelFile,
        context: usize,
        stop: &Stop,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Engine> {
        let Allotment { pages, states, bytes } = Allotment::on(device, file, context)?;
        let backend = Candle::new(device.candle.clone(), &file.spec, pages, states)?;
        let mut engine = self.clone().engine(file, backend, stop, progress)?;
        // A driver too old for the kernels shows only when they are first run.
        for rows in TRIAL_ROWS {
            let mut batch = Batch::default();
            batch.push(0, 0, &vec![0; rows], 1);
            engine.decoder.forward(&batch, &mut [Memory::default()], stop)?;
        }
        if device.kind != DeviceKind::Cpu {
            engine.budget = Room {
                paged: pages,
                states: states * file.spec.memory.state_pages(),
                ..engine.budget
            };
        }
        // A model on a CUDA GPU counts as it would on the processor, to which it may fall back.
        Ok(Engine { shared_bytes: (device.kind != DeviceKind::Cuda).then_some(bytes), ..engine })
    }

    fn engine(
        self,
        file: &ModelFile,
        backend: impl Backend,
        stop: &Stop,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Engine> {
        Ok(Engine {
            tokenizer: file.tokenizer.clone(),
            decoder: Decoder::load(&file.gguf, file.spec.clone(), backend, stop, progress)?,
            processor: self,
            fell_back: None,
            file_bytes: file.bytes(),
            shared_bytes: None,
            cache: Cache::new(file.spec.memory),
            budget: Room::of(usize::MAX),
            constraints: None,
        })
    }
}

pub(crate) fn start(isa: Isa, threads: usize) -> Result<Cpu> {
    Cpu::new(isa, threads).map_err(|cause| Error::Compute(format!("no threads: {cause}")))
}

/// What a model is given of a device.
struct Allotment {
    pages: usize,
    states: usize,
    /// For its weights and those.
    bytes: u64,
}

impl Allotment {
    /// An error unless one sequence of `context` tokens fits beside the weights.
    fn on(device: &Device, file: &ModelFile, context: usize) -> Result<Self> {
        let bytes = |tensor: &TensorInfo| tensor.dtype.bytes_in_candle(tensor.values());
        let weights = file.gguf.tensors().values().map(bytes).sum::<usize>() as u64;
        let (page, sequence) = (page_bytes(&file.spec).max(1) as u64, file.shape().sequence_bytes);
        let least = context.div_ceil(PAGE_TOKENS).max(1) as u64;
        let needed = weights + WORKING_BYTES + least * page + sequence;
        let free = device.free_bytes()?;
        let Some(spare) = free.checked_sub(needed) else {
            let [needed, free] = [needed, free].map(|bytes| bytes >> 20);
            return Err(Error::Compute(format!(
                "it needs {needed} MiB there, and {free} are free"
            )));
        };
        // Half is left for other models and programs. Voices can speak at once only with states of their own.
        let state = sequence / MOST_STATES as u64;
        let more_states = (spare / 4 / state.max(1)).min((MOST_RECURRENT - 1) * MOST_STATES as u64);
        let more_pages = (spare / 2 - more_states * state) / page;
        let pages = least + more_pages.min((MOST_CONTEXTS - 1) * least);
        let states = MOST_STATES as u64 + more_states;
        let bytes = weights + pages * page + states * state;
        Ok(Self { pages: pages as usize, states: states as usize, bytes })
    }
}

pub(crate) fn chosen_isa() -> Result<Isa> {
    let available = Isa::available();
    let Ok(name) = std::env::var(KERNELS_VARIABLE) else { return Ok(available[0]) };
    available.iter().copied().find(|isa| isa.name() == name).ok_or_else(|| {
        let names: Vec<_> = available.iter().map(|isa| isa.name()).collect();
        Error::Input(format!(
            "{KERNELS_VARIABLE} is {name:?}, and this processor has {} and {CANDLE}",
            names.join(", ")
        ))
    })
}
