"""Holds the checker to transformers, and prints the table of docs/checker.md.

usage: checker.py target/release [--record]    --record renews the Rust test's reference
needs: pip install gguf torch transformers
       cargo build --release --workspace --bin conclave --example checker
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from transformers import AutoModelForSequenceClassification, AutoTokenizer

ROOT = Path(__file__).parent.parent
NAME = "nli-deberta-v3-base"
REPOSITORY = f"cross-encoder/{NAME}"


def pairs() -> list[list[str]]:
    """The reporting half, and last a text long enough to reach the rows that far words share."""
    rows = (ROOT / "src-tauri/crates/eval/cases/pairs.tsv").read_text().splitlines()[1::2]
    short = [row.split("\t")[2:] for row in rows]
    return [*short, [" ".join(a for a, _ in short[:28]), short[0][1]]]


def ours(built: Path, folder: Path, cases: list[list[str]]) -> Any:
    """What the example prints."""
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump(cases, file)
        file.flush()
        command: list[Path | str] = [built / "examples/checker", folder, file.name]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def unquantized(installed: Path, folder: Path) -> Path:
    """With the checkpoint's own weights, any difference is a fault and no effect of rounding."""
    for name in ["config.json", "tokenizer.json"]:
        shutil.copy(installed / name, folder)
    out = gguf.GGUFWriter(folder / "model.gguf", "deberta")
    for name, weight in load_file(hf_hub_download(REPOSITORY, "model.safetensors")).items():
        if weight.dtype == np.float32:
            out.add_tensor(name, weight)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()
    return folder


def theirs(cases: list[list[str]]) -> tuple[list[list[float]], list[float]]:
    """Each pair's logits, and the seconds that it took."""
    tokenizer = AutoTokenizer.from_pretrained(REPOSITORY)
    model = AutoModelForSequenceClassification.from_pretrained(REPOSITORY).eval()
    logits, seconds = [], []
    for a, b in cases:
        began = time.perf_counter()
        with torch.no_grad():
            logits.append(model(**tokenizer(a, b, return_tensors="pt")).logits[0].tolist())
        seconds.append(time.perf_counter() - began)
    return logits, seconds


def main() -> None:
    built, cases = Path(sys.argv[1]), pairs()
    environment = os.environ | {"CONCLAVE_HOME": str(built / "test-home")}
    subprocess.run([built / "conclave", "models", "get", NAME], env=environment, check=True)
    installed = built / "test-home/models" / NAME
    found = ours(built, installed, cases)
    with tempfile.TemporaryDirectory(dir=built) as work:
        whole = ours(built, unquantized(installed, Path(work)), cases[::20])
    exact, seconds = theirs(cases)
    off = np.abs(np.array(found["logits"]) - exact)
    same = (np.argmax(found["logits"], 1) == np.argmax(exact, 1)).sum()
    one, their_one = (statistics.median(times[:-1]) for times in [found["passes"], seconds])
    decisions = found["decisions"][:-1]
    print("| | Conclave | target |\n|---|--:|--:|")
    whole_off = np.abs(np.array(whole["logits"]) - exact[::20]).max()
    print(f"| largest difference in a logit, unquantized | {whole_off:.3f} | |")
    print(f"| the same label as transformers | {same} of {len(cases)} | |")
    print(f"| difference in a logit, mean and largest | {off.mean():.3f}, {off.max():.2f} | |")
    print(f"| speed of one pass, to that of transformers | {their_one / one:.1f} | |")
    mean, slow = statistics.mean(decisions), np.quantile(decisions, 0.95)
    print(f"| seconds to decide a pair, mean and 95th percentile | {mean:.2f}, {slow:.2f} | 0.2 |")
    print(f"| peak memory, MB | {found['peak_mib'] * 2**20 / 1e6:.0f} | 400 |")
    if "--record" in sys.argv:
        rows = zip(cases[::20], exact[::20], strict=True)
        lines = [json.dumps([*pair, [round(x, 3) for x in row]]) for pair, row in rows]
        (ROOT / "tests/references/checker.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")


if __name__ == "__main__":
    main()
