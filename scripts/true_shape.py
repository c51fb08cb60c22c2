"""Speed, memory and logits on random weights with the shape and types of Qwen3-4B at Q4_K_M."""

import json
import string
from collections.abc import Iterator

import gguf
import numpy as np

import random_model
import references
from architectures import ROUNDED_BOUND, error, logits
from compare import ROWS, run
from random_model import Tensor
from references import Job, Row

LAYERS, WIDTH, WIDE, HEAD, VOCABULARY = 36, 2560, 9728, 128, 151_936
SETTINGS = {
    "context_length": 262_144,
    "block_count": LAYERS,
    "embedding_length": WIDTH,
    "feed_forward_length": WIDE,
    "attention.head_count": 32,
    "attention.head_count_kv": 8,
    "attention.key_length": HEAD,
    "attention.value_length": HEAD,
    "attention.layer_norm_rms_epsilon": 1e-6,
    "rope.freq_base": 5e6,
}
SHAPES = {
    "token_embd.weight": [VOCABULARY, WIDTH],
    "output_norm.weight": [WIDTH],
    "blk.attn_norm.weight": [WIDTH],
    "blk.attn_q.weight": [32 * HEAD, WIDTH],
    "blk.attn_k.weight": [8 * HEAD, WIDTH],
    "blk.attn_v.weight": [8 * HEAD, WIDTH],
    "blk.attn_q_norm.weight": [HEAD],
    "blk.attn_k_norm.weight": [HEAD],
    "blk.attn_output.weight": [WIDTH, 32 * HEAD],
    "blk.ffn_norm.weight": [WIDTH],
    "blk.ffn_gate.weight": [WIDE, WIDTH],
    "blk.ffn_up.weight": [WIDE, WIDTH],
    "blk.ffn_down.weight": [WIDTH, WIDE],
}
# Q4_K_M spends more bits on the first and last eighth of the layers, and on every third between.
MORE_BITS = {"token_embd.weight"} | {
    f"blk.{layer}.{part}.weight"
    for layer in range(LAYERS)
    for part in ["attn_v", "ffn_down"]
    if not LAYERS // 8 <= layer < 7 * LAYERS // 8 or (layer - LAYERS // 8) % 3 == 2
}


def tensor(name: str, shape: list[int]) -> Tensor:
    """Random blocks, with scales that centre the weights on zero and keep them small."""
    if len(shape) == 1:
        return name, random_model.weights(name, shape), "F32"
    kind = "Q6_K" if name in MORE_BITS else "Q4_K"
    length, size = gguf.GGML_QUANT_SIZES[gguf.GGMLQuantizationType[kind]]
    generator = np.random.default_rng(references.digest(name))
    blocks = generator.integers(256, size=(shape[0], shape[1] // length, size), dtype=np.uint8)
    if kind == "Q6_K":
        blocks[..., -2:] = np.array([1e-5], "<f2").view(np.uint8)
    else:
        blocks[..., :4] = np.array([2**-14, 7.5 * 2**-14], "<f2").view(np.uint8)
    return name, blocks.reshape(shape[0], -1), kind


def rows(job: Job) -> Iterator[Row]:
    tokens = [*string.ascii_lowercase, *map(str, range(26, VOCABULARY))]
    shapes = random_model.in_every_layer(SHAPES, LAYERS)
    header = random_model.header("qwen3", SETTINGS, tokens)
    file = random_model.write(job.work / "4b.gguf", header, map(tensor, shapes, shapes.values()))
    size = file.stat().st_size
    yield ["file, bytes", f"{size:,}"], True
    rounded = error(logits(job, file, 24, ours=True), logits(job, file, 24, ours=False))
    yield ["error against llama.cpp, 24 tokens", f"{rounded:.4f}"], rounded < ROUNDED_BOUND
    bench = json.loads(run(job.conclave, "bench", file, "--json"))
    for key, (title, _) in ROWS.items():
        yield [f"{title}, tokens a second", f"{bench[key]:.1f}"], True
    allowed = size / 2**20 + bench["cache_mib"] + 300
    peak = bench["peak_mib"] or 0
    yield (
        ["peak memory, MiB", f"{peak:,.0f}, of which cache {bench['cache_mib']:.0f}"],
        peak < allowed,
    )


if __name__ == "__main__":
    references.main(["measure", "Conclave"], rows)
