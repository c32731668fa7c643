"""What tests of every package need: a game on disk, the command line, and other people's lists."""

import io
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from textwrap import dedent
from unittest.mock import patch

import pytest
from pypdf import PdfReader

from designkit.cli import main

ROOT = Path(__file__).parent.parent


def write_game(files, folder="game"):
    """Write {file name: text or bytes} into a folder, and return it."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())
    return Path(folder).resolve()


def give_playing_time(folder):
    """So that no learner is trained for the rulebook's cover."""
    path = Path(folder, "game.toml")
    before, _, after = path.read_text("utf-8").partition("[rulebook]\n")
    path.write_text(f"{before}\n[rulebook]\nminutes = 10\n{after}", "utf-8")


def run(*arguments, **how):
    """Run the command line as a user does."""
    command = [sys.executable, "-X", "utf8", "-m", "designkit", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, check=False, **how)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def run_here(*arguments, input=""):
    """Like `run`, but in this process, which is far quicker. It does not catch what workers print."""
    words, output, errors = ["designkit", *map(str, arguments)], io.StringIO(), io.StringIO()
    with (
        patch.multiple(sys, argv=words, stdin=io.StringIO(input)),
        redirect_stdout(output),
        redirect_stderr(errors),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    return subprocess.CompletedProcess(words, ended.value.code or 0, output.getvalue(), errors.getvalue())


def words_in(pdf):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(pdf).pages).split())


def real_list(name):
    path = ROOT.parent / "shared" / "lists" / name
    if not path.exists():
        pytest.skip("the real card lists are not beside this checkout")
    return path
