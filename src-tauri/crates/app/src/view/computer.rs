use conclave_engine::DeviceKind;
use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Clone, Serialize, TS)]
pub struct Computer {
    #[ts(type = r#""cpu" | "cuda" | "metal""#)]
    pub device: DeviceKind,
    /// Such as "CPU, 8 threads, AVX2" or "CUDA GPU".
    pub description: String,
    /// Why the GPU is not used, if this build could have used one.
    pub notice: Option<String>,
    /// Those that this build has.
    #[ts(type = r#"Array<"cpu" | "cuda" | "metal">"#)]
    pub devices: Vec<DeviceKind>,
    pub threads: u32,
    #[ts(type = "number")]
    pub memory_bytes: u64,
    pub data_folder: String,
}
