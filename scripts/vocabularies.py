"""Holds token ids to llama.cpp's. A byte-level vocabulary is relabelled for each pre-tokenizer."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

import gguf

import random_model
import references
from compare import SCRIPTS, peer, run
from references import Job, Row

SPLITTERS = ["gpt-2", "smollm", "qwen2", "llama-bpe", "smaug-bpe", "dbrx", "tekken", "gpt-4o"]
SPLITTERS += ["qwen35", "minicpm5"]
TRICKY = references.FOLDER / "text.txt"


def long_text() -> str:
    """Prose, and scraps of the tricky text in every neighbourhood."""
    personas = sorted((SCRIPTS.parent / "personas" / "philosophers").glob("*.md"))
    tricky, generator = TRICKY.read_text(), random.Random(1)
    starts = (generator.randrange(len(tricky)) for _ in range(10_000))
    scraps = "".join(tricky[start : start + generator.randint(1, 6)] for start in starts)
    # llama.cpp finds user-defined tokens in plain text, and Conclave never does.
    return "".join(path.read_text() for path in personas) + scraps.replace("</s>", "")


def variants(file: Path, work: Path) -> Iterator[tuple[str, Path]]:
    fields = gguf.GGUFReader(file).fields
    metadata = {key: field.contents() for key, field in fields.items() if key[:5] != "GGUF."}
    if metadata["tokenizer.ggml.model"] != "gpt2":
        yield "SentencePiece", file
        return
    for name in SPLITTERS:
        yield name, random_model.write(work / "v.gguf", metadata | {"tokenizer.ggml.pre": name}, [])


def rows(job: Job) -> Iterator[Row]:
    text = job.work / "text"
    text.write_text(long_text())
    recorded = ""
    for file in job.files:
        for name, variant in variants(file, job.work):
            ours = json.loads(run(job.conclave, "inspect", "tokens", variant, text))
            same = ours == json.loads(peer("tokens", variant, text))
            yield [file.name, name, f"{len(ours):,}"], same
            if job.recording:
                recorded += f"{file.name} {name} {peer('tokens', variant, TRICKY)}"
    job.record("tokens.txt", recorded.encode())


if __name__ == "__main__":
    references.main(["vocabulary", "splitter", "tokens"], rows)
