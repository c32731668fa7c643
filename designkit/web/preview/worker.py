"""The child process: it reads one errand, and answers with lines of JSON."""

import base64
import io
import json
import os
import pickle
import signal
import sys
import tempfile
import threading
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from designkit.project import Project, Reading, load
from designkit.web.preview.state import told

Send = Callable[[dict[str, Any]], None]

PAGE_WIDTH = 1100  # pixels


def playtest(send: Send, project: Project, mode: str, players: int, bots: str) -> None:
    from designkit.analysis.playtesting import Plan, playtest_project
    from designkit.simulation.pool import open_pool

    with open_pool() as pool:
        result = playtest_project(
            project,
            Plan(mode=mode or None, players=players, bots=bots),
            pool,
            progress=lambda stage, done, total: send({"stage": stage, "share": done / max(total, 1)}),
            on_partial=lambda partial: send({"result": partial}),
        )
        send({"result": result})


def rulebook_pages(send: Send, game: str, reading: dict[str, Any], lang: str | None) -> None:
    import pypdfium2

    data, warnings = _rulebook(game, reading, lang=lang)
    pages = []
    for page in pypdfium2.PdfDocument(data):
        page.render(PAGE_WIDTH / page.get_width()).to_pil().save(
            file := io.BytesIO(), "PNG", compress_level=1
        )
        pages.append(_encoded(file.getvalue()))
    send({"pages": pages, "warnings": warnings})


def download(
    send: Send,
    game: str,
    reading: dict[str, Any],
    what: str,
    lang: str | None,
    paper: str | None,
    layout: str | None,
) -> None:
    if what == "sheets":
        from designkit.printing import read_print_settings, sheets_pdf

        project = load(game, Reading(**reading))
        data = sheets_pdf(project, read_print_settings(project, lang=lang, paper=paper, layout=layout)).pdf
    elif what in ("rulebook", "booklet"):
        data, _ = _rulebook(game, reading, lang=lang, paper=paper, booklet=what == "booklet")
    else:
        from designkit.commands.printing import export

        # Into output/ as well, since a saved object for Tabletop Simulator points at its images there.
        result = export(game, to=what, lang=lang, **reading)
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for path in map(Path, result["files"]):
                archive.write(path, path.resolve().relative_to(Path(result["folder"]).resolve()))
        data = file.getvalue()
    send({"data": _encoded(data)})


def _rulebook(game: str, reading: dict[str, Any], **flags: Any) -> tuple[bytes, list[str]]:
    from designkit.commands.rulebooks import rulebook

    with tempfile.TemporaryDirectory() as folder:
        result = rulebook(game, output=Path(folder, "rulebook.pdf"), **flags, **reading)
        return Path(result["files"][-1]).read_bytes(), result["warnings"]


def _encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()


def main() -> None:
    # The pipes move aside, so that a print() or an input() in rules.py cannot disturb them.
    asked, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    errand, arguments = pickle.load(asked)

    def send(message: dict[str, Any]) -> None:
        answers.write(json.dumps(message).encode() + b"\n")
        answers.flush()

    def end_with_the_server() -> None:
        os.read(asked.fileno(), 1)
        if sys.platform != "win32":
            os.killpg(os.getpid(), signal.SIGTERM)
        os._exit(1)

    threading.Thread(target=end_with_the_server, daemon=True).start()
    if sys.platform != "win32" and errand != "download":
        os.nice(3)  # redrawing comes first; any more, and a busy machine would starve the playtest
    errands: dict[str, Callable[..., None]] = {f.__name__: f for f in (playtest, rulebook_pages, download)}
    try:
        errands[errand](send, **arguments)
        send({"finished": True})
    except Exception as error:
        send({"error": told(error)})


if __name__ == "__main__":
    main()
