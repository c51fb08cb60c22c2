#!/usr/bin/env python3
"""llama.cpp as the yardstick: its speed, token ids and logits on a GGUF file.

usage: peer.py bench MODEL.gguf flash|plain whole|brief
                                                tokens per second, as JSON; which attention is
                                                faster varies by row, so compare with the better
       peer.py tokens MODEL.gguf TEXT_FILE      token ids, as JSON
       peer.py logits MODEL.gguf IDS.json OUT   f32 little-endian, one row per token
       peer.py replay MODEL.gguf SESSION.json flash|plain
                                                seconds to read a session's prompts, with a cache
                                                for each seat, and write as many tokens
needs: pip install --no-binary llama-cpp-python llama-cpp-python
       (built from source, so that it uses this processor's vector instructions)
"""

import json
import os
import resource
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import llama_cpp as lc
import numpy as np

BATCH = 512
DEPTH = 2048
STEPS = 32
VOICES = 4


class Peer:
    def __init__(
        self, path: str, context: int, sequences: int = 1, flash: bool = False, unified: bool = True
    ) -> None:
        lc.llama_backend_init()
        self.model = lc.llama_model_load_from_file(path.encode(), lc.llama_model_default_params())
        if not self.model:
            sys.exit(f"llama.cpp cannot load {path}")
        params = lc.llama_context_default_params()
        params.n_ctx, params.n_seq_max, params.kv_unified = context, sequences, unified
        params.n_threads = params.n_threads_batch = os.cpu_count() or 1
        params.flash_attn_type = int(flash)
        self.context = lc.llama_init_from_model(self.model, params)
        self.batch = lc.llama_batch_init(BATCH, 0, 1)

    def decode(self, rows: list[tuple[int, int, int, bool]]) -> None:
        """Each row is (token, position, sequence, wants logits)."""
        self.batch.n_tokens = len(rows)
        for i, (token, position, sequence, logits) in enumerate(rows):
            self.batch.token[i], self.batch.pos[i], self.batch.logits[i] = token, position, logits
            self.batch.n_seq_id[i], self.batch.seq_id[i][0] = 1, sequence
        if lc.llama_decode(self.context, self.batch):
            sys.exit("llama_decode failed")
        lc.llama_synchronize(self.context)

    def prefill(self, start: int, count: int) -> float:
        began = time.perf_counter()
        end = start + count
        self.decode([(100 + p * 7 % 9000, p, 0, p == end - 1) for p in range(start, end)])
        return count / (time.perf_counter() - began)

    def generate(self, start: int, voices: int = 1) -> float:
        began = time.perf_counter()
        for p in range(start, start + STEPS):
            self.decode([(100 + s, p, s, True) for s in range(voices)])
        return STEPS * voices / (time.perf_counter() - began)

    def clear(self) -> None:
        lc.llama_memory_clear(lc.llama_get_memory(self.context), False)


def bench(path: str, attention: str, depth: str) -> None:
    if os.uname().machine == "x86_64" and b"AVX2 = 1" not in lc.llama_print_system_info():
        sys.exit("this llama.cpp was built without AVX2, so it is no fair peer")
    peer = Peer(path, DEPTH + BATCH, VOICES, flash=attention == "flash")
    peer.prefill(0, 16)

    def median(measure: Callable[[], float]) -> float:
        runs = []
        for _ in range(3):
            peer.clear()
            runs.append(measure())
        return statistics.median(runs)

    result = {"decode": median(lambda: peer.generate(0))}
    if depth == "brief":
        peer.clear()
        result["prefill_512"] = peer.prefill(0, BATCH)
    else:
        result["decode_4_voices"] = median(lambda: peer.generate(0, VOICES))
        result["prefill_512"] = median(lambda: peer.prefill(0, BATCH))
        for start in range(BATCH, DEPTH, BATCH):
            result["prefill_last_512_of_2048"] = peer.prefill(start, BATCH)
        result["decode_at_2048"] = peer.generate(DEPTH)
    result["peak_mib"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps({name: round(value, 2) for name, value in result.items()}))


def tokens(path: str, text_file: str) -> None:
    model = lc.Llama(path, vocab_only=True, verbose=False)
    print(json.dumps(model.tokenize(Path(text_file).read_bytes(), add_bos=False, special=False)))


def logits(path: str, ids_file: str, out: str) -> None:
    ids = json.loads(Path(ids_file).read_text())
    peer = Peer(path, len(ids) + BATCH)
    width = lc.llama_vocab_n_tokens(lc.llama_model_get_vocab(peer.model))
    with open(out, "wb") as file:
        for start in range(0, len(ids), BATCH):
            chunk = ids[start : start + BATCH]
            peer.decode([(token, start + i, 0, True) for i, token in enumerate(chunk)])
            rows = np.ctypeslib.as_array(lc.llama_get_logits(peer.context), (len(chunk), width))
            rows.astype("<f4").tofile(file)


def replay(path: str, session_file: str, attention: str) -> None:
    vocabulary = lc.Llama(path, vocab_only=True, verbose=False)
    turns = json.loads(Path(session_file).read_text())["turns"]
    seats = sorted({turn["seat"] for turn in turns})
    held: dict[str, list[int]] = {seat: [] for seat in seats}
    began = time.perf_counter()
    peer = Peer(path, DEPTH * len(seats), len(seats), attention == "flash", unified=False)
    for turn in turns:
        prompt, text, seat = turn["prompt"], turn["text"], seats.index(turn["seat"])
        ids = vocabulary.tokenize(prompt.encode(), add_bos=False, special=True)
        kept = len(os.path.commonprefix([held[turn["seat"]], ids[:-1]]))
        lc.llama_memory_seq_rm(lc.llama_get_memory(peer.context), seat, kept, -1)
        for start in range(kept, len(ids), BATCH):
            end = min(start + BATCH, len(ids))
            peer.decode([(ids[at], at, seat, at == len(ids) - 1) for at in range(start, end)])
        # It writes the words that were written, so that the seat's next prompt finds them cached.
        reply = text.removeprefix(prompt.rsplit("\n", 1)[1])
        written = vocabulary.tokenize(reply.encode(), add_bos=False) + ids
        for token in written[: turn["output_tokens"] - 1]:
            peer.decode([(token, len(ids), seat, True)])
            ids.append(token)
        held[turn["seat"]] = ids
    print(time.perf_counter() - began)


if __name__ == "__main__":
    commands: dict[str, Callable[..., None]] = {
        "bench": bench,
        "tokens": tokens,
        "logits": logits,
        "replay": replay,
    }
    if len(sys.argv) < 3 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*sys.argv[2:])
