//! Which device runs the models, and what the user is told about it.

use conclave_engine::{Device, DeviceKind, Engine, ModelFile, Processor};
use conclave_record::{Failure, Result};

use crate::{Computer, Models, Watch, locked, model_failure};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DeviceChoice {
    /// A GPU if there is one and the model fits, else the CPU.
    Auto,
    /// This or an error.
    Only(DeviceKind),
}

/// Where models go, and why not to a GPU that this build could have used.
pub struct Placement {
    pub processor: Processor,
    notice: Option<String>,
}

impl Placement {
    /// The error is a clause that says why the device cannot be used.
    fn on(kind: DeviceKind, threads: usize) -> std::result::Result<Self, String> {
        let processor = match kind {
            DeviceKind::Cpu => Processor::cpu(threads),
            _ => Processor { threads, device: Some(Device::open(kind)?), may_fall_back: false },
        };
        Ok(Self { processor, notice: None })
    }

    fn within(self, memory_bytes: u64) -> Self {
        Self { processor: self.processor.within(memory_bytes), ..self }
    }

    fn saying((processor, missing): (Processor, Option<String>)) -> Self {
        Self { processor, notice: missing.map(|cause| format!("Models run on the CPU: {cause}.")) }
    }
}

impl Models {
    /// A device that was asked for by name is opened now, so that its absence is the first error.
    pub fn insist_on(&self, kind: DeviceKind) -> Result<()> {
        let placement = Placement::on(kind, self.threads).map_err(|cause| {
            let build = match DeviceKind::BUILT.contains(&kind) {
                true => "",
                false => ", or build Conclave with scripts/run on a computer that has one",
            };
            Failure::bad_input(format!("{cause}. Use --device cpu, or leave it out{build}"))
        })?;
        self.placement.get_or_init(|| placement.within(self.memory_for_engines()));
        Ok(())
    }

    pub(crate) fn memory_for_engines(&self) -> u64 {
        self.memory_bytes.saturating_sub(self.helpers_bytes())
    }

    /// Opened on first use, since a GPU takes a moment and most commands need none.
    pub(crate) fn placement(&self) -> &Placement {
        let open = || match self.device {
            DeviceChoice::Auto => Placement::saying(Processor::best(self.threads)),
            // A preference may outlive its GPU, and the window has to open for it to be changed.
            DeviceChoice::Only(kind) => Placement::on(kind, self.threads).unwrap_or_else(|cause| {
                Placement::saying((Processor::cpu(self.threads), Some(cause)))
            }),
        };
        self.placement.get_or_init(|| open().within(self.memory_for_engines()))
    }

    pub fn computer(&self) -> Computer {
        let Placement { processor, notice } = self.placement();
        let told = locked(&self.device_notice).clone();
        let device = if told.is_some() { DeviceKind::Cpu } else { processor.kind() };
        let description = match device {
            DeviceKind::Cpu => {
                let plural = if self.threads == 1 { "" } else { "s" };
                let kernels = match Processor::cpu(self.threads).kernels() {
                    Ok(name @ ("avx2" | "avx-vnni" | "avx512" | "neon")) => {
                        format!(", {}", name.to_uppercase())
                    }
                    Ok("dotprod") => ", NEON with dot products".into(),
                    _ => String::new(),
                };
                format!("CPU, {} thread{plural}{kernels}", self.threads)
            }
            gpu => gpu.title().into(),
        };
        Computer {
            device,
            description,
            notice: told.or_else(|| notice.clone()),
            devices: DeviceKind::BUILT.into(),
            threads: self.threads as u32,
            memory_bytes: self.memory_bytes,
            data_folder: self.home.path("").components().as_path().display().to_string(),
        }
    }

    /// Loads a model where it belongs. If that is not the GPU, the user is told why, once.
    pub(crate) fn load_engine(
        &self,
        model: &str,
        (file, context): (&ModelFile, usize),
        watch: Watch,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Engine> {
        let Placement { processor, notice } = self.placement();
        let loaded = processor.load(file, context, watch.stop, progress);
        let engine = loaded.map_err(|cause| model_failure(model, cause))?;
        let own = |cause| format!("The model {model} {cause}. It runs on the CPU.");
        let notice = engine.fell_back.as_ref().map(own).or_else(|| notice.clone());
        let told = std::mem::replace(&mut *locked(&self.device_notice), notice.clone());
        if let Some(text) = notice.filter(|notice| Some(notice) != told.as_ref()) {
            watch.notify(text);
        }
        Ok(engine)
    }
}
