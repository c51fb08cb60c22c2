"""Writes Conclave's licence and those of all that is compiled into it. See scripts/package."""

import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parent.parent
BEGINNINGS = ("LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE")
# npm counts these as tools, but part of each ends up in the window's pages.
COMPILED_IN = {"svelte", "clsx", "esm-env"}
RULE = f"\n\n{'=' * 80}\n"
# A name with its version and licence, and the folder of its source.
Package = tuple[str, Path]


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, encoding="utf-8")


def crates() -> Iterator[Package]:
    programs = ["--package=conclave-cli", "--package=conclave-desktop"]
    tree = cargo("tree", *programs, "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    for crate in json.loads(cargo("metadata", "--format-version=1"))["packages"]:
        name = f"{crate['name']} v{crate['version']}"
        if crate["source"] and name in linked:
            yield f"{name} ({crate['license']})", Path(crate["manifest_path"]).parent


def npm_packages() -> Iterator[Package]:
    lock = json.loads((ROOT / "ui/package-lock.json").read_bytes())
    for path, package in lock["packages"].items():
        name = path.rpartition("node_modules/")[2]
        if path and (name in COMPILED_IN or not package.get("dev")):
            yield f"{name} v{package['version']} ({package.get('license')})", ROOT / "ui" / path


def texts(folder: Path) -> list[str]:
    # A package's built-in fonts and tables have their own licence beside them.
    found = [*sorted(folder.iterdir()), *sorted(folder.glob("assets/*"))]
    files = [file for file in found if file.name.upper().startswith(BEGINNINGS)]
    return [file.read_text("utf-8", "replace").strip("\n") for file in files if file.is_file()]


def main(out: Path) -> None:
    own = "Conclave is under either of these two licences, at your option."
    (out / "LICENSE.txt").write_text(RULE.join([own, *texts(ROOT)]) + "\n", "utf-8")
    users: dict[str, list[str]] = defaultdict(list)
    for name, folder in [*npm_packages(), *crates()]:
        for text in texts(folder) or ["These come with no licence text of their own."]:
            users[text].append(name)
    heading = "Conclave includes these packages, unchanged. Each is published with its source."
    parts = ["\n".join([*names, "", text]) for text, names in users.items()]
    (out / "THIRD-PARTY.txt").write_text(RULE.join([heading, *parts]) + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
