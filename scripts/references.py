"""What the comparisons with recorded results share. See scripts/compare."""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "src-tauri/crates/engine/tests/references"
# The cells of a table's row, and whether they show what they should.
Row = tuple[list[str], bool]


def digest(text: str) -> int:
    """FNV-1a, which the Rust tests compute too."""
    value = 0xCBF29CE484222325
    for byte in text.encode():
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return value


class Job:
    def __init__(self, built: Path, files: list[Path], recording: bool, work: Path) -> None:
        self.conclave = built / "conclave"
        self.files, self.recording, self.work = files, recording, work

    def record(self, name: str, contents: bytes) -> None:
        if self.recording:
            (FOLDER / name).write_bytes(contents)


def main(titles: list[str], rows: Callable[[Job], Iterator[Row]]) -> None:
    """Prints a Markdown table, and fails if any of its rows does."""
    parser = argparse.ArgumentParser(prog="scripts/compare")
    parser.add_argument("built", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--record", action="store_true", help="renew the Rust tests' references")
    arguments = parser.parse_intermixed_args()
    print(f"| {' | '.join(titles)} | met |\n|{'---|' * (len(titles) + 1)}")
    failed = False
    with tempfile.TemporaryDirectory(dir=arguments.built) as work:
        for cells, met in rows(Job(arguments.built, arguments.files, arguments.record, Path(work))):
            print(f"| {' | '.join(cells)} | {'yes' if met else 'NO'} |", flush=True)
            failed |= not met
    sys.exit(failed)
