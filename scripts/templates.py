"""Holds chat templates to Python's Jinja, set up as transformers does it."""

import json
import subprocess
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any

from jinja2 import TemplateError, ext, nodes, sandbox

import references
from references import Job, Row

CONVERSATIONS = json.loads((references.FOLDER / "conversations.json").read_text())
REFUSED = "refused"


class Generation(ext.Extension):  # type: ignore[misc]
    tags = {"generation"}

    def parse(self, parser: Any) -> Any:
        next(parser.stream)
        body = parser.parse_statements(["name:endgeneration"], drop_needle=True)
        return nodes.CallBlock(self.call_method("inside"), [], [], body)

    def inside(self, caller: Callable[[], str]) -> str:
        return caller()


def raise_exception(message: str) -> None:
    raise TemplateError(message)


def to_json(value: Any, ensure_ascii: bool = False, **options: Any) -> str:
    return json.dumps(value, ensure_ascii=ensure_ascii, **options)


def render(source: str, messages: Any) -> str:
    environment = sandbox.ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[Generation, ext.loopcontrols]
    )
    environment.filters["tojson"] = to_json
    environment.globals |= {
        "raise_exception": raise_exception,
        "strftime_now": datetime(2025, 1, 1).strftime,
        "add_generation_prompt": True,
        "enable_thinking": False,
        "tools": None,
        "documents": None,
    }
    try:
        return str(
            environment.from_string(source).render(messages=messages, bos_token="", eos_token="")
        )
    except (TemplateError, TypeError):
        return REFUSED


def rows(job: Job) -> Iterator[Row]:
    messages, recorded = job.work / "messages", ""
    for file in [references.FOLDER / "features.jinja", *job.files]:
        theirs = [render(file.read_text(), conversation) for conversation in CONVERSATIONS]
        ours = []
        for conversation in CONVERSATIONS:
            messages.write_text(json.dumps(conversation))
            command = [str(job.conclave), "inspect", "template", str(file), str(messages)]
            done = subprocess.run(command, capture_output=True)
            ours.append(REFUSED if done.returncode == 2 else done.stdout.decode())
        yield [file.name, str(len(theirs)), str(theirs.count(REFUSED))], ours == theirs
        # Digests, since the rendered text is the template's authors'.
        recorded += f"{file.name} {' '.join(f'{references.digest(t):x}' for t in theirs)}\n"
    job.record("templates.txt", recorded.encode())


if __name__ == "__main__":
    references.main(["template", "conversations", "refused by Jinja"], rows)
