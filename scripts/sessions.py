"""Times a session of each kind, and shows how full its passes are. See scripts/compare."""

import argparse
import json
import os
import tempfile
import time
import tomllib
from pathlib import Path

import numpy as np

from compare import HEADLINE, SCRIPTS, Subject, run

CASES = SCRIPTS.parent / "src-tauri/crates/eval/cases"
MOTION = "Towns should close their high streets to cars"


def commands(work: Path) -> dict[str, list[str | Path]]:
    """Each takes the first case of its suite."""
    encounter, design, review = (
        tomllib.loads((CASES / f"{suite}.toml").read_text())["case"][0]
        for suite in ["encounters", "designs", "reviews"]
    )
    (work / "design/context").mkdir(parents=True)
    (work / "design/problem.md").write_text(design["problem"])
    for file in design["files"]:
        (work / "design/context" / file["name"]).write_text(file["text"])
    (work / "paper.md").write_text(review["text"])
    return {
        "encounter": ["encounter", encounter["question"], "--with", ",".join(encounter["with"])],
        "motion": ["motion", MOTION],
        "design": ["debate", work / "design", "--depth", "quick", "--no-questions"],
        "review": ["review", work / "paper.md", "--cast", review["cast"], "--no-questions"],
    }


def timed(subject: Subject, binary: Path, command: list[str | Path]) -> tuple[float, list[str]]:
    """The seconds that it takes, and what is said."""
    options = ["--model", subject.name, "--seed", "1", "--json"]
    home = subject.new_home()
    began = time.perf_counter()
    session = json.loads(run(binary, *command, *options, home=home))
    return time.perf_counter() - began, [turn["text"] for turn in session["turns"]]


def fullness(record: Path) -> list[str]:
    """A pass writes if all its rows have logits, and otherwise reads."""
    rows, with_logits, written, seconds = np.loadtxt(record).T
    writes = rows == with_logits
    return [
        f"{seconds[~writes].sum():.0f}",
        f"{rows[~writes].mean():.0f}",
        f"{seconds[writes].sum():.0f}",
        f"{rows[writes].mean():.1f}",
        f"{written[writes].mean():.1f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/compare sessions")
    parser.add_argument("built", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("kinds", nargs="*", help="encounter, motion, design or review")
    parser.add_argument("--model", default=HEADLINE)
    parser.add_argument("--against", type=Path, help="another build of conclave, as a control")
    arguments = parser.parse_intermixed_args()
    titles = [
        "kind",
        "seconds",
        "reading",
        "rows a pass",
        "writing",
        "rows a pass",
        "tokens a pass",
    ]
    titles += ["control", "ratio", "same words"] if arguments.against else []
    print(f"| {' | '.join(titles)} |\n|---|{'--:|' * (len(titles) - 1)}")
    with tempfile.TemporaryDirectory(dir=arguments.built) as folder:
        subject = Subject(arguments.built, arguments.model, Path(folder))
        run(subject.conclave, "models", "check", subject.name, home=subject.home)
        record = subject.work / "passes"
        os.environ["CONCLAVE_PASSES"] = str(record)
        sessions = commands(subject.work)
        for kind in arguments.kinds or sessions:
            seconds, said = timed(subject, subject.conclave, sessions[kind])
            cells = [kind, f"{seconds:.0f}", *fullness(record)]
            if arguments.against:
                control, its_words = timed(subject, arguments.against, sessions[kind])
                same = "yes" if said == its_words else "no"
                cells += [f"{control:.0f}", f"**{seconds / control:.2f}**", same]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
