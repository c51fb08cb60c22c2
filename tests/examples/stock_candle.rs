//! The speed of candle-transformers' own quantized Llama, under the keys that `conclave bench` prints.
//! It cannot decode several voices together.

use std::time::Instant;

use candle_core::{Device, Result, Tensor, quantized::gguf_file};
use candle_transformers::models::quantized_llama::ModelWeights;

const PROMPT: usize = 512;
const DEPTH: usize = 2048;
const STEPS: usize = 16;

/// Tokens a second for `count` tokens from position `start`, `batch` at a time.
fn speed(model: &mut ModelWeights, start: usize, count: usize, batch: usize) -> Result<f64> {
    let began = Instant::now();
    for at in (start..start + count).step_by(batch) {
        let ids: Vec<_> =
            (at..at + batch).map(|position| (100 + position * 7 % 9000) as u32).collect();
        model.forward(&Tensor::new(ids, &Device::Cpu)?.unsqueeze(0)?, at)?;
    }
    Ok(count as f64 / began.elapsed().as_secs_f64())
}

fn main() -> Result<()> {
    let mut file =
        std::fs::File::open(std::env::args().nth(1).expect("usage: stock_candle MODEL.gguf"))?;
    let content = gguf_file::Content::read(&mut file)?;
    let model = &mut ModelWeights::from_gguf(content, &mut file, &Device::Cpu)?;
    speed(model, 0, 16, 16)?;
    let decode = speed(model, 0, STEPS, 1)?;
    let prefill = speed(model, 0, PROMPT, PROMPT)?;
    speed(model, PROMPT, DEPTH - 2 * PROMPT, PROMPT)?;
    let speeds = serde_json::json!({
        "decode": decode,
        "prefill_512": prefill,
        "prefill_last_512_of_2048": speed(model, DEPTH - PROMPT, PROMPT, PROMPT)?,
        "decode_at_2048": speed(model, DEPTH, STEPS, 1)?,
    });
    println!("{speeds}");
    Ok(())
}
