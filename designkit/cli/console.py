"""Messages and progress on standard error, results on standard output."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from designkit.commands.shared.declaration import Output
from designkit.errors import place
from designkit.options import Progress


def set_encodings() -> None:
    """Files and pipes get UTF-8. A terminal keeps its encoding, and shows ? for a letter that it lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def say(message: str) -> None:
    print(message, file=sys.stderr)


def show_output(output: Output[Any], as_json: bool) -> None:
    """Show the notes and warnings, then the JSON or the summary, then the files that were made."""
    result = output.result or {}
    for note in result.get("notes", ()):
        say(note)
    for warning in result.get("warnings", ()):
        say(f"Warning: {warning}")
    if not as_json:
        if summary := output.summary():
            print(summary)
    elif not output.failure:
        print(json.dumps(result, indent=2, allow_nan=False))
    sys.stdout.flush()
    if output.list_files or as_json:
        for path in result.get("files", ()):
            say(f"Made {place(path)}")
    if output.last_message:
        say(output.last_message)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar in a terminal; in a log, one line for each stage."""
    if not sys.stderr.isatty():
        stages: list[str] = []

        def announce(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages.append(stage)
                say(f"{stage}…")

        yield announce
        return

    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)
