"""Messages and progress on standard error, results on standard output."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from designkit.commands import Progress, Result
from designkit.errors import place


def say(message: str) -> None:
    print(message, file=sys.stderr)


def finish(result: Result, as_json: bool, summary: str = "") -> None:
    """Show a job's result: its notes and warnings, then the JSON or the summary, then the files made."""
    for note in result.get("notes", ()):
        say(note)
    for warning in result.get("warnings", ()):
        say(f"Warning: {warning}")
    if as_json:
        print(json.dumps(result, indent=2, allow_nan=False))
    elif summary:
        print(summary)
    sys.stdout.flush()
    for path in result.get("files", ()):
        say(f"Made {place(path)}")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar in a terminal; in a log, one line for each stage."""
    if not sys.stderr.isatty():
        stages: list[str] = []

        def announce(stage: str, done: int, total: int) -> None:
            if stage not in stages[-1:]:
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
