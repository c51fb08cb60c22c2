//! The devices that candle can compute on: finding one, and asking how much room it has.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceKind {
    Cpu,
    Cuda,
    Metal,
}

impl DeviceKind {
    /// Those that this build has.
    pub const BUILT: &[Self] = &[
        Self::Cpu,
        #[cfg(feature = "cuda")]
        Self::Cuda,
        #[cfg(feature = "metal")]
        Self::Metal,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Cpu => "CPU",
            Self::Cuda => "CUDA GPU",
            Self::Metal => "Metal GPU",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Device {
    pub kind: DeviceKind,
    pub(crate) candle: candle_core::Device,
    /// The most of its memory that models may take.
    pub most_bytes: u64,
}

impl Device {
    /// The first of its kind. The error is a clause that says why there is none.
    pub fn open(kind: DeviceKind) -> Result<Self, String> {
        let title = kind.title();
        if !DeviceKind::BUILT.contains(&kind) {
            return Err(format!("this build of Conclave cannot use a {title}"));
        }
        #[cfg(all(feature = "metal", target_os = "macos"))]
        if kind == DeviceKind::Metal && !objc2::available!(macos = 15.0) {
            // candle keeps its buffers in a residency set, which earlier systems lack.
            return Err(format!("a {title} can be used only from macOS 15 on"));
        }
        let opened = without_panic(|| match kind {
            DeviceKind::Cpu => Ok(candle_core::Device::Cpu),
            DeviceKind::Cuda => open_cuda(),
            DeviceKind::Metal => candle_core::Device::new_metal(0),
        });
        match opened.and_then(|opened| opened.map_err(|cause| crate::error::brief(&cause))) {
            Ok(candle) => Ok(Self { kind, candle, most_bytes: u64::MAX }),
            Err(cause) => Err(format!("no {title} can be used ({cause})")),
        }
    }

    /// What a model could take now.
    pub fn free_bytes(&self) -> crate::Result<u64> {
        // What has been dropped is given back only then.
        self.candle.synchronize()?;
        let free = match &self.candle {
            #[cfg(feature = "cuda")]
            candle_core::Device::Cuda(cuda) => {
                let known = cuda.cuda_stream().context().mem_get_info();
                known.map_err(candle_core::Error::wrap)?.0
            }
            #[cfg(feature = "metal")]
            candle_core::Device::Metal(metal) => {
                let all = metal.recommended_max_working_set_size().min(self.most_bytes as usize);
                all.saturating_sub(metal.current_allocated_size())
            }
            _ => usize::MAX,
        };
        Ok(self.most_bytes.min(free as u64))
    }
}

fn open_cuda() -> candle_core::Result<candle_core::Device> {
    // The default stream belongs to a thread, and a loaded model moves between threads.
    let device = candle_core::Device::new_cuda_with_stream(0)?;
    // With a stream of its own, every kernel would record and await an event for each of its tensors.
    #[cfg(feature = "cuda")]
    #[allow(unsafe_code)]
    // SAFETY: all of this device's work is on that one stream, which keeps it in order.
    unsafe {
        device.as_cuda_device()?.disable_event_tracking();
    }
    Ok(device)
}

/// candle panics where a Mac has no Metal device, and on some of a driver's errors.
pub(crate) fn without_panic<T>(body: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(body)).map_err(|_| "its driver failed".into())
}
