"""Runs Conclave and its peers on the same files, and prints tables. See scripts/compare."""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

import numpy as np
import numpy.typing as npt

SCRIPTS = Path(__file__).parent
QUESTION = "My father is ill and I was offered a job abroad. Should I go?"
MODES = ["flash", "plain"]
HEADLINE = "HuggingFaceTB/SmolLM3-3B"
# Each row's title and its target as a ratio to llama.cpp: for any model, and for the headline.
ROWS = {
    "prefill_512": ("prefill, 512 tokens", 2.0, 3.0),
    "prefill_last_512_of_2048": ("prefill, last 512 of 2,048", 2.0, 2.0),
    "decode": ("decode", 1.2, 1.3),
    "decode_at_2048": ("decode at 2,048", 1.6, 1.7),
    "decode_4_voices": ("four voices together", 1.7, 3.0),
}
Figures = dict[str, float]


def run(*command: str | Path, home: Path | None = None) -> str:
    print(*command, file=sys.stderr)
    environment = os.environ | ({"CONCLAVE_HOME": str(home)} if home else {})
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode(errors="replace"))
    return done.stdout.decode()


def peer(*arguments: str | Path) -> str:
    return run(sys.executable, "-B", SCRIPTS / "peer.py", *arguments)


def interleaved(conclave: Path, file: Path, depth: str = "whole") -> tuple[Figures, Figures]:
    """Conclave's figures, and the better of llama.cpp's just before and just after."""
    first = json.loads(peer("bench", file, MODES[0], depth))
    ours = json.loads(run(conclave, "bench", file, "--json", "--threads", str(os.cpu_count())))
    second = json.loads(peer("bench", file, MODES[1], depth))
    theirs = {key: max(first[key], second[key]) for key in first}
    return ours, theirs | {"peak_mib": min(first["peak_mib"], second["peak_mib"])}


class Subject:
    """One model, by its name in the catalogue or on the hub, as Conclave quantized it."""

    def __init__(self, built: Path, name: str, work: Path) -> None:
        self.built, self.name, self.work = built, name, work
        self.conclave = built / "conclave"
        self.home = built / "compare-home"
        run(self.conclave, "models", "get", name, home=self.home)
        # The file of a model that is named by its repository has a mark after its name.
        stem = name.lower().split("/")[-1] + ("-*" if "/" in name else "")
        self.file = next((self.home / "models").glob(f"{stem}.gguf"))

    def new_home(self) -> Path:
        """With the models and what has been measured of them, and no session."""
        home = Path(tempfile.mkdtemp(dir=self.work))
        shutil.copytree(self.home / "models", home / "models", copy_function=os.link)
        for measured in self.home.glob("*.json"):
            shutil.copy(measured, home)
        return home

    def limits(self) -> Figures:
        """What the machine's memory and 256-bit integer arithmetic would allow."""
        import gguf

        if not (self.built / "roofline").exists():
            return {}
        read, macs = map(float, re.findall(r"([\d.]+) G", run(self.built / "roofline"))[-2:])
        tensors = gguf.GGUFReader(self.file).tensors
        products = sum(int(t.n_elements) for t in tensors if t.name.startswith("blk."))
        keys = sum(int(t.shape[1]) for t in tensors if "attn_k" in t.name)
        size, prefill = self.file.stat().st_size, macs * 1e9 / products
        return {
            "prefill_512": prefill,
            "prefill_last_512_of_2048": prefill,
            "decode": read * 1e9 / size,
            "decode_at_2048": read * 1e9 / (size + 2048 * keys * 4),
            "decode_4_voices": min(4 * read * 1e9 / size, prefill),
        }

    def encounter(self, threads: str) -> tuple[float, float]:
        """The seconds that Conclave and llama.cpp take, loading included."""
        home = self.new_home()
        options = ["--with", "nietzsche,epictetus,confucius", "--format", "symposium"]
        options += ["--model", self.name, "--seed", "1", "--threads", threads, "--json"]
        self.file.read_bytes()
        began = time.perf_counter()
        session = run(self.conclave, "encounter", QUESTION, *options, home=home)
        ours = time.perf_counter() - began
        (self.work / "session").write_text(session)
        replays = [peer("replay", self.file, self.work / "session", mode) for mode in MODES]
        return ours, min(map(float, replays))

    def speed(self, runs: int, with_more: bool) -> None:
        threads = str(os.cpu_count())
        ours: list[Figures] = []
        theirs: list[Figures] = []
        limits: list[Figures] = []
        for _ in range(runs):
            own, other = interleaved(self.conclave, self.file)
            ours.append(own)
            theirs.append(other)
            limits.append(self.limits())

        def median(figures: list[Figures], key: str) -> str:
            known = key in figures[0]
            return f"{statistics.median(run[key] for run in figures):.1f}" if known else ""

        print(f"\n### {self.name}, {ours[0]['kernels']} kernels, {threads} threads\n")
        print("| | Conclave | llama.cpp | ratio | target | limit |")
        print("|---|--:|--:|--:|--:|--:|")
        for key, (title, usual, higher) in ROWS.items():
            target = higher if self.name == HEADLINE else usual
            ratios = [a[key] / b[key] for a, b in zip(ours, theirs, strict=True)]
            ratio = f"**{statistics.median(ratios):.2f}**"
            if runs > 1:
                ratio += f" ({min(ratios):.2f}–{max(ratios):.2f})"
            cells = [median(ours, key), median(theirs, key), ratio, str(target)]
            cells += [median(limits, key)]
            print(f"| {title} | {' | '.join(cells)} |")
        allowed = self.file.stat().st_size / 2**20 + ours[0]["cache_mib"] + 300
        peaks = f"{median(ours, 'peak_mib')} | {median(theirs, 'peak_mib')}"
        print(f"| peak memory, MiB | {peaks} | | {allowed:.0f} | |", flush=True)
        if with_more:
            seconds, peers = self.encounter(threads)
            cells = [f"{seconds:.1f}", f"{peers:.1f}", f"**{peers / seconds:.2f}**"]
            print(f"| a whole encounter, seconds | {' | '.join(cells)} | 2.0 | |")
            print(f"\nStock candle: {run(self.built / 'examples' / 'stock_candle', self.file)}")

    def accuracy(self) -> None:
        catalogue = tomllib.loads((SCRIPTS.parent / "models" / "catalogue.toml").read_text())
        listed = {model["name"]: model["source"]["repository"] for model in catalogue["model"]}
        repository = listed.get(self.name, self.name)
        exact = self.home / f"{self.file.stem}-f16.gguf"
        if not exact.exists():
            run(sys.executable, "-B", SCRIPTS / "to_gguf.py", repository, self.work / "f")
            shutil.move(self.work / "f", exact)

        personas = sorted((SCRIPTS.parent / "personas" / "philosophers").glob("*.md"))
        text, ids_file = self.work / "text", self.work / "ids"
        text.write_text("".join(path.read_text().split("\n---\n")[1] for path in personas))
        ids = json.loads(run(self.conclave, "inspect", "tokens", self.file, text))
        same = ids == json.loads(peer("tokens", self.file, text))
        ids_file.write_text(json.dumps(ids[:4096]))
        peer("logits", exact, ids_file, self.work / "exact")
        peer("logits", self.file, ids_file, self.work / "theirs")
        run(self.conclave, "inspect", "logits", self.file, ids_file, self.work / "ours")

        ours, theirs = (divergences(self.work / "exact", self.work / n) for n in ["ours", "theirs"])
        for length in [1000, 4096]:
            kl, their_kl = ours[:length].mean(), theirs[:length].mean()
            bound = 1.1 * their_kl + 0.002
            cells = f"{kl:.4f} | {their_kl:.4f} | {bound:.4f} | {'yes' if kl <= bound else 'NO'}"
            tokens = f"{len(ids):,} {'equal' if same else 'DIFFER'}"
            print(f"| {self.name} | {length:,} | {cells} | {tokens} |", flush=True)


def divergences(exact: Path, other: Path) -> npt.NDArray[np.float64]:
    """The KL divergence, in nats, of each row of logits from the exact one."""

    def log_softmax(row: npt.NDArray[np.float32]) -> npt.NDArray[np.float64]:
        shifted = row.astype(np.float64) - row.max()
        return np.asarray(shifted - np.log(np.exp(shifted).sum()))

    files = (np.memmap(path, "<f4", "r").reshape(4096, -1) for path in [exact, other])
    pairs = ((log_softmax(p), log_softmax(q)) for p, q in zip(*files, strict=True))
    return np.array([(np.exp(p) * (p - q)).sum() for p, q in pairs])


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/compare")
    parser.add_argument("built", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("table", choices=["speed", "accuracy"])
    parser.add_argument("models", nargs="*", default=[HEADLINE, "smollm2-1.7b", "smollm2-360m"])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--more", action="store_true", help="add an encounter and stock candle")
    arguments = parser.parse_intermixed_args()
    if arguments.table == "accuracy":
        print("| model | tokens | Conclave | llama.cpp | bound | met | token ids |")
        print("|---|--:|--:|--:|--:|---|---|")
    with tempfile.TemporaryDirectory(dir=arguments.built) as work:
        for name in arguments.models:
            subject = Subject(arguments.built, name, Path(work))
            if arguments.table == "speed":
                subject.speed(arguments.runs, arguments.more)
            else:
                subject.accuracy()


if __name__ == "__main__":
    main()
