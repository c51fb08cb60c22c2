#!/usr/bin/env python3
"""Write a SmolLM2 or SmolLM3 checkpoint as an F16 GGUF, independently of the product.

usage: to_gguf.py HUB_ID OUT.gguf
needs: pip install gguf huggingface_hub safetensors ml_dtypes numpy
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
import numpy.typing as npt
from huggingface_hub import snapshot_download
from safetensors import safe_open


def interleave_rope(weight: npt.NDArray[np.float32], heads: int) -> npt.NDArray[np.float32]:
    """GGUF's llama layout rotates adjacent pairs; checkpoints rotate halves."""
    rows, cols = weight.shape
    return weight.reshape(heads, 2, -1, cols).swapaxes(1, 2).reshape(rows, cols)


def write_shape(out: gguf.GGUFWriter, config: dict[str, float]) -> None:
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_vocab_size(config["vocab_size"])


def write_tokenizer(out: gguf.GGUFWriter, folder: Path, pre: str) -> None:
    spec = json.loads((folder / "tokenizer.json").read_text())
    special = {t["id"] for t in spec["added_tokens"] if t["special"]}
    ids = spec["model"]["vocab"] | {t["content"]: t["id"] for t in spec["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    kinds = [
        gguf.TokenType.CONTROL if i in special else gguf.TokenType.NORMAL
        for i in range(len(tokens))
    ]
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre(pre)
    out.add_token_list(tokens)
    out.add_token_types(kinds)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(out, quiet=True)
    out.add_add_bos_token(False)


def main(hub_id: str, target: str) -> None:
    folder = Path(snapshot_download(hub_id, ignore_patterns=["onnx/*"]))
    config = json.loads((folder / "config.json").read_text())
    out = gguf.GGUFWriter(target, config["model_type"], use_temp_file=True)
    out.add_name(hub_id.split("/")[-1])
    out.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    write_shape(out, config)
    write_tokenizer(out, folder, {"llama": "smollm", "smollm3": "llama-bpe"}[config["model_type"]])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for shard in sorted(folder.glob("model*.safetensors")):
        with safe_open(shard, "np") as tensors:
            for name in tensors.keys():
                weight = tensors.get_tensor(name).astype(np.float32)
                if "q_proj" in name:
                    weight = interleave_rope(weight, config["num_attention_heads"])
                if "k_proj" in name:
                    weight = interleave_rope(weight, config["num_key_value_heads"])
                stored = weight if weight.ndim == 1 else weight.astype(np.float16)
                out.add_tensor(names.get_name(name, try_suffixes=(".weight",)), stored)

    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
