"""Holds each architecture to llama.cpp's logits, on the models of references/models.toml."""

import json
import string
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np

import random_model
import references
from compare import peer, run
from random_model import Floats, Shapes, Tensor
from references import Job, Row

MODELS = tomllib.loads((references.FOLDER / "models.toml").read_text())
RECORDED_ROWS = 50
# On the error of F32 weights, which comes from keeping keys and values as halves.
BOUND = 0.005
# With Q8_0 weights, each engine rounds activations to eight bits in its own way.
ROUNDED_BOUND = 0.1


def described(name: str) -> dict[str, Any]:
    own: dict[str, Any] = MODELS[name]
    base = (
        described(own["like"]) if "like" in own else {"settings": {}, "tensors": {}, "layers": {}}
    )
    layers = {key: base["layers"].get(key, {}) | it for key, it in own.get("layers", {}).items()}
    own = own | {"layers": layers}
    parts = ["settings", "tensors", "layers"]
    return base | own | {part: base[part] | own.get(part, {}) for part in parts}


def write(path: Path, model: dict[str, Any], quantized: bool) -> Path:
    """The quantized file is split too."""

    def tensor(name: str, shape: list[int]) -> Tensor:
        exact = len(shape) == 1 or "gate_inp" in name or "conv1d" in name
        kind = "Q8_0" if quantized and not exact else "F32"
        values = random_model.weights(name, shape)
        if model["architecture"] == "gemma4" and name.endswith("q_norm.weight"):
            # It does not scale its scores, and has learnt small norms for that.
            values /= 4
        return name, gguf.quantize(values, gguf.GGMLQuantizationType[kind]), kind

    def changes(layer: int) -> Shapes:
        own = (shapes for named, shapes in model["layers"].items() if str(layer) in named)
        return {name: shape for shapes in own for name, shape in shapes.items()}

    settings, letters = model["settings"], list(string.ascii_lowercase)
    shapes = random_model.in_every_layer(model["tensors"], settings["block_count"], changes)
    header = random_model.header(model["architecture"], settings, letters)
    tensors = [tensor(name, shape) for name, shape in shapes.items()]
    return random_model.write(path, header, tensors, len(tensors) // 3 if quantized else 0)


def logits(job: Job, file: Path, count: int, ours: bool) -> Floats:
    ids, out = job.work / "ids", job.work / "logits"
    ids.write_text(json.dumps([int(x * 26) for x in random_model.uniform("ids", count)]))
    if ours:
        run(job.conclave, "inspect", "logits", file, ids, out)
    else:
        peer("logits", file, ids, out)
    return np.fromfile(out, "<f4").reshape(count, -1)


def error(ours: Floats, theirs: Floats) -> float:
    """The distance between two rows as a share of the row's length, averaged over the rows."""
    return float((np.linalg.norm(ours - theirs, axis=1) / np.linalg.norm(theirs, axis=1)).mean())


def rows(job: Job) -> Iterator[Row]:
    expected: dict[str, Floats] = {}
    for name in MODELS:
        model = described(name)
        count, file = model["tokens"], write(job.work / f"{name}.gguf", model, quantized=False)
        ours = logits(job, file, count, ours=True)
        if "mistake" in model:
            wrong = error(ours, expected[model["like"]])
            title = f"{model['like']} with {model['mistake']}"
            yield [title, f"{count:,}", f"{wrong:.4f}", ""], wrong > 2 * BOUND
            continue
        expected[name] = logits(job, file, count, ours=False)
        step = count // RECORDED_ROWS
        job.record(f"{name}.logits", expected[name][step - 1 :: step].tobytes())
        exact = error(ours, expected[name])
        file = write(job.work / f"{name}-q8.gguf", model, quantized=True)
        rounded = error(logits(job, file, count, ours=True), logits(job, file, count, ours=False))
        cells = [name, f"{count:,}", f"{exact:.6f}", f"{rounded:.4f}"]
        yield cells, exact < BOUND and rounded < ROUNDED_BOUND


if __name__ == "__main__":
    references.main(["model", "tokens", "error, F32", "error, Q8_0 in parts"], rows)
