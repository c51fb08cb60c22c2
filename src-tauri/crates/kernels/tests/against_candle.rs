//! Every kernel, on every instruction set that this processor has, against candle's own ops.

use candle_core::{
    Device, Tensor,
    quantized::{GgmlDType, QTensor},
};
use conclave_kernels::*;
use proptest::{prelude::*, test_runner::RngSeed};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const TILED: [GgmlDType; 6] = [
    GgmlDType::Q4_0,
    GgmlDType::Q5_0,
    GgmlDType::Q8_0,
    GgmlDType::Q4K,
    GgmlDType::Q5K,
    GgmlDType::Q6K,
];
const LEFT_TO_CANDLE: [GgmlDType; 3] = [GgmlDType::Q3K, GgmlDType::F16, GgmlDType::F32];

/// Activations that quantize exactly leave only f32 rounding between a kernel and the reference.
const EXACT_INPUT_BOUND: f32 = 2e-5;
/// Rounding an activation to 8 bits moves it by at most 1/254 of its block's peak.
const ROUNDED_INPUT_BOUND: f32 = 2e-2;
/// Keys and values are kept to 11 bits.
const ATTENTION_BOUND: f32 = 4e-3;

/// candle rounds even those inputs.
fn exact_input_bound(cpu: &Cpu) -> f32 {
    if cpu.isa().name() == "portable" { ROUNDED_INPUT_BOUND } else { EXACT_INPUT_BOUND }
}

fn cpus(threads: usize) -> impl Iterator<Item = Cpu> {
    Isa::available().into_iter().map(move |isa| Cpu::new(isa, threads).unwrap())
}

fn tensor(rows: usize, width: usize, mut value: impl FnMut(usize) -> f32) -> Tensor {
    Tensor::from_vec((0..rows * width).map(&mut value).collect(), (rows, width), &Device::Cpu)
        .unwrap()
}

fn random(rng: &mut ChaCha8Rng, rows: usize, width: usize, reach: f32) -> Tensor {
    tensor(rows, width, |_| rng.random_range(-reach..reach))
}

/// Whole steps, with 127 in every block and no pair that adds up to more.
fn exact_inputs(rng: &mut ChaCha8Rng, rows: usize, width: usize) -> Tensor {
    let mut last = 0;
    let step = |i: usize| {
        let other = if i.is_multiple_of(2) { 0 } else { last };
        last = if i.is_multiple_of(32) {
            127
        } else {
            rng.random_range((-127 - other).max(-127)..=(127 - other).min(127))
        };
        last as f32 / 64.0
    };
    tensor(rows, width, step)
}

/// The highest inputs that quantize exactly, for weights that fill a byte or do not.
fn highest(i: usize, whole_bytes: bool) -> f32 {
    if whole_bytes && !i.is_multiple_of(2) { 0.0 } else { 1.0 }
}

fn zeros(rows: usize, width: usize) -> Tensor {
    tensor(rows, width, |_| 0.0)
}

fn values(tensor: &Tensor) -> Vec<f32> {
    tensor.flatten_all().unwrap().to_vec1().unwrap()
}

#[track_caller]
fn assert_close(cpu: &Cpu, actual: &Tensor, expected: &Tensor, bound: f32) {
    assert_eq!(actual.dims(), expected.dims());
    let (actual, expected) = (values(actual), values(expected));
    let peak = expected.iter().fold(1.0f32, |peak, x| peak.max(x.abs()));
    for (i, (a, e)) in actual.iter().zip(&expected).enumerate() {
        assert!((a - e).abs() <= bound * peak, "{}: value {i} is {a}, not {e}", cpu.isa().name());
    }
}

fn load(cpu: &Cpu, weights: &[QTensor]) -> Vec<Matrix> {
    let shape = |w: &QTensor| MatrixShape {
        dtype: w.dtype().into(),
        rows: w.shape().dims()[0],
        width: w.shape().dims()[1],
    };
    let shapes: Vec<_> = weights.iter().map(shape).collect();
    cpu.load_matrices(&shapes, |index, at, bytes| {
        bytes.copy_from_slice(&weights[index].data().unwrap()[at..at + bytes.len()]);
        Ok(())
    })
    .unwrap()
}

fn reference(x: &Tensor, weights: &[QTensor]) -> Tensor {
    let plain: Vec<_> = weights.iter().map(|w| w.dequantize(&Device::Cpu).unwrap()).collect();
    x.matmul(&Tensor::cat(&plain, 0).unwrap().t().unwrap()).unwrap()
}

fn product(cpu: &Cpu, x: &Tensor, matrices: &[Matrix]) -> Tensor {
    let rows = x.dim(0).unwrap();
    let out = zeros(rows, matrices.iter().map(|m| m.shape().rows).sum());
    cpu.matmul(&out, Output::Replace, x, rows, matrices).unwrap();
    out
}

fn any_type() -> impl Strategy<Value = GgmlDType> {
    proptest::sample::select([&TILED[..], &LEFT_TO_CANDLE].concat())
}

/// The ways in which attention differs between models.
struct Style {
    pairs: Pairs,
    frequencies: Vec<f64>,
    magnitude: f32,
    sight: Sight,
}

/// Attention over one whole sequence, in candle's ops.
fn plain_attention(qkv: &Tensor, heads: &Heads, style: &Style) -> candle_core::Result<Tensor> {
    let (tokens, width) = (qkv.dim(0)?, heads.width);
    let part = |first: usize, count: usize| {
        let part =
            qkv.narrow(1, first * width, count * width)?.reshape((1, tokens, count, width))?;
        let shared: Vec<_> =
            (0..heads.queries).map(|h| (h * count / heads.queries) as u32).collect();
        part.transpose(1, 2)?.contiguous()?.index_select(&Tensor::new(shared, &Device::Cpu)?, 1)
    };
    let count = style.frequencies.len();
    let rotate = |x: Tensor| {
        if count == 0 {
            return Ok(x);
        }
        let angles =
            tensor(tokens, count, |i| (i / count) as f32 * style.frequencies[i % count] as f32);
        let rope = match style.pairs {
            Pairs::Adjacent => candle_nn::rotary_emb::rope_i,
            Pairs::Halves => candle_nn::rotary_emb::rope,
        };
        let turned =
            rope(&x.narrow(3, 0, 2 * count)?.contiguous()?, &angles.cos()?, &angles.sin()?)?;
        let turned = (turned * f64::from(style.magnitude))?;
        x.slice_assign(&[0..1, 0..heads.queries, 0..tokens, 0..2 * count], &turned)
    };
    let q = rotate(part(0, heads.queries)?)?;
    let k = rotate(part(heads.queries, heads.groups)?)?;
    let v = part(heads.queries + heads.groups, heads.groups)?;
    let seen =
        |i: usize| (i / tokens).checked_sub(i % tokens).is_some_and(|age| age < style.sight.window);
    let mask = tensor(tokens, tokens, |i| if seen(i) { 0.0 } else { f32::NEG_INFINITY });
    let mut scores = (q.matmul(&k.t()?)? * f64::from(style.sight.scale))?;
    if let Some(cap) = style.sight.cap.map(f64::from) {
        scores = ((scores / cap)?.tanh()? * cap)?;
    }
    let scores = scores.broadcast_add(&mask)?;
    candle_nn::ops::softmax_last_dim(&scores)?.matmul(&v)?.transpose(1, 2)?.reshape((tokens, ()))
}

/// A delta net over one whole sequence, in candle's ops.
fn plain_delta(x: &Tensor, shape: &Delta, weights: DeltaWeights) -> candle_core::Result<Tensor> {
    let (tokens, blended, width) = (x.dim(0)?, shape.blended(), shape.width);
    let taps = Tensor::new(weights.taps, &Device::Cpu)?.reshape((shape.taps, blended))?;
    let padded = x.narrow(1, 0, blended)?.pad_with_zeros(0, shape.taps - 1, 0)?;
    let (mut states, mut answers) = (vec![zeros(width, width); shape.values], Vec::new());
    for token in 0..tokens {
        let heads = (padded.narrow(0, token, shape.taps)? * &taps)?.sum(0)?.silu()?.reshape((
            (),
            1,
            width,
        ))?;
        let unit = |head| {
            heads.get(head).and_then(|it| it.broadcast_div(&(it.sqr()?.sum_all()? + 1e-6)?.sqrt()?))
        };
        let rates = &values(&x.get(token)?)[blended + shape.out_width()..];
        for (head, state) in states.iter_mut().enumerate() {
            let (query, key) = (unit(head % shape.keys)?, unit(shape.keys + head % shape.keys)?);
            let rate = (rates[shape.values + head] + weights.fading[head]).exp().ln_1p();
            let faded = (&*state * f64::from(rate * weights.fading[shape.values + head]).exp())?;
            let miss = (heads.get(2 * shape.keys + head)? - key.matmul(&faded)?)?;
            *state = (faded + (key.t()?.matmul(&miss)? / f64::from(1.0 + (-rates[head]).exp()))?)?;
            answers.push((query.matmul(state)? / (width as f64).sqrt())?);
        }
    }
    Tensor::cat(&answers, 1)?.reshape((tokens, ()))
}

/// Feeds every sequence at once, `step` tokens at a time, and returns each one's results.
fn attention_in_steps(
    cpu: &Cpu,
    heads: &Heads,
    style: &Style,
    sequences: &[Tensor],
    step: usize,
) -> Vec<Tensor> {
    let mut memories = vec![Memory::default(); sequences.len()];
    let mut results = vec![Vec::new(); sequences.len()];
    let mut rotation = Rotation::new(style.pairs, style.frequencies.clone(), style.magnitude);
    for start in (0..).step_by(step) {
        let run = |(sequence, qkv): (usize, &Tensor)| Run {
            sequence,
            start,
            len: qkv.dim(0).unwrap().saturating_sub(start).min(step),
        };
        let runs: Vec<_> =
            sequences.iter().enumerate().map(run).filter(|run| run.len > 0).collect();
        if runs.is_empty() {
            break;
        }
        let rows_of = |run: &Run| sequences[run.sequence].narrow(0, start, run.len).unwrap();
        let rows: Vec<_> = runs.iter().map(rows_of).collect();
        let qkv = Tensor::cat(&rows, 0).unwrap().force_contiguous().unwrap();
        let out = zeros(qkv.dim(0).unwrap(), heads.queries * heads.width);
        for run in &runs {
            memories[run.sequence]
                .reserve(MemorySize { page_bytes: 2 * heads.page_bytes(), state_values: 0 }, run)
                .unwrap();
        }
        rotation.set(&runs);
        cpu.remember(&qkv, heads, style.sight, &rotation, &runs, &mut memories).unwrap();
        cpu.attend(&out, &qkv, heads, style.sight, &runs, &memories).unwrap();
        let mut row = 0;
        for run in runs {
            results[run.sequence].push(out.narrow(0, row, run.len).unwrap());
            row += run.len;
        }
    }
    results.iter().map(|parts| Tensor::cat(parts, 0).unwrap()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn products_of_exact_inputs(
        dtype in proptest::sample::select(&TILED[..]), blocks in 1..6usize, outputs in 1..100usize,
        rows in 1..40usize, extreme: bool, seed: u64,
    ) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let width = blocks * dtype.block_size();
        // Whole rows at the ends of both ranges are what would overflow a 16-bit sum.
        let sign = |row: usize| if row.is_multiple_of(2) { 1.0 } else { -1.0 };
        let (weights, x) = if extreme {
            let dent = |i: usize| if i.is_multiple_of(32) { 0.0 } else { 1.0 };
            (tensor(outputs, width, |i| sign(i / width) * dent(i)), tensor(rows, width, |i| sign(i / width) * highest(i, dtype == GgmlDType::Q8_0)))
        } else {
            let weights = random(&mut rng, outputs, width, 1.0);
            (weights, exact_inputs(&mut rng, rows, width))
        };
        let weights = [QTensor::quantize(&weights, dtype).unwrap()];
        for cpu in cpus(2) {
            assert_close(&cpu, &product(&cpu, &x, &load(&cpu, &weights)), &reference(&x, &weights), exact_input_bound(&cpu));
        }
    }

    #[test]
    fn mixed_products_add_to_the_leading_rows(
        parts in proptest::collection::vec((any_type(), 8..70usize), 1..4), rows in 1..40usize, seed: u64,
    ) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let quantize = |&(dtype, outputs): &_| QTensor::quantize(&random(&mut rng, outputs, 512, 1.0), dtype).unwrap();
        let weights: Vec<_> = parts.iter().map(quantize).collect();
        let x = random(&mut rng, rows + 1, 512, 1.0);
        let added = reference(&x.narrow(0, 0, rows).unwrap(), &weights).pad_with_zeros(0, 0, 1).unwrap();
        let before = random(&mut rng, rows + 1, added.dim(1).unwrap(), 9.0);
        for cpu in cpus(3) {
            let out = before.copy().unwrap();
            cpu.matmul(&out, Output::Add, &x, rows, &load(&cpu, &weights)).unwrap();
            assert_close(&cpu, &out, &(&before + &added).unwrap(), ROUNDED_INPUT_BOUND);
        }
    }

    #[test]
    fn a_row_does_not_depend_on_its_batch(dtype in proptest::sample::select(&TILED[..]), rows in 2..40usize, seed: u64) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let weights = [QTensor::quantize(&random(&mut rng, 45, 512, 1.0), dtype).unwrap()];
        let x = random(&mut rng, rows, 512, 1.0);
        for (one, three) in cpus(1).zip(cpus(3)).filter(|(cpu, _)| cpu.isa().name() != "portable") {
            let matrices = load(&one, &weights);
            let alone: Vec<_> = (0..rows).map(|r| product(&one, &x.narrow(0, r, 1).unwrap(), &matrices)).collect();
            assert_close(&one, &product(&three, &x, &matrices), &Tensor::cat(&alone, 0).unwrap(), 0.0);
        }
    }

    #[test]
    fn products_of_types_that_candle_lacks(
        dtype in proptest::sample::select(&[TensorType::Iq4Nl, TensorType::Iq4Xs][..]), blocks in 1..4usize,
        outputs in 1..70usize, rows in 1..40usize, extreme: bool, seed: u64,
    ) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let shape = MatrixShape { dtype, rows: outputs, width: blocks * dtype.block_size() };
        let mut bytes: Vec<u8> = (0..outputs * shape.row_bytes()).map(|_| if extreme { 0xff } else { rng.random() }).collect();
        // Powers of two, so that candle's copy of the scales is exact.
        for block in bytes.chunks_mut(dtype.type_size()) {
            block[..2].copy_from_slice(&[0, 4 * rng.random_range(3..8)]);
        }
        let x = if extreme { tensor(rows, shape.width, |i| highest(i, true)) } else { exact_inputs(&mut rng, rows, shape.width) };
        let expected = reference(&x, &[shape.quantized(&bytes, &Device::Cpu).unwrap()]);
        for cpu in cpus(2) {
            let matrices = cpu.load_matrices(&[shape], |_, at, to| { to.copy_from_slice(&bytes[at..at + to.len()]); Ok(()) });
            assert_close(&cpu, &product(&cpu, &x, &matrices.unwrap()), &expected, exact_input_bound(&cpu));
        }
    }

    #[test]
    fn a_delta_net_in_any_batches(
        keys in 1..3usize, per_key in 1..3usize, width in proptest::sample::select(&[32, 64][..]), taps in 1..5usize,
        tokens in 1..20usize, step in 1..9usize, seed: u64,
    ) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let shape = Delta { keys, values: keys * per_key, width, taps, offset: 7 };
        let x = random(&mut rng, tokens, shape.row_width(), 2.0);
        let taps = values(&random(&mut rng, taps, shape.blended(), 1.0));
        let fading: Vec<f32> = (0..2 * shape.values).map(|_| rng.random_range(-1.0..0.0)).collect();
        let weights = DeltaWeights { taps: &taps, fading: &fading, epsilon: 1e-6 };
        let in_steps = |cpu: &Cpu, step: usize| {
            let mut memory = [Memory::default()];
            let parts: Vec<_> = (0..tokens).step_by(step).map(|start| {
                let run = Run { sequence: 0, start, len: step.min(tokens - start) };
                memory[0].reserve(MemorySize { page_bytes: 1, state_values: 7 + shape.state_values() }, &run).unwrap();
                let (out, x) = (zeros(run.len, shape.out_width()), x.narrow(0, start, run.len).unwrap());
                cpu.delta(&out, &x.force_contiguous().unwrap(), (&shape, weights), &[run], &mut memory).unwrap();
                out
            }).collect();
            Tensor::cat(&parts, 0).unwrap()
        };
        let expected = plain_delta(&x, &shape, weights).unwrap();
        for cpu in cpus(2) {
            assert_close(&cpu, &in_steps(&cpu, step), &expected, 1e-4);
            assert_close(&cpu, &in_steps(&cpu, step), &in_steps(&cpu, tokens), 0.0);
        }
    }

    #[test]
    fn embedding(dtype in any_type(), ids in proptest::collection::vec(0..37u32, 1..9), seed: u64) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let table = [QTensor::quantize(&random(&mut rng, 37, 512, 1.0), dtype).unwrap()];
        let plain = table[0].dequantize(&Device::Cpu).unwrap();
        let expected = plain.index_select(&Tensor::new(&ids[..], &Device::Cpu).unwrap(), 0).unwrap();
        for cpu in cpus(1) {
            let out = zeros(ids.len(), 512);
            load(&cpu, &table)[0].embed(&ids, &out).unwrap();
            assert_close(&cpu, &out, &expected, 0.0);
        }
    }

    #[test]
    fn row_ops(rows in 1..11usize, width in 1..200usize, reach in 0.1..120f32, seed: u64) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let x = random(&mut rng, rows, 2 * width, reach);
        let weight = random(&mut rng, 1, 2 * width, 2.0).squeeze(0).unwrap();
        let [gate, up] = [0, width].map(|first| x.narrow(1, first, width).unwrap());
        let normed = candle_nn::ops::rms_norm(&x, &weight, 1e-5).unwrap();
        for cpu in cpus(2) {
            let out = x.copy().unwrap();
            for (output, times) in [(Output::Replace, 1.0), (Output::Add, 2.0)] {
                cpu.rms_norm(&out, output, &x, rows, &values(&weight), 1e-5).unwrap();
                assert_close(&cpu, &out, &(&normed * times).unwrap(), 1e-5);
            }
            let out = x.copy().unwrap();
            cpu.add_bias(&out, rows, &values(&weight)).unwrap();
            cpu.scale(&out, rows, 4.0).unwrap();
            assert_close(&cpu, &out, &(x.broadcast_add(&weight).unwrap() * 4.0).unwrap(), 0.0);
            let out = zeros(rows, width);
            for (activation, plain) in [(Activation::Silu, gate.silu()), (Activation::Gelu, gate.gelu()), (Activation::Sigmoid, candle_nn::ops::sigmoid(&gate.contiguous().unwrap()))] {
                cpu.gate(&out, [(&x, 0), (&x, width)], rows, activation).unwrap();
                assert_close(&cpu, &out, &(plain.unwrap() * &up).unwrap(), 1e-5);
            }
            let out = x.copy().unwrap();
            cpu.cap(&out, rows, 30.0).unwrap();
            assert_close(&cpu, &out, &((&x / 30.0).unwrap().tanh().unwrap() * 30.0).unwrap(), 2e-5);
            let (moved, odd) = (x.copy().unwrap(), (1..rows).step_by(2).collect::<Vec<_>>());
            cpu.keep_rows(&moved, &odd).unwrap();
            for (to, from) in odd.into_iter().enumerate() {
                assert_close(&cpu, &moved.get(to).unwrap(), &x.get(from).unwrap(), 0.0);
            }
        }
    }

    #[test]
    fn head_norms(rows in 1..11usize, groups in 1..4usize, per_group in 1..4usize, width in 1..140usize, seed: u64) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let heads = Heads { queries: groups * per_group, groups, width };
        let qkv = random(&mut rng, rows, heads.row_width(), 9.0);
        let weights = [(); 2].map(|()| random(&mut rng, 1, width, 2.0).squeeze(0).unwrap());
        let mut parts = qkv.chunk(heads.queries + 2 * groups, 1).unwrap();
        for (index, head) in parts[..heads.queries + groups].iter_mut().enumerate() {
            let weight = &weights[usize::from(index >= heads.queries)];
            *head = candle_nn::ops::rms_norm(&head.contiguous().unwrap(), weight, 1e-5).unwrap();
        }
        for cpu in cpus(2) {
            let out = qkv.copy().unwrap();
            cpu.norm_heads(&out, rows, &heads, &[&values(&weights[0]), &values(&weights[1])], 1e-5).unwrap();
            assert_close(&cpu, &out, &Tensor::cat(&parts, 1).unwrap(), 1e-5);
        }
    }

    #[test]
    fn a_mixture_of_experts(rows in 1..11usize, width in 1..90usize, used in 1..5usize, spare in 0..9usize, seed: u64) {
        let (mut rng, experts) = (ChaCha8Rng::seed_from_u64(seed), used + spare);
        let (x, router) = (random(&mut rng, rows, width, 1.0), random(&mut rng, experts, width, 1.0));
        // Each expert multiplies a row by its own number.
        let chances = candle_nn::ops::softmax_last_dim(&x.matmul(&router.t().unwrap()).unwrap()).unwrap();
        let (chances, order) = chances.sort_last_dim(false).unwrap();
        let (chances, order) = (chances.to_vec2::<f32>().unwrap(), order.to_vec2::<u32>().unwrap());
        let factors = tensor(rows, 1, |row| {
            let chosen = chances[row].iter().zip(&order[row]).take(used);
            chosen.map(|(chance, &expert)| chance * expert as f32).sum::<f32>() / chances[row][..used].iter().sum::<f32>()
        });
        for cpu in cpus(2) {
            let (out, gathered, mut visits) = (zeros(rows, width), zeros(rows, width), Vec::new());
            cpu.route(&mut visits, &zeros(rows, experts), &x, rows, &values(&router), Routing::Best(used)).unwrap();
            assert!(visits.is_sorted_by_key(|visit| visit.expert));
            for visits in visits.chunk_by(|a, b| a.expert == b.expert) {
                cpu.gather(&gathered, &x, visits).unwrap();
                cpu.scatter(&out, &(&gathered * visits[0].expert as f64).unwrap(), visits).unwrap();
            }
            assert_close(&cpu, &out, &x.broadcast_mul(&factors).unwrap(), 1e-5);
        }
    }

    #[test]
    fn attention_in_any_batches(
        groups in 1..4usize, per_group in 1..5usize, width in proptest::sample::select(&[2, 30, 64, 96, 128, 512][..]),
        lengths in proptest::collection::vec(1..150usize, 1..4), step in 1..80usize, seed: u64,
        pairs in proptest::sample::select(&[Pairs::Adjacent, Pairs::Halves][..]), quarters_turned in 0..5usize,
        magnitude in 1.0..1.2f32, sharpness in 0.5..1f32, window in prop_oneof![1..130usize, Just(usize::MAX)],
        cap in proptest::option::of(0.5..50f32),
    ) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let heads = Heads { queries: groups * per_group, groups, width };
        let sequences: Vec<_> = lengths.iter().map(|&n| random(&mut rng, n, heads.row_width(), 2.0)).collect();
        let count = width / 2 * quarters_turned / 4;
        let frequencies = (0..count).map(|pair| 1e4f64.powf(-(pair as f64) / count as f64)).collect();
        let sight = Sight { offset: heads.page_bytes(), borrows: false, cap, window, scale: sharpness / (width as f32).sqrt() };
        let style = Style { pairs, frequencies, magnitude, sight };
        for cpu in cpus(2) {
            for (qkv, batched) in sequences.iter().zip(attention_in_steps(&cpu, &heads, &style, &sequences, step)) {
                assert_close(&cpu, &batched, &plain_attention(qkv, &heads, &style).unwrap(), ATTENTION_BOUND);
                let alone = attention_in_steps(&cpu, &heads, &style, std::slice::from_ref(qkv), 999);
                assert_close(&cpu, &batched, &alone[0], 0.0);
            }
        }
    }
}
