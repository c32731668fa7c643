"""Recording what a release does with a workspace, and comparing today's results with that."""

import json
import shutil
import tempfile
from contextlib import chdir
from dataclasses import dataclass, field
from pathlib import Path

import pypdfium2
import pytest
from workbench import run_here

import designkit

# The keys of these are names from the game or its play, and not promised.
BY_NAME = {"picks", "metrics", "skill"}


@dataclass
class Call:
    command: str
    arguments: list
    keywords: dict = field(default_factory=dict)
    # Keys whose values must not change. The others must only be there, with the same type: bots may improve.
    exact: str = ""


def flags_of(keywords):
    for name, value in keywords.items():
        flag = name.strip("_").replace("_", "-")
        if isinstance(value, bool):
            yield f"--{flag}" if value else f"--no-{flag}"
        else:
            for each in value if isinstance(value, list) else [value]:
                yield from ("-o" if name == "output" else f"--{flag}", str(each))


def command_line(*words, typed=""):
    """What the command prints. `check` prints its result and fails, so the exit code is not asked."""
    done = run_here(*words, input=typed)
    assert done.stdout, done.stderr
    return done.stdout


def as_command(call):
    return portable(
        json.loads(command_line(call.command, *call.arguments, *flags_of(call.keywords), "--json"))
    )


def as_function(call):
    result = getattr(designkit, call.command)(*call.arguments, **call.keywords)
    return portable(json.loads(json.dumps(result)))


def portable(value):
    """The value with its paths made relative to the workspace."""
    if isinstance(value, dict):
        return {key: portable(part) for key, part in value.items()}
    if isinstance(value, list):
        return [portable(part) for part in value]
    if isinstance(value, str) and value.startswith(str(Path.cwd())):
        return Path(value).relative_to(Path.cwd()).as_posix()
    return value


def text_of(pdf):
    document = pypdfium2.PdfDocument(Path(pdf).read_bytes())
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in document).split())


def in_a_copy(release, run, call):
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(shutil.copytree(release / "workspace", Path(folder, "w"))),
    ):
        return run(call)


def write_recorded(release, recorded):
    text = json.dumps(recorded, indent=1, ensure_ascii=False)
    (release / "recorded.json").write_text(f"{text}\n", encoding="utf-8")


def read_recorded(release):
    return json.loads((release / "recorded.json").read_text(encoding="utf-8"))


def lost(old, new, exact=False, at="result"):
    """The places where the new result lacks what the old one had. It may have gained keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, part in old.items():
            if key in new:
                yield from lost(part, new[key], exact, f"{at}.{key}")
            elif exact or at.rpartition(".")[2] not in BY_NAME:
                yield f"{at}.{key} is gone"
    elif isinstance(old, list) and isinstance(new, list):
        if exact and len(old) != len(new):
            yield f"{at} was {old}, and is {new}"
        for index, pair in enumerate(zip(old, new, strict=False)):
            yield from lost(*pair, exact, f"{at}[{index}]")
    elif exact:
        if new != (pytest.approx(old) if isinstance(old, float) else old):
            yield f"{at} was {old!r}, and is {new!r}"
    elif None not in (old, new) and type(old) is not type(new) and {type(old), type(new)} != {int, float}:
        yield f"{at} was a {type(old).__name__}, and is a {type(new).__name__}"


def check_call(call, run, old):
    new = run(call)
    assert list(lost(old, new)) == []
    for path in call.exact.split():
        was, now = old, new
        for key in path.split("."):
            was, now = was[key], now[key]
        if path == "files":
            assert set(was) <= set(now)
        else:
            assert list(lost(was, now, exact=True, at=path)) == []
    assert all(Path(file).exists() for file in new.get("files", ()))
