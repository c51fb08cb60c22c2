"""Speed, memory and logits on random weights with the shapes and types of real files."""

import string
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import numpy as np
import numpy.typing as npt

import random_model
import references
from architectures import BOUND, ROUNDED_BOUND, error, logits
from compare import interleaved
from random_model import Shapes, Tensor
from references import Job, Row


class Model(NamedTuple):
    architecture: str
    layers: int
    width: int
    wide: int
    # Query heads, key heads and their width.
    heads: tuple[int, int, int]
    vocabulary: int
    # The type of most matrices.
    kind: str


MODELS = {
    "qwen3-4b": Model("qwen3", 36, 2560, 9728, (32, 8, 128), 151_936, "Q4_K"),
    "qwen3.5-4b": Model("qwen35", 32, 2560, 9216, (16, 4, 256), 248_320, "Q4_K"),
    "smollm3-q5_k_m": Model("smollm3", 36, 2048, 11008, (16, 4, 128), 128_256, "Q5_K"),
    "smollm3-iq4_xs": Model("smollm3", 36, 2048, 11008, (16, 4, 128), 128_256, "IQ4_XS"),
}
DELTA_SETTINGS = {
    "rope.dimension_count": 64,
    "rope.dimension_sections": [11, 11, 10, 0],
    "ssm.conv_kernel": 4,
    "ssm.state_size": 128,
    "ssm.group_count": 16,
    "ssm.time_step_rank": 32,
    "ssm.inner_size": 4096,
}
# Where a block has its scales, and values that centre its weights on zero and keep them small.
SCALES = {
    "Q4_K": (slice(0, 4), [2**-14, 7.5 * 2**-14]),
    "Q5_K": (slice(0, 4), [2**-15, 15.5 * 2**-15]),
    "Q6_K": (slice(208, 210), [1e-5]),
    "IQ4_XS": (slice(0, 2), [1e-5]),
}


def settings(model: Model) -> dict[str, Any]:
    queries, groups, head = model.heads
    return {
        "context_length": 65_536,
        "block_count": model.layers,
        "embedding_length": model.width,
        "feed_forward_length": model.wide,
        "attention.head_count": queries,
        "attention.head_count_kv": groups,
        "attention.key_length": head,
        "attention.value_length": head,
        "attention.layer_norm_rms_epsilon": 1e-6,
        "rope.freq_base": 5e6,
    } | (DELTA_SETTINGS if model.architecture == "qwen35" else {})


def shapes(model: Model) -> Shapes:
    width, (queries, groups, head) = model.width, model.heads
    recurrent = model.architecture == "qwen35"
    common = {
        "token_embd.weight": [model.vocabulary, width],
        "output_norm.weight": [width],
        "blk.attn_norm.weight": [width],
        f"blk.{'post_attention' if recurrent else 'ffn'}_norm.weight": [width],
        "blk.ffn_gate.weight": [model.wide, width],
        "blk.ffn_up.weight": [model.wide, width],
        "blk.ffn_down.weight": [width, model.wide],
    }
    head_norm = [] if model.architecture == "smollm3" else [head]
    attention = {
        "blk.attn_q.weight": [queries * head * (1 + recurrent), width],
        "blk.attn_k.weight": [groups * head, width],
        "blk.attn_v.weight": [groups * head, width],
        "blk.attn_q_norm.weight": head_norm,
        "blk.attn_k_norm.weight": head_norm,
        "blk.attn_output.weight": [width, queries * head],
    }
    delta = {
        "blk.attn_qkv.weight": [8192, width],
        "blk.attn_gate.weight": [4096, width],
        "blk.ssm_conv1d.weight": [8192, 4],
        "blk.ssm_dt.bias": [32],
        "blk.ssm_a": [32],
        "blk.ssm_beta.weight": [32, width],
        "blk.ssm_alpha.weight": [32, width],
        "blk.ssm_norm.weight": [128],
        "blk.ssm_out.weight": [width, 4096],
    }
    return random_model.in_every_layer(
        common, model.layers, lambda layer: delta if recurrent and layer % 4 < 3 else attention
    )


def kind_of(model: Model, name: str) -> str:
    """As llama.cpp's quantizer chooses."""
    if name == "token_embd.weight":
        return "Q6_K"
    _, layer, part, _ = name.split(".")
    if model.kind == "IQ4_XS":
        return "Q5_K" if part == "attn_v" else model.kind
    if part == "attn_qkv":
        return "Q5_K"
    # More bits go to the first and last eighth of the layers, and to every third between.
    inner = int(layer) - model.layers // 8
    more = not 0 <= inner < 7 * model.layers // 8 - model.layers // 8 or inner % 3 == 2
    return "Q6_K" if more and part in ["attn_v", "ffn_down"] else model.kind


def tensor(model: Model, name: str, shape: list[int]) -> Tensor:
    if len(shape) == 1 or "conv1d" in name:
        return name, random_model.weights(name, shape), "F32"
    kind = kind_of(model, name)
    length, size = gguf.GGML_QUANT_SIZES[gguf.GGMLQuantizationType[kind]]
    generator = np.random.default_rng(references.digest(name))
    blocks = generator.integers(256, size=(shape[0], shape[1] // length, size), dtype=np.uint8)
    place, scales = SCALES[kind]
    blocks[..., place] = np.array(scales, "<f2").view(np.uint8)
    return name, blocks.reshape(shape[0], -1), kind


def widened(name: str, values: npt.NDArray[Any], kind: str) -> Tensor:
    return name, gguf.dequantize(values, gguf.GGMLQuantizationType[kind]), "F32"


def write(model: Model, path: Path, exact: bool = False) -> Path:
    tokens = [*string.ascii_lowercase, *map(str, range(26, model.vocabulary))]
    header = random_model.header(model.architecture, settings(model), tokens)
    tensors = (tensor(model, *it) for it in shapes(model).items())
    return random_model.write(path, header, (widened(*it) if exact else it for it in tensors))


def apart(job: Job, file: Path) -> float:
    return error(logits(job, file, 24, ours=True), logits(job, file, 24, ours=False))


def exact_error(job: Job, model: Model) -> float:
    """Without the rounding of activations, on as much of the model as is quick to write in F32."""
    part = model._replace(layers=8, wide=512, vocabulary=256)
    return apart(job, write(part, job.work / "exact.gguf", exact=True))


def rows(job: Job) -> Iterator[Row]:
    for name in map(str, job.files or MODELS):
        file = write(MODELS[name], job.work / "model.gguf")
        exact, rounded = exact_error(job, MODELS[name]), apart(job, file)
        ours, theirs = interleaved(job.conclave, file, "brief")
        cells = [name, f"{exact:.6f}", f"{rounded:.3f}"]
        for key in ["prefill_512", "decode"]:
            cells += [
                f"{ours[key]:.1f}",
                f"{theirs[key]:.1f}",
                f"**{ours[key] / theirs[key]:.2f}**",
            ]
        allowed = file.stat().st_size / 2**20 + ours["cache_mib"] + 300
        peak = ours["peak_mib"] or 0
        met = exact < BOUND and rounded < ROUNDED_BOUND and peak < allowed
        yield [*cells, f"{peak:,.0f} of {allowed:,.0f}"], met


if __name__ == "__main__":
    titles = ["prefill", "llama.cpp", "ratio", "decode", "llama.cpp", "ratio"]
    references.main(["shape", "error, F32", "error", *titles, "peak MiB"], rows)
