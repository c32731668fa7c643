"""The files that rules read: finding them, and making them available wherever games are played."""

import ast
import atexit
import hashlib
import os
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice, takewhile
from pathlib import Path

from designkit.project import Project
from designkit.project.workspace import NOT_THE_GAME
from designkit.simulation.rules.loading import Rules

USES_FILES = re.compile(r"__file__|\b(open|read\w*|load\w*|connect|listdir|genfromtxt|import_module|Path)\(")
NOT_DATA = {".png", ".jpg", ".jpeg", ".webp", ".gif", ".svg", ".ttf", ".otf", ".pdf", ".html", ".j2", ".zip"}
MOST_FILES = 2000
MOST_BYTES = 20_000_000  # sent to the workers; further files must be on their disks

# Unlike the methods of Path, these accept text that is too long to be a name.
_is_file, _is_folder = os.path.isfile, os.path.isdir


@dataclass(frozen=True)
class DataFiles:
    folder: Path  # that of rules.py
    start: Path | None = None  # where relative names start; None if the rules use no files
    contents: Mapping[str, bytes] = field(default_factory=dict, repr=False)  # by name within the folder
    digest: str = ""


def find_data(project: Project, rules: Rules) -> DataFiles:
    """Rules may compute a file's name, so if they use files at all, every data file beside them counts."""
    folder, here = project.folder.resolve(), Path.cwd()
    if not any(USES_FILES.search(script.text) for script in rules.values()):
        return DataFiles(folder)
    names = sorted({name for script in rules.values() for name in _paths_in(ast.parse(script.text))})
    beside, from_here = ({name for name in names if _exists(base, name)} for base in (folder, here))
    # Rules may also name their files from the folder that the command is run in.
    start = here if from_here - beside and not beside - from_here else folder
    named = [Path(os.path.normpath(start / name)) for name in names if _is_file(start / name)]
    own = {path.resolve() for path in (project.settings_path, *(each.path for each in project.lists)) if path}
    found = [path for path in islice(_files_in(folder), MOST_FILES) if path not in own]
    contents: dict[str, bytes] = {}
    digest, bytes_left = hashlib.sha256(), MOST_BYTES
    for path in dict.fromkeys([*named, *found]):
        with suppress(OSError):
            inside, status = path.is_relative_to(folder), path.stat()
            name = path.relative_to(folder).as_posix() if inside else path.name
            if status.st_size > bytes_left:
                digest.update(repr((name, status.st_size, status.st_mtime_ns)).encode())
                continue
            data, bytes_left = path.read_bytes(), bytes_left - status.st_size
            digest.update(repr((name, len(data))).encode() + data)
            if inside:
                contents[name] = data
    return DataFiles(folder, start, contents, digest.hexdigest())


def _paths_in(node: ast.AST) -> Iterator[str]:
    """Every string in the code, with the parts of `join(a, b)` and `Path(a) / b` put together."""
    if text := _path_text(node):
        yield text
    else:
        for child in ast.iter_child_nodes(node):
            yield from _paths_in(child)


def _path_text(node: ast.AST) -> str:
    parts: list[ast.expr]
    match node:
        case ast.Constant(value=str(text)):
            return text.replace("\\", "/")
        case ast.BinOp(op=ast.Div()):
            parts = [node.left, node.right]
        case ast.Call(func=ast.Name(id="Path" | "join") | ast.Attribute(attr="Path" | "join")):
            parts = node.args
        case _:
            return ""
    known = list(takewhile(bool, map(_path_text, parts)))
    return "/".join(known) + "/" * (0 < len(known) < len(parts))


def _exists(base: Path, name: str) -> bool:
    """Whether the name is that of a file, or starts with that of a folder."""
    parent = name.rpartition("/")[0]
    return _is_file(base / name) or (bool(parent) and _is_folder(base / parent))


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in NOT_THE_GAME)
        paths = (Path(parent, name) for name in sorted(files) if name[0] not in ".~")
        yield from (path for path in paths if path.suffix.lower() not in NOT_DATA and path.is_file())


_lock = threading.Lock()  # a cluster's worker may play in several threads
_copies: dict[str, Path] = {}  # by digest
_earlier_folders: list[Path] = []  # the working folder before each thread changed it


def localise(data: DataFiles) -> DataFiles:
    """The same files on this machine: where they are, or else in a temporary copy."""
    if data.start is None or all(_is_file(data.folder / name) for name in data.contents):
        return data
    with _lock:
        if data.digest not in _copies:
            _copies[data.digest] = Path(tempfile.mkdtemp(prefix="designkit-"))
            atexit.register(shutil.rmtree, _copies[data.digest], ignore_errors=True)
        start, folder = (_copies[data.digest].joinpath(*path.parts[1:]) for path in (data.start, data.folder))
        start.mkdir(parents=True, exist_ok=True)
        for name, content in data.contents.items():
            if not (path := folder / name).exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
    return DataFiles(folder, start, data.contents, data.digest)


@contextmanager
def working_folder(data: DataFiles) -> Iterator[None]:
    """Let the rules open and import their files by relative names."""
    if data.start is None or not data.start.is_dir():
        yield
        return
    with _lock:
        _earlier_folders.append(Path.cwd())
        os.chdir(data.start)
        sys.path.append(str(data.folder))
    try:
        yield
    finally:
        with _lock:
            sys.path.remove(str(data.folder))
            os.chdir(_earlier_folders.pop())
