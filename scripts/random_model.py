"""GGUF files with seeded random weights, written by the `gguf` package."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import numpy.typing as npt

from references import digest

Floats = npt.NDArray[np.float32]
Shapes = dict[str, list[int]]
# A tensor's name, its values or its blocks as bytes, and the name of its type.
Tensor = tuple[str, npt.NDArray[Any], str]


def uniform(name: str, count: int) -> npt.NDArray[np.float64]:
    """SplitMix64 seeded by a name, which the Rust tests repeat."""
    x = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    x += np.uint64(digest(name))
    for shift, factor in [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)]:
        x = (x ^ (x >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray((x >> np.uint64(40)) / 2**24)


def weights(name: str, shape: list[int]) -> Floats:
    """Vectors lie around one. Matrices are large enough for attention to pick out tokens."""
    values = uniform(name, int(np.prod(shape))).reshape(shape)
    if name.endswith("ssm_a"):
        # How fast a recurrent head forgets, which is never above zero.
        return np.asarray(-values * values, np.float32)
    scaled = values + 0.5 if len(shape) == 1 else (values - 0.5) * (4 / np.sqrt(shape[-1]))
    return np.asarray(scaled, np.float32)


def write(path: Path, metadata: dict[str, Any], tensors: Iterable[Tensor], most: int = 0) -> Path:
    """Splits the file if `most` tensors are to be in one, and then returns its first part."""
    out = gguf.GGUFWriter(path, metadata["general.architecture"], split_max_tensors=most)
    kinds = {bool: out.add_bool, int: out.add_uint32, float: out.add_float32, str: out.add_string}
    for key, value in metadata.items():
        if key != "general.architecture":
            kinds.get(type(value), out.add_array)(key, value)
    for name, values, kind in tensors:
        out.add_tensor(name, values, raw_dtype=gguf.GGMLQuantizationType[kind])
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()
    return Path(out.format_shard_names(path)[0])


def header(architecture: str, settings: dict[str, Any], tokens: list[str]) -> dict[str, Any]:
    return {f"{architecture}.{key}": value for key, value in settings.items()} | {
        "general.architecture": architecture,
        "tokenizer.ggml.model": "gpt2",
        "tokenizer.ggml.pre": "qwen2",
        "tokenizer.ggml.tokens": tokens,
        "tokenizer.ggml.token_type": [1] * len(tokens),
        "tokenizer.ggml.merges": ["a b"],
        "tokenizer.chat_template": "{% for m in messages %}{{ m.content }}{% endfor %}",
    }


def in_every_layer(shapes: Shapes, layers: int, changes: Callable[[int], Shapes]) -> Shapes:
    """Repeats the tensors named `blk.…` with each layer's changes. Leaves out empty shapes."""
    return {
        name.replace("blk.", f"blk.{layer}."): shape
        for layer in range(layers)
        for name, shape in (shapes | changes(layer)).items()
        if shape
    }
