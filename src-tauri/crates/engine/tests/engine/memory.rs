//! What is held and what is copied, by counting allocations.

use conclave_engine::{gguf::GgmlDType, *};
use conclave_kernels::bytes_allocated;

use crate::{
    architectures,
    generating::{replies, request},
    tiny,
};

#[test]
fn floats_count_at_the_width_that_they_are_held_in() {
    let bytes = |dtype| {
        let mut parts = tiny::parts();
        parts.add("blk.0.attn_q.weight", dtype, &[128, 128], vec![0.5; 128 * 128]);
        tiny::open(&parts.bytes()).unwrap().bytes()
    };
    assert_eq!([GgmlDType::F16, GgmlDType::BF16].map(bytes), [bytes(GgmlDType::F32); 2]);
}

#[test]
fn no_second_copy_of_the_weights_is_made_once_they_are_used() {
    const WIDE: usize = 8192;
    let mut parts = tiny::parts();
    parts.set("llama.feed_forward_length", gguf::Value::Int(WIDE as i64));
    for layer in 0..2 {
        for (name, shape) in [("gate", [WIDE, 128]), ("up", [WIDE, 128]), ("down", [128, WIDE])] {
            let name = format!("blk.{layer}.ffn_{name}.weight");
            parts.add(&name, GgmlDType::Q8_0, &shape, vec![0.01; WIDE * 128]);
        }
    }
    let file = tiny::open(&parts.bytes()).unwrap();
    let mut engine = tiny::load(&file, 1);
    let bytes = bytes_allocated(|| drop(replies(&mut engine, &[request(0..8, 1)], &[])));
    assert!(bytes < file.bytes() as usize / 10, "{bytes} beside {}", file.bytes());
}

#[test]
fn a_voice_in_scattered_pages_of_a_gpu_has_the_logits_of_a_fresh_one() {
    tiny::on_every_device(|| {
        let mut engine = tiny::engine(2);
        let long = |first: u32, seed| request((0..100).chain(first..first + 1400), seed);
        let first = [long(1, 1), long(2, 2), long(3, 3)];
        replies(&mut engine, &first, &[]);
        // These two have the other's pages between theirs, and too many scores to hold at once.
        let later = [0, 2].map(|at| Request {
            prompt: [&first[at].prompt[..], &request(0..1000, 0).prompt].concat(),
            sampling: Sampling::GREEDY,
            most_tokens: 8,
            least_tokens: 8,
            ..request([], 0)
        });
        for (reply, request) in replies(&mut engine, &later, &[]).into_iter().zip(later) {
            assert_eq!(reply.cached_tokens, 1500);
            assert_eq!(reply.text, replies(&mut tiny::engine(1), &[request], &[])[0].text);
        }
    });
}

#[test]
fn a_gpu_that_shares_the_memory_counts_all_that_it_set_aside_and_keeps_to_its_limit() {
    const WORKING: u64 = 1 << 30;
    let file = tiny::open(&architectures::parts("qwen35", GgmlDType::Q8_0).bytes()).unwrap();
    let held = |most_bytes| {
        let mut device = Device::open(DeviceKind::Cpu).unwrap();
        device.most_bytes = most_bytes;
        let processor = Processor { threads: 1, device: Some(device), may_fall_back: false };
        Some(processor.load(&file, 512, &Stop::default(), &mut |_| {}).ok()?.held_bytes())
    };
    let (states, most) = (file.shape().sequence_bytes, held(u64::MAX).unwrap());
    assert!(most > 8 * states);
    assert_eq!(held(WORKING + states), None);
    for room in [most / 4 * 3, most, 2 * most] {
        let held = held(WORKING + room).unwrap();
        assert!(file.cache_bytes(512) < held && held <= room, "{held} of {room}");
    }
}
