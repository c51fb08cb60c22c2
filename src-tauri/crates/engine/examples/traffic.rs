//! The bytes that the GPU code path writes for one token, on candle's CPU device. Each of candle's ops
//! writes its result to a new buffer, so they are the bytes that it allocates.
//!
//!     cargo run --release --example traffic -- MODEL.gguf

use conclave_engine::*;

const STEPS: usize = 4;

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let file = ModelFile::open(std::env::args().nth(1).ok_or("name a GGUF file")?.as_ref())?;
    let device = Some(Device::open(DeviceKind::Cpu)?);
    let processor = Processor { threads: default_threads(), device, may_fall_back: false };
    let stop = Stop::default();
    let mut engine = processor.load(&file, 4096, &stop, &mut |_| {})?;
    println!(
        "| tokens before | voices | cache, MiB | written for a step, MiB |\n|---|---|---|---|"
    );
    for (depth, voices) in [(64, 1), (2048, 1), (2048, 4)] {
        let mut written = |tokens: usize| -> Result<u64> {
            let request = |voice: u32| Request {
                prompt: (0..depth).chain([depth + voice]).map(|at| 100 + at * 7 % 9000).collect(),
                least_tokens: tokens,
                most_tokens: tokens,
                // Words at random repeat nothing, so no tokens are guessed ahead.
                sampling: Sampling { temperature: 9.0, seed: voice.into(), ..Sampling::GREEDY },
                given: String::new(),
                avoided: Vec::new(),
                pattern: None,
                thinking: None,
            };
            let (requests, mut outcome) = (Vec::from_iter((0..voices).map(request)), Ok(()));
            let counted = conclave_kernels::bytes_allocated(|| {
                outcome = engine.generate(&requests, &[], &stop, &mut |_, _| Flow::Continue);
            });
            outcome.map(|()| counted as u64)
        };
        written(1)?;
        let step = (written(1 + STEPS)? - written(1)?) / STEPS as u64;
        let [cache, step] = [file.cache_bytes(depth as usize), step].map(|n| n as f64 / 1048576.0);
        println!("| {depth} | {voices} | {cache:.1} | {step:.1} |");
    }
    Ok(())
}
